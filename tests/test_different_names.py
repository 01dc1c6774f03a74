"""Two different names join only on evidence."""

import pytest

from relatum._core.options import PRONOUN_RESOLVERS, Options
from relatum._model.folder import read_model
from relatum._pipeline.engine import Engine
from tests.helpers import entity_at

FRAMES = [
    ("{} is based in Hull. {} is based in Ghent.", "Orbell Ltd|Kestrin Ltd, Vanto|Merrow, Astel AG|Rudno AG"),
    ("{} is a Danish firm. It makes pumps. {} makes valves.", "Quorva|Belmix, Halden Tidal|Pryce Marine"),
    (
        "{} is a teacher. {} is a plumber.",
        "Mr. Okafor|Mr. Lindqvist, Dr. Amsel|Dr. Rao, Ms. Petrov|Ms. Dunne",
    ),
    ("{} was born in Cork. She moved to Bern. {} was born in Graz.", "Ilse|Noor, Ana Ruiz|Ana Lopez"),
    ("{} works at a bank. He is tall. {} works at a mill.", "Tom Voss|Ben Voss, Osei|Brandvold, Paul|Saul"),
    (
        "{} opened in 1990. The company grew fast. {} closed in 2004.",
        "Tessaly|Norgate, Bank of Elm|Bank of Ash",
    ),
    ("{} is a small town. It has a harbour. {} is a small town.", "Eastwick|Darrow, Port Elm|Port Arden"),
    ("{} was released in May. {} was released in June.", "Zephyr 2|Zephyr 3, Kilo|Lumo, Model S|Model X"),
    ("{} reported a loss. The firm blamed costs. {} reported a profit.", "ABR|KLT, Dorn Inc|Dorn GmbH"),
    (
        "{} scored twice. The striker was delighted. {} was injured.",
        "Adeyemi|Kovac, Jon Moss Sr.|Jon Moss Jr.",
    ),
    ("I met {} on Monday. I met {} on Friday.", "Priya|Gudrun, Mrs. Hale|Mrs. Crewe, Sir Ivo|Sir Hugh"),
    ("{} is owned by a trust. {} is owned by a family.", "Calder Mills|Fenwick Mills, Sarto|Brenna"),
    ("Our supplier is {}. Our customer is {}.", "Ulvik AS|Ostra AS, Hexil|Pantor"),
    ("{} leads the team. {} leads the team now.", "Wexford|Amadi, Lena Berg|Karin Holm, Li Wei|Li Na"),
    ("{} lies on the coast. {} lies inland.", "Tarvos|Melsk, North Arle|South Arle"),
    ("{} treats migraine. The drug is cheap. {} treats asthma.", "Zolvex|Ambrin, Vitamin B|Vitamin D"),
    ("{} has resigned. {} has been appointed.", "Judge Orme|Judge Tull, Bishop Wren|Bishop Acre"),
]
PROBES = [(frame, *pair.split("|")) for frame, pairs in FRAMES for pair in pairs.split(", ")]


def are_joined(document, one, other):
    entity = entity_at(document, one)
    return entity is not None and entity is entity_at(document, other)


def test_names_in_like_sentences_stay_apart(nlp):
    assert len(PROBES) == 40
    assert [names for frame, *names in PROBES if are_joined(nlp(frame.format(*names)), *names)] == []


def test_they_stay_apart_in_a_stream(nlp):
    for frame, one, other in PROBES[::3]:
        stream, (first, second) = nlp.stream(), frame.rsplit(". ", 1)
        earlier = entity_at(stream.feed(f"{first.format(one)}."), one)
        later = entity_at(stream.feed(second.format(other)), other)
        assert earlier is None or later is None or earlier.id != later.id, (one, other)


def test_no_resolver_bridges_them(nlp):
    text = "Mr. Okafor is a teacher. He likes his job. The man is tired, and he says so. Mr. Rao is a pilot."
    model = read_model("en")
    for pronouns in PRONOUN_RESOLVERS:
        engine = Engine(model, Options(pronouns=pronouns, relations="none"), nlp._engine.analyser)
        assert not are_joined(engine.read(text), "Mr. Okafor", "Mr. Rao"), pronouns


