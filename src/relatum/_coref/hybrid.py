"""Rennie's (2005) hybrid model: partition the names, then give the other mentions antecedents."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from types import MappingProxyType
from typing import NamedTuple

import numpy as np

from relatum._analysis.analysis import Analyser, Analysis
from relatum._analysis.speakers import NOBODY, Identities
from relatum._core.arrays import Floats, Ints
from relatum._core.corpus import Constituent
from relatum._core.document import Span
from relatum._coref.aliases import Alias, stated_aliases, with_introductions
from relatum._coref.antecedent_features import link_features, new_features, stated_genders
from relatum._coref.attribution import Attribution, attribute, shipped_weights
from relatum._coref.confidence import confidences
from relatum._coref.corrections import Correction, apply_corrections
from relatum._coref.discourse import Choice, Discourse, PronounResolver
from relatum._coref.disjoint import barred_links
from relatum._coref.grammatical_links import grammatical_links
from relatum._coref.groups import Group, find_groups, plurals_for_pairs
from relatum._coref.holders import role_holders
from relatum._coref.linear import Weights, linear_scores
from relatum._coref.mixture import NOT_A_NAME, Labelling, Mixture, decode
from relatum._coref.name_constraints import NameConstraints
from relatum._coref.name_features import NO_NODE, NameGraph
from relatum._coref.narrator import narrator_identities, narrators_name
from relatum._coref.partition import sparse_partition
from relatum._coref.quoted_pronouns import settled_by_speakers
from relatum._coref.speaker_features import Dialogue
from relatum._coref.speeches import Speech, find_speeches
from relatum._text.words import Words

_NO_KEYS: Mapping[int, str] = MappingProxyType({})


class Thresholds(NamedTuple):
    """The probability that a phrase needs to be a mention: with others in an entity, and alone."""

    linked: float
    alone: float | None
    """None for a scheme that does not mark entities with one mention."""
    replaced: float = 0.0
    """The confidence that a pronoun needs, by default, to be replaced in the resolved text."""


class Linking(NamedTuple):
    labelling: Labelling
    choices: dict[int, Choice]
    """By personal pronoun."""
    mixture: Mixture


class Resolution(NamedTuple):
    entities: list[list[int]]
    """Each entity's mentions, in text order."""
    confidences: Floats
    """Per mention: the probability that it is a mention, and that it belongs to its entity."""
    pronouns: Mapping[int, Choice]
    attributions: Sequence[Attribution] = ()
    groups: Sequence[Group] = ()

    def entity_of(self) -> dict[int, int]:
        return {mention: entity for entity, mentions in enumerate(self.entities) for mention in mentions}


