"""MedLDA as a scikit-learn classifier, for any labelled bags of features."""

from typing import Any, Self

from relatum._core.extras import require

require("adapt", "relatum.medlda", "sklearn")

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.sparse import csr_array
from scipy.special import softmax
from sklearn.base import BaseEstimator, ClassifierMixin, TransformerMixin
from sklearn.utils import Tags, check_random_state
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, check_non_negative, validate_data

from relatum._core.errors import OptionError
from relatum._facts.bags import Bags
from relatum._training.relations.data import Dataset
from relatum._training.relations.medlda import MedLdaTrainer
from relatum._training.relations.refinement import Refinement

__all__ = ["MedLDA"]


class MedLDA(ClassifierMixin, TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """Maximum entropy discrimination LDA with a distribution per feature family (Li 2012, section 7.2).

    A fifth of the training rows is kept back, to tell when to stop and to calibrate the probabilities.

    Args:
        n_topics: K. Every class gets at least one topic, and there are never more topics than rows.
        C: The cost of a unit of slack in the margin constraints.
        alpha: Where the Dirichlet prior on a document's topics starts. EM updates it.
        smoothing: The count added to each feature in each topic.
        families: A label for each count column, by default the same. A topic has one distribution for each.
        n_real: This many last columns are a real vector, which a topic draws from a spherical Gaussian.
        variance: Of that Gaussian.
        vector_weight: How many features the vector counts as.
        n_inference_steps: Updates of φ and γ for each document.
        max_rounds: Of variational EM, counting the start from clusters within each class.
        max_epochs: Of refinement by gradient descent through unrolled inference. 0 gives the thesis's model.
        random_state: Seeds the split, the start and the refinement.

    Attributes:
        classes_: The labels, sorted.
        components_: β, as (topics, count columns).
        means_: (topics, n_real)
        coef_: η, as (classes, topics), scaled so that η · z̄ are calibrated logits.
    """

    def __init__(
        self,
        n_topics: int = 70,
        *,
        C: float = 2.0,
        alpha: float = 1.0,
        smoothing: float = 0.1,
        families: ArrayLike | None = None,
        n_real: int = 0,
        variance: float = 1.0,
        vector_weight: float = 10.0,
        n_inference_steps: int = 3,
        max_rounds: int = 8,
        max_epochs: int = 20,
        random_state: int | np.random.RandomState | None = 0,
    ) -> None:
        self.n_topics = n_topics
        self.C = C
        self.alpha = alpha
        self.smoothing = smoothing
        self.families = families
        self.n_real = n_real
        self.variance = variance
        self.vector_weight = vector_weight
        self.n_inference_steps = n_inference_steps
        self.max_rounds = max_rounds
        self.max_epochs = max_epochs
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """`X` has a row of counts for each document, dense or sparse."""
        trainer = self._trainer()
        matrix, targets = validate_data(
            self, X, y, accept_sparse="csr", dtype=np.float64, ensure_min_samples=2
        )
        check_classification_targets(targets)
        self.classes_, labels = np.unique(targets, return_inverse=True)
        bags = self._bags(matrix)
        data = Dataset(bags, labels, np.arange(len(labels)), self._families(bags), len(self.classes_))
        self._model = model = trainer.fit(*data.split(trainer.seed))
        self.components_, self.means_, self.coef_ = model.beta.T, model.means, model.eta
        return self

    def transform(self, X: ArrayLike) -> NDArray[np.floating]:
        """z̄: each document's shares of the topics."""
        check_is_fitted(self)
        matrix = validate_data(self, X, accept_sparse="csr", dtype=np.float64, reset=False)
        return self._model.infer(self._bags(matrix)).z_bar

    def predict_proba(self, X: ArrayLike) -> NDArray[np.floating]:
        return np.asarray(softmax(np.asarray(self.transform(X)) @ self.coef_.T, axis=1))

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        likeliest = self.predict_proba(X).argmax(axis=1)
        return np.asarray(self.classes_[likeliest])

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse, tags.input_tags.positive_only = True, not self.n_real
        tags.classifier_tags.poor_score = True  # on the checks' Gaussian blobs, which are not counts
        return tags

    def _trainer(self) -> MedLdaTrainer:
        for name, value in self.get_params().items():
            if name in ("n_real", "max_epochs") and value < 0:
                raise OptionError(f"{name} must not be negative, but is {value!r}")
            if name not in ("n_real", "max_epochs", "families", "random_state") and not value > 0:
                raise OptionError(f"{name} must be positive, but is {value!r}")
        return MedLdaTrainer(
            topics=self.n_topics,
            cost=self.C,
            alpha=self.alpha,
            smoothing=self.smoothing,
            variance=self.variance,
            vector_weight=self.vector_weight,
            iterations=self.n_inference_steps,
            max_rounds=self.max_rounds,
            refinement=Refinement(epochs=self.max_epochs),
            seed=check_random_state(self.random_state).randint(2**31),
        )

    def _bags(self, matrix: ArrayLike) -> Bags:
        columns = csr_array(matrix, copy=True)
        discrete = columns.shape[1] - self.n_real
        if discrete < 0:
            raise OptionError(f"n_real is {self.n_real}, but X has only {columns.shape[1]} columns")
        counts = columns[:, :discrete]
        counts.eliminate_zeros()
        check_non_negative(counts, "MedLDA")
        return Bags(counts, columns[:, discrete:].toarray())

    def _families(self, bags: Bags) -> NDArray[np.integer]:
        width = bags.counts.shape[1]
        labels = np.zeros(width) if self.families is None else np.asarray(self.families)
        if labels.shape != (width,):
            raise OptionError(f"families must have one label for each of the {width} count columns")
        return np.unique(labels, return_inverse=True)[1]
