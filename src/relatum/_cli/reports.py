"""Printing scores."""

import json
import sys

from relatum._cli.writers import console
from relatum._evaluation.metrics.report import Report
from relatum._views.tables import report_tables


def print_report(report: Report, as_json: bool) -> None:
    if as_json:
        print(json.dumps(report.to_dict(), indent=2))
    else:
        console(sys.stdout).print(*report_tables(report))
