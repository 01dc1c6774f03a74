"""`relatum extract`."""

from dataclasses import replace
from typing import Annotated, Literal

import typer

from relatum._batch.inputs import InputFiles
from relatum._batch.run import BatchRun
from relatum._cli import options as option
from relatum._cli.destination import Destination, Output, ShardSize
from relatum._cli.writers import EXTRACT_WRITERS
from relatum._core.options import FHMMS, Options
from relatum._io.texts import Reading

_Format = Literal["table", "jsonl", "parquet", "html", "conllu", "conll", "brat"]


@option.with_model_options
def extract(
    inputs: option.Inputs,
    output: Output = None,
    format: Annotated[_Format | None, typer.Option(help="A table by default.")] = None,
    explain: Annotated[
        bool, typer.Option("--explain", help="Show why each pronoun got its antecedent.")
    ] = False,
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
    """Find the entities and the relations between them."""
    destination = Destination.choose(
        output, format, EXTRACT_WRITERS, shard_size=shard_size, parallel=bool(workers or scheduler)
    )
    options = replace(
        options, explain=explain or (destination.format == "html" and options.pronouns in FHMMS)
    )
    files = InputFiles(inputs, Reading(options.max_characters, text_column, id_column))
    destination.write(BatchRun(files, model, options, workers, scheduler), "extract", force=force)
