"""Between the kinds of labelled item: corpus texts, our own documents and GAP's passages."""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from relatum._core.ace_view import facts_of
from relatum._core.corpus import AnnotatedText, FactMention, extent_of, relation_type
from relatum._core.document import Document, Entity, Evidence, Form, Mention, Relation, Span
from relatum._core.errors import InputError
from relatum._io.corpora.gap import GapItem
from relatum._io.corpora.model_syntax import segmentation, with_parse
from relatum._io.corpora.standoff import Link, Marked, check_extent, from_characters
from relatum._names.mentions import plain_aliases
from relatum._text.agreement import PRONOUNS

Labelled = AnnotatedText | Document | GapItem

UNTYPED = "entity"
"""Stands for a missing type in the formats that require one."""


def as_annotated(item: Labelled) -> AnnotatedText:
    """The item in words. Of a GAP passage, only the pronoun and the two names are mentions."""
    if isinstance(item, AnnotatedText):
        return item
    name = "document" if item.id is None else str(item.id)
    try:
        mentions = list(_gap_mentions(item) if isinstance(item, GapItem) else _mentions(item))
        for mention in mentions:
            check_extent(item.text, mention.extent)
        links = None if isinstance(item, GapItem) else list(_links(item))
        parsed = item._parsed if isinstance(item, Document) else None
        if parsed is None:
            return _with_members(from_characters(name, item.text, mentions, links), item)
        words = segmentation(item.text, parsed, (mention.extent for mention in mentions))
        text = with_parse(from_characters(name, item.text, mentions, links, segmentation=words), parsed)
        return _with_members(_as_in_corpus(text, parsed.source) if parsed.source else text, item)
    except ValueError as error:
        raise InputError(f"document {name!r}: {error}") from error


def as_document(text: AnnotatedText, losses: Counter[str]) -> Document:
    """The labels as a result that is sure of everything. No pronoun is replaced in its resolved text."""
    characters, words = text.spaced()

    def mention(span: Span) -> Mention:
        start, end = extent_of(span, words)
        known = text.head_of(span)
        head = span.end - 1 if known is None else known
        losses["heads that the corpus lacks, taken to be the last word"] += known is None
        losses["mention forms that the corpus lacks, guessed"] += span not in text.forms
        form = text.forms.get(span) or _guessed_form(text, head)
        return Mention(
            start=start, end=end, head=words[head], text=characters[start:end], form=form, confidence=1.0
        )

    entities = []
    for index, chain in enumerate(text.chains):
        mentions = tuple(map(mention, chain))
        types = Counter(text.types[span] for span in chain if span in text.types)
        kind = max(types, key=types.__getitem__, default=UNTYPED)
        losses["mention types replaced by their entity's"] += types.total() - types[kind]
        name = _name(mentions)
        entities.append(
            Entity(
                id=index,
                name=name,
                type=kind,
                aliases=plain_aliases(name, mentions),
                members=text.members.get(index, ()),
                mentions=mentions,
            )
        )
    relations = tuple(_relations(text, words, losses))
    return Document(
        id=text.id,
        text=characters,
        entities=tuple(entities),
        facts=facts_of(relations, {entity.id: entity.type for entity in entities}),
        relations=relations,
        _resolved=characters,
    )


def _with_members(text: AnnotatedText, item: Document | GapItem) -> AnnotatedText:
    chains = {key: index for index, key in enumerate(text.chain_ids)}
    groups = [each for each in item.entities if each.members] if isinstance(item, Document) else []
    if any(str(member) not in chains for group in groups for member in group.members):
        raise ValueError("a group has a member that is no entity")
    members = {chains[str(group.id)]: tuple(chains[str(each)] for each in group.members) for group in groups}
    return replace(text, members=members)


def _as_in_corpus(result: AnnotatedText, source: AnnotatedText) -> AnnotatedText:
    """The result has the corpus's words. It takes the corpus's spacing and lines too."""
    return replace(
        result,
        spaces=source.spaces,
        leading_space=source.leading_space,
        genre=source.genre,
        source=source.source,
    )


def _gap_mentions(item: GapItem) -> Iterator[Marked]:
    yield Marked("pronoun", item.pronoun, form="pronoun")
    for index, (span, is_antecedent) in enumerate(item.candidates):
        yield Marked("pronoun" if is_antecedent else str(index), span, form="name")


def _mentions(document: Document) -> Iterator[Marked]:
    for entity in document.entities:
        if not entity.mentions:
            raise ValueError(f"entity {entity.id} has no mentions")
        kind = None if entity.type == UNTYPED else entity.type
        for each in entity.mentions:
            yield Marked(str(entity.id), Span(each.start, each.end), kind, each.head.start, each.form)


def _links(document: Document) -> Iterator[Link]:
    extents = {entity.id: [(m.start, m.end) for m in entity.mentions] for entity in document.entities}
    for relation in document.relations:
        label = ".".join(str(part) for part in (relation.type, relation.subtype, relation.detail) if part)
        link = Link(str(relation.head), label, str(relation.tail))
        yield link
        for evidence in relation.evidence:
            if evidence.head not in extents[relation.head] or evidence.tail not in extents[relation.tail]:
                raise ValueError(f"the evidence for a relation {label} is not at mentions of its entities")
            yield link._replace(extents=(evidence.head, evidence.tail))


def _guessed_form(text: AnnotatedText, head: int) -> Form:
    word = text.words[head]
    if word.lower() in PRONOUNS and word not in ("US", "IT"):
        return "pronoun"
    is_name = text.syntax.tags[head].startswith("NNP") if text.syntax else word[:1].isupper()
    return "name" if is_name else "nominal"


def _name(mentions: Sequence[Mention]) -> str:
    """The first name, else the first description, else the first mention."""
    best = min(mentions, key=lambda mention: ("name", "nominal", "pronoun").index(mention.form))
    return " ".join(best.text.split())


def _relations(text: AnnotatedText, words: Sequence[Span], losses: Counter[str]) -> Iterator[Relation]:
    """One for each head, type and tail, as in any result."""
    openings = [sentence.start for sentence in text.sentences]

    def evidence(stated: FactMention) -> Evidence:
        first = text.sentences[bisect_right(openings, min(stated.head.start, stated.tail.start)) - 1]
        last = text.sentences[bisect_right(openings, max(stated.head.end, stated.tail.end) - 1) - 1]
        return Evidence(
            head=extent_of(stated.head, words),
            tail=extent_of(stated.tail, words),
            sentence=extent_of(Span(first.start, last.end), words),
        )

    found: defaultdict[tuple[int, str, int], list[Evidence]] = defaultdict(list)
    for stated in text.fact_mentions:
        found[stated.fact.head, relation_type(stated.fact.label), stated.fact.tail].append(evidence(stated))
    seen = set()
    for head, label, tail in text.facts or ():
        kind, _, finer = label.partition(".")
        subtype, _, detail = finer.partition(".")
        if head == tail:
            losses["relations of an entity to itself, left out"] += 1
        elif (edge := (head, kind, tail)) in seen:
            losses["further subtypes of one relation, left out"] += 1
        else:
            seen.add(edge)
            yield Relation(
                head=head,
                tail=tail,
                type=kind,
                subtype=subtype,
                detail=detail or None,
                confidence=1.0,
                evidence=tuple(dict.fromkeys(found[edge])),
            )
