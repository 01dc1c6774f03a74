"""`relatum train`."""

import logging
import os
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from rich import box
from rich.table import Column, Table

from relatum._batch.receipts import require_finished
from relatum._cli.options import BASE_HELP, DEVICE_HELP
from relatum._cli.writers import console
from relatum._core.errors import ModelError, OptionError
from relatum._core.extras import require
from relatum._core.options import DEFAULT_MODEL, Options
from relatum._model.folder import read_model, require_replaceable, write_model
from relatum._views.tables import printable

if TYPE_CHECKING:
    from relatum._training.adapt.fine_tune import FineTuner

_EPOCHS = 10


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
    seed: Annotated[
        int, typer.Option(metavar="N", min=0, max=2**32 - 1, help="Fixes every random choice.")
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
        int | None, typer.Option(metavar="N", min=1, help=f"Passes of fine-tuning. By default {_EPOCHS}.")
    ] = None,
) -> None:
    """Adapt a model to your own labelled corpora."""
    from relatum._training.adapt.card import about, card
    from relatum._training.adapt.corpus import read_items
    from relatum._training.adapt.run import train_model

    if not fine_tune and (encoder or epochs):
        raise OptionError("--encoder and --epochs need --fine-tune")
    options = Options(threads=threads, device=device, base=base)
    _require_writable(output)
    require_finished([*corpora, *(dev or ())])
    start, items, dev_items = read_model(model), read_items(corpora), read_items(dev) if dev else None
    fine_tuner = _fine_tuner(output, encoder, epochs or _EPOCHS, base) if fine_tune else None
    with _showing_progress():
        outcome = train_model(start, items, dev_items, seed, options, fine_tuner)
    record = about(
        outcome,
        {
            "model": printable(model),
            "corpora": [printable(str(path)) for path in corpora],
            "dev": [printable(str(path)) for path in dev or ()],
            "seed": seed,
            "encoder": encoder and printable(encoder),
            "epochs": fine_tuner and fine_tuner.epochs,
        },
    )
    write_model(replace(outcome.model, about=record), output, card(record))
    if fine_tuner:
        fine_tuner.checkpoint.unlink()
    print(f"Wrote {printable(str(output))}. Held-out documents: {len(outcome.held_out)}")
    console(sys.stdout).print(_table(outcome.scores, outcome.scheme))


def _require_writable(output: Path) -> None:
    """Before the work, and not after it."""
    require_replaceable(output)
    parent = next(folder for folder in output.resolve().parents if folder.exists())
    if not (parent.is_dir() and os.access(parent, os.W_OK)):
        raise ModelError(f"cannot write {output}: {parent} is not a writable folder")


def _fine_tuner(output: Path, encoder: str | None, epochs: int, base: str | None) -> "FineTuner":
    require("train", "--fine-tune", "torch", "transformers", "onnx")
    from relatum._training.adapt.fine_tune import FineTuner
    from relatum._training.bert.pretrained import read_pretrained

    pretrained, folder = read_pretrained(encoder) if encoder else None, output.resolve()
    folder.parent.mkdir(parents=True, exist_ok=True)
    return FineTuner(epochs, folder.with_name(f"{folder.name}.checkpoint"), pretrained, base)


@contextmanager
def _showing_progress() -> Iterator[None]:
    logger = logging.getLogger("relatum._training")
    level = logger.level
    logger.setLevel(logging.INFO)
    try:
        yield
    finally:
        logger.setLevel(level)


def _table(scores: Mapping[str, tuple[float, float]], scheme: str) -> Table:
    models = (Column(name, justify="right") for name in (f"Starting model ({scheme})", "New model"))
    table = Table("Score", *models, box=box.SIMPLE_HEAD)
    for name, pair in scores.items():
        table.add_row(name, *(f"{100 * score:.1f}" for score in pair))
    return table
