"""GraphML. It has no lists, so those are written as JSON.

It is streamed: a tree of the whole file would take several times the graph's memory.
"""

import json
from collections.abc import Iterator
from html import escape
from typing import BinaryIO

from relatum._graph.fields import MAIN_ROLES, Record, edge_records, node_records
from relatum._graph.graph import Graph

_FIELDS = {
    "node": "label name type aliases documents mentions key facts".split(),
    "edge": [
        *"label predicate status origin confidence weight sources".split(),
        *MAIN_ROLES,
        *"qualifiers documents evidence type subtype detail".split(),
    ],
}
_NUMBERS = {"mentions": "long", "confidence": "double", "weight": "long"}
_GEPHI_KEYS = {"node-label": "label", "edge-label": "edgelabel", "edge-weight": "weight"}
"""Gephi knows these fields by their ids."""


def write_graphml(graph: Graph, stream: BinaryIO) -> None:
    stream.writelines(f"{line}\n".encode() for line in _lines(graph))


def _lines(graph: Graph) -> Iterator[str]:
    yield "<?xml version='1.0' encoding='utf-8'?>"
    yield '<graphml xmlns="http://graphml.graphdrawing.org/xmlns">'
    for kind, names in _FIELDS.items():
        for name in names:
            attribute = f'attr.name="{name}" attr.type="{_NUMBERS.get(name, "string")}"'
            yield f'  <key id="{_key(kind, name)}" for="{kind}" {attribute} />'
    yield '  <graph edgedefault="directed">'
    for node in node_records(graph):
        yield _element("node", node, "")
    for edge in edge_records(graph):
        # Gephi merges parallel edges unless this attribute, which it takes for their kind, differs.
        kind = f'label="{escape(edge["label"])}"'
        yield _element("edge", edge, f' source="{edge["subject"]}" target="{edge["object"]}" {kind}')
    yield "  </graph>\n</graphml>"


def _element(kind: str, record: Record, attributes: str) -> str:
    lines = [f'    <{kind} id="{record["id"]}"{attributes}>']
    for name in _FIELDS[kind]:
        if (value := record[name]) is not None:
            text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
            lines.append(f'      <data key="{_key(kind, name)}">{escape(text, quote=False)}</data>')
    return "\n".join([*lines, f"    </{kind}>"])


def _key(kind: str, name: str) -> str:
    return _GEPHI_KEYS.get(f"{kind}-{name}", f"{kind}-{name}")
