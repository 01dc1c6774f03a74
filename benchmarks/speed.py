"""Where the time goes, on one thread and the raw text of GUM dev: `python -m benchmarks.speed DATA`."""

import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager

import typer
from threadpoolctl import threadpool_limits

from benchmarks.corpora import Data, dev_sets, print_row
from relatum._analysis.words import Words
from relatum._coref.discourse import Discourse
from relatum._corpus import AnnotatedText
from relatum._engine import Engine
from relatum._formats.corpora import read_labelled
from relatum._model import Model
from relatum._options import DEFAULT_MODEL, FHMMS, Options


def main(data: Data, model: str = DEFAULT_MODEL) -> None:
    loaded = Model.load(model)
    engine, hybrid = Engine(loaded, Options(threads=1)), loaded.coreference
    resolvers = {
        name: loaded.pronouns.resolver(Options(pronouns=name), loaded.encoder.genders) for name in FHMMS
    }
    seconds: defaultdict[str, float] = defaultdict(float)

    @contextmanager
    def timed(stage: str) -> Iterator[None]:
        start = time.process_time()
        yield
        seconds[stage] += time.process_time() - start

    engine.read("The first call imports the tokenizer.")
    words = 0
    for text in read_labelled(dev_sets(data)[0].paths):
        if isinstance(text, AnnotatedText):
            with timed("whole pipeline"):
                analysis = engine.analyse(
                    engine.split(Words.from_sentences(text.words, text.sentences, text.spaces).text)
                )
                engine.finish(analysis, engine.resolve(analysis))
            words += len(analysis.words)
            labels, mixture = hybrid.label(analysis).labels, hybrid.mixture(analysis)
            for name, resolver in resolvers.items():
                with timed(f"{name} decoding"):
                    resolver.resolve(Discourse(analysis, labels, mixture))
    print_row("Stage", "Percent of the pipeline's time", "Words per CPU-second")
    for stage, spent in seconds.items():
        print_row(stage, spent / seconds["whole pipeline"], f"{words / spent:,.0f}")


if __name__ == "__main__":
    with threadpool_limits(1):
        typer.run(main)
