"""Limits on the learned scores of the name partition.

The encoder links two names that merely stand in like sentences, and a sum over pairs lets "Bennet" pull Jane
Bennet and Lydia Bennet together. So two different names attract each other only on evidence: one is a variant
of the other, or the text says that they have one bearer.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from functools import cached_property
from itertools import combinations

import numpy as np

from relatum._analysis.names import mention_kinds
from relatum._core.arrays import Floats, Ints
from relatum._coref.aliases import Alias
from relatum._coref.disjoint import names_in_one_clause
from relatum._coref.name_features import COMMON_WORD, NameGraph
from relatum._coref.partition import APART
from relatum._names.matching import (
    Match,
    are_marked_apart,
    content_words,
    is_acronym_of,
    is_slip,
    match,
    undoubled,
)
from relatum._names.parsing import Name
from relatum._names.vocabulary import BODIES, STATES

_KNOWN = 1e6
"""The score of two names in one row of the user's table."""
_STATED = 30.0
"""The score of an alias that the text states. It outweighs the doubts about a few variants of each."""
_UNAMBIGUOUS = 3.0
"""The score of a name and the only longer one that it can be short for."""
_SAME_FULL_NAME = 10.0
"""With or without a title or a doubled letter. It outweighs the doubts about the short forms of each."""
_SAME_THING = 1.0
_PLACING = ("at", "from", "in", "near", "to")
_WELL_KNOWN = 4
"""So many names must hold a word of a misspelt one, which occurs once."""

_Pair = tuple[int, int]
"""An earlier node and a later one."""


