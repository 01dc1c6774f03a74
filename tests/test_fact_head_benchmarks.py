"""How the benchmarks of the heads for facts count."""

import numpy as np
import pytest
from sklearn.metrics import precision_recall_fscore_support

from benchmarks.carb_scores import Extraction, overlap, sentence_counts
from benchmarks.core import best_classes, micro_counts
from benchmarks.fact_heads import class_counts


def extraction(text):
    subject, predicate, *others = text.split("|")
    return Extraction(predicate, (subject, *others))


@pytest.mark.parametrize(
    ("gold", "found", "expected"),
    [
        ("Ana|sold|the firm|in May", "Ana|sold|in May|the firm", (1, 1)),
        ("Ana|sold|the firm|in May", "Ana Ruiz|sold|the firm", (4 / 5, 4 / 6)),
        ("Ana|sold|the firm", "Ana|sold|the the firm", (4 / 5, 1)),
        ("Ana|sold|the firm", "Ana|bought|the firm", (0, 0)),
        ("Ana|sold|the firm", "Ana|sold", (0, 0)),
        ("Ana|sold|the firm", "the firm|sold|Ana", (1 / 4, 1 / 4)),
        ("Ana|said|it rained", "it rained|said|Ana", (1, 1)),
        ("Ana|left", "Ana|left|in May", (1, 1)),
        ("Ana|was|chair", "Ana|be|chair", (1, 1)),
        ("Ana|be|chair", "Ana|was|chair", (0, 0)),
    ],
)
def test_carb_compares_words_slot_by_slot(gold, found, expected):
    assert overlap(extraction(gold), extraction(found)) == pytest.approx(expected)


def test_in_carb_one_extraction_recalls_many_but_a_repeat_is_wrong():
    apples, pears, both = (extraction(f"Ana|ate|{food}") for food in ("apples", "pears", "apples and pears"))
    joined, repeated = sentence_counts([apples, pears], [both]), sentence_counts([apples], [both, apples])
    assert (joined.precision, joined.recall) == pytest.approx((3 / 5, 1))
    assert (repeated.precision, repeated.recall) == pytest.approx((1 / 2, 1))
    assert (sentence_counts([apples], []) + joined).recall == pytest.approx(2 / 3)


def test_counts_agree_with_scikit_learn():
    gold, found = np.random.default_rng(0).integers(4, size=(2, 200))
    by_class = [(each.precision, each.recall, each.f1) for each in class_counts(gold, found, 4)]
    assert np.allclose(np.transpose(by_class), precision_recall_fscore_support(gold, found)[:3])
    micro = micro_counts(gold, found, none=3)
    expected = precision_recall_fscore_support(gold, found, labels=[0, 1, 2], average="micro")[:3]
    assert (micro.precision, micro.recall, micro.f1) == pytest.approx(expected)


def test_a_core_relation_in_the_wrong_direction_is_a_wrong_answer():
    scores = np.array([[[1, 2], [0, 0]], [[-1, -2], [-1, -3]], [[1, -1], [3, 0]]])
    assert best_classes(scores[:, :1], threshold=0).tolist() == [1, 2, 0]
    counts = micro_counts(np.array([1, 2, 0]), best_classes(scores, threshold=0), none=2)
    assert (counts.correct, counts.predicted, counts.expected) == (1, 2, 2)
