"""The members of a group: of "Ana and Tom", and of "they" for those who were named apart."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import takewhile
from typing import NamedTuple

from relatum._analysis.analysis import Analysis
from relatum._analysis.names import mention_kinds
from relatum._analysis.syntax import Parse
from relatum._core.arrays import Ints
from relatum._coref.corrections import Correction
from relatum._coref.mixture import Mixture
from relatum._text.agreement import Pronoun

_COUNTED = re.compile(
    r"(?:the |all )?(both|two|three|four|five|pair|couple|duo|trio)(?: [a-z]+s| men| women| of them)?"
)
_COUNTS = dict.fromkeys(("both", "two", "pair", "couple", "duo"), 2) | {
    "three": 3,
    "trio": 3,
    "four": 4,
    "five": 5,
}
_SENTENCES_BACK = 3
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


def member_entities(
    groups: Sequence[Group], entity_of: Mapping[int, int]
) -> Iterator[tuple[int, tuple[int, ...]]]:
    """Of each group all of whose members are entities."""
    for mention, members, _ in groups:
        if all(each in entity_of for each in (mention, *members)):
            ids = tuple(dict.fromkeys(entity_of[each] for each in members))
            if len(ids) > 1 and entity_of[mention] not in ids:
                yield entity_of[mention], ids


def plurals_for_pairs(analysis: Analysis, labels: Ints) -> Iterator[Correction]:
    """A "they" that went to one of those just named is all of them, unless that one is known as "they"."""
    mentions, kinds = analysis.mentions, mention_kinds(analysis).tolist()
    called_they: set[int] = set()
    detached: dict[int, int] = {}
    for mention, label in enumerate(labels.tolist()):
        if mentions.pronouns.item(mention) != Pronoun.THEY:
            detached.pop(label, None)
        elif label in detached:
            yield Correction(mention, detached[label], 1.0, "group")
        elif label not in called_they:
            members = _just_before(analysis, labels, mention, kinds) if label != mention else ()
            named = all(mentions.is_name[each] and kinds[each] == "person" for each in members)
            if named and (label in labels[list(members)] or _is_said_of(analysis, label, members)):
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
    """A plural that has no antecedent stands for those of a kind just before it."""
    mentions, forms, kinds = analysis.mentions, analysis.words.forms, mention_kinds(analysis).tolist()
    firsts: dict[int, int] = {}
    for mention, (label, wording) in enumerate(zip(labels.tolist(), mentions.wordings, strict=True)):
        if firsts.setdefault(label, mention) != mention or wording.form == "name":
            continue
        is_they = mentions.pronouns.item(mention) == Pronoun.THEY
        words = " ".join(forms[slice(*mentions.phrases.span(mention))]).lower()
        counted = _COUNTED.fullmatch(words) if words.startswith(("the ", "all ", "both")) else None
        if not is_they and not counted:
            continue
        members = _just_before(analysis, labels, mention, kinds, _COUNTS[counted[1]] if counted else None)
        if members and (kinds[mention] == kinds[members[0]] or (is_they and kinds[mention] in _MEMBER_KINDS)):
            # The mixture has no expert for a group, so it shares its probability among the members and "new".
            shares = mixture.entity_probabilities(mention, labels)
            own = {mention, *labels[list(members)].tolist()}
            probability = sum(
                share
                for label, share in shares.items()
                if label in own or _is_said_of(analysis, label, members)
            )
            if probability >= _LEAST_PROBABILITY:
                yield Group(mention, members, min(probability, 1.0))


def _is_said_of(analysis: Analysis, mention: int, members: Sequence[int]) -> bool:
    """Such as "doctors" in "Ana and Tom are doctors"."""
    parse, heads = analysis.parse, analysis.mentions.phrases.heads
    head = heads[mention]
    return bool(members and parse.predicates[head] and parse.governors[heads[members[0]]] == head)


def _just_before(
    analysis: Analysis, labels: Ints, anaphor: int, kinds: Sequence[str], count: int | None = None
) -> tuple[int, ...]:
    """Sentence by sentence backwards, until enough people or else organisations have been seen.

    Without a `count`, "they" after three may be any two, unless each is the subject of a clause of its own.
    """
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
        for found in (sorted(each.values()) for each in seen.values() if len(each) >= (count or 2)):
            subjects = all(_is_subject(parse, heads[each]) for each in found)
            if not count and subjects and _follows_subject(analysis, labels, found, earlier, kinds):
                continue
            third_person = all(mentions.pronouns[each] not in (Pronoun.I, Pronoun.YOU) for each in found)
            fits = len(found) == (count or 2) or (subjects and not count)
            return tuple(found) if fits and third_person and not mentions.is_plural[found].any() else ()
    return ()


def _is_subject(parse: Parse, head: int) -> bool:
    first = parse.governors[head] if parse.dependencies[head] == "conj" else head
    return bool(parse.dependencies[first].startswith("nsubj"))


def _follows_subject(
    analysis: Analysis, labels: Ints, found: Sequence[int], earlier: int, kinds: Sequence[str]
) -> bool:
    """Whether the sentence before theirs has a further name of their kind as its subject."""
    parse, heads = analysis.parse, analysis.mentions.phrases.heads
    before = parse.sentence_of[heads[found[0]]] - 1
    mentions = takewhile(lambda each: parse.sentence_of[heads[each]] == before, range(earlier, -1, -1))
    return any(
        parse.dependencies[heads[each]].startswith("nsubj")
        and analysis.mentions.is_name[each]
        and kinds[each] == kinds[found[0]]
        and labels[each] not in labels[list(found)]
        for each in mentions
    )
