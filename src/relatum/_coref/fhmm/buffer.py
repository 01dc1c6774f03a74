"""The buffer of recent entities that both factorial HMMs carry in their hidden state."""

from collections.abc import Sequence
from typing import NamedTuple

from relatum._coref.discourse import GENDER_FIRMNESS, THIRD_PERSON, UNKNOWN, Reference

ABSENT = 9
"""The obliqueness of an entity in a sentence that does not mention it."""

_MOST_COUNTED = 4
_MENTIONS_REMEMBERED = 3
_SENTENCES_REMEMBERED = 3


class Entry(NamedTuple):
    entity: int
    mention: int
    """The latest."""
    form: str
    gender: str
    number: str
    type: str
    pronoun: str
    """The latest that was used for the entity."""
    mentions: int
    sentence: int
    obliqueness: int
    """The least in `sentence`."""
    obliqueness_before: int
    """The least in the sentence before that."""
    topic: bool
    """Whether it is the topic of `sentence`, so far."""
    topic_before: bool
    noun: int | None
    """The latest name or description."""
    anaphor: int | None
    """The latest third-person pronoun."""
    recent: tuple[int, ...]
    """The latest few of either kind, newest first."""

    def latest_for(self, pronoun: Reference) -> int:
        """A speaker's "I" is a poor guide to who "she" is."""
        return self.recent[0] if self.recent and pronoun.pronoun in THIRD_PERSON else self.mention

    def antecedents(self, pronoun: Reference, references: Sequence[Reference]) -> list[int]:
        """The mentions that a pronoun may take up, newest first."""
        if not self.recent or pronoun.pronoun not in THIRD_PERSON:
            return [self.mention]
        earliest = pronoun.sentence - _SENTENCES_REMEMBERED
        near = (each for each in self.recent if references[each].sentence >= earliest)
        latest = (each for each in (self.noun, self.anaphor) if each is not None)
        return sorted({*near, *latest}, reverse=True)

    def seen_from(self, sentence: int) -> tuple[int, bool]:
        """The entity's obliqueness in the sentence before this one, and whether it was the topic there."""
        if self.sentence == sentence:
            return self.obliqueness_before, self.topic_before
        return (self.obliqueness, self.topic) if self.sentence == sentence - 1 else (ABSENT, False)


Buffer = tuple[Entry, ...]
"""Newest first."""


def mention(buffer: Buffer, reference: Reference, entity: int, size: int) -> Buffer:
    """The operations `old` and `new`: bring the entity to the front, or push it and drop the oldest."""
    for position, entry in enumerate(buffer):
        if entry.entity == entity:
            rest = buffer[:position] + buffer[position + 1 :]
            break
    else:
        return (opened(reference, entity), *buffer[: size - 1])

    same_sentence = entry.sentence == reference.sentence
    before, topic_before = entry.seen_from(reference.sentence)
    topic = would_be_topic(buffer, entry, reference.sentence)
    if topic:
        rest = tuple(
            o._replace(topic=False) if o.topic and o.sentence == reference.sentence else o for o in rest
        )
    # Attributes stay with the entity: "she" settles a surgeon's gender, and "they" leaves one person one.
    firmer = GENDER_FIRMNESS[reference.gender] > GENDER_FIRMNESS[entry.gender]
    front = Entry(
        entity=entity,
        mention=reference.mention,
        form=reference.form,
        gender=reference.gender if firmer else entry.gender,
        number=reference.number if entry.number == UNKNOWN else entry.number,
        type=reference.type if entry.type == UNKNOWN else entry.type,
        pronoun=reference.pronoun or entry.pronoun,
        mentions=min(entry.mentions + 1, _MOST_COUNTED),
        sentence=reference.sentence,
        obliqueness=min(entry.obliqueness if same_sentence else ABSENT, reference.obliqueness),
        obliqueness_before=before,
        topic=topic,
        topic_before=topic_before,
        noun=entry.noun if reference.pronoun else reference.mention,
        anaphor=reference.mention if reference.pronoun in THIRD_PERSON else entry.anaphor,
        recent=_remembered(reference, entry.recent),
    )
    return (front, *rest)


def opened(reference: Reference, entity: int) -> Entry:
    return Entry(
        entity=entity,
        mention=reference.mention,
        form=reference.form,
        gender=reference.gender,
        number=reference.number,
        type=reference.type,
        pronoun=reference.pronoun,
        mentions=1,
        sentence=reference.sentence,
        obliqueness=reference.obliqueness,
        obliqueness_before=ABSENT,
        topic=False,
        topic_before=False,
        noun=None if reference.pronoun else reference.mention,
        anaphor=reference.mention if reference.pronoun in THIRD_PERSON else None,
        recent=_remembered(reference, ()),
    )


def _remembered(reference: Reference, earlier: tuple[int, ...]) -> tuple[int, ...]:
    if reference.pronoun and reference.pronoun not in THIRD_PERSON:
        return earlier
    return (reference.mention, *earlier[: _MENTIONS_REMEMBERED - 1])


def would_be_topic(buffer: Buffer, entry: Entry, sentence: int) -> bool:
    """Definition 1, left to right: of the entities in this sentence and the last, the least oblique there."""
    before, _ = entry.seen_from(sentence)
    if before == ABSENT:
        return False
    for other in buffer:
        if other.sentence != sentence:
            break
        if other.topic:
            return other is entry or before < other.obliqueness_before
    return True


def contradicts(entry: Entry, pronoun: Reference) -> bool:
    """Whether one is "he" and the other "she"."""
    return {entry.gender, pronoun.gender} == {"he", "she"}
