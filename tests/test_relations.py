from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest

import relatum
from relatum._core.document import Span
from relatum._core.options import Options
from relatum._facts.candidates import pairs
from relatum._facts.extractor import Statement, lift
from relatum._facts.features import FEATURE_SETS, describe_pairs, family_of
from relatum._facts.subtypes import refined
from relatum._model.folder import read_model
from relatum._network.labels import CHILD, NO_RELATION, PARENT, Directed, directed
from relatum._pipeline.engine import Engine
from relatum._text.words import Words
from tests.helpers import assert_well_formed, named_relations

TABLE_7_2 = "John is married to Liz who works in Xyz Corp located in New York."


@pytest.fixture(scope="module")
def model():
    return read_model("en")


@pytest.fixture(scope="module")
def analyser(model):
    return model.encoder.analyser(threads=1)


@pytest.fixture(scope="module")
def table_7_2(analyser):
    names = [Span(0, 1), Span(4, 5), Span(8, 10), Span(12, 14)]
    return analyser.analyse(Words.from_text(TABLE_7_2), "gum", 1.0, given=names)


def test_the_six_pairs_of_table_7_2_come_out(table_7_2):
    found = list(pairs(table_7_2, range(4), max_between=2))
    words = {
        pair[:2]: " ".join(feature[4:] for feature in features if family_of(feature) == "BOW")
        for pair, features in zip(found, describe_pairs(table_7_2, found), strict=True)
    }
    assert words == {
        (0, 1): "is married to",
        (0, 2): "is married to liz who works in",
        (0, 3): "is married to liz who works in xyz corp located in",
        (1, 2): "who works in",
        (1, 3): "who works in xyz corp located in",
        (2, 3): "located in",
    }
    assert len(list(pairs(table_7_2, range(4), max_between=1))) == 5


def test_every_feature_is_in_a_feature_set(table_7_2):
    described = describe_pairs(table_7_2, pairs(table_7_2, range(4), max_between=2))
    assert {family_of(feature) for features in described for feature in features} == FEATURE_SETS["+COMP"]


@pytest.mark.parametrize("name", ["medlda", "llda", "svm"])
def test_each_model_tells_johns_relations_from_lizs(model, analyser, name):
    document = Engine(model, Options(relations=name), analyser).read(TABLE_7_2)
    assert_well_formed(document, TABLE_7_2)
    related = {(head, tail): kind for head, kind, tail in named_relations(document)}
    assert (related["John", "Liz"], related["Liz", "Xyz Corp"]) == ("PER-SOC", "ORG-AFF")
    assert related["Xyz Corp", "New York"] == "GEN-AFF"
    assert not related.keys() & {("John", "Xyz Corp"), ("John", "New York")}


def test_no_edge_breaks_the_type_constraints(model, analyser):
    text = "Ana drove her van from Lyon to the Renault plant, where Bo and his dog met the board on Monday."
    document = Engine(model, Options(min_confidence=0), analyser).read(text)
    assert len(document.relations) > 5
    for relation in document.relations:
        types = [document.entities[end].type for end in (relation.head, relation.tail)]
        assert types in map(list, model.relations["medlda"].argument_types[relation.type])


def test_a_forbidden_class_gives_way_only_with_its_own_confidence(model, table_7_2):
    only_homes = replace(model.relations["medlda"], argument_types={"GEN-AFF": [("person", "person")]})
    entity_of = dict(enumerate(range(4)))
    (edge,) = only_homes.edges(table_7_2, entity_of, min_confidence=0)
    assert (edge.label[:7], edge.confidence < 0.1) == ("GEN-AFF", True)
    assert only_homes.edges(table_7_2, entity_of, min_confidence=0.4) == []


@pytest.mark.parametrize(
    ("text", "head", "label", "tail"),
    [
        ("Imre Toth was born in Szeged.", "Imre Toth", ("resident", "birthplace"), "Szeged"),
        ("Noor is married to Felix.", "Noor", ("family", "spouse"), "Felix"),
        ("Noor is the mother of Felix.", "Noor", ("family", "parent"), "Felix"),
        ("Noor is the daughter of Felix.", "Noor", ("family", "child"), "Felix"),
        ("Brantwell Foods was founded by Edith Mohr.", "Edith Mohr", ("founder", None), "Brantwell Foods"),
    ],
)
def test_subtypes_and_details(nlp, text, head, label, tail):
    document = nlp(text)
    names = [entity.name for entity in document.entities]
    assert [(names[r.head], (r.subtype, r.detail), names[r.tail]) for r in document.relations] == [
        (head, label, tail)
    ]
    assert ("detail" in document.to_dict()["relations"][0]) == (label[1] is not None)


def test_a_subtype_pools_its_details_and_a_doubtful_detail_is_left_out():
    names = ["X.a", "X.b.one", "X.b.two", "X.b.three", "Y.c"]
    labels = [NO_RELATION, *(Directed(name, False) for name in names)]
    x = Directed("X", False)
    assert refined(x, labels, np.log([0.1, 0.2, 0.1, 0.1, 0.1, 0.4])).label == "X.b"
    assert refined(x, labels, np.log([0.1, 0.1, 0.01, 0.3, 0.01, 0.48])).label == "X.b.two"


def test_a_parent_edge_turned_round_is_a_child_edge():
    assert (
        directed(CHILD, reversed=False) == directed(PARENT, reversed=True) != directed(PARENT, reversed=False)
    )
    (edge,) = lift([Statement(head=5, label=PARENT, tail=3, confidence=0.9)], entity_of={3: 0, 5: 1})
    assert edge[:3] == (0, CHILD, 1)


def test_a_model_names_the_relation_models_that_it_has(model):
    with pytest.raises(relatum.ModelError, match="only medlda"):
        replace(model, relations={"medlda": model.relations["medlda"]}).relation_model("svm")


def test_topics_are_listed(run, model):
    status, output, _ = run("topics", "--top", 2)
    assert status == 0
    assert all(label in output for label, _ in model.relations["medlda"].classes)
    assert np.sum(model.relations["medlda"].class_topics, axis=1) == pytest.approx(1, abs=0.01)


def test_topics_are_plotted(run, tmp_path):
    pytest.importorskip("matplotlib", reason="needs the plot extra")
    assert run("topics", "--relations", "llda", "-o", tmp_path / "topics.svg")[0] == 0
    assert ElementTree.parse(tmp_path / "topics.svg").getroot().tag.endswith("svg")


def test_a_plot_needs_a_known_suffix(run, tmp_path):
    status, _, errors = run("topics", "-o", tmp_path / "topics.doc")
    assert (status, "png, svg, pdf" in errors) == (2, True)


def test_an_adjective_is_a_mention_only_where_it_has_a_relation(nlp):
    text = "Wanjiru Kamau is a Kenyan runner. French wine is dear."
    document = nlp(text)
    assert_well_formed(document, text)
    assert named_relations(document) == {("Wanjiru Kamau", "GEN-AFF", "Kenya")}
    assert "French" not in [entity.name for entity in document.entities]
    starts = [entity.mentions[0].start for entity in document.entities]
    assert starts == sorted(starts)
