"""Units of work, which are the same in this process and on a cluster."""

import hashlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol, Self, TypeVar

from relatum import __version__
from relatum._document import Document
from relatum._engine import Engine
from relatum._errors import InputError
from relatum._formats.texts import Text
from relatum._formats.texts.markdown import cover_markup, uncover_markup
from relatum._model import MANIFEST, Model, locate
from relatum._options import Options

Result = Document | InputError


class _HasText(Protocol):
    @property
    def text(self) -> object: ...


_Job = TypeVar("_Job", bound=_HasText)


@dataclass(frozen=True)
class Setup:
    """Everything but the text that a result depends on."""

    model: str
    options: Options
    version: str
    checksum: str
    """Of the model's manifest, which holds those of its files."""

    @classmethod
    def of(cls, model: str, options: Options) -> Self:
        folder = locate(model)
        checksum = hashlib.sha256((folder / MANIFEST).read_bytes()).hexdigest()
        # A worker has its own copy of a shipped model, and its own working directory.
        return cls(model if folder != Path(model) else str(folder.resolve()), options, __version__, checksum)

    def engine(self) -> Engine:
        return Engine(Model.load(self.model), self.options)


def process(engine: Engine, text: Text) -> Result:
    try:
        if text.is_markdown and isinstance(text.text, str):
            return uncover_markup(engine.read(cover_markup(text.text), text.id), text.text)
        return engine.read(text.text, text.id, speakers=text.speakers, mentions=text.mentions)
    except InputError as error:
        return InputError(f"{text.source}: {error}")


def grouped(jobs: Iterable[_Job], most: int, most_characters: int) -> Iterator[list[_Job]]:
    """Consecutive runs, each of which ends once it reaches either size."""
    group: list[_Job] = []
    characters = 0
    for job in jobs:
        group.append(job)
        characters += len(str(job.text))
        if len(group) >= most or characters >= most_characters:
            yield group
            group, characters = [], 0
    if group:
        yield group
