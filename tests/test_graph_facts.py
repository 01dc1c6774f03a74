"""`relatum.graph`: which facts it shows, how it joins them, and the networks of a book."""

from dataclasses import replace

import pytest

import relatum
from relatum import Quote
from relatum._io.results.jsonl import json_line
from tests.fact_documents import deals, named, stated

FIRMS = {0: "organization", 1: "organization", 2: "organization"}


def labels(graph):
    return [fact.label for fact in graph.facts]


def test_by_default_it_shows_what_holds_or_held_of_named_entities():
    graph = relatum.graph(deals())
    assert list(map(str, graph.facts)) == [
        "Mara Quell former: leads Orbell",
        "Mara Quell resign (time: May)",
        "Orbell acquired Talmer (time: 2019, amount: 4000000 USD, from: Norvik)",
    ]
    assert [fact.predicate for fact in graph.edges] == ["leads", "acquired"]
    assert graph.facts[2].qualifiers[2].entity is graph.nodes[2]
    assert repr(graph) == "<Graph of 5 nodes and 3 facts>"


@pytest.mark.parametrize(
    ("options", "expected", "nodes"),
    [
        ({"status": "all"}, ["former: leads", "resign", "denied: sued", "possible: acquired", "acquired"], 5),
        ({"status": ["denied"]}, ["denied: sued"], 5),
        ({"predicates": "acquired", "status": "asserted,possible"}, ["possible: acquired", "acquired"], 3),
        ({"predicates": ["leads", "resign"]}, ["former: leads", "resign"], 2),
        ({"min_confidence": 0.9}, ["resign", "acquired"], 5),
        ({"types": "organization"}, ["acquired"], 3),
        ({"unnamed": True}, ["former: leads", "resign", "acquired", "owns"], 6),
    ],
)
def test_filters(options, expected, nodes):
    graph, whole = relatum.graph([deals()], **options), relatum.graph(deals(), status="all", unnamed=True)
    assert (labels(graph), len(graph.nodes)) == (expected, nodes)
    assert set(graph.facts) <= set(whole.facts)  # with the same ids


def test_a_filter_that_finds_nothing_is_reported(caplog):
    assert relatum.graph(deals(), predicates="aquired", types="people").facts == ()
    assert caplog.messages == ["no fact has the predicate 'aquired'", "no entity has the type 'people'"]


@pytest.mark.parametrize("options", [{"status": "true"}, {"edges": "words"}, {"min_confidence": 90}])
def test_a_wrong_option_is_refused(options):
    with pytest.raises(relatum.OptionError, match="must be"):
        relatum.graph([], **options)


def test_it_reads_saved_results_and_says_what_else_it_was_given(tmp_path):
    (tmp_path / "saved.jsonl").write_text(json_line(deals().to_dict()))
    assert relatum.graph(tmp_path) == relatum.graph([str(tmp_path / "saved.jsonl")]) == relatum.graph(deals())
    (tmp_path / "a.txt").write_text("Ana ran.")
    for wrong, cause in (
        (tmp_path, "is a text"),
        ("Ana ran. " * 99, "neither"),
        ([{}], "not a record"),
        (3, "neither"),
    ):
        with pytest.raises(relatum.InputError, match=cause):
            relatum.graph(wrong)


def test_networkx_gets_lists_as_lists():
    graph = relatum.graph(deals(), status="possible")
    network = graph.to_networkx()
    ((subject, other, key, edge),) = network.edges(keys=True, data=True)
    assert (network.nodes[subject]["aliases"], network.nodes[other]["name"]) == (["Orbell"], "Norvik")
    assert (key, edge["label"], edge["sources"]) == (graph.facts[0].id, "possible: acquired", ["Ivo Marsh"])
    assert edge["evidence"][0]["sentence"] == "Orbell may buy Norvik, Ivo Marsh says."


def reports(predicate, *details):
    """The graph of documents that each state the predicate of the same two firms."""
    documents = []
    for index, options in enumerate(details):
        roles = {role: (each, each) for role, each in options.items() if role in ("time", "amount")}
        words = " ".join(text for text, _ in roles.values())
        document = named(f"{{0:Ofwel}} {{1:Orbell}} {{2:Norvik}} {words}.", id=index, types=FIRMS)
        ends = (1, predicate, 0) if options.pop("turned", False) else (0, predicate, 1)
        documents.append(stated(document, *ends, **options | roles))
    return relatum.graph(documents, status="all").facts


