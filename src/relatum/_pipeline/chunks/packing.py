"""Cutting a document into chunks."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import accumulate
from operator import attrgetter

from relatum._core.document import Chunk, Document, Span, TextBlock
from relatum._core.errors import InputError
from relatum._core.options import ChunkOptions
from relatum._pipeline.chunks.drafts import Draft, Drafter
from relatum._pipeline.chunks.pieces import leads_in, pieces


def chunks(document: Document, options: ChunkOptions) -> Iterator[Chunk]:
    for number, draft in enumerate(drafts(document, options)):
        given = {addition.entity.id for addition in draft.additions if addition.entity}
        entities = tuple(each for _, each in sorted(draft.named.items()) if each.aliases or each.id in given)
        start, end = draft.span
        yield Chunk(id=document.id, chunk=number, start=start, end=end, text=draft.text, entities=entities)


def drafts(document: Document, options: ChunkOptions) -> Iterator[Draft]:
    if document.blocks is None:
        raise InputError(f"the record {document.id!r} was saved without its sentences; read its text again")
    blocks, max_words = document.blocks, options.max_words
    if not blocks and document.text.strip():  # only code or other markup, which the model does not read
        whole = Span(0, len(document.text))
        blocks = (TextBlock(kind="paragraph", speaker=None, sentences=(whole,), quoted=()),)
        document = replace(document, blocks=blocks)
    parts = list(pieces(document.text, blocks, max_words))
    sizes = [len(document.text[slice(*part.span)].split()) for part in parts]
    words_before = list(accumulate(sizes, initial=0))
    block_sizes: Counter[int] = Counter()
    for part, size in zip(parts, sizes, strict=True):
        block_sizes[part.block] += size
    is_heading = [blocks[part.block].kind == "heading" for part in parts]
    drafter = Drafter(document, options)
    leading = {index for index, block in enumerate(blocks) if leads_in(document.text, block)}
    leading |= {row - 1 for row in drafter.headers if row - 1 not in drafter.headers}

    def opening(block: int) -> int:
        return bisect_left(parts, block, key=attrgetter("block"))

    def end_of_chunk(start: int) -> int:
        limit = bisect_right(words_before, words_before[start] + max_words) - 1
        body = next((index for index in range(start, limit) if parts[index].block not in leading), limit)
        first_text = next((index for index in range(start, limit) if not is_heading[index]), limit)
        limit = next((index for index in range(first_text, limit) if is_heading[index]), limit)
        # The added names count too. The first piece is taken whatever its size.
        ends = range(start + 2, limit + 1)
        end = (
            start + 1 + bisect_right(ends, max_words, key=lambda end: _size(drafter.draft(parts[start:end])))
        )
        if end == len(parts) or is_heading[end]:
            return end
        # A block that the next chunk can take whole is left to it, and so is a lead-in, if a body remains.
        if block_sizes[block := parts[end].block] <= max_words and opening(block) > body:
            end = opening(block)
        while (block := parts[end - 1].block) in leading and opening(block) > body:
            end = opening(block)
        return end

    start = 0
    while start < len(parts):
        end = end_of_chunk(start)
        yield drafter.draft(parts[start:end])
        start = end


def _size(draft: Draft) -> int:
    return len(draft.text.split())
