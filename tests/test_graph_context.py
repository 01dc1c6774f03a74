"""What documents say of an entity splits its namesakes, and finds the bearer of a surname."""

import pytest

from relatum._graph.building import build_graph
from tests.fact_documents import named, stated
from tests.graph_documents import document, organization, person


def nodes_called(name, *documents):
    return sum(name in node.name for node in build_graph(documents).nodes)


def fact(id, predicate, other, kind, **roles):
    text = named(
        f"{{0:Ivo Marsh}} and {{1:{other}}}, welder or nurse, in 1950 or 1988.", id=id, types={1: kind}
    )
    return stated(text, 0, predicate, 1, **roles)


@pytest.mark.parametrize(
    ("predicate", "kind", "others", "roles", "nodes"),
    [
        ("works_for", "organization", ("Orbell", "Kestrin"), [{"role": "welder"}, {"role": "nurse"}], 2),
        ("works_for", "organization", ("Orbell", "Orbell"), [{"role": "welder"}, {"role": "nurse"}], 1),
        ("works_for", "organization", ("Orbell", "Kestrin"), [{"role": "nurse"}, {"role": "nurse"}], 1),
        ("born_in", "place", ("Hull", "Hull"), [{"time": "1950"}, {"time": "1988"}], 2),
        ("born_in", "place", ("Hull", "England"), [{"time": "1950"}, {}], 1),
        ("spouse_of", "person", ("Ada Voss", "Lena Holt"), [{}, {}], 2),
        ("spouse_of", "person", ("Ada Voss", "Ada"), [{}, {}], 1),
    ],
)
def test_facts_tell_people_apart(predicate, kind, others, roles, nodes):
    documents = (fact(id, predicate, others[id], kind, **roles[id]) for id in range(2))
    assert nodes_called("Ivo Marsh", *documents) == nodes


def test_a_country_that_someone_plays_for_is_its_team():
    teams = [fact(id, "plays_for", "Chile", "place") for id in range(2)]
    assert nodes_called("Chile", *teams) == 1
    assert nodes_called("Chile", *teams, fact(2, "born_in", "Chile", "place")) == 2


@pytest.mark.parametrize(
    ("body", "countries", "nodes"),
    [
        ("Supreme Court", ("India", "Kenya"), 2),
        ("Supreme Court", ("India", "India"), 1),
        ("Orbell Bank", ("India", "Kenya"), 1),
    ],
)
def test_each_country_has_its_own_supreme_court(body, countries, nodes):
    documents = (document(id, [organization(body), ("place", each)]) for id, each in enumerate(countries))
    assert nodes_called(body, *documents) == nodes


@pytest.mark.parametrize(("firm", "nodes"), [("Orbell", 1), ("Kestrin", 2)])
def test_a_surname_joins_the_bearer_whose_context_agrees(firm, nodes):
    full = document(0, [person("Ivo Marsh"), organization("Orbell")])
    assert nodes_called("Marsh", full, document(1, [person("Marsh"), organization(firm)])) == nodes
