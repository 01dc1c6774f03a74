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


@option.with_model_options
@option.with_inputs
def resolve(
    inputs: InputFiles,
    output: Output = None,
    format: Annotated[Literal["text", "jsonl"] | None, typer.Option(help="Text by default.")] = None,
    force: option.Force = False,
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
    destination.write(BatchRun(inputs, model, options, workers, scheduler), "resolve", force=force)
