"""Writing documents and corpora in the exchange formats, with warnings of what a format cannot hold."""

import logging
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import TextIO

from relatum._core.corpus import AnnotatedText
from relatum._core.document import Document
from relatum._core.errors import OptionError
from relatum._core.files import replacing_folder
from relatum._io.corpora.brat_writer import brat_files
from relatum._io.corpora.conll2012 import conll2012_lines
from relatum._io.corpora.conllu_writer import conllu_lines
from relatum._io.corpora.conversion import Labelled, as_annotated, as_document
from relatum._io.losses import warn_of
from relatum._io.results.jsonl import json_line

logger = logging.getLogger(__name__)

_LAYERS: dict[str, Callable[[AnnotatedText], object]] = {
    "relations": lambda text: text.facts,
    "entity types": lambda text: text.types,
    "members of groups": lambda text: text.members,
    "heads": lambda text: text.heads,
    "mention forms": lambda text: text.forms,
    "dependency trees": lambda text: text.syntax,
    "word and sentence boundaries": lambda text: not text.sentences_guessed,
    "spacing": lambda text: text.spaces,
    "genres": lambda text: text.genre,
    "speakers": lambda text: text.speakers,
}
_RESULT_LAYERS = ("entity names", "confidences", "resolved text")
_PARSE_LAYERS = {"dependency trees", "word and sentence boundaries", "speakers"}
"""A result's record does not hold these either, so nothing is lost with them."""


class _Target:
    """One run of writing a format, which holds the named layers and no others."""

    def __init__(self, name: str, *holds: str) -> None:
        self._name = name
        self._lacks = {layer: has for layer, has in _LAYERS.items() if layer not in holds}
        self._left_out: set[str] = set()
        self.losses: Counter[str] = Counter()

    def annotated(self, item: Labelled) -> AnnotatedText:
        text = as_annotated(item)
        lacking = {layer for layer, has in self._lacks.items() if has(text)}
        if text.source and text.source.format == self._name:
            lacking &= {"relations"}  # the rest is in the lines that are written back
        if isinstance(item, Document):
            lacking = lacking - _PARSE_LAYERS | {*_RESULT_LAYERS}
        self._left_out |= lacking
        return text

    def texts(self, items: Iterable[Labelled]) -> Iterator[AnnotatedText]:
        return map(self.annotated, items)

    def warn(self) -> None:
        if layers := [layer for layer in (*_LAYERS, *_RESULT_LAYERS) if layer in self._left_out]:
            logger.warning("%s cannot hold these, which are left out: %s", self._name, ", ".join(layers))
        warn_of(self.losses, self._name)


def write_conllu(documents: Iterable[Labelled], stream: TextIO) -> None:
    target = _Target("CoNLL-U", *_LAYERS.keys() - {"relations", "mention forms"})
    stream.writelines(f"{line}\n" for line in conllu_lines(target.texts(documents), target.losses))
    target.warn()


def write_conll2012(documents: Iterable[Labelled], stream: TextIO) -> None:
    target = _Target("CoNLL-2012", "word and sentence boundaries", "speakers")
    stream.writelines(f"{line}\n" for line in conll2012_lines(target.texts(documents), target.losses))
    target.warn()


def write_jsonl(documents: Iterable[Labelled], stream: TextIO) -> None:
    target = _Target(
        "JSON Lines", "relations", "entity types", "members of groups", "heads", "mention forms", "spacing"
    )
    for item in documents:
        document = item if isinstance(item, Document) else as_document(target.annotated(item), target.losses)
        stream.write(json_line(document.to_dict()))
    target.warn()


def write_brat(documents: Iterable[Labelled], folder: Path) -> None:
    """The folder must be new or empty: even an earlier export may have been corrected by hand since."""
    target = _Target("brat", "relations", "entity types", "spacing")
    check_brat_folder(folder)
    with replacing_folder(folder) as draft:
        items = ((target.annotated(each), each if isinstance(each, Document) else None) for each in documents)
        for name, content in brat_files(items, target.losses):
            (draft / name).write_bytes(content.encode())
        check_brat_folder(folder)  # files may have come while the documents were being made
    target.warn()


def check_brat_folder(folder: Path) -> None:
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise OptionError(f"{folder} is in the way; brat files are written to a new or empty folder")
