"""RDF as Turtle. An edge is a plain triple for queries, and an `rdf:Statement` that holds its evidence.

It is streamed: RDFLib's serialiser needs every triple in memory, and takes far longer than making the graph.
"""

import json
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import BinaryIO
from urllib.parse import quote

from relatum._graph.graph import Graph, GraphEdge, Node, evidence_records

_PREFIXES = """\
@prefix id: <urn:relatum:id:> .
@prefix rdf: <http://www.w3.org/1999/02/22-rdf-syntax-ns#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
@prefix relation: <urn:relatum:relation:> .
@prefix relatum: <urn:relatum:term:> .
@prefix type: <urn:relatum:type:> .
"""
# Every JSON string and number is also a Turtle literal, with the same escapes.
_literal = json.JSONEncoder(ensure_ascii=False).encode


def write_turtle(graph: Graph, stream: BinaryIO) -> None:
    blocks = chain([_PREFIXES], map(_node, graph.nodes), map(_edge, graph.edges))
    stream.writelines(block.encode() for block in blocks)


def _node(node: Node) -> str:
    return _about(
        node.id,
        f"a type:{_local_name(node.type)}",
        f"rdfs:label {_literal(node.name)}",
        *_fields(("alias", alias) for alias in node.aliases),
        *_fields(("document", document) for document in node.documents),
        *_fields([("mentions", node.mentions), ("key", node.key)]),
    )


def _edge(edge: GraphEdge) -> str:
    labels = dict.fromkeys([edge.type, *(each.subtype for each in edge.evidence if each.subtype)])
    triples = _about(edge.head, *(f"relation:{_local_name(label)} id:{edge.tail}" for label in labels))
    return triples + _about(
        edge.id,
        "a rdf:Statement",
        f"rdf:subject id:{edge.head}",
        f"rdf:predicate relation:{_local_name(edge.type)}",
        f"rdf:object id:{edge.tail}",
        *_fields([("subtype", edge.subtype), ("detail", edge.detail), ("confidence", edge.confidence)]),
        *_fields(("document", document) for document in edge.documents),
        *(f"relatum:evidence [ {' ; '.join(_fields(each.items()))} ]" for each in evidence_records(edge)),
    )


def _about(subject: str, *properties: str) -> str:
    return f"\nid:{subject} " + " ;\n    ".join(properties) + " .\n"


def _fields(fields: Iterable[tuple[str, object]]) -> Iterator[str]:
    return (f"relatum:{name} {_literal(value)}" for name, value in fields if value is not None)


def _local_name(label: str) -> str:
    """A label can come from a saved result or a user's own model, so it may hold anything."""
    name = quote(label, safe="").replace(".", "%2E").replace("~", "%7E")
    return f"%2D{name[1:]}" if name.startswith("-") else name
