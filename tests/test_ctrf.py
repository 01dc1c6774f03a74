"""The conditional topic random field, against enumeration and finite differences."""

from dataclasses import replace
from itertools import islice, pairwise, product

import numpy as np
import pytest
from scipy.special import logsumexp

import relatum
from relatum._baselines.ctrf import Chains, Ctrf, forward_backward
from relatum._network.labels import NO_RELATION, Directed
from relatum._training.relations.ctrf import CtrfTrainer, objective
from relatum._training.relations.instances import Instance, Vocabulary
from tests.conftest import ROOT
from tests.helpers import assert_well_formed

TOPICS = 3
FORWARD = Directed("CAUSE", reversed=False)


def dataset(sentences, labels, features=()):
    instances = [
        Instance(0, list(features), np.zeros(1), label, [["PLACE=", f"WORD={word}"] for word in text.split()])
        for text, label in zip(sentences, labels, strict=True)
    ]
    return Vocabulary.of(instances, "+COMP", least_count=1).dataset(instances)


@pytest.fixture
def data():
    return dataset(["a b c", "c", "b a a b"], [FORWARD, NO_RELATION, FORWARD], ["BOW=x", "HM1=y"])


@pytest.fixture
def model(data):
    normal = np.random.default_rng(0).normal
    weights = normal(size=(len(data.families), TOPICS))
    is_word = data.families == data.families.max()
    return Ctrf(weights, is_word, normal(size=(TOPICS, TOPICS)), normal(size=(2, TOPICS)), 0.5, 3)


def test_forward_backward_equals_the_sum_over_all_assignments(data, model):
    chains = Chains.of(data.bags)
    potentials = sum(model.log_potentials(data.bags, chains))
    topics, transitions, log_normaliser = np.zeros_like(potentials), np.zeros((TOPICS, TOPICS)), 0.0
    for words in map(np.flatnonzero, chains.members.toarray()):
        assignments = list(product(range(TOPICS), repeat=len(words)))
        scores = [
            potentials[words, z].sum() + sum(model.log_transitions[pair] for pair in pairwise(z))
            for z in assignments
        ]
        log_normaliser += logsumexp(scores)
        for z, probability in zip(assignments, np.exp(scores - logsumexp(scores)), strict=True):
            topics[words, z] += probability
            for pair in pairwise(z):
                transitions[pair] += probability
    found = forward_backward(chains, potentials, model.log_transitions)
    for ours, expected in zip(found, (topics, transitions, log_normaliser), strict=True):
        np.testing.assert_allclose(ours, expected)


def test_the_likelihoods_of_all_word_sequences_sum_to_one(model):
    sentences = [" ".join(words) for words in product("abc", repeat=2)]
    data = dataset(sentences, [FORWARD] * 9, ["BOW=x", "HM1=y"])

    def likelihood(row):
        one = data.select(np.array([row]))
        with_words, without = (objective(model, one.bags, one.labels, 0.0, weight)[0] for weight in (1, 0))
        return np.exp(without - with_words)

    assert sum(map(likelihood, range(9))) == pytest.approx(1)


@pytest.mark.parametrize("name", ["weights", "log_transitions", "eta"])
def test_the_gradient_equals_finite_differences(data, model, name):
    def at(values):
        return objective(replace(model, **{name: values}), data.bags, data.labels, 1.0, 0.3)

    values = getattr(model, name)
    steps = 1e-6 * np.eye(values.size).reshape(-1, *values.shape)
    slopes = [(at(values + step)[0] - at(values - step)[0]) / 2e-6 for step in steps]
    np.testing.assert_allclose(getattr(at(values)[1], name).ravel(), slopes, atol=1e-6)


def test_a_document_scores_the_same_alone_or_in_a_batch(data, model):
    alone = [model.scores(data.bags.select(np.array([row])))[0] for row in range(3)]
    np.testing.assert_allclose(model.scores(data.bags), alone)


@pytest.mark.parametrize(("transition_rate", "accuracy"), [(0.3, 1.0), (0.0, 0.5)])
def test_only_the_chain_can_tell_two_orders_of_the_same_words(transition_rate, accuracy):
    data = dataset(["smoke fire", "fire smoke"] * 20, [FORWARD, NO_RELATION] * 20)
    trainer = CtrfTrainer(rate=0.2, transition_rate=transition_rate)
    *_, model = islice(trainer.models(data), 60)
    assert (model.scores(data.bags).argmax(axis=1) == data.labels).mean() == accuracy


def test_the_shipped_weights_find_plain_relations_in_both_directions():
    nlp = relatum.load("fast", relations="ctrf", min_confidence=0.1)
    for text in ("Ana Ruiz was born in Madrid.", "The Madrid-born Ana Ruiz sang."):
        spans = [(text.index(name), text.index(name) + len(name)) for name in ("Ana Ruiz", "Madrid")]
        document = nlp(text, mentions=spans)
        assert_well_formed(document, text)
        names = [entity.name for entity in document.entities]
        assert [(names[each.head], names[each.tail]) for each in document.relations] == [
            ("Ana Ruiz", "Madrid")
        ]
    assert nlp("").relations == nlp("Ana Ruiz sang.").relations == ()


@pytest.mark.parametrize("version", [1, 2, 3])
def test_it_runs_with_a_model_of_any_format(version):
    nlp = relatum.load(ROOT / f"tests/fixtures/model-format-{version}", relations="ctrf", min_confidence=0)
    assert nlp("Mira works at Norvane. She lives in Graz.").relations
