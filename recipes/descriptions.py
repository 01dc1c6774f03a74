"""Descriptions of relations in varied words, which join a step's examples for its pairs to match."""

import json
import re
import tomllib
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from typing import NamedTuple, Self, TypeVar

import numpy as np

from recipes.source import json_lines
from recipes.wikidata import reading_of
from relatum._core.document import Span
from relatum._core.predicates import BUILT_IN
from relatum._network.labels import Directed, Role
from relatum._text.words import Words
from relatum._training.examples import DescribedPair, Example, FactPair, Frame

T = TypeVar("T")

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
_PREPOSITIONS = frozenset("about against for from into of over through to under with".split())
_ALONE = "alone"
_INVERTED_SHARE = 0.35
_UNRELATED_PER_EXAMPLE = 2
_RELATED_PER_EXAMPLE = 3
"""Each new relation costs the step a description to encode."""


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


@cache
def written_relations() -> dict[str, WrittenRelation]:
    found = {}
    for block in (_FOLDER / "described-relations.txt").read_text(encoding="utf-8").split("\n\n")[1:]:
        heading, wordings, templates = block.splitlines()
        name, subjects, objects, *overlaps = heading.replace(":", "").split()
        relation = _worded(wordings, [name, *overlaps])
        found[name] = WrittenRelation(name, subjects, objects, relation, templates.split(" / "))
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


def described_pair(
    subject: Span, obj: Span, stated: Collection[str], unsure: Iterable[str] = ()
) -> DescribedPair | None:
    """None for a pair with a relation that is kept out, or with none that has wordings."""
    worded = frozenset(name for name in stated if name in relations() or name.startswith(_VERB))
    if KEPT_OUT.intersection(stated) or (stated and not worded):
        return None
    return DescribedPair(subject, obj, worded, frozenset(unsure))


def open_pair(subject: Span, predicate: str, obj: Span) -> Iterator[DescribedPair]:
    """An open predicate, such as "fine" or "pull out of", is its own description."""
    lemma = predicate.replace("_", " ")
    if re.fullmatch("[a-z][a-z ]*", lemma) and lemma.split()[0] not in KEPT_OUT_VERBS | _EMPTY_VERBS:
        yield DescribedPair(subject, obj, frozenset([_VERB + lemma]))


def verb_pairs(words: Sequence[str], frame: Frame, lemma: str) -> Iterator[DescribedPair]:
    spans = [span for span, _ in frame.arguments]
    sure = {role: span for span, role in reversed(frame.arguments) if spans.count(span) == 1}
    if subject := sure.get(Role.SUBJECT):
        if obj := sure.get(Role.OBJECT):
            yield from open_pair(subject, lemma, obj)
        elif (obj := sure.get(Role.OBLIQUE)) and words[obj.start - 1] in _PREPOSITIONS:
            yield from open_pair(subject, f"{lemma} {words[obj.start - 1]}", obj)


