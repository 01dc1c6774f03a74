"""Training every layer of the mention detector, whose last alone cannot learn a new kind of phrase."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array
from scipy.special import expit

from relatum._core.arrays import Bools, Floats, Ints
from relatum._network.features import BUCKETS, bucket
from relatum._network.heads import Heads
from relatum._training.adapt.last_layers import HeadWeights
from relatum._training.adapt.regression import Contests

_RATES = (6e-4, 4e-4, 3e-4)
"""Of each pass, within which it falls to zero."""
_PARTS = ("start", "end", "start_factor", "end_factor")


class SpanSample(NamedTuple):
    """Some spans of a few sentences."""

    words: Floats
    starts: Ints
    ends: Ints
    is_mention: Bools
    rates: Floats
    """The chance that each had of being drawn if it is no mention. The loss allows for it."""

    def contests(self, exposing: Heads) -> Contests:
        return Contests(
            (self._scores(exposing)[:, None],),
            np.column_stack([np.log(self.rates), np.zeros(len(self.rates))]),
            np.column_stack([~self.is_mention, self.is_mention]),
        )

    def loss(self, heads: Heads) -> float:
        logits = self._scores(heads)[:, 0] - np.log(self.rates)
        return float(np.logaddexp(0, np.where(self.is_mention, -logits, logits)).sum())

    def gradient(self, heads: HeadWeights) -> dict[str, Floats]:
        """Of the loss, by backpropagation through `Heads.span_scores`."""
        gradient: dict[str, Floats] = {}

        def linear(name: str, inputs: Floats) -> Floats:
            return inputs @ heads[f"{name}.matrix"] + heads[f"{name}.bias"]

        def back(name: str, inputs: Floats, errors: Floats) -> Floats:
            gradient[f"{name}.matrix"], gradient[f"{name}.bias"] = inputs.T @ errors, errors.sum(axis=0)
            return errors @ heads[f"{name}.matrix"].T

        words, widths = self.words.astype(np.float32), bucket(self.ends - self.starts)
        hidden, at = linear("span.hidden", words).clip(min=0), (self.starts, self.ends - 1) * 2
        terms = (linear(f"span.{part}", hidden)[rows] for part, rows in zip(_PARTS, at, strict=True))
        start, end, start_factor, end_factor = terms
        spans = (start + end + start_factor * end_factor + heads["span.width.table"][widths]).clip(min=0)
        # Rounding spares the CPU denormal numbers, on which it is many times slower.
        errors = (expit(linear("span", spans)[:, 0] - np.log(self.rates)) - self.is_mention).round(7)

        of_spans = back("span", spans, errors[:, None].astype(np.float32)) * (spans > 0)
        gradient["span.width.table"] = _summed(of_spans, widths, BUCKETS)
        of_terms = (of_spans, of_spans, of_spans * end_factor, of_spans * start_factor)
        of_hidden = sum(
            back(f"span.{part}", hidden, _summed(each, rows, len(words)))
            for part, each, rows in zip(_PARTS, of_terms, at, strict=True)
        )
        back("span.hidden", words, np.where(hidden > 0, of_hidden, 0))
        return gradient

    def _scores(self, heads: Heads) -> Floats:
        scores: Floats = heads.span_scores(self.words.astype(np.float32), self.starts, self.ends)
        return scores


def cross_train(
    folds: Sequence[Sequence[SpanSample]], versions: Sequence[HeadWeights], random: np.random.Generator
) -> Sequence[HeadWeights]:
    """Train each fold's heads on the others, and the last on all, while the unseen folds get likelier."""

    def unseen_loss(candidates: Sequence[HeadWeights]) -> float:
        by_fold = zip(folds, map(Heads, candidates), strict=False)
        return sum(sample.loss(heads) for fold, heads in by_fold for sample in fold)

    best_loss = unseen_loss(versions)
    for rate in _RATES:
        trained = [
            _one_pass(
                heads, [s for other, fold in enumerate(folds) if other != own for s in fold], rate, random
            )
            for own, heads in enumerate(versions)
        ]
        if (loss := unseen_loss(trained)) >= best_loss:
            break
        best_loss, versions = loss, trained
    return versions


def _one_pass(
    start: HeadWeights, samples: Sequence[SpanSample], rate: float, random: np.random.Generator
) -> HeadWeights:
    """Of Adam, with its usual correction for the first steps."""
    heads = {name: weight.astype(np.float32) for name, weight in start.items()}
    means, squares = (dict[str, Floats]() for _ in range(2))
    for step, index in enumerate(random.permutation(len(samples)), start=1):
        size = (
            rate * min(step / 10, 1 - step / (1 + len(samples))) * (1 - 0.99**step) ** 0.5 / (1 - 0.9**step)
        )
        for name, slope in samples[index].gradient(heads).items():
            means[name] = 0.9 * means.get(name, 0) + 0.1 * slope
            squares[name] = 0.99 * squares.get(name, 0) + 0.01 * slope**2
            heads[name] -= size * means[name] / (np.sqrt(squares[name]) + 1e-6)
    return heads


def _summed(rows: Floats, targets: Ints, count: int) -> Floats:
    ones = np.ones(len(targets), dtype=np.float32)
    sums: Floats = csr_array((ones, (targets, np.arange(len(targets)))), shape=(count, len(targets))) @ rows
    return sums
