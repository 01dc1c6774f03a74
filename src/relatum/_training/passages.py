"""Cutting a long document into passages, since a step's memory grows with the square of its words."""

from collections.abc import Iterator
from dataclasses import replace

from relatum._core.corpus import ROOT, Syntax
from relatum._core.document import Span
from relatum._training.examples import Claim, Example, LabelledPair


def passages(example: Example, most_words: int) -> Iterator[Example]:
    """Runs of whole sentences, which have at most `most_words` unless one alone has more."""
    start = 0
    for sentence in example.sentences:
        if sentence.end - start > most_words and sentence.start > start:
            yield excerpt(example, Span(start, sentence.start))
            start = sentence.start
    if start < len(example.words):
        yield excerpt(example, Span(start, len(example.words)))


def excerpt(example: Example, extent: Span) -> Example:
    """The words of these whole sentences, with the labels that lie within them."""
    start, end = extent

    def inside(*spans: Span) -> bool:
        return all(start <= span.start and span.end <= end for span in spans)

    def moved(span: Span) -> Span:
        return Span(span.start - start, span.end - start)

    def kept(spans: tuple[Span, ...]) -> tuple[Span, ...]:
        return tuple(map(moved, filter(inside, spans)))

    def moved_claim(claim: Claim) -> Claim:
        trigger = claim.trigger
        return claim._replace(
            trigger=trigger - start if trigger is not None and start <= trigger < end else None
        )

    syntax = example.syntax and Syntax(
        example.syntax.tags[start:end],
        tuple(ROOT if word == ROOT else word - start for word in example.syntax.governors[start:end]),
        example.syntax.dependencies[start:end],
    )
    return replace(
        example,
        words=example.words[start:end],
        sentences=kept(example.sentences),
        syntax=syntax,
        coreference=tuple(
            layer._replace(chains=tuple(filter(None, map(kept, layer.chains))))
            for layer in example.coreference
        ),
        types={moved(span): name for span, name in example.types.items() if inside(span)},
        names=example.names and kept(example.names),
        pairs=tuple(
            LabelledPair(moved(one), moved(other), labels)
            for one, other, labels in example.pairs
            if inside(one, other)
        ),
        fact_pairs=tuple(
            pair._replace(
                one=moved(pair.one), other=moved(pair.other), claims=tuple(map(moved_claim, pair.claims))
            )
            for pair in example.fact_pairs
            if inside(pair.one, pair.other)
        ),
        frames=tuple(
            frame._replace(
                word=frame.word - start,
                arguments=tuple((moved(span), role) for span, role in frame.arguments),
            )
            for frame in example.frames
            if start <= frame.word < end
        ),
        described_pairs=tuple(
            pair._replace(subject=moved(pair.subject), object=moved(pair.object))
            for pair in example.described_pairs
            if inside(pair.subject, pair.object)
        ),
    )
