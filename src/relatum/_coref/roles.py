"""Grammatical roles and binding relations, read off a dependency parse."""

from collections.abc import Sequence
from typing import Literal

from relatum._analysis.syntax import Parse
from relatum._core.corpus import ROOT

Binding = Literal["contains", "co-argument", "local subject", "higher subject", "same sentence", "earlier"]
"""How a mention stands to a later pronoun, from the tightest to the loosest."""

OBLIQUENESS = {"subject": 0, "inner subject": 1, "object": 2, "possessor": 3, "oblique": 4, "predicate": 4}
OTHER_OBLIQUENESS = 5

_SUBJECTS = frozenset({"nsubj", "nsubj:pass", "nsubj:outer", "csubj"})
_OBJECTS = frozenset({"obj", "iobj"})
_ROLES = {
    **dict.fromkeys(_OBJECTS, "object"),
    **dict.fromkeys(("obl", "obl:agent"), "oblique"),
    **dict.fromkeys(("xcomp", "ccomp"), "predicate"),
    "nmod:poss": "possessor",
    "nmod": "modifier",
    "compound": "compound",
    "conj": "conjunct",
    "expl": "expletive",
    "vocative": "vocative",
}


class Grammar:
    def __init__(self, parse: Parse, forms: Sequence[str]) -> None:
        self._parse = parse
        self.governors: list[int] = parse.governors.tolist()
        self.prepositions: dict[int, str] = {}
        """By the head of their phrase. The possessive "'s" is one too."""
        self.dependencies: list[str] = parse.dependencies.tolist()
        self._subjects: dict[int, int] = {}
        self._objects: dict[int, int] = {}
        self._copular: set[int] = set()
        for word, (governor, dependency) in enumerate(zip(self.governors, self.dependencies, strict=True)):
            if dependency in _SUBJECTS:
                self._subjects[governor] = word
            elif dependency in _OBJECTS:
                self._objects[governor] = word
            elif dependency == "cop":
                self._copular.add(governor)
            elif dependency == "case":
                self.prepositions[governor] = forms[word].lower()

    def role(self, head: int) -> str:
        if head in self._copular:
            return "predicate"
        while self.dependencies[head] == "appos" and self.governors[head] != ROOT:
            head = self.governors[head]
        if self.dependencies[head] in _SUBJECTS:
            return "subject" if self._is_main(self.governors[head]) else "inner subject"
        return _ROLES.get(self.dependencies[head], "other")

    def binders(self, pronoun: int) -> dict[int, Binding]:
        """The head words that stand in a binding relation to this one."""
        found: dict[int, Binding] = {}
        predicate = self.governors[pronoun]
        is_core = self.dependencies[pronoun] in _OBJECTS
        relation: Binding = "co-argument" if is_core else "local subject"
        if is_core and self._objects.get(predicate, pronoun) != pronoun:
            found[self._objects[predicate]] = relation
        while predicate != ROOT:
            subject = self.subject_of(predicate)
            if subject is not None:
                found.setdefault(subject, relation)
                relation = "higher subject"
            predicate = self.governors[predicate]
        return found

    def path(self, one: int, other: int) -> tuple[list[str], list[str]]:
        """The dependencies from each of two words of a sentence up to where their ancestries meet."""
        left, right = self._parse.ancestry(one), self._parse.ancestry(other)
        while left and right and left[-1] == right[-1]:
            left.pop()
            right.pop()
        return [self.dependencies[word] for word in left], [self.dependencies[word] for word in right]

    def subject_of(self, predicate: int) -> int | None:
        """In "asked Tony to go" and "sat and read", the second verb borrows its subject."""
        while predicate not in self._subjects:
            above, dependency = self.governors[predicate], self.dependencies[predicate]
            if above == ROOT or dependency not in ("xcomp", "conj", "advcl"):
                return None
            if dependency == "xcomp" and above in self._objects:
                return self._objects[above]
            predicate = above
        return self._subjects[predicate]

    def _is_main(self, predicate: int) -> bool:
        while predicate != ROOT and self.dependencies[predicate] in ("conj", "parataxis"):
            predicate = self.governors[predicate]
        return predicate == ROOT or self.governors[predicate] == ROOT
