"""Users' files of each format, built in memory, and what the readers make of them."""

import io
import zipfile
from contextlib import chdir
from email.message import EmailMessage
from pathlib import Path
from tempfile import TemporaryDirectory

from relatum._io.texts import ReadOptions, Text, read_texts

_WORD = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
_PREFIXES = (
    f'xmlns:w="{_WORD}" xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006" '
    'xmlns:m="http://schemas.openxmlformats.org/officeDocument/2006/math"'
)

STORY = "Ida Marsh has run the mill at Wick since the flood, and she employs most of the village there."
STAFF = [("row", "Name\tEmployer"), ("row", "Bo Lind\tNorvik")]
LINES = [
    "The mill at Wick had a good year, and the valley has a self-",
    "taught and hard-won pride in it. Its owner is Ida Hender-",
    "son, who bought it from the family of Bo Lind in a hard-",
    "won auction, and who then spent a decade working for",
    "Norvik Steel.",
]


def read(name, content, limit=10_000, **options):
    with TemporaryDirectory() as folder, chdir(folder):
        Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return [item for item, _ in read_texts(Path(name), ReadOptions(limit, **options))]


def pairs(*arguments, **keywords):
    """Each text with its id, and each error's message."""
    items = read(*arguments, **keywords)
    return [(item.id, item.text) if isinstance(item, Text) else str(item) for item in items]


def blocks(*arguments, **keywords):
    """Each block of a file's one document, as its speaker or else its kind, and its text."""
    [item] = read(*arguments, **keywords)
    assert isinstance(item, Text), item
    return [(each.speaker or each.kind, item.text.text[slice(*each.span)]) for each in item.text.blocks]


def zipped(members):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return stream.getvalue()


def docx(body, prologue="", **other_parts):
    parts = {"document": f"<w:body>{body}</w:body>", **other_parts}
    return zipped(
        {
            f"word/{name}.xml": f"{prologue}<w:{name} {_PREFIXES}>{xml}</w:{name}>"
            for name, xml in parts.items()
        }
    )


def text_run(text, format=""):
    return f"<w:r><w:rPr>{format}</w:rPr><w:t>{text}</w:t></w:r>"


def paragraph(*pieces, format=""):
    runs = (piece if piece.startswith("<") else text_run(piece) for piece in pieces)
    return f"<w:p><w:pPr>{format}</w:pPr>{''.join(runs)}</w:p>"


def word_table(*rows):
    cells = ("".join(f"<w:tc>{paragraph(cell)}</w:tc>" for cell in row) for row in rows)
    return "<w:tbl>" + "".join(f"<w:tr>{row}</w:tr>" for row in cells) + "</w:tbl>"


def column(lines, left=60, top=100, size=10):
    """Lines one below another, as (left, top, size, text)."""
    return [(left, top + 1.2 * size * number, size, line) for number, line in enumerate(lines)]


def pdf(*pages, turned=False, **options):
    """What follows a "^" in a line is raised, up to the next space."""
    from reportlab.pdfgen.canvas import Canvas

    canvas = Canvas(stream := io.BytesIO(), (800, 800), **options)
    for page in pages:
        if turned:
            canvas.transform(0, 1, -1, 0, 800, 0)
        for left, top, size, line in page:
            before, _, raised = line.partition("^")
            mark, space, after = raised.partition(" ")
            text = canvas.beginText(left, 800 - top)
            for piece, scale, rise in ((before, 1, 0), (mark, 0.6, size / 3), (space + after, 1, 0)):
                text.setFont("Helvetica", size * scale)
                text.setRise(rise)
                text.textOut(piece)
            canvas.drawText(text)
        canvas.showPage()
    canvas.save()
    return stream.getvalue()


def xlsx(**sheets):
    from openpyxl import Workbook

    book = Workbook(write_only=True)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        sheet.sheet_state = "hidden" if title == "hidden" else "visible"
        for row in rows:
            sheet.append(row)
    book.save(stream := io.BytesIO())
    return stream.getvalue()


def epub(other_members=(), **chapters):
    items = "".join(
        f'<item id="{name}" href="{name}.xhtml" media-type="application/xhtml+xml"/>'
        for name in sorted(chapters)
    )
    spine = "".join(f'<itemref idref="{name}"/>' for name in chapters)
    page = '<?xml version="1.0" encoding="utf-8"?><html><head><title/></head><body>{}</body></html>'
    return zipped(
        {
            "META-INF/container.xml": '<container><rootfile full-path="book/a.opf"/></container>',
            "book/a.opf": f"<package><manifest>{items}</manifest><spine>{spine}</spine></package>",
            **{f"book/{name}.xhtml": page.format(body) for name, body in chapters.items()},
            **dict(other_members),
        }
    )


def mail(body, sender="Ida Marsh <ida@example.org>", attachment=None, **content):
    message = EmailMessage()
    message["From"], message["Subject"] = sender, "Café plans"
    message.set_content(body, **content)
    if attachment:
        message.add_attachment(b"x" * 300, "application", "pdf", filename=attachment)
    return message.as_bytes()


def srt(*cues):
    return "".join(
        f"{n}\r\n00:00:0{n},000 --> 00:00:0{n},900\r\n{cue}\r\n\r\n" for n, cue in enumerate(cues, 1)
    )


def vtt(*cues):
    return "WEBVTT\r\n\r\nNOTE Draft\r\n\r\n" + srt(*cues).replace(",", ".")
