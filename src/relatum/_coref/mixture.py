"""The antecedent mixture: eq. 6 of Rennie (2005), with an expert for "new entity".

    P(y_i = e | earlier labels) = Σ_{j<i, y_j = e} exp s(i, j) / (exp s(i, new) + Σ_{j<i} exp s(i, j))

An entity's label is the index of its first mention, so `y_i = i` opens one.
"""

from collections import Counter
from collections.abc import Collection, Mapping
from copy import deepcopy
from dataclasses import dataclass
from functools import cached_property
from heapq import nlargest
from math import log
from operator import itemgetter
from types import MappingProxyType
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from relatum._analysis.analysis import Analysis
from relatum._analysis.speakers import NOBODY, Identities
from relatum._core.arrays import Bools, Floats, Ints
from relatum._network.rows import row_slices

UNSTATED = -1
NOT_A_NAME = -1

_SMALLEST = 1e-300
_NEGLIGIBLE = 1e-4
"""A link that is less probable is not considered. Most are."""
_LEAST_TO_NAME = 0.5
"""The probability with which a description joins an entity that has a name. Its repetitions follow it."""
_STRETCH = 512
"""In mentions. After each, a search settles on its best hypothesis."""


class _Experts(NamedTuple):
    """The links that are not negligible, laid out as in `Mixture`, and each mention's chance of being new."""

    bounds: list[int]
    earlier: Ints
    probabilities: Floats
    new: list[float]


class _Scores(NamedTuple):
    """Mention `i` has the candidates `earlier[bounds[i]:bounds[i + 1]]`, scored alike in `link_scores`."""

    bounds: Ints
    earlier: Ints
    link_scores: Floats
    new_scores: Floats


class Mixture(_Scores):
    """The probabilities that the scores give."""

    @classmethod
    def of_encoder(cls, analysis: Analysis) -> Self:
        """With the encoder's own scores and no other features."""
        links = analysis.links
        return cls(links.bounds, links.earlier, links.log_probabilities, links.new_log_probabilities)

    def entity_probabilities(self, mention: int, labels: Ints) -> dict[int, float]:
        bounds, earlier, probabilities, new = self._experts
        pairs = slice(bounds[mention], bounds[mention + 1])
        totals = {mention: new[mention]}
        for entity, probability in zip(
            labels[earlier[pairs]].tolist(), probabilities[pairs].tolist(), strict=True
        ):
            totals[entity] = totals.get(entity, 0.0) + probability
        return totals

    def likely_links(self, mention: int, least: float) -> tuple[list[tuple[int, float]], float]:
        """Candidates with a probability of at least `least`, likeliest first, and that of a new entity."""
        bounds, earlier, probabilities, new = self._experts
        pairs = slice(bounds[mention], bounds[mention + 1])
        links = zip(earlier[pairs].tolist(), probabilities[pairs].tolist(), strict=True)
        return sorted((link for link in links if link[1] >= least), key=lambda link: -link[1]), new[mention]

    def without(self, links: Bools) -> Self:
        return self._replace(link_scores=np.where(links, -np.inf, self.link_scores))

    def best_antecedents(self) -> Ints:
        """The labels from linking each mention to its single best candidate, as mention-ranking models do."""
        later, best = self._later(), self._best_scores()
        winners = np.flatnonzero((self.link_scores == best[later]) & (best > self.new_scores)[later])
        linking, first = np.unique(later[winners], return_index=True)
        labels = np.arange(len(best))
        for mention, antecedent in zip(linking.tolist(), self.earlier[winners[first]].tolist(), strict=True):
            labels[mention] = labels[antecedent]
        return labels

    @cached_property
    def _experts(self) -> _Experts:
        later, best = self._later(), self._best_scores()
        links, new = np.exp(self.link_scores - best[later]), np.exp(self.new_scores - best)
        totals = new + np.bincount(later, links, minlength=len(new))
        links = links / totals[later]
        kept = np.flatnonzero(links >= _NEGLIGIBLE)
        bounds = np.searchsorted(kept, self.bounds)
        return _Experts(bounds.tolist(), self.earlier[kept], links[kept], (new / totals).tolist())

    def _later(self) -> Ints:
        return np.repeat(np.arange(len(self.new_scores), dtype=np.int32), np.diff(self.bounds))

    def _best_scores(self) -> Floats:
        best = self.new_scores.copy()
        np.maximum.at(best, self._later(), self.link_scores)
        return best


