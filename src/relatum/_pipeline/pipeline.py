"""The Python interface."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from itertools import count
from typing import TYPE_CHECKING

from relatum._core.document import Document, Span, TextBlock
from relatum._core.errors import LanguageError

if TYPE_CHECKING:
    from relatum._pipeline.engine import Engine
    from relatum._pipeline.streams.stream import Stream

logger = logging.getLogger(__name__)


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
            InputError: The text is longer than `max_characters`, is not valid Unicode or is clearly not
                English, or the words, speakers or mentions are malformed.
        """
        return self._engine.read(text, id, speakers=speakers, mentions=mentions)

    def pipe(self, texts: Iterable[str | Sequence[Sequence[str]]]) -> Iterator[Document]:
        """One document for each text, lazily and in order.

        A text that is clearly not English does not stop the rest. It gets a warning and no entities.
        """
        if isinstance(texts, str):
            raise TypeError("pipe takes several texts; call the pipeline itself for one")
        return map(self._one_of_many, count(1), texts)

    def _one_of_many(self, number: int, text: str | Sequence[Sequence[str]]) -> Document:
        try:
            return self(text)
        except LanguageError as error:
            return passed_over(str(text), f"text {number}", error)

    def stream(self) -> "Stream":
        """A new conversation, to be fed turn by turn."""
        from relatum._pipeline.streams.stream import Stream

        return Stream(self._engine)


def passed_over(text: str, name: str, error: LanguageError) -> Document:
    """The result of a text that is refused among others, which the caller must still get."""
    logger.warning("%s is left as it is: %s", name, error)
    whole = TextBlock(kind="paragraph", speaker=None, sentences=(Span(0, len(text)),), quoted=())
    return Document(
        id=None, text=text, entities=(), relations=(), replacements=(), blocks=(whole,), _resolved=text
    )
