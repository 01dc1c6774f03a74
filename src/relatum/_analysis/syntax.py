"""Sentences and dependency trees."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from relatum._core.arrays import Bools, Floats, Ints, Strings, is_among
from relatum._core.corpus import ROOT
from relatum._core.document import Span

_OF_FUNCTION_WORDS = ("aux", "aux:pass", "case", "cc", "cop", "det", "mark", "punct")


@dataclass(frozen=True)
class Parse:
    """The syntax of a text, one value per word in each array."""

    opens_sentence: Bools
    tags: Strings
    governors: Ints
    dependencies: Strings

    @cached_property
    def sentence_of(self) -> Ints:
        return np.asarray(self.opens_sentence.cumsum() - 1)

    @cached_property
    def sentence_bounds(self) -> Ints:
        """Sentence `s` holds the words from `sentence_bounds[s]` to `sentence_bounds[s + 1]`."""
        return np.append(np.flatnonzero(self.opens_sentence), len(self.tags))

    @cached_property
    def proper(self) -> Bools:
        return is_among(self.tags, ("NNP", "NNPS"))

    @cached_property
    def nominal(self) -> Bools:
        return self.proper | is_among(self.tags, ("NN", "NNS", "PRP"))

    @cached_property
    def predicates(self) -> Bools:
        """Words such as "nurse" in "she is a nurse" and "she became a nurse"."""
        predicates: Bools = self.dependencies == "xcomp"
        predicates[self.governors[(self.dependencies == "cop") & (self.governors != ROOT)]] = True
        return predicates

    @cached_property
    def content_words(self) -> Bools:
        """Those that can head a phrase."""
        return ~is_among(self.dependencies, _OF_FUNCTION_WORDS)

    def sentence_around(self, word: int) -> Span:
        sentence = self.sentence_of.item(word)
        return Span(self.sentence_bounds.item(sentence), self.sentence_bounds.item(sentence + 1))

    def ancestry(self, word: int) -> list[int]:
        """The word, its governor, and so on up to the root."""
        path = []
        while word != ROOT:
            path.append(word)
            word = self.governors.item(word)
        return path


def best_tree(scores: Floats) -> Ints:
    """Each word's governor in the highest-scoring tree, in which several words may hang from the root.

    `scores[d, g]` is the score of `g` governing `d`; the diagonal scores `d` as a root.
    """
    size = len(scores)
    graph = np.full((size + 1, size + 1), -np.inf)
    graph[:size, :size] = scores
    graph[:size, size] = scores.diagonal()
    np.fill_diagonal(graph, -np.inf)
    governors = _arborescence(graph)[:size]
    return np.where(governors == size, ROOT, governors)


def _arborescence(graph: Floats) -> Ints:
    """Chu-Liu-Edmonds. The last node is the root, and its own entry in the result means nothing."""
    governors: Ints = graph.argmax(axis=1)
    cycle = np.array(_find_cycle(governors.tolist()), dtype=int)
    if not len(cycle):
        return governors
    rest = np.delete(np.arange(len(graph)), cycle)
    # Contract the cycle to node 0. An arc into it replaces one of the cycle's own.
    entering = graph[np.ix_(cycle, rest)] - graph[cycle, governors[cycle]][:, None]
    leaving = graph[np.ix_(rest, cycle)]
    contracted = np.full((len(rest) + 1, len(rest) + 1), -np.inf)
    contracted[0, 1:] = entering.max(axis=0)
    contracted[1:, 0] = leaving.max(axis=1)
    contracted[1:, 1:] = graph[np.ix_(rest, rest)]
    chosen = _arborescence(contracted) - 1
    governors[rest] = np.where(chosen[1:] < 0, np.take(cycle, leaving.argmax(axis=1)), rest[chosen[1:]])
    governors[cycle[entering[:, chosen[0]].argmax()]] = rest[chosen[0]]
    return governors


def _find_cycle(governors: list[int]) -> list[int]:
    rooted = {len(governors) - 1}
    for node in range(len(governors)):
        path: list[int] = []
        while node not in rooted:
            if node in path:
                return path[path.index(node) :]
            path.append(node)
            node = governors[node]
        rooted.update(path)
    return []
