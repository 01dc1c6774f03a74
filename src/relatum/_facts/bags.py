"""What a relation classifier is given, and what it gives back.

D documents, V discrete features, G real dimensions, C classes.
"""

from typing import NamedTuple, Protocol, Self

from scipy.sparse import csr_array

from relatum._core.arrays import Bools, Floats, Ints


class Bags(NamedTuple):
    """Documents: (D, V) counts of discrete features, and one (D, G) real vector each."""

    counts: csr_array
    vectors: Floats
    words: tuple[csr_array, ...] = ()
    """For a model that reads order: the (D, V) features of the first words, the second, and so on."""

    def select(self, rows: Ints | Bools) -> "Bags":
        return Bags(self.counts[rows], self.vectors[rows], tuple(each[rows] for each in self.words))


class Classifier(Protocol):
    def scores(self, bags: Bags) -> Floats:
        """(D, C). Once the classifier is calibrated, their softmax is the probability of each class."""

    def rescaled(self, sharpness: float, offsets: Floats) -> Self:
        """The classifier whose scores are `sharpness * scores + offsets`."""
