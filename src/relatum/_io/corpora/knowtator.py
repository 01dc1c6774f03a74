"""The coreference layer of CRAFT: Knowtator-2 `ID.xml` over `ID.txt`."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from pathlib import Path

from relatum._core.corpus import AnnotatedText
from relatum._core.document import Span
from relatum._io.corpora.standoff import Marked, as_counted, from_characters, has_gap, is_quote_of, whole_of
from relatum._io.lines import read_text
from relatum._io.losses import warn_of
from relatum._io.safe_xml import XmlElement, read_xml


def read_knowtator(path: Path) -> Iterator[AnnotatedText]:
    """The identity chains, each with two mentions or more.

    A discontinuous mention, such as "red ... mice" in "red and white mice", is left out: no single span
    refers to its entity.
    """
    document = read_xml(path, "knowtator-project").child("document")
    quotes = (([_span(node)], node.text or "") for node in document.children("annotation/span"))
    text = as_counted(read_text(path.with_suffix(".txt")), quotes)
    losses: Counter[str] = Counter()
    mentions: list[Marked] = []
    for entity, members in _chains(document).items():
        parts = [_parts(member, text) for member in members]
        extents = {whole_of(each) for each in parts if not has_gap(text, each)}
        losses["discontinuous mentions left out"] += sum(has_gap(text, each) for each in parts)
        if len(extents) > 1:
            mentions += (Marked(entity, extent) for extent in extents)
        else:
            losses["mentions left out because no other of their chain remains"] += len(extents)
    warn_of(losses, path)
    yield from_characters(document.get("id") or path.stem, text, mentions)


def _chains(document: XmlElement) -> dict[str, list[XmlElement]]:
    annotations = {node.attribute("id"): node for node in document.children("annotation")}
    chains: defaultdict[str, list[XmlElement]] = defaultdict(list)
    for graph in document.children("graph-space"):
        vertices = {node.attribute("id"): node for node in graph.children("vertex")}
        for triple in graph.children("triple[@property='Coreferring strings']"):
            chain = _referent(triple, "subject", vertices).attribute("annotation")
            chains[chain].append(_referent(_referent(triple, "object", vertices), "annotation", annotations))
    if annotations and not chains:
        raise document.error("has no 'Coreferring strings'; only Knowtator's coreference layer is read")
    return chains


def _referent(node: XmlElement, attribute: str, known: Mapping[str, XmlElement]) -> XmlElement:
    if (name := node.attribute(attribute)) not in known:
        raise node.error(f"the {attribute} {name} is not defined")
    return known[name]


def _span(node: XmlElement) -> Span:
    return Span(node.number("start"), node.number("end"))


def _parts(annotation: XmlElement, text: str) -> list[Span]:
    nodes = annotation.children("span") or [annotation.child("span")]
    parts = list(map(_span, nodes))
    annotation.check_extent(text, whole_of(parts))
    for node, part in zip(nodes, parts, strict=True):
        if not is_quote_of(node.text or "", text[slice(*part)]):
            raise node.error("the quoted text is not at these offsets; has the .txt file been edited?")
    return parts
