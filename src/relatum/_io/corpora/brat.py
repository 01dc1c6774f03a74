"""Reading brat's stand-off format: `ID.ann` over `ID.txt`."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import combinations, product
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

from relatum._core.corpus import AnnotatedText
from relatum._core.document import Span
from relatum._core.errors import InputError
from relatum._core.predicates import BUILT_IN, ace_relation
from relatum._io.corpora.conversion import UNTYPED
from relatum._io.corpora.standoff import (
    Link,
    Marked,
    as_counted,
    check_extent,
    from_characters,
    has_gap,
    is_quote_of,
    passage_at,
    whole_of,
)
from relatum._io.lines import numbered_lines, read_text
from relatum._io.losses import warn_of

CONFIGURATION = "annotation.conf"
LABEL_SEPARATOR = "__"  # brat allows no full stop in a type
PREDICATES_MARK = "# Written by relatum, whose built-in predicates are read back as ACE relations."

_IDENTITY = re.compile(r"coref\w*|equiv|alias|ident(ity)?|anaphor(a|ic)|same([_-]?as)?", re.IGNORECASE)
_TEXT_BOUND = re.compile(r"(T\S*)\s+(\S+) (\d{1,12} \d{1,12}(?:;\d{1,12} \d{1,12})*)(?:\s(.*))?")
_RELATION = re.compile(r"R\S*\s+(\S+) ([^\s:]+):(\S+) ([^\s:]+):(\S+)\s*")
_EQUIVALENCE = re.compile(r"\*\s+(\S+)((?: \S+)+)\s*")
_EVENT = re.compile(r"(E\S*)\s+[^\s:]+:(\S+).*")
_REMARK = re.compile(r"[AMN#]\S*\t.*")
_RELATIONS_SECTION = re.compile(r"^\[relations\](.*?)(?=^\[|\Z)", re.MULTILINE | re.DOTALL)


class _TextBound(NamedTuple):
    line: int
    type: str
    parts: list[Span]
    quote: str


class _Arc(NamedTuple):
    type: str
    head: str
    tail: str


@dataclass
class _Annotations:
    bounds: dict[str, _TextBound] = field(default_factory=dict)
    arcs: list[_Arc] = field(default_factory=list)
    events: set[str] = field(default_factory=set)
    """The ids of events and of their triggers."""
    losses: Counter[str] = field(default_factory=Counter)

    def add(self, number: int, line: str) -> None:
        if match := _TEXT_BOUND.fullmatch(line):
            if match[1] in self.bounds:
                raise ValueError(f"{match[1]} is defined twice")
            parts = [Span(*map(int, part.split())) for part in match[3].split(";")]
            self.bounds[match[1]] = _TextBound(number, match[2], parts, match[4] or "")
        elif match := _RELATION.fullmatch(line):
            backwards = (match[2], match[4]) == ("Arg2", "Arg1")
            self.arcs.append(_Arc(match[1], *(match.group(5, 3) if backwards else match.group(3, 5))))
        elif match := _EQUIVALENCE.fullmatch(line):
            members = match[2].split()
            pairs = product(members[:1], members) if _is_identity(match[1]) else combinations(members, 2)
            self.arcs += (_Arc(match[1], *pair) for pair in pairs)
        elif match := _EVENT.fullmatch(line):
            self.events.update(match.groups())
            self.losses["events left out"] += 1
        elif _REMARK.fullmatch(line):
            self.losses["attributes, normalisations and notes left out"] += 1
        elif line.strip():
            raise ValueError("expected a brat annotation, such as 'T1<tab>Person 0 3<tab>Ana'")


def read_brat(path: Path) -> Iterator[AnnotatedText]:
    """The document of an `.ann` file. Links with a name such as Coreference join mentions into entities."""
    found = _Annotations()
    for number, line in numbered_lines(path):
        try:
            found.add(number, line)
        except ValueError as error:
            raise InputError(f"{path}:{number}: {error}") from error
    quotes = ((bound.parts, bound.quote) for bound in found.bounds.values())
    text = as_counted(read_text(path.with_suffix(".txt")), quotes)
    bounds = {name: bound for name, bound in found.bounds.items() if name not in found.events}
    for bound in bounds.values():
        _check(bound, text, path)
        found.losses["discontinuous mentions widened over their gaps"] += has_gap(text, bound.parts)
    # Published corpora have links to annotations that were later deleted.
    arcs = [arc for arc in found.arcs if arc.head in bounds and arc.tail in bounds]
    found.losses["links to events or to missing annotations left out"] += len(found.arcs) - len(arcs)

    entity = _entities(bounds, (arc for arc in arcs if _is_identity(arc.type)))
    extent = {name: whole_of(bound.parts) for name, bound in bounds.items()}
    typed = {(extent[name], bound.type) for name, bound in bounds.items()}
    found.losses["further types of one span left out"] += len(typed) - len(set(extent.values()))
    configuration = read_text(file) if (file := path.parent / CONFIGURATION).is_file() else ""
    if PREDICATES_MARK in configuration:
        arcs = list(_under_ace_labels(arcs, bounds, found.losses))
    mentions = [
        Marked(entity[name], extent[name], None if bound.type == UNTYPED else bound.type)
        for name, bound in bounds.items()
    ]
    links = [
        Link(entity[head], kind.replace(LABEL_SEPARATOR, "."), entity[tail], (extent[head], extent[tail]))
        for kind, head, tail in arcs
        if not _is_identity(kind)
    ]
    warn_of(found.losses, path)
    has_relations = links or _declares_relations(configuration)
    yield from_characters(unquote(path.stem), text, mentions, links if has_relations else None)


def _is_identity(kind: str) -> bool:
    return bool(_IDENTITY.fullmatch(kind))


def _check(bound: _TextBound, text: str, path: Path) -> None:
    try:
        check_extent(text, whole_of(bound.parts))
        if not is_quote_of(bound.quote, passage := passage_at(text, bound.parts)):
            raise ValueError(f"the text has {passage[:60]!r} at these offsets, not {bound.quote[:60]!r}")
    except ValueError as error:
        raise InputError(f"{path}:{bound.line}: {error}; has the .txt file been edited?") from error


def _entities(names: Iterable[str], identities: Iterable[_Arc]) -> dict[str, str]:
    from scipy.cluster.hierarchy import DisjointSet  # slow to import

    groups = DisjointSet(names)
    for arc in identities:
        groups.merge(arc.head, arc.tail)
    return {name: groups[name] for name in groups}


def _under_ace_labels(
    arcs: Iterable[_Arc], bounds: Mapping[str, _TextBound], losses: Counter[str]
) -> Iterator[_Arc]:
    """As in a result's `relations`, which is what models are scored and trained on."""
    for arc in arcs:
        head, tail = bounds[arc.head], bounds[arc.tail]
        if (predicate := arc.type.removeprefix("former_")) not in BUILT_IN:
            yield arc
        elif found := ace_relation(predicate, head.type, tail.type):
            yield _Arc(found.label, *((arc.tail, arc.head) if found.reversed else (arc.head, arc.tail)))
        else:
            losses["built-in predicates that have no ACE label left out"] += 1


def _declares_relations(configuration: str) -> bool:
    """Then a document without relations is labelled as having none."""
    section = _RELATIONS_SECTION.search(configuration)
    kinds = re.findall(r"^\w\S*", section[1], re.MULTILINE) if section else []
    return not all(map(_is_identity, kinds))
