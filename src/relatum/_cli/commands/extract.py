"""`relatum extract`."""

from functools import partial
from typing import Annotated, Literal

import typer

from relatum._batch.shards import Writer
from relatum._cli.batch import Batch, with_batch
from relatum._cli.writers import EXTRACT_WRITERS, write_tables
from relatum._core.options import FHMMS

_Format = Literal["table", "jsonl", "parquet", "html", "conllu", "conll", "brat"]


@with_batch
def extract(
    batch: Batch,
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
) -> None:
    """Find the entities and the facts about them."""
    writers: dict[str, Writer] = {**EXTRACT_WRITERS, "table": partial(write_tables, all_facts=all_facts)}
    destination = batch.destination(format, writers)
    explain = explain or (destination.format == "html" and batch.options.pronouns in FHMMS)
    batch.write(destination, "extract", explain=explain)
