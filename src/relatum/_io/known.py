"""Reading the user's table of entities."""

import csv
import io
import os
import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import zip_longest
from pathlib import Path

from relatum._core.errors import InputError
from relatum._core.known import KnownEntity
from relatum._io.lines import read_text
from relatum._names.spelling import name_words

KnownSource = str | os.PathLike[str] | Iterable[Mapping[str, object]]

_DELIMITERS = ",;\t|"
_BETWEEN_ALIASES = re.compile(r"[|;\n]")
_TYPE_SPELLINGS = {"organisation": "organization", "company": "organization", "location": "place"}

_Row = tuple[str, Mapping[str, object]]
"""Where it stands, and its values by column."""


def read_known(source: KnownSource) -> tuple[KnownEntity, ...]:
    """From a CSV or TSV file, or from mappings, with `key`, `name` and optionally `aliases` and `type`."""
    if isinstance(source, str | os.PathLike):
        rows = _file_rows(Path(source))
    else:
        rows = ((f"known entity {number}", row) for number, row in enumerate(source, start=1))
    entities: dict[str, KnownEntity] = {}
    bearers: dict[tuple[str, ...], list[KnownEntity]] = {}
    for where, row in rows:
        entity = _entity(where, row)
        if entities.setdefault(entity.key, entity) is not entity:
            raise InputError(f"{where}: the key {entity.key!r} is used twice; list the names under aliases")
        for name in (entity.name, *entity.aliases):
            others = bearers.setdefault(tuple(name_words(name)), [])
            for other in (each for each in others if each is not entity):
                if len({entity.type, other.type} - {None}) < 2:
                    raise InputError(
                        f"{where}: {name!r} is also a name of {other.key!r}; "
                        "keep it in one row, or give the two different types"
                    )
            others.append(entity)
    return tuple(entities.values())


def _entity(where: str, row: object) -> KnownEntity:
    if not isinstance(row, Mapping):
        raise InputError(f"{where}: expected a mapping with a key and a name, not {row!r:.40}")
    key, name, kind = (
        "" if row.get(column) is None else str(row[column]).strip() for column in ("key", "name", "type")
    )
    if not key or not name_words(name):
        raise InputError(f"{where}: the {'name' if key else 'key'} is missing")
    listed = row.get("aliases") or ()
    aliases = _BETWEEN_ALIASES.split(listed) if isinstance(listed, str) else listed
    if not isinstance(aliases, list | tuple) or not all(isinstance(alias, str) for alias in aliases):
        raise InputError(f"{where}: the aliases must be a list of names, not {listed!r:.40}")
    return KnownEntity(
        key, name, tuple(alias.strip() for alias in aliases if name_words(alias)), type_name(kind) or None
    )


def type_name(typed: str) -> str:
    return _TYPE_SPELLINGS.get(typed.lower(), typed.lower())


def _file_rows(path: Path) -> Iterator[_Row]:
    """The header is the first line that one of the delimiters splits into the needed columns."""
    lines = io.StringIO(read_text(path), newline="")
    try:
        number, delimiter, header = next(_headers(lines))
    except StopIteration:
        raise InputError(
            f"{path}:1: no line names the columns key and name, as in key,name,aliases"
        ) from None
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    where = f"{path}:{number + 1}"
    try:
        for cells in reader:
            if any(map(str.strip, cells[len(header) :])):
                raise InputError(
                    f"{where}: the header has {len(header)} cells, but this row has {len(cells)}; "
                    f"put quotation marks round a cell that holds {delimiter!r}"
                )
            if any(map(str.strip, cells)):
                yield where, dict(zip_longest(header, cells[: len(header)]))
            where = f"{path}:{number + reader.line_num + 1}"
    except csv.Error as error:
        raise InputError(f"{where}: a quoted cell does not end properly ({error})") from error


def _headers(lines: Iterable[str]) -> Iterator[tuple[int, str, list[str]]]:
    for number, line in enumerate(lines, start=1):
        for delimiter in _DELIMITERS:
            cells = [cell.strip().strip('"').lower() for cell in line.split(delimiter)]
            if {"key", "name"}.issubset(cells):
                yield number, delimiter, ["aliases" if cell == "alias" else cell for cell in cells]
