"""A Cypher script that puts the graph into Neo4j with every value unchanged.

It merges on ids, so it may run twice, or after the CSV files have been imported.
"""

import json
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import BinaryIO

from relatum._graph.graph import Graph, evidence_records

_HEADER = """\
// Written by relatum. Run with: cypher-shell -f FILE
CREATE CONSTRAINT entity_id IF NOT EXISTS FOR (n:Entity) REQUIRE n.id IS UNIQUE;
"""
_ROWS_PER_STATEMENT = 500
_ID_FIELDS = ("id", "head", "tail")

Row = Mapping[str, object]


def write_cypher(graph: Graph, stream: BinaryIO) -> None:
    stream.write(_HEADER.encode())
    stream.writelines(statement.encode() for statement in _statements(graph))
    stream.flush()  # so that a full disk stops all the files before any is put in place


def node_label(entity_type: str) -> str:
    return identifier(entity_type).capitalize()


def identifier(label: str) -> str:
    """ORG-AFF becomes ORG_AFF, which a query can use without backticks."""
    return re.sub(r"\W", "_", label) or "_"


def _statements(graph: Graph) -> Iterator[str]:
    """Labels and types cannot be variables, so each has its own statements."""
    yield from _merging("MERGE (x:Entity {id: row.id})", [node._asdict() for node in graph.nodes])
    for kind in sorted({node.type for node in graph.nodes}):
        yield f"MATCH (x:Entity {{type: {_literal(kind)}}}) SET x:`{node_label(kind)}`;\n"
    rows: defaultdict[str, list[Row]] = defaultdict(list)
    for edge in graph.edges:
        rows[identifier(edge.type)].append(
            {
                "head": edge.head,
                "tail": edge.tail,
                "subtype": edge.subtype or None,
                "detail": edge.detail,
                "confidence": edge.confidence,
                "documents": edge.documents,
                "evidence": json.dumps(evidence_records(edge), ensure_ascii=False),
            }
        )
    ends = "MATCH (h:Entity {id: row.head}) MATCH (t:Entity {id: row.tail})"
    for kind, group in rows.items():
        yield from _merging(f"{ends} MERGE (h)-[x:`{kind}`]->(t)", group)


def _merging(clauses: str, rows: Sequence[Row]) -> Iterator[str]:
    """The `clauses` find or make `x` for each row, and the row's other fields become its properties."""
    for start in range(0, len(rows), _ROWS_PER_STATEMENT):
        literals = ",\n".join(map(_literal, rows[start : start + _ROWS_PER_STATEMENT]))
        settings = ", ".join(f"x.{name} = row.{name}" for name in rows[0] if name not in _ID_FIELDS)
        yield f"UNWIND [\n{literals}\n] AS row {clauses} SET {settings};\n"


def _literal(value: object) -> str:
    if isinstance(value, str):
        escaped = value.replace("\\", "\\\\").replace("'", "\\'")
        # Neo4j expands \u before it parses, so a backslash and a "u" never stand side by side.
        return "'" + escaped.replace("\\u", "\\' + 'u") + "'"
    if isinstance(value, Mapping):
        entries = (f"{name}: {_literal(item)}" for name, item in value.items())
        return "{" + ", ".join(entries) + "}"
    if isinstance(value, tuple):
        return "[" + ", ".join(map(_literal, value)) + "]"
    return json.dumps(value)  # a number or null
