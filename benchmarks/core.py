"""CORE's relations between companies, given the pair: `python -m benchmarks.core DATA`."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any

import numpy as np
import typer

from benchmarks.corpora import Data, print_heading, print_row
from benchmarks.fact_heads import class_counts, load_analyser, log_odds, pair_meanings, read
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
_SYMMETRIC = frozenset({"collaboration", "competitor_of", "merged_with"})


def main(
    data: Data,
    model: str = DEFAULT_MODEL,
    test: Annotated[bool, typer.Option(help="In place of the part of train that is held out.")] = False,
    limit: Annotated[int | None, typer.Option(help="Only so many pairs.")] = None,
    threshold: Annotated[float, typer.Option(help="The log odds below which a pair has no relation.")] = 0.0,
) -> None:
    analyser, folder = load_analyser(model), data / "relations/core"
    rows = _rows(folder, test=test)[:limit]
    definitions = json.loads((folder / "relation_description.json").read_bytes())
    names = [name for name in definitions if name != _NO_RELATION]
    predicates = [ChosenPredicate(name, in_our_terms(definitions[name], "e1", "e2")) for name in names]
    scores = log_odds(analyser, np.array([_meanings(analyser, row) for row in rows]), predicates)
    scores = np.where(np.isin(names, list(_SYMMETRIC)), scores.max(axis=1, keepdims=True), scores)
    gold = np.array([[*names, _NO_RELATION].index(row["relation"]) for row in rows])

    print_heading(f"{len(rows)} pairs", "Direction", "Precision", "Recall", "Micro F1", "Accuracy")
    for direction, found in (
        ("Given", best_classes(scores[:, :1], threshold)),
        ("Found", best_classes(scores, threshold)),
    ):
        total = micro_counts(gold, found, len(names))
        print_row(direction, total.precision, total.recall, total.f1, float(np.mean(gold == found)))

    print_heading("With the direction given", "Relation", "Precision", "Recall", "F1")
    found = best_classes(scores[:, :1], threshold)
    for name, counts in zip(names, class_counts(gold, found, len(names)), strict=True):
        print_row(name, counts.precision, counts.recall, counts.f1)


def best_classes(scores: Floats, threshold: float) -> Ints:
    """From (pairs, directions, relations). The classes are the relations, none, and their reverses."""
    forward, backward = scores[:, 0], scores[:, 1:].reshape(len(scores), -1)
    return np.asarray(np.column_stack([forward, np.full(len(scores), threshold), backward]).argmax(axis=1))


def micro_counts(gold: Ints, found: Ints, none: int) -> Counts:
    stated = gold != none
    return Counts.of_matches(np.sum(stated & (gold == found)), np.sum(stated), np.sum(found != none))


def _rows(folder: Path, *, test: bool) -> list[dict[str, Any]]:
    rows = list(json_lines(folder / "test.jsonl.xz"))
    if test:
        return rows
    scored = {fingerprint(row["context"]) for row in rows}
    train = [
        row for row in json_lines(folder / "train.jsonl.xz") if fingerprint(row["context"]) not in scored
    ]
    return split_by_name(train, lambda row: fingerprint(row["context"]), CORE_HOLD_OUT_ONE_IN)[1]


def _meanings(analyser: Analyser, row: Mapping[str, Any]) -> Floats:
    analysis, _ = read(analyser, row["context"], segmented=False)
    return pair_meanings(analysis, *core_ends(row))


if __name__ == "__main__":
    typer.run(main)
