"""Choosing a graph's format, and saving it."""

from pathlib import Path
from typing import Literal

from relatum._core.errors import OptionError
from relatum._core.files import replacing
from relatum._graph.graph import Graph
from relatum._graph.neo4j import write_neo4j
from relatum._graph.turtle import write_turtle

Format = Literal["graphml", "turtle", "neo4j"]

_SUFFIXES: dict[str, Format] = {".graphml": "graphml", ".ttl": "turtle", "": "neo4j"}
_NEO4J_FILES = ("nodes.csv", "relationships.csv")


def implied_format(output: Path) -> Format:
    if output.suffix.lower() not in _SUFFIXES:
        raise OptionError(
            f"the suffix of {output} implies no format; use .graphml, .ttl or a folder for Neo4j's two CSV "
            "files, or give --format"
        )
    return _SUFFIXES[output.suffix.lower()]


def destinations(output: Path, format: Format) -> list[Path]:
    """The paths that `save` will create or replace."""
    if format != "neo4j" or not output.exists():
        return [output]
    if not output.is_dir():
        raise OptionError(f"{output} is a file, and Neo4j's CSV files need a folder; give -o one")
    return [output / name for name in _NEO4J_FILES]


def save(graph: Graph, output: Path, format: Format) -> None:
    if format == "graphml":
        from relatum._graph.graphml import write_graphml  # NetworkX is slow to import

        with replacing(output) as stream:
            write_graphml(graph, stream)
    elif format == "turtle":
        with replacing(output) as stream:
            write_turtle(graph, stream)
    else:
        # The folder may be Neo4j's own, so whatever else it holds is left alone.
        output.mkdir(exist_ok=True)
        nodes, relationships = (replacing(output / name) for name in _NEO4J_FILES)
        with nodes as node_stream, relationships as relationship_stream:
            write_neo4j(graph, node_stream, relationship_stream)
