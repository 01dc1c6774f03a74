"""What another scheme's label says of the built-in predicates, and what it leaves open."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache
from itertools import combinations, product
from typing import NamedTuple, Self

from recipes.cues import CUED, Cues, cues_in
from relatum._core.corpus import Chain
from relatum._core.document import Span
from relatum._core.predicates import BUILT_IN, fits
from relatum._network.labels import Directed, directed_predicate
from relatum._training.examples import Claim, Example, FactPair

_LASTING = frozenset(
    "founded succeeded born_in died_in visited acquired merged_with sued created won "
    "parent_of sibling_of relative_of near".split()
)
"""Neither what has happened nor kinship becomes `former`."""


class Reading(NamedTuple):
    """A label means one of `predicates`, and says nothing of those that it leaves `open`."""

    predicates: frozenset[Directed]
    needing_cue: frozenset[str]
    """These are meant only in a sentence that has a cue for them, and are otherwise open."""
    open: frozenset[str]

    @classmethod
    def parse(cls, notation: str) -> Self:
        """`a ~b c!; d e` is a, b reversed or, given its cue, c. It leaves d and e open."""
        meant, _, left_open = (part.split() for part in notation.partition(";"))
        names = [name.strip("~!") for name in meant]
        return cls(
            frozenset(
                directed_predicate(name, reversed=marked.startswith("~"))
                for name, marked in zip(names, meant, strict=True)
            ),
            frozenset(name for name, marked in zip(names, meant, strict=True) if marked.endswith("!")),
            frozenset(BUILT_IN[name].name for name in (*names, *left_open)),
        )

    def reversed(self) -> Self:
        turned = (directed_predicate(name, reversed=not way) for name, way in self.predicates)
        return self._replace(predicates=frozenset(turned))

    def unsure(self) -> Self:
        """For a label that may be true of the entities without being stated here."""
        return self._replace(predicates=frozenset())


def readings(notations: Mapping[str, str]) -> dict[str, Reading]:
    """Labels that read alike are separated by "|"."""
    return {label: Reading.parse(text) for labels, text in notations.items() for label in labels.split("|")}


def fact_pair(
    one: Span,
    other: Span,
    stated: Collection[Reading],
    cues: Cues,
    checked: frozenset[str],
    *,
    hedges_labelled: bool = False,
) -> FactPair | None:
    """`stated` reads from `one` to `other`. Had one of `checked` been stated, the corpus would say so.

    Without `hedges_labelled`, its labels are of what holds or held, and it is silent on what is denied.
    """
    is_doubtful = cues.hedged and not hedges_labelled
    if is_doubtful and not stated:
        return None
    claims = tuple(
        Claim(predicates, _statuses(predicates, cues.past, cues.hedged and hedges_labelled))
        for predicates in _disjoint(_meant(reading, cues) for reading in stated)
    )
    left_open = frozenset().union(*(reading.open for reading in stated))
    settled = _settled(checked, cues.predicates, left_open)
    return FactPair(one, other, claims, settled, hedges_labelled=not is_doubtful)


def fact_pairs(
    words: Sequence[str],
    sentence: Span,
    chains: Iterable[tuple[int, Chain]],
    facts: Iterable[tuple[int, Reading, int]],
    checked: frozenset[str],
) -> Iterator[FactPair]:
    """Every pair of the numbered chains' mentions in a sentence, given its (subject, reading, object)."""
    cues = cues_in(words[slice(*sentence)])
    stated: defaultdict[tuple[int, int], list[Reading]] = defaultdict(list)
    for subject, reading, obj in facts:
        stated[subject, obj].append(reading)
        stated[obj, subject].append(reading.reversed())
    present = [(entity, within(sentence, chain)) for entity, chain in chains]
    for (entity, mentions), (other, other_mentions) in combinations([each for each in present if each[1]], 2):
        for spans in product(mentions, other_mentions):
            if pair := fact_pair(*spans, stated[entity, other], cues, checked):
                yield pair


def within(sentence: Span, chain: Chain) -> list[Span]:
    return [span for span in chain if sentence.start <= span.start and span.end <= sentence.end]


