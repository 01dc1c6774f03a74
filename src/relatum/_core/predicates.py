"""The built-in predicates, and how they correspond to ACE's relations."""

from collections.abc import Mapping
from itertools import product
from typing import NamedTuple

from relatum._core.corpus import relation_type


class Predicate(NamedTuple):
    """It reads from left to right: the subject is `parent_of` the object."""

    name: str
    description: str
    subject_types: frozenset[str]
    object_types: frozenset[str]
    ace_label: str | None = None
    """Its usual one, which reads `TYPE.subtype[.detail]`. `ace_relation` knows the exceptions."""
    symmetric: bool = False


class Oriented(NamedTuple):
    """A predicate or an ACE label. If `reversed`, the two ends change places."""

    label: str
    reversed: bool = False


_PERSON, _ORGANIZATION, _PLACE = frozenset({"person"}), frozenset({"organization"}), frozenset({"place"})
_EVENT, _WORK = frozenset({"event"}), frozenset({"object", "abstract"})
_BODY = _ORGANIZATION | _PLACE  # a state is a place that can employ, own and sue
_AGENT = _PERSON | _BODY
_GOODS = _WORK | {"substance"}
_WHOLE = _BODY | _WORK | _EVENT

# fmt: off
_PREDICATES = (
    Predicate("works_for", "The subject is an employee or official of the object.",
              _PERSON, _AGENT, "ORG-AFF.employment"),
    Predicate("leads", "The subject holds the top post of the object.",
              _PERSON, _BODY, "ORG-AFF.employment.leader"),
    Predicate("founded", "The subject founded the object.",
              _AGENT, _BODY, "ORG-AFF.founder"),
    Predicate("member_of", "The subject is a member of the object, such as a party, band, board or alliance.",
              _AGENT, _ORGANIZATION, "ORG-AFF.membership"),
    Predicate("studied_at", "The subject is a student or graduate of the object.",
              _PERSON, _BODY, "ORG-AFF.student"),
    Predicate("plays_for", "The subject is an athlete of the object, a team or a country.",
              _PERSON, _BODY, "ORG-AFF.sports"),
    Predicate("succeeded", "The subject took over the post or place of the object.",
              _AGENT, _AGENT),
    Predicate("spouse_of", "The subject is married to the object.",
              _PERSON, _PERSON, "PER-SOC.family.spouse", symmetric=True),
    Predicate("parent_of", "The subject is the father or mother of the object.",
              _PERSON, _PERSON, "PER-SOC.family.parent"),
    Predicate("sibling_of", "The subject is the brother or sister of the object.",
              _PERSON, _PERSON, "PER-SOC.family.sibling", symmetric=True),
    Predicate("relative_of", "The subject is other kin of the object, such as a cousin or a grandparent.",
              _PERSON, _PERSON, "PER-SOC.family", symmetric=True),
    Predicate("friend_of", "The subject is a friend, lover, ally or confidant of the object.",
              _PERSON, _PERSON, "PER-SOC.personal", symmetric=True),
    Predicate("colleague_of", "The subject works with the object, as a co-worker, aide, lawyer or agent.",
              _PERSON, _PERSON, "PER-SOC.business", symmetric=True),
    Predicate("born_in", "The subject was born in the object.",
              _PERSON, _PLACE, "GEN-AFF.resident.birthplace"),
    Predicate("died_in", "The subject died in the object.",
              _PERSON, _PLACE, "PHYS.located"),
    Predicate("lives_in", "The subject lives in the object.",
              _PERSON, _PLACE, "GEN-AFF.resident.residence"),
    Predicate("citizen_of", "The subject is a citizen of the object, a country.",
              _PERSON, _PLACE, "GEN-AFF.resident.nationality"),
    Predicate("visited", "The subject went to or was at the object, a place.",
              _PERSON, _BODY, "PHYS.located"),
    Predicate("based_in", "The subject, an organisation, has its seat in the object.",
              _ORGANIZATION, _PLACE, "GEN-AFF.location.headquarters"),
    Predicate("operates_in", "The subject has plants, shops or business in the object.",
              _ORGANIZATION, _PLACE, "GEN-AFF.location"),
    Predicate("located_in", "The subject, a place, building or event, lies within the object.",
              _BODY | _EVENT | {"object"}, _PLACE, "PART-WHOLE.geographical"),
    Predicate("capital_of", "The subject is the capital of the object.",
              _PLACE, _PLACE, "PART-WHOLE.geographical"),
    Predicate("near", "The subject lies next to the object, or borders it.",
              _PLACE, _PLACE, "PHYS.near", symmetric=True),
    Predicate("owns", "The subject owns the object.",
              _AGENT, _BODY | _WORK | {"animal"}, "ART.owner"),
    Predicate("has_stake_in", "The subject holds a share of the object, or invests in it.",
              _AGENT, _ORGANIZATION, "ORG-AFF.ownership"),
    Predicate("subsidiary_of", "The subject is a unit or subsidiary of the object, a company.",
              _ORGANIZATION, _ORGANIZATION, "PART-WHOLE.subsidiary"),
    Predicate("acquired", "The subject bought or took over the object.",
              _AGENT, _BODY | _WORK, "ART.owner"),
    Predicate("merged_with", "The subject merged with the object.",
              _BODY, _BODY, symmetric=True),
    Predicate("supplies", "The subject sells goods or services to the object, its customer.",
              _AGENT, _AGENT),
    Predicate("partners_with", "The subject has a partnership or joint venture with the object.",
              _AGENT, _AGENT, symmetric=True),
    Predicate("competes_with", "The subject is a rival of the object.",
              _AGENT | {"object"}, _AGENT | {"object"}, symmetric=True),
    Predicate("produces", "The subject makes or offers the object, a product or service.",
              _BODY, _GOODS | _ORGANIZATION, "ART.owner"),
    Predicate("sued", "The subject brought a lawsuit against the object.",
              _AGENT, _AGENT),
    Predicate("part_of", "The subject is a part of the object.",
              _WHOLE, _WHOLE, "PART-WHOLE.subsidiary"),
    Predicate("created", "The subject wrote, designed, directed, composed, invented or built the object.",
              _PERSON | _ORGANIZATION, _GOODS | _PLACE, "ART.owner"),
    Predicate("won", "The subject won the object, a prize, title, contest, election or contract.",
              _AGENT | _WORK, _WORK | _EVENT),
)
# fmt: on
BUILT_IN: Mapping[str, Predicate] = {predicate.name: predicate for predicate in _PREDICATES}

