"""`--predicates`. The heads' scores and the matches are scripted, so that no rule's test hangs on weights."""

import json
from dataclasses import replace
from itertools import permutations
from unittest.mock import patch

import numpy as np
import pytest
from scipy.special import log_expit

import relatum
from relatum import InputError, OptionError
from relatum._analysis.reader import Reader
from relatum._facts.matchers import Matched
from relatum._facts.matching.scorer import Scorer
from relatum._facts.phrasings import of_name
from relatum._io.predicates import read_predicates
from relatum._model.folder import read_model
from relatum._training.adapt.predicate_weights import Labelled, fitted_weights
from tests import scripted_facts
from tests.helpers import numerical_gradient
from tests.scripted_facts import told
from tests.tiny_corpus import TINY_MODEL


def read(text, predicates, *script, alike=None):
    """Every description matches the pair of words `alike`, subject first, and no other."""

    def by_description(matched):
        ends = [tuple(matched._reader.scores._forms[head] for head in pair) for pair in matched._heads]
        log_odds = np.array([[5.0 if each[::way] == alike else -9 for each in ends] for way in (1, -1)])
        return log_odds[..., None].repeat(matched._owners.shape[1], axis=2)

    engine = scripted_facts.engine(predicates=read_predicates(predicates))
    with scripted_facts.scripted(*script), patch.object(Matched, "by_description", property(by_description)):
        return engine.read(text)


def test_built_in_names_select_their_facts_and_relations():
    text = "Ana founded Norvik, and Bo works for Orbell."
    script = "Ana founded Norvik @founded", "Bo works_for Orbell @works", "founded: SUBJECT=Ana OBJECT=Norvik"
    document = read(text, "Works for", *script)
    assert told(document) == ["Bo | works_for | Orbell"]
    assert [relation.subtype for relation in document.relations] == ["employment"]
    assert not read(text, {"founded": {"subject": "organization"}}, *script).facts


def test_a_name_is_found_by_its_verb_with_a_status_and_qualifiers():
    text = "Norvik will license the pump to Orbell in 2030."
    frame = "license~possible: SUBJECT=Norvik OBJECT=pump OBLIQUE=Orbell TIME=2030"
    document = read(text, "licenses_to", frame)
    assert told(document) == ["Norvik | licenses_to | Orbell | ~possible | item=the pump | time=2030"]
    assert document.facts[0].origin == "user"
    assert not read(text, {"licenses_to": {"object": "time"}}, frame).facts


def test_a_verb_settles_the_direction_against_a_match():
    frame = "mentored: SUBJECT=Ana OBJECT=Bo"
    assert told(read("Ana mentored Bo.", "mentored_by", frame)) == ["Bo | mentored_by | Ana"]
    script = frame, "Ana friend_of Bo @mentored 0.01"
    assert told(read("Ana mentored Bo.", "mentors", *script, alike=("Bo", "Ana"))) == ["Ana | mentors | Bo"]


def test_a_verb_alone_gives_a_fact_without_an_object():
    assert told(read("Ana resigned.", "resigned", "resigned: SUBJECT=Ana")) == ["Ana | resigned"]
    assert not read("Ana resigned.", {"resigned": {"object": "organization"}}, "resigned: SUBJECT=Ana").facts


def test_the_subject_of_a_passive_is_not_that_of_a_bare_verb():
    text, frame = "Ana was arrested.", "arrested: OBJECT=Ana"
    assert not read(text, "arrested", frame).facts
    assert told(read(text, "was_arrested", frame)) == ["Ana | was_arrested"]


def test_a_word_gives_one_pair_of_phrases_its_predicate():
    frame = "mentored: SUBJECT=Ana OBJECT=Bo"
    script = frame, "Ana friend_of Cy @mentored 0.01"
    document = read("Ana mentored Bo for Cy.", "mentors", *script, alike=("Ana", "Cy"))
    assert [line.split(" | ")[:3] for line in told(document)] == [["Ana", "mentors", "Bo"]]


def test_a_match_takes_the_status_of_the_nearest_built_in_predicate():
    text, nearest = "Ana is a former pupil of Bo.", "Ana colleague_of Bo @pupil ~former 0.01"
    assert told(read(text, "mentors", nearest, alike=("Bo", "Ana"))) == ["Bo | mentors | Ana | ~former"]
    symmetric = {"knows": {"symmetric": True}}
    assert told(read(text, symmetric, nearest, alike=("Bo", "Ana"))) == ["Ana | knows | Bo | ~former"]


def test_a_symmetric_predicate_is_one_undirected_edge(run, tmp_path):
    symmetric = {"met": {"symmetric": True}}
    documents = [
        replace(read(f"{one} met {other}.", symmetric, f"met: SUBJECT={one[:3]} OBJECT={other[:3]}"), id=one)
        for one, other in permutations(["Ana Ruiz", "Tom Vance"])
    ]
    (edge,) = relatum.graph(documents).edges
    assert (edge.symmetric, edge.weight) == (True, 2)
    (saved := tmp_path / "saved.jsonl").write_text(
        "\n".join(json.dumps(each.to_dict()) for each in documents)
    )
    run("graph", saved, "-o", tmp_path / "graph.csv")
    assert len((tmp_path / "graph.csv").read_text().splitlines()) == 2


