"""Files that earlier releases wrote, which every later one must open. Add to them, but change none."""

import json

import pytest

import relatum
from relatum._core.document import SCHEMA_VERSION
from relatum._core.options import PRONOUN_RESOLVERS
from relatum._io.results.jsonl import read_results
from relatum._model.finding import MANIFEST
from relatum._model.folder import read_model, write_model
from relatum._model.migrations import FORMAT
from tests.tiny_corpus import FIXTURES

RESULTS = {1: "results-schema-1.jsonl", 2: "results-of-format-2.jsonl", 3: "results-of-format-3.jsonl"}
RESULTS[4] = RESULTS[3]


def records(name):
    lines = (FIXTURES / name).read_text(encoding="utf-8").splitlines()
    return [json.loads(line) | {"schema": SCHEMA_VERSION} for line in lines]


def assert_holds(record, stored, tolerance=0.05):
    """A later release may add fields, and int8 arithmetic differs a little between processors."""
    if isinstance(stored, dict):
        for key, value in stored.items():
            assert_holds(record[key], value, tolerance)
    elif isinstance(stored, list):
        for ours, theirs in zip(record, stored, strict=True):
            assert_holds(ours, theirs, tolerance)
    else:
        assert record == (pytest.approx(stored, abs=tolerance) if isinstance(stored, float) else stored)


@pytest.mark.parametrize("version", range(1, FORMAT + 1))
def test_a_model_of_each_format_gives_its_stored_results(version):
    folder = FIXTURES / f"model-format-{version}"
    assert json.loads((folder / MANIFEST).read_bytes())["format"] == version
    nlp = relatum.load(folder)
    for stored in records(RESULTS[version]):
        assert stored["relations"]
        stored.pop("explanations", None)
        assert_holds(nlp(stored["text"], id=stored["id"]).to_dict(), stored)


@pytest.mark.parametrize("version", range(1, FORMAT + 1))
def test_every_part_of_it_runs(version):
    folder, text = FIXTURES / f"model-format-{version}", "Mira works at Norvane. She lives in Graz."
    for name in PRONOUN_RESOLVERS:
        assert "Mira lives" in relatum.load(folder, pronouns=name)(text).resolved_text()
    for name in read_model(folder).relations:
        assert len(relatum.load(folder, relations=name)(text).relations) == 2


def test_results_of_schema_1_are_read_whole():
    documents = read_results(FIXTURES / RESULTS[1])
    assert_holds([each.to_dict() for each in documents], records(RESULTS[1]), tolerance=0)


@pytest.mark.parametrize("version", range(1, FORMAT))
def test_an_earlier_model_saved_again_is_the_same_model(version, tmp_path):
    folder, text = FIXTURES / f"model-format-{version}", "Mira works at Norvane. She lives in Graz."
    write_model(read_model(folder), tmp_path / "model", "card")
    assert json.loads((tmp_path / "model" / MANIFEST).read_bytes())["format"] == FORMAT
    assert relatum.load(tmp_path / "model")(text) == relatum.load(folder)(text)