class Traits(NamedTuple):
    """What limits the entities that a mention may join."""

    first: int
    """The first mention of its name cluster or known individual, else NOT_A_NAME."""
    named: bool
    gender: int
    identity: int
    excluded: int
    describes: bool


@dataclass
class Labelling:
    """The labels of the mentions so far. `named`, `genders` and `identities` are indexed by label."""

    labels: Ints
    probabilities: Floats
    named: Bools
    genders: Ints
    identities: Ints
    exclusions: NDArray[np.object_]
    """By label, the set of individuals that one of its mentions cannot be."""
    log_probability: float = 0.0

    @classmethod
    def apart(cls, size: int) -> Self:
        return cls(
            np.arange(size),
            np.ones(size),
            np.zeros(size, bool),
            np.full(size, UNSTATED),
            np.full(size, NOBODY),
            np.full(size, frozenset()),
        )

    def admits(self, label: int, traits: Traits) -> bool:
        """An entity has at most one cluster of names, one stated gender and one known individual."""
        identity = self.identities.item(label)
        return (
            (traits.gender == UNSTATED or self.genders.item(label) in (UNSTATED, traits.gender))
            and not (traits.named and self.named[label])
            and (identity == NOBODY or (traits.identity == NOBODY and identity != traits.excluded))
            and traits.identity not in self.exclusions[label]
        )

    def assign(self, mention: int, label: int, probability: float, traits: Traits) -> None:
        self.labels[mention], self.probabilities[mention] = label, probability
        if traits.named:
            self.named[label] = True
        if traits.gender != UNSTATED:
            self.genders[label] = traits.gender
        if traits.identity != NOBODY:
            self.identities[label] = traits.identity
        if traits.excluded != NOBODY:
            self.exclusions[label] |= {traits.excluded}

    def take_over(self, other: Self, rows: Collection[int]) -> Self:
        """Become a copy of a labelling that differs from this one only in these rows."""
        indices = np.fromiter(rows, np.int64, len(rows))
        for name, values in vars(other).items():
            if isinstance(values, np.ndarray):
                getattr(self, name)[indices] = values[indices]
        return self

    def follows(self, antecedents: Mapping[int, int | None]) -> bool:
        return all(self.labels[i] == (i if j is None else self.labels[j]) for i, j in antecedents.items())


def decode(
    mixture: Mixture,
    first_names: Ints,
    genders: Ints,
    beam: int = 1,
    decided: Mapping[int, int | None] = MappingProxyType({}),
    identities: Identities | None = None,
    descriptions: Bools | None = None,
) -> Labelling:
    """Label the mentions from left to right, given the partition of the names.

    `first_names[i]` is the first mention of `i`'s name cluster, or NOT_A_NAME. `genders[i]` is the gender
    that mention `i` states, or UNSTATED; no entity gets two. Greedy choices are best for each factor but
    not for their product, which a wider `beam` approaches. `decided` holds the antecedents that a pronoun
    resolver has chosen; None opens an entity. `identities` overrule all else. One of the `descriptions` that
    is in doubt between names takes none.
    """
    size = len(first_names)
    descriptions = np.zeros(size, bool) if descriptions is None else descriptions
    all_traits = _traits(first_names, genders, identities or Identities.unknown(size), descriptions)
    if beam > 1:
        return _search(mixture, all_traits, decided, beam)
    labelling = Labelling.apart(len(all_traits))
    for mention, traits in enumerate(all_traits):
        label, probability, _ = max(_choices(mixture, labelling, mention, traits, decided), key=itemgetter(2))
        labelling.assign(mention, label, probability, traits)
    return labelling


