"""The members of a group: of "Ana and Tom", and of "they" for two who were named apart."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from relatum._analysis.analysis import Analysis
from relatum._analysis.names import mention_kinds
from relatum._core.arrays import Ints
from relatum._coref.corrections import Correction
from relatum._coref.mixture import Mixture
from relatum._text.agreement import Pronoun

_PAIR = re.compile(r"(both|the two)( [a-z]+s| men| women)?|the (pair|couple|duo)|both of them")
_SENTENCES_BACK = 2
_MEMBER_KINDS = ("person", "organization")
_MODIFIERS = ("compound", "nmod:poss", "amod")
_LEAST_PROBABILITY = 0.5


class Group(NamedTuple):
    mention: int
    members: tuple[int, ...]
    """A mention of each."""
    probability: float | None
    """None for a coordination, which spells its members out."""


def find_groups(analysis: Analysis, labels: Ints, mixture: Mixture) -> list[Group]:
    return [*_coordinations(analysis), *_split_antecedents(analysis, labels, mixture)]


def plurals_for_pairs(analysis: Analysis, labels: Ints) -> Iterator[Correction]:
    """A "they" that went to one of two named people is both, unless that one is known as "they"."""
    mentions, kinds = analysis.mentions, mention_kinds(analysis).tolist()
    called_they: set[int] = set()
    detached: dict[int, int] = {}
    for mention, label in enumerate(labels.tolist()):
        if mentions.pronouns[mention] != Pronoun.THEY:
            detached.pop(label, None)
        elif label in detached:
            yield Correction(mention, detached[label], 1.0, "group")
        elif label not in called_they:
            members = _two_before(analysis, labels, mention, kinds) if label != mention else ()
            named = all(mentions.is_name[each] and kinds[each] == "person" for each in members)
            if named and label in labels[list(members)]:
                detached[label] = mention
                yield Correction(mention, None, 1.0, "group")
            else:
                called_they.add(label)


def _coordinations(analysis: Analysis) -> Iterator[Group]:
    mentions, parse = analysis.mentions, analysis.parse
    heads = mentions.phrases.heads.tolist()
    single = {head: index for index, head in enumerate(heads) if not mentions.wordings[index].coordinated}
    for index, wording in enumerate(mentions.wordings):
        if wording.coordinated:
            head, words = heads[index], range(*mentions.phrases.span(index))
            conjuncts = [
                each for each in words if parse.governors[each] == head and parse.dependencies[each] == "conj"
            ]
            joined = any(analysis.words.forms[each].lower() in ("and", "&") for each in words)
            if joined and all(each in single for each in (head, *conjuncts)):
                yield Group(index, tuple(single[each] for each in (head, *conjuncts)), None)


def _split_antecedents(analysis: Analysis, labels: Ints, mixture: Mixture) -> Iterator[Group]:
    """A plural that has no antecedent stands for the two of a kind just before it, if there are just two."""
    mentions, forms, kinds = analysis.mentions, analysis.words.forms, mention_kinds(analysis).tolist()
    firsts: dict[int, int] = {}
    for mention, (label, wording) in enumerate(zip(labels.tolist(), mentions.wordings, strict=True)):
        if firsts.setdefault(label, mention) != mention or wording.form == "name":
            continue
        is_they = mentions.pronouns[mention] == Pronoun.THEY
        if not is_they and not _PAIR.fullmatch(
            " ".join(forms[slice(*mentions.phrases.span(mention))]).lower()
        ):
            continue
        members = _two_before(analysis, labels, mention, kinds)
        if members and (kinds[mention] == kinds[members[0]] or (is_they and kinds[mention] in _MEMBER_KINDS)):
            # The mixture has no expert for a group, so it shares its probability among the members and "new".
            shares = mixture.entity_probabilities(mention, labels)
            probability = shares[mention] + sum(shares.get(labels.item(each), 0.0) for each in members)
            if probability >= _LEAST_PROBABILITY:
                yield Group(mention, members, min(probability, 1.0))


def _two_before(analysis: Analysis, labels: Ints, anaphor: int, kinds: Sequence[str]) -> tuple[int, ...]:
    """Sentence by sentence backwards, until two people or else two organisations have been seen."""
    mentions, parse, heads = analysis.mentions, analysis.parse, analysis.mentions.phrases.heads
    sentence, earlier = parse.sentence_of.item(heads[anaphor]), anaphor - 1
    seen: dict[str, dict[int, int]] = {kind: {} for kind in _MEMBER_KINDS}
    for current in range(sentence, sentence - _SENTENCES_BACK - 1, -1):
        while earlier >= 0 and parse.sentence_of[heads[earlier]] >= current:
            is_argument = (
                parse.dependencies[heads[earlier]] not in _MODIFIERS and not parse.predicates[heads[earlier]]
            )
            if kinds[earlier] in seen and is_argument and not mentions.wordings[earlier].coordinated:
                seen[kinds[earlier]][labels.item(earlier)] = earlier
            earlier -= 1
        for found in (sorted(each.values()) for each in seen.values() if len(each) > 1):
            third_person = all(mentions.pronouns[each] not in (Pronoun.I, Pronoun.YOU) for each in found)
            return (
                tuple(found)
                if len(found) == 2 and third_person and not mentions.is_plural[found].any()
                else ()
            )
    return ()
