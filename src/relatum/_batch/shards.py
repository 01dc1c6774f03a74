"""A folder of results, written shard by shard so that a run can be taken up again.

Where a shard ends depends on the input alone. Its receipt is written first and the shard then appears whole,
so a shard that exists is finished, and its receipt tells which input it came from.
"""

import hashlib
import json
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import asdict
from itertools import chain, islice
from pathlib import Path
from typing import Any, NamedTuple

import typer

from relatum._batch.work import Result
from relatum._cli.batch import Batch, Job
from relatum._cli.writers import Writer, opened
from relatum._core.document import Document
from relatum._core.errors import InputError, OptionError
from relatum._core.files import replacing
from relatum._core.grouping import grouped
from relatum._io.texts import STANDARD_INPUT

DOCUMENTS_PER_SHARD = 1000

_CHARACTERS_PER_SHARD = 5_000_000
_RECEIPTS = ".relatum"


class _Shard(NamedTuple):
    name: str
    size: int
    checksum: str


class ShardFolder:
    def __init__(self, folder: Path, batch: Batch, command: str, format: str, shard_size: int) -> None:
        self._folder, self._batch, self._format, self._shard_size = folder, batch, format, shard_size
        setup = batch.setup
        settings = asdict(setup.options) | {
            "command": command,
            "format": format,
            "shard_size": shard_size,
            "text_column": batch.text_column,
            "id_column": batch.id_column,
            "version": setup.version,
            "model": setup.checksum,
        }
        del settings["threads"]  # no result depends on them
        self._settings = json.loads(json.dumps(settings))

    def fill(self, write: Writer) -> None:
        """Write the shards that are missing, and exit with status 1 if any document of any shard is bad."""
        self._check()
        started: deque[_Shard] = deque()
        with closing(self._batch.results(self._unfinished_jobs(started))) as results:
            for first in results:
                shard = started.popleft()
                self._write(shard, chain([first], islice(results, shard.size - 1)), write)
        for draft in chain(self._folder.glob(".part-*.part"), self._folder.glob(f"{_RECEIPTS}/.*.part")):
            draft.unlink(missing_ok=True)  # left by a run that was killed
        if self._batch.failed:
            raise typer.Exit(1)

    def _check(self) -> None:
        folder = self._folder
        check_outside_inputs(folder, self._batch.inputs)
        if (earlier := self._receipt("settings")) is None:
            if folder.exists() and (
                folder.is_file() or any(each.name != _RECEIPTS for each in folder.iterdir())
            ):
                raise OptionError(f"{folder} holds other files; give -o a file, or a new or empty folder")
        elif changed := [
            name for name in self._settings | earlier if earlier.get(name) != self._settings.get(name)
        ]:
            before = ", ".join(
                f"no {name}" if earlier.get(name) is None else f"{name} {earlier[name]!r:.20}"
                for name in changed
            )
            raise OptionError(
                f"{folder} was begun with other settings ({before}); use those, or a new folder"
            )

    def _unfinished_jobs(self, started: deque[_Shard]) -> Iterator[Job]:
        number = 0
        for jobs in grouped(self._batch.jobs(), self._shard_size, _CHARACTERS_PER_SHARD):
            shard = _Shard(_name(number), len(jobs), _checksum(jobs))
            number += 1
            receipt = self._receipt(shard.name)
            if receipt and receipt.get("input") != shard.checksum:
                raise self._changed_input(shard.name)
            if receipt and self._path(shard).exists():
                for message in receipt.get("errors", ()):
                    self._batch.report(message)
            else:
                started.append(shard)
                yield from jobs
        if self._receipt(_name(number)):
            raise self._changed_input(_name(number))

    def _write(self, shard: _Shard, results: Iterator[Result], write: Writer) -> None:
        errors = []

        def documents() -> Iterator[Document]:
            for result in results:
                if isinstance(result, InputError):
                    errors.append(str(result))
                else:
                    yield result

        (self._folder / _RECEIPTS).mkdir(parents=True, exist_ok=True)
        if self._receipt("settings") is None:
            self._save_receipt("settings", self._settings)
        with opened(self._path(shard)) as stream:
            write(documents(), stream)
            self._save_receipt(shard.name, {"input": shard.checksum, "errors": errors})

    def _path(self, shard: _Shard) -> Path:
        return self._folder / f"{shard.name}.{self._format}"

    def _receipt(self, name: str) -> dict[str, Any] | None:
        path = self._folder / _RECEIPTS / f"{name}.json"
        try:
            return dict(json.loads(path.read_bytes())) if path.exists() else None
        except (TypeError, ValueError) as error:
            raise InputError(f"{path} is damaged; start again in a new folder") from error

    def _save_receipt(self, name: str, content: dict[str, Any]) -> None:
        with replacing(self._folder / _RECEIPTS / f"{name}.json") as stream:
            stream.write(json.dumps(content, indent=1).encode())

    def _changed_input(self, name: str) -> OptionError:
        return OptionError(
            f"the input has changed since {self._folder / name}.{self._format} was written; "
            "give the same input, or a new folder"
        )


def check_outside_inputs(folder: Path, inputs: Sequence[Path]) -> None:
    """Results that are written among the inputs would be read as inputs."""
    target = folder.resolve()
    for path in inputs:
        if path != STANDARD_INPUT and (
            target.is_relative_to(path.resolve()) or path.resolve().is_relative_to(target)
        ):
            raise OptionError(
                f"the folder {folder} overlaps the input {path}; write the results somewhere else"
            )


def _name(number: int) -> str:
    return f"part-{number:06}"


def _checksum(jobs: Sequence[Job]) -> str:
    """Of the content, whichever file it came from."""
    digest = hashlib.sha256()
    for job in jobs:
        digest.update(json.dumps(vars(job.content) | {"source": None}, default=repr).encode())
    return digest.hexdigest()
