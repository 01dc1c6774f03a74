"""Short runs of sentences from long documents.

Without them every short text with mentions would be a written passage, and the encoder would learn that
short texts have only the simple phrases of those.
"""

from collections.abc import Iterator
from dataclasses import replace

from recipes.source import Source
from relatum._corpus import ROOT
from relatum._document import Span
from relatum._training.examples import Example

_SENTENCES = (1, 2, 1, 3)


def excerpts(source: Source) -> Source:
    return Source([excerpt for example in source.examples for excerpt in _of_example(example)])


def _of_example(example: Example) -> Iterator[Example]:
    for index, first in enumerate(example.sentences):
        last = example.sentences[index : index + _SENTENCES[index % len(_SENTENCES)]][-1]
        yield excerpt(example, Span(first.start, last.end))


def excerpt(example: Example, extent: Span) -> Example:
    """The words of these whole sentences, with the labels that lie within them."""

    def inside(*spans: Span) -> bool:
        return all(extent.start <= start and end <= extent.end for start, end in spans)

    def moved(*spans: Span) -> tuple[Span, ...]:
        return tuple(
            Span(span.start - extent.start, span.end - extent.start) for span in filter(inside, spans)
        )

    words, syntax = slice(*extent), example.syntax
    return replace(
        example,
        words=example.words[words],
        sentences=moved(*example.sentences),
        syntax=syntax
        and syntax._replace(
            tags=syntax.tags[words],
            governors=tuple(
                ROOT if each == ROOT else each - extent.start for each in syntax.governors[words]
            ),
            dependencies=syntax.dependencies[words],
        ),
        coreference=tuple(
            layer._replace(chains=tuple(filter(None, (moved(*chain) for chain in layer.chains))))
            for layer in example.coreference
            if layer.scheme != "ontonotes"  # whether it marks a phrase depends on the rest of the document
        ),
        types={moved(span)[0]: kind for span, kind in example.types.items() if inside(span)},
        names=example.names and moved(*example.names),
        pairs=tuple(
            pair._replace(one=moved(pair.one)[0], other=moved(pair.other)[0])
            for pair in example.pairs
            if inside(pair.one, pair.other)
        ),
    )