@dataclass(frozen=True)
class Descriptions:
    distractors: Sequence[str] = ()
    """Only relations that some pair has. Others would teach that a new description is always wrong."""
    published: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """Other people's names and definitions, which all read from the subject to the object."""

    @classmethod
    def read(cls, data: Path, examples: Sequence[Example]) -> Self:
        held = {name for example in examples for pair in example.described_pairs for name in pair.relations}
        if not held:
            return cls()
        names = {name for name in relations() if name in held or name in BUILT_IN}
        return cls(sorted(names), _published(data))

    def with_descriptions(
        self, examples: Sequence[Example], random: np.random.Generator, distractors: int
    ) -> list[Example]:
        """The examples, and one that describes each of their pairs' relations and `distractors` others."""
        if not self.distractors:
            return list(examples)
        built_in = [
            [] if _has_named_relations(each) else _sampled(each.fact_pairs, random) for each in examples
        ]
        described = [
            _some_of_each(each.described_pairs, lambda pair: bool(pair.relations), random)
            for each in examples
        ]
        held = {name for pairs in described for pair in pairs for name in pair.relations}
        held |= {claim.label for pairs in built_in for pair in pairs for claim in _sure_claims(pair)}
        others = [name for name in self.distractors if name not in held]
        names = [*sorted(held), *_some(others, distractors, random)]
        inverted = {name for name in names if random.random() < _INVERTED_SHARE}
        taught = []
        for example, own, fact_pairs in zip(examples, described, built_in, strict=True):
            stems = _stems(example.words) if own or fact_pairs else frozenset()
            pairs = [*own, *(pair for each in fact_pairs for pair in _of_built_in(each, names, stems))]
            for_step = (each for pair in pairs for each in self._for_step(pair, names, inverted, stems))
            taught.append(replace(example, described_pairs=tuple(for_step)))
        return [*taught, *(_example(name, self.wording(name, name in inverted, random)) for name in names)]

    def wording(self, name: str, is_inverted: bool, random: np.random.Generator) -> str:
        """A sentence, a bare name, or both. If inverted, the relation's object is called the subject."""
        relation = _relation(name)
        if not is_inverted and name in self.published and random.random() < 0.45:
            return _one(self.published[name], random)
        straight, crossed = relation[:2][:: -1 if is_inverted else 1]
        if not straight or (crossed and random.random() < 0.15):
            return f"The object {_one(crossed, random)} the subject."
        sentence = f"The subject {_one(straight, random)} the object."
        bare = re.sub(r"^(?:is|was) (?:an? |the )?", "", _one(straight, random))
        if name.startswith(_VERB) and random.random() < 0.5:
            bare = name.removeprefix(_VERB)
        return _one([sentence, sentence, bare, bare, f"{bare}: {sentence}"], random)

    def _for_step(
        self, pair: DescribedPair, names: Sequence[str], inverted: Collection[str], stems: frozenset[str]
    ) -> Iterator[DescribedPair]:
        """A pair for each relation, since each has its own direction."""
        unsure = pair.unsure | pair.relations
        unsure |= {name for name in names if name.startswith(_VERB) and _verb_stem(name) in stems}
        unsure |= {name for name in names for held in pair.relations if _overlap(held, name)}
        if not pair.relations:
            yield pair._replace(unsure=unsure)
        for name in sorted(pair.relations):
            ends = (pair.object, pair.subject) if name in inverted else (pair.subject, pair.object)
            yield DescribedPair(*ends, frozenset([name]), unsure, _relation(name).is_symmetric)


def _has_named_relations(example: Example) -> bool:
    """Its built-in predicates then come from those, and would only repeat them."""
    return any(name in relations() for pair in example.described_pairs for name in pair.relations)


def _sampled(pairs: Sequence[FactPair], random: np.random.Generator) -> list[FactPair]:
    usable = [pair for pair in pairs if (_sure_claims(pair) if pair.claims else pair.hedges_labelled)]
    return _some_of_each(usable, lambda pair: bool(pair.claims), random)


def _some_of_each(
    pairs: Sequence[T], is_related: Callable[[T], bool], random: np.random.Generator
) -> list[T]:
    related, unrelated = ([pair for pair in pairs if is_related(pair) == wanted] for wanted in (True, False))
    return [*_some(related, _RELATED_PER_EXAMPLE, random), *_some(unrelated, _UNRELATED_PER_EXAMPLE, random)]


def _sure_claims(pair: FactPair) -> list[Directed]:
    meant = [claim.predicates for claim in pair.claims]
    if any(name in KEPT_OUT for predicates in meant for name, _ in predicates):
        return []
    return [predicate for predicates in meant if len(predicates) == 1 for predicate in predicates]


def _of_built_in(pair: FactPair, names: Sequence[str], stems: frozenset[str]) -> Iterator[DescribedPair]:
    """A relation is wrong if the built-in predicates like it are ruled out, and no word suggests it."""
    ruled_out = pair.settled - {name for claim in pair.claims for name, _ in claim.predicates}
    unsure = frozenset(name for name in names if not _resembled(name) <= ruled_out)
    unsure |= {name for name in names if name in written_relations() and name[:4] in stems}
    if not pair.claims:
        yield DescribedPair(pair.one, pair.other, frozenset(), unsure)
    for name, is_reversed in _sure_claims(pair):
        subject, obj = (pair.other, pair.one) if is_reversed else (pair.one, pair.other)
        yield DescribedPair(subject, obj, frozenset([name]), unsure)


