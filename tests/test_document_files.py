"""The readers of formatted documents, with no model."""

import mammoth
import pytest

from tests.user_files import (
    blocks,
    column,
    docx,
    epub,
    mail,
    pairs,
    paragraph,
    pdf,
    read,
    text_run,
    word_table,
    xlsx,
    zipped,
)

STORY = "Ida Marsh has run the mill at Wick since the flood, and she employs most of the village there."
STAFF = [("row", "Name\tEmployer"), ("row", "Bo Lind\tNorvik")]


def test_a_web_page_gives_its_article_or_all_that_shows():
    page = f"""<html><body><nav><a href="/">Home</a> <a href="/a">Sport</a></nav>
        <article><h1>Mills</h1><p>{STORY}<sup><a href="#n1">[1]</a></sup></p>
        <p>In May, <b>{STORY}</b> {STORY}</p>
        <table><tr><th>Name<th>Employer<tr><td>Bo Lind<td>Norvik</table></article>
        <footer>Copyright Talmer Press</footer></body></html>"""
    article = [("heading", "Mills"), ("paragraph", STORY), ("paragraph", f"In May, {STORY} {STORY}"), *STAFF]
    assert blocks("a.html", page) == article
    whole = [("paragraph", "Home Sport"), *article, ("paragraph", "Copyright Talmer Press")]
    assert blocks("a.html", page, whole_page=True) == whole


@pytest.mark.parametrize("whole_page", [False, True])
def test_hidden_text_in_a_page_is_not_read(whole_page):
    page = f"""<title>Tab</title><style>.gone, #out {{ display: none }}
        @media print {{ .web {{ display: none }} }}
        </style><p class="web">{STORY}<span style="DISPLAY: none">One.</span>
        <script>"<p>"</script><!-- Two. -->
        <p hidden>Three.<p class="a gone">Four.<p id="out">Five."""
    assert blocks("a.html", page, whole_page=whole_page) == [("paragraph", STORY)]


@pytest.mark.parametrize("encoding", ["iso-8859-2", "utf-16"])
def test_html_is_laid_out_as_in_a_browser(encoding):
    page = """<meta charset="iso-8859-2"><h1>The city of Łódź</h1>
        <p>Ana <b> Ru</b>iz\n &amp; Bo<br> left 10<sup>3</sup>
        <ul><li>One<li><p>Two</ul><pre>a\n b</pre>
        <p><span class="a">Bo Lind</span><span class="b">Editor</span>
        <table><tr><td>Firm<td colspan=2>Staff<tr><td rowspan=2>Norvik<td>Bo<td>Cy<tr><td>Di<td>Ed</table>"""
    assert blocks("a.html", page.encode(encoding), whole_page=True) == [
        ("heading", "The city of Łódź"),
        ("paragraph", "Ana Ruiz & Bo\nleft 10³"),
        ("item", "One"),
        ("item", "Two"),
        ("paragraph", "a\n b"),
        ("paragraph", "Bo Lind\nEditor"),
        ("row", "Firm\tStaff\t"),
        ("row", "Norvik\tBo\tCy"),
        ("row", "Norvik\tDi\tEd"),
    ]


BOX = f"<w:txbxContent>{paragraph('Box.')}</w:txbxContent>"


@pytest.mark.parametrize(
    ("body", "texts"),
    [
        (
            paragraph(
                "Ida ",
                "<w:del><w:r><w:delText>came</w:delText></w:r></w:del>",
                f"<w:ins>{text_run('left')}</w:ins>",
            ),
            ["Ida left"],
        ),
        (
            paragraph("Ida owns ", format="<w:rPr><w:del/></w:rPr>") + paragraph("the mill."),
            ["Ida owns the mill."],
        ),
        (paragraph("Add 2 ", '<w:r><w:sym w:font="Symbol" w:char="F06D"/></w:r>', "l."), ["Add 2 µl."]),
        (paragraph("The ", text_run("b", '<w:rFonts w:ascii="Symbol"/>'), " form."), ["The β form."]),
        (
            paragraph(
                "In ",
                f"<w:fldSimple>{text_run('May')}</w:fldSimple>",
                ", ",
                "<m:oMath><m:r><m:t>x=1</m:t></m:r></m:oMath>",
            ),
            ["In May, x=1"],
        ),
        *(
            (
                paragraph(
                    "Ida owns ",
                    f"<w:r><mc:AlternateContent><mc:Choice><w:drawing>{BOX}</w:drawing></mc:Choice>"
                    f"<mc:Fallback>{fallback}</mc:Fallback></mc:AlternateContent></w:r>",
                    "the mill.",
                ),
                ["Ida owns the mill.", "Box."],
            )
            for fallback in ("", f"<w:pict>{BOX}</w:pict>")
        ),
    ],
    ids=["changes", "deleted mark", "symbol", "symbol font", "fields", "box", "box twice"],
)
def test_docx_gives_what_word_shows(body, texts, caplog):
    assert [text.replace("μ", "µ") for _, text in blocks("a.docx", docx(body))] == texts
    assert not caplog.text


