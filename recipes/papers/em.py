"""Fit `--pronouns em` on text without labels: `python -m recipes.papers.em DATA`."""

import json
import logging
import lzma
from array import array
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np
import typer
from scipy.sparse import csr_array

from recipes.papers.tables import Data, Output, estimate, write_rows
from relatum._baselines.em import PERSONS, Cell, EmPronouns, derivations
from relatum._baselines.generative import NEW
from relatum._baselines.tables import FITTED, Event, probability
from relatum._core.arrays import Floats, Ints
from relatum._core.options import Options
from relatum._coref.discourse import Discourse
from relatum._model.folder import read_model
from relatum._text.words import Words

logger = logging.getLogger(__name__)

ONE_IN = {
    "wikinews/2019-2020.jsonl.xz": 1,
    "fiction/stories.jsonl.xz": 5,
    "wikipedia/articles.jsonl.xz": 16,
    "oanc/texts.jsonl.xz": 1,
}
"""The share of each file's texts that is read. Of OANC, only MASC's terms allow shipped tables."""
ROUNDS = 12
SMOOTHING = 3.0
LEAST_COUNT = 1.0

_LEAST_MENTION_PROBABILITY = 0.4
_DISAGREEMENT = 0.01


class Derivations(NamedTuple):
    """A row for each derivation of each pronoun."""

    pronoun_of: Ints
    cell_of: Ints
    """(rows, 2), indexing `cells`."""
    occurrences: csr_array
    """(rows, events)"""
    cells: list[Cell]
    events: list[Event]

    @classmethod
    def of(cls, discourses: Iterable[Discourse]) -> Self:
        cells: dict[Cell, int] = {}
        events: dict[Event, int] = {}
        pronoun_of, cell_of, columns, bounds = array("i"), array("i"), array("i"), array("i", [0])
        pronouns = ((discourse, pronoun) for discourse in discourses for pronoun in discourse.pronouns)
        for number, (discourse, pronoun) in enumerate(pronouns):
            for each in derivations(discourse, pronoun):
                pronoun_of.append(number)
                cell_of.extend([cells.setdefault(cell, len(cells)) for cell in each.cells])
                columns.extend([events.setdefault(event, len(events)) for event in each.events])
                bounds.append(len(columns))
        occurrences = csr_array((np.ones(len(columns)), columns, bounds))
        return cls(np.array(pronoun_of), np.reshape(cell_of, (-1, 2)), occurrences, list(cells), list(events))

    def totals(self, values: Floats) -> Floats:
        """For each row, the sum over its pronoun's rows."""
        return np.asarray(np.bincount(self.pronoun_of, values)[self.pronoun_of])


def main(data: Data, model: str = "fast", output: Output = FITTED) -> None:
    analyser = read_model(model).encoder.analyser(Options().thread_count)
    analyses = (
        analyser.analyse(Words.from_text(text), "gum", _LEAST_MENTION_PROBABILITY) for text in texts(data)
    )
    fit(Derivations.of(Discourse(each, np.arange(len(each.mentions))) for each in analyses), output)


def texts(data: Path) -> Iterator[str]:
    for name, one_in in ONE_IN.items():
        with lzma.open(data / "text" / name, "rt", encoding="utf-8") as lines:
            for record in map(json.loads, islice(lines, 0, None, one_in)):
                if record.get("corpus") != "OANC":
                    yield record["text"].replace("\n", "\n\n")


def fit(data: Derivations, output: Path) -> None:
    rounds = em_rounds(data, SMOOTHING, LEAST_COUNT)
    for _ in range(ROUNDS):
        log_likelihood, model = next(rounds)
        logger.info("log likelihood per pronoun: %.4f", log_likelihood)
    write_rows(model.table, output / "em-agreement.json")
    # Most governors occur once, and so keep nearly the default weight.
    telling = {cell: weight for cell, weight in model.weights.items() if abs(np.log(weight)) > 0.05}
    write_rows(telling, output / "em-antecedents.json")


def em_rounds(data: Derivations, smoothing: float, least_count: float) -> Iterator[tuple[float, EmPronouns]]:
    """The mean log likelihood before each round, and the model after it."""
    weights, probabilities = np.ones(len(data.cells)), np.array([_start(event) for event in data.events])
    first_rows = np.unique(data.pronoun_of, return_index=True)[1]
    while True:
        priors = weights[data.cell_of].prod(axis=1)
        joint = priors / data.totals(priors) * np.exp(data.occurrences @ np.log(probabilities))
        likelihoods = data.totals(joint)
        posterior = joint / likelihoods

        counts = dict(zip(data.events, (posterior @ data.occurrences).tolist(), strict=True))
        table = estimate(counts, smoothing, least_count)
        probabilities = np.array([probability(table, event) for event in data.events])
        for cell_of in data.cell_of.T:
            weights = _updated_weights(data, weights, cell_of, posterior, smoothing)
        model = EmPronouns(dict(zip(data.cells, weights.tolist(), strict=True)), table)
        yield float(np.log(likelihoods[first_rows]).mean()), model


def _updated_weights(
    data: Derivations, weights: Floats, cell_of: Ints, posterior: Floats, smoothing: float
) -> Floats:
    """A minorise-maximise step for one kind of cell, with a gamma prior whose mode is 1."""
    priors = weights[data.cell_of].prod(axis=1)
    observed = np.bincount(cell_of, posterior, len(weights))
    expected = np.bincount(cell_of, priors / data.totals(priors), len(weights))
    return np.where(expected > 0, (observed + smoothing) / (expected / weights + smoothing), weights)


def _start(event: Event) -> float:
    """All that EM is told: a pronoun repeats a pronoun's features, and a noun's number and third person."""
    (variable, antecedent, *_), outcome = event
    if antecedent == NEW or (variable == "gender" and antecedent not in PERSONS):
        return 1 / 3
    if variable == "number":
        agrees = (outcome == "plural") == antecedent.startswith(("plural", "we", "they"))
    else:
        agrees = outcome == antecedent.replace("noun", "third")
    return 1.0 if agrees else _DISAGREEMENT


if __name__ == "__main__":
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(message)s")
    typer.run(main)
