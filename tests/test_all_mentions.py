"""The factorial HMM for descriptions and pronouns, against every path written out."""

from dataclasses import replace
from math import exp

import pytest

import relatum
from relatum._baselines import all_mentions
from relatum._baselines.all_mentions import AllMentionProcess, PathState
from relatum._core.options import Options
from relatum._coref.discourse import Discourse
from relatum._coref.fhmm.search import Beam, best_path
from relatum._model.folder import read_model
from relatum._text.words import Words
from tests.conftest import ROOT
from tests.helpers import assert_well_formed, entity_at

TEXT = "A nurse met Tom Bell and a pilot. The man thanked her. The woman smiled at him, and Bell left."


@pytest.fixture(scope="module")
def model():
    return read_model("fast")


@pytest.fixture(scope="module")
def discourse(model):
    analysis = model.encoder.analyser(1).analyse(Words.from_text(TEXT), "gum", 0.4)
    return Discourse(analysis, model.coreference.label(analysis).labels, model.coreference.mixture(analysis))


@pytest.fixture(scope="module")
def fhmm(model):
    return model.pronouns.resolver(Options(descriptions="fhmm"), model.encoder.genders)


@pytest.fixture(scope="module")
def nlp():
    return relatum.load("fast", descriptions="fhmm", relations="none", explain=True)


def every_path(process, state, step, steps):
    if step == steps:
        yield 0.0, []
        return
    for gain, move in process.moves(state, step):
        for rest, moves in every_path(process, process.advance(state, step, move), step + 1, steps):
            yield gain + rest, [move, *moves]


@pytest.mark.parametrize("size", [2, 32])
def test_the_paths_sum_to_one_and_a_wide_beam_finds_the_best(fhmm, discourse, size):
    process = AllMentionProcess(replace(fhmm, pronouns=replace(fhmm.pronouns, buffer_size=size)), discourse)
    steps = len(discourse.references)
    paths = list(every_path(process, PathState(), 0, steps))
    assert len(paths) > 10
    assert sum(exp(score) for score, _ in paths) == pytest.approx(1)
    score, moves = best_path(process, PathState(), steps, Beam(len(paths)))
    best_score, best_moves = max(paths, key=lambda path: path[0])
    assert score == pytest.approx(best_score)
    assert moves == best_moves


def test_making_labels_final_changes_no_greedy_choice(fhmm, discourse, monkeypatch):
    greedy = replace(fhmm, pronouns=replace(fhmm.pronouns, beam=Beam(1)))
    whole = greedy.resolve(discourse)
    monkeypatch.setattr(all_mentions, "_BLOCK", 2)
    assert greedy.resolve(discourse) == whole


def test_an_entity_comes_back_from_beyond_the_buffer():
    text = (
        "A violin lay in the attic. Rain fell on the roof, the garden and the street. The violin was dusty."
    )
    document = relatum.load("fast", descriptions="fhmm", buffer_size=2, relations="none")(text)
    assert entity_at(document, "The violin") is entity_at(document, "A violin")


@pytest.mark.parametrize(
    ("text", "one", "other"),
    [
        ("Norvik Ltd is in Leeds. The firm grew. The firm is Talmer Ltd.", "Norvik Ltd", "Talmer Ltd"),
        ("Mr. Brandt is a nurse. He works. Mr. Sood is a nurse.", "Mr. Brandt", "Mr. Sood"),
        ("Mr. Powell arrived. The man sat down. She spoke.", "Mr. Powell", "She"),
    ],
)
def test_no_description_bridges_two_names_or_two_genders(nlp, text, one, other):
    document = nlp(text)
    assert entity_at(document, one) is not entity_at(document, other)


def test_results_are_well_formed_and_only_pronouns_are_explained(nlp):
    for text in ("", "He", "The cat.", (ROOT / "examples/article.txt").read_text(encoding="utf-8")):
        assert_well_formed(nlp(text), text)
    assert [TEXT[slice(*each.pronoun)] for each in nlp(TEXT).explanations] == ["her", "him"]


def test_it_needs_the_pronoun_model_that_it_extends():
    with pytest.raises(relatum.OptionError, match="needs the pronoun resolver fhmm"):
        relatum.load(descriptions="fhmm", pronouns="hobbs")


@pytest.mark.parametrize("version", [1, 2, 3])
def test_it_runs_with_a_model_of_any_format(version):
    nlp = relatum.load(ROOT / f"tests/fixtures/model-format-{version}", descriptions="fhmm")
    assert "Mira lives" in nlp("Mira works at Norvane. She lives in Graz.").resolved_text()
