"""A node parser and a property-graph extractor for LlamaIndex."""

from collections.abc import Sequence
from typing import Any

from relatum._core.extras import require

require("llama-index", "relatum.llama_index", "llama_index")

from llama_index.core.graph_stores.types import KG_NODES_KEY, KG_RELATIONS_KEY, EntityNode, Relation
from llama_index.core.node_parser import NodeParser
from llama_index.core.node_parser.node_utils import build_nodes_from_splits
from llama_index.core.schema import BaseNode, Document, MetadataMode, TextNode, TransformComponent
from llama_index.core.utils import get_tqdm_iterable
from pydantic import ConfigDict, Field

from relatum._core.options import ChunkOptions
from relatum._integrations.frameworks import StoredNode, chunks_of, entity_names, graphs_of

__all__ = ["RelatumNodeParser", "RelatumPathExtractor"]

_ENTITIES = "entities"


class RelatumNodeParser(NodeParser):
    """Splits as `Document.chunks` does."""

    model_config = ConfigDict(extra="forbid")

    max_words: int = Field(default=ChunkOptions.max_words, ge=1)
    options: dict[str, Any] = Field(default_factory=dict, description="The keywords of `relatum.load`.")

    @classmethod
    def class_name(cls) -> str:
        return "RelatumNodeParser"

    def _parse_nodes(
        self, nodes: Sequence[BaseNode], show_progress: bool = False, **kwargs: Any
    ) -> list[BaseNode]:
        parts: list[BaseNode] = []
        for node in get_tqdm_iterable(nodes, show_progress, "Parsing nodes"):
            chunks = chunks_of(node.get_content(MetadataMode.NONE), self.max_words, self.options)
            built = build_nodes_from_splits([chunk.text for chunk in chunks], node, id_func=self.id_func)
            for part, chunk in zip(built, chunks, strict=True):
                part.start_char_idx, part.end_char_idx = chunk.start, chunk.end
                part.metadata[_ENTITIES] = entity_names(chunk)
                # The text has those names already.
                part.excluded_embed_metadata_keys = [*part.excluded_embed_metadata_keys, _ENTITIES]
                part.excluded_llm_metadata_keys = [*part.excluded_llm_metadata_keys, _ENTITIES]
            parts += built
        return parts

    def _postprocess_parsed_nodes(
        self, nodes: list[BaseNode], parent_doc_map: dict[str, Document]
    ) -> list[BaseNode]:
        """LlamaIndex looks for each text in its document, and may find a rewritten one at another place."""
        places = [
            (node, node.start_char_idx, node.end_char_idx) for node in nodes if isinstance(node, TextNode)
        ]
        nodes = super()._postprocess_parsed_nodes(nodes, parent_doc_map)
        for node, start, end in places:
            node.start_char_idx, node.end_char_idx = start, end
        return nodes


class RelatumPathExtractor(TransformComponent):
    """For the `kg_extractors` of a `PropertyGraphIndex`, in place of those that prompt a language model."""

    model_config = ConfigDict(extra="forbid")

    options: dict[str, Any] = Field(default_factory=dict, description="The keywords of `relatum.load`.")
    filters: dict[str, Any] = Field(default_factory=dict, description="The keywords of `relatum.graph`.")

    @classmethod
    def class_name(cls) -> str:
        return "RelatumPathExtractor"

    def __call__(self, nodes: Sequence[BaseNode], **kwargs: Any) -> Sequence[BaseNode]:
        texts = [node.get_content(MetadataMode.NONE) for node in nodes]
        for node, (entities, edges) in zip(nodes, graphs_of(texts, self.options, self.filters), strict=True):
            relations = (
                Relation(label=kind, source_id=_entity(one).id, target_id=_entity(other).id, properties=more)
                for one, other, kind, more in edges
            )
            node.metadata[KG_NODES_KEY] = [*node.metadata.get(KG_NODES_KEY, ()), *map(_entity, entities)]
            node.metadata[KG_RELATIONS_KEY] = [*node.metadata.get(KG_RELATIONS_KEY, ()), *relations]
        return nodes


def _entity(node: StoredNode) -> EntityNode:
    return EntityNode(name=node.id, label=node.type, properties=dict(node.properties))
