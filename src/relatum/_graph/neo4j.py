"""The two CSV files of `neo4j-admin database import`, for its default settings.

Text is on one line already, so `--multiline-fields` is not needed. A few values have to be escaped for
spreadsheets, and the Cypher script beside these files holds them as they are.
"""

import codecs
import csv
import json
import re
from collections.abc import Iterable
from itertools import chain
from typing import BinaryIO

from relatum._graph.cypher import identifier, node_label
from relatum._graph.graph import Graph, GraphEdge, Node, evidence_records

_NODE_HEADER = "id:ID,name,type,aliases:string[],documents:string[],mentions:long,key,:LABEL"
_RELATIONSHIP_HEADER = ":START_ID,:END_ID,:TYPE,subtype,detail,confidence:double,documents:string[],evidence"
_ARRAY_DELIMITER = ";"
_FORMULA = re.compile(r"\s*[-=+@]")


def write_neo4j(graph: Graph, nodes: BinaryIO, relationships: BinaryIO) -> None:
    _write_table(nodes, _NODE_HEADER, map(_node_row, graph.nodes))
    _write_table(relationships, _RELATIONSHIP_HEADER, map(_relationship_row, graph.edges))


def _write_table(stream: BinaryIO, header: str, rows: Iterable[list[object]]) -> None:
    csv.writer(codecs.getwriter("utf-8")(stream)).writerows(chain([header.split(",")], rows))
    stream.flush()  # so that a full disk stops all the files before any is put in place


def _node_row(node: Node) -> list[object]:
    return [
        node.id,
        _text(node.name),
        _text(node.type),
        _array(node.aliases),
        _array(node.documents),
        node.mentions,
        _text(node.key or ""),
        _array(["Entity", node_label(node.type)]),
    ]


def _relationship_row(edge: GraphEdge) -> list[object]:
    return [
        edge.head,
        edge.tail,
        identifier(edge.type),
        _text(edge.subtype),
        _text(edge.detail or ""),
        edge.confidence,
        _array(edge.documents),
        json.dumps(evidence_records(edge), ensure_ascii=False).replace(_ARRAY_DELIMITER, r"\u003b"),
    ]


def _text(text: str) -> str:
    """Text that neither Neo4j splits nor a spreadsheet runs.

    Neo4j has no escape for its array delimiter, and in many countries spreadsheets start a cell there too.
    """
    text = text.replace(_ARRAY_DELIMITER, r"\x3b")
    return f"'{text}" if _FORMULA.match(text) else text


def _array(items: Iterable[str]) -> str:
    return _ARRAY_DELIMITER.join(map(_text, items))
