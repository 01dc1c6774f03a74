"""The documents of a command's inputs, each once."""

import hashlib
import logging
import sys
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

from relatum._batch.receipts import unfinished_runs
from relatum._batch.work import Job, plain_text
from relatum._core.document import Document
from relatum._core.errors import InputError, OptionError
from relatum._io.results.overwriting import check_output, is_replaceable, is_same_file
from relatum._io.results.recognition import is_own_output
from relatum._io.texts import STANDARD_INPUT, Item, ReadOptions, Text, find_files, list_files, read_texts

logger = logging.getLogger(__name__)

# Our outputs that an input folder may hold, by suffix. Records keep their texts, and the others are views.
_RECORD_FORMATS = {
    ".jsonl": "jsonl",
    ".json": "jsonl",
    ".ndjson": "jsonl",
    ".parquet": "parquet",
    ".conllu": "conllu",
    ".conll": "conll",
}
_VIEW_FORMATS = {".txt": "table", ".md": "table", ".html": "html", ".htm": "html", ".csv": "neo4j"}
_FACT_TABLES = {".csv": "csv", ".parquet": "fact table"}


@dataclass(frozen=True)
class InputFiles:
    """Files, folders and standard input, and how to read them."""

    paths: Sequence[Path]
    options: ReadOptions

    def jobs(self, outputs: Sequence[Path | IO[Any]] = ()) -> Iterator[Job]:
        """Lazily, with an error in the place of what cannot be read. Folders are read without `outputs`."""
        done = 0
        inner = _inner_inputs(self.paths)
        for path in self.paths:
            named = _Input(path, outputs, inner[path])
            for file in named.files():
                if isinstance(file, InputError):
                    yield Job(file, done, path)
                    continue
                for item, position in named.read(file, self.options):
                    yield Job(item, done + position, path)
                done += _size(file)

    def total_bytes(self) -> int | None:
        return None if STANDARD_INPUT in self.paths else sum(map(_size, list_files(self.paths))) or None

    def absent(self) -> Iterator[InputError]:
        """What is not there at all, so that results would be incomplete whatever the documents are."""
        for path in self.paths:
            if path != STANDARD_INPUT and not path.exists():
                yield InputError(f"{path}: No such file or directory")
            elif _is_folder(path) and not any(list_files([path])):
                yield from (error for error in find_files([path]) if isinstance(error, InputError))
        yield from unfinished_runs(self.paths)

    def check_output(self, output: Path, format: str, *, force: bool) -> None:
        """An earlier output in an input folder is no input, but any other file there is."""
        named = [path for path in self.paths if not _is_folder(path)]
        files = named if is_replaceable(output, format) else list_files(self.paths)
        check_output(output, format, (sys.stdin if f == STANDARD_INPUT else f for f in files), force=force)
        if format == "text" and output.suffix.lower() in (".txt", ".md"):
            for folder in filter(_is_folder, self.paths):
                if output.resolve().is_relative_to(folder.resolve()):
                    raise OptionError(
                        f"{output} would be read as one of the texts in {folder} from now on; "
                        "write it somewhere else, or as .jsonl"
                    )

    def check_outside(self, folder: Path) -> None:
        target = folder.resolve()
        for path in self.paths:
            if path != STANDARD_INPUT and (
                target.is_relative_to(path.resolve()) or path.resolve().is_relative_to(target)
            ):
                raise OptionError(
                    f"the folder {folder} overlaps the input {path}; write the results somewhere else"
                )


class _Input:
    """One file or folder.

    A folder is read without the `inner` inputs that lie in it, which have their own turn, and without the
    results that were saved beside their own texts or beside another copy of themselves.
    """

    def __init__(self, path: Path, outputs: Sequence[Path | IO[Any]], inner: set[Path]) -> None:
        self._path, self._outputs, self._inner = path, outputs, inner
        files = list_files([path]) if _is_folder(path) else ()
        self._saved = dict.fromkeys(file for file in files if _is_ours(file, _RECORD_FORMATS))
        self._seen: set[bytes] = set()

    def files(self) -> Iterator[Path | InputError]:
        """Saved results come last, when the texts that they may repeat are known."""
        if not _is_folder(self._path):
            yield self._path
            return
        for file in find_files([self._path]):
            if isinstance(file, InputError):
                yield file
            elif file in self._saved or self._is_excluded(file):
                continue
            elif _is_ours(file, _VIEW_FORMATS) or _is_ours(file, _FACT_TABLES):
                logger.warning("%s: passed over, since relatum wrote it", file)
            else:
                yield file
        yield from (file for file in self._saved if not self._is_excluded(file))

    def read(self, file: Path, options: ReadOptions) -> Iterator[tuple[Item, int]]:
        repeated, results = 0, set()
        for item, position in read_texts(file, options):
            if self._saved and not isinstance(item, InputError):
                if file not in self._saved:
                    self._seen.update(_identities(item))
                elif self._seen or len(self._saved) > 1:
                    copy = _digest(f"copy {item.id} {plain_text(item)}")
                    if not self._seen.isdisjoint((copy, *_identities(item, saved=True))):
                        repeated += 1
                        continue
                    results.add(copy)
            yield item, position
        self._seen |= results
        if repeated:
            logger.warning("%s: passed over %d results whose texts are in the same folder", file, repeated)

    def _is_excluded(self, file: Path) -> bool:
        if self._inner and not self._inner.isdisjoint((file, *file.parents)):
            return True
        return any(is_same_file(file, output) for output in self._outputs)


def _inner_inputs(paths: Sequence[Path]) -> defaultdict[Path, set[Path]]:
    """For each folder, the other inputs that lie in it, spelt as a search of the folder spells them."""
    folders = {path.resolve(): path for path in paths if _is_folder(path)}
    inner = defaultdict[Path, set[Path]](set)
    for path in (each.resolve() for each in paths if folders and each.exists()):
        for outer in folders.keys() & path.parents:
            inner[folders[outer]].add(folders[outer] / path.relative_to(outer))
    return inner


def _identities(item: Text | Document, *, saved: bool = False) -> Iterator[bytes]:
    """The text and, as that may have been edited since the result was saved, an id made of its path."""
    yield _digest("".join(plain_text(item).split()))
    if saved or (isinstance(item, Text) and item.id == item.source):
        yield _digest(f"id {item.id}")


def _digest(text: str) -> bytes:
    return hashlib.blake2b(text.encode(errors="surrogatepass"), digest_size=12).digest()


def _is_ours(file: Path, formats: dict[str, str]) -> bool:
    return file.suffix.lower() in formats and is_own_output(file, formats[file.suffix.lower()])


def _is_folder(path: Path) -> bool:
    return path != STANDARD_INPUT and path.is_dir()


def _size(file: Path) -> int:
    try:
        return file.stat().st_size
    except OSError:  # reading it has reported this, or will
        return 0
