"""A row of the user's table of entities."""

from typing import NamedTuple


class KnownEntity(NamedTuple):
    key: str
    name: str
    aliases: tuple[str, ...] = ()
    type: str | None = None
