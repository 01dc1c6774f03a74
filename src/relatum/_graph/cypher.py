"""A Cypher script that puts the graph into Neo4j with every value unchanged.

It merges on ids, so it may run twice, or after the CSV files have been imported.
"""

import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from itertools import islice
from typing import BinaryIO

from relatum._core.wording import fact_identifier
from relatum._graph.fields import Record, edge_record, node_records
from relatum._graph.graph import Graph, GraphFact

_HEADER = """\
// Written by relatum. Run with: cypher-shell -f FILE
CREATE CONSTRAINT entity_id IF NOT EXISTS FOR (n:Entity) REQUIRE n.id IS UNIQUE;
"""
_ROWS_PER_STATEMENT = 500
_ID_FIELDS = ("id", "subject", "object")
_NESTED_FIELDS = ("facts", "qualifiers", "evidence")
"""Neo4j has no maps in properties, so these are JSON."""


def write_cypher(graph: Graph, stream: BinaryIO) -> None:
    write_script(node_records(graph), graph.edges, stream)


def write_script(nodes: Iterable[Record], edges: Iterable[GraphFact], stream: BinaryIO) -> None:
    stream.write(_HEADER.encode())
    stream.writelines(statement.encode() for statement in _statements(nodes, edges))
    stream.flush()  # so that a full disk stops all the files before any is put in place


def properties(record: Record) -> Record:
    """A node's or an edge's fields as Neo4j holds them, with null for an empty string."""
    return {
        name: _json(value) if name in _NESTED_FIELDS else None if value == "" else value
        for name, value in record.items()
        if name != "label"
    }


def node_label(entity_type: str) -> str:
    return (re.sub(r"\W", "_", entity_type) or "_").capitalize()


def relationship_type(fact: GraphFact) -> str:
    return fact_identifier(fact.predicate, fact.status).upper()


def _json(value: object) -> str:
    """Without a semicolon, at which a spreadsheet may start a cell."""
    return json.dumps(value, ensure_ascii=False).replace(";", r"\u003b")


def _statements(nodes: Iterable[Record], edges: Iterable[GraphFact]) -> Iterator[str]:
    """Labels and types cannot be variables, so each has its own statements."""
    kinds: set[str] = set()
    for batch in _batches(nodes):
        kinds |= {node["type"] for node in batch}
        yield _merging("MERGE (x:Entity {id: row.id})", batch)
    for kind in sorted(kinds):
        yield f"MATCH (x:Entity {{type: {_literal(kind)}}}) SET x:`{node_label(kind)}`;\n"
    by_type: defaultdict[str, list[GraphFact]] = defaultdict(list)
    for edge in edges:
        by_type[relationship_type(edge)].append(edge)
    ends = "MATCH (s:Entity {id: row.subject}) MATCH (o:Entity {id: row.object})"
    for kind, group in by_type.items():
        for batch in _batches(map(edge_record, group)):
            yield _merging(f"{ends} MERGE (s)-[x:`{kind}` {{id: row.id}}]->(o)", batch)


def _batches(records: Iterable[Record]) -> Iterator[list[Record]]:
    rows = map(properties, records)
    while batch := list(islice(rows, _ROWS_PER_STATEMENT)):
        yield batch


def _merging(clauses: str, rows: list[Record]) -> str:
    """The `clauses` find or make `x` for each row, and the row's other fields become its properties."""
    literals = ",\n".join(map(_literal, rows))
    settings = ", ".join(f"x.{name} = row.{name}" for name in rows[0] if name not in _ID_FIELDS)
    return f"UNWIND [\n{literals}\n] AS row {clauses} SET {settings};\n"


def _literal(value: object) -> str:
    if isinstance(value, str):
        escaped = value.replace("\\", "\\\\").replace("'", "\\'")
        # Neo4j expands \u before it parses, so a backslash and a "u" never stand side by side.
        return "'" + escaped.replace("\\u", "\\' + 'u") + "'"
    if isinstance(value, Mapping):
        entries = (f"{name}: {_literal(item)}" for name, item in value.items())
        return "{" + ", ".join(entries) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(_literal, value)) + "]"
    return json.dumps(value)  # a number or null
