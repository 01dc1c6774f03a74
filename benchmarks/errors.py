"""Coreference mistakes on dev, by kind of mention and by genre: `python -m benchmarks.errors DATA`."""

from collections import Counter, defaultdict
from collections.abc import Iterator

import typer

from benchmarks.corpora import Data, print_heading, print_row
from recipes.coreference_corpora import dev_sets
from relatum._analysis.analysis import Analysis
from relatum._analysis.phrases import Phrases
from relatum._core.corpus import AnnotatedText
from relatum._core.document import Span
from relatum._core.options import DEFAULT_MODEL, Options
from relatum._evaluation.evaluation import Evaluation
from relatum._evaluation.metrics.coreference import CoreferenceScorer
from relatum._evaluation.metrics.mistakes import LinkMistake, find_mistakes
from relatum._io.corpora.finding import as_annotated, read_labelled
from relatum._model.folder import read_model
from relatum._pipeline.engine import Engine
from relatum._text.agreement import Pronoun

_KINDS = ("name", "description", "I, we, you", "other pronoun", "clause or other")


def main(data: Data, model: str = DEFAULT_MODEL) -> None:
    engine = Engine(read_model(model), Options(relations="none"))
    counts: defaultdict[str, Counter[str]] = defaultdict(Counter)
    genres: defaultdict[str, CoreferenceScorer] = defaultdict(CoreferenceScorer)
    for text in map(as_annotated, read_labelled(dev_sets(data)[0].paths)):
        analysis = Evaluation(engine).analyse(text)
        spans = analysis.mentions.phrases.spans()
        response = [[spans[mention] for mention in entity] for entity in engine.resolve(analysis).entities]
        genres[text.genre or ""].add(text.chains, response)
        for fault, mention in _faults(text, response):
            counts[fault][_kind(mention, analysis)] += 1

    print_heading("GUM", "Mistake", *_KINDS)
    for fault, kinds in sorted(counts.items()):
        print_row(fault, *(str(kinds[kind]) for kind in _KINDS))
    print_heading("GUM", "Genre", "CoNLL F1")
    for genre, scorer in sorted(genres.items()):
        print_row(genre, scorer.scores()["conll"].f1)


def _faults(text: AnnotatedText, response: list[list[Span]]) -> Iterator[tuple[str, Span]]:
    """A wrong extent counts once, and a link only if both sides have its mentions."""
    for mistake in find_mistakes(text.chains, response):
        if isinstance(mistake, LinkMistake):
            if not mistake.absent:
                yield f"link {mistake.fault}", mistake.mention
        elif not mistake.instead:
            yield f"mention {mistake.fault}", mistake.mention
        elif mistake.fault == "missed":
            yield "extent wrong", mistake.mention


def _kind(mention: Span, analysis: Analysis) -> str:
    (head,) = Phrases.with_heads([mention], analysis.parse, analysis.lexemes).heads
    name, description, deictic, pronoun, other = _KINDS
    if person := analysis.lexemes.pronouns[head]:
        return deictic if person in (Pronoun.I, Pronoun.WE, Pronoun.YOU) else pronoun
    return name if analysis.parse.proper[head] else description if analysis.parse.nominal[head] else other


if __name__ == "__main__":
    typer.run(main)