_AGENTS = ("person", "organization", "place")
ACE_ARGUMENT_TYPES: Mapping[str, list[tuple[str, str]]] = {
    "ART": [*product(_AGENTS, ("object", "place", "abstract")), ("organization", "organization")],
    "GEN-AFF": [("person", "place"), ("organization", "place"), ("person", "organization")],
    "ORG-AFF": [*product(_AGENTS, ("organization",)), ("person", "place")],
    "PART-WHOLE": [*product(_AGENTS[1:], _AGENTS[1:])],
    "PER-SOC": [("person", "person")],
    "PHYS": [("person", "place"), ("place", "place"), ("person", "organization")],
}
"""The types of a head and a tail. A church may be typed as a place or not, and a product as a brand."""

_ACE_EXCEPTIONS: Mapping[tuple[str, str, str], Oriented | None] = {
    # A book or a song is no artifact.
    **{("created", maker, "abstract"): None for maker in _AGENTS},
    ("works_for", "person", "person"): Oriented("PER-SOC.business"),
    ("located_in", "organization", "place"): Oriented("GEN-AFF.location"),
    ("part_of", "place", "place"): Oriented("PART-WHOLE.geographical"),
    ("owns", "person", "organization"): Oriented("ORG-AFF.ownership"),
    ("owns", "place", "organization"): Oriented("ORG-AFF.ownership"),
    ("owns", "organization", "organization"): Oriented("PART-WHOLE.subsidiary", reversed=True),
    ("acquired", "person", "organization"): Oriented("ORG-AFF.ownership"),
    ("acquired", "organization", "organization"): Oriented("PART-WHOLE.subsidiary", reversed=True),
}

# Of several predicates with one label, the first whose types fit.
_FROM_ACE = {
    "ART.owner": ("owns",),
    "GEN-AFF.location": ("based_in", "located_in", "lives_in"),
    "GEN-AFF.location.headquarters": ("based_in",),
    "GEN-AFF.resident": ("lives_in", "member_of", "based_in"),
    "GEN-AFF.resident.birthplace": ("born_in",),
    "GEN-AFF.resident.nationality": ("citizen_of",),
    "GEN-AFF.resident.residence": ("lives_in",),
    "ORG-AFF.employment": ("works_for", "member_of"),
    "ORG-AFF.employment.leader": ("leads",),
    "ORG-AFF.founder": ("founded",),
    "ORG-AFF.membership": ("member_of",),
    "ORG-AFF.membership.party": ("member_of",),
    "ORG-AFF.ownership": ("owns",),
    "ORG-AFF.sports": ("plays_for",),
    "ORG-AFF.student": ("studied_at",),
    "PART-WHOLE.geographical": ("located_in", "part_of"),
    "PART-WHOLE.subsidiary": ("subsidiary_of", "part_of"),
    "PER-SOC.business": ("colleague_of",),
    "PER-SOC.family": ("relative_of",),
    "PER-SOC.family.child": ("parent_of",),
    "PER-SOC.family.parent": ("parent_of",),
    "PER-SOC.family.sibling": ("sibling_of",),
    "PER-SOC.family.spouse": ("spouse_of",),
    "PER-SOC.personal": ("friend_of",),
    "PHYS.located": ("visited", "located_in"),
    "PHYS.near": ("near",),
}


def fits(predicate: Predicate, subject_type: str, object_type: str) -> bool:
    return subject_type in predicate.subject_types and object_type in predicate.object_types


def is_symmetric_predicate(name: str) -> bool:
    return name in BUILT_IN and BUILT_IN[name].symmetric


def ace_relation(predicate: str, subject_type: str, object_type: str) -> Oriented | None:
    """The ACE label of a built-in predicate between entities of these types, if it has one."""
    if (predicate, subject_type, object_type) in _ACE_EXCEPTIONS:
        return _ACE_EXCEPTIONS[predicate, subject_type, object_type]
    label = BUILT_IN[predicate].ace_label
    is_allowed = label and (subject_type, object_type) in ACE_ARGUMENT_TYPES[relation_type(label)]
    return Oriented(label) if label and is_allowed else None


def predicate_of(label: str, head_type: str, tail_type: str) -> Oriented | None:
    """The built-in predicate nearest to an ACE label. None for any other label, such as a user's own."""
    if not (names := _FROM_ACE.get(label)):
        return None
    name = next((name for name in names if fits(BUILT_IN[name], head_type, tail_type)), names[0])
    return Oriented(name, reversed=label == "PER-SOC.family.child")
