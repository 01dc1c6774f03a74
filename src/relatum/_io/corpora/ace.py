"""ACE 2005: `ID.apf.xml` over `ID.sgm`."""

import html
import re
from collections import Counter
from collections.abc import Iterator, Mapping
from pathlib import Path

from relatum._core.corpus import AnnotatedText
from relatum._core.document import Form, Span
from relatum._io.corpora.standoff import Link, Marked, as_counted, from_characters, is_quote_of
from relatum._io.lines import read_text
from relatum._io.losses import warn_of
from relatum._io.safe_xml import XmlElement, read_xml

_TAG = re.compile(r"<[^>]*>")
_FORMS: Mapping[str, Form] = {"NAM": "name", "NOM": "nominal", "PRO": "pronoun"}
# The other subtypes are ours, or have no counterpart, and are only put in lower case.
_SUBTYPES = {
    "Citizen-Resident-Religion-Ethnicity": "resident",
    "Lasting-Personal": "personal",
    "Org-Location": "location",
    "Sports-Affiliation": "sports",
    "Student-Alum": "student",
    "User-Owner-Inventor-Manufacturer": "owner",
}
_TYPES = frozenset({"ART", "GEN-AFF", "ORG-AFF", "PART-WHOLE", "PER-SOC", "PHYS"})
_ROLES = ("Arg-1", "Arg-2")


def read_ace(path: Path) -> Iterator[AnnotatedText]:
    """Entities with their mentions' full extents, and relations. The text is the `.sgm` without its tags."""
    root = read_xml(path, "source_file")
    document = root.child("document")
    for old in document.children("entity/entity_type"):
        raise old.error("this is the older format of ACE Phase 2; only ACE 2005 is read")
    source = path.with_name(re.sub(r"(\.apf)?\.xml$", ".sgm", path.name, flags=re.IGNORECASE))
    quoted = [(_span(node), node) for node in document.children("entity/entity_mention/extent/charseq")]
    text = as_counted(_TAG.sub("", read_text(source)), (([span], node.text or "") for span, node in quoted))
    # Offsets count an escape such as &amp; in full, but the XML parser has decoded it in the quotation.
    wrong = [
        node
        for span, node in quoted
        if not is_quote_of(html.unescape(node.text or ""), html.unescape(text[slice(*span)]))
    ]
    if 2 * len(wrong) > len(quoted):
        raise wrong[0].error(f"most offsets, such as these, do not fit {source.name}; has it been edited?")
    warn_of(Counter({"mentions whose quoted text is not at their offsets": len(wrong)}), path)
    mentions = {
        node.attribute("ID"): _mention(entity, node, text)
        for entity in document.children("entity")
        for node in entity.children("entity_mention")
    }
    links = list(_links(document, mentions))
    name = document.attribute("DOCID")
    yield from_characters(name, text, list(mentions.values()), links, genre=root.get("SOURCE"))


def _span(node: XmlElement) -> Span:
    return Span(node.number("START"), node.number("END") + (node.tag == "charseq"))


def _characters(holder: XmlElement) -> Span:
    return _span(holder.child("charspan" if holder.children("charspan") else "charseq"))


def _mention(entity: XmlElement, node: XmlElement, text: str) -> Marked:
    extent = _characters(node.child("extent"))
    node.check_extent(text, extent)
    kind, form = entity.attribute("TYPE"), _FORMS.get(node.get("TYPE", ""))
    head = None
    for start, end in map(_characters, node.children("head")):
        # ACE's head is the whole name. We follow Universal Dependencies, where a person's is the first word.
        head = start if (kind, form) == ("PER", "name") else end - 1
    return Marked(entity.attribute("ID"), extent, kind, head, form)


def _links(document: XmlElement, mentions: Mapping[str, Marked]) -> Iterator[Link]:
    entities = {mention.entity: mention for mention in mentions.values()}
    for relation in document.children("relation"):
        kind, subtype = relation.attribute("TYPE"), relation.get("SUBTYPE")
        if kind == "METONYMY":
            continue
        if subtype and kind in _TYPES:
            subtype = _SUBTYPES.get(subtype, subtype.lower())
        label = f"{kind}.{subtype}" if subtype else kind
        statements = relation.children("relation_mention")
        for statement in statements:
            head, tail = _arguments(statement, mentions)
            yield Link(head.entity, label, tail.entity, (head.extent, tail.extent))
        if not statements:
            head, tail = _arguments(relation, entities)
            yield Link(head.entity, label, tail.entity)


def _arguments(node: XmlElement, known: Mapping[str, Marked]) -> Iterator[Marked]:
    for role in _ROLES:
        argument = node.child(f"{node.tag}_argument[@ROLE='{role}']")
        if (name := argument.attribute("REFID")) not in known:
            raise argument.error(f"there is no entity or mention {name}")
        yield known[name]
