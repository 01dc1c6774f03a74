"""SemEval-2010 Task 8: one sentence with two marked nouns, and then their label."""

import re
from collections.abc import Iterator
from pathlib import Path

from relatum._core.corpus import AnnotatedText, Triple
from relatum._core.document import Span
from relatum._core.errors import InputError
from relatum._io.lines import numbered_lines

_SENTENCE = re.compile(r'(\d+)\t"(.*)"')
_LABEL = re.compile(r"Other|(?P<name>[\w-]+)\((?P<order>e1,e2|e2,e1)\)")
_MARKS = ("<e1>", "</e1>", "<e2>", "</e2>")
_TOKEN = re.compile(r"(</?e[12]>|\w+|'s\b|\S)(\s*)")


def read_semeval(path: Path) -> Iterator[AnnotatedText]:
    """Each sentence as a document of two entities. One labelled Other has no fact."""
    lines = (
        (number, line.strip())
        for number, line in numbered_lines(path)
        if line.strip() and not line.startswith("Comment")
    )
    for number, line in lines:
        label_number, label_line = next(lines, (number, ""))
        if not (sentence := _SENTENCE.fullmatch(line)):
            raise InputError(f"{path}:{number}: expected a number, a tab and a quoted sentence")
        if not (label := _LABEL.fullmatch(label_line)):
            raise InputError(f"{path}:{label_number}: expected Other or a label like Cause-Effect(e1,e2)")
        head = int(label["order"] == "e2,e1")
        facts = (Triple(head, label["name"], 1 - head),) if label["name"] else ()
        yield _document(sentence[1], sentence[2], facts, f"{path}:{number}")


def _document(identifier: str, sentence: str, facts: tuple[Triple, ...], source: str) -> AnnotatedText:
    words: list[str] = []
    spaces: list[str] = []
    marks = []
    for token, space in _TOKEN.findall(sentence):
        if token not in _MARKS:
            words.append(token)
            spaces.append(space)
        else:
            marks.append((token, len(words)))
            if spaces:
                spaces[-1] += space
    at = [position for _, position in marks]
    if tuple(mark for mark, _ in marks) != _MARKS or at[0] == at[1] or at[2] == at[3]:
        raise InputError(f"{source}: the sentence must mark words as <e1>...</e1> and then as <e2>...</e2>")
    return AnnotatedText(
        id=identifier,
        words=tuple(words),
        spaces=tuple(spaces),
        sentences=(Span(0, len(words)),),
        chains=((Span(*at[:2]),), (Span(*at[2:]),)),
        facts=facts,
    )
