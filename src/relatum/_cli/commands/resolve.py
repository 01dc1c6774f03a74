"""`relatum resolve`."""

from dataclasses import replace
from typing import Annotated, Literal

import typer

from relatum._batch.inputs import InputFiles
from relatum._batch.run import BatchRun
from relatum._cli import options as option
from relatum._cli.destination import Destination, Output, ShardSize
from relatum._cli.writers import RESOLVE_WRITERS
from relatum._core.options import Options
from relatum._io.texts import Reading


@option.with_model_options
def resolve(
    inputs: option.Inputs,
    output: Output = None,
    format: Annotated[Literal["text", "jsonl"] | None, typer.Option(help="Text by default.")] = None,
    force: option.Force = False,
    text_column: option.TextColumn = None,
    id_column: option.IdColumn = None,
    workers: option.Workers = None,
    scheduler: option.Scheduler = None,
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
    files = InputFiles(inputs, Reading(options.max_characters, text_column, id_column))
    destination.write(BatchRun(files, model, options, workers, scheduler), "resolve", force=force)
