"""The fitted tables that ship beside this module. They do not depend on the encoder, so serve every model."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

FITTED = Path(__file__).with_name("fitted")

_UNSEEN = 1e-6


class Event(NamedTuple):
    """An outcome of the variable `context[0]`, given the rest of `context`, most general first."""

    context: tuple[str, ...]
    outcome: str


Table = Mapping[tuple[str, ...], Mapping[str, float]]
"""A distribution for each context that was frequent in training."""


def probability(table: Table, event: Event) -> float:
    """Under the longest start of the event's context that the table has."""
    context = event.context
    while context and context not in table:
        context = context[:-1]
    return table.get(context, {}).get(event.outcome, _UNSEEN)


def read_rows(name: str) -> dict[Any, Any]:
    """A file of rows `[*key, value]`."""
    return {tuple(key): value for *key, value in json.loads((FITTED / f"{name}.json").read_bytes())}
