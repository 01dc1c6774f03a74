"""Finding a table's text and id among its column names."""

import re
from collections.abc import Sequence

from relatum._io.texts.source import Source

_OTHER_TEXT_NAMES = "fulltext content contents body article passage sentence message review comment".split()
_ID_NAMES = "id docid documentid".split()


def _folded(name: str) -> str:
    return re.sub(r"[\s_-]+", "", name).casefold()


def _named(names: Sequence[str], *wanted: str) -> list[int]:
    """The columns with exactly one of these names, or else with one of them in any case and spacing."""
    return [index for index, name in enumerate(names) if name in wanted] or [
        index for index, name in enumerate(names) if _folded(name) in map(_folded, wanted)
    ]


def text_columns(source: Source, names: Sequence[str]) -> list[int]:
    if chosen := source.reading.text_column:
        return _named(names, chosen)
    return _named(names, "text") or _named([*map(_folded, names)], *_OTHER_TEXT_NAMES)


def find_id_column(source: Source, names: Sequence[str]) -> int | None:
    chosen = source.reading.id_column
    found = [index for name in ([chosen] if chosen else _ID_NAMES) for index in _named(names, name)]
    if chosen and not found:
        raise source.error(f"--id-column {chosen} is not among the columns: {', '.join(names):.200}")
    return found[0] if found else None


def find_columns(source: Source, names: Sequence[str]) -> tuple[int, int | None]:
    """Where the text is, and the id."""
    found = text_columns(source, names)
    if len(found) > 1:
        choices = " or ".join(names[index] for index in found)
        raise source.error(f"the text could be in the column {choices}; choose one with --text-column")
    if not found:
        raise source.error(
            f"no column is called {source.reading.text_column or 'text'}; "
            f"give --text-column one of: {', '.join(names):.200}"
        )
    return found[0], find_id_column(source, names)
