"""Relations in varied words, and which of them overlap."""

import re
import tomllib
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from recipes.wikidata import reading_of
from relatum._core.document import Span
from relatum._core.predicates import BUILT_IN
from relatum._training.examples import DescribedPair

KEPT_OUT = frozenset(
    # FewRel's validation relations, on which descriptions are scored
    "P177 P364 P2094 P361 P641 P59 P413 P206 P412 P155 P26 P410 P25 P463 P40 P921 "
    # their inverses and synonyms in Wikidata
    "P22 P156 P1365 P1366 P527 P179 P658 P407 P102 P118 P180 P3730 "
    # and among the built-in predicates
    "spouse_of parent_of relative_of member_of part_of succeeded near".split()
)
KEPT_OUT_VERBS = frozenset(
    "cross span bridge traverse follow precede succeed replace marry wed divorce bear birth father mother "
    "parent join belong include contain comprise consist compose constitute border adjoin play sing rank "
    "concern discuss depict cover".split()
)

_FOLDER = Path(__file__).parent / "data"
_VERB = "verb "
_EMPTY_VERBS = frozenset({"be", "have", "do", "get", "let"})
_ALONE = "alone"


class Relation(NamedTuple):
    phrases: Sequence[str]
    inverse_phrases: Sequence[str] = ()
    is_symmetric: bool = False
    overlaps: frozenset[str] = frozenset()


class WrittenRelation(NamedTuple):
    name: str
    subject_kinds: str
    object_kinds: str
    relation: Relation
    templates: list[str]
    near_misses: list[str]


@cache
def written_relations() -> dict[str, WrittenRelation]:
    found = {}
    for block in (_FOLDER / "described-relations.txt").read_text(encoding="utf-8").split("\n\n")[1:]:
        heading, wordings, *sentences = block.splitlines()
        name, subjects, objects, *overlaps = heading.replace(":", "").split()
        relation = _worded(wordings, [name, *overlaps])
        found[name] = WrittenRelation(
            name, subjects, objects, relation, *(each.split(" / ") for each in sentences)
        )
    return found


@cache
def relations() -> dict[str, Relation]:
    """All that have wordings of ours."""
    families = tomllib.loads((_FOLDER / "relation-wordings.toml").read_text(encoding="utf-8"))
    return {
        name: _worded(wordings, [name] if family == _ALONE else table)
        for family, table in families.items()
        for name, wordings in table.items()
    } | {name: written.relation for name, written in written_relations().items()}


def _worded(wordings: str, overlaps: Iterable[str]) -> Relation:
    forward, inverse = (side.split(", ") for side in wordings.split(" <> "))
    is_symmetric = inverse == ["="]
    return Relation(forward, forward if is_symmetric else inverse, is_symmetric, frozenset(overlaps))


def described_pair(subject: Span, obj: Span, stated: Collection[str]) -> DescribedPair | None:
    """None for a pair with a relation that is kept out, or with none that has wordings."""
    worded = frozenset(relations().keys() & stated)
    return DescribedPair(subject, obj, worded) if worded and KEPT_OUT.isdisjoint(stated) else None


def is_verb(relation: str) -> bool:
    return relation.startswith(_VERB)


def open_pair(subject: Span, predicate: str, obj: Span) -> Iterator[DescribedPair]:
    """An open predicate, such as "fine" or "pull out of", is its own description."""
    lemma = predicate.replace("_", " ")
    if re.fullmatch("[a-z][a-z ]*", lemma) and lemma.split()[0] not in KEPT_OUT_VERBS | _EMPTY_VERBS:
        yield DescribedPair(subject, obj, frozenset([_VERB + lemma]))


@cache
def resembled(name: str) -> frozenset[str]:
    """The built-in predicates that a pair with this relation may have."""
    if name in BUILT_IN:
        return frozenset([name])
    meant = {predicate for predicate, _ in reading_of(name).predicates} or reading_of(name).open
    return frozenset(meant or relation_named(name).overlaps & BUILT_IN.keys())


@cache
def overlap(one: str, other: str) -> bool:
    """Whether a pair with one relation may well have the other."""
    if one.startswith(_VERB) or other.startswith(_VERB):
        verb, rest = (one, other) if one.startswith(_VERB) else (other, one)
        related = map(relation_named, relation_named(rest).overlaps - KEPT_OUT or [rest])
        phrases = (phrase for each in related for phrase in (*each.phrases, *each.inverse_phrases))
        return _verb_stem(verb) in _stems(" ".join(phrases).split())
    are_listed = other in relation_named(one).overlaps or one in relation_named(other).overlaps
    shared = resembled(one) & resembled(other)
    return (
        are_listed
        or bool(shared & {one, other})
        or bool(shared and {one, other} & written_relations().keys())
    )


@cache
def relation_named(name: str) -> Relation:
    if not name.startswith(_VERB):
        return relations()[name]
    verb, space, rest = name.removeprefix(_VERB).partition(" ")
    present = re.sub("(?<=[^aeiou])y$", "ie", verb) + "e" * verb.endswith(("s", "sh", "ch", "x", "z", "o"))
    return Relation([f"{present}s{space}{rest}"])


def _verb_stem(name: str) -> str:
    return name.split()[1].rstrip("ey")[:4]


def _stems(words: Iterable[str]) -> frozenset[str]:
    return frozenset(word[:length].lower() for word in words for length in (2, 3, 4))


def first_clause(definition: str) -> str:
    """The rest of a Wikidata description is advice to editors."""
    return re.split(r"[.;] | [(\[]", definition)[0]


def in_our_terms(sentence: str, subject: str, obj: str) -> str:
    worded = sentence.replace(subject, "the subject").replace(obj, "the object").replace("the the ", "the ")
    return worded[0].upper() + worded[1:]
