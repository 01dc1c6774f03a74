"""Where to cut a text that is longer than the encoder's window."""

import re

from relatum._network.subwords import Pieces
from relatum._text.words import Words

# Four letters rule out the abbreviations that the tokenizer does not know, such as "Sgt." and "vol."
_PLAIN_SENTENCE_END = re.compile(r"\S*[a-z]{4} \. [A-Z]\S*")


def window_end(words: Words, pieces: Pieces, start: int, size: int) -> tuple[int, bool]:
    """The end of the window that begins at word `start`, and whether a sentence surely ends there.

    A sure end is worth a shorter window, since a sentence that is cut short has to be read again.
    """
    remaining = int(pieces.offsets[-1] - pieces.offsets[start])
    if remaining <= size:
        return len(words), True
    # The last window is left enough words to give each other some context.
    limit = pieces.fitting(start, min(size, 2 * remaining // 3))
    for end in range(limit, start + (limit - start) // 2, -1):
        if words.breaks[end] or (not words.segmented and _plainly_opens_sentence(words, end)):
            return end, True
    return limit, False


def _plainly_opens_sentence(words: Words, word: int) -> bool:
    return bool(_PLAIN_SENTENCE_END.fullmatch(" ".join(words.forms[word - 2 : word + 1])))
