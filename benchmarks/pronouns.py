"""Tables 3.2, 4.6 and 4.7 of Li (2012) on GUM and LitBank: `python -m benchmarks.pronouns DATA`.

Mentions are gold. Each model with a part switched off has its tables fitted again without that part, on the
histories that the whole model produces on the training documents.
"""

from pathlib import Path

import typer

from benchmarks.corpora import Data, print_heading, print_row
from benchmarks.stages import Bench, Corpus, print_stages, print_success_rates
from recipes.dev_scores import dev_sets
from recipes.mix import Mix
from recipes.stack import PRONOUN_SOURCES, gold_discourses
from relatum._core.options import DEFAULT_MODEL, PRONOUN_RESOLVERS, Options
from relatum._evaluation.metrics.pronouns import paired_bootstrap
from relatum._io.corpora.finding import as_annotated, read_labelled
from relatum._model.folder import read_model
from relatum._pipeline.model import Model

BUFFER_SIZES = (2, 6, 10, 20, 32)


def main(data: Data, model: str = DEFAULT_MODEL) -> None:
    bench = _bench(data, read_model(model))
    systems = {name: bench.on_each(pronouns=name) for name in PRONOUN_RESOLVERS}
    systems["fhmm without encoder"] = bench.on_each(without=("encoder",))
    print_success_rates(bench, "Table 3.2", systems)
    trees = bench.run(bench.corpora[0], trees=data / "coref/gum-trees/dev", pronouns="hobbs")
    print_row("hobbs, given trees", *trees.rates(), "", "")

    print_heading("Paired bootstrap", "Systems", "Corpus", "Difference", "From", "To", "p")
    for one, other in (("fhmm", "mixture"), ("fhmm without encoder", "ranker")):
        for corpus, ours, theirs in zip(bench.corpora, systems[one], systems[other], strict=True):
            *points, p_value = paired_bootstrap(ours.pronouns.third_person, theirs.pronouns.third_person)
            print_row(f"{one} - {other}", corpus.name, *points, f"{p_value:.3f}")

    print_heading("Buffer size, without encoder", "Size", *(corpus.name for corpus in bench.corpora), "Time")
    by_size = {size: bench.on_each(without=("encoder",), buffer_size=size) for size in BUFFER_SIZES}
    for size, results in by_size.items():
        ratio = sum(result.seconds for result in results) / sum(result.seconds for result in by_size[6])
        print_row(str(size), *(result.rates()[0] for result in results), f"{ratio:.1f}")

    print_stages(bench, gold_discourses(bench.analyser, Mix.plain(data, only=PRONOUN_SOURCES)))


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
