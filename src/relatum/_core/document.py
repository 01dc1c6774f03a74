"""The result of reading a text. Offsets count code points and are half-open."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, is_dataclass
from itertools import permutations, starmap
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from relatum._core.options import ChunkOptions

if TYPE_CHECKING:
    from relatum._core.parsed import ParsedWords

SCHEMA_VERSION = 2

Form = Literal["name", "nominal", "pronoun"]
Status = Literal["asserted", "former", "possible", "denied"]
Origin = Literal["built-in", "open", "user"]

HOLDING = frozenset({"asserted", "former"})
"""The statuses of what the text says is or was so."""

_INTANGIBLE = frozenset({"abstract", "substance", "time"})
_POSSESSIVES = ("my ", "our ", "your ", "his ", "her ", "its ", "their ")


class Span(NamedTuple):
    """The range `start <= i < end`."""

    start: int
    end: int


@dataclass(frozen=True, slots=True, kw_only=True)
class Mention:
    """A phrase that refers to an entity: `text` is `document.text[start:end]`."""

    start: int
    end: int
    head: Span
    name: Span | None = None
    """The proper name in it, without titles, if its `form` is "name" and the record says where."""
    text: str
    form: Form
    confidence: float


@dataclass(frozen=True, slots=True, kw_only=True)
class Entity:
    """Something that the text refers to. `id` is its index in `Document.entities`."""

    id: int
    name: str
    type: str
    aliases: tuple[str, ...] = ()
    """Its proper names, `name` first. Empty if it is only described."""
    members: tuple[int, ...] = ()
    """The ids of the entities that a group stands for."""
    key: str | None = None
    """From the user's table of known entities."""
    mentions: tuple[Mention, ...]

    @property
    def is_named_or_recurring(self) -> bool:
        """Whether it has a name, or a description and a second mention.

        Pronouns alone identify nobody, and "the decision" or "our assets" nothing to look up.
        """
        forms = {mention.form for mention in self.mentions}
        if self.aliases or "name" in forms:
            return True
        if forms == {"pronoun"}:  # a speaker or a group has a name from elsewhere
            return self.name.lower() not in {" ".join(each.text.lower().split()) for each in self.mentions}
        is_belonging = self.type == "object" and self.name.lower().startswith(_POSSESSIVES)
        return len(self.mentions) > 1 and self.type not in _INTANGIBLE and not is_belonging


@dataclass(frozen=True, slots=True, kw_only=True)
class Quote:
    """Direct speech with its marks, or a transcript's turn. `speaker` and `addressee` are ids of entities."""

    start: int
    end: int
    speaker: int | None
    addressee: int | None
    confidence: float
    """That the speaker is right. 0 without one."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Qualifier:
    """A phrase that says more about a fact: `text` is `document.text[start:end]`."""

    role: str
    """One of "time", "place", "amount", "role" (a job title) and "item", or else its preposition."""
    text: str
    start: int
    end: int
    entity: int | None = None
    value: str | None = None
    """An ISO date, or a number with its unit, where the text settles it."""


@dataclass(frozen=True, slots=True, kw_only=True)
class FactEvidence:
    """The mentions and the word that state a fact. `sentence` covers them all, so may be two sentences."""

    subject: Span
    predicate: Span | None = None
    """None where no word says it, as in "Leeds, England"."""
    object: Span | None
    sentence: Span


@dataclass(frozen=True, slots=True, kw_only=True)
class Fact:
    """What the text says of one or two entities. `subject`, `object` and `source` are their ids."""

    subject: int
    predicate: str
    object: int | None
    status: Status = "asserted"
    source: int | None = None
    """To whom the text attributes it. None for the writer."""
    origin: Origin = "built-in"
    symmetric: bool = False
    """Whether the ends can change places."""
    confidence: float
    """That the whole fact is right, coreference of both ends included."""
    qualifiers: tuple[Qualifier, ...] = ()
    evidence: tuple[FactEvidence, ...]


@dataclass(frozen=True, slots=True, kw_only=True)
class Evidence:
    """A sentence that states a relation, and the two mentions in it."""

    head: Span
    tail: Span
    sentence: Span


@dataclass(frozen=True, slots=True, kw_only=True)
class Relation:
    """An edge from the entity with id `head` to the entity with id `tail`."""

    head: int
    tail: int
    type: str
    subtype: str
    detail: str | None = None
    """A finer label, such as "spouse" or "birthplace", if the model is sure of one."""
    status: Status = "asserted"
    """Only ever "asserted" or "former"."""
    confidence: float
    evidence: tuple[Evidence, ...]


@dataclass(frozen=True, slots=True, kw_only=True)
class Candidate:
    """Something that a pronoun could have referred to. Without an `antecedent`, it is a new entity.

    `position` is its place in the buffer from 0, and None if it is not there. `attributes` are the
    gender, number and type that the buffer holds for it. `factors` are (name, log score) pairs.
    """

    antecedent: Span | None
    position: int | None
    attributes: tuple[str, ...]
    probability: float
    factors: tuple[tuple[str, float], ...]
    ruled_out_by: str | None


@dataclass(frozen=True, slots=True, kw_only=True)
class Explanation:
    """Why a pronoun got its antecedent. `candidates` has the whole buffer, in order, and then the rest."""

    pronoun: Span
    antecedent: Span | None
    candidates: tuple[Candidate, ...]


@dataclass(frozen=True, slots=True, kw_only=True)
class Replacement:
    """The `text` that can take the place of the pronoun at `start:end`, with any contraction after it.

    `confidence` is that of the pronoun's mention. The resolved text has those that are `applied`.
    """

    start: int
    end: int
    text: str
    confidence: float
    applied: bool


@dataclass(frozen=True, slots=True, kw_only=True)
class TextBlock:
    """A paragraph, heading, list item, table row, note or turn."""

    kind: str
    speaker: str | None
    """The label of the turn that it belongs to."""
    sentences: tuple[Span, ...]
    quoted: tuple[Span, ...]
    """What opens in it between quotation marks: speech, but also titles and scare quotes."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Chunk:
    """A passage that stands alone: `text` is `document.text[start:end]`, with the names that it lacked."""

    id: str | int | None
    """The document's."""
    chunk: int
    """Its place in the document, from 0."""
    start: int
    end: int
    text: str
    entities: tuple[Entity, ...] = field(repr=False)
    """Those that its text names."""

    def to_dict(self) -> dict[str, Any]:
        """The record that `relatum chunk` writes."""
        entities = [
            {"id": each.id, "name": each.name, "type": each.type, "key": each.key} for each in self.entities
        ]
        return {name: getattr(self, name) for name in self.__dataclass_fields__} | {"entities": entities}


