"""BM25 over chunks of the news articles that no model trains on: `python -m benchmarks.retrieval DATA`.

Each question is model-written, for a sentence drawn at random and before any chunk was seen, and names an
entity. A hit is the chunk that holds that sentence. All three systems cut at the same places.
"""

import csv
import re
from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
import typer

from benchmarks.corpora import Data, print_heading, print_row
from recipes.unlabelled_texts import judged_news
from relatum import Chunk, Document, load
from relatum._core.options import DEFAULT_MODEL

QUESTIONS = Path(__file__).parent / "data/retrieval-questions.tsv"
_SIZES = (30, 60, 200)
_K1, _B = 1.2, 0.75  # Lucene's defaults


def as_written(document: Document, chunk: Chunk) -> str:
    return document.text[chunk.start : chunk.end]


def resolved(document: Document, chunk: Chunk) -> str:
    text = as_written(document, chunk)
    for each in reversed(document.replacements or ()):
        if each.applied and chunk.start <= each.start < chunk.end:
            text = text[: each.start - chunk.start] + each.text + text[each.end - chunk.start :]
    return text


_SYSTEMS: dict[str, Callable[[Document, Chunk], str]] = {
    "As written": as_written,
    "Resolved text": resolved,
    "Our chunks": lambda _, chunk: chunk.text,
}


class Bm25:
    def __init__(self, texts: Sequence[str]) -> None:
        self._counts = [Counter(_terms(text)) for text in texts]
        lengths = np.array([counts.total() for counts in self._counts])
        self._saturation = _K1 * (1 - _B + _B * lengths / lengths.mean())

    def rank(self, query: str, answer: int) -> int:
        """From 1. A tie counts against the answer."""
        scores = np.zeros(len(self._counts))
        for term in set(_terms(query)):
            frequencies = np.array([counts[term] for counts in self._counts])
            holding = np.count_nonzero(frequencies)
            rarity = np.log(1 + (len(frequencies) - holding + 0.5) / (holding + 0.5))
            scores += rarity * frequencies / (frequencies + self._saturation)
        return int(np.count_nonzero(scores >= scores[answer]))


def main(data: Data, model: str = DEFAULT_MODEL) -> None:
    nlp = load(model, relations="none")
    report([nlp(text, id=number) for number, text in enumerate(judged_news(data))])


def report(documents: Sequence[Document]) -> None:
    with QUESTIONS.open(encoding="utf-8", newline="") as file:
        questions = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
    for size in _SIZES:
        chunks = [(document, chunk) for document in documents for chunk in document.chunks(size)]
        answers = [_holder([chunk for _, chunk in chunks], each) for each in questions]
        title = f"{len(questions)} questions, {len(chunks)} chunks of {size} words"
        print_heading(title, "Index", "Recall at 1", "Recall at 5", "MRR", "Gained at 5", "Lost at 5")
        plain = None
        for name, text_of in _SYSTEMS.items():
            index = Bm25([text_of(*each) for each in chunks])
            ranks = np.array(list(map(index.rank, (each["question"] for each in questions), answers)))
            found = ranks <= 5
            plain = found if plain is None else plain
            changes = (str(np.count_nonzero(each)) for each in (found & ~plain, plain & ~found))
            print_row(name, (ranks == 1).mean(), found.mean(), (1 / ranks).mean(), *changes)


def _holder(chunks: Sequence[Chunk], question: dict[str, str]) -> int:
    article, offset = int(question["article"]), int(question["offset"])
    return next(index for index, chunk in enumerate(chunks) if chunk.id == article and offset < chunk.end)


def _terms(text: str) -> list[str]:
    return re.findall(r"\w\w+", text.casefold())


if __name__ == "__main__":
    typer.run(main)
