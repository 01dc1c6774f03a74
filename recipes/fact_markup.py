"""Passages whose facts are labelled in the notation that `data/README.md` describes, and what they teach."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations, product
from typing import NamedTuple, Self

from recipes.descriptions import open_pair
from recipes.markup import ENTITY_TYPES
from relatum._core.document import Span
from relatum._core.predicates import BUILT_IN, fits
from relatum._network.labels import STATUSES, Directed, Role
from relatum._text.words import Words
from relatum._training.examples import Claim, Coreference, Example, FactPair, Frame

UNTYPED = "x"
"""In place of the type letter of an entity."""
UNSURE = "?"
"""In place of a predicate: nothing is taught of these two entities."""

_MARK = re.compile(r"\[(?P<entity>[a-z]\d+) |(?P<close>\])|(?P<gap> // )|(?P<other>.)")
_STATEMENT = re.compile(r'(?:[^;"]|"[^"]*")+')
_FIELD = re.compile(r'(?:[^\s"]|"[^"]*")+')
_QUALIFIER_ROLES = {
    "time": Role.TIME,
    "place": Role.PLACE,
    "amount": Role.AMOUNT,
    "role": Role.TITLE,
    "item": Role.ITEM,
    "source": Role.SOURCE,
}
_ALWAYS_LABELLED = frozenset({Role.TIME, Role.AMOUNT, Role.TITLE, Role.SOURCE})
_POSSESSIVES = frozenset("my your his her its our their".split())
_APPOSITION_GAP = 2
"""The most words between two mentions of an entity, as in "Quell, now the chair", for both to bear a fact."""


class MarkupError(ValueError):
    pass


class _Statement(NamedTuple):
    subject: Span
    predicate: str
    object: Span | None
    trigger: int | None
    status: str
    qualifiers: tuple[tuple[str, Span], ...]


@dataclass(frozen=True)
class Passage:
    """Its spans count words."""

    words: Words
    sentences: tuple[Span, ...]
    chains: Mapping[str, tuple[Span, ...]]
    """By entity id, each in text order."""

    @classmethod
    def of_characters(
        cls, text: str, sentences: Sequence[Span], mentions: Sequence[tuple[str, Span]]
    ) -> Self:
        # "[l1 London]-based" has a word of its own, whatever the tokenizer does with the hyphen.
        words = Words.from_text(text).split_at(offset for _, span in mentions for offset in span)
        chains: defaultdict[str, list[Span]] = defaultdict(list)
        for entity, span in sorted(mentions, key=lambda mention: mention[1]):
            if entity[0] not in (*ENTITY_TYPES, UNTYPED):
                raise MarkupError(f"{entity} has no type letter of {''.join(ENTITY_TYPES)}")
            chains[entity].append(words.covering(span))
        bounds = tuple(map(words.covering, sentences))
        return cls(words, bounds, {entity: tuple(spans) for entity, spans in chains.items()})

    @classmethod
    def of_markup(cls, markup: str) -> Self:
        text, opening = "", 0
        sentences: list[Span] = []
        mentions: list[tuple[str, Span]] = []
        opened: list[tuple[str, int]] = []
        for mark in _MARK.finditer(markup):
            if mark["entity"]:
                opened.append((mark["entity"], len(text)))
            elif mark["close"] and opened:
                entity, start = opened.pop()
                mentions.append((entity, Span(start, len(text))))
            elif mark["gap"] and not opened:
                sentences.append(Span(opening, len(text)))
                text += " "
                opening = len(text)
            elif mark["other"] and mark["other"] != "[":
                text += mark["other"]
            else:
                raise MarkupError(f"a bracket without its id or its partner, near column {mark.end()}")
        if opened:
            raise MarkupError(f"the bracket of {opened[-1][0]} is not closed")
        return cls.of_characters(text, [*sentences, Span(opening, len(text))], mentions)

    def labelled(self, facts: str, *, teaches_links: bool) -> Example:
        if facts.count('"') % 2:
            raise MarkupError("a quotation mark is not closed")
        statements = [self._statement(fact) for fact in _STATEMENT.findall(facts) if fact.strip()]
        links = Coreference("gum", tuple(self.chains.values()), exhaustive=False)
        return Example(
            words=self.words.forms,
            sentences=self.sentences,
            sentences_labelled=teaches_links,
            coreference=(links,) if teaches_links and self.chains else (),
            types={
                span: ENTITY_TYPES[entity[0]]
                for span, entity in self._entity_of.items()
                if entity[0] != UNTYPED
            },
            fact_pairs=tuple(self._pairs(statements)),
            frames=tuple(self._frames(statements)),
            described_pairs=tuple(
                pair
                for subject, predicate, object_, *_ in statements
                if object_ and predicate not in BUILT_IN
                for pair in open_pair(subject, predicate, object_)
            ),
        )

    @property
    def _entity_of(self) -> dict[Span, str]:
        return {span: entity for entity, chain in self.chains.items() for span in chain}

    def _sentence_of(self, word: int) -> int:
        return sum(sentence.end <= word for sentence in self.sentences)

    def _sentences_apart(self, word: int, other: int) -> int:
        return abs(self._sentence_of(word) - self._sentence_of(other))

    def _statement(self, fact: str) -> _Statement:
        try:
            return self._parsed(_FIELD.findall(fact))
        except MarkupError as error:
            raise MarkupError(f"{fact.strip()}: {error}") from None

    def _parsed(self, fields: Sequence[str]) -> _Statement:
        if len(fields) < 3:
            raise MarkupError("a fact needs a subject, a predicate and an object")
        subject_id, predicate, object_id, *rest = fields
        trigger, status, qualifiers = None, "asserted", []
        for field in rest:
            if field[0] == "@" and trigger is None:
                trigger = self._trigger(field[1:])
            elif field[0] == "~" and field[1:] in STATUSES:
                status = field[1:]
            elif qualifier := re.fullmatch(r"([a-z_]+)=(.+)", field):
                qualifiers.append((qualifier[1], self._mentions(qualifier[2])))
            else:
                raise MarkupError(f"{field} is no trigger, status or qualifier")
        if predicate in BUILT_IN:
            self._check_types(predicate, subject_id, object_id)
        elif predicate != UNSURE and (trigger is None or not re.fullmatch("[a-z_-]+", predicate)):
            raise MarkupError("a predicate that is not built in needs a trigger and a name in lower case")
        subject, object_ = self._ends(subject_id, object_id, trigger)
        placed = tuple(
            (name, span)
            for name, spans in qualifiers
            if trigger is not None and (span := self._qualifier(name, spans, trigger, (subject, object_)))
        )
        return _Statement(subject, predicate, object_, trigger, status, placed)

    def _check_types(self, predicate: str, *ends: str) -> None:
        if not all(end.partition("#")[0] in self.chains for end in ends):
            raise MarkupError("both ends of a built-in predicate must be marked entities")
        types = [ENTITY_TYPES[end[0]] for end in ends if end[0] != UNTYPED]
        if len(types) == 2 and not fits(BUILT_IN[predicate], *types):
            raise MarkupError(f"{predicate} does not lead from a {types[0]} to a {types[1]}")

    def _trigger(self, word: str) -> int:
        form, _, number = word.partition("#")
        return _numbered(self._occurrences(form), number or "1", word)[0].end - 1

    def _occurrences(self, phrase: str) -> list[Span]:
        found = re.finditer(rf"(?!\B\w){re.escape(phrase)}(?!\B\w)", self.words.text)
        if not (phrase and (spans := [self.words.covering(Span(*match.span())) for match in found])):
            raise MarkupError(f'"{phrase}" is not in the text')
        return spans

    def _mentions(self, reference: str) -> Sequence[Span]:
        """What a quoted phrase, an entity's id, or an id with a mention's number may stand for."""
        if reference[0] == '"':
            return self._occurrences(reference.strip('"'))
        entity, _, number = reference.partition("#")
        if entity not in self.chains:
            raise MarkupError(f"{entity} is not marked in the text")
        return _numbered(self.chains[entity], number, reference) if number else self.chains[entity]

    def _remoteness(self, span: Span, word: int) -> tuple[int, bool, int]:
        # In "Acme today fired its chief", the nearer "its" belongs to another noun.
        is_later_possessive = span.start > word and self.words.forms[span.end - 1].lower() in _POSSESSIVES
        return self._sentences_apart(span.start, word), is_later_possessive, _gap(span, Span(word, word + 1))

    def _ends(self, subject_id: str, object_id: str, trigger: int | None) -> tuple[Span, Span | None]:
        subjects = self._mentions(subject_id)
        if object_id == "-":
            return min(subjects, key=lambda span: self._remoteness(span, trigger or 0)), None
        pairs = [
            (subject, object_)
            for subject, object_ in product(subjects, self._mentions(object_id))
            if subject != object_ and self._sentences_apart(subject.start, object_.start) <= 1
        ]
        if not pairs:
            raise MarkupError("its ends are not two mentions in one sentence or in neighbouring ones")
        if trigger is None:
            return min(pairs, key=lambda pair: _gap(*pair))
        return min(pairs, key=lambda pair: [self._remoteness(span, trigger) for span in pair])

    def _qualifier(
        self, name: str, spans: Sequence[Span], trigger: int, ends: Sequence[Span | None]
    ) -> Span | None:
        """None if the trigger's sentence does not give it this role: "Acme sold it" has no `from`."""
        spans = [span for span in spans if not self._sentences_apart(span.start, trigger)]
        if name not in _QUALIFIER_ROLES:
            spans = [span for span in spans if self._follows(span, name)]
        # In "Acme said that it had won", the source is the mention that the fact leaves over.
        return min(spans, key=lambda span: (span in ends, self._remoteness(span, trigger)), default=None)

    def _follows(self, span: Span, name: str) -> bool:
        """Whether the name's last word is the span's preposition."""
        before = self.words.forms[max(span.start - 3, 0) : span.start + 1]
        return name.rpartition("_")[2] in map(str.lower, before)

    def _pairs(self, statements: Sequence[_Statement]) -> Iterator[FactPair]:
        """A fact is claimed of the mentions that state it. Of its entities' others it is left open."""
        entity_of = self._entity_of
        claims: defaultdict[tuple[Span, Span], dict[Directed, Claim]] = defaultdict(dict)
        left_open: defaultdict[frozenset[str], set[str]] = defaultdict(set)
        for subject, predicate, object_, trigger, status, _ in statements:
            if object_ is None or predicate not in (*BUILT_IN, UNSURE):
                continue
            entities = frozenset({entity_of[subject], entity_of[object_]})
            left_open[entities] |= set(BUILT_IN) if predicate == UNSURE else {predicate}
            for one, other in product(self._apposed(subject), self._apposed(object_)):
                if predicate != UNSURE and one != other:
                    reading = Directed(predicate, reversed=other < one)
                    known = claims[min(one, other), max(one, other)]
                    claim = known.get(reading, Claim(frozenset({reading}), frozenset(), trigger))
                    known[reading] = claim._replace(statuses=claim.statuses | {status})
        for one, other in combinations(sorted(entity_of), 2):
            if self._sentences_apart(one.start, other.start) <= 1:
                claimed = claims[one, other]
                unknown = left_open[frozenset({entity_of[one], entity_of[other]})]
                settled = frozenset(BUILT_IN).difference(unknown) | {label for label, _ in claimed}
                if settled:
                    yield FactPair(one, other, tuple(claimed.values()), settled)

    def _apposed(self, mention: Span) -> list[Span]:
        return [
            span
            for span in self.chains[self._entity_of[mention]]
            if span == mention
            or (
                _gap(span, mention) <= _APPOSITION_GAP
                and not self._sentences_apart(span.start, mention.start)
                and self.words.forms[span.end - 1].lower() not in _POSSESSIVES
            )
        ]

    def _frames(self, statements: Sequence[_Statement]) -> Iterator[Frame]:
        by_trigger: defaultdict[int, list[_Statement]] = defaultdict(list)
        for statement in statements:
            if statement.trigger is not None:
                by_trigger[statement.trigger].append(statement)
        for word, stated in by_trigger.items():
            arguments = dict.fromkeys(
                (span, role)
                for statement in stated
                for span, role in self._arguments(statement)
                if not self._sentences_apart(span.start, word)
            )
            statuses = frozenset(each.status for each in stated if each.predicate not in BUILT_IN)
            is_event = True if statuses else None
            yield Frame(word, is_event, tuple(arguments), _ALWAYS_LABELLED, statuses or frozenset(STATUSES))

    def _arguments(self, statement: _Statement) -> Iterator[tuple[Span, Role]]:
        """A built-in fact's ends have no roles: who `acquired` is not the subject of "sold"."""
        is_open = statement.predicate not in BUILT_IN
        for name, span in statement.qualifiers:
            yield span, _QUALIFIER_ROLES.get(name, Role.OBLIQUE)
            if name == "item":  # "sells tyres to Acme", "supplies Acme with tyres"
                yield from ((span, role) for role in (Role.OBJECT, Role.OBLIQUE))
        if is_open:
            yield statement.subject, Role.SUBJECT
        if is_open and statement.object:
            yield statement.object, Role.OBJECT
            if "_" in statement.predicate:  # a particle or a preposition
                yield statement.object, Role.OBLIQUE


def from_fact_markup(line: str) -> Example:
    markup, arrow, facts = line.partition(" =>")
    if not arrow:
        raise MarkupError('" =>" must follow the text, even if it states no fact')
    return Passage.of_markup(markup).labelled(facts, teaches_links=True)


def _numbered(spans: Sequence[Span], number: str, reference: str) -> Sequence[Span]:
    if not (number.isdecimal() and 1 <= int(number) <= len(spans)):
        raise MarkupError(f"{reference} is not among its {len(spans)} occurrences")
    return [spans[int(number) - 1]]


def _gap(one: Span, other: Span) -> int:
    """The words between them."""
    return max(one.start - other.end, other.start - one.end, 0)
