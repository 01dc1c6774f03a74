"""Word documents as Word shows them, with tracked changes accepted. Mammoth turns them into HTML."""

import re
from collections.abc import Iterator
from io import BytesIO
from zipfile import ZipFile

import mammoth
from lxml import etree

from relatum._io.texts.archive import Archive, open_archive
from relatum._io.texts.markup import Element, anchor_note, blocks_of, parse_html
from relatum._io.texts.source import Item, Source
from relatum._io.texts.visibility import show_superscripts

_TEXT_PART = re.compile(r"word/(?:document\d*|footnotes|endnotes)\.xml")
_OTHER_PART = re.compile(r"\[Content_Types\]\.xml|(?:word/)?_rels/.*\.rels|word/numbering\.xml")
_MARGIN_PART = re.compile(r"word/(header|footer|comment)s?\d*\.xml")
_STYLES = "word/styles.xml"
_UNREAD_FOLDERS = {
    "media": "pictures",
    "charts": "charts",
    "diagrams": "diagrams",
    "embeddings": "embedded files",
}
_STYLE_MAP = "p[style-name='Title'] => h1:fresh\np[style-name='Subtitle'] => h2:fresh"
_DROPPED = "dropped"
_OFF = ("0", "false", "off")


def read_docx(source: Source) -> Iterator[Item]:
    with open_archive(source, "a Word document") as archive:
        unread = _unread_parts(archive)
        result = mammoth.convert_to_html(
            _prepared(source, archive, unread), style_map=_STYLE_MAP, include_embedded_style_map=False
        )
    for message in result.messages:
        if ignored := re.search(r"was ignored: (.*)", message.message):
            unread.add(ignored[1])
    page = parse_html(source, result.value)
    notes = {f"#{item.get('id')}": item for item in page.xpath("//li[@id]")}
    for link in page.xpath("//a[contains(@href, 'note-ref-')]"):  # leads back from a note
        link.drop_tree()
    for link in page.xpath("//a[contains(@id, 'note-ref-')]"):
        if (note := notes.pop(link.get("href"), None)) is not None:
            anchor_note(link, note)
    show_superscripts(page)
    document = source.document(blocks_of(page, preformatted=True))
    if unread:
        source.warn(f"not read: {', '.join(sorted(unread))}")
    yield document


def _unread_parts(archive: Archive) -> set[str]:
    unread = set()
    for name in archive.file.namelist():
        if (margin := _MARGIN_PART.fullmatch(name)) and archive.xml(name).find(".//{*}t") is not None:
            unread.add(f"{margin[1]}s")
        unread |= {what for folder, what in _UNREAD_FOLDERS.items() if name.startswith(f"word/{folder}/")}
    return unread


def _prepared(source: Source, archive: Archive, unread: set[str]) -> BytesIO:
    """A copy without what Word hides, and without the formatting that would cost mammoth most of its time."""
    copy, names, length = BytesIO(), archive.file.namelist(), 0
    with ZipFile(copy, "w") as file:
        hidden_styles: set[str] = set()
        if _STYLES in names:
            styles = archive.xml(_STYLES)
            hidden_styles = {_attribute(each, "styleId") for each in styles if _is_hidden(each, set())}
            etree.strip_elements(styles, "{*}latentStyles", "{*}pPr", "{*}rPr", "{*}tblPr", "{*}tblStylePr")
            file.writestr(_STYLES, etree.tostring(styles))
        for name in names:
            if _TEXT_PART.fullmatch(name):
                part = archive.xml(name)
                _drop_blanks(part)
                _simplify_runs(part, hidden_styles, unread)
                _simplify_objects(part)
                length += sum(len(text.text or "") for text in part.iter("{*}t"))
                if length > source.options.max_characters:
                    raise source.too_long()
                file.writestr(name, etree.tostring(part))
            elif _OTHER_PART.fullmatch(name):
                file.writestr(name, etree.tostring(archive.xml(name)))
    return copy


