"""Centering: Brennan, Friedman and Pollard (1987), and Beaver's (2004) restatement in optimality theory.

Both rank the readings of a whole sentence. Those multiply with every pronoun, so they are built left to
right and only the best are kept; a sentence with few pronouns is still searched in full.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

from relatum._baselines.constraints import latest, may_refer
from relatum._coref.discourse import Choice, Discourse, Reference

_MOST_ANCHORS = 24
_MOST_CANDIDATES = 6


class PreviousSentence(NamedTuple):
    """The centers of the previous sentence."""

    centers: dict[int, int]
    """Cf: each entity's rank."""
    references: Sequence[Reference]
    """Least oblique first."""
    topic: int | None
    """Cb."""


class Anchor(NamedTuple):
    """BFP's term for one reading of a sentence: here, of its mentions so far."""

    entities: tuple[int, ...] = ()
    antecedents: tuple[int | None, ...] = ()
    topic: int | None = None
    pronominalised: frozenset[int] = frozenset()
    subjects: frozenset[int] = frozenset()
    preferred: tuple[int, int | None] = (99, None)
    """The obliqueness of Cp, and Cp."""
    unfamiliar: int = 0
    """How many pronouns have no antecedent."""
    tie_break: int = 0
    """The sum of the chosen candidates' ranks."""


Ranking = Callable[[Anchor, PreviousSentence], tuple[int, ...]]
"""Less is better."""


def transitions(anchor: Anchor, previous: PreviousSentence) -> tuple[int, ...]:
    """BFP: rule 1, and then continue > retain > smooth shift > rough shift."""
    breaks_rule_1 = anchor.topic not in anchor.pronominalised and not anchor.pronominalised.isdisjoint(
        previous.centers
    )
    shifts = anchor.topic is None or previous.topic not in (None, anchor.topic)
    return anchor.unfamiliar, breaks_rule_1, shifts, anchor.topic != anchor.preferred[1]


def violations(anchor: Anchor, previous: PreviousSentence) -> tuple[int, ...]:
    """COT: PRO-TOP, FAM-DEF, COHERE, ALIGN. AGREE and DISJOINT outrank them and can always be met."""
    incoherent = anchor.topic is None or anchor.topic != previous.topic
    return (
        anchor.topic not in anchor.pronominalised,
        anchor.unfamiliar,
        incoherent,
        anchor.topic not in anchor.subjects,
    )


@dataclass(frozen=True)
class Centering:
    ranking: Ranking

    def resolve(self, discourse: Discourse) -> dict[int, Choice]:
        choices: dict[int, Choice] = {}
        entities: list[int] = []
        previous = PreviousSentence({}, (), None)
        for _, group in groupby(discourse.references, key=lambda reference: reference.sentence):
            sentence = list(group)
            anchor = self._best_anchor(discourse, sentence, previous, entities)
            entities += anchor.entities
            for reference, antecedent in zip(sentence, anchor.antecedents, strict=True):
                if reference.pronoun:
                    choices[reference.mention] = Choice(antecedent)
            ranked = sorted(sentence, key=lambda reference: reference.obliqueness)
            centers = dict.fromkeys(entities[reference.mention] for reference in ranked)
            previous = PreviousSentence(
                {entity: rank for rank, entity in enumerate(centers)}, ranked, anchor.topic
            )
        return choices

    def _best_anchor(
        self, discourse: Discourse, sentence: list[Reference], previous: PreviousSentence, entities: list[int]
    ) -> Anchor:
        anchors = [Anchor()]
        for position, reference in enumerate(sentence):
            if not reference.pronoun:
                anchors = [
                    _extended(anchor, reference, reference.entity, None, 0, previous) for anchor in anchors
                ]
                continue
            before = sentence[:position]
            candidates = _candidates(discourse, reference, before, previous)
            barred = [i for i, other in enumerate(before) if _is_disjoint(discourse, reference, other)]
            anchors = [
                extension
                for anchor in anchors
                for extension in _extensions(anchor, reference, candidates, barred, entities, previous)
            ]
            anchors = sorted(anchors, key=lambda anchor: self._key(anchor, previous))[:_MOST_ANCHORS]
        return min(anchors, key=lambda anchor: self._key(anchor, previous))

    def _key(self, anchor: Anchor, previous: PreviousSentence) -> tuple[int, ...]:
        return *self.ranking(anchor, previous), anchor.tie_break


def _is_disjoint(discourse: Discourse, pronoun: Reference, other: Reference) -> bool:
    return pronoun.form != "reflexive" and discourse.binding(pronoun, other) == "co-argument"


def _candidates(
    discourse: Discourse, pronoun: Reference, before: list[Reference], previous: PreviousSentence
) -> list[int]:
    """This sentence's mentions (Kameyama's extension), then the last one's, each least oblique first."""
    ranked = (*sorted(before, key=lambda other: (other.obliqueness, -other.mention)), *previous.references)
    found = [other.mention for other in ranked if may_refer(discourse, pronoun, other)]
    if not found and (further := latest(discourse, pronoun)) is not None:
        return [further]
    return found


def _extensions(
    anchor: Anchor,
    pronoun: Reference,
    candidates: list[int],
    barred: list[int],
    entities: list[int],
    previous: PreviousSentence,
) -> Iterator[Anchor]:
    options: dict[int, int] = {}
    disjoint = {anchor.entities[position] for position in barred}
    for mention in candidates:
        entity = entities[mention] if mention < len(entities) else anchor.entities[mention - len(entities)]
        if entity not in disjoint and len(options) < _MOST_CANDIDATES:
            options.setdefault(entity, mention)
    for order, (entity, antecedent) in enumerate(options.items()):
        yield _extended(anchor, pronoun, entity, antecedent, order, previous)
    if not options:
        yield _extended(anchor, pronoun, pronoun.mention, None, 0, previous)


def _extended(
    anchor: Anchor,
    reference: Reference,
    entity: int,
    antecedent: int | None,
    order: int,
    previous: PreviousSentence,
) -> Anchor:
    realised = [
        center for center in (anchor.topic, entity) if center is not None and center in previous.centers
    ]
    return Anchor(
        entities=(*anchor.entities, entity),
        antecedents=(*anchor.antecedents, antecedent),
        topic=min(realised, key=previous.centers.__getitem__) if realised else None,
        pronominalised=anchor.pronominalised | {entity} if reference.pronoun else anchor.pronominalised,
        subjects=anchor.subjects | {entity} if reference.role == "subject" else anchor.subjects,
        preferred=min(anchor.preferred, (reference.obliqueness, entity), key=lambda pair: pair[0]),
        unfamiliar=anchor.unfamiliar + (bool(reference.pronoun) and antecedent is None),
        tie_break=anchor.tie_break + order,
    )
