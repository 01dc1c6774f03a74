"""Markup, lists, transcripts and tables, from the text to the result."""

import pytest

import relatum
from relatum._graph.building import build_graph
from relatum._text.blocks import Block, BlockText, table
from tests.helpers import assert_well_formed, entity_at, named_relations

PLAIN = "Ida Holm works at Baltic Paper. She lives in San Diego."


def read(nlp, text):
    document = nlp(text)
    assert_well_formed(document, text if isinstance(text, str) else text.text)
    return document


def labelled_relations(document):
    names = [entity.name for entity in document.entities]
    return {(names[each.head], each.detail or each.subtype, names[each.tail]) for each in document.relations}


@pytest.mark.parametrize(
    "text",
    [
        "Ida Holm[4] works at Baltic Paper.[12][13] She lives in San Diego.[a]",
        "Ida Holm 🌟 works at Baltic Paper 🏭. She lives in San Diego.",
        "<p><em>Ida</em> Holm works at <a href='/b'>Baltic&nbsp;Paper</a>.</p><p>She lives in San Diego.</p>",
        "**Ida Holm** works at [Baltic Paper](https://example.org/b). _She_ lives in San Diego.",
        "Ida_Holm works at Baltic_Paper. She lives in San_Diego.",
        "> Ida Holm works at Bal-\n> tic Paper. She lives in San\n> Diego.",
        f"People\n{PLAIN}",
    ],
)
def test_untidy_text_gives_the_names_and_relations_of_clean_text(nlp, text):
    document = read(nlp, text)
    assert named_relations(document) == {
        ("Ida Holm", "ORG-AFF", "Baltic Paper"),
        ("Ida Holm", "GEN-AFF", "San Diego"),
    }
    assert document.resolved_text() == text.replace("She", "Ida Holm")


def test_markup_inside_a_contraction_stays(nlp):
    assert nlp("Ida Holm called. **She**'s late.").resolved_text() == "Ida Holm called. **Ida Holm** is late."


@pytest.mark.parametrize("bullet", ["", "- ", "• ", "1. "])
def test_one_name_a_line(nlp, bullet):
    names = ["Ida Holm", "Rafael Ortiz", "Mei Tanaka", "Bank of Cork", "Grace Obi"]
    document = read(nlp, "Present:\n" + "\n".join(bullet + name for name in names))
    assert [entity.name for entity in document.entities][-5:] == names
    assert not document.relations


@pytest.mark.parametrize(
    "labels", [("Ida", "Rafael"), ("Speaker 1", "Speaker 2"), ("[10:02] ida", "[10:03] raf")]
)
def test_each_speaker_has_their_own_facts(nlp, labels):
    document = read(
        nlp, "{0}: I work at Baltic Paper\n{1}: nice. I live in Cork\n{0}: I live in Oslo".format(*labels)
    )
    first, second = (label.rpartition("] ")[2] for label in labels)
    assert named_relations(document) == {
        (first, "ORG-AFF", "Baltic Paper"),
        (second, "GEN-AFF", "Cork"),
        (first, "GEN-AFF", "Oslo"),
    }
    assert entity_at(document, first) is entity_at(document, "I", 2)


def test_a_stream_reads_past_markup(nlp):
    turn = nlp.stream().feed("<b>Ida_Holm</b> called.[2] She is late.", speaker="Bo")
    assert turn.resolved_text() == "<b>Ida_Holm</b> called.[2] Ida Holm is late."


def test_headers_give_relations_with_their_row_as_evidence(nlp):
    rows = [["Name", "Employer", "Spouse"], ["Ida Holm", "Norvik", "Sam Oakes"], ["Mei Tanaka", "none", ""]]
    document = read(nlp, BlockText.of([Block("heading", "Staff"), *table(rows)]))
    assert labelled_relations(document) == {
        ("Ida Holm", "employment", "Norvik"),
        ("Ida Holm", "spouse", "Sam Oakes"),
    }
    assert document.text[slice(*document.relations[0].evidence[0].sentence)] == "Ida Holm\tNorvik"
    assert entity_at(document, "Mei Tanaka").type == "person"
    assert entity_at(document, "Employer") is None


def test_a_table_of_companies(nlp):
    text = "| Company | Founders | City |\n|--|--|--|\n| Norvik | Ida Holm and Sam Oakes | Cork |"
    assert labelled_relations(read(nlp, text)) == {
        ("Ida Holm", "founder", "Norvik"),
        ("Sam Oakes", "founder", "Norvik"),
        ("Norvik", "headquarters", "Cork"),
    }
    assert len(relatum.load("fast", min_confidence=0.9, threads=1)(text).relations) == 2


def test_a_product_works_for_nobody(nlp):
    assert not read(nlp, "Name\tCompany\tPrice\nGalaxy S9\tSamsung\t400\nThinkPad X1\tLenovo\t900").relations


def test_a_speakers_rows_are_one_node_of_the_graph(nlp):
    def nodes(speaker):
        rows = (nlp(text, speakers=[speaker]) for text in ("I work at Baltic Paper.", "I live in Cork."))
        return [node.name for node in build_graph(rows).nodes].count(speaker)

    assert (nodes("Ida Holm"), nodes("Speaker 12")) == (1, 2)