def _drop_blanks(part: Element) -> None:
    """Of several blank runs, paragraphs or rows the first stays, since it may part or end something."""
    word = _namespace(part)
    for name in ("tr", "p", "r"):
        last_blank = None
        for element in part.iter(word + name):
            if _is_blank(element, name):
                if last_blank is not None and element.getprevious() is last_blank:
                    element.tag = _DROPPED
                last_blank = element
        etree.strip_elements(part, _DROPPED)


def _is_blank(element: Element, kind: str) -> bool:
    """Whether it adds nothing to a row, paragraph or run, whichever `kind` names."""
    name = str(element.tag).rpartition("}")[2]
    if name in ("tr", "tc", "p", "r"):
        return all(_is_blank(child, kind) for child in element)
    if name.endswith("Pr"):  # formatting, which may mark the paragraph's end as deleted
        return element.find("{*}rPr/{*}del") is None
    return not element.text if name == "t" else name in ("br", "tab") and kind != "r"


def _simplify_runs(part: Element, hidden_styles: set[str], unread: set[str]) -> None:
    for run in list(part.iter("{*}r")):
        inherited = next(run.iterancestors("{*}p"), run).find("{*}pPr/{*}pStyle") if hidden_styles else None
        if _is_hidden(run, hidden_styles, inherited):
            if run.find("{*}t") is not None:
                unread.add("hidden text")
            run.clear()
        elif (format := run.find("{*}rPr")) is not None:
            if _attribute(format.find("{*}rFonts"), "ascii") == "Symbol":
                _mark_symbols(run)
            format[:] = format.findall("{*}vertAlign")


def _is_hidden(owner: Element, hidden_styles: set[str], paragraph_style: Element = None) -> bool:
    if (switch := owner.find("{*}rPr/{*}vanish")) is not None:
        return _attribute(switch, "val") not in _OFF
    styles = (owner.find("{*}rPr/{*}rStyle"), paragraph_style) if hidden_styles else ()
    return any(_attribute(style, "val") in hidden_styles for style in styles)


def _mark_symbols(run: Element) -> None:
    """In the Symbol font, "m" is μ. Mammoth knows that only of a character that is marked as a symbol."""
    for text in run.findall("{*}t"):
        word = _namespace(text)
        for character in text.text or "":
            marks = {f"{word}font": "Symbol", f"{word}char": f"{ord(character):04X}"}
            text.addprevious(etree.Element(f"{word}sym", marks))
        text.text = None


def _simplify_objects(part: Element) -> None:
    """Text boxes, fields and equations become what mammoth reads. Pictures go."""
    word = _namespace(part)
    for choice in part.findall(".//{*}Choice"):
        if choice.find(".//{*}txbxContent") is not None:
            choice.tag = f"{_namespace(choice)}Fallback"
            choice.getparent()[:] = [choice]
    for drawing in list(part.iter(f"{word}drawing", f"{word}pict", f"{word}object")):
        drawing.tag = f"{word}pict"
        drawing[:] = drawing.findall(".//{*}txbxContent")
    for equation in list(part.iter("{*}oMath")):
        text = " ".join(each.text or "" for each in equation.iter("{*}t"))
        equation.clear()
        equation.tag = f"{word}r"
        etree.SubElement(equation, f"{word}t").text = text
    for element in part.iter(f"{word}cr", f"{word}ptab"):
        element.tag = f"{word}br" if element.tag == f"{word}cr" else f"{word}tab"
    etree.strip_tags(part, "{*}oMathPara", "{*}fldSimple", "{*}dir", "{*}bdo", "{*}ruby", "{*}rubyBase")
    unshown = (
        "oMathParaPr",
        "rt",
        "rubyPr",
        "smartTagPr",
        "tblPrEx",
        "permStart",
        "permEnd",
        "bookmarkStart",
    )
    etree.strip_elements(part, *(f"{{*}}{name}" for name in unshown))


def _namespace(element: Element) -> str:
    """Word has two: the usual one, and that of "Strict" documents."""
    return f"{{{etree.QName(element).namespace}}}"


def _attribute(element: Element, name: str) -> str:
    return "" if element is None else str(element.get(_namespace(element) + name, ""))
