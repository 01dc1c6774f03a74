"""From documents to one graph."""

import gzip
import logging
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence

from relatum._core.document import Document
from relatum._core.known import KnownEntity
from relatum._graph.claims import NodeOf, joined, packed_claims
from relatum._graph.graph import Graph, GraphFact, GraphNode
from relatum._graph.merging import Occurrence, merged, occurrences_in
from relatum._graph.names import PERSONAL_TYPES
from relatum._graph.selection import Selection
from relatum._graph.text import digest, escaped, one_line, slug
from relatum._names.known import KnownEntities
from relatum._names.parsing import parse_name

logger = logging.getLogger(__name__)

_DEFAULT = Selection()


def build_graph(
    documents: Iterable[Document],
    selection: Selection = _DEFAULT,
    *,
    merge: bool = True,
    known: Iterable[KnownEntity] = (),
    keep_texts: bool = True,
) -> Graph:
    """The same graph in whatever order the documents come. Only the page needs their texts."""
    table = KnownEntities(known)
    occurrences: list[Occurrence] = []
    claims: dict[str, bytes] = {}
    text_digests: dict[str, str] = {}
    texts: dict[str, bytes] = {}
    for label, document in _labelled(documents):
        facts = list(selection.facts(document))
        ends = {end for fact in facts for end in (fact.subject, fact.object) if end is not None}
        occurrences += (_with_key(each, table) for each in occurrences_in(label, document, ends))
        claims[label] = packed_claims(document, facts)
        text_digests[label] = digest(document.text)
        if facts and keep_texts:
            # A lone surrogate becomes one "?", so offsets stay right.
            texts[label] = gzip.compress(document.text.encode(errors="replace"), compresslevel=6, mtime=0)

    nodes, node_of = _nodes(occurrences, text_digests, merge=merge)
    del occurrences  # their profiles are most of the memory
    sources = ((label, claims.pop(label), node_of.pop(label, {})) for label in text_digests)
    return Graph(*_selected(nodes.values(), list(joined(sources, nodes)), selection), texts)


def _nodes(
    occurrences: list[Occurrence], text_digests: Mapping[str, str], *, merge: bool
) -> tuple[dict[str, GraphNode], dict[str, NodeOf]]:
    """By their ids, and by their entities in each document."""
    occurrences.sort(key=_key)
    nodes: dict[str, GraphNode] = {}
    node_of: defaultdict[str, dict[int, GraphNode]] = defaultdict(dict)
    for members in merged(occurrences) if merge else ([each] for each in occurrences):
        node = _node(sorted(members, key=_key), text_digests)
        nodes[node.id] = node
        for member in members:
            node_of[member.document][member.entity] = node
    return nodes, dict(node_of)


def _selected(
    nodes: Collection[GraphNode], facts: Sequence[GraphFact], selection: Selection
) -> tuple[tuple[GraphNode, ...], tuple[GraphFact, ...]]:
    """A name that selects nothing is most likely misspelt, so it is reported."""
    for what, wanted, found in (
        ("fact has the predicate", selection.predicates, (fact.predicate for fact in facts)),
        ("entity has the type", selection.types, (node.type for node in nodes)),
    ):
        for name in sorted(wanted.difference(found)):
            logger.warning("no %s %r", what, name)

    def admits(node: GraphNode | None) -> bool:
        return node is None or not selection.types or node.type in selection.types

    kept = tuple(fact for fact in facts if admits(fact.subject) and admits(fact.object))
    ends = {node.id for fact in kept for node in (fact.subject, fact.object) if node}
    lone = selection.keeps_lone_nodes
    shown = (node for node in nodes if node.id in ends or (lone and node.aliases and admits(node)))
    return tuple(sorted(shown, key=lambda node: node.id)), kept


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
        if label != given and document.id is not None:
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


def _node(members: Sequence[Occurrence], text_digests: Mapping[str, str]) -> GraphNode:
    uses = Counter(member.name for member in members)
    # A headline's capitals and an acronym lose to the name as it is usually written.
    name = max(uses, key=lambda each: (not each.isupper(), uses[each], len(each)))
    others = {alias for member in members for alias in member.aliases}
    first = members[0]
    key = next(filter(None, (member.key for member in members)), None)
    # With the text in the digest, graphs of different collections can share a store without sharing ids.
    suffix = digest(first.document, text_digests[first.document], first.entity)
    return GraphNode(
        id=f"{slug(name) or 'entity'}-{suffix}",
        name=name,
        type=Counter(member.type for member in members).most_common(1)[0][0],
        aliases=(name, *sorted(others - {name})) if others else (),
        documents=tuple(dict.fromkeys(member.document for member in members)),
        mentions=sum(member.mentions for member in members),
        key=key and one_line(key),
    )


def _key(occurrence: Occurrence) -> tuple[str, int]:
    return occurrence.document, occurrence.entity
