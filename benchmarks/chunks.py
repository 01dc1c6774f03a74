"""The names that chunks gain on GUM dev: `python -m benchmarks.chunks DATA`.

A gold mention is a proper name if its head is a proper noun. An entity is unnamed in a chunk that mentions it
and holds none of those names. An added name is right if the gold entity of its mention is somewhere called by
those words. GUM does not say who speaks a quotation in running text, so an added speaker counts only towards
the entities that get their name.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import typer

from benchmarks.corpora import Data, print_heading, print_row
from relatum._core.corpus import AnnotatedText, extent_of
from relatum._core.document import Document, Mention, Span
from relatum._core.options import DEFAULT_MODEL, ChunkOptions, Options
from relatum._evaluation.evaluation import Evaluation
from relatum._io.corpora.finding import as_annotated, read_labelled
from relatum._model.folder import read_model
from relatum._names.spelling import name_words
from relatum._pipeline.chunks.packing import drafts
from relatum._pipeline.chunks.references import added_name
from relatum._pipeline.engine import Engine

MAX_WORDS = 60
_THRESHOLDS = (0.0, 0.5, 0.7, 0.8, 0.9)
_SPOKEN_GENRES = ("conversation", "court", "interview", "podcast", "speech", "vlog")

Outcome = tuple[str, bool]


class GoldMention(NamedTuple):
    entity: int
    span: Span
    head: Span
    is_name: bool


class Gold:
    def __init__(self, corpus: AnnotatedText) -> None:
        self.text, words = corpus.spaced()
        self.is_spoken = corpus.id.split("_")[1] in _SPOKEN_GENRES
        tags = corpus.syntax.tags
        self.mentions = [
            GoldMention(entity, extent_of(span, words), words[head], tags[head].startswith("NNP"))
            for entity, chain in enumerate(corpus.chains)
            for span in chain
            for head in [corpus.head_of(span)]
        ]

    def entity_at(self, mention: Mention) -> int | None:
        """Of the gold mention with its span, or else the nearest in size of those with its head."""
        head = mention.name or mention.head
        gaps = {
            abs(each.span.start - mention.start) + abs(each.span.end - mention.end): each.entity
            for each in self.mentions
            if each.span == (mention.start, mention.end) or head.start <= each.head.start < head.end
        }
        return gaps[min(gaps)] if gaps else None

    def calls(self, entity: int | None, name: str) -> bool:
        """Whether a mention of the entity holds the name, and has its own head in it."""
        words = set(name_words(name))
        return any(
            words <= self.words(each.span) and not words.isdisjoint(self.words(each.head))
            for each in self.mentions
            if each.entity == entity
        )

    def unnamed(self, chunk: Span) -> dict[int, list[set[str]]]:
        """Each with the words that head its names."""
        inside = {each.entity for each in self.mentions if chunk.start <= each.head.start < chunk.end}
        heads, said = defaultdict(list), self.words(chunk)
        for each in self.mentions:
            if each.is_name and each.entity in inside:
                heads[each.entity].append(self.words(each.head))
        return {entity: names for entity, names in heads.items() if not any(name <= said for name in names)}

    def words(self, span: Span) -> set[str]:
        text = self.text[slice(*span)]
        return {*name_words(text), *name_words(text.replace("-", " "))}


def main(data: Data, model: str = DEFAULT_MODEL) -> None:
    engine = Engine(read_model(model), Options(relations="none"))
    corpus = list(map(as_annotated, read_labelled([data / "coref/gum/dev"])))
    for title, raw in (("From raw text", True), ("With the corpus's sentences and speakers", False)):
        analyses = map(Evaluation(engine, raw).analyse, corpus)
        documents = [engine.finish(analysis, engine.resolve(analysis)) for analysis in analyses]
        report(title, list(zip(map(Gold, corpus), documents, strict=True)))


def report(title: str, texts: Sequence[tuple[Gold, Document]]) -> None:
    columns = "Unnamed entities", "Get their name", "Added names", "Wrong", "Added descriptions", "Wrong"
    print_heading(f"{title}, in chunks of {MAX_WORDS} words", "Threshold", *columns)
    default = ChunkOptions.min_confidence
    rows = {str(least): (least, texts) for least in sorted({*_THRESHOLDS, default})}
    rows[f"{default}, written genres"] = default, [each for each in texts if not each[0].is_spoken]
    for label, (least, chosen) in rows.items():
        options = ChunkOptions(MAX_WORDS, least)
        counts = Counter(each for gold, document in chosen for each in outcomes(gold, document, options))
        wanted = ("unnamed", True), ("name", False), ("description", False)
        print_row(label, *(cell for outcome in wanted for cell in _count_and_share(counts, *outcome)))


def outcomes(gold: Gold, document: Document, options: ChunkOptions) -> Iterator[Outcome]:
    for draft in drafts(document, options):
        given: set[int | None] = set()
        speakers: set[str] = set()
        for edit, entity, mention in draft.additions:
            if entity and mention:
                meant = gold.entity_at(mention)
                is_right = gold.calls(meant, added_name(entity, document.text))
                yield "name" if entity.aliases else "description", is_right
                given |= {meant} if is_right and entity.aliases else set()
            else:  # GUM writes a speaker as "AnaRuiz"
                speakers |= {*name_words(re.sub("(?=[A-Z])", " ", edit.text))}
        for unnamed, heads in gold.unnamed(draft.span).items():
            yield "unnamed", unnamed in given or any(head <= speakers for head in heads)


def _count_and_share(counts: Counter[Outcome], kind: str, is_right: bool) -> tuple[str, float]:
    total = counts[kind, True] + counts[kind, False]
    return str(total), counts[kind, is_right] / max(total, 1)


if __name__ == "__main__":
    typer.run(main)