def test_docx_has_headings_tables_and_notes_at_their_anchors():
    first, second = (f'<w:r><w:footnoteReference w:id="{number}"/></w:r>' for number in (2, 3))
    body = paragraph("Mills", format='<w:pStyle w:val="Heading1"/>')
    body += paragraph("Ida owns it.", first, " Bo", second, " came later.")
    body += word_table(["Name", "Employer"], ["Bo Lind", "Norvik"])
    notes = "".join(
        f'<w:footnote w:id="{number}">{paragraph(text)}</w:footnote>'
        for number, text in ((2, "She paid."), (3, "A cook."))
    )
    assert blocks("a.docx", docx(body, footnotes=notes)) == [
        ("heading", "Mills"),
        ("paragraph", "Ida owns it."),
        ("note", "She paid."),
        ("paragraph", "Bo came later."),
        ("note", "A cook."),
        *STAFF,
    ]


def test_what_a_docx_hides_is_named_and_not_read(caplog):
    styles = '<w:style w:type="character" w:styleId="Secret"><w:rPr><w:vanish/></w:rPr></w:style>'
    hidden = text_run("One", "<w:vanish/>"), text_run("Two", '<w:rStyle w:val="Secret"/>')
    body = paragraph(*hidden, text_run("Ida left.", '<w:vanish w:val="0"/>'), "<w:strange/>")
    assert blocks("a.docx", docx(body, styles=styles, header1=paragraph("Draft"))) == [
        ("paragraph", "Ida left.")
    ]
    assert "not read: headers, hidden text, w:strange" in caplog.text


LINES = [
    "The mill at Wick had a good year, and the valley has a self-",
    "taught and hard-won pride in it. Its owner is Ida Hender-",
    "son, who bought it from the family of Bo Lind in a hard-",
    "won auction, and who then spent a decade working for",
    "Norvik Steel.",
]
JOINED = (
    "The mill at Wick had a good year, and the valley has a self-taught and hard-won pride in it. "
    "Its owner is Ida Henderson, who bought it from the family of Bo Lind in a hard-won auction, "
    "and who then spent a decade working for Norvik Steel."
)


def margins(number):
    return [(60, 40, 10, f"Wick Mill Report {number}"), (300, 760, 10, f"Page {number} of 2")]


@pytest.mark.parametrize("turned", [False, True])
def test_pdf_joins_lines_and_pages_without_their_margins(turned):
    first = [*margins(1), (60, 80, 16, "Mills"), *column(LINES[:4])]
    second = [*column([LINES[4], "Ida Marsh", "Bo Lind", "• Flour"]), *margins(2)]
    assert blocks("a.pdf", pdf(first, second, turned=turned)) == [
        ("heading", "Mills"),
        *(("paragraph", text) for text in (JOINED, "Ida Marsh", "Bo Lind")),
        ("item", "Flour"),
    ]


@pytest.mark.parametrize("order", [[0, 1, 2, 3], [0, 2, 1, 3]], ids=["by column", "by row"])
def test_pdf_columns_are_read_one_after_the_other(order):
    lines = column(LINES[:2]) + column([LINES[2], f"{LINES[3]} {LINES[4]}"], left=400)
    page = [*(lines[index] for index in order), (60, 60, 16, "Mills")]
    assert blocks("a.pdf", pdf(page)) == [("heading", "Mills"), ("paragraph", JOINED)]


def test_pdf_footnotes_and_tables_do_not_cut_sentences():
    first = [*column(["Ida left.^1 Bo stayed."], top=70), *column(LINES[:4]), (60, 700, 8, "1 She was ill.")]
    cells = [
        (60, 200, 10, "Name"),
        (200, 200, 10, "Employer"),
        (60, 215, 10, "Bo Lind"),
        (200, 215, 10, "Norvik"),
    ]
    assert blocks("a.pdf", pdf(first, column(LINES[4:]) + cells)) == [
        ("paragraph", "Ida left.¹ Bo stayed."),
        ("note", "1 She was ill."),
        ("paragraph", JOINED),
        *STAFF,
    ]


