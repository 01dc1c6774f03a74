"""Units of work, which are the same in this process and on a cluster."""

import hashlib
from dataclasses import dataclass, replace
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple, Self

from relatum import __version__
from relatum._core.document import Document
from relatum._core.errors import InputError
from relatum._core.options import Options
from relatum._io.texts import Item, Text
from relatum._model.finding import MANIFEST, locate
from relatum._model.folder import read_model
from relatum._pipeline.engine import Engine
from relatum._text.blocks import BlockText

Result = Document | InputError


class Job(NamedTuple):
    """A text for the model, or a saved result or an error, which passes through in its place."""

    content: Item
    position: int = 0
    """How many bytes of all the inputs it took to get this far."""
    input: Path | None = None
    """The file or folder that the user named."""

    @property
    def text(self) -> str:
        return plain_text(self.content)


def plain_text(item: Item) -> str:
    if isinstance(item, InputError):
        return ""
    text = item.text.text if isinstance(item.text, BlockText) else item.text
    if isinstance(text, str):
        return text
    # The words are as a user's JSON has them, and only the engine checks their types.
    return "\n".join(" ".join(map(str, words)) if isinstance(words, list) else str(words) for words in text)


@dataclass(frozen=True)
class Setup:
    """Everything but the text that a result depends on."""

    model: str
    options: Options
    version: str
    runtime: str
    """The library that runs the encoder."""
    runtime_version: str
    """Versions round differently, which changes some results."""
    checksum: str
    """Of the model's manifest, which holds those of its files."""

    @classmethod
    def of(cls, model: str, options: Options) -> Self:
        folder = locate(model)
        checksum = hashlib.sha256((folder / MANIFEST).read_bytes()).hexdigest()
        # A worker has its own copy of a shipped model, and its own working directory.
        name = model if folder != Path(model) else str(folder.resolve())
        options = replace(options, base=options.base and str(Path(options.base).resolve()))
        runtime = "torch" if (folder / "adapters.json").exists() else "onnxruntime"
        # Not imported: that must wait until its telemetry is off. Loading the model reports a missing one.
        runtime_version = version(runtime) if find_spec(runtime) else "missing"
        return cls(name, options, __version__, runtime, runtime_version, checksum)

    @property
    def versions(self) -> dict[str, str]:
        """What must be the same on every worker, and when a run is resumed."""
        return {"relatum": self.version, "model": self.checksum[:16], self.runtime: self.runtime_version}

    def engine(self) -> Engine:
        return Engine(read_model(self.model), self.options)


def process(engine: Engine, text: Text) -> Result:
    try:
        return engine.read(text.text, text.id, speakers=text.speakers, mentions=text.mentions)
    except InputError as error:
        return InputError(f"{text.source}: {error}")
