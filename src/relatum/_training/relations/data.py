"""Labelled bags of features, and the interface of whatever learns from them."""

from collections.abc import Iterator
from typing import NamedTuple, Protocol

import numpy as np

from relatum._core.arrays import Bools, Ints
from relatum._facts.bags import Bags, Classifier


class Dataset(NamedTuple):
    bags: Bags
    labels: Ints
    groups: Ints
    """Documents of one group, such as the pairs of one text, stay together in a split."""
    families: Ints
    """Per discrete feature."""
    classes: int

    def select(self, rows: Ints | Bools) -> "Dataset":
        return self._replace(bags=self.bags.select(rows), labels=self.labels[rows], groups=self.groups[rows])

    def split(self, seed: int = 0) -> tuple["Dataset", "Dataset"]:
        """Four fifths of the groups to learn from, and the rest for stopping and calibration."""
        validates = next(self.folds(5, seed))
        # A class that occurs only in the validation rows is trained on too.
        unseen = ~np.isin(self.labels, self.labels[~validates])
        return self.select(~validates | unseen), self.select(validates)

    def folds(self, count: int, seed: int) -> Iterator[Bools]:
        """The held-out rows of each fold. With too few groups, the rows themselves are dealt out."""
        _, group_of = np.unique(self.groups, return_inverse=True)
        if group_of.max() + 1 < count:
            group_of = np.arange(len(group_of))
        fold_of = np.random.default_rng(seed).permutation(group_of.max() + 1)[group_of] % count
        return (fold_of == fold for fold in range(min(count, len(group_of))))


class Trainer(Protocol):
    def fit(self, training: Dataset, validation: Dataset) -> Classifier:
        """A classifier learnt from `training`. `validation` only tells it when to stop, and calibrates it."""
