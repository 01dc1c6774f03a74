"""Choosing a graph's format, and saving it."""

from contextlib import ExitStack
from pathlib import Path
from typing import get_args

from relatum._core.errors import OptionError
from relatum._core.extras import require
from relatum._core.files import replacing
from relatum._core.options import require_choice
from relatum._graph.cypher import write_cypher
from relatum._graph.graph import Format, Graph
from relatum._graph.graphml import write_graphml
from relatum._graph.neo4j import write_neo4j
from relatum._graph.page import write_page
from relatum._graph.table import write_csv, write_parquet
from relatum._graph.turtle import write_turtle
from relatum._io.results.overwriting import is_replaceable

_SUFFIXES: dict[str, Format] = {
    ".html": "html",
    ".graphml": "graphml",
    ".ttl": "turtle",
    ".cypher": "cypher",
    ".csv": "csv",
    ".parquet": "parquet",
    "": "neo4j",
}
_WRITERS = {
    "html": write_page,
    "graphml": write_graphml,
    "turtle": write_turtle,
    "cypher": write_cypher,
    "csv": write_csv,
    "parquet": write_parquet,
}
_NEO4J_FILES = ("nodes.csv", "relationships.csv", "finish.cypher", "import.cypher")
_KINDS = {"parquet": "fact table"}
"""The names under which these are recognised, so that a table does not replace the results of `extract`."""


def chosen_format(output: Path, format: Format | None) -> Format:
    if format is None and output.suffix.lower() not in _SUFFIXES:
        raise OptionError(
            f"the suffix of {output} implies no format; use {', '.join(filter(None, _SUFFIXES))} "
            "or a folder for Neo4j's files, or name the format"
        )
    format = format or _SUFFIXES[output.suffix.lower()]
    require_choice("the format", format, get_args(Format))
    if format == "parquet":
        require("formats", "Parquet", "pyarrow")
    return format


def destinations(output: Path, format: Format) -> dict[Path, str]:
    """The paths that `save` will create or replace, each with the kind of output that it may hold now."""
    if format != "neo4j" or not output.exists():
        return {output: _KINDS.get(format, format)}
    if not output.is_dir():
        raise OptionError(f"{output} is a file, and Neo4j's files need a folder")
    return {output / name: format for name in _NEO4J_FILES}


def save_checked(graph: Graph, output: Path, format: Format | None, *, force: bool) -> None:
    format = chosen_format(output, format)
    for path, kind in destinations(output, format).items():
        if path.is_dir():
            raise OptionError(f"{path} is a folder; name a file")
        if not path.parent.is_dir():
            raise OptionError(f"cannot write {path}: there is no folder {path.parent}")
        if not force and not is_replaceable(path, kind):
            raise OptionError(f"{path} exists and is not relatum's {kind} output; force=True replaces it")
    save(graph, output, format)


def save(graph: Graph, output: Path, format: Format) -> None:
    if format != "neo4j":
        with replacing(output) as stream:
            _WRITERS[format](graph, stream)
        return
    # The folder may be Neo4j's own, so whatever else it holds is left alone.
    output.mkdir(exist_ok=True)
    with ExitStack() as stack:
        *bulk, script = (stack.enter_context(replacing(output / name)) for name in _NEO4J_FILES)
        write_neo4j(graph, *bulk)
        write_cypher(graph, script)
