"""Which mentions stand for the people who are talking."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple, Self

import numpy as np

from relatum._analysis.names import proper_names
from relatum._core.arrays import Bools, Ints, is_among
from relatum._core.known import KnownEntity
from relatum._names.known import KnownEntities
from relatum._names.matching import Match, match
from relatum._names.parsing import parse_name
from relatum._text.agreement import Pronoun
from relatum._text.words import Utterance

if TYPE_CHECKING:
    from relatum._analysis.analysis import Analysis

NOBODY = -1

_OTHERS = (Pronoun.YOU, Pronoun.HE, Pronoun.SHE, Pronoun.IT, Pronoun.THEY)
_ARGUMENTS = ("nsubj", "nsubj:pass", "obj", "iobj", "obl", "nmod", "nmod:poss")


class Identities(NamedTuple):
    """What is known for sure, per mention, as the number of an individual or NOBODY."""

    known: Ints
    """Who it is. Mentions of one individual share an entity, and those of two never do."""
    excluded: Ints
    """Who it cannot be."""
    named: tuple[int, ...] = ()
    """Individuals who have a name outside the text, and so take no other."""

    @classmethod
    def unknown(cls, mentions: int) -> Self:
        return cls(np.full(mentions, NOBODY), np.full(mentions, NOBODY))


def identify_speakers(analysis: "Analysis", labels: Sequence[str]) -> Identities:
    """The individuals are the indices of `labels`, which may hold people who do not speak in this text."""
    mentions, turns = analysis.mentions, analysis.words.turns
    if not turns:
        return Identities.unknown(len(mentions))
    numbers = {label: number for number, label in enumerate(labels)}
    speakers = np.array([numbers.get(turn.speaker or "", NOBODY) for turn in turns])
    heads = mentions.phrases.heads
    turn_of = np.searchsorted([turn.words.end for turn in turns], heads, side="right")
    quoted = np.concatenate([_in_quotation(analysis.lexemes.quotes, turn) for turn in turns])
    pronouns = np.where((mentions.forms == "pronoun") & ~quoted[heads], mentions.pronouns, Pronoun.NONE)

    known = np.where(pronouns == Pronoun.I, speakers[turn_of], NOBODY)
    by_name = KnownEntities(KnownEntity(label, label) for label in labels)
    is_other = is_among(pronouns, _OTHERS)
    for mention, name in proper_names(analysis).items():
        known[mention] = numbers.get(by_name.key_of(name) or "", NOBODY)
        # Speakers give their own names as predicates, and do not speak of themselves by them.
        if analysis.parse.dependencies[heads[mention]] in _ARGUMENTS and not quoted[heads[mention]]:
            label = parse_name(turns[turn_of[mention]].speaker or "", personal=True)
            is_other[mention] = known[mention] == NOBODY and match(name, label) < Match.VARIANT

    sentences = analysis.parse.sentence_of[heads]
    vocatives = mentions.is_name & (analysis.parse.dependencies[heads] == "vocative")
    called = dict(zip(sentences[vocatives].tolist(), known[vocatives].tolist(), strict=True))
    addressees = turn_addressees(speakers.tolist(), len(labels))
    for mention in np.flatnonzero(pronouns == Pronoun.YOU).tolist():
        speaker, addressee = speakers[turn_of[mention]], called.get(sentences[mention], NOBODY)
        if not is_plural_you(analysis, heads[mention]):
            known[mention] = addressees[turn_of[mention]] if addressee in (NOBODY, speaker) else addressee
    return Identities(known, np.where(is_other, speakers[turn_of], NOBODY))


def turn_addressees(speakers: list[int], count: int) -> list[int]:
    """For each turn, the other of two speakers; among more, one who speaks both before and after."""
    if count == 2:
        return [NOBODY if speaker == NOBODY else 1 - speaker for speaker in speakers]
    around = zip([NOBODY, *speakers], speakers, [*speakers[1:], NOBODY], strict=False)
    return [before if before == after and speaker != NOBODY else NOBODY for before, speaker, after in around]


def _in_quotation(quotes: Ints, turn: Utterance) -> Bools:
    """For each word of the turn. A mark that is never closed opens no quotation."""
    seen = quotes[slice(*turn.words)].cumsum()
    inside: Bools = (seen % 2 == 1) & (seen < seen[-1])
    return inside


def is_plural_you(analysis: "Analysis", you: int) -> bool:
    word, *following = (form.lower() for form in analysis.words.forms[you : you + 2])
    return word == "yourselves" or not {"all", "both", "two", "guys"}.isdisjoint(following)
