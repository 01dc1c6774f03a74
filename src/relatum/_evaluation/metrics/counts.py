"""Precision and recall as counts, which add up over documents."""

from dataclasses import dataclass
from typing import Protocol, Self


class Score(Protocol):
    @property
    def precision(self) -> float: ...
    @property
    def recall(self) -> float: ...
    @property
    def f1(self) -> float: ...


@dataclass(frozen=True)
class Counts:
    """Recall is `recalled / expected` and precision is `correct / predicted`; 0 / 0 is 0."""

    recalled: float = 0
    expected: float = 0
    correct: float = 0
    predicted: float = 0

    def __add__(self, other: Self) -> Self:
        return type(self)(
            self.recalled + other.recalled,
            self.expected + other.expected,
            self.correct + other.correct,
            self.predicted + other.predicted,
        )

    @classmethod
    def of_matches(cls, matches: float, expected: float, predicted: float) -> Self:
        return cls(matches, expected, matches, predicted)

    @property
    def precision(self) -> float:
        return self.correct / self.predicted if self.predicted else 0.0

    @property
    def recall(self) -> float:
        return self.recalled / self.expected if self.expected else 0.0

    @property
    def f1(self) -> float:
        total = self.precision + self.recall
        return 2 * self.precision * self.recall / total if total else 0.0


@dataclass(frozen=True)
class Mean:
    """The unweighted mean of several scores. Its F1 is the mean of their F1s."""

    parts: tuple[Score, ...]

    @property
    def precision(self) -> float:
        return sum(part.precision for part in self.parts) / max(len(self.parts), 1)

    @property
    def recall(self) -> float:
        return sum(part.recall for part in self.parts) / max(len(self.parts), 1)

    @property
    def f1(self) -> float:
        return sum(part.f1 for part in self.parts) / max(len(self.parts), 1)
