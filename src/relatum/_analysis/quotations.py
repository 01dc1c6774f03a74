"""The passages between quotation marks."""

from collections.abc import Iterator
from typing import NamedTuple

from relatum._analysis.syntax import Parse
from relatum._core.document import Span
from relatum._text.words import Words

_DOUBLE = frozenset({'"', "``", "''", "«", "»"})
_SINGLE = frozenset({"'", "`"})
_OPENING = frozenset("„‘«`")
_BEFORE_OPENING = frozenset("([—–-:_*“‘\"'")
_CLAUSE_ENDS = frozenset(".,;:!?…—–-")


class Quotation(NamedTuple):
    words: Span
    """With its marks."""
    inner: tuple[Span, ...]
    """The quotations inside it."""
    continues: bool
    """Whether it carries on a quotation that the last paragraph left open."""


def find_quotations(words: Words, parse: Parse) -> list[Quotation]:
    """The outermost ones, in order. A mark that is never closed opens none."""
    marks = [word for word, form in enumerate(words.forms) if form in _DOUBLE or form in _SINGLE]
    return list(_paired(words, parse, marks)) if marks else []


def paragraph_numbers(words: Words) -> list[int]:
    """For each word. Text that came split into sentences is one paragraph."""
    numbers: list[int] = (words.breaks & (not words.segmented)).cumsum().tolist()
    return numbers


def _paired(words: Words, parse: Parse, marks: list[int]) -> Iterator[Quotation]:
    paragraphs, forms = paragraph_numbers(words), words.forms
    opened: list[int] = []
    inner: list[Span] = []
    continues = False
    for mark in marks:
        alike = [each for each in opened if (forms[each] in _DOUBLE) == (forms[mark] in _DOUBLE)]
        opens = _opens(words, parse, mark, expected=not alike)
        if opened:
            gap = paragraphs[mark] - paragraphs[opened[0]]
            reopens = bool(opens and words.breaks[mark] and alike[:1] == opened[:1])
            if reopens and gap <= 1:
                yield Quotation(Span(opened[0], mark), tuple(inner), continues)
                opened, inner, continues = [mark], [], True
                continue
            # Verse may run over a few paragraphs without new marks. An apostrophe opened nothing.
            if gap > 3 or (gap and opens and alike) or (opens and forms[opened[0]] in _SINGLE and gap):
                opened, alike, inner, continues = [], [], [], False
        if opens and len(opened) < 3 and not (alike and alike[-1] == opened[-1]):
            opened.append(mark)
        elif opens and alike:  # the earlier mark was a stray, such as the apostrophe of 'tis
            opened[opened.index(alike[-1]) :] = [mark if forms[mark] in _DOUBLE else alike[-1]]
        elif opens is False and alike:
            del opened[opened.index(alike[-1]) :]
            if opened:
                inner.append(Span(alike[-1], mark + 1))
            else:
                yield Quotation(Span(alike[-1], mark + 1), tuple(inner), continues)
                inner, continues = [], False


def _opens(words: Words, parse: Parse, mark: int, *, expected: bool) -> bool | None:
    """By its shape, else the spaces round it, else whether one is `expected`. None for an apostrophe."""
    start, end, text = words.starts.item(mark), words.ends.item(mark), words.text
    before, after = text[start - 1 : start] or " ", text[end : end + 1] or " "
    free_before, free_after = before.isspace() or before in _BEFORE_OPENING, after.isspace()
    if words.forms[mark] in _DOUBLE:
        if text[start] in _OPENING or text[start] in "”»" or words.forms[mark] == "''":
            return text[start] in _OPENING
        if text[start] == "“":
            return expected or before.isspace()  # it closes a quotation that „ opened
        if before.isspace() == free_after:
            return expected and (free_before or after.isalpha())
        return not free_after
    tag = parse.tags.item(mark)
    if text[start] in _OPENING or (text[start] == "'" and free_before and not free_after and after != "'"):
        return True if text[start] in _OPENING or after.isupper() or tag == "``" else None
    if before.isspace() and free_after and text[start] == "'":
        return {"``": True, "''": False}.get(tag)
    return False if (mark and words.forms[mark - 1][-1] in _CLAUSE_ENDS) or tag == "''" else None
