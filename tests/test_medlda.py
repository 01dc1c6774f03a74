from dataclasses import replace
from itertools import islice

import numpy as np
import pytest
from scipy.optimize import minimize
from scipy.sparse import csr_array
from scipy.special import digamma
from scipy.stats import dirichlet, multivariate_normal

from relatum._facts.bags import Bags
from relatum._facts.medlda import MedLda
from relatum._training.relations.data import Dataset
from relatum._training.relations.margin import (
    SOFTNESS,
    fit_eta,
    label_gradient,
    margin_objective,
    multipliers,
)
from relatum._training.relations.medlda import MedLdaTrainer
from relatum._training.relations.refinement import Refinement, averaged, flattened
from relatum._training.relations.topics import update_alpha, update_topics
from relatum._training.relations.unrolled import Parameters, prediction_loss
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


def infer_token_by_token(model, counts, vector, gradient):
    """The updates as they are written, with a row of φ for every token."""
    words = np.repeat(np.arange(len(counts)), counts.astype(int))
    density = [multivariate_normal.pdf(vector, mean, model.variance) for mean in model.means]
    likelihoods = np.vstack([model.beta[words], [density] * model.vector_weight])
    gamma = model.alpha + len(likelihoods) / len(model.alpha)
    for _ in range(model.iterations):
        phi = likelihoods * np.exp(digamma(gamma) + gradient / len(likelihoods))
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


def lagrangian(model, bags, labels, mu, smoothing, phi, vector_phi, gamma, delta):
    """Eq. 7.9 with its constraints folded in, up to constants. `phi` is (documents, features, topics)."""
    total = -smoothing * np.log(model.beta).sum()
    for d, counts in enumerate(bags.counts.toarray()):
        log_theta = digamma(gamma[d]) - digamma(gamma[d].sum())
        densities = [
            multivariate_normal.logpdf(bags.vectors[d], mean, model.variance) for mean in model.means
        ]
        weights, rows = np.append(counts, model.vector_weight), np.vstack([phi[d], vector_phi[d]])
        likelihoods = np.vstack([np.log(model.beta), densities])
        bound = weights @ (rows * (log_theta + likelihoods - np.log(rows))).sum(axis=1)
        bound += (model.alpha - 1) @ log_theta + dirichlet.entropy(gamma[d])
        z_bar = weights @ rows / weights.sum()
        scores = model.eta @ z_bar
        softmax_bound = (
            z_bar @ np.exp(model.eta).sum(axis=0) / delta[d] + np.log(delta[d]) - scores[labels[d]]
        )
        total += softmax_bound - bound - mu[d] @ (scores[labels[d]] - scores)
    return total


def test_no_update_worsens_the_lagrangian(model, bags, random):
    model, labels, mu = replace(model, iterations=1), random.integers(2, size=5), random.uniform(0, 2, (5, 2))
    state = {
        "phi": random.dirichlet(np.ones(3), (5, 6)),
        "vector_phi": random.dirichlet(np.ones(3), 5),
        "gamma": random.uniform(1, 4, (5, 3)),
    }
    z_bar = random.dirichlet(np.ones(3), 5)
    state["delta"] = z_bar @ np.exp(model.eta).sum(axis=0)
    values = []

    def update(**changes):
        state.update(changes)
        values.append(lagrangian(model, bags, labels, mu, 0.1, **state))

    update()
    for _ in range(12):
        (posterior,) = model.inference_steps(
            bags, label_gradient(model.eta, z_bar, labels, mu), state["gamma"]
        )
        phi = model.beta * posterior.theta[:, None]
        update(phi=phi / phi.sum(axis=2, keepdims=True), vector_phi=posterior.vector_phi)
        update(gamma=posterior.gamma)
        z_bar = posterior.z_bar
        update(delta=z_bar @ np.exp(model.eta).sum(axis=0))
        model = update_topics(model, bags, posterior, FAMILIES, smoothing=0.1)
        update()
    assert np.diff(values).max() < 1e-9
    assert values[-1] < values[4] - 0.1


def test_averaging_weighs_each_epoch_by_its_number(random):
    epochs = random.normal(size=(4, 3, 2))
    for count, mean in enumerate(averaged(Parameters(*epoch) for epoch in epochs), start=1):
        assert np.array(mean) == pytest.approx(
            np.average(epochs[:count], axis=0, weights=range(1, count + 1))
        )


@pytest.fixture
def data(bags):
    return Dataset(bags, np.array([0, 0, 1, 0, 1]), np.arange(5), FAMILIES, classes=2)


