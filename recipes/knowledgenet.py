"""KnowledgeNet. Each passage was checked for some of its properties, and is exhaustive for those alone."""

import re
import zipfile
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from recipes.fact_labels import readings
from relatum._core.document import Span

TEST_FOLD = 4


class Property(NamedTuple):
    labels: tuple[str, ...]
    """Any of these states it."""
    head_type: str | None
    tail_type: str | None
    subject_is_head: bool = True


PROPERTIES: Mapping[str, Property] = {
    "EMPLOYEE_OR_MEMBER_OF": Property(
        ("ORG-AFF.employment", "ORG-AFF.employment.leader", "ORG-AFF.membership", "ORG-AFF.sports"),
        "person",
        "organization",
    ),
    "CEO": Property(("ORG-AFF.employment.leader",), "person", "organization", subject_is_head=False),
    "FOUNDED_BY": Property(("ORG-AFF.founder",), None, "organization", subject_is_head=False),
    "EDUCATED_AT": Property(("ORG-AFF.student",), "person", "organization"),
    "POLITICAL_AFFILIATION": Property(("ORG-AFF.membership.party",), "person", None),
    "NATIONALITY": Property(("GEN-AFF.resident.nationality",), "person", "place"),
    "PLACE_OF_RESIDENCE": Property(("GEN-AFF.resident.residence",), "person", "place"),
    "PLACE_OF_BIRTH": Property(("GEN-AFF.resident.birthplace",), "person", "place"),
    "HEADQUARTERS": Property(("GEN-AFF.location.headquarters",), "organization", "place"),
    "SUBSIDIARY_OF": Property(("PART-WHOLE.subsidiary",), "organization", "organization"),
    "SPOUSE": Property(("PER-SOC.family.spouse",), "person", "person"),
    "CHILD_OF": Property(("PER-SOC.family.parent",), "person", "person", subject_is_head=False),
}
READINGS = readings(
    {
        "EMPLOYEE_OR_MEMBER_OF": "works_for leads! member_of plays_for; founded owns",
        "CEO": "leads",
        "FOUNDED_BY": "founded; works_for leads member_of subsidiary_of",
        "EDUCATED_AT": "studied_at; plays_for",
        "POLITICAL_AFFILIATION": "member_of leads!; works_for",
        "NATIONALITY": "citizen_of; born_in lives_in works_for plays_for leads",
        "PLACE_OF_RESIDENCE": "lives_in!; born_in died_in visited citizen_of works_for leads",
        "PLACE_OF_BIRTH": "born_in; citizen_of",
        "HEADQUARTERS": "based_in; located_in operates_in",
        "SUBSIDIARY_OF": "subsidiary_of part_of ~acquired!; owns has_stake_in",
        "SPOUSE": "spouse_of",
        "CHILD_OF": "parent_of",
    }
)
"""From head to tail."""
SETTLES: Mapping[str, tuple[str, ...]] = {
    "EMPLOYEE_OR_MEMBER_OF": ("works_for", "plays_for"),
    "FOUNDED_BY": ("founded",),
    "EDUCATED_AT": ("studied_at",),
    "NATIONALITY": ("citizen_of",),
    "PLACE_OF_RESIDENCE": ("lives_in",),
    "PLACE_OF_BIRTH": ("born_in",),
    "HEADQUARTERS": ("based_in",),
    "SUBSIDIARY_OF": ("subsidiary_of",),
    "SPOUSE": ("spouse_of",),
    "CHILD_OF": ("parent_of",),
}
"""The predicates that a check for a property would have found. One for CEOs misses other leaders."""


class Statement(NamedTuple):
    """The spans count characters of the passage."""

    head: Span
    property: str
    tail: Span


@dataclass(frozen=True)
class Passage:
    fold: int
    document: str
    text: str
    checked: set[str] = field(default_factory=set)
    """Of `PROPERTIES`, so without those for dates."""
    triples: list[Statement] = field(default_factory=list)


def read_passages(data: Path) -> list[Passage]:
    passages: dict[tuple[str, str], Passage] = {}
    for fold, document, start, _, *offsets, name, text in _rows(data):
        passage = passages.setdefault((document, start), Passage(int(fold), document, text))
        if name in PROPERTIES:
            passage.checked.add(name)
            if "-" not in offsets:
                local = [int(offset) - int(start) for offset in offsets]
                subject, obj = Span(*local[:2]), Span(*local[2:])
                head, tail = (subject, obj) if PROPERTIES[name].subject_is_head else (obj, subject)
                passage.triples.append(Statement(head, name, tail))
    return list(passages.values())


def _rows(data: Path) -> Iterator[list[str]]:
    with zipfile.ZipFile(data / "relations/knowledgenet/human_readable-v10-notest.zip") as archive:
        page = archive.read("human_readable-v10-notest.html").decode()
    for line in page.split("\n"):
        if line.startswith("<tr><td"):
            *cells, passage = re.findall(r"<td[^>]*>(.*?)</td>", line)
            yield [*cells, re.sub(r"</?(?:p|span|a)(?: [^>]*)?>", "", passage).removeprefix(" ")]
