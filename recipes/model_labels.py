"""The model-labelled chains and relations that `data/` holds for other corpora's text."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache
from hashlib import blake2b
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from relatum._core.corpus import Chain, Triple
from relatum._core.document import Span
from relatum._training.examples import Coreference, Example

UNDECIDED = "?"
"""In place of the label of a pair that must not be trained on."""

_FOLDER = Path(__file__).parent / "data"


class TextLabels(NamedTuple):
    chains: tuple[Chain, ...]
    facts: tuple[Triple, ...]


def key_of(words: Iterable[str]) -> str:
    """Names a text without quoting it. Word breaks count, for labels that are given by word."""
    return blake2b(" ".join(words).encode(), digest_size=6).hexdigest()


def unspaced_key_of(words: Iterable[str]) -> str:
    """The same wherever the words break, for labels that are given by character."""
    return key_of(["".join(words)])


def rows(folder: str) -> Iterator[list[str]]:
    for path in sorted((_FOLDER / folder).glob("*.tsv")):
        yield from (line.split("\t") for line in path.read_text(encoding="utf-8").splitlines())


def statements(column: str) -> list[list[str]]:
    """[label, head, tail] for each relation."""
    return [statement.split() for statement in column.split(";") if statement != "-"]


@cache
def labels_in(folder: str) -> dict[str, TextLabels]:
    """By the key of their text."""
    return {
        key: TextLabels(
            tuple(
                tuple(Span(*map(int, span.split("-"))) for span in chain.split(","))
                for chain in chains.split()
            ),
            tuple(Triple(int(head), label, int(tail)) for label, head, tail in statements(facts)),
        )
        for key, chains, facts in rows(folder)
    }


def with_model_chains(example: Example) -> Example:
    """Their mentions are a detector's, so they teach only links."""
    if labels := labels_in("wikipedia-chains").get(unspaced_key_of(example.words)):
        chains = _in_words(labels.chains, example.words)
        return replace(example, coreference=(Coreference("gum", chains, exhaustive=False),))
    return example


def _in_words(chains: Iterable[Chain], words: Iterable[str]) -> tuple[Chain, ...]:
    """From spans of the unspaced text. Mentions that widen to the same words stay in the first chain only."""
    word_at = [index for index, word in enumerate(words) for _ in word]
    chain_of: dict[Span, int] = {}
    for number, chain in enumerate(chains):
        for start, end in chain:
            chain_of.setdefault(Span(word_at[start], word_at[end - 1] + 1), number)
    return tuple(tuple(spans) for _, spans in groupby(chain_of, key=chain_of.__getitem__))
