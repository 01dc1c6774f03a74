"""The passages between quotation marks, and dialogue that is set off by dashes."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise, takewhile
from typing import NamedTuple

import numpy as np

from relatum._analysis.syntax import Parse
from relatum._core.document import Span
from relatum._text.words import Words

SPEECH_VERB = re.compile(
    r"(said|says?|saying|told|tells?|telling|wrote|writes?|writing|thought|began|spoke|went|put|quoth|crie[sd]"
    r"|replie[sd]|crying|(add|admitt?|agre|announc|answer|argu|ask|assert|begg?|call|claim|comment|complain"
    r"|conclud|confess|continu|declar|demand|echo|[ei]nquir|exclaim|explain|gasp|groan|growl|insist|interrupt"
    r"|laugh|murmur|mutter|not|observ|plead|post|promis|protest|recall|rejoin|remark|repeat|report|respond"
    r"|resum|retort|return|roar|scream|shout|sigh|snapp?|sobb?|stammer|stat|stress|suggest|tweet|urg|warn"
    r"|whisper|yell)(ed|es|s|ing))"
)

_DASHES = frozenset({"—", "―", "–", "--"})
_DOUBLE = frozenset({'"', "``", "''", "«", "»"})
_SINGLE = frozenset({"'", "`"})
_OPENING = frozenset("„‘«`")
_BEFORE_OPENING = frozenset("([—–-:_*“‘\"'")
_TAG_SUBJECTS = frozenset({"he", "she", "i", "they"})
_SUBJECT_TAGS = (["NNP"], ["DT"], ["PRP"], ["PRP$"])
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
    marked = list(_paired(words, parse, marks)) if marks else []
    dashed = _dashed(words, parse)
    # A text sets its dialogue one way, and uses the other for titles or lists.
    return dashed if len(dashed) > len(marked) else marked


def paragraph_numbers(words: Words) -> list[int]:
    """For each word. Text that came split into sentences is one paragraph."""
    numbers: list[int] = (words.breaks & (not words.segmented)).cumsum().tolist()
    return numbers


def _dashed(words: Words, parse: Parse) -> list[Quotation]:
    """Paragraphs that a dash opens, less their tags. Without any tag, they are a list."""
    found: list[Quotation] = []
    tagged = False
    for start, end in pairwise([*np.flatnonzero(words.breaks).tolist(), len(words)]):
        if words.forms[start] in _DASHES and end - start > 2 and not words.segmented:
            tag = _dashed_tag(words.forms, parse, Span(start, end)) or Span(end, end)
            tagged |= tag.start < end
            parts = (Span(start, tag.start), Span(tag.end, end))
            found += (Quotation(part, (), continues=False) for part in parts if part.end - part.start > 1)
    return found if tagged and len(found) > 1 else []


def _dashed_tag(forms: Sequence[str], parse: Parse, paragraph: Span) -> Span | None:
    """From the punctuation before "said Ana" or "she said" to the end of that sentence, or to a dash."""
    for verb in range(paragraph.start + 2, paragraph.end):
        if parse.tags[verb] != "VBG" and SPEECH_VERB.fullmatch(forms[verb]):
            start = verb
            while parse.proper[start - 1] or forms[start - 1].lower() in _TAG_SUBJECTS:
                start -= 1
            has_subject = start < verb or parse.tags[verb + 1 : verb + 2].tolist() in _SUBJECT_TAGS
            ends = (word for word in range(verb, paragraph.end) if forms[word] in (*_DASHES, ".", "!", "?"))
            end = next(ends, paragraph.end - 1)
            # In "Well, he said that it was late", the verb reports what follows it.
            clause = takewhile(lambda word: forms[word] != ",", range(verb + 1, end))
            reports = any(parse.tags[word][0] in "VM" for word in clause)
            set_off = forms[start - 1] in (*_DASHES, ",", "!", "?") and start > paragraph.start + 1
            if set_off and has_subject and not reports:
                return Span(start, end + (forms[end] not in _DASHES))
    return None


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
