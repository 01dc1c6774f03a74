"""Plain texts: for a teacher to label, and those for which `data/labelled-facts` has labels."""

import re
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path

from recipes.source import json_lines

_JUDGED_ONE_IN = 4
_BUSINESS = re.compile(r"\b(?:company|acqui\w+|merge[dr]|subsidiary|CEO|stake|investors?|lawsuit)\b")
_TREEBANK_SPACE = re.compile(r" (?=[,.;:?!%)]|''|n't\b|'(?:s|re|ve|ll|d|m)?(?:\s|$))|(?:(?<=``)|(?<=[($])) ")


def judged_news(data: Path) -> list[str]:
    """The Wikinews articles on which facts are scored. No model may train on them."""
    return _recent_news(data)[::_JUDGED_ONE_IN]


def _wikinews(data: Path) -> Iterator[str]:
    yield from (text for index, text in enumerate(_recent_news(data)) if index % _JUDGED_ONE_IN)
    yield from (_detokenised(row["text"]) for row in json_lines(data / "text/wikinews/tokenised.jsonl.xz"))


def _wikipedia(data: Path) -> Iterator[str]:
    return (row["text"] for row in json_lines(data / "text/wikipedia/articles.jsonl.xz"))


def _lives(data: Path) -> Iterator[str]:
    rows = json_lines(data / "text/wikipedia/articles.jsonl.xz")
    return (row["text"] for row in rows if row["kind"] == "person")


def _business(data: Path) -> Iterator[str]:
    rows = json_lines(data / "text/wikipedia/articles.jsonl.xz")
    return (row["text"] for row in rows if len(_BUSINESS.findall(row["text"])) >= 4)


def _non_fiction(data: Path) -> Iterator[str]:
    """Only the parts of OANC whose terms are known."""
    rows = json_lines(data / "text/oanc/texts.jsonl.xz")
    return (row["text"] for row in rows if row["corpus"] == "MASC" or "911report" in row["path"])


def _fiction(data: Path) -> Iterator[str]:
    return (row["text"] for row in json_lines(data / "text/fiction/stories.jsonl.xz"))


def _core(data: Path) -> Iterator[str]:
    return (
        _detokenised(" ".join(row["context"])) for row in json_lines(data / "relations/core/train.jsonl.xz")
    )


TEXTS: Mapping[str, Callable[[Path], Iterator[str]]] = {
    "wikinews": _wikinews,
    "wikipedia": _wikipedia,
    "lives": _lives,
    "core": _core,
    "business": _business,
    "fiction": _fiction,
    "non-fiction": _non_fiction,
}


def _recent_news(data: Path) -> list[str]:
    return [row["text"] for row in json_lines(data / "text/wikinews/2019-2020.jsonl.xz")]


def _detokenised(text: str) -> str:
    return re.sub("``|''", '"', _TREEBANK_SPACE.sub("", text))
