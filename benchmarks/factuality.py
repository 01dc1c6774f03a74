"""Whether events happened, on UDS It-Happened: `python -m benchmarks.factuality DATA`."""

from collections.abc import Iterator, Mapping
from typing import Annotated, Any

import numpy as np
import typer

from benchmarks.corpora import Data, print_heading, print_row
from benchmarks.fact_heads import class_counts, load_analyser, read
from recipes.source import json_lines
from relatum._analysis.analysis import Analyser
from relatum._core.options import DEFAULT_MODEL
from relatum._network.labels import STATUSES

_HAPPENED = np.isin(STATUSES, ("asserted", "former"))
_CLEAR = 1.5
"""UDS's scores run from -3 to 3."""


def main(
    data: Data,
    model: str = DEFAULT_MODEL,
    test: bool = False,
    limit: Annotated[int | None, typer.Option(help="Only so many sentences.")] = None,
    threshold: Annotated[float, typer.Option(help="The least probability of having happened.")] = 0.5,
) -> None:
    analyser = load_analyser(model)
    rows = list(json_lines(data / f"predicates/factuality/uds-ih2-{'test' if test else 'dev'}.jsonl.xz"))
    labels, probabilities = np.array([each for row in rows[:limit] for each in _events(analyser, row)]).T

    print_heading("Did not happen", "Events", "Count", "Share", "Precision", "Recall", "F1", "Correlation")
    for name, kept in (("Not scored 0", labels != 0), (f"At least {_CLEAR} from 0", abs(labels) >= _CLEAR)):
        counts, _ = class_counts(labels[kept] > 0, probabilities[kept] >= threshold, 2)
        share = counts.expected / kept.sum()
        correlation = np.corrcoef(labels[kept], probabilities[kept])[0, 1]
        print_row(name, str(kept.sum()), share, counts.precision, counts.recall, counts.f1, correlation)


def _events(analyser: Analyser, row: Mapping[str, Any]) -> Iterator[tuple[float, float]]:
    """Each one's label, and our probability that it happened."""
    _, scores = read(analyser, row["text"].split(" "))
    happened = scores.events().statuses @ _HAPPENED
    return ((target["label"], happened.item(target["span1"][0])) for target in row["targets"])


if __name__ == "__main__":
    typer.run(main)
