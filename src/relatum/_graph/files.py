"""Choosing a graph's format, and saving it."""

from contextlib import ExitStack
from pathlib import Path
from typing import Literal

from relatum._core.errors import OptionError
from relatum._core.files import replacing
from relatum._graph.cypher import write_cypher
from relatum._graph.graph import Graph
from relatum._graph.graphml import write_graphml
from relatum._graph.neo4j import write_neo4j
from relatum._graph.turtle import write_turtle

Format = Literal["graphml", "turtle", "cypher", "neo4j"]

_SUFFIXES: dict[str, Format] = {".graphml": "graphml", ".ttl": "turtle", ".cypher": "cypher", "": "neo4j"}
_WRITERS = {"graphml": write_graphml, "turtle": write_turtle, "cypher": write_cypher}
_NEO4J_FILES = ("nodes.csv", "relationships.csv", "import.cypher")


def implied_format(output: Path) -> Format:
    if output.suffix.lower() not in _SUFFIXES:
        raise OptionError(
            f"the suffix of {output} implies no format; use .graphml, .ttl, .cypher or a folder for "
            "Neo4j's files, or give --format"
        )
    return _SUFFIXES[output.suffix.lower()]


def destinations(output: Path, format: Format) -> list[Path]:
    """The paths that `save` will create or replace."""
    if format != "neo4j" or not output.exists():
        return [output]
    if not output.is_dir():
        raise OptionError(f"{output} is a file, and Neo4j's files need a folder; give -o one")
    return [output / name for name in _NEO4J_FILES]


def save(graph: Graph, output: Path, format: Format) -> None:
    if format != "neo4j":
        with replacing(output) as stream:
            _WRITERS[format](graph, stream)
        return
    # The folder may be Neo4j's own, so whatever else it holds is left alone.
    output.mkdir(exist_ok=True)
    with ExitStack() as stack:
        nodes, relationships, script = (
            stack.enter_context(replacing(output / name)) for name in _NEO4J_FILES
        )
        write_neo4j(graph, nodes, relationships)
        write_cypher(graph, script)
