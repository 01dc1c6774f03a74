"""`relatum chunk`."""

from dataclasses import replace
from functools import partial
from typing import Annotated

import typer

from relatum._batch.inputs import InputFiles
from relatum._batch.run import BatchRun
from relatum._cli import options as option
from relatum._cli.destination import Destination, Output, ShardSize
from relatum._cli.writers import write_chunks
from relatum._core.errors import OptionError
from relatum._core.options import ChunkOptions, Options

_SUFFIXES = (".jsonl", ".ndjson", "")


@option.with_model_options
@option.with_inputs
def chunk(
    inputs: InputFiles,
    output: Output = None,
    max_words: Annotated[
        int, typer.Option(metavar="N", min=1, help="The most words in a chunk, unless it is one sentence.")
    ] = ChunkOptions.max_words,
    force: option.Force = False,
    workers: option.Workers = None,
    scheduler: option.Scheduler = None,
    shard_size: ShardSize = None,
    *,
    model: str,
    options: Options,
) -> None:
    """Cut texts, or the results that extract saved, into passages that stand alone."""
    writer = partial(write_chunks, options=ChunkOptions.of(max_words, options))
    destination = Destination.choose(
        output, "jsonl", {"jsonl": writer}, shard_size=shard_size, parallel=bool(workers or scheduler)
    )
    if destination.path and not destination.shard_size and destination.path.suffix.lower() not in _SUFFIXES:
        raise OptionError(f"chunks are written as JSON Lines; give -o a name that ends in {_SUFFIXES[0]}")
    inputs = replace(inputs, options=replace(inputs.options, saved_results=True, needs_blocks=True))
    run = BatchRun(inputs, model, replace(options, relations="none"), workers, scheduler)
    destination.write(run, f"chunk {max_words}", force=force)
