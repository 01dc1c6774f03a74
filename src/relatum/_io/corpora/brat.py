"""brat's stand-off format: `ID.ann` over `ID.txt`."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import combinations, count, product
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

from relatum._core.corpus import AnnotatedText, FactMention, extent_of
from relatum._core.document import Span
from relatum._core.errors import InputError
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
from relatum._io.losses import altered, warn_of

CONFIGURATION = "annotation.conf"

_COREFERENCE = "Coreference"
_IDENTITY = re.compile(r"coref\w*|equiv|alias|ident(ity)?|anaphor(a|ic)|same([_-]?as)?", re.IGNORECASE)
_LABEL_SEPARATOR = "__"  # brat allows no full stop in a type
_TEXT_BOUND = re.compile(r"(T\S*)\s+(\S+) (\d{1,12} \d{1,12}(?:;\d{1,12} \d{1,12})*)(?:\s(.*))?")
_RELATION = re.compile(r"R\S*\s+(\S+) ([^\s:]+):(\S+) ([^\s:]+):(\S+)\s*")
_EQUIVALENCE = re.compile(r"\*\s+(\S+)((?: \S+)+)\s*")
_EVENT = re.compile(r"(E\S*)\s+[^\s:]+:(\S+).*")
_REMARK = re.compile(r"[AMN#]\S*\t.*")
_RELATIONS_SECTION = re.compile(r"^\[relations\](.*?)(?=^\[|\Z)", re.MULTILINE | re.DOTALL)
_WITHIN_LINE = re.compile(r"\S+(?: +\S+)*")
_MAX_NAME_BYTES = 200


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
    mentions = [
        Marked(entity[name], extent[name], None if bound.type == UNTYPED else bound.type)
        for name, bound in bounds.items()
    ]
    links = [
        Link(entity[head], kind.replace(_LABEL_SEPARATOR, "."), entity[tail], (extent[head], extent[tail]))
        for kind, head, tail in arcs
        if not _is_identity(kind)
    ]
    warn_of(found.losses, path)
    has_relations = links or _declares_relations(path.parent / CONFIGURATION)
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


def _declares_relations(configuration: Path) -> bool:
    """Then a document without relations is labelled as having none."""
    section = configuration.is_file() and _RELATIONS_SECTION.search(read_text(configuration))
    kinds = re.findall(r"^\w\S*", section[1], re.MULTILINE) if section else []
    return not all(map(_is_identity, kinds))


def brat_files(texts: Iterable[AnnotatedText], losses: Counter[str]) -> Iterator[tuple[str, str]]:
    """The name and content of each file of a collection."""
    taken: set[str] = set()
    entity_types: set[str] = set()
    relation_types: set[str] = set()

    def declared(name: str, types: set[str]) -> str:
        types.add(written := altered(name, re.sub(r"[\s:,]", "_", name), "type names", losses))
        return written

    for text in texts:
        characters, words = text.spaced()
        lines: list[str] = []
        ids: dict[tuple[int, Span], str] = {}
        for entity, chain in enumerate(text.chains):
            for span in dict.fromkeys(chain):
                ids[entity, span] = f"T{len(ids) + 1}"
                kind = declared(text.types.get(span, UNTYPED), entity_types)
                lines.append(f"{ids[entity, span]}\t{kind} {_place(characters, extent_of(span, words))}")
            if len(members := dict.fromkeys(ids[entity, span] for span in chain)) > 1:
                lines.append(f"*\t{_COREFERENCE} {' '.join(members)}")
        for number, (fact, head, tail) in enumerate(_fact_mentions(text, losses), start=1):
            kind = declared(fact.label.replace(".", _LABEL_SEPARATOR), relation_types)
            lines.append(f"R{number}\t{kind} Arg1:{ids[fact.head, head]} Arg2:{ids[fact.tail, tail]}")
        stem = _file_stem(text.id, taken)
        altered(text.id, unquote(stem), "ids", losses)
        # A reader takes the first U+FEFF for a byte-order mark.
        yield f"{stem}.txt", "\ufeff" * characters.startswith("\ufeff") + characters
        yield f"{stem}.ann", "".join(f"{line}\n" for line in lines)
    yield CONFIGURATION, _configuration(sorted(entity_types or {UNTYPED}), sorted(relation_types))


def _place(text: str, extent: Span) -> str:
    """An annotation is one line, so a mention over several is written in parts."""
    parts = [Span(*part.span()) for part in _WITHIN_LINE.finditer(text, *extent)]
    if not parts:
        raise InputError(f"the mention at characters {extent.start} to {extent.end} is only white space")
    return f"{';'.join(f'{start} {end}' for start, end in parts)}\t{passage_at(text, parts)}"


def _fact_mentions(text: AnnotatedText, losses: Counter[str]) -> Iterator[FactMention]:
    yield from text.fact_mentions
    for fact in sorted({*(text.facts or ())} - {stated.fact for stated in text.fact_mentions}):
        losses["relations between entities, drawn between their nearest mentions"] += 1
        pairs = product(text.chains[fact.head], text.chains[fact.tail])
        yield FactMention(fact, *min(pairs, key=lambda pair: abs(pair[0].start - pair[1].start)))


def _file_stem(name: str, taken: set[str]) -> str:
    """A plain, visible file name that is new even where letter case is ignored."""
    escaped = re.sub(
        r"^\.|[^\w.-]", lambda match: "%" + match[0].encode(errors="replace").hex("%").upper(), name
    )
    stem = base = escaped.encode()[:_MAX_NAME_BYTES].decode(errors="ignore") or "_"
    copies = count(2)
    while stem.casefold() in taken:
        stem = f"{base}~{next(copies)}"
    taken.add(stem.casefold())
    return stem


def _configuration(entity_types: Sequence[str], relation_types: Sequence[str]) -> str:
    arguments = "Arg1:<ENTITY>, Arg2:<ENTITY>"
    lines = [
        "[entities]",
        *entity_types,
        "[relations]",
        f"<OVERLAP>\t{arguments}, <OVL-TYPE>:<ANY>",
        f"{_COREFERENCE}\t{arguments}, <REL-TYPE>:symmetric-transitive",
        *(f"{kind}\t{arguments}" for kind in relation_types),
        "[events]",
        "[attributes]",
    ]
    return "".join(f"{line}\n" for line in lines)
