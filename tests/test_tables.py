import io
import re
from dataclasses import replace

import pytest
from rich.console import Console

from relatum import Candidate, Explanation
from relatum._views.tables import document_tables, printable
from tests.documents import HOSTILE, hostile, marked
from tests.fact_documents import deals


def shown(document, **options):
    stream = io.StringIO()
    Console(file=stream, width=2000).print(*document_tables(document, **options), sep="\n")
    return stream.getvalue()


def fact_rows(document, **options):
    lines = shown(document, **options).partition("Confidence")[2].splitlines()[2:]
    return [re.split(" {2,}", line.strip()) for line in lines if line.strip()]


def test_the_table_shows_what_holds_or_held_and_counts_the_rest():
    assert fact_rows(deals()) == [
        ["Orbell", "acquired", "Talmer", "time: 2019; amount: $4m; from: Norvik", "0.94"],
        ["Mara Quell", "former: leads", "Orbell", "0.80"],
        ["Mara Quell", "resign", "time: May", "0.90"],
        ["Facts that are possible, denied or about unnamed things: 3. --all-facts shows them."],
    ]
    assert shown(marked("{0:Ana} ran.")).endswith("No facts.\n")


def test_all_facts_are_shown_with_their_status_and_source():
    assert fact_rows(deals(), all_facts=True)[3:] == [
        ["Orbell", "possible: acquired", "Norvik", "according to: Ivo Marsh", "0.70"],
        ["Norvik", "denied: sued", "Orbell", "0.60"],
        ["Talmer", "owns", "a barge", "0.90"],
    ]


def test_users_text_stays_text_in_every_table():
    document = hostile()
    span = document.entities[0].mentions[0].head
    candidate = Candidate(
        antecedent=span, position=0, attributes=(), probability=1.0, factors=(), ruled_out_by=None
    )
    candidates = (candidate, replace(candidate, ruled_out_by="agreement"))
    explanation = Explanation(pronoun=span, antecedent=span, candidates=candidates)
    output = shown(replace(document, explanations=(explanation,)))
    # The id; the entity's name, type and mention; the fact's subject, three labels, qualifier's role and
    # text, and source; and the explanation's pronoun, antecedent and two candidates.
    assert output.count(HOSTILE.replace("\x1b", r"\x1b").replace("\u202e", r"\u202e")) == 15
    assert output.replace("\n", "").isprintable()


@pytest.mark.parametrize(
    "control", "\0\a\b\x1b\x7f\x9b\u061c\u200e\u200f\u202a\u202e\u2066\u2069\ud800", ids=ascii
)
def test_controls_are_written_out(control):
    assert printable(f"é{control}\r\nb") == f"é{ascii(control)[1:-1]} b"
