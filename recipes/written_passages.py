"""The model-written, model-labelled texts in `data/written` and `data/documents`."""

import re
from pathlib import Path

import numpy as np

from recipes.fact_labels import with_ace_facts
from recipes.invented_names import NameInventor
from recipes.lexicon import births
from recipes.markup import from_lines, from_template
from recipes.source import Source, split_by_name

_FOLDER = Path(__file__).parent / "data"
_FILLINGS = 24


def templates() -> list[str]:
    return [line for block in _blocks("written/*.txt") for line in block]


def document_lines(kind: str = "*") -> list[list[str]]:
    return _blocks(f"documents/{kind}-*.txt")


def written(data: Path) -> Source:
    inventor = NameInventor(births(data), np.random.default_rng(0))
    train, held_out = split_by_name(templates(), str, one_in=8)
    return Source(
        [with_ace_facts(from_template(template, inventor)) for template in train for _ in range(_FILLINGS)],
        [with_ace_facts(from_template(template, inventor)) for template in held_out],
    )


def documents(data: Path, kinds: tuple[str, ...]) -> Source:
    inventor = NameInventor(births(data), np.random.default_rng(0))
    parts = split_by_name([lines for kind in kinds for lines in document_lines(kind)], "\n".join, one_in=12)
    return Source(*([with_ace_facts(from_lines(lines, inventor)) for lines in part] for part in parts))


def _blocks(pattern: str) -> list[list[str]]:
    """The runs of lines between blank ones, without comments."""
    blocks = (
        [line.strip() for line in block.splitlines() if line.strip() and not line.startswith("#")]
        for path in sorted(_FOLDER.glob(pattern))
        for block in re.split(r"\n\s*\n", path.read_text(encoding="utf-8"))
    )
    return list(filter(None, blocks))
