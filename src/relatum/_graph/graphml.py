"""GraphML. It has no lists, so those are written as JSON."""

import json
from functools import partial
from typing import BinaryIO

import networkx as nx

from relatum._graph.graph import Graph, evidence_records

_json = partial(json.dumps, ensure_ascii=False)


def write_graphml(graph: Graph, stream: BinaryIO) -> None:
    network: nx.MultiDiGraph[str] = nx.MultiDiGraph()
    for node in graph.nodes:
        network.add_node(
            node.id,
            name=node.name,
            type=node.type,
            aliases=_json(node.aliases),
            documents=_json(node.documents),
            mentions=node.mentions,
        )
    for edge in graph.edges:
        network.add_edge(
            edge.head,
            edge.tail,
            key=edge.id,
            type=edge.type,
            subtype=edge.subtype,
            **({"detail": edge.detail} if edge.detail else {}),
            confidence=edge.confidence,
            documents=_json(edge.documents),
            evidence=_json(evidence_records(edge)),
        )
    # `write_graphml` would give different bytes where lxml is installed.
    nx.write_graphml_xml(network, stream)
