"""`relatum extract`."""

from dataclasses import replace
from functools import partial
from typing import Annotated, Literal

import typer

from relatum._batch.inputs import InputFiles
from relatum._batch.run import BatchRun
from relatum._batch.shards import Writer
from relatum._cli import options as option
from relatum._cli.destination import Destination, Output, ShardSize
from relatum._cli.writers import EXTRACT_WRITERS, write_tables
from relatum._core.options import FHMMS, Options

_Format = Literal["table", "jsonl", "parquet", "html", "conllu", "conll", "brat"]


@option.with_model_options
@option.with_inputs
def extract(
    inputs: InputFiles,
    output: Output = None,
    format: Annotated[_Format | None, typer.Option(help="A table by default.")] = None,
    explain: Annotated[
        bool, typer.Option("--explain", help="Show why each pronoun got its antecedent.")
    ] = False,
    all_facts: Annotated[
        bool,
        typer.Option(
            "--all-facts", help="In the table, also what is possible, denied or about unnamed things."
        ),
    ] = False,
    force: option.Force = False,
    workers: option.Workers = None,
    scheduler: option.Scheduler = None,
    shard_size: ShardSize = None,
    *,
    model: str,
    options: Options,
) -> None:
    """Find the entities and the facts about them."""
    writers: dict[str, Writer] = {**EXTRACT_WRITERS, "table": partial(write_tables, all_facts=all_facts)}
    destination = Destination.choose(
        output, format, writers, shard_size=shard_size, parallel=bool(workers or scheduler)
    )
    options = replace(
        options, explain=explain or (destination.format == "html" and options.pronouns in FHMMS)
    )
    destination.write(BatchRun(inputs, model, options, workers, scheduler), "extract", force=force)
