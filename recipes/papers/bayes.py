"""Fit `--pronouns bayes` on GUM and LitBank: `python -m recipes.papers.bayes DATA`."""

from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

import typer

from recipes.coreference_corpora import gum, litbank
from recipes.papers.tables import Data, Output, estimate, write_rows
from relatum._analysis.analysis import Analyser
from relatum._baselines.bayes import hypotheses
from relatum._baselines.tables import FITTED, Event
from relatum._core.options import DEFAULT_MODEL, Options
from relatum._coref.discourse import Discourse
from relatum._model.folder import read_model
from relatum._text.words import Words
from relatum._training.pronouns import GoldDiscourse

SMOOTHING = 20.0
LEAST_COUNT = 2


def main(data: Data, model: str = DEFAULT_MODEL, output: Output = FITTED) -> None:
    analyser = read_model(model).encoder.analyser(Options().thread_count)
    counts = count_events(gold_discourses(analyser, data))
    write_rows(estimate(counts, SMOOTHING, LEAST_COUNT), output / "bayes.json")


def gold_discourses(analyser: Analyser, data: Path) -> Iterator[Discourse]:
    for source in (gum(data), litbank(data)):
        for example in (*source.examples, *source.held_out):
            scheme, chains, _ = example.coreference[0]
            words = Words.from_sentences(example.words, example.sentences)
            analysis = analyser.analyse(
                words, scheme, 1.0, given=(span for chain in chains for span in chain)
            )
            yield GoldDiscourse.of(analysis, chains).discourse


def count_events(gold: Iterable[Discourse]) -> Counter[Event]:
    """A pronoun whose entity is not among its candidates counts as new if it may be, and else not at all."""
    counts: Counter[Event] = Counter()
    for discourse in gold:
        entities = [reference.entity for reference in discourse.references]
        for pronoun, candidates in hypotheses(discourse, entities):
            right = [
                each
                for each in candidates
                if each.antecedent is None or entities[each.antecedent] == pronoun.entity
            ]
            if right:
                counts.update(right[0].numerator)
                counts.update(event for each in candidates for event in each.denominator)
    return counts


if __name__ == "__main__":
    typer.run(main)
