"""One graph over many documents. Its text is on one line, and has no control characters."""

import os
from array import array
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from relatum._core.document import Origin, Span, Status
from relatum._core.extras import require
from relatum._core.wording import fact_label

if TYPE_CHECKING:
    import networkx

Format = Literal["html", "graphml", "turtle", "cypher", "neo4j", "csv", "parquet"]
Edges = Literal["facts", "speech", "cooccurrence"]

SPEAKS_TO, APPEARS_WITH = "speaks_to", "appears_with"


@dataclass(frozen=True, slots=True, kw_only=True)
class GraphNode:
    """An entity, in all the documents that mention it."""

    id: str
    """Lower-case ASCII letters, digits and hyphens, so that no format has to escape it."""
    name: str
    type: str
    aliases: tuple[str, ...] = field(repr=False, hash=False)
    """Every proper name that it goes by, `name` first. Empty if it is only described."""
    documents: tuple[str, ...] = field(repr=False, hash=False)
    mentions: int
    key: str | None = None
    """The user's own id for it."""


@dataclass(frozen=True, slots=True, kw_only=True)
class GraphQualifier:
    """As a `Qualifier`, but where it refers to a named entity, `text` is that entity's name."""

    role: str
    text: str
    value: str | None = None
    entity: GraphNode | None = None

    def __str__(self) -> str:
        return f"{self.role}: {self.value or self.text}"


@dataclass(frozen=True, slots=True, kw_only=True)
class GraphEvidence:
    """A sentence that states a fact, with what its own document makes of that fact."""

    document: str
    start: int
    end: int
    sentence: str
    confidence: float
    source: str | None = None
    """The name of whoever the document attributes it to. None for the writer."""
    qualifiers: tuple[GraphQualifier, ...] = ()
    _offsets: bytes = field(default=b"", repr=False)
    """Of the mentions. As spans they would be a third of a graph's memory."""

    @property
    def mentions(self) -> tuple[Span, ...]:
        """Of the fact's ends, in the document."""
        offsets = array("I", self._offsets)
        return tuple(map(Span, offsets[::2], offsets[1::2]))


@dataclass(frozen=True, slots=True, kw_only=True)
class GraphFact:
    """An edge from `subject` to `object` or, without an object, something said of one node."""

    id: str
    subject: GraphNode
    predicate: str
    object: GraphNode | None
    status: Status
    origin: Origin
    symmetric: bool
    confidence: float
    """That of its surest evidence."""
    qualifiers: tuple[GraphQualifier, ...]
    evidence: tuple[GraphEvidence, ...] = field(repr=False, hash=False)

    @property
    def label(self) -> str:
        """The predicate, after its status unless that is "asserted"."""
        return fact_label(self.predicate, self.status)

    @property
    def documents(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(each.document for each in self.evidence))

    @property
    def sources(self) -> tuple[str, ...]:
        """To whom it is attributed. Empty if any writer states it outright."""
        names = dict.fromkeys(each.source for each in self.evidence)
        return () if None in names else tuple(filter(None, names))

    @property
    def weight(self) -> int:
        """How many sentences, quotations or paragraphs state it."""
        return len(self.evidence)

    def __str__(self) -> str:
        parts = (self.subject.name, self.label, self.object.name if self.object else "")
        notes = [*map(str, self.qualifiers), *(f"according to: {name}" for name in self.sources)]
        return " ".join(filter(None, parts)) + (f" ({', '.join(notes)})" if notes else "")


@dataclass(frozen=True, slots=True, repr=False)
class Graph:
    """What `relatum.graph` returns. Nodes and facts are in the order of their ids and ends."""

    nodes: tuple[GraphNode, ...]
    facts: tuple[GraphFact, ...]
    _texts: Mapping[str, bytes] = field(default_factory=dict, compare=False)
    """For the page: by its id, the gzipped text of each document that states a fact."""

    def __repr__(self) -> str:
        return f"<Graph of {len(self.nodes):,} nodes and {len(self.facts):,} facts>"

    @property
    def edges(self) -> tuple[GraphFact, ...]:
        """The facts that have an object."""
        return tuple(fact for fact in self.facts if fact.object)

    def rows(self) -> list[dict[str, Any]]:
        """One flat row for each fact, as in the CSV file, for `pandas.DataFrame`."""
        from relatum._graph.table import row  # the writers import this module

        return list(map(row, self.facts))

    def to_networkx(self) -> "networkx.MultiDiGraph[str]":
        """With the fields of GraphML, but with lists as lists. An edge's key is its id."""
        require("networkx", "to_networkx", "networkx")
        import networkx

        from relatum._graph.fields import edge_records, node_records

        network: networkx.MultiDiGraph[str] = networkx.MultiDiGraph()
        for node in node_records(self):
            network.add_node(node.pop("id"), **node)
        for edge in edge_records(self):
            network.add_edge(edge.pop("subject"), edge.pop("object"), edge.pop("id"), **edge)
        return network

    def save(
        self, path: str | os.PathLike[str], format: Format | None = None, *, force: bool = False
    ) -> None:
        """Write a file, or a folder for Neo4j, in the format that the suffix implies.

        Raises:
            OptionError: The format is unknown or, without `force`, relatum did not write what is there.
        """
        from relatum._graph.files import save_checked

        save_checked(self, Path(path), format, force=force)
