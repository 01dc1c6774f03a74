"""What the benchmarks of facts count as right."""

from benchmarks.cases import misses
from benchmarks.dwie import Edge, found_edges, gold_edges
from benchmarks.news_facts import is_found, opening

TEXT = "Maria Lopez works for Baltic Steel."


def test_a_case_misses_just_what_the_document_lacks(nlp):
    held, turned = ["Maria Lopez", "works_for", "Baltic Steel"], ["Baltic Steel", "works_for", "Maria Lopez"]
    document = nlp(TEXT)
    assert not list(misses({"facts": [held], "no_facts": [turned]}, document))
    case = {"facts": [turned, [*held, "former"], [*held, "asserted", {"time": "May"}]], "no_facts": [held]}
    assert len(list(misses(case, document))) == 4


def test_a_listed_fact_needs_its_direction_and_status(nlp):
    document = nlp(TEXT)
    assert is_found(document, "Lopez", "leads works_for", "Baltic", "asserted")
    assert not is_found(document, "Baltic", "works_for", "Lopez", "asserted")
    assert not is_found(document, "Lopez", "works_for", "Baltic", "former")


def test_dwie_edges_join_gold_entities(nlp):
    article = {
        "id": "a",
        "text": TEXT,
        "mentions": [(0, 11, 1), (22, 34, 0)],
        "entities": [{"types": ["organization"]}, {"types": ["person"]}],
        "relations": [(1, "member_of", 0), (1, "plays_in", 0)],
    }
    assert [*found_edges(article, nlp(TEXT))] == [*gold_edges(article)] == [Edge("a", 1, "ORG-AFF", 0)]


def test_an_opening_is_whole_paragraphs():
    assert opening("\n".join(["a " * 300, "b " * 150, "c " * 100, "d"])) == "a " * 300 + "\n" + "b " * 150
