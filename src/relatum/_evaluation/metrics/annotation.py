"""One side of a comparison, in positions that both sides share."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

import numpy as np

from relatum._core.corpus import AnnotatedText, Chain, Triple, consecutive_spans
from relatum._core.document import Document, Span


@dataclass(frozen=True)
class Annotation:
    """Positions count either words or the characters that are not white space.

    The second kind does not depend on how a text was split into words or spaced.
    """

    id: str
    text: str
    length: int
    chains: tuple[Chain, ...]
    heads: Mapping[Span, int] | None
    facts: tuple[Triple, ...] | None

    @classmethod
    def of_corpus(cls, text: AnnotatedText, *, in_words: bool = False) -> Self:
        extents = consecutive_spans(1 if in_words else len("".join(word.split())) for word in text.words)

        def position(span: Span) -> Span:
            return Span(extents[span.start].start, extents[span.end - 1].end)

        heads = {span: text.head_of(span) for chain in text.chains for span in chain}
        known = {position(span): extents[head].start for span, head in heads.items() if head is not None}
        spaces = text.spaces or [" "] * len(text.words)
        return cls(
            id=text.id,
            text="".join(word + space for word, space in zip(text.words, spaces, strict=True)),
            length=extents[-1].end if extents else 0,
            chains=tuple(tuple(map(position, chain)) for chain in text.chains),
            heads=None if None in heads.values() else known,
            facts=text.facts,
        )

    @classmethod
    def of_document(cls, document: Document) -> Self:
        before: list[int] = np.cumsum([0, *(not character.isspace() for character in document.text)]).tolist()
        spans = {
            mention: Span(before[mention.start], before[mention.end])
            for entity in document.entities
            for mention in entity.mentions
        }
        index = {entity.id: position for position, entity in enumerate(document.entities)}
        return cls(
            id=str(document.id),
            text=document.text,
            length=before[-1],
            chains=tuple(
                tuple(spans[mention] for mention in entity.mentions) for entity in document.entities
            ),
            heads={span: before[mention.head.start] for mention, span in spans.items()},
            facts=tuple(
                Triple(index[relation.head], f"{relation.type}.{relation.subtype}", index[relation.tail])
                for relation in document.relations
            ),
        )
