"""The shipped model's relation labels, which read `TYPE.subtype` or `TYPE.subtype.detail`."""

from collections.abc import Collection
from functools import cache

from relatum._core.corpus import Triple, relation_type
from relatum._network.labels import NO_RELATION, Directed, directed

LABELS = (
    "ART.owner",
    "GEN-AFF.location",
    "GEN-AFF.location.headquarters",
    "GEN-AFF.resident",
    "GEN-AFF.resident.birthplace",
    "GEN-AFF.resident.nationality",
    "GEN-AFF.resident.residence",
    "ORG-AFF.employment",
    "ORG-AFF.employment.leader",
    "ORG-AFF.founder",
    "ORG-AFF.membership",
    "ORG-AFF.membership.party",
    "ORG-AFF.ownership",
    "ORG-AFF.sports",
    "ORG-AFF.student",
    "PART-WHOLE.geographical",
    "PART-WHOLE.subsidiary",
    "PER-SOC.business",
    "PER-SOC.family",
    "PER-SOC.family.parent",
    "PER-SOC.family.sibling",
    "PER-SOC.family.spouse",
    "PER-SOC.personal",
    "PHYS.located",
    "PHYS.near",
)

_OUTRANKS = {"ORG-AFF.employment.leader": "GEN-AFF", "PHYS.near": "PART-WHOLE"}


def most_telling(facts: Collection[Triple]) -> list[Triple]:
    """A pair gets one type. Left to choose, a model would call every head of state a citizen."""
    outranked = {(frozenset((head, tail)), _OUTRANKS.get(label)) for head, label, tail in facts}
    return [
        fact
        for fact in facts
        if (frozenset((fact.head, fact.tail)), relation_type(fact.label)) not in outranked
    ]


def with_details(label: str) -> list[str]:
    """A label and those that refine it: what may be meant by a corpus that gives no details."""
    return [each for each in LABELS if each == label or each.startswith(f"{label}.")]


@cache
def anything_but(labels: frozenset[str]) -> frozenset[Directed]:
    """What a pair may be if it is known only not to have these labels."""
    others = (directed(label, reversed=way) for label in set(LABELS) - labels for way in (False, True))
    return frozenset([NO_RELATION, *others])
