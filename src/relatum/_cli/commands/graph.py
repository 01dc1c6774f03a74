"""`relatum graph`."""

from pathlib import Path
from typing import Annotated

import typer

from relatum._cli import options as option
from relatum._cli.batch import Batch, IdColumn, Scheduler, TextColumn, Workers
from relatum._core.errors import OptionError
from relatum._core.options import Options
from relatum._graph.files import Format, destinations, implied_format, save
from relatum._io.texts import STANDARD_INPUT


@option.with_model_options
def graph(
    inputs: option.Inputs,
    output: Annotated[
        Path,
        typer.Option("--output", "-o", help="A .graphml or .ttl file, or a folder for Neo4j's CSV files."),
    ],
    format: Annotated[Format | None, typer.Option(help="By default, what -o implies.")] = None,
    merge: Annotated[
        bool, typer.Option(help="Join the entities that documents call by the same name.")
    ] = True,
    text_column: TextColumn = None,
    id_column: IdColumn = None,
    workers: Workers = None,
    scheduler: Scheduler = None,
    *,
    model: str,
    options: Options,
) -> None:
    """Make one graph of many texts, or of the results that extract saved."""
    from relatum._graph.building import build_graph

    if output == STANDARD_INPUT:
        raise OptionError("a graph is not written to standard output; give -o a path")
    format = format or implied_format(output)
    batch = Batch(
        inputs,
        model,
        options,
        text_column=text_column,
        id_column=id_column,
        workers=workers,
        scheduler=scheduler,
        saved_results=True,
    )
    for path in destinations(output, format):
        batch.check_output(path)
    with batch.documents() as documents:
        save(build_graph(documents, merge=merge, min_confidence=options.min_confidence or 0), output, format)
