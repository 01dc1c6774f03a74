"""Passages of unlabelled text, for a teacher to label."""

import re
from collections.abc import Iterable
from itertools import pairwise, starmap

import numpy as np

from relatum._core.document import Span
from relatum._text.words import Words
from relatum._training.examples import Example

SENTENCE_START = re.compile(r"^|(?<=[a-z\d]{2}[.!?] )(?=[A-Z])", re.MULTILINE)
_THIRD_PERSON = re.compile(r"\b(?:s?he|him|his|her|its?|they|them|their)\b", re.IGNORECASE)
_SHORTEST, _LONGEST = 60, 3000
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
        while not (example := plain_example(self._passage(random))).words:
            continue
        return example

    def _passage(self, random: np.random.Generator) -> str:
        """Of two, the one with more pronouns, which are what a teacher knows best."""
        length = int(_SHORTEST * (_LONGEST / _SHORTEST) ** random.random())
        rivals = [self._cut(length, random) for _ in range(2)]
        return max(rivals, key=lambda text: len(_THIRD_PERSON.findall(text)) / (len(text) + 1))

    def _cut(self, length: int, random: np.random.Generator) -> str:
        text = self.texts[np.searchsorted(self._cumulative, random.random())]
        latest = 0 if random.random() < _FROM_THE_TOP else max(len(text) - length, 0)
        start = _sentence_start(text, int(random.integers(latest + 1)))
        return text[start : min(_sentence_start(text, start + length), start + 2 * _LONGEST)]


def plain_example(text: str) -> Example:
    """Its sentences are a guess, which serves only to place windows."""
    words = Words.from_text(text)
    after_stop = np.isin([".", *words.forms][:-1], [".", "!", "?"])
    bounds = [*np.flatnonzero(words.breaks | after_stop).tolist(), len(words)]
    sentences = tuple(starmap(Span, pairwise(bounds)))
    return Example(words=words.forms, sentences=sentences, sentences_labelled=False)


def _sentence_start(text: str, earliest: int) -> int:
    found = SENTENCE_START.search(text, earliest)
    return found.start() if found else len(text)