@cache
def _resembled(name: str) -> frozenset[str]:
    if name in BUILT_IN:
        return frozenset([name])
    meant = {predicate for predicate, _ in reading_of(name).predicates} or reading_of(name).open
    return frozenset(meant or _relation(name).overlaps & BUILT_IN.keys())


@cache
def _overlap(one: str, other: str) -> bool:
    if one.startswith(_VERB) or other.startswith(_VERB):
        verb, rest = (one, other) if one.startswith(_VERB) else (other, one)
        related = map(_relation, _relation(rest).overlaps - KEPT_OUT or [rest])
        phrases = (phrase for each in related for phrase in (*each.phrases, *each.inverse_phrases))
        return _verb_stem(verb) in _stems(" ".join(phrases).split())
    are_listed = other in _relation(one).overlaps or one in _relation(other).overlaps
    shared = _resembled(one) & _resembled(other)
    return (
        are_listed
        or bool(shared & {one, other})
        or bool(shared and {one, other} & written_relations().keys())
    )


@cache
def _relation(name: str) -> Relation:
    if not name.startswith(_VERB):
        return relations()[name]
    verb, space, rest = name.removeprefix(_VERB).partition(" ")
    present = re.sub("(?<=[^aeiou])y$", "ie", verb) + "e" * verb.endswith(("s", "sh", "ch", "x", "z", "o"))
    return Relation([f"{present}s{space}{rest}"])


def _verb_stem(name: str) -> str:
    return name.split()[1].rstrip("ey")[:4]


def _stems(words: Iterable[str]) -> frozenset[str]:
    return frozenset(word[:length].lower() for word in words for length in (2, 3, 4))


def _published(data: Path) -> dict[str, list[str]]:
    """Aliases are left out, since many name the inverse or something narrower."""
    wordings = {name: [name.replace("_", " "), predicate.description] for name, predicate in BUILT_IN.items()}
    folder = data / "relations/relation-names"
    for row in json_lines(folder / "wikidata-properties.jsonl.xz"):
        definition = first_clause(row["description"] or row["label"])
        wordings[row["id"]] = [row["label"], definition, f"{row['label']}: {definition}"]
    patterns: dict[str, list[str]] = {}
    for line in (folder / "pararel-patterns.jsonl").read_text(encoding="utf-8").splitlines():
        row = json.loads(line)
        patterns.setdefault(row["id"], []).append(in_our_terms(row["pattern"], "[X]", "[Y]"))
    for name, sentences in patterns.items():
        own = wordings.get(name, [])
        wordings[name] = own * (1 + len(sentences) // 3) + sentences
    core = json.loads((data / "relations/core/relation_description.json").read_bytes())
    for label, definition in core.items():
        wordings[f"core {label}"] = [label.replace("_", " "), in_our_terms(definition, "e1", "e2")]
    return {name: wordings[name] for name in relations() if name in wordings}


def first_clause(definition: str) -> str:
    """The rest of a Wikidata description is advice to editors."""
    return re.split(r"[.;] | [(\[]", definition)[0]


def in_our_terms(sentence: str, subject: str, obj: str) -> str:
    worded = sentence.replace(subject, "the subject").replace(obj, "the object").replace("the the ", "the ")
    return worded[0].upper() + worded[1:]


def _example(name: str, wording: str) -> Example:
    words = Words.from_text(wording).forms
    return Example(words=words, sentences=(Span(0, len(words)),), sentences_labelled=False, describes=name)


def _one(items: Sequence[T], random: np.random.Generator) -> T:
    return items[random.integers(len(items))]


def _some(items: Sequence[T], most: int, random: np.random.Generator) -> list[T]:
    return [items[index] for index in random.permutation(len(items))[:most]]
