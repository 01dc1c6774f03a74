"""Passages of a text, as HTML."""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise

from relatum._core.document import Span
from relatum._views.html import as_html

_CONTEXT = 60
"""Characters on each side of a mention, not counting white space."""


class Quoter:
    """Quotes a text as HTML, by positions that do not count white space."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._offsets = [offset for offset, character in enumerate(text) if not character.isspace()]

    def quoted(self, span: Span) -> str:
        return f"“{as_html(self._text[slice(*self._characters(span))])}”"

    def in_context(self, marks: dict[Span, str]) -> str:
        """The spans, which are in reading order, each in a mark of its class among the words around it."""
        classes = {self._characters(span): name for span, name in marks.items()}
        windows = self._windows(marks)
        passages = " … ".join("".join(self._marked(window, classes)) for window in windows)
        before, after = windows[0].start > self._offsets[0], windows[-1].end <= self._offsets[-1]
        return "… " * before + passages + " …" * after

    def _windows(self, spans: Iterable[Span]) -> list[Span]:
        merged: list[Span] = []
        for start, end in spans:
            window = self._whole_words(self._characters(Span(start - _CONTEXT, end + _CONTEXT)))
            if merged and window.start <= merged[-1].end + 1:
                window = Span(merged[-1].start, max(merged.pop().end, window.end))
            merged.append(window)
        return merged

    def _whole_words(self, span: Span) -> Span:
        before = self._text[max(0, span.start - _CONTEXT) : span.start]
        after = self._text[span.end : span.end + _CONTEXT]
        return Span(span.start - len(re.split(r"\s", before)[-1]), span.end + len(re.split(r"\s", after)[0]))

    def _marked(self, window: Span, classes: dict[Span, str]) -> Iterator[str]:
        """Where two spans overlap, the later one shows."""
        cuts = {*window, *(cut for span in classes for cut in span if window.start < cut < window.end)}
        for start, end in pairwise(sorted(cuts)):
            over = [name for span, name in classes.items() if span.start <= start < span.end]
            piece = as_html(self._text[start:end])
            yield f'<mark class="{over[-1]}">{piece}</mark>' if over else piece

    def _characters(self, span: Span) -> Span:
        first, last = (
            min(max(position, 0), len(self._offsets) - 1) for position in (span.start, span.end - 1)
        )
        return Span(self._offsets[first], self._offsets[last] + 1)
