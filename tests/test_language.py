"""Text that is not English gets no made-up result, and stops no other text."""

import json
from dataclasses import replace

import pytest

import relatum
from relatum._evaluation.evaluation import Evaluation
from relatum._evaluation.metrics.report import Report
from relatum._text.language import other_language

GERMAN = "Die Ärztin heißt Ida Marsh. Sie wohnt hier."
ENGLISH, RESOLVED = "Ida Marsh called. She is late.", "Ida Marsh called. Ida Marsh is late."


@pytest.mark.parametrize(
    "text",
    [
        GERMAN,
        "Elle habite à Lyon avec son mari depuis longtemps.",
        "Ида живёт в большом городе и работает врачом.",
    ],
)
def test_a_text_in_another_language_is_refused(nlp, text):
    with pytest.raises(relatum.InputError, match=r"not in English.*any_language=True"):
        nlp(text)


@pytest.mark.parametrize(
    "text",
    [
        "Jean-Luc de la Fontaine met François d'Aubigné.",
        "José García Márquez\nMaría del Carmen Núñez\nJoão da Silva",
        'Ida shouted "Wir kommen morgen früh wieder nach Hause zurück".',
        "Ida wrote this in a diary:\n\n" + "Wir kommen morgen früh wieder nach Hause zurück. " * 40,
        "2 cups plain flour\n1 teaspoon vanilla extract",
    ],
)
def test_english_with_foreign_names_or_a_quotation_is_read(text):
    assert other_language(text) is None


def test_it_can_be_read_all_the_same():
    assert relatum.load("fast", any_language=True, threads=1)(GERMAN).entities


def test_the_command_line_names_it_and_writes_the_rest(run, tmp_path):
    (path := tmp_path / "a.jsonl").write_text("\n".join(json.dumps({"text": t}) for t in (GERMAN, ENGLISH)))
    status, output, errors = run("resolve", path, "--format", "jsonl")
    assert (status, json.loads(output)["resolved"]) == (1, RESOLVED)
    assert "a.jsonl:1: the text is not in English" in errors
    assert run("resolve", path, "--any-language")[0] == 0


def test_pipe_leaves_it_as_it_is(nlp, caplog):
    english, german = nlp.pipe([ENGLISH, GERMAN])
    assert (english.resolved_text(), german.resolved_text(), german.entities) == (RESOLVED, GERMAN, ())
    assert "text 2 is left as it is" in caplog.text


def test_a_labelled_text_is_scored_all_the_same(nlp):
    labelled = replace(nlp(ENGLISH), text=GERMAN, entities=(), facts=(), relations=())
    assert Evaluation(nlp._engine).run([labelled], Report()).sections()["coreference"]["conll"].f1 == 0
