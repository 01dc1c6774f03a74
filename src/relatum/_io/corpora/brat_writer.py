"""Writing a brat collection: a corpus with its relations, or results with their facts."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import count, product
from urllib.parse import unquote

from relatum._core.ace_view import relations_of
from relatum._core.corpus import AnnotatedText, FactMention, extent_of
from relatum._core.document import HOLDING, Document, Fact, Relation, Span
from relatum._core.errors import InputError
from relatum._core.wording import fact_notes
from relatum._io.corpora.brat import CONFIGURATION, LABEL_SEPARATOR, PREDICATES_MARK
from relatum._io.corpora.conversion import UNTYPED
from relatum._io.corpora.standoff import passage_at
from relatum._io.losses import altered

_COREFERENCE = "Coreference"
_WITHIN_LINE = re.compile(r"\S+(?: +\S+)*")
_MAX_NAME_BYTES = 200
_TYPES_THAT_ARE_VERBS = ("abstract", "object", "place", "plant", "time")
"""brat has one set of names for entities and events."""


class _Collection:
    """The types that its documents have used."""

    def __init__(self, losses: Counter[str]) -> None:
        self.losses = losses
        self.types: dict[str, set[str]] = {"entities": set(), "relations": set(), "events": set()}
        self.has_facts = False

    def declared(self, name: str, section: str) -> str:
        written = altered(name, re.sub(r"[\s:,]", "_", name), "type names", self.losses)
        self.types[section].add(written)
        return written

    def configuration(self) -> str:
        arguments = "Arg1:<ENTITY>, Arg2:<ENTITY>"
        lines = [
            *[PREDICATES_MARK] * self.has_facts,
            "[entities]",
            *sorted(self.types["entities"] or {UNTYPED}),
            "[relations]",
            "<OVERLAP>\tArg1:<ANY>, Arg2:<ANY>, <OVL-TYPE>:<ANY>",
            f"{_COREFERENCE}\t{arguments}, <REL-TYPE>:symmetric-transitive",
            *(f"{kind}\t{arguments}" for kind in sorted(self.types["relations"])),
            "[events]",
            *(f"{kind}\tSubject:<ENTITY>, Object?:<ENTITY>" for kind in sorted(self.types["events"])),
            "[attributes]",
        ]
        return "".join(f"{line}\n" for line in lines)


class _Sheet:
    """One `.ann` file. Its spans count characters."""

    def __init__(self, text: str, collection: _Collection) -> None:
        self.text, self.lines, self._collection = text, list[str](), collection
        self._counts: Counter[str] = Counter()
        self._mentions: dict[int, dict[Span, str]] = {}

    def add_entity(self, entity: int, types: Mapping[Span, str]) -> None:
        ids = {
            span: self._bound(self._collection.declared(kind, "entities"), span)
            for span, kind in types.items()
        }
        self._mentions[entity] = ids
        if len(ids) > 1:
            self.lines.append(f"*\t{_COREFERENCE} {' '.join(ids.values())}")

    def add_relation(self, label: str, ends: Sequence[tuple[int, Span]]) -> str:
        kind = self._collection.declared(label.replace(".", LABEL_SEPARATOR), "relations")
        return self._add("R", f"{kind} {self._arguments(('Arg1', 'Arg2'), ends)}")

    def add_event(self, label: str, trigger: Span, ends: Sequence[tuple[int, Span]]) -> str:
        name = label.replace(".", LABEL_SEPARATOR) + "_" * (label in _TYPES_THAT_ARE_VERBS)
        kind = self._collection.declared(name, "events")
        return self._add(
            "E", f"{kind}:{self._bound(kind, trigger)} {self._arguments(('Subject', 'Object'), ends)}"
        )

    def add_note(self, target: str, note: str) -> None:
        self._add("#", f"AnnotatorNotes {target}\t{' '.join(note.split())}")

    def _bound(self, kind: str, span: Span) -> str:
        return self._add("T", f"{kind} {_place(self.text, span)}")

    def _arguments(self, roles: Sequence[str], ends: Sequence[tuple[int, Span]]) -> str:
        return " ".join(f"{role}:{self._mention(*end)}" for role, end in zip(roles, ends, strict=False))

    def _mention(self, entity: int, span: Span) -> str:
        """A fact's evidence may be a part of a mention, such as one name in a list."""
        ids = self._mentions[entity]
        return ids.get(span) or ids[min(ids, key=lambda each: abs(each.start - span.start))]

    def _add(self, letter: str, content: str) -> str:
        self._counts[letter] += 1
        self.lines.append(f"{letter}{self._counts[letter]}\t{content}")
        return f"{letter}{self._counts[letter]}"


