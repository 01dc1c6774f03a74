"""`relatum resolve`."""

from dataclasses import replace
from typing import Annotated, Literal

import typer

from relatum._cli import options as option
from relatum._cli.batch import Batch, IdColumn, Scheduler, TextColumn, Workers
from relatum._cli.destination import Destination, Output, ShardSize
from relatum._cli.writers import RESOLVE_WRITERS
from relatum._core.options import Options


@option.with_model_options
def resolve(
    inputs: option.Inputs,
    output: Output = None,
    format: Annotated[Literal["text", "jsonl"] | None, typer.Option(help="Text by default.")] = None,
    text_column: TextColumn = None,
    id_column: IdColumn = None,
    workers: Workers = None,
    scheduler: Scheduler = None,
    shard_size: ShardSize = None,
    *,
    model: str,
    options: Options,
) -> None:
    """Replace pronouns with the names of their entities."""
    destination = Destination.choose(
        output, format, RESOLVE_WRITERS, shard_size=shard_size, parallel=bool(workers or scheduler)
    )
    options = replace(options, relations="none")
    destination.write(Batch(inputs, model, options, text_column, id_column, workers, scheduler), "resolve")
