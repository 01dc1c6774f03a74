"""One page on which to explore a whole graph. Its scripts draw a part at a time, from gzipped JSON."""

import json
from base64 import b64encode
from collections.abc import Iterable, Iterator, Mapping
from gzip import GzipFile
from io import BytesIO
from itertools import chain
from typing import BinaryIO

from relatum._graph.fields import Record, evidence_record, qualifier_record
from relatum._graph.graph import Graph, GraphFact, GraphNode
from relatum._views.html import asset, framed

_STYLES = ("rows.css", "collection.css")
_SCRIPTS = (
    *("dom.js", "spans.js", "facts.js", "search.js", "layout.js"),
    *("collection-data.js", "collection-drawing.js", "collection-details.js", "collection.js"),
)


def write_page(graph: Graph, stream: BinaryIO) -> None:
    """It holds the whole text of each document that states one of the facts."""
    labels = sorted({each.document for fact in graph.facts for each in fact.evidence})
    body = chain(
        [asset("collection.html"), _embedded("graph", _gzipped(_json(graph, labels)))],
        (_embedded(f"document-{index}", graph._texts[label]) for index, label in enumerate(labels)),
    )
    parts = framed("relatum", body, styles=_STYLES, scripts=_SCRIPTS, libraries=["vendor/cytoscape.min.js"])
    stream.writelines(part.encode() for part in parts)


def _json(graph: Graph, labels: list[str]) -> Iterator[str]:
    """Nodes and documents are referred to by their places in their lists."""
    nodes = {node.id: index for index, node in enumerate(graph.nodes)}
    documents = {label: index for index, label in enumerate(labels)}
    yield f'{{"documents": {json.dumps(labels)}, "nodes": ['
    yield from _items(map(_node, graph.nodes))
    yield '], "facts": ['
    yield from _items(_fact(fact, nodes, documents) for fact in graph.facts)
    yield "]}"


def _items(records: Iterable[Record]) -> Iterator[str]:
    return ("," * bool(index) + json.dumps(record) for index, record in enumerate(records))


def _node(node: GraphNode) -> Record:
    fields = {name: getattr(node, name) for name in ("id", "name", "type", "aliases", "key", "mentions")}
    return fields | {"documents": len(node.documents)}


def _fact(fact: GraphFact, nodes: Mapping[str, int], documents: Mapping[str, int]) -> Record:
    evidence = [
        evidence_record(each) | {"document": documents[each.document], "mentions": each.mentions}
        for each in fact.evidence
    ]
    for each in evidence:
        del each["sentence"]  # the page cuts it from the document
    names = ("id", "predicate", "status", "origin", "confidence", "symmetric", "sources")
    return {name: getattr(fact, name) for name in names} | {
        "subject": nodes[fact.subject.id],
        "object": nodes[fact.object.id] if fact.object else None,
        "qualifiers": list(map(qualifier_record, fact.qualifiers)),
        "evidence": evidence,
    }


def _gzipped(parts: Iterable[str]) -> bytes:
    buffer = BytesIO()
    with GzipFile(fileobj=buffer, mode="wb", compresslevel=6, mtime=0) as file:
        file.writelines(part.encode() for part in parts)
    return buffer.getvalue()


def _embedded(name: str, data: bytes) -> str:
    return f'<script type="application/gzip" id="{name}">{b64encode(data).decode()}</script>\n'
