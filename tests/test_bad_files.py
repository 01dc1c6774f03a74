"""Documents that are cut off, too long, locked or of another kind."""

import pytest

from tests.user_files import (
    LINES,
    STORY,
    column,
    docx,
    epub,
    mail,
    pairs,
    paragraph,
    pdf,
    vtt,
    xlsx,
    zipped,
)


def whole_files(text):
    return {
        "docx": docx(paragraph(text)),
        "epub": epub(one=f"<p>{text}</p>"),
        "pdf": pdf(column([text])),
        "rtf": rf"{{\rtf1 {text}\par}}".encode(),
        "eml": mail(text, attachment="deed.pdf"),
        "xlsx": xlsx(one=[["text"], [text]]),
        "html": f"<p>{text}</p>".encode(),
        "vtt": vtt(text).encode(),
    }


@pytest.mark.parametrize("suffix", ["docx", "epub", "pdf", "rtf", "eml", "xlsx"])
def test_a_file_that_is_cut_off_is_refused(suffix):
    content = whole_files(STORY)[suffix]
    [message] = pairs(f"a.{suffix}", content[: len(content) * 4 // 5])
    assert "cut off" in message


@pytest.mark.parametrize("suffix", ["docx", "epub", "pdf", "rtf", "eml", "html", "vtt"])
def test_too_much_text_is_refused(suffix):
    [message] = pairs(f"a.{suffix}", whole_files(STORY)[suffix], limit=50)
    assert "over the limit of 50 characters" in message


OLE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(600)
DRM = {"META-INF/encryption.xml": '<a><CipherReference URI="book/one.xhtml"/></a>'}
BAD_FILES = [
    ("a.pdf", lambda: pdf(column(LINES), encrypt="secret"), "needs a password"),
    ("a.pdf", lambda: pdf([]), "no text layer; if it is a scan"),
    ("a.docx", lambda: OLE, "needs a password"),
    ("a.xlsx", lambda: OLE, "needs a password"),
    ("a.epub", lambda: epub(DRM, one="x"), "is encrypted"),
    ("a.eml", lambda: mail("-----BEGIN PGP MESSAGE-----\n\nabc"), "is encrypted"),
    ("a.docx", lambda: zipped({"a.txt": "Ida"}), "not a Word document"),
    ("a.docx", lambda: docx(paragraph("&a;"), '<!DOCTYPE x [<!ENTITY a "b">]>'), "defines XML entities"),
    ("a.xhtml", lambda: '<!DOCTYPE x [<!ENTITY a "b">]><p>&a;</p>', "defines XML entities"),
    ("a.docx", lambda: docx("<w:p/>" * 600_000), "tags; split it"),
    ("a.docx", lambda: docx("<w:p>" * 9000 + "</w:p>" * 9000), "damaged"),
    ("a.html", lambda: "<div>" * 9000 + STORY, "nested too deep"),
    ("a.xlsx", lambda: zipped({"xl/sharedStrings.xml": " " * (20 << 20)}), "over the limit"),
    ("a.epub", lambda: epub(one=" " * (20 << 20)), "over the limit"),
    ("a.vtt", lambda: STORY, "not WebVTT or SRT"),
]


@pytest.mark.parametrize(
    ("name", "make", "cause"), BAD_FILES, ids=[f"{name} {cause}" for name, _, cause in BAD_FILES]
)
def test_a_bad_file_gets_one_line_with_its_cause(name, make, cause):
    [message] = pairs(name, make())
    assert message.startswith(f"{name}: ")
    assert cause in message
    assert "\n" not in message
