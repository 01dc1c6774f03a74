"""What the header of a table's column says about the names below it."""

import re
from collections.abc import Mapping
from typing import NamedTuple, TypeVar

PERSON, ORGANIZATION, PLACE = "person", "organization", "place"

T = TypeVar("T")


class Meaning(NamedTuple):
    """In a row about a `subject` of this type, the cell names a `value` of that type, related by `label`."""

    subject: str
    label: str
    value: str
    value_is_head: bool = False
    is_explicit: bool = True
    """As "Lives in" is and "City" is not."""
    predicate: str | None = None
    """The built-in one, where it says more than the label."""


def _by_header(groups: Mapping[str, T]) -> dict[str, T]:
    return {header: value for headers, value in groups.items() for header in headers.split(", ")}


_LEADS = "ORG-AFF.employment.leader"
_RESIDES = Meaning(PERSON, "GEN-AFF.resident", PLACE, is_explicit=False)
_IS_LOCATED = Meaning(ORGANIZATION, "GEN-AFF.location", PLACE, is_explicit=False)
_IS_SUBSIDIARY = Meaning(ORGANIZATION, "PART-WHOLE.subsidiary", ORGANIZATION)
_IS_PARENT = Meaning(PERSON, "PER-SOC.family.parent", PERSON)
_IS_REGION = Meaning(PLACE, "PART-WHOLE.geographical", PLACE)

MEANINGS: Mapping[str, list[Meaning]] = _by_header(
    {
        "employer, works at, works for, employed by, employed at, workplace": [
            Meaning(PERSON, "ORG-AFF.employment", ORGANIZATION)
        ],
        "company, organization, organisation, org, firm, affiliation, institution, agency": [
            Meaning(PERSON, "ORG-AFF.employment", ORGANIZATION, is_explicit=False)
        ],
        "school, university, college, alma mater, education, studied at": [
            Meaning(PERSON, "ORG-AFF.student", ORGANIZATION, is_explicit=False)
        ],
        "party, political party": [Meaning(PERSON, "ORG-AFF.membership.party", ORGANIZATION)],
        "member of, membership": [Meaning(PERSON, "ORG-AFF.membership", ORGANIZATION)],
        "club, plays for": [Meaning(PERSON, "ORG-AFF.sports", ORGANIZATION)],
        "team": [Meaning(PERSON, "ORG-AFF.membership", ORGANIZATION, is_explicit=False)],
        "ceo, chief executive, chief executive officer, managing director, chair, chairman, chairwoman, "
        "chairperson, president, leader, head, led by, mayor, governor, prime minister": [
            Meaning(ORGANIZATION, _LEADS, PERSON, value_is_head=True),
            Meaning(PLACE, _LEADS, PERSON, value_is_head=True),
        ],
        "cfo, cto, coo, director": [Meaning(ORGANIZATION, "ORG-AFF.employment", PERSON, value_is_head=True)],
        "founder, co founder, cofounder, founded by": [
            Meaning(ORGANIZATION, "ORG-AFF.founder", PERSON, value_is_head=True)
        ],
        "owner, owned by": [
            Meaning(ORGANIZATION, "ORG-AFF.ownership", PERSON, value_is_head=True),
            _IS_SUBSIDIARY,
        ],
        "parent company, parent organization, parent organisation, subsidiary of": [_IS_SUBSIDIARY],
        "subsidiary, subsidiaries": [_IS_SUBSIDIARY._replace(value_is_head=True)],
        "parent": [_IS_PARENT._replace(value_is_head=True), _IS_SUBSIDIARY],
        "father, mother": [_IS_PARENT._replace(value_is_head=True)],
        "child, children, son, daughter": [_IS_PARENT],
        "spouse, wife, husband, married to": [Meaning(PERSON, "PER-SOC.family.spouse", PERSON)],
        "sibling, brother, sister": [Meaning(PERSON, "PER-SOC.family.sibling", PERSON)],
        "manager, line manager, supervisor, reports to": [
            Meaning(PERSON, "PER-SOC.business", PERSON),
            Meaning(ORGANIZATION, _LEADS, PERSON, value_is_head=True, is_explicit=False),
        ],
        "headquarter, hq, head office, headquartered in": [
            Meaning(ORGANIZATION, "GEN-AFF.location.headquarters", PLACE)
        ],
        "residence, place of residence, lives in, home, home city": [
            Meaning(PERSON, "GEN-AFF.resident.residence", PLACE)
        ],
        "birthplace, birth place, place of birth, born in, born, city of birth, country of birth": [
            Meaning(PERSON, "GEN-AFF.resident.birthplace", PLACE)
        ],
        "nationality, citizenship": [Meaning(PERSON, "GEN-AFF.resident.nationality", PLACE)],
        "city, town, hometown, home town, based in, based": [_RESIDES, _IS_LOCATED],
        "country, state, province, county, region, location": [_RESIDES, _IS_LOCATED, _IS_REGION],
        "capital, capital city": [_IS_REGION._replace(value_is_head=True, predicate="capital_of")],
    }
)

SUBJECT_TYPES: Mapping[str, str | None] = _by_header(
    {
        "name, who": None,
        "full name, person, people, employee, staff, staff member, attendee, participant, author, speaker, "
        "player, student, candidate, applicant, researcher, delegate, guest, patient": PERSON,
        "company, organization, organisation, org, firm, institution, agency, business, club": ORGANIZATION,
        "city, town, country, state, province, county, region, place": PLACE,
    }
)
"""Headers under which a row's subject can stand, with its type if they tell it."""

GIVEN_NAME = frozenset({"first name", "firstname", "given name", "forename", "first"})
FAMILY_NAME = frozenset({"last name", "lastname", "family name", "surname", "last"})


def plain_words(header: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", header).lower()))


def normal_header(written: str) -> str:
    """As the tables above spell it, if they know it."""
    words = plain_words(written.replace("(s)", "")).removeprefix("current ")
    spellings = (words, words.removesuffix("s"), words.removesuffix(" name"), words.removesuffix(" s name"))
    return next(filter(is_known, spellings), words)


def is_known(header: str) -> bool:
    return header in MEANINGS or header in SUBJECT_TYPES


def types_under(header: str) -> set[str]:
    types = {meaning.value for meaning in MEANINGS.get(header, ())}
    return types or set(filter(None, [SUBJECT_TYPES.get(header)]))
