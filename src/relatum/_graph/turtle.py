"""RDF as Turtle. A fact is a plain triple for queries, and an `rdf:Statement` that holds its evidence.

Each status has its own namespace, so a query for what is so never finds what was denied.
It is streamed: RDFLib's serialiser needs every triple in memory, and takes far longer than making the graph.
"""

import json
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import BinaryIO
from urllib.parse import quote

from relatum._graph.fields import Record, ace_label, edge_record
from relatum._graph.graph import Graph, GraphFact, GraphNode

_PREFIXES = """\
@prefix id: <urn:relatum:id:> .
@prefix rdf: <http://www.w3.org/1999/02/22-rdf-syntax-ns#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
@prefix fact: <urn:relatum:fact:> .
@prefix former: <urn:relatum:former:> .
@prefix possible: <urn:relatum:possible:> .
@prefix denied: <urn:relatum:denied:> .
@prefix relation: <urn:relatum:relation:> .
@prefix relatum: <urn:relatum:term:> .
@prefix type: <urn:relatum:type:> .
"""
_SINGULAR = {"aliases": "alias", "documents": "document", "sources": "source", "qualifiers": "qualifier"}
# Every JSON string and number is also a Turtle literal, with the same escapes.
_literal = json.JSONEncoder(ensure_ascii=False).encode


def write_turtle(graph: Graph, stream: BinaryIO) -> None:
    blocks = chain([_PREFIXES], map(_node, graph.nodes), chain.from_iterable(map(_fact, graph.facts)))
    stream.writelines(block.encode() for block in blocks)


def _node(node: GraphNode) -> str:
    fields = {name: getattr(node, name) for name in ("aliases", "documents", "mentions", "key")}
    kind, label = f"a type:{_local_name(node.type)}", f"rdfs:label {_literal(node.name)}"
    return _about(node.id, [kind, label, *_fields(fields)])


def _fact(fact: GraphFact) -> Iterator[str]:
    record = edge_record(fact)
    identifier, subject, other = (record.pop(name) for name in ("id", "subject", "object"))
    predicate = f"{'fact' if fact.status == 'asserted' else fact.status}:{_local_name(fact.predicate)}"
    term = f"id:{other}" if other else "true"
    yield _about(subject, [f"{predicate} {term}"])
    if (ace := ace_label(fact)) and fact.status == "asserted":
        head, tail = (other, subject) if ace.reversed else (subject, other)
        yield _about(head, (f"relation:{_local_name(each)} id:{tail}" for each in ace.label.split(".")[:2]))
    triple = f"rdf:subject id:{subject}", f"rdf:predicate {predicate}", f"rdf:object {term}"
    label = f"rdfs:label {_literal(record.pop('label'))}"
    yield _about(identifier, ["a rdf:Statement", *triple, label, *_fields(record)])


def _about(subject: str, properties: Iterable[str]) -> str:
    return f"\nid:{subject} " + " ;\n    ".join(properties) + " .\n"


def _fields(record: Record) -> Iterator[str]:
    """A list is a repeated property, and a record in it a blank node."""
    for name, value in record.items():
        for item in value if isinstance(value, list | tuple) else [value]:
            if item not in (None, ""):
                term = f"[ {' ; '.join(_fields(item))} ]" if isinstance(item, dict) else _literal(item)
                yield f"relatum:{_SINGULAR.get(name, name)} {term}"


def _local_name(label: str) -> str:
    """A label can come from a saved result or a user's own model, so it may hold anything."""
    name = quote(label, safe="").replace(".", "%2E").replace("~", "%7E")
    return f"%2D{name[1:]}" if name.startswith("-") else name
