"""`--descriptions fhmm` against the mixture: `python -m benchmarks.descriptions DATA`."""

import time
from collections.abc import Sequence
from dataclasses import astuple

import numpy as np
import typer

from benchmarks.bootstrap import resampled_f1, with_interval
from benchmarks.corpora import Data, print_heading, print_row
from recipes.coreference_corpora import dev_sets
from relatum._analysis.analysis import Analysis
from relatum._core.arrays import Floats
from relatum._core.corpus import AnnotatedText
from relatum._core.options import DEFAULT_MODEL, DESCRIPTION_RESOLVERS, Options
from relatum._coref.discourse import Discourse
from relatum._evaluation.evaluation import Evaluation
from relatum._evaluation.metrics.coreference import CoreferenceScorer, distinct_chains
from relatum._evaluation.metrics.counts import Counts
from relatum._io.corpora.finding import as_annotated, read_labelled
from relatum._model.folder import read_model
from relatum._pipeline.engine import Engine
from relatum._pipeline.model import Model
from relatum._text.words import Words


def main(data: Data, model: str = DEFAULT_MODEL) -> None:
    loaded = read_model(model)
    analyser = loaded.encoder.analyser(Options().thread_count)
    print_heading("CoNLL F1", "Corpus", *DESCRIPTION_RESOLVERS, "Difference", "Time")
    for name, paths, scheme, singletons in dev_sets(data):
        engines = [
            Engine(loaded, Options(scheme=scheme, descriptions=each), analyser)
            for each in DESCRIPTION_RESOLVERS
        ]
        texts = list(map(as_annotated, read_labelled(paths)))
        start = time.process_time()
        analyses = [Evaluation(engines[0]).analyse(text) for text in texts]
        _ = [analysis.links for analysis in analyses]  # computed on first use, for both systems
        shared = time.process_time() - start
        (mixture, before), (fhmm, after) = (_scored(each, texts, analyses, singletons) for each in engines)
        cells = with_interval(mixture), with_interval(fhmm), with_interval(fhmm - mixture, "+")
        print_row(name, *cells, f"{(shared + after) / (shared + before):.2f}")

    print_heading("Decoding the last corpus's texts as one", "Mentions", "Microseconds a mention")
    for count in (1, len(texts)):
        words = Words.from_text("\n\n".join(each.words.text for each in analyses[:count]))
        _print_decoding_time(loaded, engines[1].analyse(words))


def _scored(
    engine: Engine, texts: Sequence[AnnotatedText], analyses: Sequence[Analysis], singletons: bool
) -> tuple[Floats, float]:
    """The resampled scores, and the seconds that resolving took."""
    start = time.process_time()
    resolutions = [engine.resolve(analysis) for analysis in analyses]
    seconds, counts = time.process_time() - start, []
    for text, analysis, resolution in zip(texts, analyses, resolutions, strict=True):
        spans, scorer = analysis.mentions.phrases.spans(), CoreferenceScorer()
        response = [[spans[mention] for mention in entity] for entity in resolution.entities]
        scorer.add(*(distinct_chains(side, singletons=singletons) for side in (text.chains, response)))
        parts = (scorer.scores()[metric] for metric in ("muc", "bcub", "ceafe"))
        counts.append([astuple(part) for part in parts if isinstance(part, Counts)])
    return resampled_f1(np.array(counts)), seconds


def _print_decoding_time(model: Model, analysis: Analysis) -> None:
    resolver = model.pronouns.resolver(Options(descriptions="fhmm"), model.encoder.genders)
    discourse = Discourse(
        analysis, model.coreference.label(analysis).labels, model.coreference.mixture(analysis)
    )
    start = time.process_time()
    resolver.resolve(discourse)
    print_row(
        str(len(analysis.mentions)), f"{1e6 * (time.process_time() - start) / len(analysis.mentions):.0f}"
    )


if __name__ == "__main__":
    typer.run(main)
