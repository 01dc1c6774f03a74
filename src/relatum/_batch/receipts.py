"""What a folder of shards records about itself, in its hidden subfolder."""

import json
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from relatum._core.errors import InputError
from relatum._core.files import replacing

_RECEIPTS = ".relatum"
_UNFINISHED = "unfinished"


class Receipt(NamedTuple):
    """Written once its shard is complete."""

    size: int
    """The number of documents, bad ones included."""
    checksum: str
    first: str
    """The checksum of the first document, by which a rerun finds where the shard starts."""
    errors: list[str]
    """Why the model refused documents."""


class Receipts:
    def __init__(self, shards: Path) -> None:
        self.folder = shards / _RECEIPTS
        self.unfinished = self.folder / _UNFINISHED
        """Exists from a run's first change until every shard is in place."""

    def read(self, name: str) -> dict[str, Any] | None:
        try:
            return dict(json.loads(self._path(name).read_bytes()))
        except FileNotFoundError:
            return None
        except (TypeError, ValueError) as error:
            raise InputError(f"{self._path(name)} is damaged; start again in a new folder") from error

    def of_shard(self, name: str) -> Receipt | None:
        record = self.read(name)
        return Receipt(**record) if record and record.keys() == set(Receipt._fields) else None

    def write(self, name: str, content: dict[str, Any]) -> None:
        with replacing(self._path(name)) as stream:
            stream.write(json.dumps(content, indent=1).encode())

    def remove(self, name: str) -> None:
        self._path(name).unlink(missing_ok=True)

    def _path(self, name: str) -> Path:
        return self.folder / f"{name}.json"


def unfinished_runs(inputs: Iterable[Path]) -> Iterator[InputError]:
    """An error for each incomplete folder of shards that is an input, lies in one or holds one."""
    marker = f"{_RECEIPTS}/{_UNFINISHED}"
    markers = (
        found
        for path in inputs
        for found in (path.rglob(marker) if path.is_dir() else [path.parent / marker])
        if found.exists()
    )
    for folder in dict.fromkeys(found.parent.parent for found in markers):
        yield InputError(f"{folder}: the run that writes these shards is unfinished; run it again to its end")


def require_finished(inputs: Iterable[Path]) -> None:
    for error in unfinished_runs(inputs):
        raise error
