"""The graph as it is written. Its text has no control characters (see `_graph.text`)."""

from typing import NamedTuple


class Node(NamedTuple):
    id: str
    """Lower-case ASCII letters, digits and hyphens, so that no format has to escape it."""
    name: str
    type: str
    aliases: tuple[str, ...]
    """Every proper name that it goes by, `name` first. Empty if it is only described."""
    documents: tuple[str, ...]
    mentions: int
    key: str | None = None
    """The user's own id for it."""


class EdgeEvidence(NamedTuple):
    """A sentence that states a relation, with the labels and confidence of that relation in its document."""

    document: str
    start: int
    end: int
    sentence: str
    subtype: str
    detail: str | None
    confidence: float


class GraphEdge(NamedTuple):
    id: str
    head: str
    tail: str
    type: str
    subtype: str
    detail: str | None
    confidence: float
    documents: tuple[str, ...]
    evidence: tuple[EdgeEvidence, ...]


class Graph(NamedTuple):
    nodes: tuple[Node, ...]
    edges: tuple[GraphEdge, ...]


def evidence_records(edge: GraphEdge) -> list[dict[str, object]]:
    """As in the output record, a `detail` of None is left out."""
    return [
        {field: value for field, value in statement._asdict().items() if value is not None}
        for statement in edge.evidence
    ]
