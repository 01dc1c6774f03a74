"""CaRB's default scores for open information extraction (Bhardwaj, Aggarwal and Mausam, 2019)."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from relatum._evaluation.metrics.counts import Counts

_FORMS_OF_BE = frozenset({"be", "is", "am", "are", "was", "were", "been", "being"})
_REPORTING = ("said", "told", "added", "adds", "says")


class Extraction(NamedTuple):
    """Each part is words between spaces."""

    predicate: str
    arguments: tuple[str, ...]


class Overlap(NamedTuple):
    precision: float
    recall: float


def sentence_counts(gold: Sequence[Extraction], found: Sequence[Extraction]) -> Counts:
    """One extraction may recall several gold ones. For precision they are paired off, the best first."""
    if not (gold and found):
        return Counts(expected=len(gold), predicted=len(found))
    precisions, recalls = np.array([[overlap(each, other) for other in found] for each in gold]).transpose(
        2, 0, 1
    )
    correct = 0.0
    for _ in range(min(precisions.shape)):
        row, column = np.unravel_index(precisions.argmax(), precisions.shape)
        correct += precisions[row, column]
        precisions[row, :] = precisions[:, column] = -1
    return Counts(recalls.max(axis=1).sum(), len(gold), correct, len(found))


def overlap(gold: Extraction, found: Extraction) -> Overlap:
    """Of the words in the predicate, in the first argument, and in all the other arguments together."""
    expected, given = _slots(gold), _slots(found)
    is_report = any(verb in gold.predicate for verb in _REPORTING)
    orders = [given, [given[0], *given[:0:-1]]] if is_report else [given]
    return max(_slot_overlap(expected, each) for each in orders)


def _slots(extraction: Extraction) -> list[Counter[str]]:
    first, others = extraction.arguments[:1], extraction.arguments[1:]
    parts = [extraction.predicate, *first, *([" ".join(others)] if others else [])]
    return [Counter(part.split()) for part in parts]


def _slot_overlap(gold: Sequence[Counter[str]], found: Sequence[Counter[str]]) -> Overlap:
    slots = list(zip(gold, found, strict=False))  # an argument that the gold lacks costs nothing
    shared = [(expected & given).total() for expected, given in slots]
    shared[0] += "be" in found[0] - gold[0] and not _FORMS_OF_BE.isdisjoint(gold[0])
    if not shared[0] or len(found) < len(gold):
        return Overlap(0.0, 0.0)
    expected_words, given_words = (sum(slot.total() for slot in side) for side in zip(*slots, strict=True))
    return Overlap(sum(shared) / given_words, sum(shared) / expected_words)
