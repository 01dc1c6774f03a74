"""Whether a turn's cost grows with the history, on one thread: `python -m benchmarks.stream DATA`.

Two streams, one with a short history and one with a long, are given the same turns alternately. The
turns are the sentences of GUM dev.
"""

import time
from collections.abc import Iterator, Sequence
from itertools import cycle, islice
from pathlib import Path
from typing import Annotated

import typer

import relatum
from benchmarks.corpora import Data, print_row
from recipes.coreference_corpora import dev_sets
from relatum._core.corpus import AnnotatedText
from relatum._core.options import DEFAULT_MODEL
from relatum._io.corpora.finding import read_labelled


def main(
    data: Data,
    model: str = DEFAULT_MODEL,
    early: Annotated[int, typer.Option(min=1, help="The turns in the short history.")] = 50,
    late: Annotated[int, typer.Option(min=1, help="The turns in the long history.")] = 1000,
    timed: Annotated[int, typer.Option(min=1, help="How many further turns to time.")] = 30,
) -> None:
    if early >= late:
        raise typer.BadParameter("--early must be less than --late")
    nlp = relatum.load(model, threads=1)
    turns = list(zip(islice(cycle(_sentences(data)), late + timed), cycle(("Ana", "Ben"))))
    streams = {early: nlp.stream(), late: nlp.stream()}
    for history, stream in streams.items():
        _feed(stream, turns[late - history : late])
    seconds = dict.fromkeys(streams, 0.0)
    for turn in turns[late:]:
        for history, stream in streams.items():
            seconds[history] += _feed(stream, [turn])
    print_row("Turns before", "CPU-milliseconds a turn", "Against the short history")
    for history, spent in seconds.items():
        print_row(f"{history:,}", f"{1000 * spent / timed:.0f}", f"{spent / seconds[early]:.2f}")


def _sentences(data: Path) -> Iterator[str]:
    for text in read_labelled(dev_sets(data)[0].paths):
        if isinstance(text, AnnotatedText):
            yield from (" ".join(text.words[start:end]) for start, end in text.sentences)


def _feed(stream: relatum.Stream, turns: Sequence[tuple[str, str]]) -> float:
    start = time.process_time()
    for text, speaker in turns:
        stream.feed(text, speaker=speaker)
    return time.process_time() - start


if __name__ == "__main__":
    typer.run(main)
