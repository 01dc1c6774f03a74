"""Penn Treebank constituency trees."""

import re
from pathlib import Path

from relatum._core.corpus import Constituent
from relatum._core.errors import InputError
from relatum._io.lines import numbered_lines

_TOKEN = re.compile(r"\(([^\s()]*)|\)|[^\s()]+")
_FUNCTION_TAGS = re.compile(r"(?<=[A-Z])[-=].+")


def read_trees(path: Path) -> list[Constituent]:
    """A file's trees, with their words numbered through it. Function tags and empty elements are dropped."""
    trees: list[Constituent] = []
    stack: list[tuple[str, list[Constituent]]] = []
    words = 0
    for number, line in numbered_lines(path):
        for token in _TOKEN.finditer(line):
            if token[1] is not None:
                stack.append((_FUNCTION_TAGS.sub("", token[1]), []))
            elif not stack:
                raise InputError(f"{path}:{number}: {token[0]!r} stands outside any tree")
            elif token[0] == ")":
                label, children = stack.pop()
                if children:
                    wrapper = label in ("", "ROOT", "TOP") and len(children) == 1
                    (stack[-1][1] if stack else trees).append(
                        children[0] if wrapper else Constituent.over(label, children)
                    )
            elif stack[-1][0] != "-NONE-":
                stack[-1][1].append(Constituent("word", words, words + 1))
                words += 1
    if stack:
        raise InputError(f"{path}: the last tree is never closed")
    return trees
