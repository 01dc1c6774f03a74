"""The parser and matcher of names."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from relatum._names.matching import Match, is_slip, match
from relatum._names.parsing import parse_name
from relatum._names.places import are_disjoint, country_named, country_of_adjective


def matched(one, other, personal):
    return match(parse_name(one, personal=personal), parse_name(other, personal=personal))


@pytest.mark.parametrize(
    ("one", "other", "expected"),
    [
        ("Zoë O’Hare", "Prime Minister ZOE O'HARE's", Match.SAME),
        ("Jean-Paul Roy", "Jean - Paul Roy", Match.SAME),
        ("Ada Voss", "Dr. Voss", Match.PART),
        ("Bashar al-Assad", "Assad", Match.PART),
        ("Ada M. Voss", "Ada Marie Voss", Match.VARIANT),
        ("Lizzy", "Elizabeth Bennet", Match.VARIANT),
        ("Philip Roy", "Phillip Roy", Match.VARIANT),
        ("Paul Roy", "Paula Roy", Match.CONFLICT),
        ("Mr. Voss", "Mrs. Voss", Match.CONFLICT),
        ("Tom Voss Sr.", "Tom Voss, Jr.", Match.CONFLICT),
        ("Henry VII", "Henry VIII", Match.CONFLICT),
        ("Mr. Voss", "Mr. Roy", Match.UNRELATED),
    ],
)
def test_personal_names(one, other, expected):
    assert matched(one, other, personal=True) == expected


@pytest.mark.parametrize(
    ("one", "other", "expected"),
    [
        ("The Halden Corporation", "Halden Corp.", Match.SAME),
        ("Halden S.A.", "Halden", Match.SAME),
        ("the U.K.", "Great Britain", Match.SAME),
        ("Department of Trade", "Trade Department", Match.PART),
        ("Office for Tidal Power", "O.T.P.", Match.VARIANT),
        ("Calif.", "California", Match.VARIANT),
        ("Halden Inc", "Halden Ltd", Match.CONFLICT),
        ("Flight 21", "Flight 218", Match.CONFLICT),
        ("Block A", "Block B", Match.CONFLICT),
        ("Sudan", "South Sudan", Match.CONFLICT),
        ("Orbell Ltd", "Kestrin Ltd", Match.UNRELATED),
        ("C++", "C#", Match.UNRELATED),
    ],
)
def test_other_names(one, other, expected):
    assert matched(one, other, personal=False) == expected


WORDS = ["Ada", "A.", "Bob", "Robert", "Voss", "Mr.", "Jr.", "Ltd", "the", "of", "AV", "US", "-", "."]
NAMES = st.one_of(st.lists(st.sampled_from(WORDS), max_size=4).map(" ".join), st.text(max_size=8))


@given(NAMES, NAMES, st.booleans())
def test_any_two_texts_match_alike_in_both_orders(one, other, personal):
    assert matched(one, other, personal) == matched(other, one, personal)


@pytest.mark.parametrize(
    ("one", "other", "expected"),
    [
        ("Ingrid Voss", "Ingid Voss", True),
        ("Ada Lindqvist", "Ada Lindquist", True),
        ("Roberto Voss", "Roberta Voss", False),
        ("Ada Barrow", "Ada Harrow", False),
        ("Karin Voss", "Karen Voss", False),
        ("Mr. Francis Voss", "Mrs. Frances Voss", False),
    ],
)
def test_a_slip_is_one_letter_inside_a_long_word(one, other, expected):
    assert is_slip(parse_name(one, personal=True), parse_name(other, personal=True)) == expected


def test_countries():
    assert (country_named("U.S.A."), country_named("Leeds")) == ("United States", None)
    assert country_of_adjective("South Korean") == "South Korea"


@pytest.mark.parametrize(
    ("one", "other", "disjoint"),
    [
        ("Texas", "France", True),
        ("Maine", "OR", True),
        ("Gwent", "Shropshire", True),
        ("Texas", "the US", False),
        ("Georgia", "USA", False),
        ("Yorkshire", "England", False),
    ],
)
def test_areas(one, other, disjoint):
    assert are_disjoint(one, other) == are_disjoint(other, one) == disjoint
