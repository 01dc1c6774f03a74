"""Tables 4.6 and 4.7 of Li (2012): the factorial HMM built up in stages, on corpora with gold mentions."""

import time
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple, Self

from benchmarks.corpora import print_heading, print_row
from relatum._analysis.analysis import Analyser, Analysis
from relatum._core.corpus import AnnotatedText
from relatum._core.options import Options
from relatum._coref.fhmm.mention_model import FhmmWeights
from relatum._evaluation.evaluation import Evaluation
from relatum._evaluation.metrics.pronouns import PronounScorer
from relatum._evaluation.metrics.report import Report
from relatum._pipeline.engine import Engine
from relatum._pipeline.model import Model
from relatum._training.pronouns import FhmmTrainer, GoldDiscourse
from relatum._training.stack import PRONOUN_PENALTIES

STAGES = {
    "mention-based": ("syntax", "binding", "new", "givenness", "centering", "persistence"),
    "+ syntax, binding, new": ("givenness", "centering", "persistence"),
    "+ givenness alone": ("centering", "persistence"),
    "+ centering alone": ("givenness", "persistence"),
    "+ givenness and centering": ("persistence",),
    "+ persistence": (),
    "the same, without gender and number": ("agreement",),
}
METRICS = ("muc", "bcub", "ceafe", "blanc", "conll")


class Corpus(NamedTuple):
    name: str
    scheme: str
    documents: list[tuple[AnnotatedText, Analysis]]

    @classmethod
    def of(
        cls, name: str, scheme: str, texts: Iterable[AnnotatedText], model: Model, analyser: Analyser
    ) -> Self:
        evaluation = Evaluation(Engine(model, Options(scheme=scheme), analyser), gold_mentions=True)
        return cls(name, scheme, [(text, evaluation.analyse(text)) for text in texts])


class Result(NamedTuple):
    pronouns: PronounScorer
    f1: list[float]
    seconds: float

    def rates(self) -> list[float]:
        return [self.pronouns.tallies()[kind].rate for kind in ("third person", "all")]


@dataclass(frozen=True)
class Bench:
    model: Model
    analyser: Analyser
    corpora: Sequence[Corpus]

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

    def on_each(self, model: Model | None = None, **options: Any) -> list[Result]:
        return [self.run(corpus, model, **options) for corpus in self.corpora]


def print_stages(bench: Bench, training: Iterable[GoldDiscourse]) -> None:
    stages = {
        "word-based": bench.on_each(pronouns="fhmm-word"),
        **dict(_refitted_stages(bench, training)),
        "+ encoder": bench.on_each(),
        "+ descriptions": bench.on_each(descriptions="fhmm"),
    }
    print_success_rates(bench, "Table 4.6", stages)
    print_heading("Table 4.7", "Stage", "Corpus", *METRICS)
    for name, results in stages.items():
        for corpus, result in zip(bench.corpora, results, strict=True):
            print_row(name, corpus.name, *result.f1)


def _refitted_stages(bench: Bench, training: Iterable[GoldDiscourse]) -> Iterator[tuple[str, list[Result]]]:
    """Each has its tables fitted without the parts that it lacks, on the whole model's histories."""
    trainer = FhmmTrainer(training, bench.model.pronouns.fhmm.cells)
    for name, without in STAGES.items():
        weights = FhmmWeights(trainer.fit_cells(PRONOUN_PENALTIES["fhmm"], frozenset(without)), {})
        model = replace(bench.model, pronouns=replace(bench.model.pronouns, fhmm=weights))
        yield name, bench.on_each(model, without=(*without, "encoder"))


def print_success_rates(bench: Bench, title: str, systems: dict[str, list[Result]]) -> None:
    print_heading(
        title, "System", *(f"{each.name}, {kind}" for each in bench.corpora for kind in ("third", "all"))
    )
    for name, results in systems.items():
        print_row(name, *(rate for result in results for rate in result.rates()))
