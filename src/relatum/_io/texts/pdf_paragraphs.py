"""Joining the lines of a PDF, which marks no paragraphs, into blocks."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

from relatum._io.texts.pdf_layout import Line
from relatum._io.texts.pdf_tables import tables_apart
from relatum._io.texts.visibility import SUPERSCRIPTS
from relatum._text.blocks import Block, BlockKind, table
from relatum._text.markup import keeps_hyphen

_RAISED_DIGITS = "⁰¹²³⁴⁵⁶⁷⁸⁹"
_SENTENCE_END = re.compile(rf"""[.!?:]["'”’)\]{_RAISED_DIGITS}]*$""")
_OPEN_END = re.compile(r"(?:[-,]| (?:a|an|and|at|by|for|from|in|of|or|the|to|with))$")
_BULLET = re.compile(r"[•◦▪■●‣·\uf0a7\uf0b7]\s*")
_NOTE_NUMBER = re.compile(rf"[\d{_RAISED_DIGITS}]{{1,3}}(?!\d)|[*†‡]")
_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")
_SAME_SIZE = 0.1
_FULL_LINE = 0.8
"""The share of its column's width that a line would have passed if it had been wrapped."""
_NARROWEST_COLUMN = 11
"""In the height of the line's letters."""


def pdf_blocks(lines: list[Line]) -> Iterator[Block]:
    typography = _Typography(lines)
    body, notes = _without_footnotes(lines, typography)
    for prose, rows in tables_apart(body):
        for paragraph in typography.paragraphs(prose):
            text = typography.text(paragraph)
            yield Block(typography.kind(paragraph), _BULLET.sub("", text, 1) if _BULLET.match(text) else text)
            yield from _notes_due(notes, paragraph, text)
        yield from table(rows)
    yield from (_note(note) for page in notes.values() for note in page)


class _Typography:
    """What is usual in one document: the size of its letters, its line spacing, its columns and its words."""

    def __init__(self, lines: list[Line]) -> None:
        sizes = Counter[float]()
        for line in lines:
            sizes[round(line.size, 1)] += len(line.words)
        self.size = max(sizes, key=sizes.__getitem__, default=1)
        self._rights = defaultdict(list)
        for line in lines:
            for page in (line.page, None):
                self._rights[page, round(line.left / self.size)].append(line.right)
        steps = [(below.bottom - above.bottom) / above.size for above, below in pairwise(lines)]
        steps = sorted(step for step in steps if step > 0.7)
        self._spacing = steps[len(steps) // 4] if steps else 1
        self._words = set(_WORD.findall(" ".join(_whole_words(lines)).lower()))
        self._edges: dict[tuple[int | None, int], float] = {}

    def paragraphs(self, lines: Sequence[Line]) -> Iterator[list[Line]]:
        paragraph: list[Line] = []
        for line in lines:
            if paragraph and self._breaks(paragraph[-1], line):
                yield paragraph
                paragraph = []
            paragraph.append(line)
        if paragraph:
            yield paragraph

    def kind(self, paragraph: list[Line]) -> BlockKind:
        if _BULLET.match(paragraph[0].text):
            return "item"
        return (
            "heading"
            if paragraph[0].size > (1 + _SAME_SIZE) * self.size and len(paragraph) < 4
            else "paragraph"
        )

    def text(self, paragraph: list[Line]) -> str:
        pieces = [paragraph[0].text]
        for above, below in pairwise(paragraph):
            last, first = above.words[-1].text, below.words[0].text
            if (
                len(last) < 2
                or last[-1] not in "-\u2010\xad"
                or last.endswith("--")
                or first in ("and", "or")
            ):
                pieces.append(" ")
            elif last[-1] == "\xad" or self._is_one_word(last[:-1], first):
                pieces[-1] = pieces[-1][:-1]
            pieces.append(below.text)
        return "".join(pieces)

    def _breaks(self, above: Line, below: Line) -> bool:
        ended, change = bool(_SENTENCE_END.search(above.text[-8:])), abs(1 - below.size / above.size)
        runs_on = below.text[0].islower() or _OPEN_END.search(above.text[-8:])
        if _BULLET.match(below.text):
            return True
        if runs_on and not ended and change < 2 * _SAME_SIZE:  # a line in another font has another height
            return False
        if change > _SAME_SIZE:
            return True
        if above.page == below.page and below.bottom > above.bottom:
            is_indented = ended and below.left > above.left + above.size / 2
            if is_indented or below.bottom - above.bottom > 1.25 * self._spacing * above.size:
                return True
        # A paragraph ends where the next word would have fitted on the line.
        reach = above.right - above.left + below.words[0].right - below.words[0].left
        # A page of short lines, such as dialogue, does not show its width, but the other pages do.
        edge = max(self._right_edge(above, page) for page in ([above.page, None] if ended else [above.page]))
        return reach < _FULL_LINE * max(edge - above.left, _NARROWEST_COLUMN * above.size)

    def _right_edge(self, line: Line, page: int | None) -> float:
        """Where the lines that start near this one mostly end, on one page or on all."""
        key = page, round(line.left / self.size)
        if key not in self._edges:
            near = range(key[1] - 3, key[1] + 4)
            rights = sorted(right for left in near for right in self._rights.get((page, left), ()))
            self._edges[key] = rights[len(rights) * 4 // 5]
        return self._edges[key]

    def _is_one_word(self, before: str, after: str) -> bool:
        """Whether a line's last hyphen is the typesetter's. The rest of the document is the dictionary."""
        first, second = re.search(r"[^\W\d_]+$", before[-40:]), re.match(r"[^\W\d_]+", after)
        return bool(first and second and not keeps_hyphen(first[0], second[0], self._words))


def _whole_words(lines: list[Line]) -> Iterator[str]:
    broken = False
    for line in lines:
        ends_broken = line.text.endswith("-")
        yield from (word.text for word in line.words[broken : len(line.words) - ends_broken])
        broken = ends_broken


def _without_footnotes(lines: list[Line], typography: _Typography) -> tuple[list[Line], dict[int, list[str]]]:
    """Footnotes are the small lines at the foot of a page, from the first that starts with a mark."""
    body, notes = list[Line](), dict[int, list[str]]()
    for number, group in groupby(lines, key=lambda line: line.page):
        page = list(group)
        start = len(page)
        while start and page[start - 1].size < (1 - _SAME_SIZE / 2) * typography.size:
            start -= 1
        marked = [at for at in range(start, len(page)) if start and _NOTE_NUMBER.match(page[at].text)]
        body += page[: min(marked, default=len(page))]
        if marked:
            notes[number] = [typography.text(page[at:end]) for at, end in pairwise([*marked, len(page)])]
    return body, notes


def _notes_due(notes: dict[int, list[str]], paragraph: list[Line], text: str) -> Iterator[Block]:
    """The notes that this paragraph refers to, and any that are left from the pages before its last."""
    marks, last = set(re.findall(f"[{_RAISED_DIGITS}]+|[*†‡]", text)), paragraph[-1].page
    while notes and (page := next(iter(notes))) < last:
        yield from map(_note, notes.pop(page))
    for note in list(notes.get(last, ()) if marks else ()):
        if (mark := _NOTE_NUMBER.match(note)) and mark[0].translate(SUPERSCRIPTS) in marks:
            notes[last].remove(note)
            yield _note(note)


def _note(text: str) -> Block:
    return Block("note", re.sub(f"^[{_RAISED_DIGITS}]+ ?", "", text))