@pytest.mark.parametrize(
    ("text", "one", "other"),
    [
        ("Robert Amsel runs a farm. Bob Amsel keeps goats there.", "Robert Amsel", "Bob Amsel"),
        ("The Office for Tidal Power met. The OTP approved the plan.", "Office", "OTP"),
        ("The Social Democrats (SPD) lost. The SPD will regroup.", "Social Democrats", "SPD"),
        ("Britain voted on Thursday. The UK will leave the bloc.", "Britain", "UK"),
        ("Ilse Marr, known as Pixie, sells hats.", "Ilse Marr", "Pixie"),
        ("Orbell Ltd, formerly Kestrin Ltd, makes pumps.", "Orbell Ltd", "Kestrin Ltd"),
        ("Orbell changed its name to Kestrin in 2004.", "Orbell", "Kestrin"),
        ("Edith Crane wrote novels under the pen name Max Thorn.", "Edith Crane", "Max Thorn"),
        ("Edith Crane was a novelist. She was known as Max Thorn.", "Edith Crane", "Max Thorn"),
        ("Ana Holm (née Berg) teaches law.", "Ana Holm", "Berg"),
        ('Everybody calls Gustav Lind "Bear".', "Gustav Lind", "Bear"),
        ("Neighbours know Gustav Lind as Gusse.", "Gustav Lind", "Gusse"),
        ("Edith Crane, whose pen name is Max Thorn, lives in Hull.", "Edith Crane", "Max Thorn"),
    ],
)
def test_evidence_joins_them(nlp, text, one, other):
    assert are_joined(nlp(text), one, other)


@pytest.mark.parametrize(
    "text",
    [
        "Ilse called Noor on Monday.",
        "Ilse is not Noor.",
        "Ilse has named Noor as her heir.",
        "Ilse was named after Noor.",
        "Ilse, Noor and Tom left.",
    ],
)
def test_what_only_looks_like_an_alias(nlp, text):
    assert not are_joined(nlp(text), "Ilse", "Noor")


@pytest.mark.parametrize(
    ("text", "name", "same"),
    [
        ("Ivo Marsh is a dentist. Another Ivo Marsh plays chess.", "Ivo Marsh", False),
        ("Ivo Marsh, 61, met Ivo Marsh, 23, at the fair.", "Ivo Marsh", False),
        ("Ivo Marsh, 61, is a dentist. Ivo Marsh, 61, plays chess.", "Ivo Marsh", True),
        ("She left Portland, Maine, and settled in Portland, Oregon.", "Portland", False),
        ("She left Portland, Oregon, but Portland, Ore., is still home.", "Portland", True),
        ("He was born in Leeds, England. He still lives in Leeds, UK.", "Leeds", True),
        ("We saw Paris, Rome and Oslo. Then we saw Paris, Bern and Graz.", "Paris", True),
        ("Ivo Marsh is a dentist. He is often confused with Ivo Marsh, the poet.", "Ivo Marsh", False),
        ("Ivo Marsh is a dentist. The clinic is named after Ivo Marsh.", "Ivo Marsh", True),
        ("Ivo Marsh is a dentist. A second Ivo Marsh, no relation, plays chess.", "Ivo Marsh", False),
        ("Sydney has never been to Sydney, although she likes beaches.", "Sydney", False),
    ],
)
def test_namesakes(nlp, text, name, same):
    document = nlp(text)
    assert (entity_at(document, name, 0) is entity_at(document, name, 1)) == same


@pytest.mark.parametrize(
    ("text", "surface", "aliases"),
    [
        ("Presently Nino came in. Nino sat, and he ate.", "he", ("Nino",)),
        ('Augusta "Gus" Thorne flies jets. She sings.', "She", ("Augusta Thorne", "Gus")),
        ("Texas Senator Ivo Marsh spoke. Marsh said that he would run.", "he", ("Ivo Marsh", "Marsh")),
        ("Mrs. Crewe sat down. Mr. Crewe frowned, and he left.", "he", ("Mr. Crewe", "Crewe")),
        ("The Judge frowned, and he left.", "he", ()),
        ("The Foreign Secretary frowned, and he left.", "he", ()),
        ("Ana Ruiz is a German chemist. She still lives in Germany.", "German", ("Germany", "German")),
        ("Ana Ruiz is a Kenyan runner.", "Kenyan", ("Kenya", "Kenyan")),
    ],
)
def test_aliases_have_the_best_name_first(nlp, text, surface, aliases):
    document = nlp(text)
    entity = entity_at(document, surface)
    assert entity.aliases == aliases
    assert entity.name == aliases[0] if aliases else all(each.name is None for each in entity.mentions)


