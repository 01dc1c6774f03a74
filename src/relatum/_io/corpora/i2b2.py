"""The i2b2/VA 2011 coreference task: `ID.txt.con` and `ID.txt.chains` over a tokenised `ID.txt`."""

import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from relatum._core.corpus import AnnotatedText, consecutive_spans
from relatum._core.document import Span
from relatum._core.errors import InputError
from relatum._io.corpora.standoff import Marked, check_extent, from_characters, is_quote_of
from relatum._io.lines import numbered_lines, read_text
from relatum._io.losses import warn_of

_CONCEPT = re.compile(r'c="(.*)" +(\d{1,9}):(\d{1,9}) +(\d{1,9}):(\d{1,9})')
_TYPE = re.compile(r't="(?:coref )?(.+)"')
_SEPARATOR = re.compile(r'\|\|(?=[ct]=")')
_TOKEN = re.compile(r"[^ \t\r\n]+")


def read_i2b2(path: Path) -> Iterator[AnnotatedText]:
    """The record of a `.con` file. A concept in no chain is an entity by itself."""
    name = path.name.partition(".")[0]
    record = _Record(read_text(_companion(path, "docs", f"{name}.txt")))
    types = {extent: kind for extents, kind in reversed(list(record.rows(path))) for extent in extents}
    chains = record.rows(_companion(path, "chains", f"{name}.txt.chains", f"{name}.chains"))
    mentions = [
        Marked(f"chain {index}", extent, types.get(extent, kind))
        for index, (extents, kind) in enumerate(chains, start=1)
        for extent in extents
    ]
    alone = sorted(types.keys() - {mention.extent for mention in mentions})
    mentions += (Marked(f"concept {n}", extent, types[extent]) for n, extent in enumerate(alone, start=1))
    warn_of(Counter({"concepts whose quoted text is not at their position": len(record.misquoted)}), path)
    yield from_characters(name, record.text, mentions, tokenised=True)


def _companion(concepts: Path, folder: str, *names: str) -> Path:
    for parent in (concepts.parent, concepts.absolute().parent.parent / folder):
        for name in names:
            if (parent / name).is_file():
                return parent / name
    raise InputError(f"{concepts}: there is no {names[0]} beside it or in ../{folder}")


class _Record:
    def __init__(self, text: str) -> None:
        self.text = text
        self.misquoted: set[Span] = set()
        lines = consecutive_spans(
            len(line) + 1 for line in text.replace("\r\n", " \n").replace("\r", "\n").split("\n")
        )
        self._tokens = {
            (number, index): Span(*token.span())
            for number, line in enumerate(lines, start=1)
            for index, token in enumerate(_TOKEN.finditer(text, *line))
        }

    def rows(self, path: Path) -> Iterator[tuple[list[Span], str]]:
        """The concepts and the type on each line."""
        for number, line in numbered_lines(path):
            if line.strip():
                *concepts, last = _SEPARATOR.split(line.strip())
                try:
                    if not concepts or not (kind := _TYPE.fullmatch(last)):
                        raise ValueError('expected concepts and then their type, as in ||t="person"')
                    yield list(map(self._extent, concepts)), kind[1]
                except ValueError as error:
                    raise InputError(f"{path}:{number}: {error}") from error

    def _extent(self, concept: str) -> Span:
        if not (match := _CONCEPT.fullmatch(concept)):
            raise ValueError(f'expected a concept such as c="she" 2:0 2:0, found {concept[:60]!r}')
        first, last = (int(match[2]), int(match[3])), (int(match[4]), int(match[5]))
        if first > last or not {first, last} <= self._tokens.keys():
            raise ValueError(f"the text has no words from {match[2]}:{match[3]} to {match[4]}:{match[5]}")
        extent = Span(self._tokens[first].start, self._tokens[last].end)
        check_extent(self.text, extent)
        if not is_quote_of(match[1].lower(), self.text[slice(*extent)].lower()):
            self.misquoted.add(extent)
        return extent
