"""Scoring a model's documents against the relation corpora that `relatum evaluate` does not read."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from recipes.knowledgenet import PROPERTIES, Passage, Statement
from relatum._core.corpus import Triple, is_symmetric, relation_type
from relatum._core.document import Document, Relation, Span
from relatum._evaluation.metrics.counts import Counts
from relatum._network.labels import directed

_AGENTS = ("Person", "Organisation")
_ARTIFACTS = ("Weapon", "Vehicle", "MilitaryPlatform")
# re3d's labels, their source's types, their target's types, our label, and whether the target is its head.
_RE3D = (
    (("BelongsTo", "InChargeOf"), ("Person",), ("Organisation",), "ORG-AFF.employment", False),
    (("BelongsTo",), ("Organisation",), ("Organisation",), "PART-WHOLE.subsidiary", False),
    (("InChargeOf",), ("Organisation",), ("Organisation",), "PART-WHOLE.subsidiary", True),
    (("BelongsTo",), _ARTIFACTS, _AGENTS, "ART.owner", True),
    (("InChargeOf",), _AGENTS, _ARTIFACTS, "ART.owner", False),
    (("CoLocated",), _AGENTS, ("Location",), "PHYS.located", False),
    (("CoLocated",), ("Location",), ("Location",), "PART-WHOLE.geographical", False),
    (("HasAttrOf",), _AGENTS, ("Nationality",), "GEN-AFF.resident", False),
)


def knowledgenet_counts(passage: Passage, document: Document, *, by_type: bool = False) -> Counts:
    """An edge is judged if the passage was checked for a property that its label states.

    It is right if a fact of its type has arguments that its entities' mentions overlap. KnowledgeNet marks
    only names and pronouns, so an edge of an entity that has neither is not judged. With `by_type`, a checked
    property of the same type is enough, though a true birthplace is then wrong where residence was checked.
    """
    checked = {label for name in passage.checked for label in PROPERTIES[name].labels}
    marked = {
        entity.id for entity in document.entities if any(each.form != "nominal" for each in entity.mentions)
    }

    def is_judged(relation: Relation) -> bool:
        if by_type:
            return relation.type in map(relation_type, checked)
        label = ".".join(filter(None, (relation.type, relation.subtype, relation.detail)))
        return directed(label, reversed=False).label in checked

    matches = [
        {triple for triple in passage.triples if _states(document, relation, triple)}
        for relation in document.relations
        if {relation.head, relation.tail} <= marked and is_judged(relation)
    ]
    return Counts(
        len(set().union(*matches)), len(set(passage.triples)), sum(map(bool, matches)), len(matches)
    )


def _states(document: Document, relation: Relation, triple: Statement) -> bool:
    ends, kind = [relation.head, relation.tail], relation_type(PROPERTIES[triple.property].labels[0])
    wanted = [_entity_at(document, triple.head), _entity_at(document, triple.tail)]
    return relation.type == kind and (ends == wanted or (is_symmetric(kind) and ends == wanted[::-1]))


def _entity_at(document: Document, span: Span) -> int | None:
    """Mentions nest, so of those that overlap the span only the one that fits it best counts."""
    fits = [
        (overlap / (max(mention.end, span.end) - min(mention.start, span.start)), entity.id)
        for entity in document.entities
        for mention in entity.mentions
        if (overlap := min(mention.end, span.end) - max(mention.start, span.start)) > 0
    ]
    return max(fits)[1] if fits else None


class Re3dDocument(NamedTuple):
    text: str
    mentions: list[Span]
    facts: list[Triple]
    """Between mentions, since re3d has no coreference."""


def read_re3d(data: Path) -> Iterator[Re3dDocument]:
    for folder in sorted(path.parent for path in (data / "relations/re3d").glob("*/documents.json")):
        entities, relations = (_by_document(folder / f"{name}.json") for name in ("entities", "relations"))
        for document in _records(folder / "documents.json"):
            types = {Span(each["begin"], each["end"]): each["type"] for each in entities[document["_id"]]}
            yield Re3dDocument(
                document["text"], list(types), list(_mapped(relations[document["_id"]], types))
            )


def _mapped(relations: Iterable[dict[str, Any]], types: dict[Span, str]) -> Iterator[Triple]:
    for relation in relations:
        source, target = (
            Span(relation[f"{end}Begin"], relation[f"{end}End"]) for end in ("source", "target")
        )
        for names, sources, targets, label, swapped in _RE3D:
            if relation["type"] in names and types.get(source) in sources and types.get(target) in targets:
                head, tail = map(list(types).index, (target, source) if swapped else (source, target))
                is_near = label == "PART-WHOLE.geographical" and relation["value"] == "near"
                yield Triple(head, "PHYS.near" if is_near else label, tail)


def _records(path: Path) -> list[dict[str, Any]]:
    return [json.loads(line) for line in path.read_bytes().splitlines() if line.strip()]


def _by_document(path: Path) -> defaultdict[str, list[dict[str, Any]]]:
    grouped = defaultdict(list)
    for record in _records(path):
        grouped[record["documentId"]].append(record)
    return grouped
