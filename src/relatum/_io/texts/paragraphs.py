"""Collecting the text of a formatted document."""

from io import StringIO

from relatum._io.texts.source import Source, Text

_DEEPEST_NESTING = 10_000


def check_depth(source: Source, depth: int) -> None:
    if depth > _DEEPEST_NESTING:
        raise source.error(f"its elements are nested more than {_DEEPEST_NESTING:,} deep; save it as text")


class Paragraphs:
    """Puts a blank line between paragraphs, and stops as soon as the text is too long."""

    def __init__(self, source: Source) -> None:
        self._source = source
        self._finished, self._current = StringIO(), StringIO()
        self.at_space = True

    def add(self, piece: str) -> None:
        if piece:
            self._current.write(piece)
            self.at_space = piece[-1] in " \n"
            if self._finished.tell() + self._current.tell() > self._source.options.max_characters:
                raise self._source.too_long()

    def end(self) -> None:
        if paragraph := self._current.getvalue().strip():
            self._finished.write(f"\n\n{paragraph}" if self._finished.tell() else paragraph)
        self._current, self.at_space = StringIO(), True

    def text(self) -> Text:
        self.end()
        return Text(self._source.name, self._finished.getvalue(), self._source.name)
