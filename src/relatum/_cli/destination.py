"""Where the results of `extract`, `resolve` and `chunk` go, and in which format."""

import os
import sys
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import typer

from relatum._batch.run import BatchRun
from relatum._batch.shards import DOCUMENTS_PER_SHARD, SHARD_FORMATS, ShardFolder, Writer
from relatum._cli.progress import terminal_progress_bar
from relatum._cli.writers import opened
from relatum._core.errors import OptionError
from relatum._core.extras import require
from relatum._io.results.export import check_brat_folder, write_brat

_READABLE_SUFFIXES = ("", ".txt", ".md")
_FORMAT_OF_SUFFIX = {
    ".jsonl": "jsonl",
    ".ndjson": "jsonl",
    ".parquet": "parquet",
    ".html": "html",
    ".htm": "html",
    ".conllu": "conllu",
    ".conll": "conll",
}


@dataclass(frozen=True)
class Destination:
    path: Path | None
    format: str
    writers: Mapping[str, Writer]
    shard_size: int | None = None
    """Only for a folder of shards."""

    @classmethod
    def choose(
        cls,
        output: str | None,
        format: str | None,
        writers: Mapping[str, Writer],
        *,
        shard_size: int | None,
        parallel: bool,
    ) -> Self:
        """The named format, else the one that the output implies. The first writer is the one for people."""
        path = None if output in (None, "-") else Path(str(output))
        if format == "parquet" or (format is None and path and path.suffix.lower() == ".parquet"):
            require("formats", "writing Parquet", "pyarrow")
        if path is None and format in ("brat", "parquet"):
            raise OptionError(f"{format} is not written to standard output; give -o a path")
        if path and format in (None, *SHARD_FORMATS):
            is_new_name = not path.suffix and not path.exists()
            meant_for_shards = is_new_name and (parallel or shard_size or format == "parquet")
            if path.is_dir() or str(output).endswith(("/", os.sep)) or meant_for_shards:
                return cls(path, format or "jsonl", writers, shard_size or DOCUMENTS_PER_SHARD)
        if shard_size:
            raise OptionError("--shard-size needs -o FOLDER/, and the format jsonl or parquet")
        return cls(path, format or _implied_format(path, writers), writers)

    def write(self, run: BatchRun, command: str, *, force: bool) -> None:
        """Write every document that can be read. If any cannot, say why and exit with status 1."""
        # A bar would be drawn over results on the terminal, or over what a pipe prints there.
        if self.path or (sys.stdout.seekable() and not sys.stdout.isatty()):
            run.progress_bar = terminal_progress_bar()
        if self.path and self.shard_size:
            folder = ShardFolder(self.path, run, command, self.format, self.shard_size)
            folder.fill(self.writers[self.format], force=force)
        elif self.path and self.format == "brat":
            check_brat_folder(self.path)
            with run.documents() as documents:
                if documents:
                    write_brat(documents, self.path)
        else:
            if self.path:
                run.inputs.check_output(self.path, self.format, force=force)
            with run.documents([self.path or sys.stdout]) as documents:
                if documents:
                    with opened(self.path) as stream:
                        self.writers[self.format](documents, stream)
        if run.failed:
            raise typer.Exit(1)


def _implied_format(path: Path | None, writers: Mapping[str, Writer]) -> str:
    suffix = path.suffix.lower() if path else ""
    if suffix in _READABLE_SUFFIXES:
        return next(iter(writers))
    if _FORMAT_OF_SUFFIX.get(suffix) not in writers:
        known = ", ".join(suffix for suffix, name in _FORMAT_OF_SUFFIX.items() if name in writers)
        raise OptionError(f"the suffix of {path} implies no format; use .txt, {known}, or give --format")
    return _FORMAT_OF_SUFFIX[suffix]
