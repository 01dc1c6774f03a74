"""Passages of unlabelled text, for a teacher to label."""

import re
from collections.abc import Iterable
from itertools import pairwise, starmap

import numpy as np

from relatum._core.document import Span
from relatum._text.words import Words
from relatum._training.examples import Example

_SENTENCE_START = re.compile(r"^|(?<=[a-z\d]{2}[.!?] )(?=[A-Z])", re.MULTILINE)
_SHORT_SHARE = 0.6
_SHORT, _LONG = (40, 400), (800, 5000)
"""In characters. Short texts are where a model invents links, and long ones teach far ones."""
_FROM_THE_TOP = 0.3


class Passages:
    """The texts are tokenised as they are drawn, since a run reads most of them only once."""

    def __init__(self, texts: Iterable[str]) -> None:
        self.texts = [text for text in texts if any(map(str.isalpha, text))]
        # A square root, so that long texts are drawn more often but do not crowd out the rest.
        weights = np.sqrt([len(text) for text in self.texts]).cumsum()
        self._cumulative = weights / weights[-1]

    def draw(self, random: np.random.Generator) -> Example:
        while not len(words := Words.from_text(self._passage(random))):
            continue
        after_stop = np.isin([".", *words.forms[:-1]], [".", "!", "?"])
        bounds = [*np.flatnonzero(words.breaks | after_stop).tolist(), len(words)]
        sentences = tuple(starmap(Span, pairwise(bounds)))
        return Example(words=words.forms, sentences=sentences, sentences_labelled=False)

    def _passage(self, random: np.random.Generator) -> str:
        text = self.texts[np.searchsorted(self._cumulative, random.random())]
        length = random.integers(*(_SHORT if random.random() < _SHORT_SHARE else _LONG))
        latest = 0 if random.random() < _FROM_THE_TOP else max(len(text) - length, 0)
        start = _sentence_start(text, int(random.integers(latest + 1)))
        return text[start : min(_sentence_start(text, start + length), start + 2 * _LONG[1])]


def _sentence_start(text: str, earliest: int) -> int:
    found = _SENTENCE_START.search(text, earliest)
    return found.start() if found else len(text)
