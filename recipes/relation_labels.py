"""The shipped model's relation labels, which read `TYPE.subtype` or `TYPE.subtype.detail`."""

from functools import cache

from relatum._analysis.labels import NO_RELATION, Directed, directed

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


def with_details(label: str) -> list[str]:
    """A label and those that refine it: what may be meant by a corpus that gives no details."""
    return [each for each in LABELS if each == label or each.startswith(f"{label}.")]


@cache
def anything_but(labels: frozenset[str]) -> frozenset[Directed]:
    """What a pair may be if it is known only not to have these labels."""
    others = (directed(label, reversed=way) for label in set(LABELS) - labels for way in (False, True))
    return frozenset([NO_RELATION, *others])
