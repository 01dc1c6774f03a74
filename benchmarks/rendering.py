"""A text's paragraphs as the files that users have."""

import io
import re
import textwrap
from collections.abc import Callable, Sequence
from email.message import EmailMessage
from html import escape
from itertools import count
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

Paragraphs = Sequence[str]

_SITE = "Norvik Herald"
_SECTIONS = "Home World Business Sport Culture Travel Opinion Weather".split()
_WORD = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"


def clean(paragraphs: Paragraphs) -> bytes:
    return "\n\n".join(paragraphs).encode()


def wrapped(paragraphs: Paragraphs) -> bytes:
    return clean(
        [textwrap.fill(each, 72, break_long_words=False, break_on_hyphens=False) for each in paragraphs]
    )


def cited(paragraphs: Paragraphs) -> bytes:
    """One or two marks after each full stop, as Wikipedia has them."""
    numbers = count(1)

    def marks(_: re.Match[str]) -> str:
        number = next(numbers) % 90 + 1
        return f".[{number}]" if number % 3 else f".[{number}][{number + 1}]"

    return clean([re.sub(r"(?<=[a-z]{3})\.(?= [A-Z]|$)", marks, each) for each in paragraphs])


def web_page(paragraphs: Paragraphs) -> bytes:
    """With menus, a notice on cookies, links to other stories, hidden text and a footer."""
    menu = "".join(f'<li><a href="/{name}">{name}</a></li>' for name in _SECTIONS)
    related = "".join(
        f'<li><a href="/{n}">Ida Marsh wins her race number {n} in Wick</a></li>' for n in range(6)
    )
    return f"""<!DOCTYPE html><html><head><meta charset="utf-8"><title>{_SITE}</title></head><body>
        <header><a href="/">{_SITE}</a><ul class="menu">{menu}</ul></header>
        <div class="cookie-banner"><p>We and our partners use cookies. You can change your settings.</p></div>
        <div class="page"><div class="story-body">{_elements(paragraphs)}
        <p style="display: none">Bo Lind has not yet checked this story.</p></div>
        <div class="sidebar"><h3>Most read</h3><ul>{related}</ul></div></div>
        <footer><ul>{menu}</ul><p>Copyright {_SITE} Ltd. All rights reserved.</p></footer>
        </body></html>""".encode()


def docx(paragraphs: Paragraphs) -> bytes:
    """A formatted run for every ten words, a page header and a hidden remark."""
    font = '<w:rFonts w:ascii="Calibri"/><w:sz w:val="22"/><w:lang w:val="en-GB"/>'

    def paragraph(text: str, format: str = font) -> str:
        runs = (
            f'<w:r><w:rPr>{format}</w:rPr><w:t xml:space="preserve">{escape(piece)}</w:t></w:r>'
            for piece in re.findall(r"(?:\S+\s*){1,10}", text)
        )
        return f"<w:p>{''.join(runs)}</w:p>"

    body = "".join(map(paragraph, paragraphs)) + paragraph("Bo Lind must check this.", "<w:vanish/>")
    return _zipped(
        {
            "word/document.xml": f'<w:document xmlns:w="{_WORD}"><w:body>{body}</w:body></w:document>',
            "word/header1.xml": f'<w:hdr xmlns:w="{_WORD}">{paragraph(_SITE)}</w:hdr>',
        }
    )


def pdf(paragraphs: Paragraphs) -> bytes:
    """Two justified and hyphenated columns on small pages, with a running header and page numbers."""
    import matplotlib
    from reportlab.lib.enums import TA_JUSTIFY
    from reportlab.lib.styles import ParagraphStyle
    from reportlab.pdfbase import pdfmetrics, ttfonts
    from reportlab.platypus import BaseDocTemplate, Frame, PageTemplate, Paragraph

    def margins(canvas: Any, document: Any) -> None:
        canvas.setFont("Serif", 10)
        canvas.drawString(46, 370, f"{_SITE} Annual Review")
        canvas.drawCentredString(300, 20, str(document.page))

    pdfmetrics.registerFont(
        ttfonts.TTFont("Serif", Path(matplotlib.get_data_path(), "fonts/ttf/DejaVuSerif.ttf"))
    )
    style = ParagraphStyle(
        "body", fontName="Serif", alignment=TA_JUSTIFY, firstLineIndent=12, hyphenationMinWordLength=5
    )
    template = PageTemplate(frames=[Frame(left, 40, 255, 315) for left in (40, 305)], onPage=margins)
    document = BaseDocTemplate(stream := io.BytesIO(), pagesize=(600, 400), pageTemplates=[template])
    syllable = re.compile(r"(?<=\w\w[aeiou])(?=[b-df-hj-np-tv-z][aeiou][a-z]{2})")
    document.build([Paragraph(escape(syllable.sub("\xad", each), quote=False), style) for each in paragraphs])
    return stream.getvalue()


def epub(paragraphs: Paragraphs) -> bytes:
    package = '<package><manifest><item id="a" href="a.xhtml"/></manifest><itemref idref="a"/></package>'
    return _zipped(
        {
            "META-INF/container.xml": '<container><rootfile full-path="a.opf"/></container>',
            "a.opf": package,
            "a.xhtml": f"<html><body>{_elements(paragraphs)}</body></html>",
        }
    )


def rtf(paragraphs: Paragraphs) -> bytes:
    escaped = (re.sub(r"[^ -\[\]-z]", lambda found: f"\\u{ord(found[0])}?", each) for each in paragraphs)
    return ("{\\rtf1\\ansi " + "\\par\n".join(escaped) + "}").encode()


def mail(paragraphs: Paragraphs) -> bytes:
    message = EmailMessage()
    message["From"], message["Subject"] = "Ida Marsh <ida@example.org>", _SITE
    message.set_content(clean(paragraphs).decode(), cte="quoted-printable")
    return message.as_bytes()


def subtitles(paragraphs: Paragraphs) -> bytes:
    cues = (f"00:01.000 --> 00:02.000\n{escape(line)}" for line in textwrap.wrap(" ".join(paragraphs), 70))
    return clean(["WEBVTT", *cues])


def table(paragraphs: Paragraphs) -> bytes:
    rows = (f'{number},"{each.replace(chr(34), 2 * chr(34))}"\n' for number, each in enumerate(paragraphs))
    return ("id,text\n" + "".join(rows)).encode()


def workbook(paragraphs: Paragraphs) -> bytes:
    from openpyxl import Workbook

    book = Workbook()
    for row in [("id", "text"), *enumerate(paragraphs)]:
        book.active.append(row)
    book.save(stream := io.BytesIO())
    return stream.getvalue()


def _elements(paragraphs: Paragraphs) -> str:
    return "\n".join(f"<p>{escape(each)}</p>" for each in paragraphs)


def _zipped(members: dict[str, str]) -> bytes:
    with ZipFile(stream := io.BytesIO(), "w", ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return stream.getvalue()


RENDERINGS: dict[str, Callable[[Paragraphs], bytes]] = {
    "clean.txt": clean,
    "wrapped.txt": wrapped,
    "cited.txt": cited,
    "page.html": web_page,
    "word.docx": docx,
    "columns.pdf": pdf,
    "book.epub": epub,
    "note.rtf": rtf,
    "mail.eml": mail,
    "cues.vtt": subtitles,
    "table.csv": table,
    "table.xlsx": workbook,
}
"""By the name of the file."""
