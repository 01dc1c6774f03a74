"""Our own results: JSON Lines, one `Document.to_dict()` a line."""

import json
import re
from collections.abc import Iterator
from operator import index
from pathlib import Path
from typing import Any, get_args

from relatum._core.ace_view import facts_of
from relatum._core.document import (
    HOLDING,
    SCHEMA_VERSION,
    Candidate,
    Document,
    Entity,
    Evidence,
    Explanation,
    Fact,
    FactEvidence,
    Mention,
    Origin,
    Qualifier,
    Quote,
    Relation,
    Replacement,
    Span,
    Status,
    TextBlock,
)
from relatum._core.errors import InputError
from relatum._io.lines import numbered_lines
from relatum._names.mentions import plain_aliases

# Valid inside a JSON string, but some line readers split at the first three, and UTF-8 cannot hold the rest.
_NEEDS_ESCAPE = re.compile("[\x85\u2028\u2029\ud800-\udfff]")


def json_line(record: dict[str, Any]) -> str:
    return (
        _NEEDS_ESCAPE.sub(lambda match: f"\\u{ord(match[0]):04x}", json.dumps(record, ensure_ascii=False))
        + "\n"
    )


def read_results(path: Path) -> Iterator[Document]:
    for number, line in numbered_lines(path):
        if line.strip():
            try:
                yield parse_record(json.loads(line))
            except (LookupError, RecursionError, TypeError) as error:
                raise InputError(f"{path}:{number}: not a record of `relatum extract` ({error!r})") from error
            except ValueError as error:
                raise InputError(f"{path}:{number}: {error}") from error


def parse_record(record: dict[str, Any]) -> Document:
    if record["schema"] not in (1, SCHEMA_VERSION):
        raise ValueError(f"the record has schema {record['schema']!r}, not {SCHEMA_VERSION}; upgrade relatum")
    text = _string(record, "text")
    entities = tuple(_entity(entity, text) for entity in record["entities"])
    ids = {entity.id for entity in entities}
    if len(ids) != len(entities):
        raise ValueError("two entities have the same id")
    if not all(ids.issuperset(entity.members) for entity in entities):
        raise ValueError("a group has a member that the record does not have")
    relations = tuple(_relation(relation, ids, text) for relation in record["relations"])
    if record["schema"] == 1:
        facts = facts_of(relations, {entity.id: entity.type for entity in entities})
    else:
        facts = tuple(_fact(fact, ids, text) for fact in record["facts"])
    replacements, blocks = record.get("replacements"), record.get("blocks")
    return Document(
        id=record["id"],
        text=text,
        entities=entities,
        facts=facts,
        relations=relations,
        quotes=tuple(_quote(quote, ids, text) for quote in record.get("quotes") or ()),
        explanations=tuple(map(_explanation, record["explanations"])) if "explanations" in record else None,
        replacements=None if replacements is None else tuple(_replacements(replacements, text)),
        blocks=None if blocks is None else _blocks(blocks, text),
        _resolved=record["resolved"],
    )


def _replacements(records: list[dict[str, Any]], text: str) -> Iterator[Replacement]:
    previous_end = 0
    for record in records:
        start, end = record["start"], record["end"]
        if not previous_end <= start < end <= len(text):
            raise ValueError("the offsets of a replacement do not fit the text")
        previous_end = end
        yield Replacement(
            start=start,
            end=end,
            text=_string(record, "text"),
            confidence=record["confidence"],
            applied=record["applied"],
        )


def _blocks(records: list[dict[str, Any]], text: str) -> tuple[TextBlock, ...]:
    blocks = tuple(
        TextBlock(
            kind=_string(record, "kind"),
            speaker=None if record["speaker"] is None else _string(record, "speaker"),
            sentences=tuple(Span(*map(index, span)) for span in record["sentences"]),
            quoted=tuple(Span(*map(index, span)) for span in record["quoted"]),
        )
        for record in records
    )
    edges = [0, *(edge for block in blocks for span in block.sentences for edge in span), len(text)]
    if edges != sorted(edges):
        raise ValueError("the offsets of a block's sentences do not fit the text")
    return blocks


def _string(record: dict[str, Any], key: str) -> str:
    if not isinstance(value := record[key], str):
        raise ValueError(f"{key!r} must be a string")
    return value


def _entity(record: dict[str, Any], text: str) -> Entity:
    name, mentions = _string(record, "name"), tuple(_mention(each, text) for each in record["mentions"])
    aliases = record["aliases"] if "aliases" in record else plain_aliases(name, mentions)
    if isinstance(aliases, str) or not all(isinstance(alias, str) for alias in aliases):
        raise ValueError("'aliases' must be a list of strings")
    return Entity(
        id=record["id"],
        name=name,
        type=_string(record, "type"),
        aliases=tuple(aliases),
        members=tuple(record.get("members", ())),
        key=None if record.get("key") is None else _string(record, "key"),
        mentions=mentions,
    )


