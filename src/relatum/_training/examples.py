"""What the encoder learns from: texts with whichever layers their corpus labels."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import combinations, product
from typing import NamedTuple

from relatum._core.corpus import Chain, Fact, Syntax
from relatum._core.document import Span
from relatum._network.labels import Directed, directed


class Coreference(NamedTuple):
    scheme: str
    chains: tuple[Chain, ...]
    exhaustive: bool = True
    """If not, other phrases may be mentions too, and of a mention only its head is trusted."""


class LabelledPair(NamedTuple):
    """Two mentions of one sentence. Any of `labels` is right; none means that they are unrelated."""

    one: Span
    other: Span
    labels: frozenset[Directed]
    """`reversed` here means that `other` is the head."""


@dataclass(frozen=True, kw_only=True)
class Example:
    words: tuple[str, ...]
    sentences: tuple[Span, ...]
    sentences_labelled: bool = True
    """If not, the sentences are a guess, good enough to parse within but not to learn from."""
    syntax: Syntax | None = None
    coreference: tuple[Coreference, ...] = ()
    types: Mapping[Span, str] = field(default_factory=dict)
    names: tuple[Span, ...] | None = None
    pairs: tuple[LabelledPair, ...] = ()


def labelled_pairs(
    sentence: Span,
    chains: Iterable[tuple[int, Chain]],
    facts: Collection[Fact],
    otherwise: frozenset[Directed] = frozenset(),
) -> Iterator[LabelledPair]:
    """Every pair of the numbered chains' mentions in a sentence, given the facts that hold in it.

    Two entities without a fact get the labels `otherwise`, and so by default are unrelated.
    """
    labels: defaultdict[tuple[int, int], set[Directed]] = defaultdict(set)
    for head, label, tail in facts:
        labels[head, tail].add(directed(label, reversed=False))
        labels[tail, head].add(directed(label, reversed=True))
    present = [
        (entity, inside)
        for entity, chain in chains
        if (inside := [span for span in chain if sentence.start <= span.start and span.end <= sentence.end])
    ]
    for (entity, mentions), (other, other_mentions) in combinations(present, 2):
        for spans in product(mentions, other_mentions):
            yield LabelledPair(*spans, frozenset(labels[entity, other]) or otherwise)
    for _, mentions in present:
        for spans in combinations(mentions, 2):
            yield LabelledPair(*spans, frozenset())
