"""The names that a run of sentences lacks, when it is read alone."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from operator import attrgetter, itemgetter
from typing import NamedTuple

from relatum._core.document import Document, Entity, Mention, Quote, Span
from relatum._core.options import ChunkOptions
from relatum._names.spelling import name_words
from relatum._pipeline.chunks.pieces import Piece, table_headers
from relatum._pipeline.chunks.references import Edit, Reference, Spans, references


class Addition(NamedTuple):
    edit: Edit
    entity: Entity | None = None
    """None for a table's header, and for a speaker who is no entity."""
    mention: Mention | None = None
    """None for a speaker."""


class Draft(NamedTuple):
    span: Span
    text: str
    additions: list[Addition]
    named: dict[int, Entity]
    """The entities of which it says who they are."""


class Drafter:
    def __init__(self, document: Document, options: ChunkOptions) -> None:
        min_confidence = options.min_confidence
        self._text, self._blocks = document.text, document.blocks or ()
        self._entities = {entity.id: entity for entity in document.entities}
        self.headers = dict(table_headers(self._text, self._blocks, options.max_words))
        self._references = sorted(references(document, min_confidence), key=_head)
        marked = {span for block in self._blocks for span in block.quoted}
        self._speeches = [
            quote
            for quote in document.quotes
            if (quote.start, quote.end) in marked and quote.confidence >= min_confidence
        ]
        self._speakers = dict(self._speakers_by_label(document.quotes, marked))
        inside = Spans(marked)
        self._narrated = sorted(
            (mention.head.start, entity.id)
            for entity in document.entities
            for mention in entity.mentions
            if mention.head.start not in inside
        )

    def draft(self, pieces: Sequence[Piece]) -> Draft:
        named: dict[int, Entity] = {}
        additions: list[Addition] = []
        span = Span(pieces[0].span.start, pieces[-1].span.end)
        if header := self.headers.get(pieces[0].block):
            additions.append(Addition(Edit(Span(span.start, span.start), f"[{header}]\n")))
        speaker = None
        for index, group in groupby(pieces, key=attrgetter("block")):
            sentences = [piece.span for piece in group]
            passage = Span(sentences[0].start, sentences[-1].end)
            speeches = list(self._untagged(passage))
            if speaker != (speaker := self._blocks[index].speaker) and speaker:
                speeches = [*self._turn_label(passage, index, speaker), *speeches]
            for sentence in sentences:
                while speeches and speeches[0].edit.span.start < sentence.end:
                    additions.append(speech := speeches.pop(0))
                    named |= {speech.entity.id: speech.entity} if speech.entity else {}
                additions += self._names(sentence, named)
        return Draft(span, self._edited(span, (each.edit for each in additions)), additions, named)

    def _turn_label(self, passage: Span, block: int, speaker: str) -> Iterator[Addition]:
        first = self._blocks[block].sentences[0]
        opening = self._text[passage.start : min(first.end, passage.end)]
        if passage.start > first.start or speaker.casefold() not in opening.partition(": ")[0].casefold():
            entity = self._speakers.get(speaker)
            is_short = entity and {*name_words(speaker)} < {*name_words(entity.name)}
            yield Addition(_label(passage.start, entity.name if entity and is_short else speaker), entity)

    def _speakers_by_label(self, quotes: Iterable[Quote], marked: set[Span]) -> Iterator[tuple[str, Entity]]:
        starts = [block.sentences[0].start for block in self._blocks]
        for turn in quotes:
            label = self._blocks[bisect_right(starts, turn.start) - 1].speaker
            if label and turn.speaker is not None and (turn.start, turn.end) not in marked:
                yield label, self._entities[turn.speaker]

    def _untagged(self, passage: Span) -> Iterator[Addition]:
        """A quotation counts as tagged if its speaker is mentioned in its block, outside quotation marks."""
        first, last = (bisect_left(self._narrated, edge, key=itemgetter(0)) for edge in passage)
        tagged = {entity for _, entity in self._narrated[first:last]}
        first = bisect_right(self._speeches, passage.start, key=attrgetter("end"))
        last = bisect_left(self._speeches, passage.end, key=attrgetter("start"))
        for quote in self._speeches[first:last]:
            if quote.speaker is not None and quote.speaker not in tagged:
                tagged.add(quote.speaker)
                if (speaker := self._entities[quote.speaker]).aliases:
                    yield Addition(_label(max(quote.start, passage.start), speaker.name), speaker)

    def _names(self, sentence: Span, named: dict[int, Entity]) -> Iterator[Addition]:
        """For the entities that are not yet `named`, to which it adds them."""
        first, last = (bisect_left(self._references, edge, key=_head) for edge in sentence)
        found = self._references[first:last]
        named |= {each.entity.id: each.entity for each in found if each.edit is None}
        # A short name is the best place for the full one: "After he left, Tom Bell wrote".
        for entity, mention, edit in sorted(found, key=lambda each: each.mention.form != "name"):
            fits = edit and sentence.start <= edit.span.start and edit.span.end <= sentence.end
            if edit and fits and entity.id not in named:
                named[entity.id] = entity
                members = (self._entities[member] for member in entity.members)
                named |= {member.id: member for member in members if member.name in edit.text}
                yield Addition(edit, entity, mention)

    def _edited(self, span: Span, edits: Iterable[Edit]) -> str:
        parts: list[str] = []
        copied = span.start
        for (start, end), text in sorted(edits, key=attrgetter("span")):
            parts += self._text[copied:start], text
            copied = max(copied, end)
        return "".join([*parts, self._text[copied : span.end]])


def _head(reference: Reference) -> int:
    return reference.mention.head.start


def _label(offset: int, speaker: str) -> Edit:
    return Edit(Span(offset, offset), f"[{speaker}:] ")
