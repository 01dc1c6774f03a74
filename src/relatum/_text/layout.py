"""A text's blocks, with the copy of it that the model reads."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from relatum._core.document import Span
from relatum._text.blocks import BlockText, PlacedBlock
from relatum._text.columns import with_whole_names
from relatum._text.letters import with_signer
from relatum._text.lines import find_blocks
from relatum._text.markup import cleaned
from relatum._text.turns import with_turns


class Layout(NamedTuple):
    text: str
    cleaned: str
    """As long as `text`, with markup, bullets and timestamps hidden."""
    blocks: tuple[PlacedBlock, ...]


def lay_out(source: str | BlockText, *, find_turns: bool = True) -> Layout:
    """Labels, and then a signature, are looked for only if no block has a speaker."""
    if isinstance(source, str):
        source = BlockText(source, (PlacedBlock("paragraph", Span(0, len(source))),))
    copy = cleaned(source.text)
    blocks = [part for block in source.blocks for part in _parts(source.text, copy, block)]
    if find_turns and not any(block.speaker for block in source.blocks):
        blocks = list(with_turns(copy, blocks))
        blocks = blocks if any(block.speaker for block in blocks) else with_signer(copy, blocks)
    return Layout(source.text, _only_blocks(copy, blocks), tuple(map(with_whole_names, blocks)))


def _parts(text: str, copy: str, block: PlacedBlock) -> Iterator[PlacedBlock]:
    """A block's own lines may hold several."""
    if block.kind in ("row", "heading"):
        yield block
        return
    if block.label:
        yield block._replace(span=Span(block.span.start, block.span.start))
    for part, is_quoted in find_blocks(text, copy, block.span):
        kind = block.kind if part.kind == "paragraph" else part.kind
        # In a reply, the lines behind ">" are somebody else's.
        yield part._replace(kind=kind, speaker=None if is_quoted else block.speaker)


def _only_blocks(copy: str, blocks: Sequence[PlacedBlock]) -> str:
    edges = [0, *(edge for block in blocks for span in block.spans for edge in span), len(copy)]
    return "".join(
        copy[start:end] if index % 2 else " " * (end - start)
        for index, (start, end) in enumerate(pairwise(edges))
    )
