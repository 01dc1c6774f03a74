"""The ZIP archives that hold Word, Excel and EPUB files."""

import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

from lxml import etree

from relatum._core.errors import InputError
from relatum._io.texts.source import Source

_OLE_MARK = b"\xd0\xcf\x11\xe0"  # Office's container for its old formats, and for files with a password
_DAMAGE = (
    BadZipFile,
    EOFError,
    LookupError,
    OSError,
    RuntimeError,
    SyntaxError,
    TypeError,
    ValueError,
    zlib.error,
)


class Archive:
    def __init__(self, source: Source, file: ZipFile) -> None:
        self._source, self.file = source, file
        self._room = source.options.max_markup_bytes

    def admit(self, names: Iterable[str]) -> None:
        """Count these members against the limit on size, before anything is unpacked."""
        for member in map(self.file.getinfo, names):
            # With these two methods, zipfile never unpacks more than the declared size.
            if member.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
                raise BadZipFile("it is compressed in an unusual way")
            self._room -= member.file_size
        if self._room < 0:
            raise self._source.too_much_markup()

    def read(self, name: str) -> bytes:
        self.admit([name])
        return self.file.read(name)

    def xml(self, name: str) -> Any:
        data = self.read(name)
        self._source.count_tags(data.count(b"<"))
        root = etree.fromstring(data, etree.XMLParser(resolve_entities=False, remove_comments=True))
        if (definitions := root.getroottree().docinfo.internalDTD) is not None and definitions.entities():
            raise self._source.error("defines XML entities, which are not expanded; save it again")
        return root


@contextmanager
def open_archive(source: Source, kind: str) -> Iterator[Archive]:
    """Whatever the block finds wrong with the archive becomes one error."""
    stream = source.seekable()
    if stream.read(len(_OLE_MARK)) == _OLE_MARK:
        raise source.error(f"needs a password, or is in an old Office format; save it as {kind} without one")
    try:
        with ZipFile(stream) as file:
            yield Archive(source, file)
    except InputError:
        raise
    except _DAMAGE as error:
        cause = " ".join(str(error).split())[:100]
        raise source.error(f"not {kind}, or one that is damaged, cut off or encrypted ({cause})") from error