@dataclass(frozen=True)
class HybridModel:
    name_weights: Weights
    antecedent_weights: Weights
    thresholds: Mapping[str, Thresholds]
    """By scheme."""
    extent_weights: Mapping[str, Weights] = field(default_factory=dict)
    """By scheme. They adjust the detector's probabilities, which a scheme without any keeps."""

    def analyse(
        self, analyser: Analyser, words: Words, scheme: str, given: Iterable[Span] | None = None
    ) -> Analysis:
        """With the mentions that are `given`, or else those that this model would link."""
        least, weights = self.thresholds[scheme].linked, self.extent_weights.get(scheme)
        return analyser.analyse(words, scheme, least, given, weights)

    def resolve(
        self,
        analysis: Analysis,
        pronouns: PronounResolver,
        alone: float | None,
        beam: int = 1,
        trees: Sequence[Constituent] | None = None,
        identities: Identities | None = None,
        keys: Mapping[int, str] = _NO_KEYS,
    ) -> Resolution:
        """Link the mentions, and then let groups and the speakers of quotations move what they settle."""
        mentions, (outer, inner) = analysis.mentions, find_speeches(analysis)
        narrator = None if identities or analysis.words.speakers else narrator_identities(analysis, outer)
        identities = identities or narrator or analysis.speakers
        labelling, choices, mixture = self.link(analysis, outer, pronouns, beam, trees, identities, keys)
        certain = identities.known != NOBODY
        corrected: list[Correction] = []

        def correct(found: Iterable[Correction]) -> None:
            doubtful = [each for each in found if not certain[each.mention]]
            apply_corrections(doubtful, analysis, labelling, choices)
            corrected.extend(doubtful)

        correct(plurals_for_pairs(analysis, labelling.labels))
        if narrator:
            first_guess = Dialogue(analysis, outer, labelling.labels, labelling.probabilities)
            correct(narrators_name(first_guess, narrator.known.argmax().item()))
        attributions: list[Attribution] = []
        # The tag of a quotation within another may be an "I" that the outer one settles.
        for speeches in filter(None, (outer, inner)):
            dialogue = Dialogue(analysis, speeches, labelling.labels, labelling.probabilities)
            attributed = attribute(dialogue, shipped_weights())
            correct(settled_by_speakers(analysis, attributed, labelling.labels, mixture))
            attributions += attributed
        groups = find_groups(analysis, labelling.labels, mixture)

        # "Here" and "then" are mentions only when they take up another.
        is_adverb = analysis.parse.tags[mentions.phrases.heads] == "RB"
        entities = group_mentions(labelling.labels, mentions.probabilities * ~is_adverb, alone)
        sureness = confidences(entities, mentions, mixture, labelling.probabilities, certain)
        for mention, antecedent, probability, _ in corrected:
            sureness[mention] = probability * (1 if antecedent is None else sureness[antecedent])
        _discount_groups(groups, entities, sureness)
        return Resolution(entities, sureness, choices, attributions, groups)

    def link(
        self,
        analysis: Analysis,
        speeches: Sequence[Speech],
        pronouns: PronounResolver,
        beam: int = 1,
        trees: Sequence[Constituent] | None = None,
        identities: Identities | None = None,
        keys: Mapping[int, str] = _NO_KEYS,
    ) -> Linking:
        """Label every mention, let `pronouns` revise the personal pronouns, and label the rest again.

        Descriptions and pronouns can be each other's antecedents, so each needs the other's labels.
        `identities` are by default those that the speakers give. Names with one of the user's `keys` are
        one entity, and those with two are not.
        """
        mentions, graph = analysis.mentions, NameGraph(analysis)
        mixture = self.mixture(analysis).without(barred_links(analysis, speeches))
        aliases = stated_aliases(analysis, graph.name_of)
        identities = with_introductions(identities or analysis.speakers, analysis, aliases)
        first_names = self._partition(graph, aliases, keys)
        label = partial(
            decode,
            mixture,
            first_names,
            stated_genders(mentions),
            beam,
            identities=identities,
            descriptions=mentions.forms == "nominal",
        )
        settled = grammatical_links(analysis, aliases, first_names)
        labelling = label(settled)
        discourse = Discourse(analysis, labelling.labels, mixture, trees)
        choices = pronouns.resolve(discourse)
        holders = role_holders(analysis, labelling)
        antecedents = _backward_links(choices, labelling.labels) | holders
        if not labelling.follows(antecedents):
            labelling = label(antecedents | settled)
        _reconcile(choices, labelling)
        # The mixture has no expert for a role, so it gives the holder's probability to "new".
        for mention in (each for each in holders if labelling.labels[each] != each):
            labelling.probabilities[mention] += mixture.likely_links(mention, 1)[1]
        # A resolver may have chosen for descriptions too.
        choices = {pronoun.mention: choices[pronoun.mention] for pronoun in discourse.pronouns}
        labelling.probabilities[identities.known != NOBODY] = 1
        labelling.probabilities[[each for each in settled if labelling.follows({each: settled[each]})]] = 1
        return Linking(labelling, choices, mixture)

    def label(self, analysis: Analysis, beam: int = 1) -> Labelling:
        """The paper's model alone."""
        mixture, genders = self.mixture(analysis), stated_genders(analysis.mentions)
        return decode(mixture, self.first_names(analysis), genders, beam, identities=analysis.speakers)

    def first_names(self, analysis: Analysis, keys: Mapping[int, str] = _NO_KEYS) -> Ints:
        """For each name, the first mention of its cluster; NOT_A_NAME for other mentions."""
        graph = NameGraph(analysis)
        return self._partition(graph, stated_aliases(analysis, graph.name_of), keys)

    def _partition(self, graph: NameGraph, aliases: list[Alias], keys: Mapping[int, str]) -> Ints:
        constraints = NameConstraints(graph, aliases, keys)

        def score(earlier: Ints, later: Ints) -> Floats:
            scores = linear_scores(self.name_weights, graph.features(earlier, later), len(earlier))
            return constraints.apply(earlier, later, scores)

        clusters = sparse_partition(graph.size, *constraints.plausible_pairs(), score)
        _, first_nodes, cluster_of = np.unique(clusters, return_index=True, return_inverse=True)
        first_names = np.full(len(graph.node_of), NOT_A_NAME)
        names = graph.node_of != NO_NODE
        first_names[names] = graph.first_mentions[first_nodes[cluster_of[graph.node_of[names]]]]
        return first_names

    def mixture(self, analysis: Analysis) -> Mixture:
        links = analysis.links
        return Mixture(
            links.bounds,
            links.earlier,
            linear_scores(self.antecedent_weights, link_features(analysis), len(links.earlier)),
            linear_scores(self.antecedent_weights, new_features(analysis), len(analysis.mentions)),
        )


