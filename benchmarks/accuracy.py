"""The shipped model's scores: `python -m benchmarks.accuracy DATA`."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from benchmarks.corpora import Data, dev_sets, print_row
from relatum._analysis.analysis import Analyser
from relatum._engine import Engine
from relatum._evaluation import Evaluation
from relatum._formats.corpora import read_labelled
from relatum._metrics.counts import Score
from relatum._metrics.report import Report
from relatum._model import EncoderParts, Model
from relatum._options import DEFAULT_MODEL, Options


def main(
    data: Data,
    model: str = DEFAULT_MODEL,
    fp32: Annotated[
        Path | None, typer.Option(help="Score this training checkpoint in place of the int8 encoder.")
    ] = None,
) -> None:
    loaded = Model.load(model)
    analyser = (
        _full_precision(loaded.encoder, fp32) if fp32 else loaded.encoder.analyser(Options().thread_count)
    )
    print_row("Measure", "Precision", "Recall", "F1")
    for name, score in measures(data, loaded, analyser):
        print_row(name, score.precision, score.recall, score.f1)


def measures(data: Path, model: Model, analyser: Analyser) -> Iterator[tuple[str, Score]]:
    def run(
        paths: list[Path], report: Report, scheme: str = "gum", raw: bool = False
    ) -> dict[str, dict[str, Score]]:
        engine = Engine(model, Options(scheme=scheme), analyser)
        return Evaluation(engine, raw).run(read_labelled(paths), report).sections()

    gum, *_ = sets = dev_sets(data)
    for name, paths, scheme, singletons in sets:
        yield name, run(paths, Report(singletons=singletons), scheme)["coreference"]["conll"]
    yield "GUM, raw text", run(gum.paths, Report(), raw=True)["coreference"]["conll"]
    yield (
        "GUM, heads, no singletons",
        run(gum.paths, Report("head", singletons=False))["coreference"]["conll"],
    )
    for name, score in run([data / "coref/gap/validation"], Report())["gap"].items():
        yield f"GAP, {name}", score
    for name, score in run([data / "relations/re-docred/test_revised.json"], Report())["relations"].items():
        yield f"Re-DocRED, {name}", score


def _full_precision(encoder: EncoderParts, checkpoint: Path) -> Analyser:
    """Everything else stays as shipped, so the difference is the cost of int8."""
    import torch

    from relatum._training.export import import_network

    network = import_network(encoder.graph, encoder.heads, encoder.labels)
    network.load_state_dict(torch.load(checkpoint, map_location="cpu", weights_only=True)["network"])
    analyser = encoder.analyser(threads=1)
    return replace(analyser, reader=replace(analyser.reader, encoder=network.encode))


if __name__ == "__main__":
    typer.run(main)
