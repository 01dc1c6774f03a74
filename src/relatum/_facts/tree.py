"""The dependency parse, for code that walks it a word at a time."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from itertools import compress, count

import numpy as np

from relatum._analysis.analysis import Analysis
from relatum._core.corpus import ROOT
from relatum._core.document import Span

FINITE = frozenset({"MD", "VBD", "VBP", "VBZ"})
_SIDE_BY_SIDE = frozenset({"appos", "conj", "flat", "nmod:desc"})
_HELPERS = ("aux", "aux:pass")
_HAVE = frozenset({"have", "has", "had", "having", "'ve", "'d"})
_RELATIVE_TAGS = frozenset({"WDT", "WP", "WP$"})


class Tree:
    def __init__(self, analysis: Analysis) -> None:
        parse = analysis.parse
        self.forms = [form.lower() for form in analysis.words.forms]
        self.tags: list[str] = parse.tags.tolist()
        self.governors: list[int] = parse.governors.tolist()
        self.dependencies: list[str] = parse.dependencies.tolist()
        self.sentence_of: list[int] = parse.sentence_of.tolist()
        self.sentence_around = parse.sentence_around
        self._question_marks = {self.sentence_of[word]: word for word in self.words_spelt("?")}
        words = analysis.words
        for hyphen in self.words_spelt("-"):
            if 0 < hyphen < len(words) - 1 and words.starts[hyphen + 1] - words.ends[hyphen - 1] == 1:
                self._join_verb(hyphen - 1, hyphen + 1)
        for word in np.flatnonzero(parse.proper[1:] & parse.proper[:-1]).tolist():
            self._join_subjects(word, word + 1)
        self._children: defaultdict[int, list[int]] = defaultdict(list)
        for word, governor in enumerate(self.governors):
            self._children[governor].append(word)

    def _join_subjects(self, first: int, second: int) -> None:
        """A verb has one subject, so "Castor" and "Inc" side by side are one name."""
        are_subjects = self.dependencies[first] == self.dependencies[second] == "nsubj"
        if are_subjects and self.governors[first] == self.governors[second]:
            self.governors[first], self.dependencies[first] = second, "compound"

    def words_spelt(self, form: str) -> Iterator[int]:
        return compress(count(), map(form.__eq__, self.forms))

    def children(self, word: int, *dependencies: str) -> list[int]:
        """In text order; with `dependencies`, only those."""
        if not (children := self._children.get(word)):
            return []
        return [each for each in children if self.dependencies[each] in dependencies or not dependencies]

    def ancestors(self, word: int) -> Iterator[int]:
        while (word := self.governors[word]) != ROOT:
            yield word

    def distance(self, one: int, other: int) -> int:
        """The arcs between two words of a sentence. The members of a list or an apposition count as one."""
        paths = [{word, *self.ancestors(word)} for word in (one, other)]
        return sum(self.dependencies[word] not in _SIDE_BY_SIDE for word in paths[0] ^ paths[1])

    def first_word(self, word: int) -> int:
        """Of the phrase that it heads."""
        while (children := self.children(word)) and children[0] < word:
            word = children[0]
        return word

    def last_word(self, word: int) -> int:
        """The same, without closing punctuation."""
        while later := [each for each in self.children(word) if each > word and self._is_content(each)]:
            word = later[-1]
        return word

    def finite_clause(self, head: int) -> Span:
        """From the first word of its phrase to the next finite verb, or the end of the sentence."""
        end = self.sentence_around(head).end
        later = (word for word in range(head + 1, end) if self.tags[word] in FINITE)
        return Span(self.first_word(head), next(later, end))

    def question_mark_after(self, word: int) -> int | None:
        mark = self._question_marks.get(self.sentence_of[word], -1)
        return mark if mark > word else None

    def is_verb(self, word: int) -> bool:
        return self.tags[word].startswith("VB")

    def is_passive(self, word: int) -> bool:
        """A participle is, unless it follows "have"."""
        helpers = self.children(word, *_HELPERS) or self.children(self.first_conjunct(word), *_HELPERS)
        is_perfect = bool(helpers) and self.forms[helpers[-1]] in _HAVE
        is_mistagged = not helpers and self.children(word, "nsubj") and not self.children(word, "obl:agent")
        return self.tags[word] == "VBN" and not (is_perfect or is_mistagged)

    def first_conjunct(self, word: int) -> int:
        is_later = self.dependencies[word] == "conj" and self.governors[word] != ROOT
        return self.governors[word] if is_later else word

    def conjuncts(self, word: int) -> list[int]:
        """The list that a phrase is a member of. A conjunct with a subject or a verb is a clause instead."""
        first = self.first_conjunct(word)
        if self.is_verb(first) != self.is_verb(word):
            return [word]
        others = [
            each
            for each in self.children(first, "conj")
            if self.is_verb(each) == self.is_verb(first) and not self.children(each, "nsubj", "cop", "orphan")
        ]
        return [first, *others] if word == first or word in others else [word]

    def preposition(self, word: int) -> str | None:
        """Such as "out_of". A conjunct without one shares the first's."""
        markers = self.children(word, "case") or self.children(self.first_conjunct(word), "case")
        if not markers and self.dependencies[word] == "obl":
            # The parser may take the "out" of "pulled out of" for an adverb, and "of" for part of that.
            adverbs = self.children(self.governors[word], "advmod")
            markers = [each for each in adverbs if each < word and self._ends_in_preposition(each)]
        words = [
            self.forms[part]
            for marker in markers
            if self.tags[marker] != "POS"
            for part in (marker, *self.children(marker, "fixed"))
        ]
        return "_".join(filter(str.isalpha, words)) or None

    def antecedent(self, word: int) -> int:
        """The noun that a relative pronoun stands for. Any other word stands for itself."""
        if self.tags[word] in _RELATIVE_TAGS:
            for above in self.ancestors(word):
                if self.dependencies[above] == "acl:relcl" and self.governors[above] != ROOT:
                    return self.governors[above]
        return word

    def phrase(self, head: int, dependencies: Collection[str], without: Collection[int] = ()) -> Span:
        """The words around `head` that hang from it by these dependencies, as far as they are unbroken."""
        inside, waiting = set(), [head]
        while waiting:
            inside.add(word := waiting.pop())
            waiting += (
                each
                for each in self.children(word)
                if each not in without
                and (self.dependencies[each] in dependencies or (word != head and self._is_marker(each)))
            )

        def edge(step: int) -> int:
            word = head
            while word + step in inside or (word + 2 * step in inside and self._is_joiner(word + step)):
                word += step
            return word

        return Span(edge(-1), edge(1) + 1)

    def _join_verb(self, prefix: int, verb: int) -> None:
        """The parser takes the "co" of "co-founded" for a verb of its own."""
        is_prefix = self.forms[prefix] == "co" or self.is_verb(prefix)
        if not (is_prefix and self.is_verb(verb) and self.sentence_of[prefix] == self.sentence_of[verb]):
            return
        if verb not in self.ancestors(prefix):
            self.governors[verb], self.dependencies[verb] = self.governors[prefix], self.dependencies[prefix]
        for word in range(*self.sentence_around(verb)):
            if word == prefix or self.governors[word] == prefix:
                self.governors[word] = verb
        self.tags[prefix], self.dependencies[prefix] = "AFX", "compound"
        self.forms[verb] = f"{self.forms[prefix]}-{self.forms[verb]}"

    def _ends_in_preposition(self, word: int) -> bool:
        return any(self.forms[part] == "of" for part in self.children(word, "fixed"))

    def _is_content(self, word: int) -> bool:
        return self.dependencies[word] not in ("punct", "parataxis")

    def _is_marker(self, word: int) -> bool:
        return self.dependencies[word] in ("case", "cc")

    def _is_joiner(self, word: int) -> bool:
        """As in "vice-president", "May 3, 2019" and "2001–2009"."""
        return self.tags[word] in ("HYPH", "SYM") or (
            self.forms[word] == "," and self.tags[word - 1] == self.tags[word + 1] == "CD"
        )
