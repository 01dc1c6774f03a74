"""The fields of nodes and edges, which GraphML, NetworkX and Neo4j share, in JSON's own types."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

from relatum._core.document import HOLDING
from relatum._core.predicates import BUILT_IN, Oriented, ace_relation
from relatum._graph.graph import Graph, GraphEvidence, GraphFact, GraphQualifier

Record = dict[str, Any]

MAIN_ROLES = ("time", "place", "amount", "role")
"""The roles of qualifiers that also have a field or a column of their own."""


def node_records(graph: Graph) -> Iterator[Record]:
    """A fact without an object is no edge, so its subject holds it."""
    facts: defaultdict[str, list[GraphFact]] = defaultdict(list)
    for fact in graph.facts:
        if not fact.object:
            facts[fact.subject.id].append(fact)
    for node in graph.nodes:
        yield {
            "id": node.id,
            "label": node.name,
            "name": node.name,
            "type": node.type,
            "aliases": list(node.aliases),
            "documents": list(node.documents),
            "mentions": node.mentions,
            "key": node.key,
            "facts": [without_none(_fact_record(fact)) for fact in facts.get(node.id, ())],
        }


def edge_records(graph: Graph) -> Iterator[Record]:
    return map(edge_record, graph.edges)


def edge_record(fact: GraphFact) -> Record:
    ace = ace_label(fact)
    kind, subtype, detail, *_ = f"{ace.label if ace and not ace.reversed else ''}..".split(".")
    ends = {"id": fact.id, "subject": fact.subject.id, "object": fact.object and fact.object.id}
    return ends | _fact_record(fact) | {"type": kind, "subtype": subtype, "detail": detail or None}


def ace_label(fact: GraphFact) -> Oriented | None:
    """As in `Document.relations`, only what holds or held has one."""
    if fact.object and fact.origin == "built-in" and fact.predicate in BUILT_IN and fact.status in HOLDING:
        return ace_relation(fact.predicate, fact.subject.type, fact.object.type)
    return None


def main_qualifiers(fact: GraphFact) -> dict[str, str | None]:
    return {
        role: listed(each.value or each.text for each in fact.qualifiers if each.role == role)
        for role in MAIN_ROLES
    }


def listed(items: Iterable[str]) -> str | None:
    """Several values in one cell."""
    return " | ".join(items) or None


def evidence_record(evidence: GraphEvidence) -> Record:
    return without_none(
        {
            "document": evidence.document,
            "start": evidence.start,
            "end": evidence.end,
            "sentence": evidence.sentence,
            "confidence": evidence.confidence,
            "source": evidence.source,
            "qualifiers": list(map(qualifier_record, evidence.qualifiers)) or None,
        }
    )


def qualifier_record(qualifier: GraphQualifier) -> Record:
    return without_none({"role": qualifier.role, "text": qualifier.text, "value": qualifier.value})


def without_none(record: Record) -> Record:
    return {name: value for name, value in record.items() if value is not None}


def _fact_record(fact: GraphFact) -> Record:
    return {
        "label": fact.label,
        "predicate": fact.predicate,
        "status": fact.status,
        "origin": fact.origin,
        "confidence": fact.confidence,
        "weight": fact.weight,
        "sources": list(fact.sources),
        **main_qualifiers(fact),
        "qualifiers": list(map(qualifier_record, fact.qualifiers)),
        "documents": list(fact.documents),
        "evidence": list(map(evidence_record, fact.evidence)),
    }
