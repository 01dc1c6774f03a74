"""GAP's score (Webster et al. 2018): F1 over the decisions "this pronoun refers to this name"."""

from relatum._evaluation.metrics.counts import Counts, Score

_FEMININE = frozenset({"she", "her", "hers"})


class GapScorer:
    def __init__(self) -> None:
        self._totals = {"masculine": Counts(), "feminine": Counts()}

    def add(self, pronoun: str, *, expected: bool, predicted: bool) -> None:
        gender = "feminine" if pronoun.lower() in _FEMININE else "masculine"
        self._totals[gender] += Counts.of_matches(expected and predicted, expected, predicted)

    def scores(self) -> dict[str, Score]:
        return {**self._totals, "overall": sum(self._totals.values(), Counts())}

    def bias(self) -> float | None:
        """Feminine F1 over masculine F1, if the latter is not zero."""
        masculine = self._totals["masculine"].f1
        return self._totals["feminine"].f1 / masculine if masculine else None
