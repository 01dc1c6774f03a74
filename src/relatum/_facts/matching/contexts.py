"""Where each word of a sentence stands to the two ends of a pair, in terms that every model shares."""

from collections import deque
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from relatum._core.arrays import Floats, Ints
from relatum._core.corpus import ROOT
from relatum._core.document import Span
from relatum._core.predicates import BUILT_IN
from relatum._facts.matching.vectors import UNKNOWN, word_vector, word_vectors
from relatum._facts.referents import Referents
from relatum._facts.tree import Tree
from relatum._network.labels import Role, directed_predicate

KINDS = tuple("person organization place object time event abstract substance animal plant".split())


def _numbered(groups: str) -> dict[str, int]:
    """Anything else is 0. The members of a group are joined by slashes."""
    return {name: number for number, group in enumerate(groups.split(), start=1) for name in group.split("/")}


_ARCS = _numbered(
    """nsubj/csubj/nsubj:outer nsubj:pass obj iobj obl/obl:unmarked obl:agent nmod/nmod:unmarked nmod:poss
    compound amod/nummod appos nmod:desc flat conj acl acl:relcl advcl/parataxis ccomp xcomp case/fixed
    compound:prt/advmod cop aux/aux:pass mark/cc root"""
)
_TAGS = _numbered("NN NNS NNP/NNPS JJ/JJR/JJS VB/VBP VBZ VBD VBG VBN IN/TO/RP PRP/PRP$/WP/WDT/WP$ CD RB POS")
_PREPOSITIONS = _numbered("of by to/into from in/at on with for as against under after")
_SIDE_BY_SIDE = frozenset({"appos", "conj", "flat", "nmod:desc"})
_RANKS = (100, 400, 1600, 6400)
_OFFSETS = (-8, -3, -1, 0, 1, 2, 4, 9)
_FAR = 6
_JUNCTIONS = 3
"""A word joins the path at the subject, at the object, or in between."""
_LEAST_EVENT = 0.3

