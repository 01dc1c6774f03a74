import pytest
from hypothesis import given
from hypothesis import strategies as st

from relatum._batch.work import process
from relatum._io.texts import Text
from relatum._io.texts.markdown import cover_markup
from tests.helpers import assert_well_formed


@pytest.mark.parametrize(
    ("markdown", "prose"),
    [
        ("# Ana\n**Bo** and _Cy_ met `Di`.", ["Ana", "Bo and Cy met Di ."]),
        ("See [Ana Ruiz](https://example.org/a_(b)) and ![Bo][1].\n\n[1]: b.png", ["See Ana Ruiz and Bo ."]),
        ("- Ana\n- Bo\n  left\n\n> 1. Cy", ["Ana", "Bo left", "Cy"]),
        ("---\ntitle: x\n---\nAna\n```py\nit = 1\n```\nBo<br>left", ["Ana", "Bo left"]),
        ("| Ana | Bo |\n|--|--|\n| Cy | Di |", ["Ana", "Bo", "Cy", "Di"]),
        ("a_b is 2 * 3, if 1 < 2 [sic]", ["a_b is 2 * 3, if 1 < 2 [sic]"]),
    ],
)
def test_the_model_sees_only_the_prose(markdown, prose):
    parts = cover_markup(markdown).split("\u2029")
    assert [" ".join(part.split()) for part in parts if part.strip()] == prose


@given(st.lists(st.sampled_from([*"#*_`[]()|->\n\r \x1f", "```", "she", "'s", "Ana"])).map("".join))
def test_covering_moves_nothing(markdown):
    assert all(new == old or new.isspace() for old, new in zip(markdown, cover_markup(markdown), strict=True))


def test_markdown_comes_back_with_only_its_pronouns_changed(nlp):
    text = "# The harbour\r\n\r\n[Ana Ruiz](https://example.org) is here. **She** works at Xyz.\r\n"
    text += "```\r\nshe = 1\r\n```\r\n"
    document = process(nlp._engine, Text("a.md", text, "a.md", is_markdown=True))
    assert_well_formed(document, text)
    assert document.resolved_text() == text.replace("**She**", "**Ana Ruiz**")
