from functools import partial

import numpy as np
import pytest

from relatum._coref.mixture import NOT_A_NAME, UNSTATED, Mixture, decode
from relatum._text.agreement import Gender
from relatum._training.mixture import Choices, fit_mixture, negative_log_likelihood
from tests.helpers import numerical_gradient, partitions

SEEDS = range(8)


def mixture_of(scores):
    """`scores[i, j]` links i to an earlier j, and the diagonal scores a new entity."""
    scores = np.asarray(scores, dtype=float)
    later, earlier = np.tril_indices(len(scores), k=-1)
    return Mixture(
        np.arange(len(scores) + 1).cumsum() - np.arange(len(scores) + 1),
        earlier,
        scores[later, earlier],
        scores.diagonal(),
    )


def probability(mixture, labels):
    return np.prod(
        [mixture.entity_probabilities(i, np.array(labels))[label] for i, label in enumerate(labels)]
    )


def labels_of(scores, first_names=None, genders=None, beam=1):
    first_names, genders = first_names or [NOT_A_NAME] * len(scores), genders or [UNSTATED] * len(scores)
    return decode(mixture_of(scores), np.array(first_names), np.array(genders), beam).labels.tolist()


@pytest.mark.parametrize("size", [1, 4, 8])
def test_all_labellings_sum_to_one(size):
    mixture = mixture_of(np.random.default_rng(size).normal(size=(size, size)))
    assert sum(probability(mixture, labels) for labels in partitions(size)) == pytest.approx(1)


@pytest.mark.parametrize("seed", SEEDS)
def test_an_unlimited_beam_finds_the_likeliest_labelling(seed):
    scores = np.random.default_rng(seed).normal(size=(6, 6))
    assert labels_of(scores, beam=1000) == max(
        partitions(6), key=lambda labels: probability(mixture_of(scores), labels)
    )


@pytest.mark.parametrize("seed", SEEDS)
def test_a_long_search_settles_each_stretch_on_its_best_continuation(seed, monkeypatch):
    monkeypatch.setattr("relatum._coref.mixture._STRETCH", 3)
    scores, expected = np.random.default_rng(seed).normal(size=(8, 8)), []
    for end in (3, 6, 8):
        continuations = (labels for labels in partitions(end) if labels[: len(expected)] == expected)
        expected = max(continuations, key=partial(probability, mixture_of(scores)))
    assert labels_of(scores, beam=1000) == expected


def test_greedy_is_not_exact():
    scores = [[0, 0, 0], [-0.1, 0, 0], [0, 0, -9]]
    assert labels_of(scores)[1] == 1
    assert labels_of(scores, beam=2) == [0, 0, 0]


def test_an_entity_sums_its_mentions_evidence():
    scores = [[0, 0, 0, 0], [9, 0, 0, 0], [-9, -9, 0, 0], [1, 1, 1.5, 0]]
    assert labels_of(scores) == [0, 0, 2, 0]
    assert mixture_of(scores).best_antecedents().tolist() == [0, 0, 2, 2]


@pytest.mark.parametrize("beam", [1, 5])
@pytest.mark.parametrize("order", [("Mr", "Powell", "she"), ("Powell", "she", "Mr"), ("she", "Powell", "Mr")])
def test_mr_powell_and_she_stay_apart_whatever_the_scores(order, beam):
    first_name = min(order.index("Mr"), order.index("Powell"))
    first_names = [NOT_A_NAME if word == "she" else first_name for word in order]
    genders = [{"Mr": Gender.MASCULINE, "she": Gender.FEMININE}.get(word, UNSTATED) for word in order]
    labels = dict(zip(order, labels_of(50 * np.tri(3, k=-1), first_names, genders, beam), strict=True))
    assert labels["Mr"] == labels["Powell"] != labels["she"]


def test_a_name_adopts_only_an_entity_without_one():
    scores = [[0, 0, 0], [5, 0, 0], [5, 5, 0]]
    assert labels_of(scores, first_names=[NOT_A_NAME, 1, 2]) == [0, 0, 2]


@pytest.mark.parametrize(("odds", "label"), [(1.2, 2), (3.0, 0)])
def test_a_description_in_doubt_between_two_names_takes_neither(odds, label):
    mixture = mixture_of(np.log([[1, 1, 1], [1, 1, 1], [odds, 1, 0.5]]))
    names, genders = np.array([0, 1, NOT_A_NAME]), np.full(3, UNSTATED)
    assert decode(mixture, names, genders, descriptions=names == NOT_A_NAME).labels[2] == label
    assert decode(mixture, names, genders).labels[2] == 0


def random_choices(random, weights, mentions):
    features = random.normal(size=(mentions, 5, len(weights)))
    chosen = (features @ weights + random.gumbel(size=(mentions, 5))).argmax(axis=1)
    right = np.arange(5) // 2 == chosen[:, None] // 2  # only the entity is seen, not the antecedent
    return Choices(features.reshape(-1, len(weights)), np.repeat(np.arange(mentions), 5), right.ravel())


@pytest.mark.parametrize("seed", SEEDS)
def test_gradient_matches_finite_differences(seed):
    random = np.random.default_rng(seed)
    choices, weights = random_choices(random, np.ones(3), mentions=8), random.normal(size=3)
    expected = numerical_gradient(lambda point: negative_log_likelihood(point, choices)[0], weights)
    assert negative_log_likelihood(weights, choices)[1] == pytest.approx(expected, abs=1e-6)


def test_fitting_recovers_the_weights_from_hidden_antecedents():
    random, weights = np.random.default_rng(0), np.array([2.0, -1.0, 0.0])
    choices = Choices.join([random_choices(random, weights, mentions=1500) for _ in range(2)])
    assert fit_mixture(choices, penalty=0.1, starts=3) == pytest.approx(weights, abs=0.2)
