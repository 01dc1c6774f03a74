"""Tuning MedLDA and its baselines by cross-validation: `python -m benchmarks.relation_search DATA`.

Each gets the same search: each setting in turn is raised or lowered for as long as the loss falls.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import typer

from benchmarks.corpora import Data, print_row
from benchmarks.relation_tables import DISCRETE, STACKED, System
from recipes.mix import Mix
from recipes.stack import held_out_pairs
from relatum._core.options import DEFAULT_MODEL, Options
from relatum._model.folder import read_model
from relatum._training.relations.data import Dataset
from relatum._training.relations.fitting import cross_validated_loss
from relatum._training.relations.instances import WITH_ENCODER, Instance, Vocabulary

_FACTOR = 3.0
_MOST_MOVES = 3
_LEAST_GAIN = 1e-3
_ALWAYS = ("cost", "alpha", "smoothing", "strictness")
_WITH_VECTOR = ("vector_weight", "variance", "vector_scale")


def main(data: Data, model: str = DEFAULT_MODEL) -> None:
    analyser = read_model(model).encoder.analyser(Options().thread_count)
    pairs = held_out_pairs(analyser, Mix.plain(data))
    print_row("Features", "System", "Loss", "Settings")
    search(pairs, "+COMP", DISCRETE, _ALWAYS)
    search(pairs, WITH_ENCODER, STACKED, (*_WITH_VECTOR, *_ALWAYS))


def search(
    pairs: Sequence[Instance], features: str, systems: Mapping[str, System], names: Sequence[str]
) -> None:
    for system, (start, least_count) in systems.items():
        data = Vocabulary.of(pairs, features, least_count).dataset(pairs)
        loss, trainer = _descend(start, [name for name in names if hasattr(start, name)], data)
        print_row(features, system, f"{loss:.3f}", repr(trainer))


def _descend(trainer: Any, names: Sequence[str], data: Dataset) -> tuple[float, Any]:
    best = cross_validated_loss(trainer, data)
    for name in names:
        for factor in (_FACTOR, 1 / _FACTOR):
            before = trainer
            for _ in range(_MOST_MOVES):
                moved = replace(trainer, **{name: float(f"{getattr(trainer, name) * factor:.1g}")})
                if (loss := cross_validated_loss(moved, data)) > best - _LEAST_GAIN:
                    break
                best, trainer = loss, moved
            if trainer is not before:
                break
    return best, trainer


if __name__ == "__main__":
    typer.run(main)
