"""Who is who in users' files, from the command line to the record."""

import json
from pathlib import Path

import pytest

from tests.user_files import column, docx, mail, paragraph, pdf, word_table

REFERENCE = '<w:r><w:footnoteReference w:id="2"/></w:r>'
NOTE = f'<w:footnote w:id="2">{paragraph("She lives in Cork.")}</w:footnote>'
PAGES = (
    [
        "The mill had a good year. Its owner is the engineer Ida Hender-",
        "son. The accounts are kept by Bo Lind, who also works at",
    ],
    ["Norvik Steel. Ida Henderson lives in Cork."],
)
FILES = {
    "note.docx": lambda: docx(
        paragraph("Ida Marsh works at Norvik.", REFERENCE) + paragraph("Nora Holm designed the mill."),
        footnotes=NOTE,
    ),
    "table.docx": lambda: docx(
        word_table(["Name", "Employer"], ["Ida Marsh", "Norvik"], ["Bo Lind", "Talmer"])
    ),
    "report.pdf": lambda: pdf(
        *(
            [(60, 40, 10, "Talmer Annual Review"), *column(lines), (300, 760, 10, str(number))]
            for number, lines in enumerate(PAGES, 1)
        )
    ),
    "mail.eml": lambda: mail("I work at Norvik.\n\nBo Lind wrote:\n> I work at Talmer."),
    "call.vtt": lambda: (
        b"WEBVTT\n\n00:01.000 --> 00:02.000\n<v Ida Marsh>I work at Norvik.\n<v Bo Lind>I work at Talmer."
    ),
    "chat.txt": lambda: (
        b"[01/05/2023, 18:02:11] Ida Marsh: I work at Norvik\n"
        b"[01/05/2023, 18:03:40] Bo Lind: ok. I work at Talmer\n"
    ),
    "chat.csv": lambda: b"speaker,text\nIda Marsh,I work at Norvik.\nBo Lind,I work at Talmer.\n",
    "cell.csv": lambda: b"text\n<p>Ida Marsh works at <b>Norvik</b>.</p><p>Bo Lind works at Talmer.</p>\n",
    "page.html": lambda: (
        b"<p>Ida Marsh works at Norvik.<sup>[4]</sup> Bo Lind works at Talmer."
        b'<p style="display:none">Cy works at Orbell.'
    ),
}
EMPLOYERS = {("Ida Marsh", "Norvik"), ("Bo Lind", "Talmer")}
RELATED = {
    "note.docx": {("Ida Marsh", "Norvik"), ("Ida Marsh", "Cork")},
    "report.pdf": {("Bo Lind", "Norvik Steel"), ("Ida Henderson", "Cork")},
}


@pytest.mark.parametrize("name", FILES)
def test_each_person_gets_their_own_employer_and_home(run, tmp_path, name):
    Path(tmp_path, name).write_bytes(FILES[name]())
    status, output, _ = run("extract", tmp_path / name, "--format", "jsonl")
    related = set()
    for record in map(json.loads, output.splitlines()):
        names = {entity["id"]: entity["name"] for entity in record["entities"]}
        related |= {(names[each["head"]], names[each["tail"]]) for each in record["relations"]}
    tails = ("Norvik", "Norvik Steel", "Talmer", "Talmer Annual Review", "Orbell", "Cork")
    assert (status, {pair for pair in related if pair[1] in tails}) == (0, RELATED.get(name, EMPLOYERS))
