"""The names that chunks gain on GUM: `python -m benchmarks.chunks DATA`.

A gold mention is a proper name if its head, or a word in close apposition to it, is a proper noun. An entity
is unnamed in a chunk that mentions it and holds none of those words, so a bare surname counts as a name. An
added name is right if the gold entity of its mention is somewhere called by those words, or if it is that of
the corpus's speaker of an "I". The speaker that a quotation gets is judged by the gold entity of its "I", and
not at all without one. A turn's label is repeated and not guessed, so it can name an entity but does not
count among the added names.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import Annotated, NamedTuple, TypeVar

import numpy as np
import typer

from benchmarks.corpora import Data, print_heading, print_row
from relatum._core.corpus import AnnotatedText, extent_of
from relatum._core.document import Document, Entity, Mention, Span
from relatum._core.options import DEFAULT_MODEL, ChunkOptions, Options
from relatum._coref.hybrid import Resolution
from relatum._evaluation.evaluation import Evaluation
from relatum._io.corpora.finding import as_annotated, read_labelled
from relatum._model.folder import read_model
from relatum._names.parsing import ALL_TITLES
from relatum._pipeline.chunks.drafts import Draft
from relatum._pipeline.chunks.packing import drafts
from relatum._pipeline.chunks.references import Spans, added_name
from relatum._pipeline.engine import Engine

MAX_WORDS = 60
_THRESHOLDS = (0.5, 0.9)
_EXPOSITORY_GENRES = ("academic", "bio", "news", "textbook", "voyage")
_FIRST_PERSON = frozenset({"i", "me", "my", "mine", "myself"})
_SECOND_PERSON = frozenset({"you", "your", "yours", "yourself"})
_NAMED = "Got their name"
_INSIDE_CAMEL_CASE = re.compile(r"(?<=\w)(?<!Mc)(?=[A-Z])")

T = TypeVar("T")


class Input(NamedTuple):
    title: str
    read: Callable[[Engine, AnnotatedText], Document]
    is_labelled: bool = False


class GoldMention(NamedTuple):
    entity: int
    span: Span
    head: Span
    names: tuple[Span, ...]
    """The proper nouns that name it, as in "patriot Tom Paine"."""


class Gold:
    def __init__(self, corpus: AnnotatedText) -> None:
        self.text, words = corpus.spaced()
        self._turns = [(words[word].start, _words(label or "")) for word, label in corpus.speakers]
        self._in_corpus = Spans(words)
        self.is_expository = corpus.genre in _EXPOSITORY_GENRES
        self.mentions = [
            GoldMention(entity, extent_of(span, words), words[head], tuple(words[each] for each in names))
            for entity, chain in enumerate(corpus.chains)
            for span in chain
            for head in [corpus.head_of(span)]
            for names in [_name_heads(corpus, span, head)]
        ]

    def holds(self, word: Span) -> bool:
        """A speaker's label is not one of the corpus's words."""
        return word.start in self._in_corpus

    def entity_at(self, mention: Mention) -> int | None:
        """Of the gold mention with its span, or else the nearest in size of those with its head."""
        head = mention.name or mention.head
        gaps = {
            abs(each.span.start - mention.start) + abs(each.span.end - mention.end): each.entity
            for each in self.mentions
            if each.span == (mention.start, mention.end) or head.start <= each.head.start < head.end
        }
        return gaps[min(gaps)] if gaps else None

    def is_speaker(self, mention: Mention, name: str) -> bool:
        """Whether it is the "I" of a turn with this label. GUM links none to "my name is Bo"."""
        labels = [label for start, label in self._turns if start <= mention.start]
        return mention.text.lower() in _FIRST_PERSON and bool(labels) and _words(name) <= labels[-1]

    def speaker_of(self, quotation: Span) -> int | None:
        inside = (each for each in self.mentions if quotation.start <= each.head.start < quotation.end)
        return next((each.entity for each in inside if self.words(each.span) <= _FIRST_PERSON), None)

    def calls(self, entity: int | None, name: str) -> bool:
        """Whether a mention of the entity holds the name, and has its own head in it."""
        words = _words(name)
        return any(
            words <= self.words(each.span)
            and any(words & self.words(head) for head in (each.head, *each.names))
            for each in self.mentions
            if each.entity == entity
        )

    def unnamed(self, chunk: Span) -> dict[int, list[set[str]]]:
        """Each with the words that head its names."""
        inside = {each.entity for each in self.mentions if chunk.start <= each.head.start < chunk.end}
        heads, said = defaultdict(list), self.words(chunk)
        for each in self.mentions:
            for name in each.names if each.entity in inside else ():
                heads[each.entity].append(self.words(name))
        return {entity: names for entity, names in heads.items() if not any(name <= said for name in names)}

    def words(self, span: Span) -> set[str]:
        return _words(self.text[slice(*span)])


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w+", text.casefold()))


def _name_heads(text: AnnotatedText, mention: Span, head: int) -> list[int]:
    """A person's name is headed by its first word, which may be a title, so its last one counts too."""
    tags, governors, dependencies = text.syntax
    parts = [head]
    for word in range(head + 1, mention.end):
        if governors[word] in parts and dependencies[word] in ("appos", "flat"):
            parts.append(word)
    proper = [word for word in parts if tags[word].startswith("NNP")]
    return [word for word in proper[:-1] if text.words[word].lower().strip(".") not in ALL_TITLES] + proper[
        -1:
    ]


