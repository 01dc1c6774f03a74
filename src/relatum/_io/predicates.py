"""Reading the user's choice of predicates: a TOML file, names, or a mapping."""

import logging
import os
import re
import tomllib
from collections.abc import Callable, Iterable, Iterator, Mapping
from difflib import get_close_matches
from functools import partial
from pathlib import Path

from relatum._core.chosen import MAX_PREDICATES, ChosenPredicate, ExampleSentence, name_words
from relatum._core.document import Span
from relatum._core.errors import InputError, OptionError
from relatum._core.predicates import BUILT_IN
from relatum._io.known import type_name
from relatum._io.lines import read_text

logger = logging.getLogger(__name__)

PredicateSource = str | os.PathLike[str] | Iterable[str] | Mapping[str, object]

MAX_EXAMPLES = 1000
"""Of all the predicates together."""
MAX_CHARACTERS = 1000
"""Of a name, a description or an example."""

_KEYS = ("description", "subject", "object", "examples", "symmetric")
_NAME = re.compile(r"\w[\w .'-]*")
_MARKED = re.compile(r"\[(?:(subject|object):\s*)?([^][]*)\]", re.IGNORECASE)

_Where = Callable[..., str]
"""The place of a predicate, or of one of its keys."""


def predicates_file(source: PredicateSource | None) -> Path | None:
    """The file that `source` names, if it is no list of names."""
    if isinstance(source, str):
        is_path = re.search(r"[/\\]|\.(?:toml|txt|json|ya?ml|csv)$", source, re.IGNORECASE)
        is_file = os.path.isfile(source)  # noqa: PTH113, since pathlib raises for a long list of names
        return Path(source) if is_path or is_file else None
    return Path(source) if isinstance(source, os.PathLike) else None


def read_predicates(source: PredicateSource | None) -> tuple[ChosenPredicate, ...]:
    """None stands for no choice, and so for all the model's predicates."""
    if source is None:
        return ()
    if path := predicates_file(source):
        text = read_text(path)
        return _chosen(_tables(path, text), partial(_place_in, path, text))
    if isinstance(source, Mapping):
        return _chosen(source, lambda *_: "predicates")
    names = source.split(",") if isinstance(source, str) else source
    if not isinstance(names, Iterable):
        raise OptionError(f"predicates must be a file, names or a mapping, not {source!r:.40}")
    tables: dict[str, object] = {name: {} for name in map(_stripped, names) if name}
    return _chosen(tables, lambda *_: "predicates")


def _stripped(name: object) -> str:
    if not isinstance(name, str):
        raise OptionError(f"predicates: a name must be text, not {name!r:.40}")
    return name.strip()


def _tables(path: Path, text: str) -> dict[str, object]:
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        cause, _, position = str(error).rpartition(" (at ")
        found = re.search(r"\d+", position)
        line = int(found[0]) if found else text.rstrip().count("\n") + 1
        is_curly = re.search("[“”‘’]", text.split("\n")[line - 1])
        remedy = 'use straight quotation marks (")' if is_curly else "each predicate starts with [its_name]"
        raise InputError(f"{path}:{line}: not valid TOML: {cause}; {remedy}") from error
    except RecursionError as error:
        raise InputError(f"{path}:1: not a file of predicates: its brackets are nested too deeply") from error


def _place_in(path: Path, text: str, *keys: str) -> str:
    """tomllib keeps no positions, so each key is looked for from where the one before it stands."""
    position = 0
    for depth, key in enumerate(keys):
        quoted = rf"""["']?{re.escape(key)}["']?[ \t]*"""
        patterns = [rf"^[ \t]*\[+[ \t]*{quoted}[].]", rf"^[ \t]*{quoted}[=.]", rf"\b{quoted}="][bool(depth) :]
        matches = (re.compile(pattern, re.MULTILINE).search(text, position) for pattern in patterns)
        position = next((match.start() for match in matches if match), position)
    line = text.count("\n", 0, position) + 1
    return f"{path}:{line}"


