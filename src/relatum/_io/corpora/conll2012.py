"""CoNLL-2012: a word a line, with coreference brackets in the last column."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

from relatum._core.corpus import AnnotatedText, SourceLines, consecutive_spans, speaker_changes
from relatum._core.errors import InputError
from relatum._io.corpora.brackets import OpenMentions, parse_brackets, place_brackets
from relatum._io.lines import numbered_lines
from relatum._io.losses import altered, one_line

FORMAT = "CoNLL-2012"

_BEGIN = re.compile(
    r"#\s*begin document\s*(?:\((?P<name>.*)\)|(?!part\s)(?P<bare>[^\s;]+))?;?\s*(?:part\s+(?P<part>\d+))?"
)
_END = re.compile(r"#\s*end document")
_PART = re.compile(r"(?P<name>.+)#(?P<part>[1-9][0-9]{0,2})")
_ONTONOTES_PART = re.compile(r"(?P<name>[a-z]{2}/\w+/\d\d/\w+_\d{4})_(?P<part>\d{1,3})")


def read_conll2012(path: Path) -> Iterator[AnnotatedText]:
    return parse_conll2012(numbered_lines(path), path)


def parse_conll2012(lines: Iterable[tuple[int, str]], path: Path) -> Iterator[AnnotatedText]:
    """Each part of each document. A document without a name takes the file's."""
    document: _PartReader | None = None
    for number, line in lines:
        try:
            if begin := _BEGIN.match(line):
                if document:
                    raise ValueError("a document begins before the last one has ended")
                name, part = begin["name"] or begin["bare"] or path.stem, int(begin["part"] or 0)
                document = _PartReader(f"{name}#{part}" if part else name, line)
            elif not document:
                if line.strip() and not line.startswith("#"):
                    raise ValueError("expected '#begin document'")
            elif _END.match(line):
                yield document.finish()
                document = None
            elif not line.startswith("#"):
                document.add_line(line)
        except ValueError as error:
            raise InputError(f"{path}:{number}: {error}") from error
    if document:
        raise InputError(f"{path}:{number}: the file ends without '#end document'")


def name_and_part(document_id: str) -> tuple[str, int]:
    """Part 2 of "a" is "a#2", or for OntoNotes also "nw/wsj/00/wsj_0001_2", as neural tools write it."""
    numbered = _PART.fullmatch(document_id) or _ONTONOTES_PART.fullmatch(document_id)
    return (numbered["name"], int(numbered["part"])) if numbered else (document_id, 0)


def conll2012_lines(texts: Iterable[AnnotatedText], losses: Counter[str]) -> Iterator[str]:
    """A text that came from this format keeps its header and all its columns but the last.

    The reference scorer knows a document by its header, so a repeated one gets the next free part.
    """
    taken: set[tuple[str, int]] = set()
    last_part: dict[str, int] = {}
    for text in texts:
        name, wanted = name_and_part(one_line(text.id, "ids", losses))
        part = last_part[name] + 1 if (name, wanted) in taken else wanted
        taken.add((name, part))
        last_part[name] = max(part, last_part.get(name, 0))
        losses["documents with a repeated id, given the next part number"] += part != wanted
        source = text.source if text.source and text.source.format == FORMAT else None
        yield source.header if source and part == wanted else f"#begin document ({name}); part {part:03}"
        brackets = place_brackets(text.chains, str, losses)
        rows = source.sentences if source else _rows(text, name, part, losses)
        for sentence, lines in zip(text.sentences, rows, strict=True):
            for index, line in zip(range(*sentence), lines, strict=True):
                yield line + "|".join(brackets.get(index, "-"))
            yield ""
        yield "#end document"


def _rows(text: AnnotatedText, name: str, part: int, losses: Counter[str]) -> Iterator[list[str]]:
    """Eleven of the twelve columns, with the word, its tag and its speaker."""
    first_column = re.sub(r"^#|\s", "_", name)

    def row(position: int, index: int) -> str:
        word = altered(text.words[index], _cell(text.words[index]), "words", losses)
        tag = _cell(text.syntax.tags[index]) if text.syntax else "-"
        speaker = "_".join((text.speaker_at(index) or "-").split())
        return "\t".join([first_column, str(part), str(position), word, tag, *"*---", speaker, "*", ""])

    return ([row(*word) for word in enumerate(range(*sentence))] for sentence in text.sentences)


def _cell(value: str) -> str:
    return "".join(value.split()) or "_"


class _PartReader:
    def __init__(self, name: str, header: str) -> None:
        self._name, self._header = name, header
        self._rows: list[str] = []
        """Up to their last column."""
        self._words: list[str] = []
        self._speakers: list[str | None] = []
        self._sentence_lengths = [0]
        self._mentions = OpenMentions()

    def add_line(self, line: str) -> None:
        columns = line.split()
        if not columns:
            self._sentence_lengths.append(0)
            return
        if len(columns) < 2:
            raise ValueError("expected a word and its coreference column")
        index = len(self._words)
        # Shortened files keep only the word, just before the brackets.
        self._words.append(columns[3] if len(columns) > 4 else columns[-2])
        speaker = columns[9] if len(columns) > 11 else "-"
        self._speakers.append(None if speaker in ("-", "_", "*") else speaker)
        self._sentence_lengths[-1] += 1
        # LitBank leaves the last column empty, so the "_" before it is what remains.
        is_empty = line.endswith("\t_\t") and len(columns) > 4
        self._rows.append(line if is_empty else line.rstrip().removesuffix(columns[-1]))
        for entity, opens, closes in parse_brackets("" if columns[-1] in ("-", "_") else columns[-1]):
            chain = self._mentions.chains.setdefault(entity, [])
            if opens:
                self._mentions.open(entity, index, entity)
            if closes:
                chain.append(self._mentions.close(entity, index + 1)[0])

    def finish(self) -> AnnotatedText:
        sentences = consecutive_spans(filter(None, self._sentence_lengths))
        rows = tuple(tuple(self._rows[start:end]) for start, end in sentences)
        return AnnotatedText(
            source=SourceLines(FORMAT, rows, self._header),
            id=self._name,
            words=tuple(self._words),
            sentences=sentences,
            chains=self._mentions.finish(),
            chain_ids=tuple(self._mentions.chains),
            speakers=speaker_changes(enumerate(self._speakers)),
            genre=self._name.partition("/")[0] if "/" in self._name else None,  # as in "nw/wsj/00/wsj_0001"
        )
