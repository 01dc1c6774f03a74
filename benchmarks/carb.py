"""The predicate-argument head as an open information extractor: `python -m benchmarks.carb DATA`."""

import lzma
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import typer

from benchmarks.carb_extractions import extractions
from benchmarks.carb_scores import Extraction, sentence_counts
from benchmarks.corpora import Data, print_heading, print_row
from benchmarks.fact_heads import load_analyser, read
from relatum._core.options import DEFAULT_MODEL
from relatum._evaluation.metrics.counts import Counts
from relatum._facts.tree import Tree

_THRESHOLD = 0.1


def main(
    data: Data,
    model: str = DEFAULT_MODEL,
    test: bool = False,
    limit: Annotated[int | None, typer.Option(help="Only so many sentences.")] = None,
) -> None:
    analyser = load_analyser(model)
    sentences = list(_gold(data / f"predicates/open-ie/carb-{'test' if test else 'dev'}.tsv.xz"))[:limit]
    totals = dict.fromkeys([_THRESHOLD] if test else [tenth / 10 for tenth in range(10)], Counts())
    for tokens, gold in sentences:
        analysis, scores = read(analyser, tokens)
        found = list(extractions(tokens, Tree(analysis), scores))
        for threshold in totals:
            totals[threshold] += sentence_counts(gold, [each for each, sure in found if sure >= threshold])
    print_heading(f"{len(sentences)} sentences", "Least confidence", "Precision", "Recall", "F1")
    for threshold, total in totals.items():
        print_row(str(threshold), total.precision, total.recall, total.f1)


def _gold(path: Path) -> Iterator[tuple[list[str], list[Extraction]]]:
    """CaRB's scorer leaves out an argument that is marked as context."""
    by_sentence = defaultdict(list)
    with lzma.open(path, "rt", encoding="utf-8") as lines:
        for sentence, predicate, *arguments in (line.strip().split("\t") for line in lines):
            kept = tuple(argument for argument in arguments if "C: " not in argument)
            by_sentence[sentence.strip()].append(Extraction(predicate, kept))
    return ((sentence.split(), gold) for sentence, gold in by_sentence.items())


if __name__ == "__main__":
    typer.run(main)