def test_flattening_divides_the_log_odds_between_topics(model, data):
    def log_odds(beta):
        return np.diff(np.diff(np.log(beta), axis=0), axis=1)

    flat = flattened(model, np.array([0, 0, 1]), data, temperature=4.0)
    for family in (FAMILIES == 0, FAMILIES == 1):
        assert flat.beta[family].sum(axis=0) == pytest.approx(1)
        assert log_odds(flat.beta[family]) == pytest.approx(log_odds(model.beta[family]) / 4)


def test_very_flat_topics_add_up_evidence_as_naive_bayes_does(model, data, random):
    """The log odds of a class are those of its size, plus the log likelihood ratio under the flat topics."""
    bags = Bags(csr_array(random.multinomial(8, np.ones(6) / 6, 5).astype(float)), np.empty((5, 0)))
    model = replace(model, alpha=np.ones(3), means=np.empty((3, 0)), vector_weight=0, iterations=1)
    flat = flattened(model, np.array([0, 0, 1]), data._replace(bags=bags), temperature=1000.0)
    log_beta = np.log(flat.beta)
    expected = bags.counts @ (log_beta[:, 2] - log_beta[:, :2].mean(axis=1))
    assert np.diff(flat.scores(bags)).ravel() - np.log(3 / 4) == pytest.approx(expected, abs=1e-5)
    assert np.abs(expected).max() > 1e-3


def test_refinement_ends_where_the_prior_balances_the_loss(model, data):
    data = data.select(np.array([0, 0]))  # every batch is the same, so descent has no noise
    refinement = Refinement(epochs=100, rate=0.001, dropout=0.0, penalty=20.0)
    *_, last = refinement.models(model, np.array([0, 0, 1]), data, seed=0)
    slope = prediction_loss(last, data.bags, data.labels, FAMILIES, margin=0.0)[1].log_beta
    shift = np.log(last.beta / model.beta)
    for family in (FAMILIES == 0, FAMILIES == 1):
        gradient = refinement.penalty / len(data.labels) * (shift[family] - shift[family].mean(axis=0))
        assert gradient == pytest.approx(-slope[family], abs=np.abs(slope).max() / 50)


@pytest.mark.parametrize("margin", [0.0, 3.0])
@pytest.mark.parametrize("part", Parameters._fields)
def test_unrolled_gradient_matches_finite_differences(model, bags, random, part, margin):
    labels, start = random.integers(2, size=5), Parameters(np.log(model.beta), model.means, model.eta)

    def loss(values):
        changed = start._replace(**{part: values}).applied_to(model, FAMILIES)
        return prediction_loss(changed, bags, labels, FAMILIES, margin)[0]

    gradient = getattr(prediction_loss(model, bags, labels, FAMILIES, margin)[1], part)
    assert gradient == pytest.approx(numerical_gradient(loss, getattr(start, part)), abs=1e-7)


@pytest.fixture
def margin_problem(random):
    return random.normal(size=(3, 4)), random.dirichlet(np.ones(4), 12), random.integers(3, size=12), 2.0


def test_eta_gradient_matches_finite_differences(margin_problem):
    eta, *rest = margin_problem
    expected = numerical_gradient(lambda point: margin_objective(point, *rest)[0], eta)
    assert margin_objective(eta, *rest)[1] == pytest.approx(expected, abs=1e-5)


def test_label_gradient_is_the_descent_direction_in_z_bar(margin_problem):
    eta, z_bar, labels, cost = margin_problem
    expected = -numerical_gradient(lambda point: margin_objective(eta, point, labels, cost)[0], z_bar)
    assert label_gradient(eta, z_bar, labels, multipliers(*margin_problem)) == pytest.approx(
        expected, abs=1e-5
    )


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


def test_planted_topics_are_recovered_in_each_family(random):
    families = np.repeat([0, 1], 20)
    topics = np.hstack([random.dirichlet(np.full(20, 0.15), 4) for _ in range(2)])
    shares = random.dirichlet(np.full(4, 0.25), 800)
    counts = np.hstack([random.multinomial(25, half) for half in np.hsplit(shares @ topics, 2)])
    bags = Bags(csr_array(counts.astype(float)), np.empty((800, 0)))
    data = Dataset(bags, shares.argmax(axis=1), np.arange(800), families, classes=4)
    start, *_, last = islice(MedLdaTrainer(topics=4, alpha=0.5, iterations=10).rounds(data), 12)
    errors = [np.abs(model.beta.T - topics).sum() / 16 for model in (start, last)]  # total variation
    assert errors[1] < 0.05 < errors[0]
