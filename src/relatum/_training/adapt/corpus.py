"""A user's labelled documents: what they label, and how they are divided."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np

from relatum._core.corpus import AnnotatedText
from relatum._core.document import Span
from relatum._core.errors import InputError
from relatum._io.corpora.finding import as_annotated, corpus_files
from relatum._network.labels import Directed, directed
from relatum._text.words import Words
from relatum._training.examples import Coreference, Example, LabelledPair

SCHEME = "trained"
"""What a trained model calls its corpus's conventions."""

_RELATIONS_ONLY = ("DocRED", "SemEval")
"""These mark only the arguments of relations, so their mentions and types say nothing about the rest."""
_LEAST_SINGLETON_SHARE = 0.02
"""Of the entities. A corpus that does not mark singletons still has a few by accident."""


class Item(NamedTuple):
    """One document, for scoring and for learning."""

    text: AnnotatedText
    example: Example

    @classmethod
    def of(cls, text: AnnotatedText, *, all_mentions: bool = True) -> Self:
        example = Example(
            words=Words.from_sentences(text.words, text.sentences).forms,
            sentences=text.sentences,
            sentences_labelled=not text.sentences_guessed,
            coreference=(Coreference(SCHEME, text.chains),) if all_mentions else (),
            types=text.types if all_mentions else {},
            pairs=tuple(_pairs(text)) if text.facts is not None else (),
        )
        return cls(text, example)


class Layers(NamedTuple):
    """What a corpus labels."""

    mentions: bool
    links: bool
    singletons: bool
    types: tuple[str, ...]
    relations: tuple[str, ...]

    @classmethod
    def of(cls, items: Sequence[Item]) -> Self:
        examples = [item.example for item in items]
        sizes = [len(chain) for example in examples for chain in chains_of(example)]
        pairs = (pair for example in examples for pair in example.pairs)
        return cls(
            mentions=bool(sizes),
            links=any(size > 1 for size in sizes),
            singletons=sizes.count(1) > _LEAST_SINGLETON_SHARE * len(sizes),
            types=tuple(sorted({name for example in examples for name in example.types.values()})),
            relations=tuple(sorted({label for pair in pairs for label, _ in pair.labels})),
        )

    def names(self) -> list[str]:
        present = (self.mentions, self.links, self.types, self.relations)
        names = ("mentions", "coreference", "entity types", "relations")
        return [name for name, labelled in zip(names, present, strict=True) if labelled]


def read_items(paths: Iterable[Path]) -> list[Item]:
    items: list[Item] = []
    for file in corpus_files(paths):
        if file.format.name == "GAP":
            raise InputError(
                f"{file.path}: GAP labels one pronoun a passage; use it with evaluate, not train"
            )
        all_mentions = file.format.name not in _RELATIONS_ONLY
        items += (Item.of(as_annotated(each), all_mentions=all_mentions) for each in file.read())
    return items


def dealt(items: Sequence[Item], hands: int, random: np.random.Generator) -> list[list[Item]]:
    """Shuffled and dealt like cards, so that each hand has its share of the documents with each layer."""
    shuffled = [items[index] for index in random.permutation(len(items))]
    shuffled.sort(key=lambda item: Layers.of([item]).names(), reverse=True)
    return [shuffled[hand::hands] for hand in range(min(hands, len(items)))]


def hold_out(
    items: Sequence[Item], one_in: int, random: np.random.Generator
) -> tuple[list[Item], list[Item]]:
    """Most of the documents, and the others."""
    *hands, held_out = dealt(items, one_in, random)
    return [item for hand in hands for item in hand], held_out


def enough_for(words: int, items: Iterable[Item]) -> Iterator[Item]:
    """The first documents, until they have this many words."""
    for item in items:
        if words <= 0:
            return
        yield item
        words -= len(item.text.words)


def chains_of(example: Example) -> list[tuple[Span, ...]]:
    return [chain for layer in example.coreference for chain in layer.chains]


def mentions_of(example: Example) -> list[Span]:
    return [span for chain in chains_of(example) for span in chain]


def words_of(example: Example) -> Words:
    return Words.from_sentences(example.words, example.sentences)


def _pairs(text: AnnotatedText) -> Iterator[LabelledPair]:
    """Those of each sentence. A fact holds where the corpus says, or else wherever its entities meet."""
    between_mentions: defaultdict[tuple[Span, Span], set[Directed]] = defaultdict(set)
    for fact, head, tail in text.fact_mentions:
        between_mentions[head, tail].add(directed(fact.label, reversed=False))
        between_mentions[tail, head].add(directed(fact.label, reversed=True))
    between_entities: defaultdict[tuple[int, int], set[Directed]] = defaultdict(set)
    for one, label, other in set(text.facts or ()) - {stated.fact for stated in text.fact_mentions}:
        between_entities[one, other].add(directed(label, reversed=False))
        between_entities[other, one].add(directed(label, reversed=True))

    entity_of = {span: entity for entity, chain in enumerate(text.chains) for span in chain}
    openings = [sentence.start for sentence in text.sentences]
    by_sentence: defaultdict[int, list[Span]] = defaultdict(list)
    for span in sorted(entity_of):
        if span.end <= text.sentences[sentence := bisect_right(openings, span.start) - 1].end:
            by_sentence[sentence].append(span)
    for spans in by_sentence.values():
        for first, second in combinations(spans, 2):
            labels = between_mentions.get((first, second), set())
            labels = labels | between_entities.get((entity_of[first], entity_of[second]), set())
            yield LabelledPair(first, second, frozenset(labels))
