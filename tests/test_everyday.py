"""Small inputs of the kinds that users of other tools report as broken. See `cases/README.md`."""

import json
from pathlib import Path

import pytest

import relatum
from tests.helpers import assert_well_formed, entity_at

CASES = [
    json.loads(line) for line in (Path(__file__).parent / "cases/everyday.jsonl").read_bytes().splitlines()
]


def is_related(document, head, kind, tail):
    def called(entity, name):
        entity = document.entities[entity]
        return name == entity.name or any(name == mention.text for mention in entity.mentions)

    orders = [(head, tail), (tail, head)] if kind == "PER-SOC" else [(head, tail)]
    return any(
        relation.type == kind and called(relation.head, one) and called(relation.tail, other)
        for relation in document.relations
        for one, other in orders
    )


@pytest.fixture(scope="module")
def nlp():
    """A little under the default threshold of 0.8, since confidences differ between processors."""
    return relatum.load(min_pronoun_confidence=0.75)


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_everyday_case(nlp, case):
    document = nlp(case["text"])
    assert_well_formed(document, case["text"])
    for one, other in case.get("same", []):
        assert entity_at(document, *one) is not None, one
        assert entity_at(document, *one) is entity_at(document, *other), (one, other)
    for one, other in case.get("different", []):
        entity = entity_at(document, *one)
        assert entity is None or entity is not entity_at(document, *other), (one, other)
    if "resolved" in case:
        assert document.resolved_text() == case["resolved"]
    for relation in case.get("relations", []):
        assert is_related(document, *relation), relation
    for relation in case.get("no_relations", []):
        assert not is_related(document, *relation), relation
