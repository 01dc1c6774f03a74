"""Scoring and training from Python give what the commands do."""

import json

import pytest

import relatum
from tests.documents import marked
from tests.tiny_corpus import TINY_MODEL, contents, write_results


@pytest.fixture
def corpus(tmp_path):
    return write_results(tmp_path / "corpus.jsonl", 4, relations={})


def test_documents_are_scored_against_documents_or_files(run, tmp_path):
    key, response = marked("{0:Bo} saw {1:Al} as {0:he} ran."), marked("{0:Bo} saw {1:Al} as {1:he} ran.")
    for name, document in (("key", key), ("response", response)):
        (tmp_path / f"{name}.jsonl").write_text(json.dumps(document.to_dict()))
    scores = relatum.score(key, [response])
    assert (scores["coreference"]["muc"]["f1"], relatum.score(key, key)["coreference"]["conll"]["f1"]) == (
        0,
        1,
    )
    assert relatum.score(str(tmp_path / "key.jsonl"), response) == scores
    assert (
        json.loads(run("score", tmp_path / "key.jsonl", tmp_path / "response.jsonl", "--json")[1]) == scores
    )


def test_a_pipeline_is_evaluated(run, corpus):
    scores = relatum.evaluate(corpus, relatum.load(TINY_MODEL), singletons=False)
    assert scores["documents"] == 4
    assert (
        json.loads(run("evaluate", corpus, "--model", TINY_MODEL, "--no-singletons", "--json")[1]) == scores
    )


def test_training_writes_the_commands_model(run, corpus, tmp_path):
    made = relatum.train(str(corpus), tmp_path / "called", model=TINY_MODEL, dev=[corpus])
    assert (made.held_out, made.before.keys()) == (4, made.after.keys())
    assert run("train", corpus, "-o", tmp_path / "run", "--model", TINY_MODEL, "--dev", corpus)[0] == 0
    assert contents(made.folder) == contents(tmp_path / "run")


@pytest.mark.parametrize("options", [{"seed": -1}, {"epochs": 2}, {"fine_tune": True, "epochs": 0}])
def test_bad_options_are_refused_before_any_work(tmp_path, options):
    with pytest.raises(relatum.OptionError):
        relatum.train("missing", tmp_path / "model", **options)


def test_bad_input_is_refused():
    with pytest.raises(relatum.OptionError, match="match"):
        relatum.score([], [], match="heads")
    with pytest.raises(relatum.OptionError, match="at least one"):
        relatum.evaluate([])
    with pytest.raises(relatum.InputError, match="No such file"):
        relatum.evaluate("missing.conllu")
