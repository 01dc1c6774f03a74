"""MUC, B-cubed, CEAF, BLANC and LEA, for predicted mentions.

The definitions are those of the reference scorer (Pradhan et al. 2014), and of Moosavi and Strube
(2016) for LEA. Each is a function of the entities' sizes and their table of shared mentions.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from typing import NamedTuple, Self, TypeVar

import numpy as np
import scipy  # which loads the slow scipy.optimize only on first use

from relatum._core.arrays import Floats
from relatum._core.document import Span
from relatum._evaluation.metrics.counts import Counts, Mean, Score

M = TypeVar("M", bound=Hashable)


class _Table(NamedTuple):
    shared: Floats
    """(key entities, response entities)"""
    key_sizes: Floats
    response_sizes: Floats

    @classmethod
    def of(cls, key: Sequence[Sequence[M]], response: Sequence[Sequence[M]]) -> Self:
        entity_of = {mention: entity for entity, chain in enumerate(response) for mention in chain}
        shared = np.zeros((len(key), len(response)))
        for entity, chain in enumerate(key):
            for mention in chain:
                if mention in entity_of:
                    shared[entity, entity_of[mention]] += 1
        return cls(
            shared, *(np.array([len(chain) for chain in side], dtype=float) for side in (key, response))
        )


class CoreferenceScorer:
    """Accumulates the scores of documents. No mention may occur twice on one side: see `distinct_chains`."""

    def __init__(self) -> None:
        self._totals: defaultdict[str, Counts] = defaultdict(Counts)

    def add(self, key: Iterable[Sequence[M]], response: Iterable[Sequence[M]]) -> None:
        table = _Table.of(list(key), list(response))
        for name, metric in _METRICS.items():
            self._totals[name] += metric(table)

    def scores(self) -> dict[str, Score]:
        totals = self._totals
        # BLANC leaves out a kind of link that the key does not have.
        links = tuple(totals[kind] for kind in ("links", "non_links") if totals[kind].expected)
        return {
            **{name: totals[name] for name in ("mentions", "muc", "bcub", "ceafm", "ceafe")},
            "blanc": Mean(links),
            "lea": totals["lea"],
            "conll": Mean((totals["muc"], totals["bcub"], totals["ceafe"])),
        }


def distinct_chains(chains: Iterable[Iterable[M]], *, singletons: bool) -> list[list[M]]:
    """As in the reference scorer, a repeated mention stays only in the first entity that has it."""
    seen: set[M] = set()
    kept = []
    for chain in chains:
        mentions = [mention for mention in dict.fromkeys(chain) if mention not in seen]
        seen.update(mentions)
        if len(mentions) >= (1 if singletons else 2):
            kept.append(mentions)
    return kept


def match_heads(key: Mapping[Span, int], response: Mapping[Span, int]) -> dict[Span, Span]:
    """Pair response mentions one to one with key mentions of the same head, given each side's heads.

    Equal spans always pair. Where several mentions share a head, the pairing covers the key mentions'
    words as fully as it can.
    """
    matched = {span: span for span in response if span in key}
    by_head: defaultdict[int, tuple[list[Span], list[Span]]] = defaultdict(lambda: ([], []))
    for side, heads in enumerate((key, response)):
        for span, head in heads.items():
            if span not in matched:
                by_head[head][side].append(span)
    for keys, responses in by_head.values():
        if keys and responses:
            cover = [
                [(min(k.end, r.end) - max(k.start, r.start)) / (k.end - k.start) for r in responses]
                for k in keys
            ]
            for row, column in zip(*scipy.optimize.linear_sum_assignment(cover, maximize=True), strict=True):
                matched[responses[column]] = keys[row]
    return matched


def _pairs(sizes: Floats) -> Floats:
    return sizes * (sizes - 1) / 2


def _mentions(table: _Table) -> Counts:
    return Counts.of_matches(table.shared.sum(), table.key_sizes.sum(), table.response_sizes.sum())


def _muc(table: _Table) -> Counts:
    common = (table.shared - 1).clip(min=0).sum()
    return Counts.of_matches(common, (table.key_sizes - 1).sum(), (table.response_sizes - 1).sum())


def _b_cubed(table: _Table) -> Counts:
    squares = table.shared**2
    return Counts(
        (squares.sum(axis=1) / table.key_sizes).sum(),
        table.key_sizes.sum(),
        (squares.sum(axis=0) / table.response_sizes).sum(),
        table.response_sizes.sum(),
    )


def _best_alignment(similarity: Floats) -> float:
    return float(similarity[scipy.optimize.linear_sum_assignment(similarity, maximize=True)].sum())


def _ceaf_m(table: _Table) -> Counts:
    return Counts.of_matches(_best_alignment(table.shared), table.key_sizes.sum(), table.response_sizes.sum())


def _ceaf_e(table: _Table) -> Counts:
    dice = 2 * table.shared / np.add.outer(table.key_sizes, table.response_sizes)
    return Counts.of_matches(_best_alignment(dice), len(table.key_sizes), len(table.response_sizes))


def _links(table: _Table) -> Counts:
    return Counts.of_matches(*(_pairs(sizes).sum() for sizes in table))


def _non_links(table: _Table) -> Counts:
    def apart(sizes: Floats) -> float:
        return float(_pairs(sizes.sum()) - _pairs(sizes).sum())

    # Pairs of common mentions that neither side links, by inclusion and exclusion.
    common = apart(table.shared.sum(axis=0)) + apart(table.shared.sum(axis=1)) - apart(table.shared)
    return Counts.of_matches(common, apart(table.key_sizes), apart(table.response_sizes))


def _lea(table: _Table) -> Counts:
    # A singleton has one link, to itself, which only another singleton shares.
    self_links = table.shared * np.outer(table.key_sizes == 1, table.response_sizes == 1)
    links = _pairs(table.shared) + self_links

    def resolved(sizes: Floats, axis: int) -> float:
        return float((sizes * links.sum(axis=axis) / _pairs(sizes).clip(min=1)).sum())

    return Counts(
        resolved(table.key_sizes, axis=1),
        table.key_sizes.sum(),
        resolved(table.response_sizes, axis=0),
        table.response_sizes.sum(),
    )


_METRICS: Mapping[str, Callable[[_Table], Counts]] = {
    "mentions": _mentions,
    "muc": _muc,
    "bcub": _b_cubed,
    "ceafm": _ceaf_m,
    "ceafe": _ceaf_e,
    "links": _links,
    "non_links": _non_links,
    "lea": _lea,
}
