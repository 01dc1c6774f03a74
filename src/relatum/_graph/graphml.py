"""GraphML. It has no lists, so those are written as JSON."""

import json
from collections.abc import Mapping
from typing import BinaryIO
from xml.etree.ElementTree import Element, ElementTree, SubElement, indent

from relatum._graph.graph import Graph, evidence_records

_TYPES: Mapping[type, str] = {int: "long", float: "double"}


def _key(kind: str, name: str) -> str:
    """Gephi knows its labels by these ids."""
    if name == "label":
        return "label" if kind == "node" else "edgelabel"
    return f"{kind}-{name}"


def write_graphml(graph: Graph, stream: BinaryIO) -> None:
    root = Element("graphml", xmlns="http://graphml.graphdrawing.org/xmlns")
    body = Element("graph", edgedefault="directed")
    declared: set[str] = set()

    def add(kind: str, ids: dict[str, str], attributes: Mapping[str, object]) -> None:
        element = SubElement(body, kind, ids)
        for name, value in attributes.items():
            if value is None:
                continue
            if (key := _key(kind, name)) not in declared:
                declared.add(key)
                type_name = _TYPES.get(type(value), "string")
                SubElement(root, "key", {"id": key, "for": kind, "attr.name": name, "attr.type": type_name})
            text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
            SubElement(element, "data", key=key).text = text

    for node in graph.nodes:
        attributes = {"label": node.name} | node._asdict()
        add("node", {"id": attributes.pop("id")}, attributes)
    for edge in graph.edges:
        # Gephi merges parallel edges that have one label. A subtype alone could belong to two types.
        label = ".".join(filter(None, (edge.type, edge.subtype)))
        attributes = {"label": label} | edge._asdict() | {"evidence": evidence_records(edge)}
        ends = {"source": attributes.pop("head"), "target": attributes.pop("tail")}
        add("edge", {"id": attributes.pop("id"), **ends}, attributes)
    root.append(body)  # after the keys, as the schema demands
    indent(root)
    ElementTree(root).write(stream, encoding="utf-8", xml_declaration=True)
