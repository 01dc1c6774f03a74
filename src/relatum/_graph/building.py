"""From documents to one graph."""

import hashlib
import logging
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from relatum._core.corpus import is_symmetric
from relatum._core.document import Document, Relation
from relatum._core.known import KnownEntity
from relatum._graph.graph import EdgeEvidence, Graph, GraphEdge, Node
from relatum._graph.merging import Occurrence, merged, occurrences_in
from relatum._graph.names import PERSONAL_TYPES
from relatum._graph.text import escaped, one_line, slug
from relatum._names.known import KnownEntities
from relatum._names.parsing import parse_name

logger = logging.getLogger(__name__)

_DIGEST_BYTES = 8

_Key = tuple[str, int]
"""A document, and the id of an entity in it."""


class _Claim(NamedTuple):
    """A relation in one document."""

    head: _Key
    tail: _Key
    type: str
    statements: tuple[EdgeEvidence, ...]


def build_graph(
    documents: Iterable[Document],
    *,
    merge: bool = True,
    min_confidence: float = 0,
    known: Iterable[KnownEntity] = (),
) -> Graph:
    """The same graph in whatever order the documents come. Of their text, only the evidence is held."""
    table = KnownEntities(known)
    occurrences: list[Occurrence] = []
    claims: list[_Claim] = []
    text_digests: dict[str, str] = {}
    for label, document in _labelled(documents):
        relations = [each for each in document.relations if each.confidence >= min_confidence]
        occurrences += (_with_key(each, table) for each in occurrences_in(label, document, relations))
        claims += (_claim(label, document.text, relation) for relation in relations if relation.evidence)
        text_digests[label] = _digest(document.text)

    occurrences.sort(key=_key)
    nodes: list[Node] = []
    node_of: dict[_Key, str] = {}
    for members in merged(occurrences) if merge else ([each] for each in occurrences):
        nodes.append(_node(sorted(members, key=_key), text_digests))
        node_of |= dict.fromkeys(map(_key, members), nodes[-1].id)
    return Graph(tuple(sorted(nodes)), tuple(_edges(claims, node_of)))


def _labelled(documents: Iterable[Document]) -> Iterator[tuple[str, Document]]:
    """Each document with its id as text, made unique so that evidence points to one document."""
    uses: Counter[str] = Counter()
    renamed = []
    for document in documents:
        label = given = "document" if document.id in (None, "") else escaped(str(document.id))
        while label in uses:
            uses[given] += 1
            label = f"{given}#{uses[given]}"
        uses[label] = 1
        if label != given:
            renamed.append(label)
        yield label, document
    if renamed:
        logger.warning("repeated document ids were numbered, as in %s (%d in all)", renamed[0], len(renamed))


def _with_key(occurrence: Occurrence, table: KnownEntities) -> Occurrence:
    """A record may have been saved without the table, or with an earlier one."""
    personal = occurrence.type in PERSONAL_TYPES
    names = (parse_name(alias, personal=personal) for alias in occurrence.aliases)
    keys = (table.key_of(name, occurrence.type) for name in names)
    return occurrence._replace(key=next(filter(None, keys), occurrence.key))


def _claim(label: str, text: str, relation: Relation) -> _Claim:
    statements = tuple(
        EdgeEvidence(
            document=label,
            start=start,
            end=end,
            sentence=one_line(text[start:end]),
            subtype=one_line(relation.subtype),
            detail=one_line(relation.detail) if relation.detail else None,
            confidence=float(relation.confidence),
        )
        for start, end in sorted({evidence.sentence for evidence in relation.evidence})
    )
    return _Claim((label, relation.head), (label, relation.tail), one_line(relation.type), statements)


def _node(members: Sequence[Occurrence], text_digests: Mapping[str, str]) -> Node:
    uses = Counter(member.name for member in members)
    # A headline's capitals and an acronym lose to the name as it is usually written.
    name = max(uses, key=lambda each: (not each.isupper(), uses[each], len(each)))
    others = {alias for member in members for alias in member.aliases}
    first = members[0]
    key = next(filter(None, (member.key for member in members)), None)
    # With the text in the digest, graphs of different collections can share a store without sharing ids.
    digest = _digest(first.document, text_digests[first.document], first.entity)
    return Node(
        id=f"{slug(name) or 'entity'}-{digest}",
        name=name,
        type=Counter(member.type for member in members).most_common(1)[0][0],
        aliases=(name, *sorted(others - {name})) if others else (),
        documents=tuple(dict.fromkeys(member.document for member in members)),
        mentions=sum(member.mentions for member in members),
        key=key and one_line(key),
    )


def _edges(claims: Iterable[_Claim], node_of: Mapping[_Key, str]) -> Iterator[GraphEdge]:
    """One edge per head, type and tail, labelled by its surest statement as within a document."""
    grouped: defaultdict[tuple[str, str, str], list[EdgeEvidence]] = defaultdict(list)
    for claim in claims:
        head, tail = node_of[claim.head], node_of[claim.tail]
        if is_symmetric(f"{claim.type}.{claim.statements[0].subtype}"):
            head, tail = sorted((head, tail))
        if head != tail:  # the user's table can join two entities of one document
            grouped[head, tail, claim.type] += claim.statements
    for (head, tail, kind), statements in sorted(grouped.items()):
        statements.sort(key=lambda statement: (statement.document, statement.start))
        surest = max(statements, key=lambda statement: statement.confidence)
        details = (each for each in statements if each.detail and each.subtype == surest.subtype)
        yield GraphEdge(
            id=f"edge-{_digest(head, tail, kind)}",
            head=head,
            tail=tail,
            type=kind,
            subtype=surest.subtype,
            detail=max(details, key=lambda statement: statement.confidence, default=surest).detail,
            confidence=surest.confidence,
            documents=tuple(dict.fromkeys(statement.document for statement in statements)),
            evidence=tuple(statements),
        )


def _key(occurrence: Occurrence) -> _Key:
    return occurrence.document, occurrence.entity


def _digest(*parts: str | int) -> str:
    return hashlib.blake2b(ascii(parts).encode(), digest_size=_DIGEST_BYTES).hexdigest()
