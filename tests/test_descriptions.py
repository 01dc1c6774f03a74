"""Whom a description stands for: roles, the steps of a procedure, and people in dialogue."""

import pytest

from relatum._coref.disjoint import barred_links, names_in_one_clause
from relatum._coref.holders import role_holders
from relatum._coref.mixture import Labelling
from relatum._coref.speeches import find_speeches
from tests.helpers import entity_at


def analysed(nlp, text):
    analysis = nlp._engine.analyse(nlp._engine.split(text))
    return analysis, [
        " ".join(analysis.words.forms[slice(*span)]) for span in analysis.mentions.phrases.spans()
    ]


def barred(nlp, text):
    analysis, phrases = analysed(nlp, text)
    links, bars = analysis.links, barred_links(analysis, find_speeches(analysis).outer)
    return {(phrases[i], phrases[j]) for i, j in zip(links.later[bars], links.earlier[bars], strict=True)}


@pytest.mark.parametrize(
    ("text", "role"),
    [
        ("Ines Holt founded Orbell Steel in 1990. Orbell Steel grew after its founder left.", "its founder"),
        ("Orbell Steel, founded by Ines Holt, makes nails. Its founder was a smith.", "Its founder"),
        ("Orbell chairman Ines Holt spoke on Monday. Workers booed Orbell's chairman.", "Orbell's chairman"),
        ("Orbell Steel is owned by Ines Holt. In May Orbell Steel mourned its owner.", "its owner"),
        (
            "Ines Holt is head brewer of Orbell Ales. Orbell Ales sent its head brewer away.",
            "its head brewer",
        ),
        (
            "Orbell Steel appointed Ines Holt as chief buyer. The firm sent its chief buyer abroad.",
            "its chief buyer",
        ),
    ],
)
def test_a_role_is_whoever_was_given_it(nlp, text, role):
    document = nlp(text)
    assert entity_at(document, role) is entity_at(document, "Ines Holt") is not None


def test_a_role_belongs_to_one_owner(nlp):
    document = nlp(
        "Ines Holt founded Orbell Steel. Tom Reed founded Kestrin Air. Orbell Steel sued its founder."
    )
    assert entity_at(document, "its founder") is not entity_at(document, "Tom Reed")


@pytest.mark.parametrize(
    ("words", "holds"),
    [
        ("is treasurer of Orbell", True),
        ("resigned as treasurer of Orbell", False),
        ("was treasurer of Orbell until May", False),
    ],
)
def test_a_role_that_has_ended_has_no_holder(nlp, words, holds):
    analysis, phrases = analysed(nlp, f"Ines Holt {words}. Today the treasurer of Orbell earns more.")
    labelling = Labelling.apart(len(phrases))
    firm = [each for each, phrase in enumerate(phrases) if phrase == "Orbell"]
    labelling.labels[firm] = firm[0]
    assert bool(role_holders(analysis, labelling)) == holds


def test_a_tag_takes_no_entity_from_the_pronoun_that_it_reports(nlp):
    found = barred(nlp, '"I am cold," said the child.')
    assert ("the child", "I") in found


@pytest.mark.parametrize(("who", "is_barred"), [("An analyst at", True), ("A spokesman for", False)])
def test_the_company_is_not_that_of_its_commentator(nlp, who, is_barred):
    found = barred(nlp, f"{who} Kestrin Bank said that the company would grow.")
    assert (("the company", "Kestrin Bank") in found) == is_barred


def test_a_procedure_has_one_person_for_each_role(nlp):
    document = nlp("The porter weighs the bag. He prints a tag. The loader takes the bag. He signs a form.")
    assert (
        entity_at(document, "He", 1)
        is entity_at(document, "The loader")
        is not entity_at(document, "The porter")
    )


@pytest.mark.parametrize("who", ["Ines Holt", "A woman"])
def test_a_story_in_the_present_tense_is_no_procedure(nlp, who):
    assert not barred(nlp, f"{who} takes a seat. The cook brings a menu. She orders soup.")


@pytest.mark.parametrize(
    ("text", "pairs"),
    [
        ("Henry Voss sold Voss in 1990.", [("Henry Voss", "Voss")]),
        ("Ines Holt wrote as Max Thorn.", []),
        ("Ines Holt is Max Thorn.", []),
        ("Ines Holt said that Holt would win.", []),
    ],
)
def test_the_arguments_of_one_verb_are_two(nlp, text, pairs):
    analysis, phrases = analysed(nlp, text)
    assert [(phrases[one], phrases[other]) for one, other in names_in_one_clause(analysis)] == pairs
