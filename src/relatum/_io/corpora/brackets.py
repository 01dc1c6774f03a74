"""Matching and placing the brackets with which the CoNLL formats mark mentions."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from relatum._core.corpus import Chain
from relatum._core.document import Span

_BRACKET = re.compile(r"(\(?)([^()|]+)(\)?)\|?")


class Bracket(NamedTuple):
    content: str
    opens: bool
    closes: bool


def parse_brackets(cell: str) -> Iterator[Bracket]:
    """The brackets in a cell such as `(1(2)3)` or `(1|(2)|3)`."""
    position = 0
    while position < len(cell):
        match = _BRACKET.match(cell, position)
        if not match or not (match[1] or match[3]):
            raise ValueError(f"cannot read the mention brackets {cell!r}")
        yield Bracket(match[2], bool(match[1]), bool(match[3]))
        position = match.end()


class OpenMentions:
    """Collects one document's mentions. Those of one entity may nest, so each entity has a stack."""

    def __init__(self) -> None:
        self._open: defaultdict[str, list[tuple[int, str]]] = defaultdict(list)
        self.chains: dict[str, list[Span]] = {}

    def open(self, key: str, word: int, content: str) -> None:
        self._open[key].append((word, content))

    def close(self, key: str, end: int) -> tuple[Span, str]:
        """The span that ends here, and the content of its opening bracket."""
        if not self._open[key]:
            raise ValueError(f"a mention of entity {key} closes but was never opened")
        start, content = self._open[key].pop()
        return Span(start, end), content

    def finish(self) -> tuple[Chain, ...]:
        for key, stack in self._open.items():
            if stack:
                raise ValueError(f"a mention of entity {key} is never closed")
        return tuple(tuple(sorted(chain)) for chain in self.chains.values())


def place_brackets(
    chains: Sequence[Chain],
    key: Callable[[int], str],
    losses: Counter[str],
    details: Callable[[Span], str] = lambda _: "",
) -> dict[int, list[str]]:
    """Each word's brackets, in CorefUD's order. `key` names a chain, and `details` follow it on opening."""
    opening: defaultdict[int, list[str]] = defaultdict(list)
    closing: defaultdict[int, list[str]] = defaultdict(list)
    single: defaultdict[int, list[str]] = defaultdict(list)
    mentions = [(span, index) for index, chain in enumerate(chains) for span in _uncrossed(chain, losses)]
    for span, index in sorted(mentions, key=lambda mention: _outer_first(mention[0])):
        if span.end - span.start == 1:
            single[span.start].append(f"({key(index)}{details(span)})")
        else:
            opening[span.start].append(f"({key(index)}{details(span)}")
            closing[span.end - 1].insert(0, f"{key(index)})")
    return {
        word: closing[word] + opening[word] + single[word] if opening[word] else single[word] + closing[word]
        for word in {*opening, *closing, *single}
    }


def _outer_first(span: Span) -> tuple[int, int]:
    return span.start, -span.end


def _uncrossed(chain: Chain, losses: Counter[str]) -> Iterator[Span]:
    """Two mentions of one entity that cross by more than a word would be read back as nested."""
    open_ends: list[int] = []
    for span in sorted(chain, key=_outer_first):
        open_ends = [end for end in open_ends if end > span.start + 1]
        if any(end < span.end for end in open_ends):
            losses["mentions that cross another of their entity, left out"] += 1
        else:
            open_ends.append(span.end)
            yield span
