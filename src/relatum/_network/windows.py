"""Where to cut a text that is longer than the encoder's window."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from relatum._core.document import Span
from relatum._network.subwords import Subwords
from relatum._text.words import Words

# Four letters rule out the abbreviations that the tokenizer does not know, such as "Sgt." and "vol."
_PLAIN_SENTENCE_END = re.compile(r"\S*[a-z]{4} \. [A-Z]\S*")


class Cut(NamedTuple):
    """The words of one window."""

    words: Span
    context: int
    """How many earlier words it reads first."""
    complete: bool
    """Whether a sentence surely ends with it."""


class Windowing(NamedTuple):
    """In subwords."""

    size: int
    context: int = 0
    """The part of `size` that repeats the end of the window before, where a pronoun's antecedent may be."""

    def cuts(self, words: Words, subwords: Subwords, start: int) -> Iterator[Cut]:
        """From word `start`, up to the first that is not complete: the encoder decides what follows that."""
        complete = True
        while complete and start < len(words):
            first = subwords.fitting_before(start, self.context)
            end, complete = _window_end(words, subwords, start, self.size - subwords.count(first, start))
            yield Cut(Span(start, end), start - first, complete)
            start = end


def _window_end(words: Words, subwords: Subwords, start: int, size: int) -> tuple[int, bool]:
    """A sure sentence end is worth a shorter window, since a sentence that is cut short is read again."""
    remaining = subwords.count(start, len(words))
    if remaining <= size:
        return len(words), True
    # The last window is left enough words to give each other some context.
    limit = subwords.fitting(start, min(size, 2 * remaining // 3))
    for end in range(limit, start + (limit - start) // 2, -1):
        if words.breaks[end] or (not words.segmented and _plainly_opens_sentence(words, end)):
            return end, True
    return limit, False


def _plainly_opens_sentence(words: Words, word: int) -> bool:
    return bool(_PLAIN_SENTENCE_END.fullmatch(" ".join(words.forms[word - 2 : word + 1])))