def _chosen(tables: Mapping[str, object], where: _Where) -> tuple[ChosenPredicate, ...]:
    if not tables:
        raise InputError(f"{where()}: no predicate is named")
    if len(tables) > MAX_PREDICATES:
        raise OptionError(f"{where()}: {len(tables):,} predicates are over the limit of {MAX_PREDICATES}")
    chosen: dict[str, ChosenPredicate] = {}
    for name, table in tables.items():
        predicate = _predicate(_stripped(name), table, partial(where, name))
        if chosen.setdefault(predicate.name, predicate) != predicate:
            raise InputError(f"{predicate.where}: {predicate.name} is defined twice")
    if (count := sum(len(each.examples) for each in chosen.values())) > MAX_EXAMPLES:
        raise OptionError(
            f"{where()}: {count:,} examples are over the limit of {MAX_EXAMPLES:,}; use relatum train"
        )
    return tuple(chosen.values())


def _predicate(name: str, table: object, where: _Where) -> ChosenPredicate:
    if not (_NAME.fullmatch(name) and name_words(name)) or len(name) > MAX_CHARACTERS:
        raise InputError(f"{where()}: {name!r:.60} is no name for a predicate; use letters, digits and _")
    if name in _KEYS and not isinstance(table, Mapping):
        raise InputError(f"{where()}: {name} belongs to no predicate; put [its_name] on a line above it")
    if isinstance(table, str):
        table = {"description": table}
    if not isinstance(table, Mapping):
        raise InputError(f"{where()}: {name} must be a table, as in [{name}], not {table!r:.40}")
    values = dict(_known_keys(table, where))
    description, symmetric = values.get("description", ""), values.get("symmetric", False)
    if not isinstance(symmetric, bool):
        raise InputError(f"{where('symmetric')}: symmetric must be true or false, not {symmetric!r:.40}")
    description = _text(description, "the description", where("description"))
    subjects, objects, examples = (
        _texts(values.get(key, ()), key, where(key)) for key in ("subject", "object", "examples")
    )
    types = tuple(map(type_name, subjects)), tuple(map(type_name, objects))
    if (spelt := "_".join(name_words(name))) in BUILT_IN:
        if description or examples or "symmetric" in values:
            logger.warning(
                "%s: %s is built in, so only its types count; rename it to define your own", where(), spelt
            )
        return ChosenPredicate(spelt, None, *types, where=where())
    if not values and (meant := get_close_matches(spelt, BUILT_IN, 1, 0.87)):
        logger.warning("%s: %s is taken for a new predicate; the built-in one is %s", where(), name, *meant)
    sentences = tuple(_example(each, where("examples")) for each in examples)
    return ChosenPredicate(name, description or None, *types, symmetric, sentences, where())


def _known_keys(table: Mapping[object, object], where: _Where) -> Iterator[tuple[str, object]]:
    for key, value in table.items():
        if (lower := str(key).lower()) not in _KEYS:
            raise InputError(f"{where(str(key))}: unknown key {key!r:.40}; the keys are {', '.join(_KEYS)}")
        yield lower, value


def _texts(value: object, key: str, where: str) -> list[str]:
    """One text will do for a list of one."""
    listed = value if isinstance(value, list | tuple) else [value]
    return [text for each in listed if (text := _text(each, f"each item of {key}", where))]


def _text(value: object, what: str, where: str) -> str:
    if not isinstance(value, str):
        raise InputError(f"{where}: {what} must be text in quotation marks, not {value!r:.40}")
    if len(value) > MAX_CHARACTERS:
        raise InputError(f"{where}: {what} must have at most {MAX_CHARACTERS:,} characters")
    return " ".join(value.split())


def _example(marked: str, where: str) -> ExampleSentence:
    """The first phrase in brackets is the subject, unless either says `subject:` or `object:`."""
    text, spans, roles, position = "", [], [], 0
    for mark in _MARKED.finditer(marked):
        text += marked[position : mark.start()]
        spans.append(Span(len(text), len(text := text + mark[2].strip())))
        roles.append((mark[1] or "").lower())
        position = mark.end()
    if len(spans) != 2 or any(start == end for start, end in spans) or roles[0] == roles[1] != "":
        raise InputError(
            f"{where}: an example needs its subject and its object in square brackets, "
            f'as in "[Ana] trains [Bo].", unlike {marked!r:.80}'
        )
    is_reversed = roles[0] == "object" or roles[1] == "subject"
    return ExampleSentence(text + marked[position:], *(spans[::-1] if is_reversed else spans))
