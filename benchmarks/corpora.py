"""The coreference corpora."""

from pathlib import Path
from typing import Annotated, NamedTuple

import typer

from recipes.coreference_corpora import litbank_files

Data = Annotated[Path, typer.Argument(help="The corpora, laid out as docs/training.md says.")]


class DevSet(NamedTuple):
    name: str
    paths: list[Path]
    scheme: str
    singletons: bool


def dev_sets(data: Path, split: str = "dev") -> list[DevSet]:
    return [
        DevSet("GUM", [data / f"coref/gum/{split}"], "gum", singletons=True),
        DevSet("OntoGUM", [data / f"coref/ontogum/{split}/conllu"], "ontonotes", singletons=False),
        DevSet("LitBank", litbank_files(data, split), "litbank", singletons=True),
    ]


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
