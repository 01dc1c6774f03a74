"""Re-DocRED's labels, which are of a whole document, as labels of its sentences."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import product
from typing import Any

from recipes.cues import cues_in
from recipes.fact_labels import fact_pair, fact_pairs, narrowed, within
from recipes.wikidata import reading_of
from relatum._core.corpus import Chain
from relatum._core.document import Span
from relatum._training.examples import Example, FactPair

_CHECKED = frozenset(
    "works_for founded member_of studied_at plays_for spouse_of parent_of sibling_of born_in died_in "
    "citizen_of based_in located_in capital_of subsidiary_of".split()
)
_ONE_IN_ACROSS_SENTENCES = 5

Properties = Mapping[tuple[int, int], Mapping[str, Sequence[int]]]
"""By subject and object: each property, with the sentences that are its evidence."""


def with_docred_facts(
    example: Example,
    sentences: Mapping[int, Span],
    mentions: Sequence[Chain],
    labels: Sequence[Mapping[str, Any]],
) -> Example:
    """A label counts as stated in a sentence that is its whole evidence, and elsewhere as unknown."""
    properties: defaultdict[tuple[int, int], dict[str, Sequence[int]]] = defaultdict(dict)
    for label in labels:
        properties[label["h"], label["t"]][label["r"]] = label["evidence"]
    chains = [each for each in enumerate(mentions) if example.types.get(each[1][0]) not in ("time", "number")]
    pairs: list[FactPair] = []
    for number, sentence in sentences.items():
        facts = [
            (subject, reading_of(name) if evidence == [number] else reading_of(name).unsure(), obj)
            for (subject, obj), held in properties.items()
            for name, evidence in held.items()
        ]
        pairs += fact_pairs(example.words, sentence, chains, facts, _CHECKED)
        if following := sentences.get(number + 1):
            unrelated = _unrelated(example, sentence, following, chains, properties)
            pairs += list(unrelated)[::_ONE_IN_ACROSS_SENTENCES]
    typed = tuple(narrowed(pair, example.types) for pair in pairs)
    return replace(example, fact_pairs=typed)


def _unrelated(
    example: Example, first: Span, second: Span, chains: Sequence[tuple[int, Chain]], properties: Properties
) -> Iterator[FactPair]:
    """Mentions in neighbouring sentences, of entities that the whole document does not relate."""
    cues = cues_in(example.words[first.start : second.end])
    before, after = (
        [(entity, span) for entity, chain in chains for span in within(each, chain)]
        for each in (first, second)
    )
    for (entity, one), (other_entity, other) in product(before, after):
        is_related = (entity, other_entity) in properties or (other_entity, entity) in properties
        if not is_related and (pair := fact_pair(one, other, (), cues, _CHECKED)):
            yield pair
