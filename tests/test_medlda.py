from dataclasses import replace

import numpy as np
import pytest
from relatum._training.margin import SOFTNESS, fit_eta, label_pull, margin_objective, multipliers
from relatum._training.medlda import LabelledBags, MedLdaTrainer, update_alpha, update_topics
from scipy.optimize import minimize
from scipy.sparse import csr_array
from scipy.special import digamma
from scipy.stats import multivariate_normal

from relatum._relations.bags import Bags
from relatum._relations.medlda import MedLda
from tests.helpers import numerical_gradient

FAMILIES = np.array([0, 0, 0, 0, 1, 1])


@pytest.fixture
def random():
    return np.random.default_rng(0)


@pytest.fixture
def model(random):
    beta = np.vstack([random.dirichlet(np.ones(size), 3).T for size in (4, 2)])
    arrays = random.uniform(0.5, 2, 3), beta, random.normal(size=(3, 2)), random.normal(size=(2, 3))
    return MedLda(*arrays, variance=1.5, vector_weight=2, iterations=3)


@pytest.fixture
def bags(random):
    return Bags(csr_array(random.poisson(1.0, (5, 6)).astype(float)), random.normal(size=(5, 2)))


def infer_token_by_token(model, counts, vector, pull):
    """The updates as they are written, with a row of φ for every token."""
    words = np.repeat(np.arange(len(counts)), counts.astype(int))
    density = [multivariate_normal.pdf(vector, mean, model.variance) for mean in model.means]
    likelihoods = np.vstack([model.beta[words], [density] * model.vector_weight])
    gamma = model.alpha + len(likelihoods) / len(model.alpha)
    for _ in range(model.iterations):
        phi = likelihoods * np.exp(digamma(gamma) + pull / len(likelihoods))
        phi /= phi.sum(axis=1, keepdims=True)
        gamma = model.alpha + phi.sum(axis=0)
    return words, phi, gamma


def test_updates_match_the_equations(model, bags, random):
    pulls = random.normal(0, 5, (5, 3))
    posterior = model.infer(bags, pulls)
    expected_counts = np.full((6, 3), 0.1)
    for row, counts in enumerate(bags.counts.toarray()):
        words, phi, gamma = infer_token_by_token(model, counts, bags.vectors[row], pulls[row])
        assert posterior.gamma[row] == pytest.approx(gamma)
        assert posterior.z_bar[row] == pytest.approx(phi.mean(axis=0))
        np.add.at(expected_counts, words, phi[: len(words)])
    beta = update_topics(model, bags, posterior, FAMILIES, smoothing=0.1).beta
    for family in (FAMILIES == 0, FAMILIES == 1):
        assert beta[family] == pytest.approx(expected_counts[family] / expected_counts[family].sum(axis=0))


def test_a_document_does_not_depend_on_its_batch(model, bags):
    assert model.probabilities(bags.select(np.array([3]))) == pytest.approx(model.probabilities(bags)[[3]])


def test_a_document_without_known_features_is_undecided(model):
    empty = Bags(csr_array((1, 6)), np.zeros((1, 2)))
    assert replace(model, vector_weight=0).probabilities(empty).tolist() == [[0.5, 0.5]]


@pytest.fixture
def margin_problem(random):
    return random.normal(size=(3, 4)), random.dirichlet(np.ones(4), 12), random.integers(3, size=12), 2.0


def test_eta_gradient_matches_finite_differences(margin_problem):
    eta, *rest = margin_problem
    expected = numerical_gradient(lambda point: margin_objective(point, *rest)[0], eta)
    assert margin_objective(eta, *rest)[1] == pytest.approx(expected, abs=1e-5)


def test_label_pull_is_the_descent_direction_in_z_bar(margin_problem):
    eta, z_bar, labels, cost = margin_problem
    expected = -numerical_gradient(lambda point: margin_objective(eta, point, labels, cost)[0], z_bar)
    assert label_pull(eta, z_bar, labels, multipliers(*margin_problem)) == pytest.approx(expected, abs=1e-5)


def test_softened_margin_is_close_to_the_constrained_optimum(margin_problem):
    eta, z_bar, labels, cost = margin_problem

    def violations(eta):
        scores = z_bar @ eta.T
        return 1 - np.eye(3)[labels] + scores - scores[np.arange(12), labels, None]

    def objective(eta, slacks):
        softmax_term = np.log(z_bar @ np.exp(eta).sum(axis=0)).sum() - (eta[labels] * z_bar).sum()
        return (eta**2).sum() / 2 + cost * slacks.sum() + softmax_term

    exact = minimize(
        lambda x: objective(x[:12].reshape(3, 4), x[12:]),
        np.zeros(24),
        constraints={
            "type": "ineq",
            "fun": lambda x: (x[12:, None] - violations(x[:12].reshape(3, 4))).ravel(),
        },
    )
    ours = fit_eta(eta, z_bar, labels, cost)
    assert -1e-4 < objective(ours, violations(ours).max(axis=1)) - exact.fun < 4 * SOFTNESS


def test_alpha_is_recovered(random):
    alpha = np.array([0.5, 2.0, 4.0])
    nearly_observed = 1e7 * random.dirichlet(alpha, 20_000) + 1
    assert update_alpha(np.ones(3), nearly_observed) == pytest.approx(alpha, rel=0.05)


def test_planted_classes_are_learnt_and_calibrated(random):
    topics = random.dirichlet(np.full(30, 0.5), 3)

    def sample(size):
        labels = random.integers(3, size=size)
        counts = np.array([random.multinomial(4, topics[label]) for label in labels], dtype=float)
        return LabelledBags(Bags(csr_array(counts), random.normal(size=(size, 2))), labels)

    trainer = MedLdaTrainer(topics_per_class=1, shared_topics=0, vector_weight=1)
    model, test = trainer.fit(sample(900), sample(400), np.zeros(30, int), classes=3), sample(1000)
    probabilities = model.probabilities(test.bags)
    accuracy = (probabilities.argmax(axis=1) == test.labels).mean()
    best_possible = ((test.bags.counts @ np.log(topics).T).argmax(axis=1) == test.labels).mean()
    assert accuracy > best_possible - 0.03
    assert probabilities.max(axis=1).mean() == pytest.approx(accuracy, abs=0.04)