_ARC_COUNT = 2 * (max(_ARCS.values()) + 1)
_OF_A_WORD = (max(_TAGS.values()) + 1, _ARC_COUNT // 2, len(_RANKS) + 2, 8)
_MARKER_COUNT = 2 * (max(_PREPOSITIONS.values()) + 1)
_OF_AN_END = (_FAR + 1, _ARC_COUNT, _ARC_COUNT, _MARKER_COUNT, len(Role) + 1, len(_OFFSETS) + 1, 3)
_OF_A_PAIR = (_JUNCTIONS * _FAR, 2, _FAR + 1)
FEATURE_SIZES = (*_OF_A_WORD, *_OF_AN_END, *_OF_AN_END, *_OF_A_PAIR)
"""How many values each of a word's features has."""
_OFF_PATH = len(FEATURE_SIZES) - len(_OF_A_PAIR)


class End(NamedTuple):
    head: int
    core: Span
    kinds: Sequence[float]
    """The probability of each of `KINDS`."""


class Contexts(NamedTuple):
    """Some ordered pairs of one sentence, with its words but for articles and punctuation."""

    words: Ints
    vectors: Floats
    """(words, width)"""
    features: Ints
    """(pairs, words, FEATURE_SIZES)"""
    kinds: Floats
    """(pairs, 2, KINDS)"""
    built_in: Floats
    """(pairs, 2, BUILT_IN): the probability of each predicate, as the pair stands and reversed."""

    def off_path(self, pair: int) -> Ints:
        """The arcs from each word to the path between the ends."""
        return self.features[pair, :, _OFF_PATH] // _JUNCTIONS


class _Route(NamedTuple):
    """The way through the parse from an end to a word. Lists and appositions add no step."""

    arcs: int = 0
    steps: int = 0
    first: int = 0
    last: int = 0
    preposition: int = 0


class ContextReader:
    def __init__(self, referents: Referents) -> None:
        self._referents, self._tree, self.scores = referents, referents.tree, referents.scores

    def end(self, mention: int) -> End:
        referents = self._referents
        kinds = [referents.kinds(mention).get(kind, 0.0) for kind in KINDS]
        return End(referents.heads[mention], referents.analysis.mentions.wordings[mention].core, kinds)

    def read(self, pairs: Sequence[tuple[End, End]]) -> Contexts:
        """Each pair is a subject and an object, and all share a sentence."""
        tree, ends = self._tree, {end.head: end for pair in pairs for end in pair}
        sentence = range(*self._referents.analysis.parse.sentence_around(pairs[0][0].head))
        words = [word for word in sentence if word in ends or tree.dependencies[word] not in ("punct", "det")]
        roles = self._roles(sentence)
        roots = [word for word in sentence if tree.governors[word] == ROOT]
        routes = {head: self._routes(head, roots) for head in ends}
        of_ends = np.array(
            [self._of_end(end, words, routes[head], roles) for head, end in ends.items()], dtype=np.uint8
        )
        arcs = np.array([[routes[head][word].arcs for word in words] for head in ends])
        rows = np.array([[list(ends).index(end.head) for end in pair] for pair in pairs])
        heads = np.array(list(ends))[rows]
        apart = np.array([routes[one][other][:2] for one, other in heads.tolist()])
        of_words = self._of_words(words)
        features = (
            np.broadcast_to(of_words, (len(pairs), *of_words.shape)),
            of_ends[rows[:, 0]],
            of_ends[rows[:, 1]],
            _of_pairs(np.array(words), heads, arcs[rows], apart),
        )
        return Contexts(
            np.array(words),
            np.array([word_vector(tree.forms[word], tree.tags[word]) for word in words]),
            np.concatenate(features, axis=2, dtype=np.uint8, casting="unsafe"),
            np.array([[end.kinds for end in pair] for pair in pairs], dtype=np.float32),
            self._built_in(heads),
        )

    def _of_words(self, words: Sequence[int]) -> Ints:
        tree = self._tree
        ranks = word_vectors().ranks([tree.forms[word] for word in words])

        def clause(word: int) -> int:
            helpers = (("nsubj", "nsubj:pass"), ("aux:pass", "obl:agent"), ("cop",))
            return sum(bool(tree.children(word, *each)) << bit for bit, each in enumerate(helpers))

        return np.column_stack(
            [
                [_TAGS.get(tree.tags[word], 0) for word in words],
                [_ARCS.get(tree.dependencies[word], 0) for word in words],
                np.where(ranks == UNKNOWN, len(_RANKS) + 1, np.searchsorted(_RANKS, ranks)),
                list(map(clause, words)),
            ]
        )

    def _of_end(
        self, end: End, words: Sequence[int], routes: dict[int, _Route], roles: dict[tuple[int, int], int]
    ) -> list[tuple[int, ...]]:
        phrase = phrase_of(self._tree, end.head)
        offsets = np.searchsorted(_OFFSETS, np.subtract(words, end.head), side="right").tolist()
        return [
            (
                min(routes[word].steps, _FAR),
                *routes[word][2:],
                roles.get((word, phrase), roles.get((word, ROOT), len(Role))),
                offset,
                (end.core.start <= word < end.core.end) + (word == end.head),
            )
            for word, offset in zip(words, offsets, strict=True)
        ]

    def _routes(self, head: int, roots: Sequence[int]) -> dict[int, _Route]:
        """A parse may have several roots, which then count as neighbours."""
        tree, routes, waiting = self._tree, {head: _Route()}, deque([head])
        while waiting:
            word = waiting.popleft()
            above = roots if tree.governors[word] == ROOT else [tree.governors[word]]
            for other in (*above, *tree.children(word)):
                if other not in routes:
                    routes[other] = self._extended(routes[word], word, other)
                    waiting.append(other)
        return routes

    def _extended(self, route: _Route, word: int, other: int) -> _Route:
        tree = self._tree
        is_up = tree.governors[word] == other
        dependent = word if is_up else other
        arc = 2 * _ARCS.get(tree.dependencies[dependent], 0) + is_up
        if _is_beside(tree, dependent):
            return _Route(route.arcs + 1, *(route[1:] if route.steps else (0, arc, arc)))
        preposition = 2 * _PREPOSITIONS.get(tree.preposition(dependent) or "", 0) + is_up
        return _Route(route.arcs + 1, route.steps + 1, route.first if route.steps else arc, arc, preposition)

    def _roles(self, sentence: range) -> dict[tuple[int, int], int]:
        """By event and phrase. Under `ROOT`, each event has the role of any other phrase."""
        events = [word for word in sentence if self._referents.events.probabilities[word] >= _LEAST_EVENT]
        roles: dict[tuple[int, int], int] = {}
        for event, table in zip(events, self.scores.roles(np.array(events, int)), strict=True):
            likeliest = table.argmax(axis=1)
            roles[event, ROOT] = Role.NONE
            for row in np.flatnonzero(likeliest)[::-1].tolist():
                roles[event, phrase_of(self._tree, sentence[row])] = likeliest.item(row)
        return roles

    def _built_in(self, heads: Ints) -> Floats:
        scores = self.scores
        unordered, rows = np.unique(np.sort(heads), axis=0, return_inverse=True)
        both_ways = expit(scores.predicates(scores.pairs(*unordered.T)))[:, self._columns][rows]
        both_ways[heads[:, 0] == heads[:, 1]] = 0
        is_reversed = (heads[:, 0] > heads[:, 1])[:, None, None]
        return np.asarray(np.where(is_reversed, both_ways[:, ::-1], both_ways), dtype=np.float32)

    @cached_property
    def _columns(self) -> Ints:
        classes = self._referents.analysis.labels.predicate_classes
        return np.array(
            [
                [classes.index(directed_predicate(name, reversed=way)) for name in BUILT_IN]
                for way in (False, True)
            ]
        )


def phrase_of(tree: Tree, word: int) -> int:
    """The same for all the members of a list or an apposition, and for a relative pronoun of theirs."""
    word = tree.antecedent(word)
    while _is_beside(tree, word):
        word = tree.governors[word]
    return word


def _is_beside(tree: Tree, word: int) -> bool:
    governor = tree.governors[word]
    return (
        tree.dependencies[word] in _SIDE_BY_SIDE
        and governor != ROOT
        and not (tree.is_verb(word) or tree.is_verb(governor))
    )


def _of_pairs(words: Ints, heads: Ints, arcs: Ints, apart: Ints) -> Ints:
    """`arcs` (pairs, 2, words) lead from each end to each word, and `apart` has those between the ends."""
    off_path = (arcs.sum(axis=1) - apart[:, :1]) // 2
    nearest = np.where(arcs[:, 0] == off_path, 0, np.where(arcs[:, 1] == off_path, 1, 2))
    is_between = (heads.min(axis=1, keepdims=True) < words) & (words < heads.max(axis=1, keepdims=True))
    steps = np.broadcast_to(apart[:, 1:].clip(max=_FAR), off_path.shape)
    return np.stack([_JUNCTIONS * off_path.clip(max=_FAR - 1) + nearest, is_between, steps], axis=2)
