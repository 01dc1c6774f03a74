"""The success rate of pronoun resolution (Li 2012, section 3.5.2), and the paired bootstrap."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from relatum._core.corpus import AnnotatedText
from relatum._core.document import Span
from relatum._text.agreement import PRONOUNS, Pronoun

_THIRD_PERSON = frozenset({Pronoun.HE, Pronoun.SHE, Pronoun.IT, Pronoun.THEY})
_PERSONAL = _THIRD_PERSON | {Pronoun.I, Pronoun.WE, Pronoun.YOU}
_RESAMPLES = 10_000


class Tally(NamedTuple):
    right: int
    total: int

    @property
    def rate(self) -> float:
        return self.right / self.total if self.total else 0.0


class Comparison(NamedTuple):
    """Of third-person success rates: the first system's minus the second's."""

    difference: float
    low: float
    high: float
    """With `low`, a 95% interval."""
    p_value: float


class PronounScorer:
    """Counts the pronouns that have an earlier mention. One is right if its antecedent is of its entity."""

    def __init__(self) -> None:
        self.third_person: list[Tally] = []
        """By document, like the two below."""
        self._all: list[Tally] = []
        self._genres: list[str | None] = []

    def add(self, text: AnnotatedText, antecedents: Mapping[Span, Span]) -> None:
        """`antecedents` has the system's choice for each pronoun that it found and resolved."""
        outcomes = []
        for chain in text.chains:
            for span in sorted(chain)[1:]:
                word = text.words[span.start]
                kind = PRONOUNS.get(word.lower()) if span.end == span.start + 1 and word != "US" else None
                if kind in _PERSONAL:
                    outcomes.append((kind in _THIRD_PERSON, antecedents.get(span) in chain))
        third = [right for is_third, right in outcomes if is_third]
        self.third_person.append(Tally(sum(third), len(third)))
        self._all.append(Tally(sum(right for _, right in outcomes), len(outcomes)))
        self._genres.append(text.genre)

    def tallies(self) -> dict[str, Tally]:
        by_genre = {
            f"third person, {genre}": _total(
                [t for t, g in zip(self.third_person, self._genres, strict=True) if g == genre]
            )
            for genre in sorted(filter(None, set(self._genres)))
        }
        return {"third person": _total(self.third_person), "all": _total(self._all), **by_genre}


def paired_bootstrap(one: Sequence[Tally], other: Sequence[Tally]) -> Comparison:
    """Resample whole documents, since errors within one go together. The test is two-sided."""
    gains, totals = np.array([(a.right - b.right, a.total) for a, b in zip(one, other, strict=True)]).T
    counts = np.random.default_rng(0).multinomial(len(one), np.full(len(one), 1 / len(one)), _RESAMPLES)
    differences = counts @ gains / (counts @ totals).clip(min=1)
    low, high = np.quantile(differences, [0.025, 0.975]).tolist()
    against = min((differences <= 0).sum(), (differences >= 0).sum())
    p_value = min(1.0, 2 * float(against + 1) / (_RESAMPLES + 1))
    return Comparison(float(gains.sum() / max(totals.sum(), 1)), low, high, p_value)


def _total(tallies: Sequence[Tally]) -> Tally:
    return Tally(sum(tally.right for tally in tallies), sum(tally.total for tally in tallies))
