"""Which facts a graph shows."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import get_args

from relatum._core.document import HOLDING, Document, Fact, Status, about_named
from relatum._core.errors import OptionError
from relatum._core.options import require_choice
from relatum._graph.graph import Edges
from relatum._graph.networks import cooccurrences, speeches

Names = str | Iterable[str]
"""One or several, each of which may be a list with commas."""


@dataclass(frozen=True, kw_only=True)
class Selection:
    """`relatum.graph` documents each of these. No `predicates`, or no `types`, means all."""

    edges: Edges = "facts"
    predicates: frozenset[str] = frozenset()
    statuses: frozenset[str] = HOLDING
    types: frozenset[str] = frozenset()
    min_confidence: float = 0
    unnamed: bool = False

    def __post_init__(self) -> None:
        require_choice("edges", self.edges, get_args(Edges))
        for status in sorted(self.statuses):
            require_choice("a status", status, (*get_args(Status), "all"))
        if not (isinstance(self.min_confidence, int | float) and 0 <= self.min_confidence <= 1):
            raise OptionError(
                f"the minimum confidence must be a number from 0 to 1, not {self.min_confidence!r}"
            )

    @property
    def keeps_lone_nodes(self) -> bool:
        """Whether a named entity is a node even with no fact."""
        return self.edges == "facts" and not self.predicates

    def facts(self, document: Document) -> Iterator[Fact]:
        """Types are left for later, since a node takes the one that most documents give it."""
        facts: Iterable[Fact] = document.facts
        if self.edges == "speech":
            facts = speeches(document)
        elif self.edges == "cooccurrence":
            facts = cooccurrences(document, self.types, unnamed=self.unnamed)
        return filter(self._admits, facts if self.unnamed else about_named(facts, document.entities))

    def _admits(self, fact: Fact) -> bool:
        return (
            bool(fact.evidence)
            and fact.confidence >= self.min_confidence
            and (fact.status in self.statuses or "all" in self.statuses)
            and (not self.predicates or fact.predicate in self.predicates)
        )


def name_set(names: Names | None) -> frozenset[str]:
    listed = [names] if isinstance(names, str) else names or ()
    return frozenset(filter(None, (name.strip() for each in listed for name in str(each).split(","))))
