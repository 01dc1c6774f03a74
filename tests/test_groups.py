"""Groups, and the other links that wording settles."""

import pytest

from tests.helpers import entity_at


@pytest.mark.parametrize(
    ("text", "surface", "members"),
    [
        ("Ines Holt phoned Bram Rao in May. They went fishing.", "They", ["Ines Holt", "Bram Rao"]),
        (
            "Orbell sued Kestrin in May. The two companies settled.",
            "The two companies",
            ["Orbell", "Kestrin"],
        ),
        ("Ines Holt beat Bram Rao. Both are from Hull.", "Both", ["Ines Holt", "Bram Rao"]),
        ("Ines and Bram went fishing. They caught nothing.", "They", ["Ines", "Bram"]),
        (
            "Ines Holt introduced Bram Rao to Noor Aziz. The three went fishing.",
            "The three",
            ["Ines Holt", "Bram Rao", "Noor Aziz"],
        ),
        (
            "Ines Holt plays the flute. Bram Rao plays the piano. Noor Aziz sings. They met in Hull.",
            "They",
            ["Ines Holt", "Bram Rao", "Noor Aziz"],
        ),
        (
            "Ana Ruiz, Tom Bell and Eva Wu went fishing. They caught nothing.",
            "They",
            ["Ana Ruiz", "Tom Bell", "Eva Wu"],
        ),
        ("Ines Holt gave Bram Rao two books. They were heavy.", "They", []),
        ("Ines Holt introduced Bram Rao to Noor Aziz. They went fishing.", "They", []),
    ],
)
def test_members(nlp, text, surface, members):
    document = nlp(text)
    assert [document.entities[each].name for each in entity_at(document, surface).members] == members


def test_the_resolved_text_names_the_members(nlp):
    resolved = nlp("Ines Holt phoned Bram Rao in May. They went fishing.").resolved_text()
    assert resolved.endswith("Ines Holt and Bram Rao went fishing.")


def test_three_members_are_named_as_a_list(nlp):
    document = nlp("Ines Holt plays the flute. Bram Rao plays the piano. Noor Aziz sings. They met in Hull.")
    assert entity_at(document, "They").name == "Ines Holt, Bram Rao and Noor Aziz"


@pytest.mark.parametrize(
    ("text", "one", "other"),
    [
        ("Ines met Noor and Greta. The former is a vet, the latter a cook.", "The former", "Noor"),
        ("Orbell outsells Kestrin. The former is in Hull and the latter in Ghent.", "the latter", "Kestrin"),
        ("Orbell closed its Kestrin subsidiary. Kestrin made valves.", "its Kestrin subsidiary", "Kestrin"),
        (
            "Ines Holt is the treasurer of Orbell Steel. In May the firm sent its treasurer to Ghent.",
            "its treasurer",
            "Ines Holt",
        ),
    ],
)
def test_links_that_the_wording_settles(nlp, text, one, other):
    document = nlp(text)
    assert entity_at(document, one) is entity_at(document, other) is not None


def test_a_unit_is_not_its_owner_or_its_place(nlp):
    document = nlp("An Orbell subsidiary closed. Kestrin sold its Leeds unit.")
    assert entity_at(document, "An Orbell subsidiary") is not entity_at(document, "Orbell")
    assert entity_at(document, "its Leeds unit") is not entity_at(document, "Leeds")


@pytest.mark.parametrize("verb", ["are glad", "have left", "were glad", "really like it", "do not mind"])
def test_no_replacement_leaves_a_verb_in_the_wrong_number(nlp, verb):
    document = nlp(f"Sam Ridley moved to Ghent. They {verb}.")
    assert "Sam Ridley" not in [replacement.text for replacement in document.replacements]


def test_a_compound_name_has_its_last_word_as_head(nlp):
    text = "Maria Lopez now lives in New York with her son."
    assert text[slice(*entity_at(nlp(text), "New York").mentions[0].head)] == "York"


def test_what_they_did_is_a_fact_of_those_who_were_named_apart(nlp):
    document = nlp("Ines Holt met Bram Rao in Hull. They married in 2010.")
    (marriage,) = (fact for fact in document.main_facts() if fact.predicate == "spouse_of")
    names = {document.entities[end].name for end in (marriage.subject, marriage.object)}
    assert names == {"Ines Holt", "Bram Rao"}
