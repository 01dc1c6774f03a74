"""Speed on one thread, on the raw text of GUM dev: `python -m benchmarks.speed DATA`.

The baseline is the forward pass of DistilBERT in PyTorch fp32, which has the shape of F-coref's encoder.
It reads each text just after the pipeline does, so that a change in the machine's load falls on both.
"""

import gc
import re
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import islice
from typing import Annotated

import typer
from threadpoolctl import threadpool_limits

import relatum
from benchmarks.corpora import Data, print_row
from benchmarks.measuring import in_new_process, peak_mebibytes
from recipes.coreference_corpora import dev_sets
from relatum._core.corpus import AnnotatedText
from relatum._core.options import DEFAULT_MODEL, FHMMS, Options
from relatum._coref.discourse import Discourse
from relatum._io.corpora.finding import read_labelled
from relatum._model.folder import read_model
from relatum._network.encoder import Encoding
from relatum._network.subwords import Window
from relatum._pipeline.engine import Engine
from relatum._pipeline.model import Model
from relatum._text.words import Words

BASELINE = "distilbert/distilbert-base-uncased"

_WHOLE, _ENCODER, _ANALYSIS = "Whole pipeline", "Encoder", "Syntax and mentions"
_BASELINE_PIECES = 512
_SENTENCE_END = re.compile(r"(?<=[.?!])\s+")
_ROW_LENGTHS = range(17, 24)


class Clock:
    """CPU-seconds by stage."""

    def __init__(self) -> None:
        self.seconds: defaultdict[str, float] = defaultdict(float)

    @contextmanager
    def timing(self, stage: str) -> Iterator[None]:
        self.seconds[stage] -= time.process_time()
        yield
        self.seconds[stage] += time.process_time()


def main(
    data: Data,
    model: str = DEFAULT_MODEL,
    documents: Annotated[int, typer.Option(min=1, help="How many documents to read.")] = 30,
    baseline: Annotated[bool, typer.Option(help="Needs the train extra, and downloads DistilBERT.")] = True,
) -> None:
    corpus = (text for text in read_labelled(dev_sets(data)[0].paths) if isinstance(text, AnnotatedText))
    texts = [
        Words.from_sentences(each.words, each.sentences, each.spaces).text
        for each in islice(corpus, documents)
    ]
    words, seconds = _time_stages(read_model(model), texts, _distilbert() if baseline else None)
    print_row("Stage", "Percent of the pipeline's time", "Words per CPU-second")
    for stage, spent in seconds.items():
        print_row(stage, spent / seconds[_WHOLE], f"{words / spent:,.0f}")

    print()
    print_row("Measure", "Value")
    if baseline:
        print_row("Times as fast as the baseline", f"{seconds[BASELINE] / seconds[_WHOLE]:.2f}")
    print_row("Percent of the time outside the encoder", 1 - seconds[_ENCODER] / seconds[_WHOLE])
    print_row("Rows of 20 words, as a percent of long texts' speed", _short_row_speed(model, texts))
    print_row("Peak memory", f"{in_new_process(_peak_memory, model, max(texts, key=len)):.0f} MiB")


def _time_stages(
    model: Model, texts: Sequence[str], baseline: Callable[[str, Clock], None] | None
) -> tuple[int, dict[str, float]]:
    analyser, clock = model.encoder.analyser(threads=1), Clock()

    def encode(windows: Sequence[Window]) -> Sequence[Encoding]:
        with clock.timing(_ENCODER):
            return analyser.reader.encoder(windows)

    engine = Engine(
        model, Options(threads=1), replace(analyser, reader=replace(analyser.reader, encoder=encode))
    )
    resolvers = {
        name: model.pronouns.resolver(Options(pronouns=name), model.encoder.genders) for name in FHMMS
    }
    engine.read("The first call imports the tokenizer.")
    # A full collection would walk all of PyTorch's objects, and charge whichever stage it fell in.
    gc.freeze()
    clock.seconds.clear()
    count = 0
    for text in texts:
        with clock.timing(_WHOLE):
            with clock.timing("Words"):
                words = engine.split(text)
            with clock.timing(_ANALYSIS):
                analysis = engine.analyse(words)
            with clock.timing("Link scores"):
                _ = analysis.links
            with clock.timing("Coreference"):
                resolution = engine.resolve(analysis)
            with clock.timing("Relations and the result"):
                engine.finish(analysis, resolution)
        count += len(words)
        labels, mixture = model.coreference.label(analysis).labels, model.coreference.mixture(analysis)
        for name, resolver in resolvers.items():
            with clock.timing(f"`{name}` decoding alone"):
                resolver.resolve(Discourse(analysis, labels, mixture))
        if baseline:
            baseline(text, clock)
    clock.seconds[_ANALYSIS] -= clock.seconds[_ENCODER]
    return count, clock.seconds


def _short_row_speed(model: str, texts: Sequence[str]) -> float:
    """Each text is followed by its own sentences of about 20 words, as documents of their own."""
    engine = Engine(read_model(model), Options(threads=1, any_language=True))
    clock, words = Clock(), Counter[str]()
    for text in texts:
        rows = [each for each in _SENTENCE_END.split(text) if len(Words.from_text(each)) in _ROW_LENGTHS]
        for kind, documents in (("long", [text]), ("short", rows)):
            words[kind] += sum(len(engine.split(each)) for each in documents)
            with clock.timing(kind):
                for each in documents:
                    engine.read(each)
    return (words["short"] / clock.seconds["short"]) / (words["long"] / clock.seconds["long"])


def _distilbert() -> Callable[[str, Clock], None]:
    import torch
    from transformers import AutoModel, AutoTokenizer

    torch.set_num_threads(1)
    tokenizer, network = AutoTokenizer.from_pretrained(BASELINE), AutoModel.from_pretrained(BASELINE).eval()

    @torch.inference_mode()
    def read(text: str, clock: Clock) -> None:
        pieces = tokenizer(text, truncation=True, max_length=_BASELINE_PIECES, return_overflowing_tokens=True)
        with clock.timing(BASELINE):
            for window in pieces["input_ids"]:
                network(torch.tensor([window]))

    read("The first call allocates memory.", Clock())
    return read


def _peak_memory(model: str, text: str) -> float:
    relatum.load(model, threads=1)(text)
    return peak_mebibytes()


if __name__ == "__main__":
    with threadpool_limits(1):
        typer.run(main)
