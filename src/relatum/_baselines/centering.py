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

_MOST_READINGS = 24
_MOST_CANDIDATES = 6


class Context(NamedTuple):
    """The last sentence."""

    centers: dict[int, int]
    """Cf: each entity's rank."""
    references: Sequence[Reference]
    """Least oblique first."""
    topic: int | None
    """Cb."""


class Reading(NamedTuple):
    """An interpretation of a sentence's mentions so far."""

    entities: tuple[int, ...] = ()
    antecedents: tuple[int | None, ...] = ()
    topic: int | None = None
    pronominalised: frozenset[int] = frozenset()
    subjects: frozenset[int] = frozenset()
    preferred: tuple[int, int | None] = (99, None)
    """Cp, after its obliqueness."""
    unfamiliar: int = 0
    dispreference: int = 0
    """Breaks ties in favour of each pronoun's earlier candidates."""


Ranking = Callable[[Reading, Context], tuple[int, ...]]
"""Less is better."""


def transitions(reading: Reading, context: Context) -> tuple[int, ...]:
    """BFP: rule 1, and then continue > retain > smooth shift > rough shift."""
    breaks_rule_1 = reading.topic not in reading.pronominalised and not reading.pronominalised.isdisjoint(
        context.centers
    )
    shifts = reading.topic is None or context.topic not in (None, reading.topic)
    return reading.unfamiliar, breaks_rule_1, shifts, reading.topic != reading.preferred[1]


def violations(reading: Reading, context: Context) -> tuple[int, ...]:
    """COT: PRO-TOP, FAM-DEF, COHERE, ALIGN. AGREE and DISJOINT outrank them and can always be met."""
    incoherent = reading.topic is None or reading.topic != context.topic
    return (
        reading.topic not in reading.pronominalised,
        reading.unfamiliar,
        incoherent,
        reading.topic not in reading.subjects,
    )


@dataclass(frozen=True)
class Centering:
    ranking: Ranking

    def resolve(self, discourse: Discourse) -> dict[int, Choice]:
        choices: dict[int, Choice] = {}
        entities: list[int] = []
        context = Context({}, (), None)
        for _, group in groupby(discourse.references, key=lambda reference: reference.sentence):
            sentence = list(group)
            reading = self._best_reading(discourse, sentence, context, entities)
            entities += reading.entities
            for reference, antecedent in zip(sentence, reading.antecedents, strict=True):
                if reference.pronoun:
                    choices[reference.mention] = Choice(antecedent)
            ranked = sorted(sentence, key=lambda reference: reference.obliqueness)
            centers = dict.fromkeys(entities[reference.mention] for reference in ranked)
            context = Context({entity: rank for rank, entity in enumerate(centers)}, ranked, reading.topic)
        return choices

    def _best_reading(
        self, discourse: Discourse, sentence: list[Reference], context: Context, entities: list[int]
    ) -> Reading:
        readings = [Reading()]
        for position, reference in enumerate(sentence):
            if not reference.pronoun:
                readings = [
                    _extended(reading, reference, reference.entity, None, 0, context) for reading in readings
                ]
                continue
            before = sentence[:position]
            candidates = _candidates(discourse, reference, before, context)
            barred = [i for i, other in enumerate(before) if _is_disjoint(discourse, reference, other)]
            readings = [
                extension
                for reading in readings
                for extension in _extensions(reading, reference, candidates, barred, entities, context)
            ]
            readings = sorted(readings, key=lambda reading: self._key(reading, context))[:_MOST_READINGS]
        return min(readings, key=lambda reading: self._key(reading, context))

    def _key(self, reading: Reading, context: Context) -> tuple[int, ...]:
        return *self.ranking(reading, context), reading.dispreference


def _is_disjoint(discourse: Discourse, pronoun: Reference, other: Reference) -> bool:
    return pronoun.form != "reflexive" and discourse.binding(pronoun, other) == "co-argument"


def _candidates(
    discourse: Discourse, pronoun: Reference, before: list[Reference], context: Context
) -> list[int]:
    """This sentence's mentions (Kameyama's extension), then the last one's, each least oblique first."""
    ranked = (*sorted(before, key=lambda other: (other.obliqueness, -other.mention)), *context.references)
    found = [other.mention for other in ranked if may_refer(discourse, pronoun, other)]
    if not found and (further := latest(discourse, pronoun)) is not None:
        return [further]
    return found


def _extensions(
    reading: Reading,
    pronoun: Reference,
    candidates: list[int],
    barred: list[int],
    entities: list[int],
    context: Context,
) -> Iterator[Reading]:
    options: dict[int, int] = {}
    disjoint = {reading.entities[position] for position in barred}
    for mention in candidates:
        entity = entities[mention] if mention < len(entities) else reading.entities[mention - len(entities)]
        if entity not in disjoint and len(options) < _MOST_CANDIDATES:
            options.setdefault(entity, mention)
    for order, (entity, antecedent) in enumerate(options.items()):
        yield _extended(reading, pronoun, entity, antecedent, order, context)
    if not options:
        yield _extended(reading, pronoun, pronoun.mention, None, 0, context)


def _extended(
    reading: Reading, reference: Reference, entity: int, antecedent: int | None, order: int, context: Context
) -> Reading:
    realised = [
        center for center in (reading.topic, entity) if center is not None and center in context.centers
    ]
    return Reading(
        entities=(*reading.entities, entity),
        antecedents=(*reading.antecedents, antecedent),
        topic=min(realised, key=context.centers.__getitem__) if realised else None,
        pronominalised=reading.pronominalised | {entity} if reference.pronoun else reading.pronominalised,
        subjects=reading.subjects | {entity} if reference.role == "subject" else reading.subjects,
        preferred=min(reading.preferred, (reference.obliqueness, entity), key=lambda pair: pair[0]),
        unfamiliar=reading.unfamiliar + (bool(reference.pronoun) and antecedent is None),
        dispreference=reading.dispreference + order,
    )
