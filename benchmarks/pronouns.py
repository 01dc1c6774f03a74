"""Tables 3.2, 4.6 and 4.7 of Li (2012) on GUM and LitBank: `python -m benchmarks.pronouns DATA`.

Mentions are gold. Each model with a part switched off has its tables fitted again without that part, on the
histories that the whole model produces on the training documents.
"""

import time
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import typer

from benchmarks.corpora import Data, dev_sets, print_row
from recipes import settings
from recipes.mix import Mix
from recipes.stack import gold_discourses
from relatum._analysis.analysis import Analysis
from relatum._coref.fhmm.mention_model import FhmmWeights
from relatum._corpus import AnnotatedText
from relatum._engine import Engine
from relatum._evaluation import Evaluation
from relatum._formats.corpora import read_labelled
from relatum._metrics.pronouns import PronounScorer, paired_bootstrap
from relatum._metrics.report import Report
from relatum._model import Model
from relatum._options import DEFAULT_MODEL, PRONOUN_RESOLVERS, Options
from relatum._training.pronouns import FhmmTrainer

STAGES = {
    "mention-based": ("syntax", "binding", "new", "givenness", "centering"),
    "+ syntax, binding, new": ("givenness", "centering"),
    "+ givenness alone": ("centering",),
    "+ centering alone": ("givenness",),
    "+ givenness and centering": (),
    "the same, without gender and number": ("agreement",),
}
BUFFER_SIZES = (2, 6, 10, 20, 32)
METRICS = ("muc", "bcub", "ceafe", "blanc", "conll")


class Corpus(NamedTuple):
    name: str
    scheme: str
    documents: list[tuple[AnnotatedText, Analysis]]


class Result(NamedTuple):
    pronouns: PronounScorer
    f1: list[float]
    seconds: float

    def rates(self) -> list[float]:
        return [self.pronouns.tallies()[kind].rate for kind in ("third person", "all")]


class Bench:
    def __init__(self, data: Path, model: Model) -> None:
        self.model, self.analyser = model, model.encoder.analyser(Options().thread_count)
        self.corpora = []
        for name, paths, scheme, _ in dev_sets(data):
            if scheme != "ontonotes":
                evaluation = Evaluation(
                    Engine(model, Options(scheme=scheme), self.analyser), gold_mentions=True
                )
                texts = [text for text in read_labelled(paths) if isinstance(text, AnnotatedText)]
                self.corpora.append(
                    Corpus(name, scheme, [(text, evaluation.analyse(text)) for text in texts])
                )

    def run(
        self, corpus: Corpus, model: Model | None = None, trees: Path | None = None, **options: Any
    ) -> Result:
        chosen = Options(scheme=corpus.scheme, relations="none", **options)
        evaluation, report = (
            Evaluation(Engine(model or self.model, chosen, self.analyser), trees=trees),
            Report(),
        )
        start = time.process_time()
        for text, analysis in corpus.documents:
            evaluation.score_coreference(text, analysis, report)
        seconds, scores = time.process_time() - start, report.sections()["coreference"]
        return Result(report.pronouns or PronounScorer(), [scores[name].f1 for name in METRICS], seconds)

    def on_both(self, model: Model | None = None, **options: Any) -> list[Result]:
        return [self.run(corpus, model, **options) for corpus in self.corpora]


def main(data: Data, model: str = DEFAULT_MODEL) -> None:
    bench = Bench(data, Model.load(model))
    systems = {name: bench.on_both(pronouns=name) for name in PRONOUN_RESOLVERS}
    systems["fhmm without encoder"] = bench.on_both(without=("encoder",))
    print_success_rates(bench, "Table 3.2", systems)
    trees = bench.run(bench.corpora[0], trees=data / "coref/gum-trees/dev", pronouns="hobbs")
    print_row("hobbs, given trees", *trees.rates(), "", "")

    print_heading("Paired bootstrap", "Systems", "Corpus", "Difference", "From", "To", "p")
    for one, other in (("fhmm", "mixture"), ("fhmm without encoder", "ranker")):
        for corpus, ours, theirs in zip(bench.corpora, systems[one], systems[other], strict=True):
            *points, p_value = paired_bootstrap(ours.pronouns.third_person, theirs.pronouns.third_person)
            print_row(f"{one} - {other}", corpus.name, *points, f"{p_value:.3f}")

    print_heading("Buffer size, without encoder", "Size", *(corpus.name for corpus in bench.corpora), "Time")
    by_size = {size: bench.on_both(without=("encoder",), buffer_size=size) for size in BUFFER_SIZES}
    for size, results in by_size.items():
        ratio = sum(result.seconds for result in results) / sum(result.seconds for result in by_size[6])
        print_row(str(size), *(result.rates()[0] for result in results), f"{ratio:.1f}")

    stages = {
        "word-based": systems["fhmm-word"],
        **dict(refitted_stages(data, bench)),
        "+ encoder": systems["fhmm"],
    }
    print_success_rates(bench, "Table 4.6", stages)
    print_heading("Table 4.7", "Stage", "Corpus", *METRICS)
    for name, results in stages.items():
        for corpus, result in zip(bench.corpora, results, strict=True):
            print_row(name, corpus.name, *result.f1)


def refitted_stages(data: Path, bench: Bench) -> Iterator[tuple[str, list[Result]]]:
    trainer = FhmmTrainer(
        gold_discourses(bench.analyser, Mix.read(data, only=("gum", "litbank"))),
        bench.model.pronouns.fhmm.cells,
    )
    for name, without in STAGES.items():
        weights = FhmmWeights(trainer.fit_cells(settings.PRONOUN_PENALTIES["fhmm"], frozenset(without)), {})
        model = replace(bench.model, pronouns=replace(bench.model.pronouns, fhmm=weights))
        yield name, bench.on_both(model, without=(*without, "encoder"))


def print_success_rates(bench: Bench, title: str, systems: dict[str, list[Result]]) -> None:
    print_heading(
        title, "System", *(f"{each.name}, {kind}" for each in bench.corpora for kind in ("third", "all"))
    )
    for name, results in systems.items():
        print_row(name, *(rate for result in results for rate in result.rates()))


def print_heading(title: str, *columns: str) -> None:
    print(f"\n{title}\n")
    print_row(*columns)


if __name__ == "__main__":
    typer.run(main)
