"""Who is who in English text, and how they are related.

The names below are the whole public interface. Modules that start with an underscore may change.
"""

from typing import TYPE_CHECKING

from relatum._calls.scoring import evaluate, score
from relatum._calls.training import Training, train
from relatum._core.document import (
    Candidate,
    Chunk,
    Document,
    Entity,
    Evidence,
    Explanation,
    Fact,
    FactEvidence,
    Mention,
    Qualifier,
    Quote,
    Relation,
    Replacement,
    Span,
    TextBlock,
)
from relatum._core.errors import InputError, ModelError, OptionError, RelatumError
from relatum._graph.api import graph
from relatum._graph.graph import Graph, GraphEvidence, GraphFact, GraphNode, GraphQualifier
from relatum._model.loading import load
from relatum._pipeline.pipeline import Pipeline
from relatum._pipeline.streams.turn import Turn

if TYPE_CHECKING:
    from relatum._pipeline.streams.stream import Stream

__version__ = "0.1.0"

__all__ = [
    "Candidate",
    "Chunk",
    "Document",
    "Entity",
    "Evidence",
    "Explanation",
    "Fact",
    "FactEvidence",
    "Graph",
    "GraphEvidence",
    "GraphFact",
    "GraphNode",
    "GraphQualifier",
    "InputError",
    "Mention",
    "ModelError",
    "OptionError",
    "Pipeline",
    "Qualifier",
    "Quote",
    "Relation",
    "RelatumError",
    "Replacement",
    "Span",
    "Stream",
    "TextBlock",
    "Training",
    "Turn",
    "evaluate",
    "graph",
    "load",
    "score",
    "train",
]


def __getattr__(name: str) -> "type[Stream]":
    """spaCy imports this package in every process, so what needs the models is imported late."""
    if name != "Stream":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from relatum._pipeline.streams.stream import Stream

    return Stream
