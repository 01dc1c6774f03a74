"""`relatum graph`."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from relatum._batch.inputs import InputFiles
from relatum._batch.run import BatchRun
from relatum._cli import options as option
from relatum._cli.progress import terminal_progress_bar
from relatum._core.document import HOLDING
from relatum._core.errors import OptionError
from relatum._core.options import Options
from relatum._graph.graph import Edges, Format
from relatum._io.texts import STANDARD_INPUT


@option.with_model_options
@option.with_inputs
def graph(
    inputs: InputFiles,
    output: Annotated[
        Path,
        typer.Option(
            "--output",
            "-o",
            help="A .html, .graphml, .ttl, .cypher, .csv or .parquet file, or a folder for Neo4j.",
        ),
    ],
    format: Annotated[Format | None, typer.Option(help="By default, what -o implies.")] = None,
    edges: Annotated[
        Edges, typer.Option(help="Facts, who speaks to whom, or who shares a paragraph with whom.")
    ] = "facts",
    status: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAMES",
            help="Of asserted, former, possible and denied, or all. By default the first two.",
        ),
    ] = None,
    types: Annotated[
        list[str] | None, typer.Option(metavar="NAMES", help="Only entities of these types, such as person.")
    ] = None,
    unnamed: Annotated[
        bool,
        typer.Option("--unnamed", help="Also the facts about entities that are not named and do not recur."),
    ] = False,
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
    from relatum._graph.files import chosen_format, destinations, save
    from relatum._graph.selection import Selection, name_set

    if output == STANDARD_INPUT:
        raise OptionError("a graph is not written to standard output; give -o a path")
    format = chosen_format(output, format)
    selection = Selection(
        edges=edges,
        predicates=frozenset(each.name for each in options.predicates if edges == "facts"),
        statuses=name_set(status) or HOLDING,
        types=name_set(types),
        min_confidence=options.least_fact_confidence(0),
        unnamed=unnamed,
    )
    inputs = replace(inputs, options=replace(inputs.options, saved_results=True))
    run = BatchRun(inputs, model, options, workers, scheduler, terminal_progress_bar())
    outputs = destinations(output, format)
    for path, kind in outputs.items():
        inputs.check_output(path, kind, force=force)
    with run.documents(list(outputs)) as documents:
        if documents:
            built = build_graph(
                documents, selection, merge=merge, known=options.known, keep_texts=format == "html"
            )
            save(built, output, format)
    if run.failed:
        raise typer.Exit(1)
