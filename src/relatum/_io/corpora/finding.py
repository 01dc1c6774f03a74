"""Finding labelled files, and choosing each one's reader by its suffix and how it begins."""

import logging
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from relatum._core.errors import InputError
from relatum._io.corpora.ace import read_ace
from relatum._io.corpora.brat import CONFIGURATION, read_brat
from relatum._io.corpora.clusters import read_clusters
from relatum._io.corpora.conll2012 import read_conll2012
from relatum._io.corpora.conllu import read_conllu
from relatum._io.corpora.conversion import Labelled, as_annotated
from relatum._io.corpora.docred import read_docred
from relatum._io.corpora.gap import read_gap
from relatum._io.corpora.i2b2 import read_i2b2
from relatum._io.corpora.knowtator import read_knowtator
from relatum._io.corpora.semeval import read_semeval
from relatum._io.folders import files_under
from relatum._io.results.jsonl import read_results

__all__ = ["CorpusFile", "Labelled", "as_annotated", "corpus_files", "read_labelled"]

logger = logging.getLogger(__name__)

_OPENING_BYTES = 4096


class Format(NamedTuple):
    name: str
    suffixes: str
    read: Callable[[Path], Iterator[Labelled]]
    unread: str = ""
    """What such files can hold that the reader passes over."""
    opening: bytes = b""
    """A pattern for the start of the file, where other files have the same suffix."""


# The first that fits a file reads it.
_FORMATS = (
    Format("CoNLL-U", ".conllu", read_conllu, "lemmas, features, empty nodes, bridging and other notes"),
    Format(
        "CoNLL-2012",
        ".conll .gold_conll .v4_gold_conll .key .response",
        read_conll2012,
        "columns other than the words, the speakers and the coreference",
    ),
    Format(
        "sentences and clusters",
        ".jsonl .jsonlines",
        read_clusters,
        "speakers and other keys",
        rb'\A\s*[^\n]*"(predicted_)?clusters"\s*:',
    ),
    Format("JSON Lines", ".jsonl .jsonlines", read_results),
    Format("DocRED", ".json", read_docred, "relations outside the six types, and evidence"),
    Format("GAP", ".tsv .csv", read_gap, "URLs", rb"(?i)pronoun[\W_]?offset"),
    Format("brat", ".ann", read_brat),
    Format("i2b2", ".con", read_i2b2),
    Format("Knowtator", ".xml", read_knowtator, "appositions and phrases in no chain", b"knowtator-project"),
    Format(
        "ACE",
        ".xml",
        read_ace,
        "events, values, times, metonymy, entity subtypes and classes, tense and modality",
        b"source_file|<!ENTITY",
    ),
    Format("SemEval", ".txt", read_semeval, "comments", rb'\A\s*\d+\t".*<e[12]>'),
)
_SUFFIXES = tuple(dict.fromkeys(suffix for each in _FORMATS for suffix in each.suffixes.split()))
_COMPANION_SUFFIXES = (".sgm", ".chains", ".pairs", ".conf", ".copyright")


class CorpusFile(NamedTuple):
    path: Path
    format: Format

    def read(self) -> Iterator[Labelled]:
        empty = True
        for document in self.format.read(self.path):
            empty = False
            yield document
        if empty:
            raise InputError(f"{self.path}: holds no documents")


def read_labelled(paths: Iterable[Path]) -> Iterator[Labelled]:
    """The documents of these files and folders."""
    for file in corpus_files(paths):
        yield from file.read()


def corpus_files(paths: Iterable[Path]) -> Iterator[CorpusFile]:
    """The files that hold labels. The texts that stand-off files refer to are not among them."""
    for path in paths:
        if not path.exists():
            raise InputError(f"{path}: No such file or directory")
        if path.is_dir():
            yield from _files_of_folder(path)
        elif found := _format_of(path):
            yield CorpusFile(path, found)
        elif names := [each.name for each in _with_suffix_of(path)]:
            raise InputError(f"{path}: not a {' or '.join(names)} file; give a file of labels, or its folder")
        else:
            raise InputError(
                f"{path}: the suffix must be one of {', '.join(_SUFFIXES)}, which tells the format"
            )


def _files_of_folder(folder: Path) -> list[CorpusFile]:
    formats = {path: _format_of(path) for path in files_under(folder, _SUFFIXES + _COMPANION_SUFFIXES)}
    files = [CorpusFile(path, found) for path, found in formats.items() if found]
    if not files:
        raise InputError(f"{folder}: has no files to read that hold labels")
    documents = {_document_name(file.path) for file in files}
    if strays := [
        path for path in formats if _document_name(path) not in documents and path.name != CONFIGURATION
    ]:
        logger.warning("%s: passed over %d files without labels, such as %s", folder, len(strays), strays[0])
    copies = Counter(file.path.name for file in files if file.format.read is read_ace)
    if repeated := [name for name, count in copies.items() if count > 1]:
        logger.warning(
            "%s: has several versions of %s, and all are read; give only ACE's timex2norm folders",
            folder,
            repeated[0],
        )
    return files


def _document_name(path: Path) -> str:
    return path.name.partition(".")[0]


def _with_suffix_of(path: Path) -> list[Format]:
    return [each for each in _FORMATS if path.suffix.lower() in each.suffixes.split()]


def _format_of(path: Path) -> Format | None:
    for candidate in _with_suffix_of(path):
        if not candidate.opening or re.search(candidate.opening, _opening(path)):
            return candidate
    return None


def _opening(path: Path) -> bytes:
    """The file's first lines, whole, and without the bytes that tell UTF-8 from UTF-16."""
    if not path.is_file():  # looking into a pipe would empty it
        return b""
    try:
        with path.open("rb") as stream:
            return (
                b"".join(stream.readlines(_OPENING_BYTES)).replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xfe\xff")
            )
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error
