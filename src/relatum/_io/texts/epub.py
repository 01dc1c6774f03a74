"""EPUB books: the chapters in reading order, with notes at their anchors."""

import posixpath
from collections.abc import Iterator
from itertools import chain
from urllib.parse import unquote

from relatum._io.texts.archive import Archive, open_archive
from relatum._io.texts.markup import Element, anchor_note, blocks_of, decode_html, parse_html
from relatum._io.texts.source import Item, Source
from relatum._io.texts.visibility import show_superscripts

_ENCRYPTION = "META-INF/encryption.xml"


def read_epub(source: Source) -> Iterator[Item]:
    with open_archive(source, "an EPUB book") as archive:
        names = _chapters(archive)
        if _ENCRYPTION in archive.file.namelist():  # often only for fonts
            locked = archive.xml(_ENCRYPTION).iter("{*}CipherReference")
            if any(unquote(each.get("URI", "")) in names for each in locked):
                raise source.error("is encrypted (DRM); only an unprotected copy can be read")
        chapters = {name: parse_html(source, decode_html(source, archive.read(name))) for name in names}
    _anchor_notes(chapters)
    for page in chapters.values():
        show_superscripts(page)
    yield source.document(chain.from_iterable(map(blocks_of, chapters.values())))


def _chapters(archive: Archive) -> list[str]:
    """The spine, without the table of contents and without pages that are pictures."""
    path = archive.xml("META-INF/container.xml").findall(".//{*}rootfile")[0].attrib["full-path"]
    package = archive.xml(path)
    items = {item.get("id"): item for item in package.iter("{*}item")}
    return [
        _resolved(path, item.attrib["href"])
        for item in (items[reference.get("idref")] for reference in package.iter("{*}itemref"))
        if "html" in item.get("media-type", "html") and "nav" not in item.get("properties", "").split()
    ]


def _anchor_notes(chapters: dict[str, Element]) -> None:
    targets = {
        (name, each.get("id")): each for name, page in chapters.items() for each in page.xpath("//*[@id]")
    }
    for name, page in chapters.items():
        for link in page.xpath("//a[@*[name() = 'epub:type' or name() = 'role'][contains(., 'noteref')]]"):
            file, _, identifier = link.get("href", "").partition("#")
            note = targets.pop((_resolved(name, file) if file else name, identifier), None)
            if note is not None and note.getparent() is not None:
                anchor_note(link, note)


def _resolved(base: str, link: str) -> str:
    return posixpath.normpath(posixpath.join(posixpath.dirname(base), unquote(link)))
