import pytest

from tests.helpers import entity_at


@pytest.mark.parametrize(
    ("text", "resolved"),
    [
        ("Maya lost her keys, which upset her.", "Maya lost Maya's keys, which upset Maya."),
        ("Maya says that the blue coat is hers.", "Maya says that the blue coat is Maya's."),
        ("James washed his car.", "James washed James's car."),
        ("The twins sold their piano.", "The twins sold the twins' piano."),
        ("Anton says he's tired.", "Anton says Anton is tired."),
        ("Anton says he’s already finished the job.", "Anton says Anton has already finished the job."),
        ("Anton said he'd call.", "Anton said Anton would call."),
        ("Anton said he'd forgotten.", "Anton said Anton had forgotten."),
        ("Anton knows he'll win.", "Anton knows Anton will win."),
        ("The twins say they're hungry.", "The twins say the twins are hungry."),
        ("The porter waved as he left.", "The porter waved as the porter left."),
        ("We thanked the porter. He smiled.", "We thanked the porter. The porter smiled."),
    ],
)
def test_replacements_are_grammatical(nlp, text, resolved):
    assert nlp(text).resolved_text() == resolved


@pytest.mark.parametrize(
    ("text", "replacement"),
    [
        ('"Anton is late. He lost the way."', "He [Anton]"),
        ("“Anton lost his way.”", "his [Anton's]"),
        ('"Anton says he\'s tired."', "he's [Anton is]"),
        ('"We thanked the porter. He smiled."', "He [the porter]"),
    ],
)
def test_a_quotation_keeps_its_words(nlp, text, replacement):
    assert [each.text for each in nlp(text).replacements] == [replacement]


@pytest.mark.parametrize(
    "text",
    [
        "Maya taught herself Greek.",
        "I met Maya, who waved at me.",
        "She is a nurse, and she likes her.",
        "He is Anton Weiss.",
        "It is hard to find a taxi.",
    ],
)
def test_what_cannot_be_replaced_stays(nlp, text):
    assert nlp(text).resolved_text() == text


@pytest.mark.parametrize(
    ("text", "surface", "name"),
    [
        ("Dr. Lena Fischer, a chemist, spoke. Fischer was brief.", "Lena Fischer", "Lena Fischer"),
        ("President Amadou Keita resigned.", "Amadou Keita", "Amadou Keita"),
        ("They interviewed Lena\n   Fischer's son.", "Lena", "Lena Fischer"),
        ("He sold his shares in Vantor Inc. They were worthless.", "Vantor Inc", "Vantor Inc"),
        ("She flew back to the U.S.", "U.S.", "U.S."),
        ("She studied at the University of Ghana.", "University", "University of Ghana"),
        ("The old man who sold tickets waved. He was bored.", "He", "The old man"),
    ],
)
def test_entity_names(nlp, text, surface, name):
    assert entity_at(nlp(text), surface).name == name


def test_a_place_with_its_kind_is_one_name(nlp):
    leeds = entity_at(nlp("She moved to the city of Leeds."), "the city of Leeds")
    (mention,) = leeds.mentions
    assert (leeds.name, mention.form, mention.head) == ("Leeds", "name", (25, 30))
