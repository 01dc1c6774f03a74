"""A text splitter and a graph transformer for LangChain."""

import asyncio
from collections.abc import Mapping, Sequence
from copy import deepcopy
from dataclasses import dataclass
from typing import Any

from relatum._core.extras import require

require("langchain", "relatum.langchain", "langchain_core", "langchain_text_splitters")

from langchain_core.documents import Document
from langchain_text_splitters import TextSplitter

from relatum._core.options import ChunkOptions
from relatum._integrations.frameworks import StoredNode, chunks_of, entity_names, graphs_of

__all__ = ["GraphDocument", "Node", "Relationship", "RelatumGraphTransformer", "RelatumTextSplitter"]


class RelatumTextSplitter(TextSplitter):
    """Splits as `Document.chunks` does. `options` are the keywords of `relatum.load`."""

    def __init__(
        self, max_words: int = ChunkOptions.max_words, *, options: Mapping[str, Any] | None = None
    ) -> None:
        self._max_words, self._options = ChunkOptions(max_words).max_words, dict(options or {})
        super().__init__(max_words, chunk_overlap=0, length_function=_word_count)

    def split_text(self, text: str) -> list[str]:
        return [chunk.text for chunk in chunks_of(text, self._max_words, self._options)]

    def create_documents(
        self, texts: list[str], metadatas: list[dict[Any, Any]] | None = None
    ) -> list[Document]:
        """Each has its text's metadata, with `start_index`, `end_index` and `entities`."""
        return [
            Document(
                chunk.text,
                metadata=deepcopy(metadata)
                | {"start_index": chunk.start, "end_index": chunk.end, "entities": entity_names(chunk)},
            )
            for text, metadata in zip(texts, metadatas or [{}] * len(texts), strict=True)
            for chunk in chunks_of(text, self._max_words, self._options)
        ]


# LangChain's core has no graph types. Each store's package defines its own, with these fields.


@dataclass
class Node:
    id: str
    type: str
    properties: dict[str, Any]


@dataclass
class Relationship:
    source: Node
    target: Node
    type: str
    properties: dict[str, Any]


@dataclass
class GraphDocument:
    nodes: list[Node]
    relationships: list[Relationship]
    source: Document


class RelatumGraphTransformer:
    """Takes the place of `LLMGraphTransformer`.

    `options` are the keywords of `relatum.load`, and `filters` those of `relatum.graph`.
    """

    def __init__(
        self, *, options: Mapping[str, Any] | None = None, filters: Mapping[str, Any] | None = None
    ) -> None:
        self._options, self._filters = dict(options or {}), dict(filters or {})

    def convert_to_graph_documents(
        self, documents: Sequence[Document], config: object = None
    ) -> list[GraphDocument]:
        """One for each document. An entity has one node id in all of them. No chain runs to take `config`."""
        graphs = graphs_of([each.page_content for each in documents], self._options, self._filters)
        return [
            GraphDocument(
                list(map(_node, nodes)),
                [Relationship(_node(one), _node(other), kind, more) for one, other, kind, more in edges],
                document,
            )
            for document, (nodes, edges) in zip(documents, graphs, strict=True)
        ]

    async def aconvert_to_graph_documents(
        self, documents: Sequence[Document], config: object = None
    ) -> list[GraphDocument]:
        return await asyncio.to_thread(self.convert_to_graph_documents, documents)


def _node(node: StoredNode) -> Node:
    return Node(node.id, node.type, dict(node.properties))


def _word_count(text: str) -> int:
    return len(text.split())
