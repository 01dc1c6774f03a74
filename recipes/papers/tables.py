"""Estimating and writing the tables that `relatum._baselines.tables` reads."""

import json
from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any

import typer

from relatum._baselines.tables import Event, Table

Data = Annotated[Path, typer.Argument(help="The corpora, laid out as docs/training.md says.")]
Output = Annotated[Path, typer.Option(help="The folder to write to.")]


def estimate(counts: Mapping[Event, float], smoothing: float, least_count: float = 0.0) -> Table:
    """Each context's relative frequencies, with `smoothing` more counts shared out as in its parent.

    A context's parent lacks its last value. A context with fewer than `least_count` events is left out.
    """
    totals: defaultdict[tuple[str, ...], defaultdict[str, float]] = defaultdict(lambda: defaultdict(float))
    for (context, outcome), count in counts.items():
        for length in range(1, len(context) + 1):
            totals[context[:length]][outcome] += count
    table: dict[tuple[str, ...], dict[str, float]] = {}
    for context, seen in totals.items():  # parents come first
        if (total := sum(seen.values())) > least_count or len(context) == 1:
            parent = table.get(context[:-1]) or dict.fromkeys(seen, 1 / len(seen))
            table[context] = {
                outcome: (seen.get(outcome, 0.0) + smoothing * share) / (total + smoothing)
                for outcome, share in parent.items()
            }
    return table


def write_rows(rows: Mapping[Any, Any], path: Path) -> None:
    """A row to a line, with three significant digits. No e-mail address from the corpora is kept."""
    exact = (json.dumps([*key, value]) for key, value in rows.items() if "@" not in str(key))
    rounded = (json.loads(line, parse_float=lambda number: float(f"{float(number):.3g}")) for line in exact)
    lines = sorted(json.dumps(row, ensure_ascii=False, separators=(",", ":")) for row in rounded)
    path.write_text("[\n" + ",\n".join(lines) + "\n]\n", encoding="utf-8")
