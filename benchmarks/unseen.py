"""Corpora that no model was trained or tuned on: `python -m benchmarks.unseen DATA`."""

import json
import lzma
import re
import tempfile
from collections.abc import Iterator
from pathlib import Path

import typer

from benchmarks.corpora import Data, print_row
from relatum._core.document import Document, Span
from relatum._core.options import DEFAULT_MODEL, Options
from relatum._evaluation.evaluation import Evaluation
from relatum._evaluation.metrics.report import Report
from relatum._io.corpora.finding import read_labelled
from relatum._model.folder import read_model
from relatum._pipeline.engine import Engine


def main(data: Data, model: str = DEFAULT_MODEL, device: str = "cpu") -> None:
    loaded = read_model(model)
    analyser = loaded.encoder.analyser(Options().thread_count, device)
    print_row("Measure", "Score")

    outcomes = list(_knowref(Engine(loaded, Options(relations="none"), analyser), data))
    print_row("KnowRef, right name alone", outcomes.count((True, False)) / len(outcomes))
    print_row("KnowRef, wrong name alone", outcomes.count((False, True)) / len(outcomes))

    engine = Engine(loaded, Options(scheme="ontonotes", relations="none", any_language=True), analyser)
    with tempfile.TemporaryDirectory() as folder:
        key = Path(folder) / "key.conll"
        lines = lzma.decompress((data / "coref/wikicoref/key-OntoNotesScheme.conll.xz").read_bytes())
        key.write_bytes(lines.replace(b"\nnull\n", b"\n"))  # the release has two such stray lines
        report = Evaluation(engine).run(read_labelled([key]), Report(singletons=False))
    print_row("WikiCoref, CoNLL F1", report.sections()["coreference"]["conll"].f1)


def _knowref(engine: Engine, data: Path) -> Iterator[tuple[bool, bool]]:
    """For each sentence, whether its pronoun's entity holds the right name, and whether the wrong one."""
    with lzma.open(data / "coref/knowref/test.jsonl.xz", "rt", encoding="utf-8") as lines:
        for item in map(json.loads, lines):
            marked, right = item["sentence_with_pronoun"], item["correct_candidate_idx"]
            document = engine.read(text := re.sub(r"\[(\w+)\]", r"\1", marked))
            heads = _coreferent_heads(document, marked.index("["))
            names = (_places(text, item[f"candidate{index}"][0]) for index in (right, 1 - right))
            has_right, has_wrong = (
                any(start <= head < end for start, end in places for head in heads) for places in names
            )
            yield has_right, has_wrong


def _coreferent_heads(document: Document, pronoun: int) -> list[int]:
    by_entity = ([mention.head.start for mention in entity.mentions] for entity in document.entities)
    return next(([head for head in heads if head != pronoun] for heads in by_entity if pronoun in heads), [])


def _places(text: str, name: str) -> list[Span]:
    return [Span(*match.span()) for match in re.finditer(re.escape(name), text, re.IGNORECASE)]


if __name__ == "__main__":
    typer.run(main)
