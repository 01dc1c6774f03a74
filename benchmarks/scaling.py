"""How `relatum extract` scales with workers and with the size of a corpus: `python -m benchmarks.scaling`.

The documents are the paragraphs of `examples/article.txt`, over and over. Times include start-up.
"""

import filecmp
import json
import subprocess
import sys
import time
from contextlib import suppress
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, NamedTuple

import psutil
import typer

from benchmarks.corpora import print_row
from relatum._core.options import DEFAULT_MODEL

_ARTICLE = Path(__file__).parent.parent / "examples" / "article.txt"
_SECONDS_BETWEEN_SAMPLES = 0.5


class Run(NamedTuple):
    seconds: float
    peak_bytes: int
    """The resident memory of the command and all its workers together."""


def main(
    documents: Annotated[int, typer.Option(help="Paragraphs in the comparison of workers.")] = 10_000,
    workers: Annotated[int, typer.Option(min=2, help="How many to compare with one.")] = 2,
    small: Annotated[int, typer.Option(help="Headlines in the smaller test of memory.")] = 10_000,
    large: Annotated[int, typer.Option(help="Headlines in the larger one.")] = 100_000,
    model: str = DEFAULT_MODEL,
) -> None:
    headline, *paragraphs = _ARTICLE.read_text(encoding="utf-8").split("\n\n")
    with TemporaryDirectory() as name:
        folder = Path(name)
        print_row("Measure", "First", "Second", "Ratio")
        corpus = _corpus(folder, paragraphs, documents)
        outputs = [folder / "one.jsonl", folder / "several.jsonl"]
        one, several = _extract(corpus, outputs[0], 1, model), _extract(corpus, outputs[1], workers, model)
        same = "the same bytes" if filecmp.cmp(outputs[0], outputs[1], shallow=False) else "OTHER BYTES"
        words = sum(len(text.split()) for text in islice(cycle(paragraphs), documents))
        print_row(
            f"Words a second with 1 worker and with {workers} ({words:,} words, {same})",
            *(f"{words / run.seconds:,.0f}" for run in (one, several)),
            f"{one.seconds / several.seconds:.2f}",
        )
        few, many = (
            _extract(_corpus(folder, [headline], size), folder / label, workers, model)
            for label, size in (("small", small), ("large", large))
        )
        print_row(
            f"Peak MiB for {small:,} short documents and for {large:,} ({workers} workers, shards)",
            *(f"{run.peak_bytes / 2**20:,.0f}" for run in (few, many)),
            f"{many.peak_bytes / few.peak_bytes:.2f}",
        )


def _corpus(folder: Path, texts: list[str], size: int) -> Path:
    path = folder / "corpus.jsonl"
    with path.open("w", encoding="utf-8") as stream:
        for number, text in enumerate(islice(cycle(texts), size)):
            print(json.dumps({"id": number, "text": text}), file=stream)
    return path


def _extract(corpus: Path, output: Path, workers: int, model: str) -> Run:
    flags = ["-o", str(output), "--workers", str(workers), "--threads", "1", "--model", model]
    start, peak = time.perf_counter(), 0
    with subprocess.Popen([sys.executable, "-m", "relatum", "extract", str(corpus), *flags]) as command:
        while command.returncode is None:
            with suppress(psutil.NoSuchProcess):
                parent = psutil.Process(command.pid)
                peak = max(peak, sum(each.memory_info().rss for each in (parent, *parent.children(True))))
            with suppress(subprocess.TimeoutExpired):
                command.wait(_SECONDS_BETWEEN_SAMPLES)
    if command.returncode:
        raise typer.Exit(command.returncode)
    return Run(time.perf_counter() - start, peak)


if __name__ == "__main__":
    typer.run(main)
