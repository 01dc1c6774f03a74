"""MedLDA's baselines: plain LDA, the relaxed Labeled LDA and the linear SVM (Li 2012, 6.1, 6.4 and 7.5.2)."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.sparse import csr_array, hstack
from scipy.special import expit

from relatum._facts.medlda import MedLda
from relatum._facts.svm import LinearSvm
from relatum._training.relations.calibration import calibrate
from relatum._training.relations.data import Dataset
from relatum._training.relations.margin import fit_eta
from relatum._training.relations.topics import TopicSettings, update_topics

_ABSENT = -10.0
"""The score of a class that the training data lacks."""


@dataclass(frozen=True, kw_only=True)
class LdaTrainer(TopicSettings):
    """Topics that never see a label, and then MedLDA's classifier on them."""

    rounds: int = 12
    cost: float = 2.0

    def fit(self, training: Dataset, validation: Dataset) -> MedLda:
        bags = training.bags
        model = self.clustered_start(training._replace(labels=np.zeros_like(training.labels)))
        for _ in range(self.rounds):
            model = update_topics(model, bags, model.infer(bags), training.families, self.smoothing)
        eta = fit_eta(model.eta, model.infer(bags).z_bar, training.labels, self.cost)
        return calibrate(replace(model, eta=eta), validation).classifier


@dataclass(frozen=True, kw_only=True)
class LldaTrainer(TopicSettings):
    """Each topic belongs to a label, and a document's score for a label is the share of its topics."""

    strictness: float = 4.0
    """λ of eq. 6.6 is the sigmoid of this for a document's own topics, and of its negative for the others."""
    sweeps: int = 40

    def fit(self, training: Dataset, validation: Dataset) -> MedLda:
        from relatum._training.relations.gibbs import sample_topics  # numba is slow to import

        owns = np.eye(training.classes)[:, self.class_of_topics(training)]
        weights = expit(self.strictness * (2 * owns - 1))
        by_feature, by_document = sample_topics(
            training, weights, self.alpha, self.smoothing, self.sweeps, self.seed
        )
        model = self.model(
            training, by_feature, by_document / by_document.sum(axis=1, keepdims=True).clip(min=1)
        )
        return calibrate(replace(model, eta=owns), validation).classifier


@dataclass(frozen=True, kw_only=True)
class SvmTrainer:
    cost: float = 0.1
    vector_scale: float = 5.0
    """Larger values let the vector's weights grow more cheaply than the features'."""
    seed: int = 0

    def fit(self, training: Dataset, validation: Dataset) -> LinearSvm:
        from sklearn.svm import LinearSVC  # an extra, which only relations need

        counts, vectors, _ = training.bags
        inputs = hstack([counts.sign(), csr_array(self.vector_scale * vectors)], format="csr")
        inputs.indices, inputs.indptr = inputs.indices.astype(np.int32), inputs.indptr.astype(np.int32)
        weights, biases = np.zeros((inputs.shape[1], training.classes)), np.full(training.classes, _ABSENT)
        for label in np.unique(training.labels):
            svm = LinearSVC(C=self.cost, tol=1e-2, max_iter=10_000, random_state=self.seed)
            svm.fit(inputs, training.labels == label)
            weights[:, label], biases[label] = svm.coef_[0], svm.intercept_[0]
        features = counts.shape[1]
        model = LinearSvm(weights[:features], self.vector_scale * weights[features:], biases)
        return calibrate(model, validation).classifier
