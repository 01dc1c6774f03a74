"""The checks that every command makes on its output file, before it does any work."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import IO, Any

from relatum._core.errors import InputError, OptionError
from relatum._io.results.recognition import is_own_output


def check_output(output: Path, format: str, inputs: Iterable[Path | IO[Any]] = (), *, force: bool) -> None:
    """Refuse a file that cannot be written, that is an input or, without `force`, that holds users' work."""
    if output.is_dir():
        raise OptionError(f"{output} is a folder; give -o a file")
    if not output.parent.is_dir():
        raise OptionError(f"cannot write {output}: there is no folder {output.parent}")
    check_not_input(output, inputs)
    if not force and not is_replaceable(output, format):
        doubt = "may be a text of your own" if format == "text" else f"is not relatum's {format} output"
        raise OptionError(f"{output} exists and {doubt}; give -o another name, or --force to replace it")


def check_not_input(output: Path, inputs: Iterable[Path | IO[Any]]) -> None:
    if output.is_file() and any(is_same_file(output, each) for each in inputs):
        raise OptionError(f"{output} is also an input; write the results somewhere else")


def nothing_to_write(earlier: Path | None) -> InputError:
    return InputError("the input has no text" + (f". {earlier} is left as it was" if earlier else ""))


def is_replaceable(output: Path, format: str) -> bool:
    return not has_content(output) or is_own_output(output, format)


def has_content(path: Path) -> bool:
    return path.is_file() and path.stat().st_size > 0


def is_same_file(path: Path, other: Path | IO[Any]) -> bool:
    """Whatever the links, the letter case or the shell's redirections."""
    try:
        status = other.stat() if isinstance(other, Path) else os.fstat(other.fileno())
        return os.path.samestat(path.stat(), status)
    except OSError:  # a missing file, or a stream without one
        return False