class NameConstraints:
    def __init__(self, graph: NameGraph, aliases: list[Alias], keys: Mapping[int, str]) -> None:
        """`keys` are the user's, by mention."""
        self._graph, self._names = graph, graph.names
        self._kinds: list[str] = mention_kinds(graph.analysis)[graph.first_mentions].tolist()
        self._words = [frozenset(content_words(name)) for name in self._names]
        self._keys = list(map(keys.get, graph.first_mentions.tolist()))
        self._least_scores = dict(self._stated(aliases))
        stated = [pair for pair, least in self._least_scores.items() if least > 0]
        self._aliased_words = {frozenset(self._names[node].words for node in pair) for pair in stated}
        self._aliased = {node for pair in stated for node in pair}

    def plausible_pairs(self) -> tuple[Ints, Ints]:
        """The graph's, and the pairs that only a constraint makes attractive."""
        blocks: defaultdict[object, list[int]] = defaultdict(list)
        for node, name in enumerate(self._names):
            blocks[undoubled(name)].append(node)
        pairs = [pair for nodes in blocks.values() for pair in combinations(nodes, 2)]
        first_with_key: dict[str, int] = {}
        pairs += [(first_with_key.setdefault(key, node), node) for node, key in enumerate(self._keys) if key]
        pairs += [*self._least_scores, *self._unambiguous, *self._misspelt]
        earlier, later = np.hstack([np.array(pairs, int).reshape(-1, 2).T, self._graph.plausible_pairs()])
        codes = np.unique((earlier * self._graph.size + later)[earlier != later])
        return np.divmod(codes, max(self._graph.size, 1))

    def apply(self, earlier: Ints, later: Ints, scores: Floats) -> Floats:
        scores = np.where(self._graph.incompatible(earlier, later), APART, scores)
        close, nested = self._graph.are_close(earlier, later), self._graph.are_nested(earlier, later)
        rows = (each.tolist() for each in (earlier, later, scores, close, nested))
        return np.array(list(map(self._score, *rows)), dtype=float)

    def _score(self, earlier: int, later: int, score: float, close: bool, nested: bool) -> float:
        if self._keys[earlier] and self._keys[later]:
            return _KNOWN if self._keys[earlier] == self._keys[later] else APART
        one, other = self._names[earlier], self._names[later]
        if score == APART or self._are_namesakes(earlier, later):
            return APART
        if (least := self._least_scores.get((earlier, later))) is not None:
            return max(score, least)
        if (earlier, later) in self._in_one_clause:
            return APART
        if (earlier, later) in self._misspelt:
            return max(score, _SAME_FULL_NAME)
        found = match(one, other)
        if found == Match.PART and self._is_named_after(earlier, later, nested=nested):
            return APART
        if found >= Match.VARIANT:
            if one.country and other.country:
                return max(score, _UNAMBIGUOUS)
            # "Mrs. Charles Voss" is his wife.
            if (
                one.personal
                and len(one.words) > 1
                and undoubled(one) == undoubled(other)
                and "mrs" not in one.titles + other.titles
            ):
                return max(score, _SAME_FULL_NAME)
            if close and _differ_by_a_nickname(one, other):
                return score + _UNAMBIGUOUS
            # The type of a thing with an unfamiliar name wavers. A town and its club are two things.
            kinds = {self._kinds[earlier], self._kinds[later]}
            if found == Match.SAME and "person" not in kinds and kinds != {"place", "organization"}:
                return max(score, _SAME_THING)
            # Far apart, the encoder has no opinion. Close by, it may know of another bearer.
            if (earlier, later) in self._unambiguous:
                return score + _UNAMBIGUOUS if close and one.personal else max(score, _UNAMBIGUOUS)
            return score
        if (
            one.suffix == other.suffix
            and not are_marked_apart(one, other)
            and self._are_parts_of_one_name(earlier, later)
        ):
            return 0.0 if one.personal and other.personal else min(score, 0.0)
        full_names = one.personal and other.personal and len(one.words) > 1 and len(other.words) > 1
        is_aliased = not self._aliased.isdisjoint((earlier, later))
        if full_names and is_aliased and one.words[0] == other.words[0] and not are_marked_apart(one, other):
            return 0.0  # "Ada Voss ... Voss, born Ada Pryce"
        if frozenset((one.words, other.words)) in self._aliased_words:
            return 0.0  # the same names, of which one has been given another type
        if found == Match.CONFLICT or (full_names and not is_aliased):
            return APART
        return min(score, 0.0)

    def _are_namesakes(self, earlier: int, later: int) -> bool:
        bearers, kinds = self._graph.bearers, {self._kinds[earlier], self._kinds[later]}
        return self._names[earlier].words == self._names[later].words and (
            len({bearers[earlier], bearers[later]} - {None}) > 1
            or (kinds == {"person", "place"} and all(map(self._has_sure_kind, (earlier, later))))
        )

    def _has_sure_kind(self, node: int) -> bool:
        """A preposition confirms a doubtful place: "to Florence"."""
        analysis = self._graph.analysis
        start = analysis.mentions.phrases.starts.item(self._graph.first_mentions[node])
        is_placed = start > 0 and analysis.words.forms[start - 1].lower() in _PLACING
        return self._graph.have_sure_types(node) or (is_placed and self._kinds[node] == "place")

    def _is_named_after(self, earlier: int, later: int, *, nested: bool) -> bool:
        """Whether the longer name holds the shorter as that of something else: "Ana and Tom", "Dorn Bay"."""
        graph = self._graph
        if graph.coordinated[earlier] != graph.coordinated[later]:
            return True
        short, long = sorted((earlier, later), key=lambda node: len(self._words[node]))
        if self._names[short].personal or self._words[short] == self._words[long]:
            return False
        if self._names[short].country:
            return self._words[long].isdisjoint(STATES)
        if nested or (self._words[long] & BODIES and self._words[short].isdisjoint(BODIES)):
            return True
        if self._kinds[short] != "place":
            return False
        # A place is shortened only after it has been named in full.
        return short == earlier if self._kinds[long] == "place" else graph.have_sure_types(short, long)

    def _are_parts_of_one_name(self, earlier: int, later: int) -> bool:
        """As "Jane" and "Bennet" are, where the text has "Jane Bennet"."""
        both = self._words[earlier] | self._words[later]
        return any(both <= self._words[node] for node in self._with_word.get(min(both, default=""), ()))

    def _stated(self, aliases: list[Alias]) -> Iterator[tuple[_Pair, float]]:
        """The least score of each pair that the text relates, in rising order."""
        graph = self._graph
        for bearer, name, explicit in sorted(aliases, key=lambda alias: alias.explicit):
            # "He was known as Mark Twain" is only as sure as "he".
            antecedent = graph.latest_name_in_chain(bearer)
            if antecedent is not None:
                one, other = sorted(graph.node_of[[antecedent, name]].tolist())
                if explicit and not (graph.frequent[one] and graph.frequent[other]):
                    yield (one, other), _STATED if antecedent == bearer else _UNAMBIGUOUS
                elif explicit or antecedent == bearer:
                    yield (one, other), -np.inf

    @cached_property
    def _in_one_clause(self) -> set[_Pair]:
        """As in "Ford founded Ford Motor". Between frequent names, one such clause is a parser's mistake."""
        graph = self._graph
        pairs = (sorted(graph.node_of[list(pair)].tolist()) for pair in names_in_one_clause(graph.analysis))
        return {(one, other) for one, other in pairs if not (graph.frequent[one] or graph.frequent[other])}

    @cached_property
    def _misspelt(self) -> set[_Pair]:
        """As "Angla Merkel" is, in a text about Angela Merkel."""
        names, uses = self._names, Counter(name.words for name in self._graph.name_of.values())
        words = Counter(word for name in self._graph.name_of.values() for word in name.words)
        return {
            (earlier, later)
            for word, nodes in self._with_word.items()
            if words[word] >= _WELL_KNOWN
            for earlier, later in combinations(nodes, 2)
            if 1 in (uses[names[earlier].words], uses[names[later].words])
            and is_slip(names[earlier], names[later])
        }

    @cached_property
    def _with_word(self) -> dict[str, list[int]]:
        nodes: defaultdict[str, list[int]] = defaultdict(list)
        for node in np.flatnonzero(~self._graph.coordinated).tolist():
            for word in self._words[node] if len(self._words[node]) > 1 else ():
                nodes[word].append(node)
        return {word: each for word, each in nodes.items() if len(each) <= COMMON_WORD}

    @cached_property
    def _unambiguous(self) -> set[_Pair]:
        """The pairs of a person's single name, or an acronym, with the only name that it can stand for."""
        pairs = set()
        for node, name in enumerate(self._names):
            longer = self._expansions(node)
            if len({self._words[each] for each in longer}) == 1:
                pairs |= {(each, node) for each in longer if each < node}
                pairs |= {(node, each) for each in longer if each > node and name.acronym}
        return pairs

    def _expansions(self, node: int) -> list[int]:
        names, name = self._names, self._names[node]
        if name.acronym and not name.country:
            return [each for each in self._with_initial[name.acronym[0]] if is_acronym_of(name, names[each])]
        if name.personal and len(name.words) == 1 and not self._graph.titled[node]:
            return [each for each in self._with_word.get(name.words[0], ()) if names[each].personal]
        return []

    @cached_property
    def _with_initial(self) -> defaultdict[str, list[int]]:
        nodes: defaultdict[str, list[int]] = defaultdict(list)
        for node, name in enumerate(self._names):
            if len(name.words) > 1 and not name.personal and not self._graph.coordinated[node]:
                nodes[name.words[0][0]].append(node)
        return nodes


def _differ_by_a_nickname(one: Name, other: Name) -> bool:
    """Of two variants: "Robert Amsel" and "Bob Amsel", but not "R. Amsel"."""
    are_full = all(name.personal and len(name.words) > 1 and len(name.words[0]) > 1 for name in (one, other))
    return are_full and one.words[0] != other.words[0] and one.words[1:] == other.words[1:]