def test_pdf_table_cells_may_wrap_or_be_empty():
    page = [(60, 100, 10, "Name"), (200, 100, 10, "Employer"), (340, 100, 10, "City")]
    page += [
        *column(["Ida", "Marsh"], 60, 120),
        *column(["Norvik Steel", "Company"], 200, 120),
        (340, 120, 10, "Wick"),
    ]
    page += [(60, 150, 10, "Bo Lind"), (340, 150, 10, "Oban"), (60, 170, 10, "Notes")]
    assert blocks("a.pdf", pdf(page)) == [
        ("row", "Name\tEmployer\tCity"),
        ("row", "Ida Marsh\tNorvik Steel Company\tWick"),
        ("row", "Bo Lind\t\tOban"),
        ("paragraph", "Notes"),
    ]


@pytest.mark.parametrize("turned", [False, True])
def test_a_single_page_loses_what_stands_in_its_margins(turned, caplog):
    page = [*margins(1), *column(LINES), (60, 775, 8, "Printed by Talmer")]
    assert blocks("a.pdf", pdf(page, turned=turned)) == [("paragraph", JOINED)]
    assert 'header or footer: "Wick Mill Report 1", "Printed by Talmer"' in caplog.text


@pytest.mark.parametrize(("left", "size"), [(60, 16), (30, 10)], ids=["large", "narrow margins"])
def test_a_single_page_keeps_its_title(left, size):
    assert blocks("a.pdf", pdf([(left, 40, size, "Mills"), *column(LINES, left)]))[0][1] == "Mills"


def test_blank_paragraphs_and_rows_never_reach_mammoth(monkeypatch):
    seen, convert = [], mammoth.convert_to_html
    monkeypatch.setattr(mammoth, "convert_to_html", lambda f, **how: seen.append(f) or convert(f, **how))
    joined = paragraph("Ida left.", format="<w:rPr><w:del/></w:rPr>")
    blank = paragraph("<w:r><w:br/></w:r>", "")
    body = joined + blank * 1000 + word_table(*[("", "")] * 1000) + paragraph("Bo stayed.")
    assert [text for _, text in blocks("a.docx", docx(body))] == ["Ida left.", "Bo stayed."]
    assert len(seen[0].getvalue()) < 2000


def test_a_running_title_may_change_beside_its_page_number():
    titles = enumerate(["Mills", "Ida Marsh", "Rivers"], start=11)
    pages = [
        [(60, 40, 10, f"{title} {number}"), (60, 80, 16, f"Part {number}"), *column(LINES, top=110)]
        for number, title in titles
    ]
    assert [text for _, text in blocks("a.pdf", pdf(*pages))] == [
        "Part 11",
        JOINED,
        "Part 12",
        JOINED,
        "Part 13",
        JOINED,
    ]


@pytest.mark.parametrize(
    "menu", ["<nav>Home</nav>", '<ul class="top"><li><a href="/">Home</a><li><a href="/a">Sport</a></ul>']
)
def test_a_short_page_keeps_its_paragraphs_and_loses_its_menu(menu):
    page = f"{menu}<main><h1>Team</h1><p>Ida runs it.<ul><li>Ida Marsh<li>Bo Lind</ul></main><footer>Talmer"
    assert [text for _, text in blocks("a.html", page)] == ["Team", "Ida runs it.", "Ida Marsh", "Bo Lind"]


def test_a_pdf_with_no_password_to_open_is_read_and_blank_pages_are_counted(caplog):
    from reportlab.lib.pdfencrypt import StandardEncryption

    content = pdf(column(LINES), [], encrypt=StandardEncryption("", "owner"))
    assert blocks("a.pdf", content) == [("paragraph", JOINED)]
    assert "1 of its 2 pages have no text layer" in caplog.text


def test_rtf(caplog):
    content = (
        r"{\rtf1\ansi{\fonttbl\f0 Times;}{\header Draft}Zo\'eb met {\v secretly }\v twice \v0 \u321?ukasz at "
        r'{\field{\*\fldinst{HYPERLINK "https://example.org"}}{\fldrslt Wick}} | Oban.\par '
        r"\trowd Name\cell Employer\cell\row Bo Lind\cell Norvik\cell\row}"
    )
    assert blocks("a.rtf", content) == [("paragraph", "Zoë met Łukasz at Wick | Oban."), *STAFF]
    assert "not read: headers, hidden or deleted text" in caplog.text


