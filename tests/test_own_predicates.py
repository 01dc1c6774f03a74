"""`--predicates`. The heads' scores are scripted or random, so that no test hangs on their weights."""

import json
from dataclasses import replace
from itertools import permutations
from unittest.mock import patch

import numpy as np
import pytest
from scipy.special import log_expit

import relatum
from relatum import InputError, OptionError
from relatum._analysis.analysis import Analyser
from relatum._analysis.fact_scores import FactScores
from relatum._analysis.reader import Reader
from relatum._core.predicates import BUILT_IN
from relatum._facts.matchers import Labelled, fitted_weights
from relatum._facts.phrasings import of_name
from relatum._io.predicates import read_predicates
from relatum._model.folder import read_model, write_model
from relatum._network.fact_heads import MEANING_WIDTH, fact_weight_shapes
from relatum._training.adapt.start import without_descriptions
from tests import scripted_facts
from tests.helpers import numerical_gradient
from tests.scripted_facts import fact_model, told
from tests.tiny_corpus import TINY_MODEL

UNIT = np.eye(MEANING_WIDTH)[0]


def read(text, predicates, *script, alike=None):
    """Every description matches the pair of words `alike`, subject first, and no other."""

    def meanings(scores, pairs):
        forms = scores._forms
        ends = [(forms[one], forms[other]) for one, other in zip(*pairs[:2], strict=True)]
        return np.array([[UNIT * (5 if way == alike else -9) for way in (each, each[::-1])] for each in ends])

    with (
        patch.object(Analyser, "describe", return_value=UNIT),
        patch.object(scripted_facts._Scores, "meanings", meanings, create=True),
    ):
        return scripted_facts.read(text, *script, predicates=read_predicates(predicates))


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
    pairs, prior = Labelled(random.normal(size=(30, 4)), random.random(30) < 0.3), random.normal(size=5) * 9
    inputs = np.column_stack([pairs.meanings, np.ones(30)])

    def loss(weights):
        penalty = 0.01 * np.square(inputs).sum(axis=1).mean() * np.square(weights - prior).sum() / 2
        return penalty - log_expit(np.where(pairs.holds, 1, -1) * (inputs @ weights)).sum()

    assert numerical_gradient(loss, fitted_weights(prior, pairs, 0.01)) == pytest.approx(0, abs=1e-3)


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


@pytest.fixture(scope="module")
def untaught(tmp_path_factory):
    """`fast`, with random heads for facts under which no description matches."""
    model, random = read_model("fast"), np.random.default_rng(0)
    labels = replace(model.encoder.labels, predicates=tuple(BUILT_IN))
    shapes = fact_weight_shapes(labels, len(model.encoder.heads["tag.matrix"]))
    heads = {name: random.normal(size=shape) * shape[0] ** -0.5 for name, shape in shapes.items()}
    heads["predicate.bias"] -= 30
    heads["event.bias"] -= 30
    encoder = replace(model.encoder, labels=labels, heads={**model.encoder.heads, **heads})
    folder = tmp_path_factory.mktemp("untaught") / "model"
    write_model(without_descriptions(replace(model, encoder=encoder, facts=fact_model())), folder, "")
    return folder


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
            "\n".join(marks + ["R1\tmentors Arg1:T2 Arg2:T1"] * bool(number % 3))
        )
    return folder


def test_training_adds_a_predicate_and_changes_nothing_else(untaught, tmp_path):
    corpus, text = write_brat(tmp_path / "corpus"), "Ida Marsh was a pupil of Tom Vance."
    described = {
        "mentors": {"description": "The subject taught the object.", "examples": "[Al] taught [Di]."}
    }
    made = relatum.train(corpus, tmp_path / "model", model=untaught, predicates=described)
    assert (made.before, made.after) == ({"mentors, F1": 0}, {"mentors, F1": 1})
    document = relatum.load(made.folder, min_confidence=0.1)(text)
    ends = [[document.entities[end].name for end in (fact.subject, fact.object)] for fact in document.facts]
    assert ends == [["Tom Vance", "Ida Marsh"]]
    assert (made.folder / "heads.safetensors").read_bytes() == (untaught / "heads.safetensors").read_bytes()
    with pytest.raises(InputError, match="have no advises within a sentence; their relations are mentors"):
        relatum.train(corpus, tmp_path / "other", model=untaught, predicates="advises")


def test_a_text_is_encoded_once_for_any_number_of_predicates(untaught):
    nlp = relatum.load(untaught, predicates=[f"name_{number}" for number in range(20)])
    with (
        patch.object(Reader, "read", autospec=True, side_effect=Reader.read) as encoding,
        patch.object(FactScores, "meanings", autospec=True, side_effect=FactScores.meanings) as matching,
    ):
        assert not nlp("Ida Marsh was a pupil of Tom Vance.").facts
    assert (encoding.call_count, matching.call_count) == (1, 1)
