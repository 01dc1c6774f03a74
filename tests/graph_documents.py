"""Hand-built documents for the graph tests, so that they need no model."""

import re

from relatum import Document, Entity, Evidence, Mention, Relation, Span
from relatum._core.ace_view import facts_of
from relatum._names.mentions import plain_aliases


def person(name, *others):
    return "person", name, *others


def organization(name, *others):
    return "organization", name, *others


def document(identifier, entities, relations=()):
    """A one-sentence text that lists the mentions.

    An entity is its type and its mentions, of which the first gives its name. A mention's head is the word in
    braces, or else its last word. A relation is (head, "TYPE.subtype[.detail]", tail, confidence).
    """
    text, built = "", []
    for index, (kind, *phrases) in enumerate(entities):
        mentions = []
        for phrase in phrases:
            mentions.append(_mention(phrase, len(text)))
            text += mentions[-1].text + " / "
        name, aliases = mentions[0].text, plain_aliases(mentions[0].text, mentions)
        built.append(Entity(id=index, name=name, type=kind, aliases=aliases, mentions=tuple(mentions)))
    related = tuple(_relation(built, len(text), *relation) for relation in relations)
    facts = facts_of(related, {entity.id: entity.type for entity in built})
    return Document(
        id=identifier, text=text, entities=tuple(built), facts=facts, relations=related, _resolved=text
    )


def _mention(phrase, start):
    marked = re.search(r"{(\w+)}", phrase)
    text = phrase.replace(marked[0], marked[1]) if marked else phrase
    first, last = (marked.start(), marked.end() - 2) if marked else re.search(r"\S+$", text).span()
    described = re.fullmatch("(the|his|her) [a-z]+", text)
    form = "pronoun" if text in ("he", "she") else "nominal" if described else "name"
    head = Span(start + first, start + last)
    return Mention(start=start, end=start + len(text), head=head, text=text, form=form, confidence=1.0)


def _relation(entities, length, head, label, tail, confidence):
    kind, subtype, *detail = label.split(".")
    one, other = (
        Span(entities[end].mentions[0].start, entities[end].mentions[0].end) for end in (head, tail)
    )
    return Relation(
        head=head,
        tail=tail,
        type=kind,
        subtype=subtype,
        detail=detail[0] if detail else None,
        confidence=confidence,
        evidence=(Evidence(head=one, tail=other, sentence=Span(0, length - 1)),),
    )
