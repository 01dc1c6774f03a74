"""Merging entities across documents."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

import relatum
from relatum._graph import merging
from relatum._graph.building import build_graph
from tests.graph_documents import document, organization, person


def groups(*entities):
    """Which of these entities share a node, when each has a document of its own."""
    graph = build_graph(document(index, [entity]) for index, entity in enumerate(entities))
    return sorted([int(each) for each in node.documents] for node in graph.nodes)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (person("Ada Voss"), person("ADA VOSS")),
        (person("Ada Voss"), person("Ada M. Voss", "Ada Voss")),
        (person("Ada Marie Voss"), person("Ada M Voss")),
        (person("Ada Voss", "she"), person("Prime Minister Ada Voss")),
        (person("Zoë O’Hare"), person("Zoe O'Hare")),
        (person("Ada van der Berg"), person("Ada Van Der Berg")),
        (person("Tom Voss, Jr."), person("Tom Voss Junior")),
        (person("J. K. Voss"), person("J.K. Voss")),
        (person("Ada King"), person("Ada King")),
        (organization("Halden Tidal"), organization("Halden Tidal, Ltd.")),
        (organization("Halden Corp"), organization("The Halden Corporation")),
        (organization("Voss & Pryce"), organization("Voss and Pryce")),
        (organization("Office for Tidal Power", "the OTP"), organization("O.T.P.")),
        (("place", "Leeds"), ("place", "Leeds")),
    ],
)
def test_names_that_merge(one, other):
    assert groups(one, other) == [[0, 1]]


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (person("Ada Voss", "Voss"), person("Voss")),
        (person("Ada Voss", "Ada"), person("Ada")),
        (person("Ada Voss", "Voss"), person("Tom Voss", "Voss")),
        (person("Ada Voss"), person("A. Voss")),
        (person("Ada Voss"), person("Ada M. Voss")),
        (person("Ada M. Voss"), person("Ada T. Voss")),
        (person("Tom Voss"), person("Tom Voss Jr.")),
        (person("Alex Voss", "he"), person("Alex Voss", "she")),
        (person("Tom Voss", "he"), person("Tom Voss", "Mrs. Tom Voss")),
        (person("Ada Voss"), organization("Ada Voss")),
        (organization("Halden Inc"), organization("Halden Ltd")),
        (organization("Halden Tidal", "Halden"), organization("Halden")),
        (organization("Office for Tidal Power"), organization("OTP")),
        (("abstract", "C++"), ("abstract", "C")),
        (("place", "가"), ("place", "각")),
    ],
)
def test_names_that_stay_apart(one, other):
    assert groups(one, other) == [[0], [1]]


@pytest.mark.parametrize(
    "entity",
    [
        *map(person, ["Voss", "Ada", "Mr. Voss", "President Voss", "Chief Inspector Voss", "Aunt Ada"]),
        *map(person, ["A. Voss", "Ada V.", "Voss Jr.", "Van der Berg", "Voss-Pryce", "Voss and Pryce"]),
        *map(person, ["The Vosses", "Voss family", "Jr.", "."]),
        ("animal", "Rex"),
        organization("The University"),
    ],
    ids=lambda entity: entity[1],
)
def test_a_name_that_says_too_little_does_not_even_merge_with_itself(entity):
    assert groups(entity, entity) == [[0], [1]]


def test_a_name_that_fits_two_bearers_joins_neither():
    people = [person("Ada Voss"), person("Ada M. Voss", "Ada Voss"), person("Ada Marie Voss")]
    assert groups(*people) == [[0, 1, 2]]
    assert groups(*people, person("Ada T. Voss")) == [[0], [1, 2], [3]]
    spelt_out = organization("Office for Tidal Power", "OTP"), organization("Old Town Players", "OTP")
    assert groups(*spelt_out, organization("OTP")) == [[0], [1], [2]]


def test_a_name_without_gender_does_not_bridge_two_people():
    he, she = person("Alex Voss", "he"), person("Alex Voss", "she")
    assert groups(he, person("Alex Voss"), she, she) == [[0], [1, 2, 3]]


def test_the_title_of_a_relative_states_no_gender():
    assert groups(person("Ada Voss", "Mr. Voss's sister Ada"), person("Ada Voss", "she")) == [[0, 1]]


def test_namesakes_within_a_document_stay_apart():
    places = [("place", "New York"), ("place", "New York", "the city")]
    graph = build_graph(
        [document("a", places, [(1, "PART-WHOLE.geographical", 0, 0.9)]), document("b", places[:1])]
    )
    assert sorted((node.documents, node.mentions) for node in graph.nodes) == [(("a",), 1), (("a", "b"), 3)]
    assert graph.edges[0].subject != graph.edges[0].object


def test_a_node_has_the_aliases_of_all_its_documents():
    ada = person("Ada Voss", "the engineer Ada\n{Voss}, who left", "Dr. {Voss}'s", "she")
    bank = organization("Halden Bank", "The {Bank} of Halden")
    graph = build_graph([document("a", [ada, bank]), document("b", [person("ADA VOSS")])])
    assert [node.aliases for node in graph.nodes] == [
        ("Ada Voss", "ADA VOSS", "Dr. Voss"),
        ("Halden Bank", "Bank of Halden"),
    ]


def test_a_description_is_a_node_only_with_a_relation_and_is_never_merged():
    entities = [
        person("Ada Voss"),
        organization("the firm", "the firm"),
        person("the porter"),
        ("time", "Monday"),
    ]
    graph = build_graph(document(name, entities, [(0, "ORG-AFF.employment", 1, 0.9)]) for name in "ab")
    assert [(node.name, node.aliases) for node in graph.nodes] == [
        ("Ada Voss", ("Ada Voss",)),
        *[("the firm", ())] * 2,
    ]
    assert len(graph.edges) == 2


def test_repeated_document_ids_are_numbered_with_a_warning(caplog):
    graph = build_graph(document(name, [person("Ada Voss")]) for name in (1, "1#2", "1", None))
    assert graph.nodes[0].documents == ("1", "1#2", "1#3", "document")
    assert "1#3" in caplog.text


def test_graphs_of_different_texts_share_no_ids():
    graphs = [build_graph([document(1, [person("Voss", pronoun)])]) for pronoun in ("he", "she")]
    assert graphs[0].nodes[0].id != graphs[1].nodes[0].id


def test_only_distinct_spellings_of_one_name_are_compared(monkeypatch):
    sizes, partition = [], merging.best_partition
    monkeypatch.setattr(
        merging, "best_partition", lambda scores: sizes.append(len(scores)) or partition(scores)
    )
    documents = (
        document(index, [person(("Ada Marie Voss", "Ada M. Voss")[index % 2]), person(f"Tom{index} Voss")])
        for index in range(2000)
    )
    assert len(build_graph(documents).nodes) == 2001
    assert sizes == [2]


NAMES = ["Voss", "Ada Voss", "Ada M. Voss", "Ada Marie Voss", "Ada T. Voss", "Tom Voss", "the porter"]
PEOPLE = st.builds(
    lambda name, others: person(name, *others),
    st.sampled_from(NAMES),
    st.lists(st.sampled_from(["he", "she", "Ada Voss"]), max_size=2),
)


@given(st.lists(st.lists(PEOPLE, min_size=2, max_size=2), max_size=8), st.randoms())
def test_merging_loses_nothing_and_ignores_the_order_of_documents(casts, random):
    documents = [document(index, cast, [(0, "PER-SOC.family", 1, 0.9)]) for index, cast in enumerate(casts)]
    graph = relatum.graph(documents, unnamed=True)
    assert relatum.graph(random.sample(documents, len(documents)), unnamed=True) == graph
    assert len({node.id for node in graph.nodes}) == len(graph.nodes)
    assert sum(len(set(node.documents)) for node in graph.nodes) == 2 * len(casts)
    assert sum(len(edge.evidence) for edge in graph.edges) == len(casts)
    assert all(edge.subject != edge.object for edge in graph.edges)
    assert not any({"Ada M. Voss", "Ada T. Voss"} <= set(node.aliases) for node in graph.nodes)