@pytest.mark.parametrize(
    ("name", "phrasing"),
    [
        ("licensesTo", ("license_to", False)),
        ("was fined by", ("fine", True)),
        ("sponsor_of", ("sponsor", False)),
        ("named_after", ("be_name_after", False)),
        ("spun_off", ("spin_off", False)),
    ],
)
def test_the_verb_of_a_name(name, phrasing):
    assert phrasing in of_name(name)


def test_fitted_weights_maximise_the_posterior():
    random = np.random.default_rng(0)
    pairs = Labelled(
        random.normal(size=(30, 4)), random.normal(size=(30, 2)) * 3, random.random((30, 2)) < 0.3
    )
    precisions = np.array([0.1, 3])

    def loss(flat):
        weights = flat.reshape(5, 2)
        log_odds = pairs.features @ weights[:4] + pairs.by_description * weights[4]
        penalty = precisions @ (np.square(weights[:4]).sum(axis=0) + np.square(10 * (weights[4] - 1))) / 2
        return penalty - log_expit(np.where(pairs.holds, log_odds, -log_odds)).sum()

    assert numerical_gradient(loss, fitted_weights(pairs, precisions).ravel()) == pytest.approx(0, abs=0.05)


def test_what_a_model_cannot_find_is_refused(caplog):
    relatum.load(TINY_MODEL.with_name("model-format-3"), predicates="sued")
    assert "no label for sued" in caplog.text
    with pytest.raises(OptionError, match="mentors is not built in, and this model is too old"):
        relatum.load(TINY_MODEL.with_name("model-format-3"), predicates="mentors")
    with pytest.raises(OptionError, match="has the type 'firm', but this model's entity types are"):
        read("", {"founded": {"object": "firm"}})


def test_a_graph_chooses_among_saved_facts(run, tmp_path):
    script = "Ana founded Norvik @founded", "Bo works_for Orbell @works"
    document = scripted_facts.read("Ana founded Norvik, and Bo works for Orbell.", *script)
    (saved := tmp_path / "saved.jsonl").write_text(json.dumps(document.to_dict()))
    run("graph", saved, "-o", tmp_path / "graph.graphml", "--predicates", "founded")
    written = (tmp_path / "graph.graphml").read_text()
    assert "founded" in written
    assert "works_for" not in written


def write_brat(folder):
    folder.mkdir()
    names = "Ana Ruiz", "Tom Vance", "Ida Marsh", "Paul Aster", "Lena Korr"
    for number, (one, other) in enumerate(permutations(names, 2)):
        text = f"{one} was a pupil of {other}." if number % 3 else f"{one} never met {other}."
        marks = [
            f"T{index}\tperson {text.index(name)} {text.index(name) + len(name)}\t{name}"
            for index, name in enumerate((one, other), start=1)
        ]
        (folder / f"{number}.txt").write_text(text)
        (folder / f"{number}.ann").write_text(
            "\n".join(marks + ["R1\tr1 Arg1:T2 Arg2:T1"] * bool(number % 3))
        )
    return folder


def test_training_adds_a_predicate_and_changes_nothing_else(tmp_path):
    corpus, text = write_brat(tmp_path / "corpus"), "Ida Marsh was a pupil of Tom Vance."
    # The description has nothing to do with the labels, so only fitting can find them.
    described = {"r1": {"description": "The subject insures the object.", "examples": "[Al] insured [Di]."}}
    made = relatum.train(corpus, tmp_path / "model", model="fast", predicates=described)
    assert (made.before, made.after) == ({"r1, F1": 0}, {"r1, F1": 1})
    for predicates in (None, "r1"):
        document = relatum.load(made.folder, predicates=predicates)(text)
        assert [line for line in told(document) if "r1" in line] == ["Tom Vance | r1 | Ida Marsh"]
    start, fitted = read_model("fast"), read_model(made.folder)
    assert [each.predicate for each in fitted.facts.fitted] == list(read_predicates(described))
    assert all(np.array_equal(each, fitted.encoder.heads[name]) for name, each in start.encoder.heads.items())
    with pytest.raises(InputError, match="have no advises within a sentence; their relations are r1"):
        relatum.train(corpus, tmp_path / "other", model="fast", predicates="advises")


def test_a_text_is_encoded_and_matched_once_for_any_number_of_predicates():
    nlp = relatum.load("fast", predicates=[f"name_{number}" for number in range(20)])
    with (
        patch.object(Reader, "read", autospec=True, side_effect=Reader.read) as encoding,
        patch.object(Scorer, "match", autospec=True, side_effect=Scorer.match) as matching,
    ):
        nlp("Ida Marsh was a pupil of Tom Vance.")
    assert (encoding.call_count, matching.call_count) == (1, 1)
