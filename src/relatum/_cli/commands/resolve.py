"""`relatum resolve`."""

from dataclasses import replace
from typing import Annotated, Literal

import typer

from relatum._cli import options as option
from relatum._cli.batch import run_batch
from relatum._cli.writers import RESOLVE_WRITERS, choose_writer
from relatum._options import Options


@option.with_model_options
def resolve(
    inputs: option.Inputs,
    output: option.Output = None,
    format: Annotated[Literal["text", "jsonl"] | None, typer.Option(help="Text by default.")] = None,
    *,
    model: str,
    options: Options,
) -> None:
    """Replace pronouns with the names of their entities."""
    write = choose_writer(RESOLVE_WRITERS, format, output)
    run_batch(inputs, output, write, model, replace(options, relations="none"))
