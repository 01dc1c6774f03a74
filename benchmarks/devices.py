"""The speed of `large` on the clock: `python -m benchmarks.devices DATA --device cpu --device cuda`."""

import time
from itertools import islice
from typing import Annotated

import typer

import relatum
from benchmarks.corpora import Data, print_row
from benchmarks.measuring import in_new_process, peak_mebibytes
from recipes.coreference_corpora import dev_sets
from relatum._io.corpora.finding import as_annotated, read_labelled
from relatum._text.words import Words


def main(
    data: Data,
    model: str = "large",
    device: Annotated[list[str] | None, typer.Option(help="Can be repeated. By default cpu.")] = None,
    base: str | None = None,
    threads: int = 2,
    documents: Annotated[int, typer.Option(min=1, help="How many of GUM dev to read, as raw text.")] = 30,
) -> None:
    corpus = list(islice(map(as_annotated, read_labelled(dev_sets(data)[0].paths)), documents))
    texts = [Words.from_sentences(each.words, each.sentences, each.spaces).text for each in corpus]
    words = sum(len(each.words) for each in corpus)
    print_row("Device", "Words a second", "Against the first", "Peak memory of the host, MiB")
    costs = {name: in_new_process(_cost, model, name, base, threads, texts) for name in device or ["cpu"]}
    first, _ = next(iter(costs.values()))
    for name, (seconds, mebibytes) in costs.items():
        print_row(name, f"{words / seconds:,.0f}", f"{first / seconds:.1f}", f"{mebibytes:,.0f}")


def _cost(model: str, device: str, base: str | None, threads: int, texts: list[str]) -> tuple[float, float]:
    nlp = relatum.load(model, device=device, base=base, threads=threads)
    nlp(texts[0])  # the first call chooses the kernels
    start = time.perf_counter()
    for text in texts:
        nlp(text)
    return time.perf_counter() - start, peak_mebibytes()


if __name__ == "__main__":
    typer.run(main)
