"""Scoring the small cases of `tests/cases`, whose README explains the expectations."""

import json
import re
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any

import relatum
from relatum._core.predicates import is_symmetric_predicate

_CASES = Path(__file__).parents[1] / "tests/cases"


def report(file: str, model: str) -> None:
    nlp = relatum.load(model, threads=1)
    cases = [json.loads(line) for line in (_CASES / file).read_bytes().splitlines()]
    missed = {case["id"]: list(misses(case, nlp(case["text"]))) for case in cases}
    for name, expectations in missed.items():
        for expectation in expectations:
            print(f"{name}: {expectation}")
    print(f"{sum(not each for each in missed.values())} of {len(cases)} cases pass")


def misses(case: Mapping[str, Any], document: relatum.Document) -> Iterator[str]:
    reading = _Reading(document)
    checks: dict[str, Callable[..., bool]] = {
        "same": reading.same,
        "different": lambda one, other: not reading.same(one, other),
        "names": reading.is_called,
        "speakers": reading.is_said_by,
        "resolved": lambda text: text == document.resolved_text(),
        "resolved_lacks": lambda text: text not in document.resolved_text(),
        "relations": reading.has_relation,
        "facts": reading.has_fact,
        "sources": reading.has_source,
    }
    for key in sorted(case.keys() - {"id", "text"}):
        is_wanted = not key.startswith("no_")
        for expectation in [case[key]] if isinstance(case[key], str) else case[key]:
            arguments = [expectation] if isinstance(expectation, str) else expectation
            if checks[key.removeprefix("no_")](*arguments) != is_wanted:
                yield f"{key} {json.dumps(expectation)}"


class _Reading:
    def __init__(self, document: relatum.Document) -> None:
        self._document = document

    def same(self, one: tuple[str, int], other: tuple[str, int]) -> bool:
        return self._entity(*one) is not None and self._entity(*one) == self._entity(*other)

    def is_called(self, surface: str, name: str) -> bool:
        entity = self._entity(surface)
        return entity is not None and self._document.entities[entity].name == name

    def is_said_by(self, word: str, speaker: str) -> bool:
        start, _ = self._span(word)
        speakers = [each.speaker for each in self._document.quotes if each.start <= start < each.end]
        return self._entity(speaker) is not None and speakers[-1:] == [self._entity(speaker)]

    def has_relation(self, head: str, kind: str, tail: str) -> bool:
        ends = self._ends(head, tail, symmetric=kind == "PER-SOC")
        return any(each.type == kind and (each.head, each.tail) in ends for each in self._document.relations)

    def has_fact(
        self,
        subject: str,
        predicate: str,
        other: str,
        status: str = "asserted",
        qualifiers: Mapping[str, str] = {},
    ) -> bool:
        return any(
            fact.status == status
            and all(
                any(each.role == role and part in each.text for each in fact.qualifiers)
                for role, part in qualifiers.items()
            )
            for fact in self._facts(subject, predicate, other)
        )

    def has_source(self, subject: str, predicate: str, other: str, source: str) -> bool:
        sources = {fact.source for fact in self._facts(subject, predicate, other)} - {None}
        return self._entity(source) in sources

    def _facts(self, subject: str, predicate: str, other: str) -> Iterator[relatum.Fact]:
        ends = self._ends(subject, other, symmetric=is_symmetric_predicate(predicate))
        facts = self._document.facts
        return (each for each in facts if each.predicate == predicate and (each.subject, each.object) in ends)

    def _ends(self, one: str, other: str, *, symmetric: bool) -> list[tuple[int | None, ...]]:
        ends = self._entity(one), self._entity(other)
        return [] if None in ends else [ends, ends[::-1]] if symmetric else [ends]

    def _entity(self, surface: str, number: int = 0) -> int | None:
        """That of the mention with just this span, or else of the shortest one whose head it contains."""
        start, end = self._span(surface, number)
        ranked = [
            ((mention.start, mention.end) != (start, end), len(mention.text), entity.id)
            for entity in self._document.entities
            for mention in entity.mentions
            if (mention.start, mention.end) == (start, end) or start <= mention.head.start < end
        ]
        return min(ranked)[-1] if ranked else None

    def _span(self, surface: str, number: int = 0) -> tuple[int, int]:
        return list(re.finditer(rf"(?<!\w){re.escape(surface)}(?!\w)", self._document.text))[number].span()
