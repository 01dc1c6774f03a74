"""Writing CoNLL-U with CorefUD's `Entity=` brackets."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache, partial
from urllib.parse import quote

from relatum._core.corpus import ROOT, AnnotatedText, sentences_around
from relatum._core.document import Span
from relatum._io.corpora.brackets import place_brackets
from relatum._io.corpora.conllu import DEFAULT_FIELDS, FORMAT, SPACE_ESCAPES
from relatum._io.corpora.universal import universal_words
from relatum._io.losses import altered, one_line

_SENTENCE_ID = re.compile(r"#\s*sent_id\s*=\s*(\S.*?)\s*")
_REWRITTEN_COMMENT = re.compile(r"#\s*(?:newdoc|global\.Entity)\b")
_REWRITTEN_NOTES = ("Entity=", "SplitAnte=", "Split=")

Notes = Mapping[int, list[str]]
"""By word, the attributes of its MISC column that speak of entities."""


class _Ids:
    """The validator wants the ids of documents, and those of sentences, to be unique in a file."""

    def __init__(self, kind: str, losses: Counter[str]) -> None:
        self._kind, self._losses = kind, losses
        self._uses: Counter[str] = Counter()

    def unique(self, wanted: str) -> str:
        written = wanted
        while self._uses[written]:
            self._uses[wanted] += 1
            written = f"{wanted}~{self._uses[wanted]}"
        self._uses[written] += 1
        self._losses[f"repeated {self._kind} ids, numbered"] += written != wanted
        return written


def conllu_lines(texts: Iterable[AnnotatedText], losses: Counter[str]) -> Iterator[str]:
    """A text that came from CoNLL-U keeps its own lines. Entities are numbered through the file."""
    document_ids, sentence_ids = _Ids("document", losses), _Ids("sentence", losses)
    entities = sentences = 0
    for text in texts:
        if not text.words:
            losses["documents without words, left out"] += 1
            continue
        yield f"# newdoc id = {document_ids.unique(_cell(text.id, 'ids', losses))}"
        yield f"# global.Entity = {'-'.join(DEFAULT_FIELDS)}"
        keys = [f"e{entities + index + 1}" for index in range(len(text.chains))]
        entities += len(keys)
        write = _kept_sentences if text.source and text.source.format == FORMAT else _new_sentences
        for lines in write(text, _entity_notes(text, keys, losses), losses):
            sentences += 1
            yield from _with_id(lines, str(sentences), sentence_ids)
            yield ""


def _with_id(lines: list[str], number: str, ids: _Ids) -> list[str]:
    """A sentence without an id of its own gets its number."""
    for index, line in enumerate(lines):
        if given := _SENTENCE_ID.fullmatch(line):
            return [*lines[:index], f"# sent_id = {ids.unique(given[1])}", *lines[index + 1 :]]
    index = sum(line.startswith(("# meta::", "# newpar")) for line in lines)
    return [*lines[:index], f"# sent_id = {ids.unique(number)}", *lines[index:]]


def _entity_notes(text: AnnotatedText, keys: list[str], losses: Counter[str]) -> Notes:
    """A group's members stand where its first mention opens."""
    brackets = place_brackets(text.chains, keys.__getitem__, losses, partial(_mention_fields, text))
    notes = {word: [f"Entity={''.join(each)}"] for word, each in brackets.items()}
    links: defaultdict[int, list[str]] = defaultdict(list)
    for group, members in text.members.items():
        links[min(text.chains[group]).start] += (f"{keys[member]}<{keys[group]}" for member in members)
    for word, each in links.items():
        notes[word].append(f"SplitAnte={','.join(each)}")
    return notes


def _mention_fields(text: AnnotatedText, mention: Span) -> str:
    kind = quote(text.types.get(mention, ""), safe="").replace("-", "%2D")
    head = text.head_of(mention)
    return f"-{kind}-{'' if head is None else head - mention.start + 1}".rstrip("-")