def _reconcile(choices: dict[int, Choice], labelling: Labelling) -> None:
    """A choice gives the labelling its probability, unless a stated gender or a speaker has forbidden it."""
    previous = _previous_mentions(labelling.labels)
    for mention, choice in choices.items():
        if not labelling.follows({mention: choice.antecedent}):
            choices[mention] = choice._replace(antecedent=previous[mention])
        elif choice.probability is not None:
            labelling.probabilities[mention] = choice.probability


def _discount_groups(groups: Sequence[Group], entities: list[list[int]], sureness: Floats) -> None:
    """A group's mentions are only as sure as its members."""
    by_first = {entity[0]: entity for entity in entities}
    for mention, members, probability in groups:
        if probability is not None and mention in by_first:
            sureness[mention] = 1
            sureness[by_first[mention]] *= probability * sureness[list(members)].prod()


def _backward_links(choices: Mapping[int, Choice], labels: Ints) -> dict[int, int | None]:
    """A pronoun that points forward joins that entity, or opens it for its first mention to join."""
    links = {pronoun: choice.antecedent for pronoun, choice in choices.items()}
    for pronoun, choice in choices.items():
        if choice.antecedent is not None and choice.antecedent > pronoun:
            first = int(labels[choice.antecedent])
            links[pronoun] = first if first < pronoun else None
            if first > pronoun:
                links.setdefault(first, pronoun)
    return links


def _previous_mentions(labels: Ints) -> list[int | None]:
    """For each mention, the one before it in its entity."""
    latest: dict[int, int] = {}
    previous = []
    for mention, label in enumerate(labels.tolist()):
        previous.append(latest.get(label))
        latest[label] = mention
    return previous


def group_mentions(labels: Ints, probabilities: Floats, alone: float | None) -> list[list[int]]:
    """The mentions of each label. One that stands alone is kept only with a probability of `alone`."""
    groups: dict[int, list[int]] = {}
    for mention, label in enumerate(labels.tolist()):
        groups.setdefault(label, []).append(mention)
    return [
        group
        for group in groups.values()
        if len(group) > 1 or (alone is not None and probabilities[group[0]] >= alone)
    ]
