import pytest

from relatum._core.options import Options
from relatum._coref.quotations import quoted_pronouns
from relatum._model.folder import read_model
from relatum._pipeline.engine import Engine
from tests.helpers import entity_at


@pytest.fixture(scope="module")
def engine():
    return Engine(read_model("en"), Options())


@pytest.mark.parametrize(
    ("text", "parties"),
    [
        ('"I like your hat," Ines told Bram.', [("I", "Ines"), ("your", "Bram")]),
        ("Bram said to Ines, “You have my keys.”", [("You", "Ines"), ("my", "Bram")]),
        ('"I know you," she said in the kitchen.', [("I", "she")]),
        ('"I agree," the farmers said.', []),
        ("Bram said that I had your keys.", []),
        ('Bram left. "I know.', []),
    ],
)
def test_the_reporting_verb_gives_the_parties(engine, text, parties):
    analysis = engine.analyse(engine.split(text))
    heads = [analysis.words.forms[head] for head in analysis.mentions.phrases.heads]
    assert [(heads[pronoun], heads[party]) for pronoun, party in quoted_pronouns(analysis).items()] == parties


def test_a_quoted_i_joins_a_speaker_who_was_named_before_others(engine):
    document = engine.read('Oskar Lind hired Petra Vogel. She starts in May. "I am delighted," Mr Lind said.')
    assert entity_at(document, "I") is entity_at(document, "Oskar Lind")
