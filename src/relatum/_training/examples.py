"""What the encoder learns from: texts with whichever layers their corpus labels."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import combinations, product
from typing import NamedTuple

from relatum._core.corpus import Chain, Syntax, Triple
from relatum._core.document import Span
from relatum._network.labels import STATUSES, Directed, Role, directed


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


class Claim(NamedTuple):
    """Exactly one of these built-in predicates is stated, with one of these statuses."""

    predicates: frozenset[Directed]
    """`reversed` means that the pair's `other` is the subject. Either way suits a symmetric predicate."""
    statuses: frozenset[str]
    trigger: int | None = None
    """The word that states it."""


class FactPair(NamedTuple):
    """Two mentions of one sentence or of neighbouring ones, in either order."""

    one: Span
    other: Span
    claims: tuple[Claim, ...]
    settled: frozenset[str]
    """The predicates that do not hold, in either direction, except as claimed. The rest are unknown."""
    hedges_labelled: bool = True
    """If not, a settled predicate may still be stated as possible or denied."""


class Frame(NamedTuple):
    """A predicate word with its arguments: an event, the trigger of a built-in fact, or both."""

    word: int
    is_event: bool | None
    """Whether it is a verb or an event noun that heads a statement. None if the corpus does not say."""
    arguments: tuple[tuple[Span, Role], ...] = ()
    """In the word's sentence. A span that comes with several roles has any one of them."""
    complete: frozenset[Role] = frozenset()
    """The roles that no other phrase has."""
    statuses: frozenset[str] = frozenset(STATUSES)
    """The event has one of them."""


class DescribedPair(NamedTuple):
    """Two mentions that have all these relations. The matcher learns from them, and the encoder does not."""

    subject: Span
    object: Span
    relations: frozenset[str]
    holds: bool = True
    """If not, they have none of them, and only seem to."""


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
    fact_pairs: tuple[FactPair, ...] = ()
    frames: tuple[Frame, ...] = ()
    events_labelled: bool = False
    """Whether every event has a frame, so that the other words are none."""
    described_pairs: tuple[DescribedPair, ...] = ()


def labelled_pairs(
    sentence: Span,
    chains: Iterable[tuple[int, Chain]],
    facts: Collection[Triple],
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
