"""Quotations, their speakers, and the pronouns in them."""

import json

import pytest

import relatum
from relatum._io.results.jsonl import parse_record
from tests.helpers import entity_at


def said(document):
    """Each quotation with the name of its speaker."""
    names = {entity.id: entity.name for entity in document.entities}
    return [(document.text[quote.start : quote.end], names.get(quote.speaker)) for quote in document.quotes]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('"It is late," said Ines.', [('"It is late,"', "Ines")]),
        ("Bram told Ines: “It is late.”", [("“It is late.”", "Bram")]),
        ("‘It’s the boys’ turn,’ Ines said.", [("‘It’s the boys’ turn,’", "Ines")]),
        ("'Don't go,' said Bram.", [("'Don't go,'", "Bram")]),
        ('"Well," said Ines, "it is late."', [('"Well,"', "Ines"), ('"it is late."', "Ines")]),
        ('Ines sat down. "It is late," she sighed.', [('"It is late,"', "Ines")]),
        ('"Stay," the porter said.', [('"Stay,"', "the porter")]),
        ("Bram said, \"I have read 'Hamlet' twice.\"", [("\"I have read 'Hamlet' twice.\"", "Bram")]),
        (
            "Bram said, \"Ines told me, 'I quit.'\"",
            [("\"Ines told me, 'I quit.'\"", "Bram"), ("'I quit.'", "Ines")],
        ),
        (
            "— Who is there? asked Ines.\n\n— A friend, Bram said. Let me in.\n\n— I have none.",
            [
                ("— Who is there?", "Ines"),
                ("— A friend,", "Bram"),
                ("Let me in.", "Bram"),
                ("— I have none.", "Ines"),
            ],
        ),
        ("Bram packed:\n\n— a tent, as Ines said he should\n\n— two warm coats", []),
        (
            'Ines said: "We won.\n\n"We will win again."',
            [('"We won.', "Ines"), ('"We will win again."', "Ines")],
        ),
        ('Ines said that the plan was "a waste of money".', [('"a waste of money"', "Ines")]),
        ('Ines read "Hamlet" and bought a "smart" meter.', []),
        ("Bram is 6' 2\" tall, and the girls' coach.", []),
        ('Bram left. "I know.', []),
    ],
)
def test_quotations_and_their_speakers(nlp, text, expected):
    assert said(nlp(text)) == expected


def test_untagged_speeches_alternate(nlp):
    lines = ['"Who is there?" asked Ines.', '"A friend," said Bram.', '"I have none."', '"I know you do."']
    document = nlp("\n\n".join(lines))
    assert [speaker for _, speaker in said(document)] == ["Ines", "Bram", "Ines", "Bram"]
    assert [entity_at(document, *each).name for each in [("I", 0), ("I", 1), ("you", 0)]] == [
        "Ines",
        "Bram",
        "Ines",
    ]
    assert document.quotes[3].addressee == entity_at(document, "Ines").id
    assert document.quotes[0].confidence > document.quotes[2].confidence > 0
    assert parse_record(json.loads(json.dumps(document.to_dict()))) == document


@pytest.mark.parametrize(
    ("text", "referents"),
    [
        ('"I like your hat," Ines told Bram.', {"I": "Ines", "your": "Bram"}),
        ("Bram said to Ines, “You have my keys.”", {"You": "Ines", "my": "Bram"}),
        ('"Bram, you are late," said Ines.', {"you": "Bram"}),
        ('Oskar Lind hired Petra Vogel. She starts in May. "I am glad," Mr Lind said.', {"I": "Oskar Lind"}),
        ("Bram said, \"Ines told me, 'I quit.'\"", {"me": "Bram", "I": "Ines"}),
        ('"I cannot come," was Ines\'s reply.', {"I": "Ines"}),
        ('"We are sorry," said a spokesman for Orbell Steel.', {"We": "Orbell Steel"}),
    ],
)
def test_the_speaker_and_addressee_settle_the_pronouns(nlp, text, referents):
    document = nlp(text)
    assert {pronoun: entity_at(document, pronoun).name for pronoun in referents} == referents


@pytest.mark.parametrize(
    "text",
    [
        'Oskar Lind told the court, "He robbed me, and he ran."',
        "Petra Vogel said: “She cheated me.”",
        '"He never paid," said Oskar Lind.',
        "'She is wrong,' Petra Vogel replied.",
    ],
)
def test_a_third_person_pronoun_is_not_the_speaker(nlp, text):
    document = nlp(text)
    assert len(document.entities[document.quotes[0].speaker].mentions) == 1 + (" me" in text)
    assert document.replacements == ()


def test_a_later_tag_settles_the_turns_before_it(nlp):
    lines = ["Ines met Bram at the gate.", '"Who is there?"', '"A friend."', '"I have none," said Bram.']
    assert [speaker for _, speaker in said(nlp("\n\n".join(lines)))] == ["Bram", "Ines", "Bram"]


def test_a_report_goes_on_quoting_the_same_speaker(nlp):
    paragraphs = [
        '"The bridge will stay shut until the survey is complete," said Oskar Lind, the mayor.',
        "Shops on the far bank have lost half their trade since March.",
        '"The delay has been very hard on every business in this street," Petra Vogel said.',
        '"I have had to let two of my staff go, and I may have to close in the autumn."',
    ]
    assert entity_at(nlp("\n\n".join(paragraphs)), "I").name == "Petra Vogel"


def test_a_narrator_is_one_person_with_the_name_that_others_use(nlp):
    paragraphs = [
        "I found Ines Holt at the gate.",
        '"You are late, Bram," she said.',
        '"I missed the bus," I said.',
        '"I waited an hour, Bram."',
        '"I am sorry," I said.',
        '"Good Lord, it is cold," said Ines.',
        '"Take my coat," I said. Then I went in.',
    ]
    document = nlp("\n\n".join(paragraphs))
    assert [speaker for _, speaker in said(document)] == ["Ines Holt", "Bram"] * 3
    assert entity_at(document, "I", 0) is entity_at(document, "I", 7) is entity_at(document, "Bram")


def test_it_can_be_someone_else(nlp):
    document = nlp('Oskar Lind praised Bram Holt. "He is a fine cook," Lind said.')
    assert entity_at(document, "He") is entity_at(document, "Bram Holt")


def test_the_explanation_names_the_speaker_as_the_reason():
    document = relatum.load("fast", explain=True, threads=1)('"I agree," said Ines.')
    (explanation,) = document.explanations
    best = max(explanation.candidates, key=lambda candidate: candidate.probability)
    assert (best.antecedent, best.factors[0][0]) == (explanation.antecedent, "speaker")
    assert document.text[slice(*explanation.antecedent)] == "Ines"


def test_a_turn_is_a_quotation(nlp):
    document = nlp("I lost my keys.\nI saw you drop them.", speakers=["Ana", "Ben"])
    assert said(document) == [("I lost my keys.", "Ana"), ("I saw you drop them.", "Ben")]
    assert document.quotes[0].addressee == document.quotes[1].speaker


def test_a_label_is_not_part_of_its_turn(nlp):
    document = nlp("Ana: Hello there.\nBen: Good morning.\nAna: I am late.\nBen: So am I.")
    assert said(document)[:2] == [("Hello there.", "Ana"), ("Good morning.", "Ben")]
