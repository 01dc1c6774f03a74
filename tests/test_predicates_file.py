import pytest

from relatum import InputError, OptionError, Span
from relatum._core.chosen import MAX_PREDICATES, ChosenPredicate, ExampleSentence
from relatum._io.predicates import read_predicates

FILE = """\
# Deals
[licenses_to]
description = "The subject grants the object a licence."
subject = ["organization"]
object = ["organization"]
examples = ["[Norvik] licensed a pump to [Orbell]."]

[acquired]
"""
EXAMPLE = ExampleSentence("Norvik licensed a pump to Orbell.", Span(0, 6), Span(26, 32))
FIRMS = ("organization",)
CHOSEN = (
    ChosenPredicate(
        "licenses_to", "The subject grants the object a licence.", FIRMS, FIRMS, examples=(EXAMPLE,)
    ),
    ChosenPredicate("acquired"),
)


@pytest.fixture
def file(tmp_path):
    def written(text, encoding="utf-8"):
        (path := tmp_path / "predicates.toml").write_bytes(text.encode(encoding))
        return path

    return written


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (FILE, "utf-8"),
        (FILE.replace("\n", "\r\n"), "utf-8-sig"),
        (FILE, "utf-16"),
        (FILE.replace('["organization"]', '"Organisation"').replace("description", "Description"), "utf-8"),
        (FILE.replace("[acquired]", "[Acquired]"), "utf-8"),
    ],
)
def test_a_file_as_people_save_it(file, text, encoding):
    path = file(text, encoding)
    assert read_predicates(path) == read_predicates(str(path)) == CHOSEN


def test_names_and_mappings():
    names = (ChosenPredicate("works_for"), ChosenPredicate("mentors"))
    assert (
        read_predicates("Works for, mentors,,worksFor") == read_predicates(["works_for", "mentors"]) == names
    )
    described = read_predicates({"mentors": "The subject advises the object."})
    assert described == (ChosenPredicate("mentors", "The subject advises the object."),)
    assert read_predicates(None) == ()


def test_an_example_can_have_its_object_first():
    ((example,),) = (
        each.examples for each in read_predicates({"x": {"examples": "[object: Bo] owes [Ana]"}})
    )
    assert example == ("Bo owes Ana", Span(8, 11), Span(0, 2))


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('licence."', "licence.", ":3: not valid TOML"),
        ('"The subject grants the object a licence."', "“Grants”", ":3: .*straight quotation marks"),
        ("[acquired]", "[licenses_to]", ":8: not valid TOML"),
        ("[acquired]", '[acquired]\nsubject = ["x",', ":9: not valid TOML"),
        ("object =", "objects =", ":5: unknown key 'objects'"),
        ("[acquired]", "[acquired]\nsubject = 3", ":9: each item of subject must be text"),
        ("[Orbell]", "Orbell", ":6: an example needs its subject and its object in square brackets"),
        ("[Orbell]", "[ ]", ":6: an example needs"),
        ("[licenses_to]\n", "", ":2: description belongs to no predicate"),
        ("[acquired]", "[[fines]]", ":8: fines must be a table"),
        ("[acquired]", '["<b>"]', ":8: '<b>' is no name"),
        ("[acquired]", '[fines]\nsymmetric = "yes"', ":9: symmetric must be true or false"),
        ("[acquired]", '[acquired]\n[Acquired]\nobject = "person"', ":9: acquired is defined twice"),
        ("a licence.", "a" * 1000, ":3: the description must have at most 1,000 characters"),
        (FILE, "# Nothing yet", ":1: no predicate is named"),
    ],
)
def test_a_malformed_file_gets_an_error_with_its_line(file, old, new, message):
    with pytest.raises(InputError, match=f"predicates.toml{message}"):
        read_predicates(file(FILE.replace(old, new)))


def test_a_missing_file_is_not_taken_for_a_name():
    with pytest.raises(InputError, match=r"absent\.toml: No such file"):
        read_predicates("absent.toml")


def test_too_many_are_refused():
    names = [f"predicate_{number}" for number in range(MAX_PREDICATES + 1)]
    assert len(read_predicates(",".join(names[1:]))) == MAX_PREDICATES
    with pytest.raises(OptionError, match="501 predicates are over the limit of 500"):
        read_predicates(names)


def test_a_misspelt_or_redefined_built_in_name_gets_a_warning(caplog):
    assert read_predicates("aquired") == (ChosenPredicate("aquired"),)
    assert read_predicates({"owns": "Has a dog."}) == (ChosenPredicate("owns"),)
    assert "the built-in one is acquired" in caplog.text
    assert "owns is built in" in caplog.text
