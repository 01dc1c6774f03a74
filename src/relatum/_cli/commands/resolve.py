"""`relatum resolve`."""

from typing import Annotated, Literal

import typer

from relatum._cli.batch import Batch, with_batch
from relatum._cli.writers import RESOLVE_WRITERS


@with_batch
def resolve(
    batch: Batch,
    format: Annotated[Literal["text", "jsonl"] | None, typer.Option(help="Text by default.")] = None,
) -> None:
    """Replace pronouns with the names of their entities."""
    batch.write(batch.destination(format, RESOLVE_WRITERS), "resolve", relations="none")
