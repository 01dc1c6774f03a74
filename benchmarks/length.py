"""Long documents, on one thread: `python -m benchmarks.length DATA`."""

import time
from collections.abc import Sequence
from itertools import accumulate, chain, cycle
from pathlib import Path
from typing import Annotated, NamedTuple

import typer

import relatum
from benchmarks.corpora import Data, print_row
from benchmarks.measuring import in_new_process, peak_mebibytes
from recipes.coreference_corpora import litbank_files
from relatum._core.corpus import AnnotatedText
from relatum._core.document import Span
from relatum._core.options import DEFAULT_MODEL, Options
from relatum._evaluation.evaluation import Evaluation
from relatum._evaluation.metrics.report import Report
from relatum._io.corpora.conll2012 import read_conll2012
from relatum._model.folder import read_model
from relatum._pipeline.engine import Engine


class Cost(NamedTuple):
    seconds: float
    mebibytes: float


def main(
    data: Data,
    model: str = DEFAULT_MODEL,
    words: Annotated[
        int, typer.Option(min=10, help="The long document. The short one has a tenth.")
    ] = 200_000,
    texts: Annotated[int, typer.Option(min=0, max=10, help="How many LitBank dev texts to join.")] = 10,
    beam: int | None = None,
) -> None:
    books = _read([path for split in ("dev", "test", "train") for path in litbank_files(data, split)])
    print_row("Words", "CPU-seconds", "Against the short document", "Peak memory, MiB")
    sizes = words // 10, words
    costs = {size: in_new_process(_cost, model, _running_text(books, size), beam) for size in sizes}
    for size, (seconds, mebibytes) in costs.items():
        ratio = seconds / costs[words // 10].seconds
        print_row(f"{size:,}", f"{seconds:.1f}", f"{ratio:.1f}", f"{mebibytes:.0f}")

    if texts:
        engine = Engine(read_model(model), Options(scheme="litbank", relations="none", threads=1))
        print()
        print_row(f"{texts} LitBank dev texts", "CoNLL F1")
        for name, corpus in (("Apart", books[:texts]), ("Joined", [joined(books[:texts])])):
            print_row(name, Evaluation(engine).run(corpus, Report()).sections()["coreference"]["conll"].f1)


def joined(texts: Sequence[AnnotatedText]) -> AnnotatedText:
    """One document, in which nothing marks where a text ends. No entity is in two of them."""
    starts = accumulate((len(text.words) for text in texts), initial=0)
    sentences, chains = [], []
    for text, offset in zip(texts, starts, strict=False):
        sentences += [Span(start + offset, end + offset) for start, end in text.sentences]
        chains += [tuple(Span(start + offset, end + offset) for start, end in each) for each in text.chains]
    words = tuple(chain.from_iterable(text.words for text in texts))
    return AnnotatedText(id="joined", words=words, sentences=tuple(sentences), chains=tuple(chains))


def _read(paths: Sequence[Path]) -> list[AnnotatedText]:
    return [text for path in paths for text in read_conll2012(path)]


def _running_text(books: Sequence[AnnotatedText], size: int) -> str:
    words = cycle(chain.from_iterable(book.words for book in books))
    return " ".join(next(words) for _ in range(size))


def _cost(model: str, text: str, beam: int | None) -> Cost:
    nlp = relatum.load(model, threads=1, beam=beam, max_characters=len(text) + 100)
    nlp("The first call imports the tokenizer.")
    start = time.process_time()
    nlp(text)
    return Cost(time.process_time() - start, peak_mebibytes())


if __name__ == "__main__":
    typer.run(main)
