"""A folder of results, written shard by shard so that a run can be resumed.

A shard's receipt is removed before the shard is written and saved after it, so a shard with a receipt is
complete, and the receipt tells which input it came from.
"""

import json
import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import asdict, replace
from hashlib import sha256
from itertools import chain
from pathlib import Path
from typing import Any, TextIO

from relatum._batch.cutting import Shard, cut_into_shards
from relatum._batch.receipts import Receipts
from relatum._batch.run import BatchRun
from relatum._batch.work import Job, Result
from relatum._core.document import Document
from relatum._core.errors import InputError, OptionError
from relatum._core.files import locked, remove_drafts, replacing_text
from relatum._io.results.overwriting import nothing_to_write
from relatum._io.texts import STANDARD_INPUT, Text

DOCUMENTS_PER_SHARD = 1000
SHARD_FORMATS = ("jsonl", "parquet")

Writer = Callable[[Iterable[Document], TextIO], None]


class ShardFolder:
    def __init__(self, folder: Path, run: BatchRun, command: str, format: str, shard_size: int) -> None:
        self._folder, self._run, self._format, self._shard_size = folder, run, format, shard_size
        self._receipts = Receipts(folder)
        settings = asdict(run.options) | asdict(run.inputs.options) | run.setup.versions
        settings |= {"command": command, "format": format, "shard_size": shard_size}
        for name, given in (("known", run.options.known), ("predicates", run.options.predicates)):
            settings[name] = sha256(repr(given).encode()).hexdigest() if given else None
        del settings["threads"], settings["base"]  # no result depends on them
        self._settings: dict[str, Any] = json.loads(json.dumps(settings))
        self._spellings = {_real_path(path): str(path) for path in run.inputs.paths}
        """How the first run spelt each input. Ids are made of paths, and must not change on a rerun."""
        self._starts_again = False

    def fill(self, write: Writer, *, force: bool = False) -> None:
        """Write the shards that are missing or whose input has changed, and remove those that have none."""
        self._run.inputs.check_outside(self._folder)
        with self._locked():
            earlier = self._folder if self._shard_files() else None
            if earlier:
                self._compare_with_earlier_run(force=force)
            self._run.check_inputs(earlier)
            if (jobs := self._jobs(earlier)) is None:
                return
            if self._starts_again or not earlier:
                self._begin()
            self._receipts.write("inputs", self._spellings)
            names: set[str] = set()
            pending: deque[Shard] = deque()
            with closing(self._run.results(self._jobs_to_do(jobs, names, pending))) as results:
                for first in results:
                    self._write(pending.popleft(), chain([first], results), write)
            self._remove_shards(keep=names)
            self._receipts.unfinished.unlink(missing_ok=True)

    @contextmanager
    def _locked(self) -> Iterator[None]:
        folder, receipts = self._folder, self._receipts.folder
        is_new = not folder.exists()
        if not is_new and not receipts.is_dir() and (not folder.is_dir() or any(folder.iterdir())):
            raise OptionError(f"{folder} holds other files; give -o a file, or a new or empty folder")
        receipts.mkdir(parents=True, exist_ok=True)
        try:
            with locked(receipts / "lock", folder):
                remove_drafts(folder, "part-*")
                remove_drafts(receipts)
                yield
        finally:
            with suppress(OSError):  # only a run that wrote nothing leaves them empty
                receipts.rmdir()
                if is_new:
                    folder.rmdir()

    def _compare_with_earlier_run(self, *, force: bool) -> None:
        settings, spellings = (self._receipts.read(name) or {} for name in ("settings", "inputs"))
        changed = [
            f"no {name}" if settings.get(name) is None else f"{name} {settings[name]!r:.20}"
            for name in self._settings | settings
            if settings.get(name) != self._settings.get(name)
        ]
        # An input may have been deleted, or moved together with the working directory.
        given = {*self._spellings, *self._spellings.values()}
        dropped = [path for path, spelling in spellings.items() if given.isdisjoint((path, spelling))]
        if changed:
            difference = f"other settings ({', '.join(changed)})"
        elif len(dropped) == len(spellings) > 0 or any(Path(path).exists() for path in dropped):
            difference = f"other inputs ({spellings[dropped[0]]})"
        else:
            self._spellings = {path: spellings.get(path, now) for path, now in self._spellings.items()}
            return
        if not force:
            raise OptionError(
                f"{self._folder} was begun with {difference}; use those or a new folder, "
                "or --force to start again"
            )
        self._starts_again = True

    def _jobs(self, earlier: Path | None) -> Iterator[Job] | None:
        """None if there is nothing to write."""
        jobs = map(self._with_earlier_id, self._run.inputs.jobs())
        leading = []
        for job in jobs:
            leading.append(job)
            if job.text.strip() or not (earlier or isinstance(job.content, InputError)):
                return chain(leading, jobs)
        self._report_unreadable(leading)
        if earlier or not self._run.failed:
            raise nothing_to_write(earlier)
        return None

    def _with_earlier_id(self, job: Job) -> Job:
        text, path = job.content, job.input
        if not (isinstance(text, Text) and path and text.id == text.source):
            return job
        spelling = self._spellings[_real_path(path)]
        if spelling == str(path):
            return job
        if path.is_dir():
            name = str(spelling / Path(text.source).relative_to(path))
        else:
            name = spelling + text.source.removeprefix(str(path))
        return job._replace(content=replace(text, id=name))

    def _begin(self) -> None:
        self._receipts.unfinished.touch()
        self._remove_shards(keep=set())
        self._receipts.write("settings", self._settings)

    def _jobs_to_do(self, jobs: Iterable[Job], names: set[str], pending: deque[Shard]) -> Iterator[Job]:
        """Adds every shard's name to `names`, and to `pending` the shards whose jobs are given."""
        for shard in cut_into_shards(jobs, self._shard_size, self._receipts):
            names.add(shard.name)
            if shard.is_unchanged and self._path(shard).exists():
                self._report_unreadable(shard.jobs)
                for message in shard.receipt.errors:
                    self._run.report(message)
            else:
                self._receipts.unfinished.touch()
                pending.append(shard)
                yield from shard.jobs

    def _report_unreadable(self, jobs: Iterable[Job]) -> None:
        for job in jobs:
            if isinstance(job.content, InputError):
                self._run.report(job.content)

    def _write(self, shard: Shard, results: Iterator[Result], write: Writer) -> None:
        errors = []

        def documents() -> Iterator[Document]:
            for job, result in zip(shard.jobs, results, strict=False):  # the rest are later shards'
                if isinstance(result, Document):
                    yield result
                elif not isinstance(job.content, InputError):
                    errors.append(str(result))

        with replacing_text(self._path(shard)) as stream:
            write(documents(), stream)
            self._receipts.remove(shard.name)
        self._receipts.write(shard.name, shard.receipt._replace(errors=errors)._asdict())

    def _remove_shards(self, keep: set[str]) -> None:
        for file in chain(self._receipts.folder.glob("part-*.json"), self._shard_files()):
            if file.stem not in keep:
                self._receipts.unfinished.touch()
                file.unlink()

    def _shard_files(self) -> list[Path]:
        return [file for kind in SHARD_FORMATS for file in self._folder.glob(f"part-{'[0-9]' * 6}.{kind}")]

    def _path(self, shard: Shard) -> Path:
        return self._folder / f"{shard.name}.{self._format}"


def _real_path(path: Path) -> str:
    return str(path) if path == STANDARD_INPUT else os.path.realpath(path)
