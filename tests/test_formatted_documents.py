"""Reading web pages, DOCX, RTF and EPUB, with no model."""

import mammoth
import pytest

from tests.user_files import (
    STAFF,
    STORY,
    blocks,
    docx,
    epub,
    paragraph,
    text_run,
    word_table,
)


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


def test_blank_paragraphs_and_rows_never_reach_mammoth(monkeypatch):
    seen, convert = [], mammoth.convert_to_html
    monkeypatch.setattr(mammoth, "convert_to_html", lambda f, **how: seen.append(f) or convert(f, **how))
    joined = paragraph("Ida left.", format="<w:rPr><w:del/></w:rPr>")
    blank = paragraph("<w:r><w:br/></w:r>", "")
    body = joined + blank * 1000 + word_table(*[("", "")] * 1000) + paragraph("Bo stayed.")
    assert [text for _, text in blocks("a.docx", docx(body))] == ["Ida left.", "Bo stayed."]
    assert len(seen[0].getvalue()) < 2000


@pytest.mark.parametrize(
    "menu", ["<nav>Home</nav>", '<ul class="top"><li><a href="/">Home</a><li><a href="/a">Sport</a></ul>']
)
def test_a_short_page_keeps_its_paragraphs_and_loses_its_menu(menu):
    page = f"{menu}<main><h1>Team</h1><p>Ida runs it.<ul><li>Ida Marsh<li>Bo Lind</ul></main><footer>Talmer"
    assert [text for _, text in blocks("a.html", page)] == ["Team", "Ida runs it.", "Ida Marsh", "Bo Lind"]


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
