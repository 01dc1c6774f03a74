"""The antecedent mixture: eq. 6 of Rennie (2005), with an expert for "new entity".

    P(y_i = e | earlier labels) = Σ_{j<i, y_j = e} exp s(i, j) / (exp s(i, new) + Σ_{j<i} exp s(i, j))

An entity's label is the index of its first mention, so `y_i = i` opens one.
"""

from collections import Counter, defaultdict
from collections.abc import Mapping
from copy import deepcopy
from dataclasses import dataclass
from heapq import nlargest
from math import log
from types import MappingProxyType
from typing import NamedTuple, Self

import numpy as np

from relatum._analysis.analysis import Analysis
from relatum._analysis.speakers import NOBODY, Identities
from relatum._arrays import Bools, Floats, Ints

UNSTATED = -1
NOT_A_NAME = -1

_SMALLEST = 1e-300


class Mixture(NamedTuple):
    """Mention `i` has the candidates `earlier[bounds[i]:bounds[i + 1]]`, scored alike in `link_scores`."""

    bounds: Ints
    earlier: Ints
    link_scores: Floats
    new_scores: Floats

    @classmethod
    def of_encoder(cls, analysis: Analysis) -> Self:
        """With the encoder's own scores and no other features."""
        links = analysis.links
        return cls(links.bounds, links.earlier, links.log_probabilities, links.new_log_probabilities)

    def entity_probabilities(self, mention: int, labels: Ints) -> dict[int, float]:
        earlier, probabilities = self._experts(mention)
        totals: defaultdict[int, float] = defaultdict(float)
        for entity, probability in zip([mention, *labels[earlier].tolist()], probabilities, strict=True):
            totals[entity] += probability
        return totals

    def likely_links(self, mention: int, least: float) -> tuple[list[tuple[int, float]], float]:
        """Candidates with a probability of at least `least`, likeliest first, and that of a new entity."""
        earlier, probabilities = self._experts(mention)
        links = [link for link in zip(earlier.tolist(), probabilities[1:], strict=True) if link[1] >= least]
        return sorted(links, key=lambda link: -link[1]), probabilities[0]

    def _experts(self, mention: int) -> tuple[Ints, list[float]]:
        """The candidates, and the probabilities of "new" and then of each of them."""
        pairs = slice(self.bounds[mention], self.bounds[mention + 1])
        scores = np.concatenate([self.new_scores[mention : mention + 1], self.link_scores[pairs]])
        weights = np.exp(scores - scores.max())
        return self.earlier[pairs], (weights / weights.sum()).tolist()

    def best_antecedents(self) -> Ints:
        """The labels from linking each mention to its single best candidate, as mention-ranking models do."""
        labels = np.arange(len(self.new_scores))
        for mention, new_score in enumerate(self.new_scores):
            pairs = slice(self.bounds[mention], self.bounds[mention + 1])
            if self.link_scores[pairs].max(initial=-np.inf) > new_score:
                labels[mention] = labels[self.earlier[pairs][self.link_scores[pairs].argmax()]]
        return labels


class Traits(NamedTuple):
    """What limits the entities that a mention may join."""

    first: int
    """The first mention of its name cluster or known individual, else NOT_A_NAME."""
    named: bool
    gender: int
    identity: int
    excluded: int


@dataclass
class Labelling:
    """The labels of the mentions so far. `named`, `genders` and `identities` are indexed by label."""

    labels: Ints
    probabilities: Floats
    named: Bools
    genders: Ints
    identities: Ints
    log_probability: float = 0.0

    @classmethod
    def apart(cls, size: int) -> Self:
        return cls(
            np.arange(size),
            np.ones(size),
            np.zeros(size, bool),
            np.full(size, UNSTATED),
            np.full(size, NOBODY),
        )

    def admits(self, label: int, traits: Traits) -> bool:
        """An entity has at most one cluster of names, one stated gender and one known individual."""
        identity = self.identities[label]
        return (
            (traits.gender == UNSTATED or self.genders[label] in (UNSTATED, traits.gender))
            and not (traits.named and self.named[label])
            and (identity == NOBODY or (traits.identity == NOBODY and identity != traits.excluded))
        )

    def assign(self, mention: int, label: int, probability: float, traits: Traits) -> None:
        self.labels[mention], self.probabilities[mention] = label, probability
        if traits.named:
            self.named[label] = True
        if traits.gender != UNSTATED:
            self.genders[label] = traits.gender
        if traits.identity != NOBODY:
            self.identities[label] = traits.identity

    def follows(self, antecedents: Mapping[int, int | None]) -> bool:
        return all(self.labels[i] == (i if j is None else self.labels[j]) for i, j in antecedents.items())


def decode(
    mixture: Mixture,
    first_names: Ints,
    genders: Ints,
    beam: int = 1,
    decided: Mapping[int, int | None] = MappingProxyType({}),
    identities: Identities | None = None,
) -> Labelling:
    """Label the mentions from left to right, given the partition of the names.

    `first_names[i]` is the first mention of `i`'s name cluster, or NOT_A_NAME. `genders[i]` is the gender
    that mention `i` states, or UNSTATED; no entity gets two. Greedy choices are best for each factor but
    not for their product, which a wider `beam` approaches. `decided` holds the antecedents that a pronoun
    resolver has chosen; None opens an entity. `identities` overrule all else.
    """
    size = len(first_names)
    hypotheses = [Labelling.apart(size)]
    for mention, traits in enumerate(_traits(first_names, genders, identities or Identities.unknown(size))):
        extensions = (
            (hypothesis.log_probability + log_factor, parent, label, probability)
            for parent, hypothesis in enumerate(hypotheses)
            for label, probability, log_factor in _choices(mixture, hypothesis, mention, traits, decided)
        )
        best = nlargest(beam, extensions, key=lambda extension: extension[0])
        children = Counter(parent for _, parent, _, _ in best)
        parents, hypotheses = hypotheses, []
        for log_probability, parent, label, probability in best:
            children[parent] -= 1
            # The last child inherits.
            child = deepcopy(parents[parent]) if children[parent] else parents[parent]
            child.log_probability = log_probability
            child.assign(mention, label, probability, traits)
            hypotheses.append(child)
    return hypotheses[0]


def _traits(first_names: Ints, genders: Ints, identities: Identities) -> list[Traits]:
    is_name, known = first_names != NOT_A_NAME, identities.known.copy()
    # A name that is not known by itself is whoever the rest of its cluster is.
    of_cluster, telling = np.full(len(known), NOBODY), is_name & (known != NOBODY)
    of_cluster[first_names[telling]] = known[telling]
    known[is_name & ~telling] = of_cluster[first_names[is_name & ~telling]]

    firsts, identified = first_names.copy(), np.flatnonzero(known != NOBODY)
    _, earliest, individual = np.unique(known[identified], return_index=True, return_inverse=True)
    firsts[identified] = identified[earliest[individual]]

    # A group's name and gender bind from its first mention, though "Mr Powell" may come after "Powell".
    named, genders = is_name.copy(), genders.copy()
    named[firsts[is_name]] = True
    stating = (firsts != NOT_A_NAME) & (genders != UNSTATED)
    genders[firsts[stating]] = genders[stating]
    columns = (firsts, named, genders, known, identities.excluded)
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
    return [(label, probability, log(probability + _SMALLEST)) for label, probability in allowed.items()]
