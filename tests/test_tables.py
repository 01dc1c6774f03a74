import io
from dataclasses import replace

import pytest
from rich.console import Console

from relatum import Candidate, Explanation
from relatum._views.tables import document_tables, printable
from tests.documents import HOSTILE, hostile, marked, related


def shown(document):
    stream = io.StringIO()
    Console(file=stream, width=2000).print(*document_tables(document))
    return stream.getvalue()


def test_a_relations_detail_follows_its_subtype():
    document = related(marked("{0:Ana} wed {1:Bo}."), (0, 0), (1, 0), "PER-SOC.family", detail="spouse")
    assert "PER-SOC (family: spouse)" in shown(document)


def test_users_text_stays_text_in_every_table():
    document = hostile()
    span = document.entities[0].mentions[0].head
    candidate = Candidate(
        antecedent=span, position=0, attributes=(), probability=1.0, factors=(), ruled_out_by=None
    )
    candidates = (candidate, replace(candidate, ruled_out_by="agreement"))
    explanation = Explanation(pronoun=span, antecedent=span, candidates=candidates)
    output = shown(replace(document, explanations=(explanation,)))
    # The id; the entity's name, type and mention; the relation's head and three labels; and the explanation's
    # pronoun, antecedent and two candidates.
    assert output.count(HOSTILE.replace("\x1b", r"\x1b").replace("\u202e", r"\u202e")) == 12
    assert output.replace("\n", "").isprintable()


@pytest.mark.parametrize(
    "control", "\0\a\b\x1b\x7f\x9b\u061c\u200e\u200f\u202a\u202e\u2066\u2069\ud800", ids=ascii
)
def test_controls_are_written_out(control):
    assert printable(f"é{control}\r\nb") == f"é{ascii(control)[1:-1]} b"
