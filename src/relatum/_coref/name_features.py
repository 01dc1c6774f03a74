"""The nodes of the name partition, and the features of their pairs."""

from collections import defaultdict
from collections.abc import Hashable, Iterator
from itertools import combinations, islice

import numpy as np

from relatum._analysis.analysis import Analysis
from relatum._analysis.names import proper_names
from relatum._core.arrays import Bools, Floats, Ints
from relatum._coref.antecedent_features import clash, stated_genders
from relatum._coref.linear import Features
from relatum._coref.mixture import UNSTATED, Mixture
from relatum._coref.namesakes import namesakes
from relatum._names.parsing import Name

NO_NODE = -1

COMMON_WORD = 40
"""A word in more distinct names than this ("of", "University") does not make them worth comparing."""

_MARGIN_LIMIT = 8.0
_LINKS_PER_OUTLIER = 8
"""Names that often meet in a book are now and then linked by mistake, so the strongest few do not count."""
_FREQUENT = 5
"""Two different names with this many mentions each are never joined on the strength of one."""
_CLOSE = 300
"""In words. The encoder doubts any link from further away, having seen few."""
_SURE_TYPE = 0.7
_NO_NAME = Name((), personal=False)


class NameGraph:
    """Identical names form one node, so that cost follows the number of distinct names.

    Nodes are numbered by first mention. With `every_mention`, each other mention is a node too.
    """

    def __init__(self, analysis: Analysis, *, every_mention: bool = False) -> None:
        mentions, links = analysis.mentions, analysis.links
        keys, genders = analysis.lexemes.keys.tolist(), stated_genders(mentions)
        words = [tuple(filter(None, keys[slice(*wording.core)])) for wording in mentions.wordings]
        self.analysis, self.name_of = analysis, proper_names(analysis)
        self._chains = Mixture.of_encoder(analysis).best_antecedents()
        bearers = namesakes(analysis, self.name_of, self._chains)
        nodes: dict[Hashable, int] = {}
        self.node_of = np.full(len(mentions), NO_NODE)
        for index, wording in enumerate(mentions.wordings):
            if wording.form == "name":
                # "Mr Bennet" is not "Mrs Bennet", nor Washington the man Washington the place.
                identity = (words[index], wording.titles, mentions.types[index].argmax(), bearers.get(index))
                self.node_of[index] = nodes.setdefault(identity, len(nodes))
            elif every_mention:
                self.node_of[index] = nodes.setdefault(index, len(nodes))

        members = np.flatnonzero(self.node_of != NO_NODE)
        self.size = len(nodes)
        self.first_mentions = members[np.unique(self.node_of[members], return_index=True)[1]]
        self.forms = mentions.forms[self.first_mentions]
        self.names = [self.name_of.get(index, _NO_NAME) for index in self.first_mentions.tolist()]
        self.bearers = list(map(bearers.get, self.first_mentions.tolist()))
        self._words = [frozenset(words[index]) for index in self.first_mentions]
        self.titled = [bool(mentions.wordings[index].titles) for index in self.first_mentions]
        self._genders = genders[self.first_mentions]
        self.coordinated = np.array(
            [mentions.wordings[index].coordinated for index in self.first_mentions], bool
        )

        counts = np.bincount(self.node_of[members], minlength=self.size)
        nodes_of_members = self.node_of[members]
        shares = 1 / counts[nodes_of_members]

        def averaged(rows: Floats) -> Floats:
            means = np.zeros((self.size, rows.shape[1]))
            np.add.at(means, nodes_of_members, shares[:, None] * rows[members])
            return means

        self.types, self._gender_odds = averaged(mentions.types), averaged(mentions.genders)
        self._person = np.array(analysis.labels.entity_kinds)[self.types.argmax(axis=1)] == "person"
        self._chained = _chained(nodes_of_members, self._chains[members], shares)

        self.frequent = counts >= _FREQUENT
        is_node = self.node_of != NO_NODE
        joins = np.flatnonzero(is_node[links.earlier] & is_node[links.later])
        earlier, later = links.earlier[joins], links.later[joins]

        self._linked = _Pairs(self.size, self.node_of[earlier], self.node_of[later])
        strongest = self._linked.largest
        logs = links.log_probabilities[joins]
        margins = logs - links.new_log_probabilities[later]
        trusted = ~self._outliers(earlier, later, margins)
        margins = margins.clip(-_MARGIN_LIMIT, _MARGIN_LIMIT) / _MARGIN_LIMIT
        self._margins = strongest(np.where(trusted, margins, -1), default=-1)
        self._probabilities = strongest(np.exp(logs) * trusted)
        self._acronyms = strongest(links.features.acronym[joins])
        starts = mentions.phrases.starts
        self._close = strongest(starts[later] - starts[earlier] <= _CLOSE)
        self._nested = strongest(links.features.nested[joins])

    def plausible_pairs(self) -> tuple[Ints, Ints]:
        """The (earlier, later) nodes that have a word in common or any evidence from the encoder."""
        with_word: defaultdict[int, list[int]] = defaultdict(list)
        for node, words in enumerate(self._words):
            for word in words:
                with_word[word].append(node)
        sharing = [
            earlier * self.size + later
            for nodes in with_word.values()
            if len(nodes) <= COMMON_WORD
            for earlier, later in combinations(nodes, 2)
        ]
        sharing += (earlier * self.size + later for earlier, later in self._chained)
        codes = np.concatenate([np.array(sharing, dtype=np.int64), self._linked.codes[self._margins > -1]])
        return np.divmod(np.unique(codes), max(self.size, 1))

    def incompatible(self, earlier: Ints, later: Ints) -> Bools:
        one, other = self._genders[earlier], self._genders[later]
        incompatible: Bools = (one != UNSTATED) & (other != UNSTATED) & (one != other)
        return incompatible

    def are_close(self, earlier: Ints, later: Ints) -> Bools:
        """Whether the encoder has compared mentions of the two that stand near each other."""
        close: Bools = self._close[self._linked.rows(earlier, later)] > 0
        return close

    def are_nested(self, earlier: Ints, later: Ints) -> Bools:
        """Whether a mention of one lies inside a mention of the other."""
        nested: Bools = self._nested[self._linked.rows(earlier, later)] > 0
        return nested

    def have_sure_types(self, *nodes: int) -> bool:
        return bool(self.types[list(nodes)].max(axis=1).min() >= _SURE_TYPE)

    def latest_name_in_chain(self, mention: int) -> int | None:
        """The mention if it is a name, else the last name before it that the encoder's links lead to."""
        chain = self._chains.item(mention)
        in_chain = chain + np.flatnonzero(self._chains[chain : mention + 1] == chain)
        return next((each for each in in_chain[::-1].tolist() if each in self.name_of), None)

    def features(self, earlier: Ints, later: Ints) -> Features:
        rows, pairs = self._linked.rows(earlier, later), zip(earlier.tolist(), later.tolist(), strict=True)
        yield "bias", np.ones(len(earlier))
        yield "link margin", self._margins[rows]
        yield "link probability", self._probabilities[rows]
        yield "chained", np.array([self._chained.get(pair, 0.0) for pair in pairs])
        yield "acronym", self._acronyms[rows]
        yield "nested", self._nested[rows]
        yield "type clash", clash(self.types, earlier, later)
        yield "gender clash", clash(self._gender_odds, earlier, later)
        yield "one coordinated", self.coordinated[earlier] != self.coordinated[later]
        people = self._person[earlier] & self._person[later]
        same, contained, overlapping = (
            np.array(list(self._compare_words(earlier, later)), bool).reshape(-1, 3).T
        )
        yield "same words", same
        yield "person, part of the name", contained & people
        yield "person, different full names", overlapping & people
        yield "thing, part of the name", contained & ~people
        yield "thing, different full names", overlapping & ~people

    def _outliers(self, earlier: Ints, later: Ints, margins: Floats) -> Bools:
        """The links of the few anaphors with the highest scores for joining two frequent names."""
        one, other = np.sort([self.node_of[earlier], self.node_of[later]], axis=0)
        frequent = np.flatnonzero(self.frequent[one] & self.frequent[other] & (one != other))
        # For each pair of nodes, the links by their anaphor, strongest first.
        by_anaphor: defaultdict[tuple[int, int], dict[int, list[int]]] = defaultdict(dict)
        for link in frequent[np.argsort(-margins[frequent], kind="stable")].tolist():
            by_anaphor[one[link], other[link]].setdefault(later[link], []).append(link)
        outliers = np.zeros(len(margins), dtype=bool)
        for (first, second), links in by_anaphor.items():
            unlike = self._words[first].isdisjoint(self._words[second])
            for ignored in islice(links.values(), max(len(links) // _LINKS_PER_OUTLIER, unlike)):
                outliers[ignored] = True
        return outliers

    def _compare_words(self, earlier: Ints, later: Ints) -> Iterator[tuple[bool, bool, bool]]:
        for one, other in zip(earlier.tolist(), later.tolist(), strict=True):
            ours, theirs = self._words[one], self._words[other]
            common = bool(ours & theirs)
            nested = ours <= theirs or theirs <= ours
            yield common and ours == theirs, common and nested and ours != theirs, common and not nested


class _Pairs:
    """A row for each unordered pair of distinct nodes that is given, and a last one for all other pairs."""

    def __init__(self, size: int, one: Ints, other: Ints) -> None:
        self._size, self._distinct = size, one != other
        codes = (np.minimum(one, other) * size + np.maximum(one, other))[self._distinct]
        self.codes = np.unique(np.append(codes, size * size))
        """`earlier * size + later`. The last is above all others, which keeps every search in range."""
        self._given_rows = self.codes.searchsorted(codes)

    def largest(self, values: Floats | Ints | Bools, default: float = 0) -> Floats:
        """By row, from a value for each pair as it was given."""
        largest = np.full(len(self.codes), float(default))
        np.maximum.at(largest, self._given_rows, values[self._distinct].astype(float))
        return largest

    def rows(self, earlier: Ints, later: Ints) -> Ints:
        codes = earlier * self._size + later
        rows = self.codes.searchsorted(codes)
        return np.where(self.codes[rows] == codes, rows, -1)


def _chained(nodes: Ints, chains: Ints, shares: Floats) -> dict[tuple[int, int], float]:
    """How much of two nodes the encoder would link by itself, directly or through other mentions.

    The arrays give each mention's node, its chain, and its share of its node.
    """
    in_chain: defaultdict[int, defaultdict[int, float]] = defaultdict(lambda: defaultdict(float))
    for node, chain, share in zip(nodes.tolist(), chains.tolist(), shares.tolist(), strict=True):
        in_chain[chain][node] += share
    chained: defaultdict[tuple[int, int], float] = defaultdict(float)
    for share_of in in_chain.values():
        for earlier, later in combinations(sorted(share_of), 2):
            chained[earlier, later] += share_of[earlier] * share_of[later]
    return chained
