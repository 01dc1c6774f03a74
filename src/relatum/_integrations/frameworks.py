"""What the components for LangChain and LlamaIndex share."""

import json
import os
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any, NamedTuple

from relatum._core.document import Chunk
from relatum._core.options import ChunkOptions
from relatum._core.wording import fact_identifier
from relatum._graph.api import graph
from relatum._graph.fields import MAIN_ROLES, listed, without_none
from relatum._graph.graph import GraphEvidence, GraphFact, GraphNode
from relatum._model.loading import load
from relatum._pipeline.pipeline import Pipeline

Properties = dict[str, Any]
"""Only strings, numbers and lists of strings, which every store can hold."""


class StoredNode(NamedTuple):
    id: str
    """Stores join the nodes that have the same."""
    type: str
    properties: Properties


class StoredEdge(NamedTuple):
    source: StoredNode
    target: StoredNode
    type: str
    properties: Properties


class StoredGraph(NamedTuple):
    nodes: list[StoredNode]
    edges: list[StoredEdge]


_Stated = list[tuple[GraphFact, GraphEvidence]]


def pipeline(options: Mapping[str, Any], **defaults: Any) -> Pipeline:
    """A component keeps only its options, since the frameworks pickle it and hash its fields."""
    return _loaded(json.dumps({**defaults, **options}, sort_keys=True, default=os.fspath))


@lru_cache(maxsize=2)
def _loaded(options: str) -> Pipeline:
    return load(**json.loads(options))


def chunks_of(text: str, max_words: int, options: Mapping[str, Any]) -> tuple[Chunk, ...]:
    nlp = pipeline(options, relations="none")
    least = ChunkOptions.of(max_words, nlp._engine.options).min_confidence
    (document,) = nlp.pipe([text])  # which passes over another language, and does not raise
    return document.chunks(max_words, min_confidence=least)


def entity_names(chunk: Chunk) -> str:
    """One string, since many vector stores refuse a list."""
    return listed(entity.name for entity in chunk.entities) or ""


def graphs_of(
    texts: Sequence[str], options: Mapping[str, Any], filters: Mapping[str, Any]
) -> list[StoredGraph]:
    """Each text's part of their common graph."""
    documents = enumerate(pipeline(options).pipe(texts))
    whole = graph((replace(document, id=number) for number, document in documents), **filters)
    stored = dict(_stored_nodes(whole.nodes, whole.facts))
    graphs = [StoredGraph([], []) for _ in texts]
    for node in whole.nodes:
        for number in node.documents:
            graphs[int(number)].nodes.append(stored[node.id])
    # A store keeps one edge of a type between two nodes, so facts that differ in their qualifiers share it.
    stated: defaultdict[tuple[int, str, str, str], _Stated] = defaultdict(list)
    for fact in whole.facts:
        if fact.object:
            kind = fact_identifier(fact.predicate, fact.status).upper()
            for evidence in fact.evidence:
                stated[int(evidence.document), fact.subject.id, kind, fact.object.id].append((fact, evidence))
    for (index, source, kind, target), statements in stated.items():
        graphs[index].edges.append(StoredEdge(stored[source], stored[target], kind, _properties(statements)))
    return graphs


def _stored_nodes(nodes: Iterable[GraphNode], facts: Iterable[GraphFact]) -> Iterator[tuple[str, StoredNode]]:
    """The id is the name, so that later texts find the node. Not for "the company", or a second namesake."""
    own_facts = defaultdict(list)
    for fact in facts:
        if not fact.object:
            own_facts[fact.subject.id].append(str(fact))
    taken = set()
    for node in sorted(nodes, key=lambda node: -node.mentions):
        is_plain = node.aliases and node.name not in taken
        name = node.name if is_plain else f"{node.name} ({node.key or node.id.rpartition('-')[2]})"
        taken.add(name)
        properties = {"aliases": list(node.aliases) or None, "key": node.key, "facts": own_facts.get(node.id)}
        yield node.id, StoredNode(name, node.type.capitalize(), without_none(properties))


def _properties(statements: _Stated) -> Properties:
    fact, evidence = statements[0][0], [each for _, each in statements]
    qualifiers = list(dict.fromkeys(qualifier for each in evidence for qualifier in each.qualifiers))
    return without_none(
        {
            "predicate": fact.predicate,
            "status": fact.status,
            "confidence": max(each.confidence for each in evidence),
            "according_to": listed(dict.fromkeys(each.source for each in evidence if each.source)),
            **{
                role: listed(each.value or each.text for each in qualifiers if each.role == role)
                for role in MAIN_ROLES
            },
            "qualifiers": list(map(str, qualifiers)) or None,
            "evidence": list(dict.fromkeys(each.sentence for each in evidence)),
        }
    )
