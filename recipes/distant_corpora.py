"""CORE and TekGen, which label a pair or two in each passage and nothing else."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from pathlib import Path
from typing import Any

from recipes.cues import cues_in
from recipes.descriptions import described_pair
from recipes.fact_labels import fact_pair, readings
from recipes.relation_corpora import fingerprint, scored_sentences
from recipes.source import Source, json_lines, plain_words, split_examples
from recipes.wikidata import property_ids, reading_of
from relatum._core.document import Span
from relatum._text.words import Words
from relatum._training.examples import Example

_CORE = readings(
    {
        "acquired_by": "~acquired!; subsidiary_of has_stake_in owns merged_with part_of",
        "subsidiary_of": "subsidiary_of! ~acquired!; has_stake_in owns part_of founded",
        "shareholder_of": "has_stake_in!; subsidiary_of owns acquired founded partners_with",
        "merged_with": "merged_with!; acquired subsidiary_of part_of",
        "collaboration": "partners_with!; supplies member_of has_stake_in",
        "client_of": "~supplies!; partners_with produces",
        "competitor_of": "competes_with!",
        "product_or_service_of": "~produces! ~created!; owns",
        "brand_of": "; produces owns subsidiary_of part_of acquired supplies",
        "traded_on|regulated_by|undefined": "",
    }
)
_CORE_CHECKED = frozenset(
    "acquired subsidiary_of has_stake_in merged_with partners_with supplies competes_with produces".split()
)
_CORE_HOLD_OUT_ONE_IN = 10
_LONGEST = 80
_PUNCTUATION = frozenset(",.;:()\"'")


def core(data: Path) -> Source:
    """The training split, without the passages that the test split repeats."""
    folder = data / "relations/core"
    scored = {fingerprint(row["context"]) for row in json_lines(folder / "test.jsonl.xz")}
    rows = (row for row in json_lines(folder / "train.jsonl.xz") if fingerprint(row["context"]) not in scored)
    named = [(fingerprint(row["context"]), example) for row in rows if (example := core_example(row))]
    return split_examples(named, _CORE_HOLD_OUT_ONE_IN)


def core_ends(row: Mapping[str, Any]) -> list[Span]:
    """The subject and the object."""
    words = plain_words(row["context"])
    ends = [_trimmed(words, Span(row[f"{end}_start"], row[f"{end}_end"] + 1)) for end in ("e1", "e2")]
    return ends[::-1] if row["invert_relation"] else ends


def core_sentences(row: Mapping[str, Any]) -> list[Span]:
    """From that of one end to that of the other."""
    words, ends = plain_words(row["context"]), core_ends(row)
    first, last = min(ends).start, max(end for _, end in ends)
    return [each for each in _sentences(words, ends) if first < each.end and each.start < last]


def core_example(row: dict[str, Any]) -> Example | None:
    """The sentence of the pair, or its two neighbouring ones."""
    words, ends, sentences = plain_words(row["context"]), core_ends(row), core_sentences(row)
    start, end = sentences[0].start, sentences[-1].end
    if len(sentences) > 2 or end - start > _LONGEST or not all(words):
        return None
    subject, obj = (Span(each.start - start, each.end - start) for each in ends)
    relation, cues = row["relation"], cues_in(words[start:end])
    pair = fact_pair(subject, obj, [_CORE[relation]], cues, _CORE_CHECKED, hedges_labelled=True)
    described = described_pair(subject, obj, [f"core {relation}"])
    return Example(
        words=words[start:end],
        sentences=tuple(Span(each.start - start, each.end - start) for each in sentences),
        sentences_labelled=False,
        fact_pairs=(pair,) if pair else (),
        described_pairs=(described,) if described else (),
    )


def tekgen(data: Path) -> Source:
    """The training split. Its labels are distant, so none of it is held out to calibrate on."""
    ids, excluded = property_ids(data), scored_sentences(data)
    rows = json_lines(data / "relations/tekgen/all.jsonl.xz")
    usable = (
        row for row in rows if row["splits"] == ["train"] and fingerprint([row["text"]]) not in excluded
    )
    return Source([example for row in usable if (example := tekgen_example(row, ids))])


def tekgen_example(row: dict[str, Any], ids: dict[str, str]) -> Example | None:
    words = Words.from_text(row["text"])
    cues = cues_in(words.forms)
    pairs, described = [], []
    for (subject, obj), properties in _tekgen_pairs(row, words, ids).items():
        pair = fact_pair(subject, obj, list(map(reading_of, properties)), cues, frozenset())
        pairs += [pair] if pair and pair.claims else []
        described += filter(None, [described_pair(subject, obj, properties)])
    if len(words) > _LONGEST or not (pairs or described):
        return None
    return Example(
        words=words.forms,
        sentences=(Span(0, len(words)),),
        sentences_labelled=False,
        fact_pairs=tuple(pairs),
        described_pairs=tuple(described),
    )


# Wikidata gives one person several of these, where the sentence names one or none.
_TEKGEN_CUES = {
    "P50": "by |writ|wrote|author|'s ",
    "P57": "direct",
    "P58": "writ|wrote|screenplay|script",
    "P86": "compos|music|writ|wrote|score",
    "P98": "edit",
    "P110": "illustrat|drawn|art",
    "P123": "publish",
    "P162": "produc",
    "P170": "creat|by ",
    "P178": "develop|by ",
    "P272": "produc",
    "P287": "design",
    "P676": "lyric|writ|wrote|words",
    "P840": "set |takes? place",
    "P915": "filmed|shot|filming",
    "P1411": "nominat",
    "P1412": "language|speak|spoke|wrote in|writes in",
    "P1532": "represent|national team|played for",
    "P407": "language",
    "P3137": "parent",
    "P885": "source|ris[ei]|origin|begin|start|outflow|drains",
}


def _tekgen_pairs(
    row: dict[str, Any], words: Words, ids: dict[str, str]
) -> dict[tuple[Span, Span], list[str]]:
    """Those whose names each stand once in the sentence, as whole words and apart from each other."""
    text, pairs = row["text"], defaultdict(list)
    for triple in row["triples"]:
        wikidata = ids.get(triple["r"].strip().lower())
        if wikidata and triple["s_span"] and triple["o_span"]:
            extents = Span(*triple["s_span"]), Span(*triple["o_span"])
            subject, obj = map(words.covering, extents)
            are_apart = subject.end <= obj.start or obj.end <= subject.start
            are_whole = (words.characters(subject), words.characters(obj)) == extents
            are_single = all(text.count(text[start:end]) == 1 for start, end in extents)
            if (
                are_apart
                and are_whole
                and are_single
                and re.search(_TEKGEN_CUES.get(wikidata, ""), text, re.I)
            ):
                pairs[subject, obj].append(wikidata)
    return pairs


def _trimmed(words: Sequence[str], span: Span) -> Span:
    """CORE's spans often take in the punctuation that follows."""
    start, end = span
    while end - start > 1 and (words[end - 1] in _PUNCTUATION or words[end - 1] == "'s"):
        end -= 1
    return Span(start, end)


def _sentences(words: Sequence[str], unbroken: Sequence[Span]) -> Iterator[Span]:
    openings = [
        index
        for index in range(1, len(words))
        if words[index - 1] in (".", "!", "?")
        and words[index][:1].isupper()
        and not any(start < index < end for start, end in unbroken)
    ]
    return (Span(*bounds) for bounds in pairwise([0, *openings, len(words)]))
