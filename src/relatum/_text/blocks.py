"""A document as its reader sees it: paragraphs, headings, list items, table rows, notes and turns."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, repeat
from typing import Literal, NamedTuple, Self

from relatum._core.document import Span

BlockKind = Literal["paragraph", "heading", "item", "row", "note", "turn"]

CELL_SEPARATOR = "\t"


@dataclass(frozen=True, slots=True)
class Block:
    """No sentence or name crosses from one block to the next."""

    kind: BlockKind
    text: str
    speaker: str | None = None
    """Of a turn, if known."""
    headers: tuple[str, ...] = ()
    """Of a row's cells. The header row itself has none."""

    @classmethod
    def row(cls, cells: Iterable[str], headers: Iterable[str] = ()) -> Self:
        text = CELL_SEPARATOR.join(" ".join(cell.split()) for cell in cells)
        return cls("row", text, headers=tuple(headers))

    @property
    def cells(self) -> list[str]:
        return self.text.split(CELL_SEPARATOR)


def table(rows: Iterable[Sequence[str]]) -> Iterator[Block]:
    """The first row with two filled cells is the header. Any before it are titles."""
    headers: tuple[str, ...] = ()
    for cells in rows:
        yield Block.row(cells, headers)
        if not headers and sum(bool(cell.strip()) for cell in cells) > 1:
            headers = tuple(cells)


class Cell(NamedTuple):
    span: Span
    header: str
    """Empty in a header row."""


class PlacedBlock(NamedTuple):
    """A block as the characters of a text."""

    kind: BlockKind
    span: Span
    speaker: str | None = None
    label: Span | None = None
    """Where the speaker's name stands before it, if it does."""
    cells: tuple[Cell, ...] = ()

    @property
    def start(self) -> int:
        return (self.label or self.span).start

    @property
    def spans(self) -> list[Span]:
        """The parts that are read, each on its own."""
        parts = [cell.span for cell in self.cells] or [self.span]
        return [self.label, *parts] if self.label else parts


@dataclass(frozen=True, slots=True)
class BlockText:
    """Blocks joined into the text that a result's offsets count into."""

    text: str
    blocks: tuple[PlacedBlock, ...]

    @classmethod
    def of(cls, blocks: Iterable[Block]) -> Self:
        """Rows and items take a line each, other blocks a paragraph. A new speaker gets a "Name: " label."""
        pieces: list[str] = []
        placed: list[PlacedBlock] = []
        end = 0
        for block in blocks:
            if not block.text.strip():
                continue
            before, label = _gap(placed[-1], block) if placed else "", None
            if block.speaker and not (placed and placed[-1].speaker == block.speaker):
                label = Span(end + len(before), end + len(before) + len(block.speaker))
                before += f"{block.speaker}: "
            pieces += before, block.text
            start = end + len(before)
            end = start + len(block.text)
            cells = tuple(_cells(block, start)) if block.kind == "row" else ()
            placed.append(PlacedBlock(block.kind, Span(start, end), block.speaker, label, cells))
        return cls("".join(pieces), tuple(placed))


def _gap(previous: PlacedBlock, block: Block) -> str:
    return "\n" if previous.kind == block.kind and block.kind in ("row", "item") else "\n\n"


def _cells(row: Block, start: int) -> Iterator[Cell]:
    for text, header in zip(row.cells, chain(row.headers, repeat("")), strict=False):
        yield Cell(Span(start, start + len(text)), header)
        start += len(text) + len(CELL_SEPARATOR)
