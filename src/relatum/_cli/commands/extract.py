"""`relatum extract`."""

from dataclasses import replace
from typing import Annotated, Literal

import typer

from relatum._cli import options as option
from relatum._cli.batch import run_batch
from relatum._cli.writers import EXTRACT_WRITERS, choose_writer
from relatum._options import Options


@option.with_model_options
def extract(
    inputs: option.Inputs,
    output: option.Output = None,
    format: Annotated[Literal["table", "jsonl"] | None, typer.Option(help="A table by default.")] = None,
    explain: Annotated[
        bool, typer.Option("--explain", help="Show why each pronoun got its antecedent.")
    ] = False,
    *,
    model: str,
    options: Options,
) -> None:
    """Find the entities and the relations between them."""
    write = choose_writer(EXTRACT_WRITERS, format, output)
    run_batch(inputs, output, write, model, replace(options, explain=explain))
