"""From the models' decisions, which count words and mentions, to a `Document`, which counts characters."""

from collections.abc import Iterator, Mapping
from math import inf

from relatum._analysis.analysis import Analysis
from relatum._core.ace_view import facts_of, relations_of
from relatum._core.document import Candidate, Document, Entity, Evidence, Explanation, Mention, Relation, Span
from relatum._coref.groups import member_entities
from relatum._coref.hybrid import Resolution
from relatum._facts.extractor import Edge, Statement, lift
from relatum._pipeline.facts import FactAssembler, mention_extent, sentences_of
from relatum._pipeline.naming import character_span, entity_names, group_name
from relatum._pipeline.parsed_words import parsed_words
from relatum._pipeline.quotes import quotes
from relatum._pipeline.rewrite import CONFIDENCE_DIGITS, find_replacements, resolved_text
from relatum._pipeline.statements import Statements
from relatum._pipeline.text_blocks import text_blocks


def assemble(
    document_id: str | int | None,
    analysis: Analysis,
    resolution: Resolution,
    statements: Statements,
    keys: Mapping[int, str],
    least_replaced: float,
    *,
    explain: bool,
) -> Document:
    """Pronouns with less confidence than `least_replaced` are listed with their entities but not replaced."""
    names = entity_names(analysis, resolution.entities)
    entity_of = resolution.entity_of()
    type_of, confidences = analysis.entity_types(entity_of), resolution.confidences.tolist()
    members = dict(member_entities(resolution.groups, entity_of))
    for group, ids in members.items():
        if names[group].kind == "other":
            names[group] = group_name([names[each] for each in ids]) or names[group]
    entities = tuple(
        Entity(
            id=index,
            name=name.text,
            type=type_of[entity[0]],
            aliases=name.aliases,
            members=members.get(index, ()),
            key=next(filter(None, map(keys.get, entity)), None),
            mentions=tuple(
                _mention(analysis, mention, confidences[mention], type_of[mention]) for mention in entity
            ),
        )
        for index, (entity, name) in enumerate(zip(resolution.entities, names, strict=True))
    )
    named = (
        (mention, name, confidences[mention])
        for entity, name in zip(resolution.entities, names, strict=True)
        for mention in entity
    )
    replacements = tuple(find_replacements(analysis, named, least_replaced))
    quotations = quotes(analysis, resolution)
    kind_of = dict(zip(analysis.labels.entity_types, analysis.labels.entity_kinds, strict=True))
    kinds = {entity.id: kind_of[entity.type] for entity in entities}
    if statements.relations:
        relations = tuple(_relation(analysis, edge) for edge in lift(statements.relations, entity_of))
        facts = facts_of(relations, kinds)
    else:
        facts = FactAssembler(analysis, entity_of, entities, quotations).facts(statements.propositions)
        relations = relations_of(facts, kinds)
    return Document(
        id=document_id,
        text=analysis.words.text,
        entities=entities,
        facts=facts,
        relations=relations,
        quotes=quotations,
        explanations=tuple(explanations(analysis, resolution)) if explain else None,
        replacements=replacements,
        blocks=tuple(text_blocks(analysis)),
        _resolved=resolved_text(analysis.words.text, replacements),
        _parsed=parsed_words(analysis),
    )


def _mention(analysis: Analysis, index: int, confidence: float, entity_type: str) -> Mention:
    start, end = mention_extent(analysis, index)
    wording = analysis.mentions.wordings[index]
    head = max(analysis.mentions.phrases.heads.item(index), wording.core.start)  # never a title
    if wording.form == "name" and entity_type != "person":
        # Of several words of a name that the parser gives no head inside it, the last is the head: New York.
        core, parse = range(*wording.core), analysis.parse
        while head + 1 in core and parse.proper[head + 1] and parse.governors.item(head + 1) not in core:
            head += 1
    return Mention(
        start=start,
        end=end,
        head=character_span(analysis, Span(head, head + 1)),
        name=character_span(analysis, wording.core) if wording.form == "name" else None,
        text=analysis.words.text[start:end],
        form=wording.form,
        confidence=round(confidence, CONFIDENCE_DIGITS),
    )


def _relation(analysis: Analysis, edge: Edge) -> Relation:
    kind, subtype, detail, *_ = [*edge.label.split(".", 2), "", ""]
    return Relation(
        head=edge.head,
        tail=edge.tail,
        type=kind,
        subtype=subtype,
        detail=detail or None,
        confidence=round(edge.confidence, CONFIDENCE_DIGITS),
        evidence=tuple(_evidence(analysis, statement) for statement in edge.statements),
    )


def _evidence(analysis: Analysis, statement: Statement) -> Evidence:
    return Evidence(
        head=mention_extent(analysis, statement.head),
        tail=mention_extent(analysis, statement.tail),
        sentence=sentences_of(analysis, (statement.head, statement.tail)),
    )


def explanations(analysis: Analysis, resolution: Resolution) -> Iterator[Explanation]:
    def extent(mention: int | None) -> Span | None:
        return None if mention is None else mention_extent(analysis, mention)

    for pronoun, choice in sorted(resolution.pronouns.items()):
        candidates = (
            Candidate(
                antecedent=extent(option.antecedent),
                position=option.position,
                attributes=option.attributes,
                probability=round(option.probability, CONFIDENCE_DIGITS),
                factors=tuple(
                    (name, round(score, CONFIDENCE_DIGITS))
                    for name, score in option.factors.items()
                    if score > -inf
                ),
                ruled_out_by=next((name for name, score in option.factors.items() if score == -inf), None),
            )
            for option in choice.options
        )
        yield Explanation(
            pronoun=mention_extent(analysis, pronoun),
            antecedent=extent(choice.antecedent),
            candidates=tuple(candidates),
        )
