"""The user's own entities, and context across documents."""

import pytest

import relatum
from relatum._graph.building import build_graph
from relatum._io.known import read_known
from tests.helpers import entity_at

TABLE = [
    {"key": "C1", "name": "Orbell Steel", "aliases": ["Kestrin", "the mothership"], "type": "organization"},
    {"key": "C2", "name": "Orbell"},
    {"key": "P1", "name": "Florence", "type": "person"},
]


@pytest.fixture(scope="module")
def keyed():
    return relatum.load("fast", known=TABLE, threads=1)


def test_one_row_joins_and_two_rows_do_not(keyed):
    document = keyed(
        "Orbell Steel makes rails. Orbell makes rails too. KESTRIN is hiring. We left the mothership."
    )
    found = [
        entity_at(document, *each)
        for each in [("Orbell Steel",), ("KESTRIN",), ("mothership",), ("Orbell", 1)]
    ]
    assert [entity.key for entity in found] == ["C1", "C1", "C1", "C2"]
    assert found[0] is found[1] is found[2]


def test_a_place_does_not_take_a_persons_key(keyed):
    assert entity_at(keyed("We flew to the city of Florence."), "Florence").key is None


def test_keys_hold_in_a_stream(keyed):
    stream = keyed.stream()
    first, second, third = (
        entity_at(stream.feed(f"{name} makes rails."), name) for name in ("Orbell Steel", "Orbell", "Kestrin")
    )
    assert (first.id, first.key) == (third.id, "C1")
    assert second.key == "C2"


def nodes(nlp, texts, name, **options):
    """The documents of each node that has this among its aliases."""
    graph = build_graph((nlp(text, id=index) for index, text in enumerate(texts)), **options)
    found = (node for node in graph.nodes if any(name in alias for alias in node.aliases))
    return sorted([int(each) for each in node.documents] for node in found)


def test_the_table_applies_to_documents_that_were_read_without_it(nlp):
    texts = ["Orbell Steel makes rails.", "Kestrin is hiring."]
    assert nodes(nlp, texts, "Orbell") == [[0]]
    assert nodes(nlp, texts, "Orbell", known=read_known(TABLE)) == [[0, 1]]


@pytest.mark.parametrize(
    ("texts", "name", "expected"),
    [
        (
            [
                "Ivo Marsh is a dentist in Hull.",
                "Ivo Marsh, a burglar, was jailed.",
                "Dentist Ivo Marsh spoke.",
            ],
            "Marsh",
            [[0, 2], [1]],
        ),
        (["Ivo Marsh is a chemist at Orbell.", "Ivo Marsh, a pianist, works for Orbell."], "Marsh", [[0, 1]]),
        (["Ivo Marsh is a chemist.", "Ivo Marsh founded Orbell."], "Marsh", [[0, 1]]),
        (
            ["She flew to Perth, Scotland.", "He lives in Perth, Australia.", "We love Perth, UK."],
            "Perth",
            [[0, 2], [1]],
        ),
        (
            ["Ivo Marsh founded Orbell Steel.", "Mr. Marsh has left Orbell Steel.", "Mr. Marsh sells fish."],
            "Marsh",
            [[0, 1], [2]],
        ),
        (["She moved to Britain.", "He lives in the UK."], "UK", [[0, 1]]),
    ],
)
def test_context_across_documents(nlp, texts, name, expected):
    assert nodes(nlp, texts, name) == expected