def with_spelt_speakers(text: AnnotatedText) -> AnnotatedText:
    """GUM writes Ana Ruiz as "AnaRuiz"."""
    speakers = ((word, label and _INSIDE_CAMEL_CASE.sub(" ", label)) for word, label in text.speakers)
    return replace(text, speakers=tuple(speakers))


def with_labels(text: AnnotatedText) -> AnnotatedText:
    """A transcript as it was published: GUM moves each turn's label out of the text. A story has none."""
    spaces = [text.leading_space, *text.spaces]
    for word, label in text.speakers if text.genre != "fiction" else ():
        if label:
            spaces[word] = ("\n\n" if word else "") + f"{label}: "
    return replace(text, leading_space=spaces[0], spaces=tuple(spaces[1:]))


def from_string(engine: Engine, text: AnnotatedText) -> Document:
    analysis = engine.analyse(engine.split(text.spaced()[0]))
    return engine.finish(analysis, engine.resolve(analysis))


def from_words(engine: Engine, text: AnnotatedText) -> Document:
    analysis = Evaluation(engine).analyse(text)
    return engine.finish(analysis, engine.resolve(analysis))


def from_gold_chains(engine: Engine, text: AnnotatedText) -> Document:
    analysis = Evaluation(engine, gold_mentions=True).analyse(text)
    index = {span: mention for mention, span in enumerate(analysis.mentions.phrases.spans())}
    chains = [sorted(index[span] for span in chain) for chain in text.chains]
    return engine.finish(analysis, Resolution(chains, np.ones(len(index)), {}))


INPUTS = {
    "bare": Input("A string without speakers", from_string),
    "labelled": Input("A string with each turn's label", from_string, is_labelled=True),
    "words": Input("The corpus's sentences and speakers", from_words),
    "gold": Input("The corpus's sentences, speakers and coreference", from_gold_chains),
}


def main(
    data: Data,
    model: str = DEFAULT_MODEL,
    split: str = "dev",
    only: Annotated[list[str] | None, typer.Option(help=f"Of {', '.join(INPUTS)}.")] = None,
) -> None:
    engine = Engine(read_model(model), Options(relations="none", any_language=True))
    corpus = [with_spelt_speakers(as_annotated(each)) for each in read_labelled([data / "coref/gum" / split])]
    for title, read, is_labelled in map(INPUTS.__getitem__, only or INPUTS):
        texts = map(with_labels, corpus) if is_labelled else corpus
        report(title, [(Gold(text), read(engine, text)) for text in texts])


