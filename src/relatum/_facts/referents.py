"""What the mentions of a text refer to, as far as facts need to know."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from functools import cached_property
from itertools import chain
from types import MappingProxyType
from typing import Self

import numpy as np

from relatum._analysis.analysis import Analysis
from relatum._analysis.fact_scores import EventScores, FactScores
from relatum._analysis.speakers import NOBODY
from relatum._core.arrays import Floats
from relatum._coref.confidence import anchor_of
from relatum._facts.candidates import arguments
from relatum._facts.tree import Tree
from relatum._names.vocabulary import OFFICES

ACTORS = frozenset({"person", "organization", "place"})
_PARTS_OF_NAMES = frozenset({"co", "ex", "the"})
_PARTS_OF_TITLES = OFFICES | {"acting", "first", "foreign", "interim", "prime", "vice"}
"""The name tagger can take one of these for a name of its own."""
_MINISTERS = frozenset({"minister", "ministers", "secretary", "undersecretary"})
_PORTFOLIOS = frozenset(
    """affairs agriculture arts business commerce communications culture defence defense development economy
    education employment energy environment external finance fisheries foreign health home homeland housing
    immigration industry information interior internal justice natural public resources science security
    services social sport sports state technology tourism trade transport transportation war water""".split()
)
_APPOSED = ("appos", "nmod:desc")
_LEAST_KIND_SHARE = 0.2


class Referents:
    """`confidences` are those of `Resolution`. `familiar` entities have a name from elsewhere.

    A group is named if all its `members` are.
    """

    def __init__(
        self,
        analysis: Analysis,
        entity_of: Mapping[int, int],
        confidences: Floats,
        familiar: Collection[int] = (),
        members: Mapping[int, Collection[int]] = MappingProxyType({}),
    ) -> None:
        self.analysis, self.entity_of, self._confidences = analysis, entity_of, confidences
        self.heads: list[int] = analysis.mentions.phrases.heads.tolist()
        self.forms: list[str] = analysis.mentions.forms.tolist()
        self.mentions_of: defaultdict[int, list[int]] = defaultdict(list)
        for mention, entity in entity_of.items():
            self.mentions_of[entity].append(mention)
        self._named = {*familiar, *(entity_of[each] for each in entity_of if self._gives_name(each))}
        self._named |= {group for group, entities in members.items() if self._named.issuperset(entities)}

    @classmethod
    def apart(cls, analysis: Analysis) -> Self:
        """Without coreference: each mention is a familiar entity of its own."""
        mentions = range(len(analysis.mentions))
        return cls(analysis, dict(zip(mentions, mentions, strict=True)), np.empty(0), mentions)

    @cached_property
    def tree(self) -> Tree:
        return Tree(self.analysis)

    @property
    def scores(self) -> FactScores:
        assert self.analysis.fact_scores is not None
        return self.analysis.fact_scores

    @cached_property
    def events(self) -> EventScores:
        return self.scores.events()

    @cached_property
    def usable(self) -> list[int]:
        """The mentions that can be an end of a fact."""
        found = arguments(self.analysis, self.entity_of, self.analysis.labels.entity_types)
        return [each for each in found if not (self._is_fragment(each) or self._is_portfolio(each))]

    def sentence_of(self, mention: int) -> int:
        return self.tree.sentence_of[self.heads[mention]]

    def is_named(self, mention: int) -> bool:
        """Of its entity, like the next."""
        return self.entity_of[mention] in self._named

    def is_named_or_recurring(self, mention: int) -> bool:
        return self.entity_of[mention] in self._identified

    def kinds(self, mention: int) -> Mapping[str, float]:
        """The probability of each type of its entity, by the names that the shipped models have for them."""
        return self._kinds[self.entity_of[mention]]

    def kind(self, mention: int) -> str:
        return self._likeliest_kinds[self.entity_of[mention]]

    def possible_kinds(self, mention: int) -> frozenset[str]:
        """The type of an unknown name is often a close call, so a likely second choice counts too."""
        likely = (kind for kind, share in self.kinds(mention).items() if share >= _LEAST_KIND_SHARE)
        return frozenset({self.kind(mention), *likely})

    def link(self, mention: int) -> float:
        """The probability that it refers to its entity. The mention that says who that is surely does."""
        if mention >= len(self._confidences) or mention in self._anchors:
            return 1.0
        is_mention = max(self.analysis.mentions.probabilities.item(mention), 1e-6)
        return min(float(self._confidences[mention] / is_mention), 1.0)

    def mention_at(self, word: int) -> int | None:
        """The mention that an argument with this head word stands for."""
        return self._by_word.get(self.tree.antecedent(word))

    def bearer(self, mention: int) -> int:
        """The name that a description is given to: Ana for "his sister" in "Ana is not his sister"."""
        tree, head = self.tree, self.heads[mention]
        if self.forms[mention] != "nominal":
            return mention
        first = head if tree.children(head, "cop") else tree.first_conjunct(head)
        is_predicate = tree.children(first, "cop") and not tree.preposition(head)
        subjects = tree.children(first, "nsubj") if is_predicate else []
        above = [tree.governors[head]] * (tree.dependencies[head] in _APPOSED)
        for word in (*subjects, *tree.children(head, "appos"), *above):
            named = self.mention_at(word)
            if named is None or not self.is_named(named) or len(tree.conjuncts(word)) > 1:
                continue
            if word in subjects or self.kind(named) in self.possible_kinds(mention):
                return named
        return mention

    def _is_fragment(self, mention: int) -> bool:
        """Such as the "Prime" of "Prime Minister"."""
        forms, head = self.tree.forms, self.heads[mention]
        if forms[head] in _PARTS_OF_NAMES:
            return True
        if forms[head] not in _PARTS_OF_TITLES or self.forms[mention] != "name":
            return False
        is_one_word = self.analysis.mentions.phrases.span(mention) == (head, head + 1)
        neighbours = (*forms[head - 1 : head], *forms[head + 1 : head + 2])
        return is_one_word and not _PARTS_OF_TITLES.isdisjoint(neighbours)

    def _is_portfolio(self, mention: int) -> bool:
        """Such as the "Defence" of "Minister of Defence", which names no body."""
        forms = self.tree.forms
        if forms[self.heads[mention]] not in _PORTFOLIOS:
            return False
        start, end = self.analysis.mentions.phrases.span(mention)
        before, after = forms[max(start - 2, 0) : start], forms[end : end + 1]
        is_in_title = not _MINISTERS.isdisjoint(after) or (
            before[-1:] in (["of"], ["for"]) and before[0] in _MINISTERS
        )
        return is_in_title and all(form in _PORTFOLIOS or form in ("and", "the") for form in forms[start:end])

    def _gives_name(self, mention: int) -> bool:
        speakers = self.analysis.speakers.known
        return self.forms[mention] == "name" or speakers.item(mention) != NOBODY

    @cached_property
    def _identified(self) -> set[int]:
        return self._named | {
            entity
            for entity, mentions in self.mentions_of.items()
            if len(mentions) > 1 and any(self.forms[each] == "nominal" for each in mentions)
        }

    @cached_property
    def _anchors(self) -> set[int]:
        anchors = (anchor_of(sorted(mentions), self.forms) for mentions in self.mentions_of.values())
        return {anchor for anchor in anchors if self.forms[anchor] != "pronoun"}

    @cached_property
    def _kinds(self) -> dict[int, dict[str, float]]:
        names = list(dict.fromkeys(self.analysis.labels.entity_kinds))
        shares = self.analysis.mentions.types @ np.equal.outer(self.analysis.labels.entity_kinds, names)
        sizes = np.fromiter(map(len, self.mentions_of.values()), dtype=int)
        mentions = np.fromiter(chain.from_iterable(self.mentions_of.values()), dtype=int)
        means = np.add.reduceat(shares[mentions], sizes.cumsum() - sizes) / sizes[:, None]
        return {
            entity: dict(zip(names, row.tolist(), strict=True))
            for entity, row in zip(self.mentions_of, means, strict=True)
        }

    @cached_property
    def _likeliest_kinds(self) -> dict[int, str]:
        return {entity: max(shares, key=shares.__getitem__) for entity, shares in self._kinds.items()}

    @cached_property
    def _by_word(self) -> dict[int, int]:
        """A mention's own head counts before any other word that stands for it."""
        phrases = self.analysis.mentions.phrases
        widths = (phrases.ends - phrases.starts).tolist()
        widest_first = sorted(self.usable, key=widths.__getitem__, reverse=True)
        by_word = {word: mention for mention in widest_first for word in self._standing_for(mention)}
        return by_word | {self.heads[mention]: mention for mention in widest_first}

    def _standing_for(self, mention: int) -> Iterator[int]:
        """The words of a name, and "city" in "the city of Leeds"."""
        mentions = self.analysis.mentions
        if self.forms[mention] == "name":
            yield from range(*mentions.wordings[mention].core)
        start, end = mentions.phrases.span(mention)
        if start <= (governor := self.tree.governors[self.heads[mention]]) < end:
            yield governor
