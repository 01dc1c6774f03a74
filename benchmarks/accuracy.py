"""A model's coreference scores: `python -m benchmarks.accuracy DATA`."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from benchmarks.corpora import Data, print_row
from recipes.coreference_corpora import dev_sets
from relatum._analysis.analysis import Analyser
from relatum._analysis.remembering import remembering
from relatum._core.options import DEFAULT_MODEL, Options
from relatum._evaluation.evaluation import Evaluation
from relatum._evaluation.metrics.counts import Score
from relatum._evaluation.metrics.report import Report
from relatum._io.corpora.finding import Labelled, as_annotated, read_labelled
from relatum._model.folder import read_model
from relatum._pipeline.engine import Engine
from relatum._pipeline.model import Model


def main(
    data: Data,
    model: str = DEFAULT_MODEL,
    test: Annotated[bool, typer.Option(help="Score the test sets, which are only for reporting.")] = False,
    device: str = "cpu",
) -> None:
    loaded = read_model(model)
    analyser = remembering(loaded.encoder.analyser(Options().thread_count, device))
    print_row("Measure", "Precision", "Recall", "F1")
    for name, score in measures(data, loaded, analyser, "test" if test else "dev"):
        print_row(name, score.precision, score.recall, score.f1)


def measures(data: Path, model: Model, analyser: Analyser, split: str) -> Iterator[tuple[str, Score]]:
    def run(
        corpus: Iterable[Labelled], report: Report, scheme: str = "gum", raw: bool = False
    ) -> dict[str, dict[str, Score]]:
        engine = Engine(model, Options(scheme=scheme, relations="none"), analyser)
        return Evaluation(engine, raw).run(corpus, report).sections()

    corpora = {}
    for name, paths, scheme, singletons in dev_sets(data, split):
        texts = corpora[name] = list(map(as_annotated, read_labelled(paths)))
        yield name, run(texts, Report(singletons=singletons), scheme)["coreference"]["conll"]
        if any(text.speakers for text in texts):
            anonymous = (replace(text, speakers=()) for text in texts)
            scores = run(anonymous, Report(singletons=singletons), scheme)
            yield f"{name}, without speakers", scores["coreference"]["conll"]
    yield "GUM, raw text", run(corpora["GUM"], Report(), raw=True)["coreference"]["conll"]
    by_head = run(corpora["GUM"], Report("head", singletons=False))
    yield "GUM, heads, no singletons", by_head["coreference"]["conll"]
    if split == "dev":
        for name, score in run(read_labelled([data / "coref/gap/validation"]), Report())["gap"].items():
            yield f"GAP, {name}", score


if __name__ == "__main__":
    typer.run(main)
