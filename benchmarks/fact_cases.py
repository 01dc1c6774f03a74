"""The small cases of `tests/cases/facts.jsonl`, with each miss: `python -m benchmarks.fact_cases`."""

import typer

from benchmarks.cases import report
from relatum._core.options import DEFAULT_MODEL


def main(model: str = DEFAULT_MODEL) -> None:
    report("facts.jsonl", model)


if __name__ == "__main__":
    typer.run(main)
