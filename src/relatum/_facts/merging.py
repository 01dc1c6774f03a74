"""One fact per subject, predicate, object and status, unless qualifiers conflict."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping
from dataclasses import replace

from relatum._core.document import Fact, Qualifier

_IMPLIED_BY = {
    "works_for": ("leads", "plays_for"),
    "member_of": ("leads", "plays_for"),
    "relative_of": ("spouse_of", "parent_of", "sibling_of"),
    "located_in": ("capital_of", "based_in"),
    "operates_in": ("based_in",),
    "part_of": ("subsidiary_of", "located_in", "capital_of"),
}
_WORDED = ("time", "amount", "role")
"""Qualifiers that their words identify, whatever entity they are mentions of."""


def merged(facts: Iterable[Fact]) -> tuple[Fact, ...]:
    """In the order of their first evidence. Each has the confidence of its surest statement."""
    groups: defaultdict[Hashable, dict[frozenset[tuple[str, str]], list[Fact]]] = defaultdict(dict)
    for fact in sorted(map(_oriented, facts), key=lambda fact: -fact.confidence):
        _add(groups[_key(fact, fact.predicate)], fact)
    kept = (
        _as_one(statements)
        for variants in groups.values()
        for statements in variants.values()
        if not _is_implied(statements, groups)
    )
    return tuple(sorted(kept, key=_position))


def _key(fact: Fact, predicate: str) -> Hashable:
    return fact.subject, predicate, fact.object, fact.status, fact.origin


def _oriented(fact: Fact) -> Fact:
    """A symmetric fact has the earlier entity as its subject."""
    if not fact.symmetric or fact.object is None or fact.subject < fact.object:
        return fact
    evidence = (
        replace(each, subject=each.object, object=each.subject) for each in fact.evidence if each.object
    )
    return replace(fact, subject=fact.object, object=fact.subject, evidence=tuple(evidence))


def _add(variants: dict[frozenset[tuple[str, str]], list[Fact]], fact: Fact) -> None:
    """`variants` has the statements of each distinct fact, under the details that they give between them."""
    details = frozenset(_details(fact))
    match = (
        details if details in variants else next((each for each in variants if _agree(each, details)), None)
    )
    if match is None:
        variants[details] = [fact]
    elif details <= match or (match | details) in variants:
        variants[match].append(fact)
    else:
        variants[match | details] = [*variants.pop(match), fact]


def _details(fact: Fact) -> Iterator[tuple[str, str]]:
    """Only values can conflict: "Monday" may well be "3 May"."""
    for each in fact.qualifiers:
        if each.value:
            yield each.role, each.value
        elif each.role == "item" and fact.object is None:
            yield each.role, each.text.lower()


def _agree(ours: frozenset[tuple[str, str]], theirs: frozenset[tuple[str, str]]) -> bool:
    shared = {role for role, _ in ours} & {role for role, _ in theirs}
    agreed = {role for role, one in ours for its, other in theirs if role == its and _same(role, one, other)}
    return shared == agreed


def _same(role: str, one: str, other: str) -> bool:
    """A year holds its months, and a day without a year may lie in any."""
    if role != "time" or one == other:
        return one == other
    if one.startswith("--") != other.startswith("--"):
        day, date = sorted((one, other))
        return day[2:].startswith(date[5:])
    return one.startswith(other) or other.startswith(one)


def _is_implied(statements: list[Fact], groups: Mapping[Hashable, object]) -> bool:
    """Whether a more specific fact says it all. One with a date of its own says more."""
    fact = statements[0]
    if fact.origin != "built-in" or any(each.role == "time" for one in statements for each in one.qualifiers):
        return False
    ways = [fact]
    if fact.object is not None and fact.symmetric:
        ways.append(replace(fact, subject=fact.object, object=fact.subject))
    return any(_key(way, name) in groups for way in ways for name in _IMPLIED_BY.get(fact.predicate, ()))


def _as_one(statements: list[Fact]) -> Fact:
    """A fact that the writer states anywhere has no source."""
    surest = statements[0]
    qualifiers: dict[Hashable, Qualifier] = {}
    for each in (qualifier for fact in statements for qualifier in fact.qualifiers):
        identity = each.value or (
            each.text.lower() if each.role in _WORDED or each.entity is None else each.entity
        )
        qualifiers.setdefault((each.role, identity), each)
    evidence = dict.fromkeys(each for fact in statements for each in fact.evidence)
    return replace(
        surest,
        source=None if any(fact.source is None for fact in statements) else surest.source,
        qualifiers=tuple(sorted(qualifiers.values(), key=lambda qualifier: qualifier.start)),
        evidence=tuple(sorted(evidence, key=lambda each: (each.sentence, each.subject))),
    )


def _position(fact: Fact) -> tuple[object, ...]:
    first = fact.evidence[0]
    return first.sentence.end, first.predicate or first.subject, first.subject, first.object or first.subject
