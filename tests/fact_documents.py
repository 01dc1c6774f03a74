"""Results with facts of every kind, built without a model."""

import re
from dataclasses import replace

from relatum import Fact, FactEvidence, Qualifier, Span
from relatum._core.ace_view import relations_of
from relatum._core.predicates import BUILT_IN, is_symmetric_predicate
from relatum._names.mentions import plain_aliases
from tests.documents import marked


def named(source, **options):
    """As `marked`, with each entity's names as its aliases."""
    document = marked(source, **options)
    entities = (replace(each, aliases=plain_aliases(each.name, each.mentions)) for each in document.entities)
    return replace(document, entities=tuple(entities))


def stated(
    document, subject, predicate, other, status="asserted", words="", *, confidence=0.9, source=None, **roles
):
    """The document with one more fact, in the first sentence with its ends, qualifiers and `words`.

    A qualifier is its text, a pair of its text and its value, or the number of an entity.
    """
    for match in re.finditer(r"\S.*?(\.(?=\s|$)|$)", document.text, re.DOTALL):
        sentence = Span(*match.span())
        ends = [_mention(document, each, sentence) for each in (subject, other) if each is not None]
        qualifiers = [_qualifier(document, role, given, sentence) for role, given in roles.items()]
        if None not in (*ends, *qualifiers) and words in match[0]:
            break
    else:
        raise ValueError("no sentence states this")
    fact = Fact(
        subject=subject,
        predicate=predicate,
        object=other,
        status=status,
        source=source,
        origin="built-in" if predicate in BUILT_IN else "open",
        symmetric=is_symmetric_predicate(predicate),
        confidence=confidence,
        qualifiers=tuple(qualifiers),
        evidence=(FactEvidence(subject=ends[0], object=ends[1] if ends[1:] else None, sentence=sentence),),
    )
    facts, types = (*document.facts, fact), {entity.id: entity.type for entity in document.entities}
    return replace(document, facts=facts, relations=relations_of(facts, types))


def deals(id="deals"):
    """A fact of each status, one with a source, one without an object and one about an unnamed thing."""
    document = named(
        "{0:Norvik} sold {1:Talmer} to {2:Orbell} in 2019 for $4m. {3:Mara Quell} used to lead {2:Orbell}. "
        "{3:She} resigned in May. {2:Orbell} may buy {0:Norvik}, {4:Ivo Marsh} says. "
        "{0:Norvik} has not sued {2:Orbell}. {1:Talmer} owns {5:a barge}.",
        id=id,
        types={0: "organization", 1: "organization", 2: "organization", 5: "object"},
    )
    sale = {"time": ("2019", "2019"), "amount": ("$4m", "4000000 USD"), "from": 0}
    document = stated(document, 2, "acquired", 1, confidence=0.94, **sale)
    document = stated(document, 3, "leads", 2, "former", confidence=0.8)
    document = stated(document, 3, "resign", None, time="May")
    document = stated(document, 2, "acquired", 0, "possible", "may buy", confidence=0.7, source=4)
    document = stated(document, 0, "sued", 2, "denied", "sued", confidence=0.6)
    return stated(document, 1, "owns", 5)


def _mention(document, entity, sentence):
    spans = (Span(each.start, each.end) for each in document.entities[entity].mentions)
    return next((span for span in spans if sentence.start <= span.start < sentence.end), None)


def _qualifier(document, role, given, sentence):
    entity = given if isinstance(given, int) else None
    text, value = given if isinstance(given, tuple) else (given, None)
    if entity is not None:
        span = _mention(document, entity, sentence)
    else:
        start = document.text.find(text, *sentence)
        span = None if start < 0 else Span(start, start + len(text))
    if span is None:
        return None
    text = document.text[span.start : span.end]
    return Qualifier(role=role, text=text, start=span.start, end=span.end, entity=entity, value=value)
