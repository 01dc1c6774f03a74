"""The corpora's folder, and printing tables."""

from pathlib import Path
from typing import Annotated

import typer

Data = Annotated[Path, typer.Argument(help="The corpora, laid out as docs/training.md says.")]


def print_row(*cells: str | float) -> None:
    """A row of a Markdown table, with scores as percentages."""
    print(
        "|",
        " | ".join(cell if isinstance(cell, str) else f"{100 * cell:.1f}" for cell in cells),
        "|",
        flush=True,
    )


def print_heading(title: str, *columns: str) -> None:
    print(f"\n{title}\n")
    print_row(*columns)
