"""Choosing the reader for a labelled file by its suffix."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path

from relatum._corpus import AnnotatedText
from relatum._document import Document
from relatum._errors import InputError
from relatum._formats.conll2012 import read_conll2012
from relatum._formats.conllu import read_conllu
from relatum._formats.docred import read_docred
from relatum._formats.folders import files_under
from relatum._formats.gap import GapItem, read_gap
from relatum._formats.results import read_results

Labelled = AnnotatedText | Document | GapItem

_READERS: Mapping[str, Callable[[Path], Iterator[Labelled]]] = {
    ".conllu": read_conllu,
    **dict.fromkeys((".conll", ".gold_conll", ".v4_gold_conll", ".key", ".response"), read_conll2012),
    ".jsonl": read_results,
    ".json": read_docred,
    ".tsv": read_gap,
}


def read_labelled(paths: Iterable[Path]) -> Iterator[Labelled]:
    """The documents of these files and folders."""
    for path in paths:
        if not path.exists():
            raise InputError(f"{path}: No such file or directory")
        for file in files_under(path, _READERS) if path.is_dir() else [path]:
            if file.suffix.lower() not in _READERS:
                raise InputError(
                    f"{file}: the suffix must be one of {', '.join(_READERS)}, which tells the format"
                )
            empty = True
            for document in _READERS[file.suffix.lower()](file):
                empty = False
                yield document
            if empty:
                raise InputError(f"{file}: holds no documents")
