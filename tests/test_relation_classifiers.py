"""One contract for MedLDA and its baselines, and the scikit-learn estimator."""

from itertools import product

import numpy as np
import pytest
from scipy.sparse import csr_array
from scipy.special import gammaln, softmax
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import check_estimator

import relatum
from relatum._facts.bags import Bags
from relatum._facts.extractor import RelationModel
from relatum._facts.storage import from_stored, to_stored
from relatum._network.labels import NO_RELATION, Directed
from relatum._training.relations.baselines import LdaTrainer, LldaTrainer, SvmTrainer
from relatum._training.relations.data import Dataset
from relatum._training.relations.fitting import cross_validated_loss
from relatum._training.relations.gibbs import sample_topics
from relatum._training.relations.medlda import MedLdaTrainer
from relatum._training.relations.refinement import Refinement
from relatum.medlda import MedLDA

TOPICS = np.random.default_rng(0).dirichlet(np.full(30, 0.5), 3)
SMALL = {"topics": 3, "vector_weight": 1.0, "variance": 1.0}
TRAINERS = {
    "medlda": MedLdaTrainer(**SMALL),
    "refined": MedLdaTrainer(**SMALL, refinement=Refinement(epochs=5)),
    "flattened": MedLdaTrainer(
        **SMALL, refinement=Refinement(epochs=5, temperature=5.0, penalty=1.0, averaging=True)
    ),
    "lda": LdaTrainer(**SMALL | {"topics": 9}),
    "llda": LldaTrainer(**SMALL),
    "svm": SvmTrainer(),
}


def sample(size, seed):
    random = np.random.default_rng(seed)
    labels = random.integers(3, size=size)
    counts = csr_array(random.multinomial(4, TOPICS[labels]).astype(float))
    bags = Bags(counts, np.eye(3)[labels] + random.normal(size=(size, 3)))
    return Dataset(bags, labels, np.arange(size), np.zeros(30, int), classes=3)


@pytest.fixture(scope="module", params=TRAINERS)
def name(request):
    return request.param


@pytest.fixture(scope="module")
def classifier(name):
    return TRAINERS[name].fit(*sample(1500, seed=1).split())


def test_it_nears_the_best_possible_and_is_calibrated(name, classifier):
    bags, labels, *_ = sample(1500, seed=2)
    probabilities = softmax(classifier.scores(bags), axis=1)
    accuracy = (probabilities.argmax(axis=1) == labels).mean()
    best_possible = ((bags.counts @ np.log(TOPICS).T + bags.vectors).argmax(axis=1) == labels).mean()
    assert accuracy > best_possible - (0.1 if name == "lda" else 0.03)
    assert probabilities.max(axis=1).mean() == pytest.approx(accuracy, abs=0.05)


def test_a_document_does_not_depend_on_its_batch(classifier):
    bags = sample(9, seed=3).bags
    assert classifier.scores(bags.select(np.array([3]))) == pytest.approx(classifier.scores(bags)[[3]])


def test_a_document_without_known_features_has_scores(classifier):
    assert np.isfinite(classifier.scores(Bags(csr_array((1, 30)), np.zeros((1, 3))))).all()


def test_the_same_seed_gives_the_same_classifier(name):
    data = sample(60, seed=4)
    one, other = (TRAINERS[name].fit(*data.split()).scores(data.bags) for _ in range(2))
    assert (one == other).all()


def test_it_survives_storage(classifier):
    model = RelationModel(classifier, ("a",), (NO_RELATION, Directed("X", True)), 2, 0.5)
    restored, bags = from_stored(*to_stored({"one": model}, None))[0]["one"], sample(9, seed=5).bags
    assert restored.classes == model.classes
    assert (restored.classifier.scores(bags) == classifier.scores(bags)).all()


def test_cross_validation_rejects_a_bad_setting():
    good, bad = SvmTrainer(), SvmTrainer(cost=1e-6, vector_scale=1000)
    data = sample(300, seed=6)
    assert cross_validated_loss(good, data) < cross_validated_loss(bad, data) - 0.1


def test_gibbs_sampling_matches_the_enumerated_posterior():
    documents, words, families = [0, 0, 1, 1], [0, 2, 0, 1], np.array([0, 0, 1, 1])
    weights, alpha, smoothing = np.array([[0.9, 0.2], [0.3, 0.8]]), 0.5, 0.3
    expected, total = np.zeros((4, 2)), 0.0
    for topics in product(range(2), repeat=4):
        by_document, by_word = np.zeros((2, 2)), np.zeros((4, 2))
        np.add.at(by_document, (documents, topics), 1)
        np.add.at(by_word, (words, topics), 1)
        log_joint = gammaln(by_document + alpha).sum() + gammaln(by_word + smoothing).sum()
        log_joint -= gammaln(by_word.reshape(2, 2, 2).sum(axis=1) + 2 * smoothing).sum()
        mass = np.exp(log_joint) * weights[documents, topics].prod()
        expected, total = expected + mass * by_word, total + mass

    bags = Bags(csr_array((np.ones(4), (documents, words)), shape=(2, 4)), np.empty((2, 0)))
    data = Dataset(bags, np.arange(2), np.arange(2), families, classes=2)
    sampled, _ = sample_topics(data, weights, alpha, smoothing, sweeps=20_000, seed=0)
    assert sampled == pytest.approx(expected / total, abs=0.03)


def test_the_estimator_keeps_scikit_learns_conventions():
    results = check_estimator(MedLDA(4, max_rounds=2, max_epochs=1), on_skip=None, on_fail=None)
    assert len(results) > 40
    assert [(each["check_name"], each["exception"]) for each in results if each["status"] == "failed"] == []


def test_the_estimator_classifies_texts_in_a_pipeline():
    texts = ["oven bread flour", "flour cake sugar", "goal match referee", "match team score"] * 5
    pipeline = make_pipeline(CountVectorizer(), MedLDA(4)).fit(texts, ["food", "food", "sport", "sport"] * 5)
    assert pipeline.predict(["sugar and bread", "the team's goal"]).tolist() == ["food", "sport"]


def test_the_estimator_takes_families_and_real_columns():
    (counts, vectors, _), labels, *_ = sample(200, seed=7)
    families = ["word"] * 20 + ["tag"] * 10
    model = MedLDA(3, families=families, n_real=3, max_epochs=0).fit(
        np.hstack([counts.toarray(), vectors]), labels
    )
    for family in np.hsplit(model.components_, [20]):
        assert family.sum(axis=1) == pytest.approx(1)
    assert model.means_.argmax(axis=1).tolist() == [0, 1, 2]


@pytest.mark.parametrize("settings", [{"n_topics": 0}, {"families": [1]}, {"n_real": 9}, {"max_epochs": -1}])
def test_the_estimator_names_a_bad_setting(settings):
    with pytest.raises(relatum.OptionError, match=next(iter(settings))):
        MedLDA(**settings).fit(np.eye(4), [0, 1, 0, 1])