def report(title: str, texts: Sequence[tuple[Gold, Document]]) -> None:
    columns = "Unnamed entities", "Get their name", "Added names", "Wrong", "Added descriptions", "Wrong"
    print_heading(f"{title}, in chunks of {MAX_WORDS} words", "Threshold", *columns)
    default = ChunkOptions.min_confidence
    rows = {str(least): (least, texts) for least in sorted({*_THRESHOLDS, default})}
    rows[f"{default}, expository genres"] = default, [each for each in texts if each[0].is_expository]
    for label, (least, chosen) in rows.items():
        fates, *added = _outcomes(chosen, ChunkOptions(MAX_WORDS, least))
        wrong = (cell for each in added for cell in _count_and_share(each, False))
        print_row(label, *_count_and_share(fates, _NAMED), *wrong)
    print_heading(f"The unnamed entities at {default}", "What became of them", "Entities")
    for fate, count in _outcomes(texts, ChunkOptions(MAX_WORDS))[0].most_common():
        print_row(fate, str(count))


def _outcomes(
    texts: Sequence[tuple[Gold, Document]], options: ChunkOptions
) -> tuple[Counter[str], Counter[bool], Counter[bool]]:
    """The fate of each unnamed entity, and whether each added name or description is right."""
    fates: Counter[str] = Counter()
    names, descriptions = Counter[bool](), Counter[bool]()
    for gold, document in texts:
        for draft in drafts(document, options):
            guesses = list(judged(gold, document, draft))
            for entity, _, is_right in guesses:
                (names if entity.aliases else descriptions)[is_right] += 1
            named = {meant for entity, meant, is_right in guesses if is_right and entity.aliases}
            labels = _words(" ".join(edit.text for edit, _, mention in draft.additions if not mention))
            for entity, heads in gold.unnamed(draft.span).items():
                is_named = entity in named or any(head <= labels for head in heads)
                fates[_NAMED if is_named else _cause(gold, document, entity, draft.span)] += 1
    return fates, names, descriptions


def judged(gold: Gold, document: Document, draft: Draft) -> Iterator[tuple[Entity, int | None, bool]]:
    """The added names that the corpus can judge, each with the gold entity at its place."""
    quotations = [span for block in document.blocks or () for span in block.quoted]
    for edit, entity, mention in draft.additions:
        if not entity or (mention and not gold.holds(mention.head)):
            continue
        around = (each for each in quotations if each.start <= edit.span.start < each.end)
        meant = gold.entity_at(mention) if mention else next(map(gold.speaker_of, around), None)
        if mention or meant is not None:
            name = added_name(entity, document.text)
            yield entity, meant, gold.calls(meant, name) or bool(mention and gold.is_speaker(mention, name))


def _cause(gold: Gold, document: Document, unnamed: int, chunk: Span) -> str:
    inside = [
        each
        for each in gold.mentions
        if each.entity == unnamed and chunk.start <= each.head.start < chunk.end
    ]
    if all(gold.words(each.span) <= _FIRST_PERSON | _SECOND_PERSON for each in inside):
        return 'Only "I" or "you"'
    names = [
        added_name(entity, document.text)
        for entity in document.entities
        for mention in entity.mentions
        if entity.aliases
        and chunk.start <= mention.head.start < chunk.end
        and gold.entity_at(mention) == unnamed
    ]
    if any(gold.calls(unnamed, name) for name in names):
        return "Linked to their name, but in doubt or with no place for it"
    return "Linked to another name" if names else "Linked to no name"


def _count_and_share(counts: Counter[T], outcome: T) -> tuple[str, float]:
    return str(counts.total()), counts[outcome] / max(counts.total(), 1)


if __name__ == "__main__":
    typer.run(main)
