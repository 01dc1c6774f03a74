"""Countries, with their other names, their adjectives and the regions that addresses use.

A line of `places.txt` is `Name = Other name: Adjective, Adjective > Region = Abbreviation, Region`.
"""

from functools import cache
from importlib.resources import files
from typing import NamedTuple

from relatum._names.spelling import name_words


class _Tables(NamedTuple):
    """Each is keyed by `_key`."""

    countries: dict[str, str]
    adjectives: dict[str, str]
    regions: dict[str, tuple[str, str]]
    """The country, and the region's usual name."""


def country_named(text: str) -> str | None:
    """The usual name of the country: "United Kingdom" for "the U.K." and for "Britain"."""
    return _tables().countries.get(_key(text))


def country_of_adjective(text: str) -> str | None:
    return _tables().adjectives.get(_key(text))


def are_disjoint(one: str, other: str) -> bool:
    """Whether no town can lie in both of these areas, which follow its name as in "Paris, Texas"."""
    ours, theirs = _locations(one), _locations(other)
    if ours and theirs:
        return not any(a[: len(b)] == b[: len(a)] for a in ours for b in theirs)
    # An area that is not listed may be a county of one that is, and "Calif." is short for one.
    short, long = sorted((_key(one), _key(other)), key=len)
    return not ours and not theirs and short not in long


def is_listed(text: str) -> bool:
    return bool(_locations(text))


def _locations(area: str) -> list[tuple[str, ...]]:
    """(country,) or (country, region), for each meaning. Georgia has two."""
    country, region = country_named(area), _tables().regions.get(_key(area))
    return [*([(country,)] if country else []), *([region] if region else [])]


def _key(text: str) -> str:
    return "".join(word for word in name_words(text) if word != "the").replace("-", "")


@cache
def _tables() -> _Tables:
    tables = _Tables({}, {}, {})
    for line in files(__package__).joinpath("places.txt").read_text(encoding="utf-8").splitlines():
        names, rest = line.split(":")
        adjectives, _, regions = rest.partition(" > ")
        country = names.split(" = ")[0]
        tables.countries.update(dict.fromkeys(map(_key, names.split(" = ")), country))
        tables.adjectives.update(dict.fromkeys(map(_key, filter(None, adjectives.split(","))), country))
        for region in filter(None, regions.split(", ")):
            spellings = region.split(" = ")
            tables.regions.update(dict.fromkeys(map(_key, spellings), (country, spellings[0])))
    return tables