def _mention(record: dict[str, Any], text: str) -> Mention:
    start, end, head = record["start"], record["end"], Span(*record["head"])
    if not 0 <= start <= head.start < head.end <= end <= len(text) or text[start:end] != record["text"]:
        raise ValueError(f"the offsets of the mention {record['text']!r} do not fit the text")
    name = record.get("name") and Span(*record["name"])
    if name and not start <= name.start < name.end <= end:
        raise ValueError(f"the name of the mention {record['text']!r} lies outside it")
    return Mention(
        start=start,
        end=end,
        head=head,
        name=name,
        text=record["text"],
        form=record["form"],
        confidence=record["confidence"],
    )


def _quote(record: dict[str, Any], entity_ids: set[int], text: str) -> Quote:
    quote = Quote(**{name: record[name] for name in Quote.__dataclass_fields__})
    if not 0 <= quote.start < quote.end <= len(text):
        raise ValueError("the offsets of a quotation do not fit the text")
    if not {quote.speaker, quote.addressee} - {None} <= entity_ids:
        raise ValueError("a quotation names an entity that the record does not have")
    return quote


def _fact(record: dict[str, Any], entity_ids: set[int], text: str) -> Fact:
    fact = Fact(
        subject=record["subject"],
        predicate=_string(record, "predicate"),
        object=record["object"],
        status=record["status"],
        source=record["source"],
        origin=record["origin"],
        symmetric=record.get("symmetric") is True,
        confidence=record["confidence"],
        qualifiers=tuple(_qualifier(each, text) for each in record["qualifiers"]),
        evidence=tuple(_fact_evidence(each, text) for each in record["evidence"]),
    )
    optional = {fact.object, fact.source, *(each.entity for each in fact.qualifiers)} - {None}
    if not {fact.subject, *optional} <= entity_ids:
        raise ValueError("a fact names an entity that the record does not have")
    for name, choices in (("status", get_args(Status)), ("origin", get_args(Origin))):
        if record[name] not in choices:
            raise ValueError(f"a fact's {name} must be one of {', '.join(choices)}")
    if not 0 <= fact.confidence <= 1:
        raise ValueError("a fact's confidence must be from 0 to 1")
    return fact


def _qualifier(record: dict[str, Any], text: str) -> Qualifier:
    start, end = record["start"], record["end"]
    if not 0 <= start < end <= len(text) or text[start:end] != record["text"]:
        raise ValueError(f"the offsets of the qualifier {record['text']!r} do not fit the text")
    return Qualifier(
        role=_string(record, "role"),
        text=record["text"],
        start=start,
        end=end,
        entity=record["entity"],
        value=None if record["value"] is None else _string(record, "value"),
    )


def _fact_evidence(record: dict[str, Any], text: str) -> FactEvidence:
    def span(key: str) -> Span:
        start, end = record[key]
        if start < 0 or end > len(text) or not text[start:end]:
            raise ValueError(f"the offsets of a fact's {key} do not fit the text")
        return Span(start, end)

    return FactEvidence(
        subject=span("subject"),
        predicate=None if record["predicate"] is None else span("predicate"),
        object=None if record["object"] is None else span("object"),
        sentence=span("sentence"),
    )


def _relation(record: dict[str, Any], entity_ids: set[int], text: str) -> Relation:
    if not {record["head"], record["tail"]} <= entity_ids:
        raise ValueError("a relation names an entity that the record does not have")
    if not 0 <= record["confidence"] <= 1:
        raise ValueError("a relation's confidence must be from 0 to 1")
    for start, end in (item["sentence"] for item in record["evidence"]):
        if start < 0 or not text[start:end]:
            raise ValueError("the offsets of a relation's sentence do not fit the text")
    if (status := record.get("status", "asserted")) not in HOLDING:
        raise ValueError("a relation's status must be asserted or former")
    return Relation(
        head=record["head"],
        tail=record["tail"],
        type=_string(record, "type"),
        subtype=_string(record, "subtype"),
        detail=None if record.get("detail") is None else _string(record, "detail"),
        status=status,
        confidence=record["confidence"],
        evidence=tuple(
            Evidence(head=Span(*item["head"]), tail=Span(*item["tail"]), sentence=Span(*item["sentence"]))
            for item in record["evidence"]
        ),
    )


def _explanation(record: dict[str, Any]) -> Explanation:
    candidates = (
        Candidate(
            antecedent=item["antecedent"] and Span(*item["antecedent"]),
            position=item["position"],
            attributes=tuple(item["attributes"]),
            probability=item["probability"],
            factors=tuple((name, score) for name, score in item["factors"]),
            ruled_out_by=item["ruled_out_by"],
        )
        for item in record["candidates"]
    )
    antecedent = record["antecedent"] and Span(*record["antecedent"])
    return Explanation(pronoun=Span(*record["pronoun"]), antecedent=antecedent, candidates=tuple(candidates))