def brat_files(
    items: Iterable[tuple[AnnotatedText, Document | None]], losses: Counter[str]
) -> Iterator[tuple[str, str]]:
    """The name and content of each file. A text that comes with its result has that one's facts."""
    collection, taken = _Collection(losses), set[str]()
    for text, result in items:
        sheet = _of_result(result, collection) if result else _of_corpus(text, collection)
        stem = _file_stem(text.id, taken)
        altered(text.id, unquote(stem), "ids", losses)
        # A reader takes the first U+FEFF for a byte-order mark.
        yield f"{stem}.txt", "\ufeff" * sheet.text.startswith("\ufeff") + sheet.text
        yield f"{stem}.ann", "".join(f"{line}\n" for line in sheet.lines)
    yield CONFIGURATION, collection.configuration()


def _of_corpus(text: AnnotatedText, collection: _Collection) -> _Sheet:
    characters, words = text.spaced()
    sheet = _Sheet(characters, collection)
    for entity, chain in enumerate(text.chains):
        sheet.add_entity(entity, {extent_of(span, words): text.types.get(span, UNTYPED) for span in chain})
    for fact, head, tail in _fact_mentions(text, collection.losses):
        sheet.add_relation(
            fact.label, [(fact.head, extent_of(head, words)), (fact.tail, extent_of(tail, words))]
        )
    return sheet


def _of_result(document: Document, collection: _Collection) -> _Sheet:
    collection.has_facts = True
    sheet, entities = _Sheet(document.text, collection), {entity.id: entity for entity in document.entities}
    for entity in document.entities:
        sheet.add_entity(entity.id, {Span(each.start, each.end): entity.type for each in entity.mentions})
    for fact in document.facts:
        label = fact.predicate if fact.status == "asserted" else f"{fact.status}_{fact.predicate}"
        for evidence in fact.evidence:
            ends = [(fact.subject, evidence.subject)]
            if fact.object is not None:
                ends.append((fact.object, evidence.object or evidence.subject))
            if _is_relation(fact):
                target = sheet.add_relation(label, ends)
            else:
                target = sheet.add_event(label, evidence.predicate or evidence.subject, ends)
            if note := "; ".join(fact_notes(fact, entities)):
                sheet.add_note(target, note)
    derived = relations_of(document.facts, {entity.id: entity.type for entity in document.entities})
    changed = set(map(_labelled, document.relations)) - set(map(_labelled, derived))
    own = {fact.predicate for fact in document.facts if fact.origin == "user"}
    collection.losses["relations whose predicates will be read back under another label"] += sum(
        label not in own for _, label, _ in changed
    )
    return sheet


def _is_relation(fact: Fact) -> bool:
    """Only relations are read back, for scoring and training, so nothing doubtful may be one."""
    if fact.object is None or fact.origin == "open":
        return False
    return fact.status in HOLDING if fact.origin == "built-in" else fact.status == "asserted"


def _labelled(relation: Relation) -> tuple[int, str, int]:
    return (
        relation.head,
        ".".join(filter(None, (relation.type, relation.subtype, relation.detail))),
        relation.tail,
    )


def _place(text: str, extent: Span) -> str:
    """An annotation is one line, so a mention over several is written in parts."""
    parts = [Span(*part.span()) for part in _WITHIN_LINE.finditer(text, *extent)]
    if not parts:
        raise InputError(f"the mention at characters {extent.start} to {extent.end} is only white space")
    return f"{';'.join(f'{start} {end}' for start, end in parts)}\t{passage_at(text, parts)}"


def _fact_mentions(text: AnnotatedText, losses: Counter[str]) -> Iterator[FactMention]:
    yield from text.fact_mentions
    for fact in sorted({*(text.facts or ())} - {stated.fact for stated in text.fact_mentions}):
        losses["relations between entities, drawn between their nearest mentions"] += 1
        pairs = product(text.chains[fact.head], text.chains[fact.tail])
        yield FactMention(fact, *min(pairs, key=lambda pair: abs(pair[0].start - pair[1].start)))


def _file_stem(name: str, taken: set[str]) -> str:
    """A plain, visible file name that is new even where letter case is ignored."""
    escaped = re.sub(
        r"^\.|[^\w.-]", lambda match: "%" + match[0].encode(errors="replace").hex("%").upper(), name
    )
    stem = base = escaped.encode()[:_MAX_NAME_BYTES].decode(errors="ignore") or "_"
    copies = count(2)
    while stem.casefold() in taken:
        stem = f"{base}~{next(copies)}"
    taken.add(stem.casefold())
    return stem