def test_a_fact_keeps_every_document_and_the_highest_confidence():
    (fact,) = reports("supplies", {"confidence": 0.6}, {"confidence": 0.9})
    assert (fact.confidence, fact.documents, fact.weight) == (0.9, ("0", "1"), 2)
    assert [(each.confidence, each.mentions) for each in fact.evidence] == [
        (confidence, ((0, 5), (6, 12))) for confidence in (0.6, 0.9)
    ]


@pytest.mark.parametrize(
    ("predicate", "details", "expected"),
    [
        ("partners_with", [{}, {"turned": True}], ["01"]),
        ("supplies", [{}, {"turned": True}], ["0", "1"]),
        ("sued", [{}, {"status": "denied"}], ["0", "1"]),
        ("fine", [{"time": "2019"}, {"amount": "4"}, {"time": "2019-03"}, {}], ["0123"]),
        ("fine", [{"time": "2019"}, {"time": "2021"}, {"time": "2021-05-02"}, {}], ["0", "12", "3"]),
        ("fine", [{"time": "2019"}, {"time": "2019-03"}, {"time": "2019-05"}], ["0", "1", "2"]),
        ("has_stake_in", [{"amount": "20"}, {"amount": "40"}], ["0", "1"]),
        ("sell", [{"to": 2}, {"to": 0}, {"to": 2}], ["02", "1"]),
        ("founded", [{"time": "1990"}, {"time": "1991"}], ["01"]),
    ],
)
def test_which_statements_are_one_fact(predicate, details, expected):
    facts = reports(predicate, *details)
    assert sorted("".join(fact.documents) for fact in facts) == expected
    assert len({fact.id for fact in facts}) == len(facts)


def test_a_fact_has_the_qualifiers_of_all_its_documents():
    (fact,) = reports("fine", {"time": "2019"}, {"amount": "4"}, {"time": "2019-03", "amount": "4"})
    assert list(map(str, fact.qualifiers)) == ["amount: 4", "time: 2019-03"]


def test_a_fact_has_sources_only_while_no_writer_states_it():
    assert reports("sued", {"source": 2}, {"source": 1}, {"source": 2})[0].sources == ("Norvik", "Orbell")
    (fact,) = reports("sued", {"source": 2}, {})
    assert (fact.sources, [each.source for each in fact.evidence]) == ((), ["Norvik", None])


def weights(graph):
    return {(fact.subject.name, fact.object.name): fact.weight for fact in graph.facts}


def test_who_speaks_to_whom():
    document = named('"Go," said {0:Ana}. "No," said {1:Bo}. "Now!" "Who?" {2:Cy} slept.')
    said = {'"Go,"': (0, 1), '"No,"': (1, 0), '"Now!"': (0, 1), '"Who?"': (1, None)}
    quotes = tuple(
        Quote(
            start=(at := document.text.index(words)),
            end=at + len(words),
            speaker=by,
            addressee=to,
            confidence=0.8,
        )
        for words, (by, to) in said.items()
    )
    graph = relatum.graph(replace(document, quotes=quotes), edges="speech")
    assert weights(graph) == {("Ana", "Bo"): 2, ("Bo", "Ana"): 1}
    assert [each.sentence for each in graph.facts[0].evidence] == ['"Go,"', '"Now!"']
    assert (labels(graph), len(graph.nodes)) == (["speaks_to"] * 2, 2)


def test_who_shares_a_paragraph_with_whom():
    document = named(
        "{0:Ana} met {1:Bo} and {1:Bo} in {3:Leeds}.\n\n{1:He} told {0:her} of {2:Cy}.\n\n{4:a man}.",
        types={3: "place"},
    )
    graph = relatum.graph(document, edges="cooccurrence")
    assert weights(graph) == {("Ana", "Bo"): 2, ("Ana", "Cy"): 1, ("Bo", "Cy"): 1}
    assert [each.sentence for each in graph.facts[0].evidence] == [
        "Ana met Bo and Bo in Leeds.",
        "He told her of Cy.",
    ]
    assert weights(relatum.graph(document, edges="cooccurrence", min_confidence=0.7)) == {("Ana", "Bo"): 1}
    assert ("Ana", "Leeds") in weights(relatum.graph(document, edges="cooccurrence", types="person,place"))


def test_a_text_without_paragraphs_or_a_list_of_names_gives_few_pairs():
    far = named("{0:Ana} ran. " + "It rained all day. " * 200 + "{1:Bo} met {2:Cy}.")
    assert weights(relatum.graph(far, edges="cooccurrence")) == {("Bo", "Cy"): 1}
    crowd = named(", ".join(f"{{{n}:N{n}}}" for n in range(300)))
    assert len(relatum.graph(crowd, edges="cooccurrence").facts) < 10 * 300
