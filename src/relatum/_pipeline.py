"""The Python interface."""

import os
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from relatum._document import Document
from relatum._options import DEFAULT_MODEL, Options

if TYPE_CHECKING:
    from relatum._engine import Engine
    from relatum._streams.stream import Stream


class Pipeline:
    """Reads English text. Make one with `relatum.load`."""

    def __init__(self, engine: "Engine") -> None:
        self._engine = engine

    def __call__(
        self,
        text: str | Sequence[Sequence[str]],
        *,
        id: str | int | None = None,
        speakers: Sequence[str | None] | None = None,
        mentions: Iterable[Sequence[int]] | None = None,
    ) -> Document:
        """The entities and relations of one text.

        Args:
            text: Running text, or sentences of words. The document's text is then the words joined by
                a space and the sentences by a newline.
            id: Passed through to the document.
            speakers: Who says each line of running text, or each sentence. None stands for unknown.
            mentions: (start, end) offsets into the document's text, to use instead of finding mentions.

        Raises:
            InputError: The text is longer than `max_characters` or is not valid Unicode, or the words,
                speakers or mentions are malformed.
        """
        return self._engine.read(text, id, speakers=speakers, mentions=mentions)

    def pipe(self, texts: Iterable[str | Sequence[Sequence[str]]]) -> Iterator[Document]:
        """One document for each text, lazily and in order."""
        if isinstance(texts, str):
            raise TypeError("pipe takes several texts; call the pipeline itself for one")
        return map(self, texts)

    def stream(self) -> "Stream":
        """A new conversation, to be fed turn by turn."""
        from relatum._streams.stream import Stream

        return Stream(self._engine)


def load(
    model: str | os.PathLike[str] = DEFAULT_MODEL,
    *,
    scheme: str | None = None,
    pronouns: str = Options.pronouns,
    relations: str = Options.relations,
    min_confidence: float | None = None,
    explain: bool = False,
    without: Iterable[str] = (),
    buffer_size: int | None = None,
    beam: int | None = None,
    threads: int | None = None,
    max_characters: int = Options.max_characters,
) -> Pipeline:
    """Load a model. Nothing is downloaded.

    Args:
        model: "en", the quicker and less accurate "fast", or a model folder.
        scheme: Whose conventions decide what a mention is: "gum", "ontonotes" or "litbank".
            By default "gum", or for a model from `relatum train` its corpus's.
        pronouns: The pronoun resolver: "fhmm", or one of the others in docs/pronouns.md.
        relations: The relation model: "medlda", or "none" to skip relations.
        min_confidence: Leave out relations, and do not replace pronouns, below this probability.
            By default the model's own two thresholds apply. With 0, every pronoun that can be is replaced.
        explain: Fill `Document.explanations`.
        without: Parts of "fhmm" to switch off, such as "centering" or "encoder".
        buffer_size: How many entities a factorial HMM keeps in mind.
        beam: How many hypotheses a search keeps. By default each search has its own width.
        threads: The encoder's threads. By default, one per core up to four.
        max_characters: Refuse a longer text.

    Raises:
        ModelError: The model is missing or damaged.
        OptionError: An option's value is not allowed.
    """
    # Not at the top: through the entry point, every process that uses spaCy imports this package.
    from relatum._engine import Engine
    from relatum._model import Model

    options = Options(
        scheme=scheme,
        pronouns=pronouns,
        relations=relations,
        min_confidence=min_confidence,
        explain=explain,
        without=(without,) if isinstance(without, str) else tuple(without),
        buffer_size=buffer_size,
        beam=beam,
        threads=threads,
        max_characters=max_characters,
    )
    return Pipeline(Engine(Model.load(model if isinstance(model, str) else Path(model)), options))