@dataclass(frozen=True, slots=True, kw_only=True)
class Document:
    """A text with its entities, in order of first mention, and the facts about them."""

    id: str | int | None
    text: str
    entities: tuple[Entity, ...]
    facts: tuple[Fact, ...] = ()
    relations: tuple[Relation, ...]
    """The asserted and former facts that have an ACE type, under ACE's labels."""
    quotes: tuple[Quote, ...] = ()
    explanations: tuple[Explanation, ...] | None = None
    """One per personal pronoun, if the pipeline was loaded with `explain=True`."""
    replacements: tuple[Replacement, ...] | None = None
    """Every one that some threshold would apply, in order. None if the record was saved without them."""
    blocks: tuple[TextBlock, ...] | None = None
    """Its sentences, block by block. None if the record was saved without them."""
    _resolved: str = field(repr=False)
    _parsed: "ParsedWords | None" = field(default=None, repr=False, compare=False)
    """For the CoNLL writers. A saved record has none."""

    def main_facts(self) -> tuple[Fact, ...]:
        """The asserted and former facts whose ends are named or recur: what tables and graphs show."""
        return tuple(each for each in about_named(self.facts, self.entities) if each.status in HOLDING)

    def resolved_text(self) -> str:
        """The text with third-person pronouns replaced by the names of their entities."""
        return self._resolved

    def chunks(
        self, max_words: int = ChunkOptions.max_words, *, min_confidence: float = ChunkOptions.min_confidence
    ) -> tuple[Chunk, ...]:
        """The text as passages that stand alone, each of which names an entity at its first mention there.

        Args:
            max_words: The most words in a chunk, added ones included, unless it is one sentence.
            min_confidence: Add no name that is less likely than this.
        """
        from relatum._pipeline.chunks.packing import chunks

        return tuple(chunks(self, ChunkOptions(max_words, min_confidence)))

    def to_dict(self) -> dict[str, Any]:
        """The record that `relatum extract --format jsonl` writes, in JSON's own types."""
        return {
            "schema": SCHEMA_VERSION,
            "id": self.id,
            "text": self.text,
            "entities": [_plain(entity) for entity in self.entities],
            "quotes": _plain(self.quotes),
            "facts": _plain(self.facts),
            "relations": [_plain(relation) for relation in self.relations],
            "resolved": self._resolved,
            **({} if self.replacements is None else {"replacements": _plain(self.replacements)}),
            **({} if self.blocks is None else {"blocks": _plain(self.blocks)}),
            **({} if self.explanations is None else {"explanations": _plain(self.explanations)}),
        }


def about_named(facts: Iterable[Fact], entities: Iterable[Entity]) -> Iterator[Fact]:
    """The facts, of any status, whose ends are all named or recurring entities.

    That "the mayor of Leeds" leads Leeds is no news, so such facts are left out too.
    """
    named = {entity.id: entity for entity in entities if entity.is_named_or_recurring}
    for fact in facts:
        ends = [named.get(end) for end in (fact.subject, fact.object) if end is not None]
        if all(ends) and not any(starmap(_is_described_by, permutations(filter(None, ends), 2))):
            yield fact


def _is_described_by(entity: Entity, other: Entity) -> bool:
    words = f" {entity.name} ".replace("'s ", " ").replace("’s ", " ")
    return not entity.aliases and not entity.members and any(f" {name} " in words for name in other.aliases)


def _plain(value: object) -> object:
    if isinstance(value, tuple):
        return [_plain(item) for item in value]
    if is_dataclass(value):
        fields = {name: _plain(getattr(value, name)) for name in value.__dataclass_fields__}
        return {name: item for name, item in fields.items() if item is not None or name != "detail"}
    return value
