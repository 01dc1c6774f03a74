"""CORE's relations between companies, given the pair: `python -m benchmarks.core DATA`."""

import json
from collections.abc import Iterator, Mapping, Sequence
from typing import Annotated, Any

import numpy as np
import typer

from benchmarks.corpora import Data, print_heading, print_row
from benchmarks.fact_heads import load_analyser, match_pair
from recipes.descriptions import in_our_terms
from recipes.distant_corpora import core_ends, core_sentences
from recipes.relation_corpora import fingerprint
from recipes.source import json_lines
from relatum._analysis.analysis import Analyser
from relatum._core.arrays import Floats, Ints
from relatum._core.chosen import ChosenPredicate
from relatum._core.document import Span
from relatum._core.options import DEFAULT_MODEL
from relatum._evaluation.metrics.counts import Counts
from relatum._facts.matchers import Matchers, described
from relatum._training.adapt.predicate_weights import FOLDS, Labelled, cross_validated

_NO_RELATION = "undefined"
_SYMMETRIC = ("collaboration", "competitor_of", "merged_with")
_DEV_ONE_IN = 10


def main(
    data: Data,
    model: str = DEFAULT_MODEL,
    train: Annotated[int | None, typer.Option(help="Only so many training pairs.")] = None,
    limit: Annotated[int | None, typer.Option(help="Only so many test pairs.")] = None,
) -> None:
    analyser, folder = load_analyser(model), data / "relations/core"
    definitions = json.loads((folder / "relation_description.json").read_bytes())
    predicates = [
        ChosenPredicate(name, in_our_terms(text, "e1", "e2"), symmetric=name in _SYMMETRIC)
        for name, text in definitions.items()
        if name != _NO_RELATION
    ]
    matchers = Matchers([described(analyser, each) for each in predicates])
    training_rows, test_rows = (list(json_lines(folder / f"{split}.jsonl.xz")) for split in ("train", "test"))
    scored = {fingerprint(row["context"]) for row in test_rows}
    rows = [row for row in training_rows if fingerprint(row["context"]) not in scored]
    shuffled = [rows[index] for index in np.random.default_rng(0).permutation(len(rows))[:train]]
    training, test = (list(_labelled(analyser, each, matchers)) for each in (shuffled, test_rows[:limit]))
    report(training, test, [each.symmetric for each in predicates])


def report(training: Sequence[Labelled], test: Sequence[Labelled], is_symmetric: Sequence[bool]) -> None:
    held = len(training) // _DEV_ONE_IN
    weights = cross_validated([Labelled.join(training[held + fold :: FOLDS]) for fold in range(FOLDS)])
    splits, none = [Labelled.join(each) for each in (training[:held], test)], len(is_symmetric)
    dev_gold, gold = (best_classes(each.holds[::2, None].astype(float), 0.5) for each in splits)
    systems = {
        "By description": [each.by_description for each in splits],
        f"Fitted on {len(training) - held} pairs": [each.log_odds(weights) for each in splits],
    }
    print_heading(
        f"{len(gold)} pairs", "System", "Precision", "Recall", "Micro F1", "Accuracy", "Micro F1, dev"
    )
    for name, log_odds in systems.items():
        both_ways = (each.reshape(-1, 2, none) for each in log_odds)
        dev, scores = (np.where(is_symmetric, each.max(axis=1, keepdims=True), each) for each in both_ways)
        for ways, suffix in ((1, ""), (2, ", with the direction to find")):
            dev_f1, threshold = max(
                (micro_counts(dev_gold, best_classes(dev[:, :ways], each), none).f1, each)
                for each in dev[:, 0].max(axis=1)
            )
            found = best_classes(scores[:, :ways], threshold)
            total = micro_counts(gold, found, none)
            print_row(
                name + suffix, total.precision, total.recall, total.f1, float(np.mean(gold == found)), dev_f1
            )


def best_classes(scores: Floats, threshold: float) -> Ints:
    """From (pairs, directions, relations). The classes are the relations, none, and their reverses."""
    forward, backward = scores[:, 0], scores[:, 1:].reshape(len(scores), -1)
    return np.asarray(np.column_stack([forward, np.full(len(scores), threshold), backward]).argmax(axis=1))


def micro_counts(gold: Ints, found: Ints, none: int) -> Counts:
    stated = gold != none
    return Counts.of_matches(np.sum(stated & (gold == found)), np.sum(stated), np.sum(found != none))


def _labelled(
    analyser: Analyser, rows: Sequence[Mapping[str, Any]], matchers: Matchers
) -> Iterator[Labelled]:
    """Each pair as it is labelled, and reversed. The sentences that hold it are read as one."""
    for row in rows:
        sentences = core_sentences(row)
        start, end = sentences[0].start, sentences[-1].end
        ends = [Span(each.start - start, each.end - start) for each in core_ends(row)]
        holds = np.array([each.name == row["relation"] for each in matchers.each])
        both_ways = np.array([[holds], [holds & [each.symmetric for each in matchers.each]]])
        yield Labelled.of(match_pair(analyser, row["context"][start:end], ends, matchers), both_ways)


if __name__ == "__main__":
    typer.run(main)
