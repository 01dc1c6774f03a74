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


@dataclass
class Labelling:
    """The labels of the mentions so far. `named` and `genders` are indexed by label."""

    labels: Ints
    probabilities: Floats
    named: Bools
    genders: Ints
    log_probability: float = 0.0

    def admits(self, label: int, gender: int) -> bool:
        return gender == UNSTATED or self.genders[label] in (UNSTATED, gender)

    def follows(self, antecedents: Mapping[int, int | None]) -> bool:
        return all(self.labels[i] == (i if j is None else self.labels[j]) for i, j in antecedents.items())


def decode(
    mixture: Mixture,
    first_names: Ints,
    genders: Ints,
    beam: int = 1,
    decided: Mapping[int, int | None] = MappingProxyType({}),
) -> Labelling:
    """Label the mentions from left to right, given the partition of the names.

    `first_names[i]` is the first mention of `i`'s name cluster, or NOT_A_NAME. `genders[i]` is the gender
    that mention `i` states, or UNSTATED; no entity gets two. Greedy choices are best for each factor but
    not for their product, which a wider `beam` approaches. `decided` holds the antecedents that a pronoun
    resolver has chosen; None opens an entity.
    """
    size = len(first_names)
    # A cluster's gender binds from its first mention, though "Mr Powell" may come later than "Powell".
    genders = genders.copy()
    stating = (first_names != NOT_A_NAME) & (genders != UNSTATED)
    genders[first_names[stating]] = genders[stating]

    hypotheses = [Labelling(np.arange(size), np.ones(size), np.zeros(size, bool), np.full(size, UNSTATED))]
    for mention, (first_name, gender) in enumerate(zip(first_names.tolist(), genders.tolist(), strict=True)):
        extensions = (
            (hypothesis.log_probability + log_factor, parent, label, probability)
            for parent, hypothesis in enumerate(hypotheses)
            for label, probability, log_factor in _choices(
                mixture, hypothesis, mention, first_name, gender, decided
            )
        )
        best = nlargest(beam, extensions, key=lambda extension: extension[0])
        children = Counter(parent for _, parent, _, _ in best)
        parents, hypotheses = hypotheses, []
        for log_probability, parent, label, probability in best:
            children[parent] -= 1
            child = (
                deepcopy(parents[parent]) if children[parent] else parents[parent]
            )  # the last one inherits
            child.log_probability = log_probability
            child.labels[mention], child.probabilities[mention] = label, probability
            child.named[label] |= first_name != NOT_A_NAME
            if gender != UNSTATED:
                child.genders[label] = gender
            hypotheses.append(child)
    return hypotheses[0]


def _choices(
    mixture: Mixture,
    so_far: Labelling,
    mention: int,
    first_name: int,
    gender: int,
    decided: Mapping[int, int | None],
) -> list[tuple[int, float, float]]:
    """The labels that a mention may take, each with its probability and its log factor in the joint."""
    probabilities = mixture.entity_probabilities(mention, so_far.labels)
    if first_name not in (NOT_A_NAME, mention):
        label = int(so_far.labels[first_name])
        return [(label, probabilities.get(label, 0.0), 0.0)]  # the partition has decided
    if mention in decided:
        antecedent = decided[mention]
        label = mention if antecedent is None else int(so_far.labels[antecedent])
        label = label if so_far.admits(label, gender) else mention
        return [(label, probabilities.get(label, 0.0), 0.0)]
    allowed = {
        label: probability
        for label, probability in probabilities.items()
        if so_far.admits(label, gender) and not (first_name == mention and so_far.named[label])
    }
    if first_name == mention:
        # A name may adopt an entity that has none. Evidence for the others is evidence against adopting.
        adoptions = [(label, p, log(p + _SMALLEST)) for label, p in allowed.items() if label != mention]
        rest = max(1 - sum(probability for _, probability, _ in adoptions), _SMALLEST)
        return [(mention, allowed[mention], log(rest)), *adoptions]
    return [(label, probability, log(probability + _SMALLEST)) for label, probability in allowed.items()]
