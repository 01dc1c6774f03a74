"""The events of a gold dependency tree, with their arguments and what grammar settles of their status."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from recipes.clauses import (
    ASSERTED,
    DENIED,
    FORMER,
    FUTURE_OR_MODAL,
    NEGATIONS,
    PLACING,
    POSSIBLE,
    SPEECH,
    UNKNOWN,
    Argument,
    Statuses,
    any_of,
    is_sum,
    or_former,
)
from relatum._core.corpus import ROOT, Syntax
from relatum._core.document import Span
from relatum._network.labels import Role
from relatum._training.examples import Example, Frame

_NO_CLAUSE = frozenset({"aux", "aux:pass", "case", "mark", "fixed", "discourse"})
_MODIFIER = frozenset({"amod", "compound", "reparandum", "flat", "dep", "nmod", "goeswith"})
_RELATIVE = frozenset({"who", "whom", "which", "that", "where", "when"})
_DIRECTING = frozenset("from to for into by with of about as".split())
_NEGATIVE_PHRASE = frozenset(
    "no none nobody nothing neither hardly scarcely barely almost nearly without".split()
)
_CONDITIONS = frozenset({"if", "unless", "whether"})
_OF_COMPLEMENT = {
    POSSIBLE: re.compile(
        "want|hop[ei]|plan|intend|aim|seek|sought|wish|expect|propos|promis|threaten|offer|agree|going|gon$|need|"
        "urge|ask|suppos|schedul|alleg|suspect|rumo|wonder|fear|recommend"
    ),
    DENIED: re.compile("fail|refus|den[iy]|declin|neglect"),
    ASSERTED: re.compile(
        "manag|beg[aiu]n|start|continu|keep|kept|forc|kn[eo]w|reali[sz]|f(?:ou|i)nd|show|discover|reveal|confirm|"
        "admit|announc|report|sa(?:y|id)|stat[ei]|not(?:e|ing)|add|explain"
    ),
}
"""What a verb that is itself asserted makes of its complement."""
_TO_SUBJECT = re.compile("promis")


def with_tree_frames(example: Example) -> Example:
    """A tree does not say which nouns are events."""
    assert example.syntax
    return replace(example, frames=tuple(_Tree(example, example.syntax).frames()))


class _Tree:
    """A clause is known by its head in the tree. Its event word is that, or else its copula."""

    def __init__(self, example: Example, syntax: Syntax) -> None:
        self._example, self._words = example, [word.lower() for word in example.words]
        self._tags, self._governors, self._labels = syntax
        self._children: defaultdict[int, list[int]] = defaultdict(list)
        for word, governor in enumerate(self._governors):
            self._children[governor].append(word)
        # The innermost mention around a word is the one that it heads, if it heads any.
        longest_first = sorted(example.types.items(), key=lambda item: item[0].start - item[0].end)
        self._types = {
            word: kind
            for span, kind in longest_first
            for word in range(*span)
            if not span.start <= self._governors[word] < span.end
        }

    def frames(self) -> Iterator[Frame]:
        for sentence in self._example.sentences:
            for word in range(*sentence):
                label = self._labels[word]
                if not self._tags[word].startswith("VB") or label in _MODIFIER:
                    continue
                if label in _NO_CLAUSE:
                    yield Frame(word, is_event=False)
                elif label != "cop":
                    yield self._frame(word, word, sentence)
                elif not self._tags[self._governors[word]].startswith("VB"):
                    yield self._frame(word, self._governors[word], sentence)

    def _frame(self, word: int, clause: int, sentence: Span) -> Frame:
        subject_roles = self._subject_roles(clause, word)
        subject = self._subject(clause)
        arguments = [*self._complements(clause, word), *self._sources(clause)]
        complete = set(Role)
        if subject is None:
            complete -= {*subject_roles}
        else:
            arguments += self._argument(subject, *subject_roles)
        if self._labels[clause] == "conj" and self._tags[word] != "VBD":
            complete -= {Role.OBJECT}  # "to buy and sell shares" gives the first verb alone
        if self._dependants(clause, "conj"):
            complete -= {Role.OBJECT}
        if self._labels[clause] == "conj":
            complete -= {Role.TIME, Role.PLACE}
        if (
            any(SPEECH.fullmatch(each) for each in self._words[slice(*sentence)])
            and self._labels[clause] != "root"
        ):
            complete -= {Role.SOURCE}
        kept = tuple((span, role) for span, role in arguments if span.start != word)
        return Frame(word, True, kept, frozenset(complete), self._status(clause, sentence))

    def _subject_roles(self, clause: int, word: int) -> tuple[Role, ...]:
        if self._dependants(clause, "aux:pass", "nsubj:pass", "obl:agent") and word == clause:
            return (Role.OBJECT,)
        if self._tags[word] != "VBN" or self._dependants(clause, "aux") or word != clause:
            return (Role.SUBJECT,)
        first = self._governors[clause]
        if self._labels[clause] == "conj" and self._tags[first] == "VBN":
            has_object = bool(self._dependants(clause, "obj"))
            return (Role.SUBJECT, Role.OBJECT) if has_object else self._subject_roles(first, first)
        return (Role.SUBJECT, Role.OBJECT) if self._dependants(clause, "nsubj") else (Role.OBJECT,)

    def _subject(self, clause: int) -> int | None:
        """Its own, or the one that it shares through coordination, control or a participle."""
        own = self._dependants(clause, "nsubj", "nsubj:pass", "csubj", "csubj:pass")
        label, governor = self._labels[clause], self._governors[clause]
        if own:
            return self._antecedent(own[0], clause)
        if label == "conj":
            return self._subject(governor)
        if label == "xcomp":
            objects = self._dependants(governor, "iobj") or self._dependants(governor, "obj")
            if objects and not _TO_SUBJECT.match(self._words[governor]):
                return self._antecedent(objects[0], governor)
            return self._subject(governor)
        is_participle = self._tags[clause] in ("VBG", "VBN")
        if label == "acl" and is_participle and not self._dependants(clause, "mark"):
            return governor
        return None

    def _antecedent(self, word: int, clause: int) -> int:
        while self._labels[clause] == "conj":
            clause = self._governors[clause]
        is_relative = self._labels[clause] == "acl:relcl" and self._words[word] in _RELATIVE
        return self._governors[clause] if is_relative else word

    def _complements(self, clause: int, word: int) -> Iterator[Argument]:
        has_object = word != clause or Role.SUBJECT not in self._subject_roles(clause, word)
        if word != clause:
            roles = self._oblique_roles(clause) if self._prepositions(clause) else (Role.ITEM, Role.TITLE)
            yield from self._argument(clause, *roles)
        for child in sorted(self._children[clause], key=lambda child: self._labels[child] != "iobj"):
            head, label = self._antecedent(child, clause), self._labels[child]
            if label in ("obj", "iobj"):
                role = Role.AMOUNT if self._is_sum(child) else Role.ITEM if has_object else Role.OBJECT
                yield from self._argument(head, role)
                has_object |= role == Role.OBJECT
            elif label == "obl:agent":
                yield from self._argument(head, Role.SUBJECT)
            elif label.startswith("obl"):
                yield from self._argument(head, *self._oblique_roles(child, head))
            elif label == "ccomp" or (label == "xcomp" and self._is_clause(child)):
                yield from self._argument(child, Role.CLAUSE)
            elif label == "xcomp":
                yield from self._argument(child, Role.ITEM, Role.TITLE)
            elif label == "advmod" and head != child:
                yield from self._argument(head, Role.TIME if self._words[child] == "when" else Role.PLACE)
            elif label == "advmod" and self._types.get(child) in ("time", "place"):
                yield from self._argument(child, Role[self._types[child].upper()], Role.NONE)
        if self._labels[clause] == "acl:relcl" and not self._has_relative_word(clause):
            gaps = (Role.ITEM if has_object else Role.OBJECT, Role.OBLIQUE, Role.TIME, Role.PLACE, Role.NONE)
            yield from self._argument(self._governors[clause], *gaps)

    def _oblique_roles(self, word: int, head: int | None = None) -> tuple[Role, ...]:
        kind, prepositions = self._types.get(word if head is None else head), self._prepositions(word)
        if "according" in prepositions:
            return (Role.SOURCE,)
        if kind == "time" or self._labels[word] == "obl:tmod":
            return (Role.TIME,)
        if self._is_sum(word):
            return (Role.AMOUNT,) if prepositions <= {"for", "at", "by"} else (Role.AMOUNT, Role.OBLIQUE)
        if not prepositions:
            return (Role.TIME, Role.AMOUNT, Role.NONE)
        if kind == "place" and prepositions <= PLACING:
            return (Role.PLACE,)
        if "as" in prepositions:
            return (Role.OBLIQUE, Role.TITLE)
        if kind == "event" and not prepositions <= _DIRECTING:
            return (Role.OBLIQUE, Role.TIME, Role.PLACE)
        return (
            (Role.OBLIQUE, Role.PLACE) if prepositions <= PLACING and kind != "abstract" else (Role.OBLIQUE,)
        )

    def _sources(self, clause: int) -> Iterator[Argument]:
        label, governor = self._labels[clause], self._governors[clause]
        if label == "conj" and self._labels[governor] == "ccomp":
            yield from self._sources(governor)
        verbs = [governor] if label == "ccomp" else []
        verbs += (
            each for each in self._dependants(clause, "parataxis") if not self._dependants(each, "ccomp")
        )
        for verb in verbs:
            is_active = self._subject_roles(verb, verb) == (Role.SUBJECT,)
            if (
                SPEECH.fullmatch(self._words[verb])
                and is_active
                and (speaker := self._subject(verb)) is not None
            ):
                yield from self._argument(speaker, Role.SOURCE)

    def _status(self, clause: int, sentence: Span) -> Statuses:
        beside = {self._words[word] for word in self._dependants(clause, "aux", "aux:pass", "advmod", "mark")}
        below = {
            self._words[word]
            for child in self._dependants(clause, "nsubj", "nsubj:pass", "obj", "advmod", "mark", "det")
            for word in (child, *self._dependants(child, "det", "advmod", "cc:preconj"))
        }
        frame = self._surroundings(clause, sentence, beside)
        if {"no", "longer"} <= below and frame == ASSERTED and not beside & FUTURE_OR_MODAL:
            return FORMER
        if below & _NEGATIVE_PHRASE or (beside & NEGATIONS and beside & {"only", "just"}):
            return UNKNOWN
        if beside & NEGATIONS:
            is_plain = frame == ASSERTED and not beside & {"may", "might", "should", "must", "would"}
            statuses = DENIED if is_plain else DENIED | POSSIBLE if frame != UNKNOWN else UNKNOWN
        elif beside & FUTURE_OR_MODAL:
            statuses = POSSIBLE if frame in (ASSERTED, POSSIBLE) else POSSIBLE | DENIED
        elif beside & {"can", "ca", "could", "would", "'d"} and frame != UNKNOWN:
            statuses = frame | POSSIBLE
        else:
            statuses = frame
        return or_former(statuses, self._words[slice(*sentence)])

    def _surroundings(self, clause: int, sentence: Span, beside: set[str]) -> Statuses:
        """The status that a clause has if it has no negation or modal of its own."""
        label, governor = self._labels[clause], self._governors[clause]
        verbs = [clause, *self._dependants(clause, "aux", "aux:pass", "cop")]
        is_finite = any(self._tags[verb] in ("VBD", "VBZ", "VBP", "MD") for verb in verbs)
        if beside & _CONDITIONS or beside & {"allegedly", "maybe", "perhaps", "possibly", "supposedly"}:
            return POSSIBLE
        conditions = (self._dependants(each, "mark") for each in self._dependants(clause, "advcl"))
        if "?" in self._words[slice(*sentence)] or any(
            self._words[mark] in _CONDITIONS for marks in conditions for mark in marks
        ):
            return UNKNOWN
        if governor == ROOT:
            return ASSERTED if is_finite else POSSIBLE if self._tags[clause] == "VB" else UNKNOWN
        above = self._status(governor, sentence)
        if label in ("ccomp", "xcomp"):
            if label == "xcomp" and self._words[governor] == "used" and governor + 2 == clause:
                return FORMER if self._tags[governor] == "VBD" else UNKNOWN
            made = [status for status, verbs in _OF_COMPLEMENT.items() if verbs.match(self._words[governor])]
            is_reported_plan = label == "xcomp" and SPEECH.fullmatch(self._words[governor])
            return made[0] if made and above == ASSERTED and not is_reported_plan else UNKNOWN
        if label == "conj" and not is_finite:
            return above if above in (ASSERTED, POSSIBLE) else UNKNOWN
        if label in ("conj", "parataxis"):
            return ASSERTED if is_finite and above == ASSERTED else UNKNOWN
        is_past = any(self._tags[verb] == "VBD" for verb in verbs)
        is_presupposed = label == "acl:relcl" or (label == "advcl" and "as" not in beside)
        return ASSERTED if is_presupposed and is_past else UNKNOWN

    def _argument(self, word: int, *roles: Role) -> Iterator[Argument]:
        return any_of(Span(word, word + 1), *roles)

    def _dependants(self, word: int, *labels: str) -> list[int]:
        return [child for child in self._children[word] if self._labels[child] in labels]

    def _prepositions(self, word: int) -> set[str]:
        return {self._words[child] for child in self._dependants(word, "case")}

    def _is_sum(self, word: int) -> bool:
        return is_sum([self._words[word]])

    def _is_clause(self, word: int) -> bool:
        return self._tags[word].startswith("VB") or bool(self._dependants(word, "cop"))

    def _has_relative_word(self, clause: int) -> bool:
        near = (word for child in self._children[clause] for word in (child, *self._children[child]))
        return any(self._tags[word].startswith("W") for word in near)
