"""`relatum score`."""

from pathlib import Path
from typing import Annotated

import typer

from relatum._batch.receipts import require_finished
from relatum._cli import options as option
from relatum._cli.reports import print_report
from relatum._evaluation.metrics.report import Report
from relatum._evaluation.scoring import read_scorable, score_documents


def score(
    key: Annotated[
        Path, typer.Argument(help="The right answers: a file or folder that `convert` can read, except GAP.")
    ],
    response: Annotated[Path, typer.Argument(help="The answers to score, in any of the same formats.")],
    match: option.Matching = "exact",
    singletons: option.Singletons = True,
    as_json: option.AsJson = False,
) -> None:
    """Compare two annotations of the same documents."""
    require_finished([key, response])
    report = Report(match, singletons)
    score_documents(list(read_scorable(key)), list(read_scorable(response)), report)
    print_report(report, as_json)
