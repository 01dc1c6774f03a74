"""The lines of a PDF in reading order, without running headers and page numbers."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby, pairwise
from statistics import median
from typing import NamedTuple, Self

from relatum._io.texts.visibility import SUPERSCRIPTS

_PAGE_NUMBER = re.compile(r"\W*(?:page |p\. ?)?(?:\d{1,4}|(?-i:[ivx]{1,6}))(?: ?(?:of|/) ?\d+)?\W*", re.I)
_PAGE_OF_PAGES = re.compile(r" (?:page \d+(?: of \d+)?|\d{1,3}/\d{1,3})$", re.I)
_LARGEST_IN_A_MARGIN = 1.2
_LINES_IN_A_MARGIN = 3
_WORDS_IN_A_COLUMN_OF_PROSE = 4
# Distances are counted in the height of the line's letters.
_GAP_BETWEEN_CELLS = 1.2
_GAP_AT_A_MARGIN = 0.6
_MOST_RUNS_TO_SORT = 200
_WIDEST_MARGIN = 60
"""In points. Word processors set headers within this of the page's edge, and the body beyond it."""

Box = tuple[float, float, float, float]
"""Left, top, right and bottom, with y growing down the page."""


class Word(NamedTuple):
    text: str
    left: float
    top: float
    right: float
    bottom: float

    @property
    def size(self) -> float:
        return self.bottom - self.top

    def continues(self, other: "Word") -> bool:
        """Whether it stands on the other's line. PDFium starts a new one at each raised mark."""
        return (
            self.left > other.left
            and min(self.bottom, other.bottom) - max(self.top, other.top) > min(self.size, other.size) / 3
        )


@dataclass(frozen=True, eq=False)
class Line:
    words: tuple[Word, ...]
    page: int
    size: float
    bottom: float

    @classmethod
    def of(cls, words: Sequence[Word], page: int) -> Self:
        typical = sorted(words, key=lambda word: word.size)[len(words) // 2]
        size, joined = max(typical.size, 0.1), list[Word]()
        for word in words:
            if (
                word.size < 0.85 * size
                and word.bottom < typical.bottom - size / 5
                and not word.text.strip("0123456789,")
            ):
                word = word._replace(text=word.text.translate(SUPERSCRIPTS))
                if joined:
                    marked = joined.pop()
                    word = marked._replace(text=marked.text + word.text, right=word.right)
            joined.append(word)
        return cls(tuple(joined), page, size, typical.bottom)

    @property
    def left(self) -> float:
        return self.words[0].left

    @property
    def right(self) -> float:
        return self.words[-1].right

    @cached_property
    def text(self) -> str:
        return " ".join(word.text for word in self.words)

    @cached_property
    def cells(self) -> list[list[Word]]:
        """The runs of words that wide gaps part. A justified line has wide gaps too, but all of one width."""
        gaps = [second.left - first.right for first, second in pairwise(self.words)]
        is_justified = len(gaps) > 1 and max(gaps) - min(gaps) < self.size / 10
        cells = [[self.words[0]]]
        for gap, word in zip(gaps, self.words[1:], strict=True):
            if gap > _GAP_BETWEEN_CELLS * self.size and not is_justified:
                cells.append([])
            cells[-1].append(word)
        return cells


def body_lines(pages: list[list[Line]]) -> list[Line]:
    running = _running_lines(pages)
    return [
        line
        for page in pages
        for line in _ordered([*_columns_apart([each for each in page if each not in running])])
    ]


def header_and_footer(lines: list[Line], page: Box) -> list[Line]:
    """Of a single page: small lines that stand apart, nearer to its edge than the text's left side does."""
    left, top, _, bottom = page
    margin = min(min(line.left for line in lines) - left, _WIDEST_MARGIN)
    largest = _LARGEST_IN_A_MARGIN * median(line.size for line in lines)
    found = [
        line
        for line in dict.fromkeys(_margin_lines(lines))
        if (line.bottom < top + margin or line.bottom - line.size > bottom - margin)
        and line.size < largest
        and not _PAGE_NUMBER.fullmatch(line.text)
    ]
    return found if len(found) < len(lines) else []


def _running_lines(pages: list[list[Line]]) -> set[Line]:
    """Lines in a margin that hold a page number, or that recur at one height but for their numbers."""
    found: set[Line] = set()
    alike = defaultdict[str | int, list[Line]](list)
    largest = _LARGEST_IN_A_MARGIN * median([line.size for page in pages for line in page])
    for line in (line for page in pages for line in set(_margin_lines(page))):
        if _PAGE_NUMBER.fullmatch(line.text) or (len(line.cells) > 1 and _PAGE_OF_PAGES.search(line.text)):
            found.add(line)
        # "Chapter 1" and "Chapter 2" are alike too, but in large letters.
        alike[re.sub(r"\d+", "0", line.text) if line.size < largest else line.text].append(line)
        for word in {line.words[0].text, line.words[-1].text} if line.size < largest else ():
            if word.isdecimal() and len(word) < 5:  # a page number beside a title that changes
                alike[int(word) - line.page].append(line)
    for key, lines in alike.items():
        height = median(line.bottom for line in lines)
        level = [line for line in lines if abs(line.bottom - height) < line.size]
        if len({line.page for line in level}) >= (2 if len(pages) < 6 and isinstance(key, str) else 3):
            found.update(level)
    return found if len(found) < sum(map(len, pages)) else set()


def _margin_lines(page: list[Line]) -> Iterator[Line]:
    """The few lines at the top and at the bottom that a gap parts from the rest."""
    downwards = sorted(page, key=lambda line: line.bottom)
    for lines in (downwards, downwards[::-1]):
        for count in range(min(_LINES_IN_A_MARGIN, len(lines)), 0, -1):
            last = lines[count - 1]
            if (
                count == len(lines)
                or abs(lines[count].bottom - last.bottom) > (1 + _GAP_AT_A_MARGIN) * last.size
            ):
                yield from lines[:count]
                break


def _columns_apart(page: list[Line]) -> Iterator[Line]:
    """Some programs write columns of prose row by row, as if they were a table."""
    for count, group in groupby(page, key=lambda line: len(line.cells)):
        lines = list(group)
        columns = list(zip(*(line.cells for line in lines), strict=True))
        if (
            count > 1
            and len(lines) > 1
            and all(median(map(len, column)) >= _WORDS_IN_A_COLUMN_OF_PROSE for column in columns)
        ):
            yield from (Line.of(words, lines[0].page) for column in columns for words in column)
        else:
            yield from lines


def _ordered(page: list[Line]) -> list[Line]:
    """As the file has them, except that a run of lines goes before any that it stands right above."""
    runs: list[list[Line]] = []
    for line in page:
        if not runs or not (
            0 < line.bottom - runs[-1][-1].bottom < 2 * line.size and _overlap(runs[-1][-1], line)
        ):
            runs.append([])
        runs[-1].append(line)
    if len(runs) > _MOST_RUNS_TO_SORT:  # the labels of a map or a chart
        return page
    placed: list[list[Line]] = []
    for run in runs:
        below = (
            at
            for at, other in enumerate(placed)
            if run[-1].bottom < other[0].bottom and _overlap(run[0], other[0])
        )
        placed.insert(next(below, len(placed)), run)
    return [line for run in placed for line in run]


def _overlap(first: Line, second: Line) -> bool:
    return first.left < second.right and second.left < first.right
