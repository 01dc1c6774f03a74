"""Word documents: the body with its tables and text boxes, then the notes, with tracked changes accepted."""

import re
from collections.abc import Iterator
from typing import NoReturn
from xml.parsers import expat
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

from relatum._core.errors import InputError
from relatum._io.texts.paragraphs import Paragraphs, check_depth
from relatum._io.texts.source import Item, Source

_BODY = re.compile(r"word/document\d*\.xml")
_NOTES = ("word/footnotes.xml", "word/endnotes.xml")
# Deleted text, properties (among them tab stops), and second copies of text boxes for older programs.
_UNSEEN = frozenset({"del", "moveFrom", "pPr", "Fallback"})
_CHARACTERS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_BYTES_AT_ONCE = 1 << 22  # older expat scans an unfinished tag again with every block


def read_docx(source: Source) -> Iterator[Item]:
    paragraphs = Paragraphs(source)
    try:
        with ZipFile(source.seekable()) as archive:
            names = archive.namelist()
            if not (body := [name for name in names if _BODY.fullmatch(name)][:1]):
                raise BadZipFile("it has no word/document.xml")
            parts = [archive.getinfo(name) for name in (*body, *_NOTES) if name in names]
            # With these two methods, zipfile never unpacks more than the declared size.
            if any(part.compress_type not in (ZIP_STORED, ZIP_DEFLATED) for part in parts):
                raise BadZipFile("it is compressed in a way that Word does not use")
            if sum(part.file_size for part in parts) > source.options.max_markup_bytes:
                raise source.too_much_markup()
            for part in parts:
                parser = _Part(source, paragraphs).parser()
                with archive.open(part) as stream:
                    while block := stream.read(_BYTES_AT_ONCE):
                        parser.Parse(block)
                parser.Parse(b"", True)
    except InputError:
        raise
    except (BadZipFile, expat.ExpatError, LookupError, RuntimeError, ValueError) as error:
        raise source.error(
            f"not a Word document, or a damaged or password-protected one ({error}); save it again as .docx"
        ) from error
    yield paragraphs.text()


class _Part:
    """Receives the parser's events, so that no tree is built."""

    def __init__(self, source: Source, paragraphs: Paragraphs) -> None:
        self._source, self._paragraphs = source, paragraphs
        self._open: list[str | None] = [""]
        """The names of the open elements, with None for the unseen ones."""

    def parser(self) -> expat.XMLParserType:
        parser = expat.ParserCreate()
        parser.buffer_text = True
        parser.StartDoctypeDeclHandler = self._refuse_definitions
        parser.StartElementHandler = self._start
        parser.EndElementHandler = self._end
        parser.CharacterDataHandler = self._data
        return parser

    def _refuse_definitions(self, *_: object) -> NoReturn:
        raise self._source.error("defines XML entities, which Word never does; save it again as .docx")

    def _start(self, tag: str, _: object) -> None:
        name = tag.rpartition(":")[2]
        seen = self._open[-1] is not None and name not in _UNSEEN
        self._open.append(name if seen else None)
        check_depth(self._source, len(self._open))
        if seen and name == "p":  # in a text box, one paragraph starts inside another
            self._paragraphs.end()
        elif seen and name in _CHARACTERS:
            self._paragraphs.add(_CHARACTERS[name])

    def _end(self, _: str) -> None:
        if self._open.pop() == "p":
            self._paragraphs.end()

    def _data(self, text: str) -> None:
        if self._open[-1] == "t":
            self._paragraphs.add(text)
