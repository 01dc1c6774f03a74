"""CORE's relations between companies, given the pair: `python -m benchmarks.core DATA`."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, NamedTuple

import numpy as np
import typer
from sklearn.linear_model import LogisticRegression

from benchmarks.corpora import Data, print_heading, print_row
from benchmarks.fact_heads import load_analyser, log_odds, pair_meanings, read
from recipes.descriptions import in_our_terms
from recipes.distant_corpora import CORE_HOLD_OUT_ONE_IN, core_ends
from recipes.relation_corpora import fingerprint
from recipes.source import json_lines, split_by_name
from relatum._analysis.analysis import Analyser
from relatum._core.arrays import Floats, Ints
from relatum._core.chosen import ChosenPredicate
from relatum._core.options import DEFAULT_MODEL
from relatum._evaluation.metrics.counts import Counts

_NO_RELATION = "undefined"
_SYMMETRIC = ("collaboration", "competitor_of", "merged_with")


class _Scored(NamedTuple):
    scores: Floats
    """(pairs, 2, relations): log odds, with the ends as given and exchanged."""
    gold: Ints

    @property
    def features(self) -> Floats:
        return self.scores.reshape(len(self.scores), -1)


def main(
    data: Data,
    model: str = DEFAULT_MODEL,
    limit: Annotated[int | None, typer.Option(help="Only so many pairs of each split.")] = None,
) -> None:
    analyser, folder = load_analyser(model), data / "relations/core"
    definitions = json.loads((folder / "relation_description.json").read_bytes())
    names = [name for name in definitions if name != _NO_RELATION]
    predicates = [ChosenPredicate(name, in_our_terms(definitions[name], "e1", "e2")) for name in names]
    dev, test = (_scored(analyser, rows[:limit], predicates) for rows in _splits(folder))
    none = len(names)
    threshold = max(
        dev.scores[:, 0].max(axis=1),
        key=lambda each: micro_counts(dev.gold, best_classes(dev.scores[:, :1], each), none).f1,
    )
    probe = LogisticRegression(max_iter=1000).fit(dev.features, dev.gold)
    systems = {
        "The best description": best_classes(test.scores[:, :1], threshold),
        "The same, with the direction to find": best_classes(test.scores, threshold),
        "A probe on all the descriptions": probe.predict(test.features),
    }
    print_heading(f"{len(test.gold)} pairs", "System", "Precision", "Recall", "Micro F1", "Accuracy")
    for name, found in systems.items():
        total = micro_counts(test.gold, found, none)
        print_row(name, total.precision, total.recall, total.f1, float(np.mean(test.gold == found)))


def best_classes(scores: Floats, threshold: float) -> Ints:
    """From (pairs, directions, relations). The classes are the relations, none, and their reverses."""
    forward, backward = scores[:, 0], scores[:, 1:].reshape(len(scores), -1)
    return np.asarray(np.column_stack([forward, np.full(len(scores), threshold), backward]).argmax(axis=1))


def micro_counts(gold: Ints, found: Ints, none: int) -> Counts:
    stated = gold != none
    return Counts.of_matches(np.sum(stated & (gold == found)), np.sum(stated), np.sum(found != none))


def _splits(folder: Path) -> tuple[list[dict[str, Any]], list[dict[str, Any]]]:
    """The part of train whose labels the encoder never sees, and test."""
    train, test = (list(json_lines(folder / f"{split}.jsonl.xz")) for split in ("train", "test"))
    scored = {fingerprint(row["context"]) for row in test}
    _, held_out = split_by_name(train, lambda row: fingerprint(row["context"]), CORE_HOLD_OUT_ONE_IN)
    return [row for row in held_out if fingerprint(row["context"]) not in scored], test


def _scored(analyser: Analyser, rows: list[dict[str, Any]], predicates: list[ChosenPredicate]) -> _Scored:
    names = [each.name for each in predicates]
    scores = log_odds(analyser, np.array([_meanings(analyser, row) for row in rows]), predicates)
    scores = np.where(np.isin(names, _SYMMETRIC), scores.max(axis=1, keepdims=True), scores)
    return _Scored(scores, np.array([[*names, _NO_RELATION].index(row["relation"]) for row in rows]))


def _meanings(analyser: Analyser, row: Mapping[str, Any]) -> Floats:
    analysis, _ = read(analyser, row["context"], segmented=False)
    return pair_meanings(analysis, *core_ends(row))


if __name__ == "__main__":
    typer.run(main)