_ACE = readings(
    {
        "ART.owner": "owns! produces! created! acquired!; operates_in based_in lives_in subsidiary_of",
        "GEN-AFF.location": "based_in operates_in located_in; part_of",
        "GEN-AFF.location.headquarters": "based_in; located_in",
        "GEN-AFF.resident": "; lives_in citizen_of born_in member_of",
        "GEN-AFF.resident.birthplace": "born_in",
        "GEN-AFF.resident.nationality": "citizen_of",
        "GEN-AFF.resident.residence": "lives_in; visited",
        "ORG-AFF.employment": "works_for leads! member_of; plays_for citizen_of",
        "ORG-AFF.employment.leader": "leads!; works_for citizen_of",
        "ORG-AFF.founder": "founded",
        "ORG-AFF.membership": "member_of; works_for plays_for part_of",
        "ORG-AFF.membership.party": "member_of",
        "ORG-AFF.ownership": "owns has_stake_in! acquired!; subsidiary_of",
        "ORG-AFF.sports": "plays_for leads!; works_for member_of citizen_of",
        "ORG-AFF.student": "studied_at",
        "PART-WHOLE.geographical": "located_in capital_of!; part_of",
        "PART-WHOLE.subsidiary": "subsidiary_of part_of ~acquired!; owns based_in located_in has_stake_in",
        "PER-SOC.business": "colleague_of!; works_for friend_of",
        "PER-SOC.family": "relative_of!",
        "PER-SOC.family.parent": "parent_of!; relative_of",
        "PER-SOC.family.sibling": "sibling_of!",
        "PER-SOC.family.spouse": "spouse_of!",
        "PER-SOC.personal": "friend_of; colleague_of",
        "PHYS.located": "visited died_in! lives_in! located_in; operates_in based_in",
        "PHYS.near": "near!; located_in part_of",
    }
)
_ACE_CHECKED = frozenset(BUILT_IN).difference(
    "succeeded acquired merged_with supplies partners_with competes_with sued part_of created won produces "
    "has_stake_in".split()
)


def with_ace_facts(example: Example, *, detailed: bool = True) -> Example:
    """With what its ACE pairs, which must be exhaustive, say of the built-in predicates.

    Unless they are `detailed`, the labels of one pair that share a subtype are alternatives.
    """
    sentence_at = [sentence for sentence in example.sentences for _ in range(*sentence)]
    cues = cache(lambda sentence: cues_in(example.words[slice(*sentence)]))
    pairs = (
        fact_pair(one, other, _ace_readings(labels, detailed), cues(sentence_at[one.start]), _ACE_CHECKED)
        for one, other, labels in example.pairs
    )
    return replace(example, fact_pairs=tuple(narrowed(pair, example.types) for pair in pairs if pair))


def narrowed(pair: FactPair, types: Mapping[Span, str]) -> FactPair:
    """Without the alternatives that the mentions' types rule out. A claim that has no other is dropped."""
    if not (pair.claims and pair.one in types and pair.other in types):
        return pair
    ends = types[pair.one], types[pair.other]

    def is_possible(predicate: Directed) -> bool:
        return fits(BUILT_IN[predicate.label], *(ends[::-1] if predicate.reversed else ends))

    claims = (
        claim._replace(predicates=frozenset(filter(is_possible, claim.predicates))) for claim in pair.claims
    )
    return pair._replace(claims=tuple(claim for claim in claims if claim.predicates))


@cache
def _ace_readings(labels: frozenset[Directed], detailed: bool) -> tuple[Reading, ...]:
    alternatives: defaultdict[str, list[Reading]] = defaultdict(list)
    for label, is_reversed in sorted(labels):
        reading = _ACE[label].reversed() if is_reversed else _ACE[label]
        alternatives[label if detailed else ".".join(label.split(".")[:2])].append(reading)
    return tuple(
        Reading(*(frozenset().union(*parts) for parts in zip(*group, strict=True)))
        for group in alternatives.values()
    )


def _meant(reading: Reading, cues: Cues) -> frozenset[Directed]:
    unmet = reading.needing_cue - cues.predicates
    return frozenset(predicate for predicate in reading.predicates if predicate.label not in unmet)


def _disjoint(alternatives: Iterable[frozenset[Directed]]) -> list[frozenset[Directed]]:
    """Labels that may mean the same predicate are one statement, such as "employee" and "CEO"."""
    kept: list[frozenset[Directed]] = []
    for predicates in sorted(filter(None, alternatives), key=lambda each: (len(each), sorted(each))):
        if all(predicates.isdisjoint(narrower) for narrower in kept):
            kept.append(predicates)
    return kept


@cache
def _statuses(predicates: frozenset[Directed], is_past: bool, is_hedged: bool) -> frozenset[str]:
    may_have_ended = is_past and any(name not in _LASTING for name, _ in predicates)
    return frozenset(["asserted", *["former"] * may_have_ended, *["possible", "denied"] * is_hedged])


@cache
def _settled(checked: frozenset[str], cued: frozenset[str], left_open: frozenset[str]) -> frozenset[str]:
    return (checked | (CUED - cued)) - left_open
