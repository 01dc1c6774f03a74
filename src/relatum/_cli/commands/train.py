"""`relatum train`."""

import logging
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer
from rich import box
from rich.table import Column, Table

from relatum._calls import training
from relatum._calls.training import EPOCHS, LARGEST_SEED, Training
from relatum._cli.options import BASE_HELP, DEVICE_HELP
from relatum._cli.writers import console
from relatum._core.options import DEFAULT_MODEL, Options
from relatum._views.tables import printable


def train(
    corpora: Annotated[
        list[Path], typer.Argument(metavar="CORPUS...", help="Labelled files, or folders of them.")
    ],
    output: Annotated[Path, typer.Option("--output", "-o", metavar="FOLDER", help="Write the model here.")],
    model: Annotated[
        str, typer.Option(metavar="NAME|FOLDER", help="The model to start from.")
    ] = DEFAULT_MODEL,
    dev: Annotated[
        list[Path] | None,
        typer.Option(metavar="PATH", help="Score on this, and hold no documents out. Can be repeated."),
    ] = None,
    predicates: Annotated[
        str | None,
        typer.Option(metavar="FILE|NAMES", help="Only add these predicates, which the corpora label."),
    ] = None,
    seed: Annotated[
        int, typer.Option(metavar="N", min=0, max=LARGEST_SEED, help="Fixes every random choice.")
    ] = 0,
    threads: Annotated[
        int | None, typer.Option(metavar="N", help="Encoder threads. By default one per core, up to 4.")
    ] = None,
    device: Annotated[str, typer.Option(metavar="NAME", help=DEVICE_HELP)] = Options.device,
    base: Annotated[str | None, typer.Option(metavar="FOLDER", help=BASE_HELP)] = None,
    fine_tune: Annotated[
        bool, typer.Option("--fine-tune", help="Train the encoder too, on a GPU if there is one.")
    ] = False,
    encoder: Annotated[
        str | None, typer.Option(metavar="NAME|FOLDER", help="Fine-tune this Hugging Face encoder instead.")
    ] = None,
    epochs: Annotated[
        int | None, typer.Option(metavar="N", min=1, help=f"Passes of fine-tuning. By default {EPOCHS}.")
    ] = None,
) -> None:
    """Adapt a model to your own labelled corpora."""
    with _showing_progress():
        made = training.train(
            corpora,
            output,
            model=model,
            dev=dev,
            predicates=predicates,
            seed=seed,
            threads=threads,
            device=device,
            base=base,
            fine_tune=fine_tune,
            encoder=encoder,
            epochs=epochs,
        )
    print(f"Wrote {printable(str(output))}. Held-out documents: {made.held_out}")
    console(sys.stdout).print(_table(made))


@contextmanager
def _showing_progress() -> Iterator[None]:
    logger = logging.getLogger("relatum._training")
    level = logger.level
    logger.setLevel(logging.INFO)
    try:
        yield
    finally:
        logger.setLevel(level)


def _table(made: Training) -> Table:
    models = (Column(name, justify="right") for name in (f"Starting model ({made.scheme})", "New model"))
    table = Table("Score", *models, box=box.SIMPLE_HEAD)
    for name, before in made.before.items():
        table.add_row(name, f"{100 * before:.1f}", f"{100 * made.after[name]:.1f}")
    return table
