"""Reading XML that may be hostile, with errors that name the line."""

from pathlib import Path
from typing import cast
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers.expat import ErrorString

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import DefusedXMLParser, ParseError

from relatum._core.document import Span
from relatum._core.errors import InputError
from relatum._io.corpora.standoff import check_extent


class XmlElement(Element):
    """An element whose missing parts are errors in the input."""

    place: str

    def error(self, cause: object) -> InputError:
        return InputError(f"{self.place}: {cause}")

    def children(self, path: str) -> list["XmlElement"]:
        return cast("list[XmlElement]", self.findall(path))

    def child(self, path: str) -> "XmlElement":
        if not (found := self.children(path)):
            raise self.error(f"<{self.tag}> has no {path}")
        return found[0]

    def attribute(self, name: str) -> str:
        if not (value := self.get(name)):
            raise self.error(f"<{self.tag}> has no {name}")
        return value

    def number(self, name: str) -> int:
        value = self.attribute(name)
        try:
            return int(value)
        except ValueError as error:
            raise self.error(f"{name} must be a number, not {value[:20]!r}") from error

    def check_extent(self, text: str, extent: Span) -> None:
        try:
            check_extent(text, extent)
        except ValueError as error:
            raise self.error(error) from error


def read_xml(path: Path, root_tag: str) -> XmlElement:
    """The root element. A DTD is never fetched, and entity definitions are refused."""

    def place() -> str:
        return f"{path}:{expat.CurrentLineNumber}"

    def node(tag: str, attributes: dict[str, str]) -> XmlElement:
        made = XmlElement(tag, attributes)
        made.place = place()
        return made

    parser = DefusedXMLParser(target=TreeBuilder(element_factory=node))
    expat = parser.parser
    try:
        parser.feed(path.read_bytes())
        root: XmlElement = parser.close()
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error
    except DefusedXmlException as error:
        raise InputError(f"{place()}: XML that defines entities is refused; write them out") from error
    except ParseError as error:
        raise InputError(f"{place()}: not well-formed XML: {ErrorString(error.code)}") from error
    except (LookupError, ValueError) as error:
        raise InputError(f"{place()}: {error}; save the file as UTF-8") from error
    if root.tag != root_tag:
        raise root.error(f"expected <{root_tag}>, found <{root.tag}>")
    return root