def test_a_mention_keeps_the_span_of_its_name(nlp):
    text = "They hired Dr. Lena Fischer of Leeds."
    (mention,) = entity_at(nlp(text), "Lena Fischer").mentions
    assert text[slice(*mention.name)] == "Lena Fischer"


@pytest.mark.parametrize(
    ("text", "one", "other"),
    [
        ("Dorn is a small town. Ferries cross Dorn Bay twice a day.", "Dorn", "Dorn Bay"),
        ("Germany has changed since East Germany fell.", "East Germany", "Germany"),
        (
            "The UN Security Council met on Monday. The UN has 193 members.",
            "The UN Security Council",
            "The UN",
        ),
        ("Mrs. Crewe poured the tea. Admiral Crewe was late.", "Mrs. Crewe", "Admiral Crewe"),
        ("Daisy Hale waved. Miss Hale was gay, but Mrs. Hale was tired.", "Miss Hale", "Mrs. Hale"),
    ],
)
def test_a_name_is_not_what_is_named_after_it(nlp, text, one, other):
    document = nlp(text)
    assert entity_at(document, one) is not None
    assert not are_joined(document, one, other)


@pytest.mark.parametrize(
    ("text", "name"),
    [
        (
            "German Foreign Minister Frank-Walter Ostheim told the press that talks would go on.",
            "Frank-Walter Ostheim",
        ),
        ("US Secretary of State John Merrow held separate talks.", "John Merrow"),
        ("Russian Culture Minister Vladimir Orlensky announced the prize.", "Vladimir Orlensky"),
        ("Union chairman President Abdel Karim el-Masri of Egypt spoke first.", "Abdel Karim el-Masri"),
        ("Doris Vane died on Monday. Vane was born Doris Mary Kappel in Ohio.", "Doris Vane"),
    ],
)
def test_a_person_is_called_by_the_whole_name(nlp, text, name):
    assert name in [alias for entity in nlp(text).entities for alias in entity.aliases]


def test_a_doubled_letter_makes_no_second_person(nlp):
    document = nlp("The analyst Philipp Vorndal was born in Graz. Bonds fell, said Mr Phillipp Vorndal.")
    assert are_joined(document, "Philipp Vorndal", "Phillipp Vorndal")


@pytest.mark.parametrize(("more", "joined"), [("", False), (" Voss smiled. Then Voss left.", True)])
def test_a_misspelt_name_joins_only_one_that_the_text_is_about(nlp, more, joined):
    document = nlp(f"Ingrid Voss runs a bank. Ingid Voss spoke on Monday.{more}")
    assert are_joined(document, "Ingrid Voss", "Ingid Voss") == joined


@pytest.mark.parametrize(("one", "other"), [("Permit KT-310", "Permit KT-311"), ("Lot 4415", "Lot 4451")])
def test_numbered_things_are_found_and_kept_apart(nlp, one, other):
    document = nlp(f"{one} was approved. {other} was refused.")
    assert None not in (entity_at(document, one), entity_at(document, other))
    assert not are_joined(document, one, other)


def test_a_speaker_is_not_someone_whom_they_speak_of(nlp):
    turns = ["Secretary Cardew invoked the Act, and I think that he was right.", "Why do you say so?"]
    document = nlp("\n".join(turns), speakers=["Counsel", "Judge"])
    assert entity_at(document, "I").name == "Counsel"


@pytest.mark.parametrize(
    ("label", "words", "name"),
    [
        ("Speaker 2", "I'm Ivo Marsh.", "Ivo Marsh"),
        ("Guest", "My name is Ivo.", "Ivo"),
        ("Guest", "I wish I were Ivo Marsh.", "Guest"),
        ("Guest", "I'm Ivo Marsh's sister.", "Guest"),
    ],
)
def test_speakers_who_introduce_themselves_take_that_name(nlp, label, words, name):
    document = nlp(
        f"Host: Who are you?\n{label}: {words} My firm makes pumps.\nHost: Since when?\n{label}: May."
    )
    assert entity_at(document, "you").name == name
