"""A document as its reader sees it: paragraphs, headings, list items, table rows, notes and turns."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, Self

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


@dataclass(frozen=True, slots=True)
class PlacedBlock:
    block: Block
    span: Span
    label: Span | None
    """Where the speaker's name stands, if this block is the speaker's first in a row."""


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
            previous = placed[-1].block if placed else None
            before, label = _gap(previous, block), None
            if block.speaker and not (previous and previous.speaker == block.speaker):
                label = Span(end + len(before), end + len(before) + len(block.speaker))
                before += f"{block.speaker}: "
            pieces += before, block.text
            start = end + len(before)
            end = start + len(block.text)
            placed.append(PlacedBlock(block, Span(start, end), label))
        return cls("".join(pieces), tuple(placed))


def _gap(previous: Block | None, block: Block) -> str:
    if previous is None:
        return ""
    return "\n" if previous.kind == block.kind and block.kind in ("row", "item") else "\n\n"
