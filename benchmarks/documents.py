"""What a file's format costs in accuracy and time, on GUM dev: `python -m benchmarks.documents DATA`."""

import logging
import re
import time
from collections.abc import Sequence
from difflib import SequenceMatcher
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import typer

import relatum
from benchmarks.corpora import Data, print_heading, print_row
from benchmarks.rendering import RENDERINGS, Paragraphs
from relatum._core.corpus import AnnotatedText, extent_of
from relatum._core.document import Document, Span
from relatum._core.options import DEFAULT_MODEL, Options
from relatum._evaluation.metrics.coreference import CoreferenceScorer, distinct_chains
from relatum._io.corpora.finding import as_annotated, read_labelled
from relatum._io.texts import ReadOptions, Text, read_texts
from relatum._model.folder import read_model
from relatum._pipeline.engine import Engine
from relatum._text.language import other_language

_SCORED = ("clean.txt", "wrapped.txt", "cited.txt", "page.html", "word.docx", "columns.pdf")
_TOKEN = re.compile(r"\w+|\S")


def main(
    data: Data,
    model: str = DEFAULT_MODEL,
    only: Annotated[list[str] | None, typer.Option(help="A file's name, such as columns.pdf.")] = None,
) -> None:
    logging.getLogger(relatum.__name__).setLevel(logging.ERROR)
    corpus = list(map(as_annotated, read_labelled([data / "coref/gum/dev"])))
    documents = [[each.strip() for each in text.spaced()[0].split("\n\n") if each.strip()] for text in corpus]
    engine = Engine(read_model(model), Options(threads=1))
    print_heading("One thread", "File", "CoNLL F1", "Reading, % of the model's time", "Ten times the size")
    other_language("Sie wohnt seit einigen Jahren hier.")  # loads the identifier, as a run may do once
    model_seconds = 0.0
    with TemporaryDirectory() as folder:
        for name in dict.fromkeys(["clean.txt", *(only or RENDERINGS)]):
            path = Path(folder, name)
            _read(path, documents[0])  # imports the libraries
            texts, seconds = zip(*(_read(path, each) for each in documents), strict=True)
            score: str | float = ""
            if name in _SCORED:
                start = time.process_time()
                results = [engine.read(text.text) for [text] in texts]
                model_seconds = model_seconds or time.process_time() - start
                score = _conll(corpus, results)
            whole = [paragraph for each in documents for paragraph in each]
            small, large = (min(_read(path, whole * times)[1] for _ in range(3)) for times in (1, 10))
            print_row(name, score, sum(seconds) / model_seconds, f"{large / small:.1f}×")


def _read(path: Path, paragraphs: Paragraphs) -> tuple[list[Text], float]:
    path.write_bytes(RENDERINGS[path.name](paragraphs))
    start = time.process_time()
    items = [item for item, _ in read_texts(path, ReadOptions(Options().max_characters))]
    return [item for item in items if isinstance(item, Text)], time.process_time() - start


def _conll(corpus: Sequence[AnnotatedText], results: Sequence[Document]) -> float:
    scorer = CoreferenceScorer()
    for text, result in zip(corpus, results, strict=True):
        original, words = text.spaced()
        key = [[extent_of(mention, words) for mention in chain] for chain in text.chains]
        starts, ends = _original_offsets(result.text, original)
        # A mention in text that the original lacks, such as a menu, gets offsets that match nothing.
        response = [
            [
                Span(starts.get(each.start, -1 - each.start), ends.get(each.end, -each.end))
                for each in entity.mentions
            ]
            for entity in result.entities
        ]
        scorer.add(distinct_chains(key, singletons=True), distinct_chains(response, singletons=True))
    return scorer.scores()["conll"].f1


def _original_offsets(text: str, original: str) -> tuple[dict[int, int], dict[int, int]]:
    """For the starts and for the ends of mentions, the offset in the original of each in `text`."""
    read, written = (list(_TOKEN.finditer(each)) for each in (text, original))
    matcher = SequenceMatcher(None, [each[0] for each in read], [each[0] for each in written], autojunk=False)
    starts, ends = {}, {}
    for first, second, length in matcher.get_matching_blocks():
        for token, twin in zip(read[first : first + length], written[second : second + length], strict=True):
            for within in range(len(token[0])):
                starts[token.start() + within] = twin.start() + within
                ends[token.end() - within] = twin.end() - within
    return starts, ends


if __name__ == "__main__":
    typer.run(main)