def test_epub_follows_its_spine_and_reads_notes_at_their_anchors():
    book = epub(
        start='<h1>Mills</h1><p><a id="p1"/>Zoë left.<a epub:type="noteref" href="end.xhtml#n">1</a></p>',
        end='<p>Bo stayed.</p><aside id="n"><p>She was ill.</p></aside>',
    )
    assert blocks("a.epub", book) == [
        ("heading", "Mills"),
        ("paragraph", "Zoë left."),
        ("note", "She was ill."),
        ("paragraph", "Bo stayed."),
    ]


@pytest.mark.parametrize(
    "content",
    [
        mail(
            "I’m in.\n\nOn 3 May 2024 at 09:14, Bo Lind <bo@example.org>\nwrote:\n> I sell.\n\nGood.",
            cte="quoted-printable",
        ),
        mail(
            "I’m in.\n\nBo Lind wrote:\n\n> I sell.\nGood.",
            '"Marsh, Ida" <ida@example.org>',
            cte="base64",
            charset="cp1252",
        ),
        mail(
            "<p>I’m in.<div>On Fri, May 3, 2024 at 9:14 AM Bo Lind wrote:</div>"
            "<blockquote>I sell.</blockquote>Good.",
            subtype="html",
        ),
    ],
    ids=["wrapped", "short", "html"],
)
def test_each_part_of_a_mail_has_its_writer(content):
    assert blocks("a.eml", content) == [
        ("heading", "Café plans"),
        ("Ida Marsh", "I’m in."),
        ("Bo Lind", "I sell."),
        ("Ida Marsh", "Good."),
    ]


def test_a_forwarded_mail_has_its_own_writer_and_attachments_are_named(caplog):
    body = "See below.\n-----Original Message-----\n"
    body += "From: Lind, Bo [mailto:bo@example.org]\nSent: Friday\n\nI sell.\n\n> I buy."
    assert blocks("a.eml", mail(body, attachment="deed.pdf"))[1:] == [
        ("Ida Marsh", "See below."),
        ("Bo Lind", "I sell."),
        ("turn", "I buy."),
    ]
    assert "attachments are not read: deed.pdf" in caplog.text


def test_a_mailbox_gives_each_mail_and_a_bad_one_spoils_no_other():
    mails = mail("I came.\n\n>From Wick."), b"Nothing\n", mail("I left.", "bo@example.org")
    first, bad, last = read(
        "a.mbox", b"".join(b"From x Fri May  3 09:14:00 2024\n%b\n" % each for each in mails)
    )
    assert (first.id, first.text.text) == ("a.mbox:1", "Café plans\n\nIda Marsh: I came.\n\nFrom Wick.")
    assert str(bad).startswith("a.mbox:2: not a mail")
    assert last.text.text.endswith("bo@example.org: I left.")


def srt(*cues):
    return "".join(
        f"{n}\r\n00:00:0{n},000 --> 00:00:0{n},900\r\n{cue}\r\n\r\n" for n, cue in enumerate(cues, 1)
    )


def vtt(*cues):
    return "WEBVTT\r\n\r\nNOTE Draft\r\n\r\n" + srt(*cues).replace(",", ".")


def test_cues_are_joined_into_turns():
    voices = vtt("<v Ida Marsh>I own the</v>", "<v.loud Ida Marsh><i>mill</i> &amp; inn.\n<v Bo>I know.")
    assert blocks("a.vtt", voices) == [("Ida Marsh", "I own the mill & inn."), ("Bo", "I know.")]
    labels = srt("Ida: I own", "Ida: the\nmill", "mill\nat Wick.", "{\\an8}Bo: I know.\n- So do I.")
    assert [text for _, text in blocks("a.srt", labels)] == [
        "Ida: I own the mill at Wick.",
        "Bo: I know.",
        "So do I.",
    ]


@pytest.mark.parametrize("line_end", [b"\r", b"\r\n", b" \n"])
@pytest.mark.parametrize(
    ("name", "content"),
    [
        (
            "a.mbox",
            (b"From x Fri May  3 09:14:00 2024\n" + mail(f"Zoë: {STORY}", cte="quoted-printable") + b"\n")
            * 2,
        ),
        ("a.srt", srt("Ida owns", "the mill.").encode()),
        ("a.vtt", vtt("Ida owns", "the mill.").encode()),
        ("a.jsonl", b'{"text": "Ida left."}\n{"text": "Bo came."}\n'),
    ],
    ids=["mbox", "srt", "vtt", "jsonl"],
)
def test_line_ends_make_no_difference(name, content, line_end):
    resaved = b"".join(line + (line_end if line else line_end.lstrip(b" ")) for line in content.splitlines())
    assert pairs(name, resaved) == pairs(name, content)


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
