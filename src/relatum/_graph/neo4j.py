"""The two CSV files of `neo4j-admin database import`, for its default settings, and the script to run next.

Text is on one line already, so `--multiline-fields` is not needed. CSV cannot hold a few values in a way that
suits both the importer and a spreadsheet, so the script sets those.
"""

import codecs
import csv
import logging
from collections.abc import Mapping
from typing import BinaryIO

from relatum._graph.cypher import node_label, properties, relationship_type, write_script
from relatum._graph.fields import MAIN_ROLES, Record, edge_record, node_records
from relatum._graph.graph import Graph
from relatum._graph.table import inert

logger = logging.getLogger(__name__)

_NODE_HEADER = "id:ID name type aliases:string[] documents:string[] mentions:long key facts :LABEL".split()
_RELATIONSHIP_HEADER = [
    *":START_ID :END_ID :TYPE id predicate status origin confidence:double weight:long".split(),
    *("sources:string[]", *MAIN_ROLES, "qualifiers", "documents:string[]", "evidence"),
    *("type", "subtype", "detail"),
]
_ARRAY_DELIMITER = ";"


class _Table:
    def __init__(self, stream: BinaryIO, header: list[str]) -> None:
        self._fields = [column.partition(":")[0] or column for column in header]
        self._writer = csv.writer(codecs.getwriter("utf-8")(stream))
        self._writer.writerow(header)

    def add(self, record: Record, special: Mapping[str, object]) -> bool:
        """Whether the importer will read the record's values as they are."""
        values = properties(record) | dict(special)
        row = [values[field] for field in self._fields]
        cells = list(map(_escaped, row))
        self._writer.writerow(
            _ARRAY_DELIMITER.join(each) if isinstance(each, list) else each for each in cells
        )
        return cells == row


def write_neo4j(graph: Graph, nodes: BinaryIO, relationships: BinaryIO, script: BinaryIO) -> None:
    table, escaped_nodes, escaped_edges = _Table(nodes, _NODE_HEADER), [], []
    for node in node_records(graph):
        if not table.add(node, {":LABEL": ["Entity", node_label(node["type"])]}):
            escaped_nodes.append(node)
    table = _Table(relationships, _RELATIONSHIP_HEADER)
    for fact in graph.edges:
        edge = edge_record(fact)
        special = {":START_ID": edge["subject"], ":END_ID": edge["object"], ":TYPE": relationship_type(fact)}
        if not table.add(edge, special):
            escaped_edges.append(fact)
    for stream in (nodes, relationships):
        stream.flush()  # so that a full disk stops all the files before any is put in place
    write_script(escaped_nodes, escaped_edges, script)
    if count := len(escaped_nodes) + len(escaped_edges):
        logger.warning("a bulk import of the CSV files needs finish.cypher, which restores rows: %d", count)


def _escaped(value: object) -> object:
    """Neo4j has no escape for its array delimiter."""
    if isinstance(value, list):
        return [inert(item.replace(_ARRAY_DELIMITER, r"\x3b")) for item in value]
    return inert(value) if isinstance(value, str) else value