def _kept_sentences(text: AnnotatedText, entities: Notes, losses: Counter[str]) -> Iterator[list[str]]:
    """Only the entities are written afresh, and the model's syntax where the file has no tree."""
    assert text.source
    for sentence, given in zip(text.sentences, text.source.sentences, strict=True):
        lines, words = [], zip(range(*sentence), _syntax_cells(text, sentence), strict=True)
        for line in given:
            if line.startswith("#"):
                lines += [] if _REWRITTEN_COMMENT.match(line) else [line]
                continue
            *cells, misc = line.split("\t")
            notes = [
                note for note in misc.split("|") if note != "_" and not note.startswith(_REWRITTEN_NOTES)
            ]
            kept = [note for note in notes if not note.startswith("Bridge=")]
            losses["bridging links, left out"] += len(notes) - len(kept)
            if cells[0].isdecimal():
                index, syntax = next(words)
                if cells[6] == "_":
                    cells[3:8] = (
                        new if old == "_" else old for old, new in zip(cells[3:8], syntax, strict=True)
                    )
                for added in entities.get(index, ()):
                    kept.insert(sum(note < added for note in kept), added)
            lines.append("\t".join([*cells, "|".join(kept) or "_"]))
        yield lines


def _new_sentences(text: AnnotatedText, entities: Notes, losses: Counter[str]) -> Iterator[list[str]]:
    mentions = (span for chain in text.chains for span in chain)
    joined = sentences_around((start for start, _ in text.sentences), len(text.words), mentions)
    losses["sentence breaks inside a mention, removed"] += len(text.sentences) - len(joined)
    return (list(_sentence_lines(text, sentence, entities, losses)) for sentence in joined)


def _sentence_lines(
    text: AnnotatedText, sentence: Span, entities: Notes, losses: Counter[str]
) -> Iterator[str]:
    words = [_cell(word, "words", losses) for word in text.words[slice(*sentence)]]
    spaces = text.spaces[slice(*sentence)] if text.spaces else [" "] * len(words)
    if text.genre and not sentence.start:
        yield f"# meta::genre = {_cell(text.genre, 'genres', losses)}"
    if text.spaces and sentence.start and text.spaces[sentence.start - 1].count("\n") > 1:
        yield "# newpar"
    if speaker := text.speaker_at(sentence.start):
        yield f"# speaker = {_cell(speaker, 'speakers', losses)}"
    yield "# text = " + "".join(w + " " * bool(s) for w, s in zip(words, spaces, strict=True)).rstrip()
    for position, (word, space, syntax) in enumerate(
        zip(words, spaces, _syntax_cells(text, sentence), strict=True)
    ):
        index = sentence.start + position
        notes = {
            "SpaceAfter": "" if space else "No",
            "SpacesAfter": "" if space == " " else _escaped(space),
            "SpacesBefore": "" if index else _escaped(text.leading_space),
        }
        spacing = (f"{name}={value}" for name, value in notes.items() if value)
        misc = "|".join(sorted([*entities.get(index, ()), *spacing]))
        yield "\t".join([str(position + 1), word, "_", *syntax, "_", misc or "_"])


def _syntax_cells(text: AnnotatedText, sentence: Span) -> list[tuple[str, ...]]:
    """UPOS, XPOS, FEATS, HEAD and DEPREL."""
    if not text.syntax:
        return [("_",) * 5] * len(range(*sentence))
    tags, relations = text.syntax.tags[slice(*sentence)], text.syntax.dependencies[slice(*sentence)]
    governors = text.syntax.governors[slice(*sentence)]
    local = [ROOT if governor == ROOT else governor - sentence.start for governor in governors]
    return [
        (word.tag, penn, "_", str(word.governor + 1), word.relation)
        for penn, word in zip(tags, universal_words(tags, local, relations), strict=True)
    ]


def _cell(value: str, kind: str, losses: Counter[str]) -> str:
    """The format asks for composed accents."""
    value = one_line(value, kind, losses)
    return altered(value, unicodedata.normalize("NFC", value), kind, losses)


@lru_cache(maxsize=256)
def _escaped(spaces: str) -> str:
    return "".join(SPACE_ESCAPES.get(space, f"\\u{ord(space):04X}") for space in spaces)