def _search(
    mixture: Mixture, all_traits: list[Traits], decided: Mapping[int, int | None], beam: int
) -> Labelling:
    """Linear in the text: within a stretch, hypotheses differ only in its mentions and their entities."""
    best, spares = Labelling.apart(len(all_traits)), list[Labelling]()
    for stretch in row_slices(len(all_traits), _STRETCH):
        hypotheses, changed = [best], set[int]()
        for mention, traits in enumerate(all_traits[stretch], stretch.start):
            extensions = (
                (hypothesis.log_probability + log_factor, parent, label, probability)
                for parent, hypothesis in enumerate(hypotheses)
                for label, probability, log_factor in _choices(mixture, hypothesis, mention, traits, decided)
            )
            kept = nlargest(beam, extensions, key=itemgetter(0))
            children = Counter(parent for _, parent, _, _ in kept)
            spares += (each for parent, each in enumerate(hypotheses) if parent not in children)
            parents, hypotheses = hypotheses, []
            for log_probability, parent, label, probability in kept:
                children[parent] -= 1
                child = parents[parent]
                if children[parent]:  # the last child inherits
                    child = spares.pop().take_over(child, changed) if spares else deepcopy(child)
                child.log_probability = log_probability
                child.assign(mention, label, probability, traits)
                hypotheses.append(child)
                changed |= {mention, label}
        best, *others = hypotheses
        spares = [each.take_over(best, changed) for each in (*others, *spares)]
    return best


def _traits(first_names: Ints, genders: Ints, identities: Identities, descriptions: Bools) -> list[Traits]:
    is_name, known = first_names != NOT_A_NAME, identities.known.copy()
    # A name that is not known by itself is whoever the rest of its cluster is.
    of_cluster, telling = np.full(len(known), NOBODY), is_name & (known != NOBODY)
    of_cluster[first_names[telling]] = known[telling]
    known[is_name & ~telling] = of_cluster[first_names[is_name & ~telling]]

    firsts, identified = first_names.copy(), np.flatnonzero(known != NOBODY)
    _, earliest, individual = np.unique(known[identified], return_index=True, return_inverse=True)
    firsts[identified] = identified[earliest[individual]]

    # A group's name and gender bind from its first mention, though "Mr Powell" may come after "Powell".
    named, genders = is_name | np.isin(known, identities.named), genders.copy()
    named[firsts[is_name]] = True
    stating = (firsts != NOT_A_NAME) & (genders != UNSTATED)
    genders[firsts[stating]] = genders[stating]
    columns = (firsts, named, genders, known, identities.excluded, descriptions)
    return list(map(Traits, *(column.tolist() for column in columns)))


def _choices(
    mixture: Mixture, so_far: Labelling, mention: int, traits: Traits, decided: Mapping[int, int | None]
) -> list[tuple[int, float, float]]:
    """The labels that a mention may take, each with its probability and its log factor in the joint."""
    probabilities = mixture.entity_probabilities(mention, so_far.labels)
    if traits.first not in (NOT_A_NAME, mention):
        label = int(so_far.labels[traits.first])
        return [(label, probabilities.get(label, 0.0), 0.0)]  # the partition has decided
    if mention in decided:
        antecedent = decided[mention]
        label = mention if antecedent is None else int(so_far.labels[antecedent])
        if so_far.admits(label, traits):
            return [(label, probabilities.get(label, 0.0), 0.0)]
    allowed = {label: p for label, p in probabilities.items() if so_far.admits(label, traits)}
    if traits.first == mention:
        # A name may adopt an entity that has none. Evidence for the others is evidence against adopting.
        adoptions = [(label, p, log(p + _SMALLEST)) for label, p in allowed.items() if label != mention]
        rest = max(1 - sum(probability for _, probability, _ in adoptions), _SMALLEST)
        return [(mention, allowed[mention], log(rest)), *adoptions]
    return [
        (label, probability, log(probability + _SMALLEST))
        for label, probability in allowed.items()
        if not traits.describes
        or label == mention
        or probability >= _LEAST_TO_NAME
        or not so_far.named[label]
    ]
