"""`relatum chunk`."""

from dataclasses import replace
from functools import partial
from typing import Annotated

import typer

from relatum._cli.batch import Batch, with_batch
from relatum._cli.writers import write_chunks
from relatum._core.errors import OptionError
from relatum._core.options import ChunkOptions

_SUFFIXES = (".jsonl", ".ndjson", "")


@with_batch
def chunk(
    batch: Batch,
    max_words: Annotated[
        int, typer.Option(metavar="N", min=1, help="The most words in a chunk, unless it is one sentence.")
    ] = ChunkOptions.max_words,
) -> None:
    """Cut texts, or the results that extract saved, into passages that stand alone."""
    writer = partial(write_chunks, options=ChunkOptions.of(max_words, batch.options))
    destination = batch.destination("jsonl", {"jsonl": writer})
    if destination.path and not destination.shard_size and destination.path.suffix.lower() not in _SUFFIXES:
        raise OptionError(f"chunks are written as JSON Lines; give -o a name that ends in {_SUFFIXES[0]}")
    reading = replace(batch.inputs.options, saved_results=True, needs_blocks=True)
    batch = replace(batch, inputs=replace(batch.inputs, options=reading))
    batch.write(destination, f"chunk {max_words}", relations="none")
