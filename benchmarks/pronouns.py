"""Tables 3.2 to 3.4, 4.6 and 4.7 of Li (2012) on GUM and LitBank: `python -m benchmarks.pronouns DATA`.

Mentions are gold. Each model with a part switched off has its tables fitted again without that part, on the
histories that the whole model produces on the training documents.
"""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import typer
from scipy import stats

from benchmarks.bootstrap import as_interval
from benchmarks.corpora import Data, print_heading, print_row
from benchmarks.stages import Bench, Corpus, Result, print_stages
from recipes.coreference_corpora import dev_sets
from recipes.mix import Mix
from recipes.stack import PRONOUN_SOURCES, gold_discourses
from relatum._core.options import DEFAULT_MODEL, PRONOUN_RESOLVERS, Options
from relatum._evaluation.metrics.pronouns import Tally, paired_bootstrap
from relatum._io.corpora.finding import as_annotated, read_labelled
from relatum._model.folder import read_model
from relatum._pipeline.model import Model

BUFFER_SIZES = (2, 6, 10, 20, 32)
COMPARISONS = (
    ("fhmm", "mixture"),
    ("fhmm without encoder", "ranker"),
    ("fhmm without encoder", "em"),
    ("bayes", "hobbs"),
    ("em", "hobbs"),
)


def main(data: Data, model: str = DEFAULT_MODEL) -> None:
    bench = _bench(data, read_model(model))
    systems = {name: bench.on_each(pronouns=name) for name in PRONOUN_RESOLVERS}
    systems["fhmm without encoder"] = bench.on_each(without=("encoder",))
    kinds = (f"{corpus.name}, {kind}" for corpus in bench.corpora for kind in ("third", "all"))
    print_heading("Table 3.2", "System", *kinds)
    for name, results in systems.items():
        print_row(name, *(cell for result in results for cell in _rates(result)))
    trees = bench.run(bench.corpora[0], trees=data / "coref/gum-trees/dev", pronouns="hobbs")
    print_row("hobbs, given trees", *_rates(trees), "", "")

    print_heading("Paired bootstrap", "Systems", "Corpus", "Difference", "p")
    for one, other in COMPARISONS:
        for corpus, ours, theirs in zip(bench.corpora, systems[one], systems[other], strict=True):
            difference, low, high, p_value = paired_bootstrap(
                ours.pronouns.third_person, theirs.pronouns.third_person
            )
            print_row(
                f"{one} - {other}", corpus.name, as_interval(difference, low, high, "+"), f"{p_value:.3f}"
            )

    print_heading("Tables 3.3 and 3.4", "Corpus", "Documents", "U", "F", "F, p", "T", "T, p")
    for corpus, ours, theirs in zip(
        bench.corpora, systems["fhmm without encoder"], systems["em"], strict=True
    ):
        print_row(corpus.name, *_thesis_tests(ours.pronouns.third_person, theirs.pronouns.third_person))

    print_heading("Buffer size, without encoder", "Size", *(corpus.name for corpus in bench.corpora), "Time")
    by_size = {size: bench.on_each(without=("encoder",), buffer_size=size) for size in BUFFER_SIZES}
    for size, results in by_size.items():
        ratio = sum(result.seconds for result in results) / sum(result.seconds for result in by_size[6])
        print_row(str(size), *(result.rates()[0] for result in results), f"{ratio:.1f}")

    print_stages(bench, gold_discourses(bench.analyser, Mix.plain(data, only=PRONOUN_SOURCES)))


def _rates(result: Result) -> tuple[str, float]:
    """The third-person rate's interval is that of its lead over a system that gets nothing right."""
    tallies = result.pronouns.third_person
    rate, low, high, _ = paired_bootstrap(tallies, [Tally(0, each.total) for each in tallies])
    return as_interval(rate, low, high), result.rates()[1]


def _thesis_tests(one: Sequence[Tally], other: Sequence[Tally]) -> list[str]:
    """On each document's rate: U for the first's mean against its overall rate, then an F and a t test."""
    ours, theirs = (np.array([each.rate for each in side if each.total]) for side in (one, other))
    overall = sum(each.right for each in one) / sum(each.total for each in one)
    ratio = ours.var() / theirs.var()
    variances, means = stats.f(len(ours) - 1, len(ours) - 1), stats.ttest_ind(ours, theirs)
    return [
        str(len(ours)),
        f"{stats.ttest_1samp(ours, overall).statistic:.2f}",
        f"{ratio:.2f}",
        f"{2 * min(variances.cdf(ratio), variances.sf(ratio)):.3f}",
        f"{means.statistic:.2f}",
        f"{means.pvalue:.3f}",
    ]


def _bench(data: Path, model: Model) -> Bench:
    analyser = model.encoder.analyser(Options().thread_count)
    corpora = [
        Corpus.of(name, scheme, map(as_annotated, read_labelled(paths)), model, analyser)
        for name, paths, scheme, _ in dev_sets(data)
        if scheme != "ontonotes"
    ]
    return Bench(model, analyser, corpora)


if __name__ == "__main__":
    typer.run(main)
