"""Units of work, which are the same in this process and on a cluster."""

import hashlib
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from relatum import __version__
from relatum._core.document import Document
from relatum._core.errors import InputError
from relatum._core.options import Options
from relatum._io.texts import Text
from relatum._io.texts.markdown import cover_markup, uncover_markup
from relatum._model.finding import MANIFEST, locate
from relatum._model.folder import read_model
from relatum._pipeline.engine import Engine

Result = Document | InputError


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
        return Engine(read_model(self.model), self.options)


def process(engine: Engine, text: Text) -> Result:
    try:
        if text.is_markdown and isinstance(text.text, str):
            return uncover_markup(engine.read(cover_markup(text.text), text.id), text.text)
        return engine.read(text.text, text.id, speakers=text.speakers, mentions=text.mentions)
    except InputError as error:
        return InputError(f"{text.source}: {error}")
