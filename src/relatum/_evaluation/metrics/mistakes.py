"""The mentions and links in which a response differs from the key."""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from relatum._core.document import Span
from relatum._evaluation.metrics.annotation import Annotation

Fault = Literal["missed", "wrong"]
"""What only the key has is missed, and what only the response has is wrong."""

Chains = Sequence[Sequence[Span]]


class MentionMistake(NamedTuple):
    fault: Fault
    mention: Span
    instead: Span | None
    """A mention that only the other side has, with the same start or end."""


class LinkMistake(NamedTuple):
    fault: Fault
    mention: Span
    antecedent: Span
    absent: Span | None
    """One of the two, if the other side does not have it as a mention."""
    instead: Span | None
    """The mention's antecedent on the other side."""


Mistake = MentionMistake | LinkMistake


class DocumentMistakes(NamedTuple):
    key: Annotation
    mistakes: list[Mistake]


def find_mistakes(key: Chains, response: Chains) -> list[Mistake]:
    """In the order of the text. They are what mention recall and precision, and MUC's, count."""
    found = [*_unmatched("missed", key, response), *_unmatched("wrong", response, key)]
    return sorted(found, key=lambda mistake: _reading_order(mistake.mention))


def _unmatched(fault: Fault, chains: Chains, other: Chains) -> Iterator[Mistake]:
    entity_of = {span: entity for entity, chain in enumerate(other) for span in chain}
    other_antecedents = {span: previous for chain in other for span, previous in _with_previous(chain)}
    only_other = sorted(entity_of.keys() - {span for chain in chains for span in chain})
    by_start, by_end = {span.start: span for span in only_other}, {span.end: span for span in only_other}
    for chain in chains:
        # The other side cuts a chain into parts. Each part but the first lacks one link to what came before.
        parts: set[int | Span] = set()
        for span, previous in _with_previous(chain):
            if span not in entity_of:
                yield MentionMistake(fault, span, by_start.get(span.start) or by_end.get(span.end))
            part = entity_of.get(span, span)
            if previous and part not in parts:
                absent = next((end for end in (span, previous) if end not in entity_of), None)
                yield LinkMistake(fault, span, previous, absent, other_antecedents.get(span))
            parts.add(part)


def _with_previous(chain: Sequence[Span]) -> Iterator[tuple[Span, Span | None]]:
    ordered = sorted(chain, key=_reading_order)
    return zip(ordered, [None, *ordered], strict=False)


def _reading_order(span: Span) -> tuple[int, int]:
    return span.start, -span.end
