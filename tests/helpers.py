import re

import numpy as np


def partitions(size):
    """Every partition of `range(size)`, with each item labelled by the first item of its part."""
    if size == 0:
        yield []
        return
    for labels in partitions(size - 1):
        for label in (*sorted(set(labels)), size - 1):
            yield [*labels, label]


def numerical_gradient(function, point, step=1e-6):
    steps = step * np.eye(point.size).reshape(point.size, *point.shape)
    return np.reshape([function(point + d) - function(point - d) for d in steps], point.shape) / (2 * step)


def entity_at(document, surface, occurrence=0):
    """The entity of the mention that is this match of `surface`, or else whose head it contains."""
    start, end = list(re.finditer(rf"(?<!\w){re.escape(surface)}(?!\w)", document.text))[occurrence].span()
    mentions = [(mention, entity) for entity in document.entities for mention in entity.mentions]
    exact = (entity for mention, entity in mentions if (mention.start, mention.end) == (start, end))
    # The shortest, since a coordination shares its head with its first member.
    by_length = sorted(mentions, key=lambda pair: len(pair[0].text))
    headed = (
        entity for mention, entity in by_length if start <= mention.head.start and mention.head.end <= end
    )
    return next(exact, None) or next(headed, None)


def named_relations(document):
    names = [entity.name for entity in document.entities]
    return {(names[relation.head], relation.type, names[relation.tail]) for relation in document.relations}


def assert_well_formed(document, text):
    assert document.text == text
    assert [entity.id for entity in document.entities] == list(range(len(document.entities)))
    spans = [{(mention.start, mention.end) for mention in entity.mentions} for entity in document.entities]
    assert sum(map(len, spans)) == len(set().union(*spans))
    for entity in document.entities:
        assert entity.name
        assert entity.name == " ".join(entity.name.split())
        for mention in entity.mentions:
            assert text[mention.start : mention.end] == mention.text == mention.text.strip()
            assert mention.start <= mention.head.start < mention.head.end <= mention.end
            assert 0 <= mention.confidence <= 1
    edges = [(relation.head, relation.type, relation.tail) for relation in document.relations]
    assert len(edges) == len(set(edges))
    for relation in document.relations:
        assert relation.head != relation.tail
        assert relation.evidence
        for evidence in relation.evidence:
            assert evidence.head in spans[relation.head]
            assert evidence.tail in spans[relation.tail]
            assert evidence.sentence.start <= min(evidence.head.start, evidence.tail.start)
            assert evidence.sentence.end >= max(evidence.head.end, evidence.tail.end)
