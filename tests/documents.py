"""Results built by hand, so that tests of views need no model."""

import re
from dataclasses import replace

from relatum import Document, Entity, Evidence, Mention, Qualifier, Relation, Span
from relatum._core.ace_view import facts_of

# Markup for HTML and for Rich, an escape code, and a control that reverses what follows.
HOSTILE = '</script><!--<img src=x onerror="alert(1)">&amp;[red]:smile:\x1b[2J\u202eabc'
HOSTILE_IN_PAGE = HOSTILE.replace("\x1b", r"\u001b").replace("\u202e", r"\u202e")

_PRONOUNS = {"she", "her", "he", "it"}


def marked(source, *, id="story", resolved=None, types=()):
    """The document of a text whose mentions are written `{0:like this}`, with their entities' numbers."""
    text, opened, chains = "", [], {}
    for piece in re.split(r"(\{\d+:|\})", source):
        if piece.startswith("{"):
            opened.append((int(piece[1:-1]), len(text)))
        elif piece == "}":
            number, start = opened.pop()
            chains.setdefault(number, []).append(mention(text, start, len(text)))
        else:
            text += piece
    entities = tuple(
        Entity(id=number, name=chain[0].text, type=dict(types).get(number, "person"), mentions=tuple(chain))
        for number, chain in sorted(chains.items())
    )
    return Document(id=id, text=text, entities=entities, relations=(), _resolved=resolved or text)


def mention(text, start, end):
    """Pronouns have the confidence 0.6, and other mentions 0.9."""
    words = text[start:end]
    form = "pronoun" if words.lower() in _PRONOUNS else "name" if words[0].isupper() else "nominal"
    confidence = 0.6 if form == "pronoun" else 0.9
    return Mention(start=start, end=end, head=Span(start, end), text=words, form=form, confidence=confidence)


def related(document, head, tail, label, confidence=0.9, detail=None):
    """With one more relation and its fact. A mention is given as (entity, place in its chain)."""
    first, second = (document.entities[entity].mentions[place] for entity, place in (head, tail))
    start = document.text.rfind(". ", 0, min(first.start, second.start))
    sentence = Span(start + 2 if start >= 0 else 0, document.text.index(".", max(first.end, second.end)) + 1)
    evidence = Evidence(
        head=Span(first.start, first.end), tail=Span(second.start, second.end), sentence=sentence
    )
    kind, subtype = label.split(".")
    relation = Relation(
        head=head[0],
        tail=tail[0],
        type=kind,
        subtype=subtype,
        detail=detail,
        confidence=confidence,
        evidence=(evidence,),
    )
    types = {end: document.entities[end].type for end in (head[0], tail[0])}
    facts = (*document.facts, *facts_of([relation], types))
    return replace(document, facts=facts, relations=(*document.relations, relation))


def hostile():
    """A document with HOSTILE in every string that a view shows."""
    document = marked(f"{{0:A{HOSTILE}}} met {{1:Bo}}.", id=HOSTILE, types={0: HOSTILE})
    document = related(document, (0, 0), (1, 0), f"{HOSTILE}.{HOSTILE}", detail=HOSTILE)
    qualifier = Qualifier(role=HOSTILE, text=HOSTILE, start=1, end=1 + len(HOSTILE), value=HOSTILE)
    return replace(document, facts=(replace(document.facts[0], source=0, qualifiers=(qualifier,)),))
