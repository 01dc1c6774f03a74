"""DocRED and Re-DocRED, with their Wikidata properties mapped to the six ACE types."""

import json
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from relatum._core.corpus import AnnotatedText, Triple, consecutive_spans
from relatum._core.document import Span
from relatum._core.errors import InputError
from relatum._io.lines import read_text

_ANY = "PER ORG LOC MISC TIME NUM"
_ENTITY_TYPES = {"PER": "person", "ORG": "organization", "LOC": "place", "TIME": "time", "NUM": "number"}

# Properties, their subject's types, their object's types, the label, and whether the object is its head.
# The first row that matches wins.
_MAPPING = (
    ("P108 P241", "PER", "ORG LOC", "ORG-AFF.employment", False),
    ("P6 P35 P488", "ORG LOC", "PER", "ORG-AFF.employment.leader", True),
    ("P112", "ORG LOC", "PER ORG", "ORG-AFF.founder", True),
    ("P69", "PER", "ORG LOC", "ORG-AFF.student", False),
    ("P54 P118", "PER", "ORG LOC", "ORG-AFF.sports", False),
    ("P102", "PER", "ORG", "ORG-AFF.membership.party", False),
    ("P463 P361", "PER", "ORG", "ORG-AFF.membership", False),
    ("P463 P118", "ORG LOC", "ORG", "ORG-AFF.membership", False),
    ("P527", "ORG", "PER", "ORG-AFF.membership", True),
    ("P127", "ORG", "PER", "ORG-AFF.ownership", True),
    ("P27", "PER", "LOC", "GEN-AFF.resident.nationality", False),
    ("P551", "PER", "LOC", "GEN-AFF.resident.residence", False),
    ("P19", "PER", "LOC", "GEN-AFF.resident.birthplace", False),
    ("P140 P172", "PER", _ANY, "GEN-AFF.resident", False),
    ("P159", "ORG", "LOC", "GEN-AFF.location.headquarters", False),
    ("P740 P17 P131 P276 P495", "ORG", "LOC", "GEN-AFF.location", False),
    ("P131 P17 P30 P361 P706 P1376 P276", "LOC", "LOC", "PART-WHOLE.geographical", False),
    ("P150 P36 P527", "LOC", "LOC", "PART-WHOLE.geographical", True),
    ("P749 P361 P127", "ORG", "ORG", "PART-WHOLE.subsidiary", False),
    ("P355 P527", "ORG", "ORG", "PART-WHOLE.subsidiary", True),
    ("P1001", "ORG", "LOC", "PART-WHOLE.subsidiary", False),
    ("P194", "LOC", "ORG", "PART-WHOLE.subsidiary", True),
    ("P22 P25", "PER", "PER", "PER-SOC.family.parent", True),
    ("P40", "PER", "PER", "PER-SOC.family.parent", False),
    ("P26", "PER", "PER", "PER-SOC.family.spouse", False),
    ("P3373", "PER", "PER", "PER-SOC.family.sibling", False),
    ("P20 P937", "PER", "LOC", "PHYS.located", False),
    ("P206 P403", "LOC", "LOC", "PHYS.near", False),
    ("P176 P137 P127", "LOC MISC", "PER ORG LOC", "ART.owner", True),
    ("P1056", "ORG", "MISC", "ART.owner", False),
)
_LABELS = {
    (wikidata, subject, obj): (label, swapped)
    for properties, subjects, objects, label, swapped in reversed(_MAPPING)
    for wikidata in properties.split()
    for subject in subjects.split()
    for obj in objects.split()
}


def read_docred(path: Path) -> Iterator[AnnotatedText]:
    """Each document. Its facts are the labels that have an ACE type."""
    try:
        records = json.loads(read_text(path))
    except json.JSONDecodeError as error:
        raise InputError(f"{path}:{error.lineno}: not valid JSON: {error.msg}") from error
    if not isinstance(records, list):
        raise InputError(f"{path}: not a DocRED file: expected a list of documents")
    for number, record in enumerate(records, start=1):
        try:
            yield _document(record)
        except (LookupError, TypeError, ValueError) as error:
            raise InputError(f"{path}: document {number} is not in DocRED's format: {error!r}") from error


def _document(record: dict[str, Any]) -> AnnotatedText:
    sentences = consecutive_spans(map(len, record["sents"]))
    chains, kinds = [], []
    for mentions in record["vertexSet"]:
        chains.append(tuple(sorted({_span(mention, sentences) for mention in mentions})))
        kinds.append(Counter(mention["type"] for mention in mentions).most_common(1)[0][0])
    facts = set()
    for triple in record["labels"]:
        head, tail = triple["h"], triple["t"]
        if mapped := _LABELS.get((triple["r"], kinds[head], kinds[tail])):
            label, swapped = mapped
            facts.add(Triple(tail, label, head) if swapped else Triple(head, label, tail))
    return AnnotatedText(
        id=record["title"],
        words=tuple(str(word) for sentence in record["sents"] for word in sentence),
        sentences=tuple(sentence for sentence in sentences if sentence.end > sentence.start),
        chains=tuple(chains),
        types={
            span: _ENTITY_TYPES[kind]
            for chain, kind in zip(chains, kinds, strict=True)
            for span in chain
            if kind in _ENTITY_TYPES
        },
        facts=tuple(sorted(facts)),
    )


def _span(mention: dict[str, Any], sentences: tuple[Span, ...]) -> Span:
    sentence = sentences[mention["sent_id"]]
    start, end = (sentence.start + position for position in mention["pos"])
    if not sentence.start <= start < end <= sentence.end:
        raise ValueError(f"the mention at {mention['pos']} lies outside its sentence")
    return Span(start, end)
