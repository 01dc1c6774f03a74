"""`relatum.train`."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from relatum._calls.paths import Paths, corpus_paths
from relatum._core.errors import ModelError, OptionError
from relatum._core.extras import require
from relatum._core.options import DEFAULT_MODEL, Options, require_count

if TYPE_CHECKING:
    from relatum._training.adapt.fine_tune import FineTuner

EPOCHS = 10
LARGEST_SEED = 2**32 - 1


@dataclass(frozen=True, slots=True, kw_only=True)
class Training:
    """What `relatum.train` made."""

    folder: Path
    held_out: int
    """How many documents the scores are on."""
    scheme: str
    """The starting model's that suited the corpus best."""
    before: Mapping[str, float]
    """The starting model's scores, from 0 to 1."""
    after: Mapping[str, float]


def train(
    corpora: Paths,
    output: str | os.PathLike[str],
    *,
    model: str | os.PathLike[str] = DEFAULT_MODEL,
    dev: Paths | None = None,
    predicates: str | os.PathLike[str] | Iterable[str] | Mapping[str, object] | None = None,
    seed: int = 0,
    threads: int | None = None,
    device: str = Options.device,
    base: str | os.PathLike[str] | None = None,
    fine_tune: bool = False,
    encoder: str | None = None,
    epochs: int | None = None,
) -> Training:
    """Adapt a model to your own labelled corpora, and write it to the folder `output`.

    The keywords are the options of `relatum train`. Progress is logged at the level INFO.

    Raises:
        InputError: A corpus cannot be read, or is too small.
        ModelError: The starting model cannot be read, or `output` cannot be written.
        OptionError: An option's value is not allowed.
    """
    from relatum._io.predicates import read_predicates
    from relatum._model.folder import read_model, write_model
    from relatum._training.adapt.card import about, card
    from relatum._training.adapt.corpus import read_items
    from relatum._training.adapt.predicates import train_predicates
    from relatum._training.adapt.run import train_model
    from relatum._views.tables import printable

    if not fine_tune and (encoder or epochs is not None):
        raise OptionError("--encoder and --epochs need --fine-tune")
    if fine_tune and predicates is not None:
        raise OptionError("--predicates leaves the encoder as it is; fine-tune first, in a run of its own")
    if not (isinstance(seed, int) and 0 <= seed <= LARGEST_SEED):
        raise OptionError(f"seed must be a whole number from 0 to {LARGEST_SEED}, not {seed!r}")
    require_count("epochs", epochs := EPOCHS if epochs is None else epochs)
    options = Options(
        predicates=read_predicates(predicates),
        threads=threads,
        device=device,
        base=None if base is None else os.fspath(base),
    )
    _require_writable(folder := Path(output))
    paths, dev_paths = corpus_paths(corpora), corpus_paths(dev) if dev else []
    start = read_model(model if isinstance(model, str) else Path(model))
    items, dev_items = read_items(paths), read_items(dev_paths) if dev_paths else None
    fine_tuner = _fine_tuner(folder, encoder, epochs, options.base) if fine_tune else None
    if options.predicates:
        outcome = train_predicates(start, items, dev_items, seed, options)
    else:
        outcome = train_model(start, items, dev_items, seed, options, fine_tuner)
    record = about(
        outcome,
        {
            "model": printable(os.fspath(model)),
            "corpora": [printable(str(path)) for path in paths],
            "dev": [printable(str(path)) for path in dev_paths],
            "seed": seed,
            "encoder": encoder and printable(encoder),
            "epochs": fine_tuner and fine_tuner.epochs,
        },
    )
    write_model(replace(outcome.model, about=record), folder, card(record))
    if fine_tuner:
        fine_tuner.checkpoint.unlink()
    before, after = ({name: float(pair[side]) for name, pair in outcome.scores.items()} for side in (0, 1))
    return Training(
        folder=folder, held_out=len(outcome.held_out), scheme=outcome.scheme, before=before, after=after
    )


def _require_writable(output: Path) -> None:
    """Before the work, and not after it."""
    from relatum._model.folder import require_replaceable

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
