"""`relatum graph`."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from relatum._batch.inputs import InputFiles
from relatum._batch.run import BatchRun
from relatum._cli import options as option
from relatum._cli.progress import terminal_progress_bar
from relatum._core.errors import OptionError
from relatum._core.options import Options
from relatum._graph.files import Format, destinations, implied_format, save
from relatum._io.texts import STANDARD_INPUT


@option.with_model_options
@option.with_inputs
def graph(
    inputs: InputFiles,
    output: Annotated[
        Path,
        typer.Option("--output", "-o", help="A .graphml, .ttl or .cypher file, or a folder for Neo4j."),
    ],
    format: Annotated[Format | None, typer.Option(help="By default, what -o implies.")] = None,
    merge: Annotated[
        bool, typer.Option(help="Join the entities that documents call by the same name.")
    ] = True,
    force: option.Force = False,
    workers: option.Workers = None,
    scheduler: option.Scheduler = None,
    *,
    model: str,
    options: Options,
) -> None:
    """Make one graph of many texts, or of the results that extract saved."""
    from relatum._graph.building import build_graph

    if output == STANDARD_INPUT:
        raise OptionError("a graph is not written to standard output; give -o a path")
    format = format or implied_format(output)
    inputs = replace(inputs, options=replace(inputs.options, saved_results=True))
    run = BatchRun(inputs, model, options, workers, scheduler, terminal_progress_bar())
    outputs = destinations(output, format)
    for path in outputs:
        inputs.check_output(path, format, force=force)
    with run.documents(outputs) as documents:
        if documents:
            built = build_graph(
                documents, merge=merge, min_confidence=options.min_confidence or 0, known=options.known
            )
            save(built, output, format)
    if run.failed:
        raise typer.Exit(1)
