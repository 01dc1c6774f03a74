"""Who speaks in PDNC's whole novels, from raw text: `python -m benchmarks.speakers DATA [NOVEL]...`."""

import json
import lzma
import re
from ast import literal_eval
from bisect import bisect_left, bisect_right
from collections import Counter
from typing import Annotated, Any

import typer

import relatum
from benchmarks.corpora import Data, print_row
from relatum._core.options import DEFAULT_MODEL

_MEASURES = ("All", "Explicit", "Anaphoric", "Implicit", "I, me, my")


def main(
    data: Data, novels: Annotated[list[str] | None, typer.Argument()] = None, model: str = DEFAULT_MODEL
) -> None:
    nlp = relatum.load(model, relations="none", threads=1)
    total: Counter[tuple[str, bool]] = Counter()
    print_row("Novel", *_MEASURES)
    with lzma.open(data / "coref/pdnc/novels.jsonl.xz") as lines:
        for novel in (
            each for each in map(json.loads, lines) if each["novel"] in (novels or [each["novel"]])
        ):
            counts = outcomes(novel, nlp(novel["text"]))
            total += counts
            print_row(novel["novel"], *_shares(counts))
    print_row("Together", *_shares(total))


def outcomes(novel: dict[str, Any], document: relatum.Document) -> Counter[tuple[str, bool]]:
    """By measure and by whether the speaker is right. A quotation that was not found counts as wrong."""
    character_of, quotes = characters(novel, document), document.quotes
    first_person = sorted(
        (mention.start, entity.id)
        for entity in document.entities
        for mention in entity.mentions
        if mention.text.lower() in ("i", "me", "my")
    )
    by_alias = _by_alias(novel)
    starts = [quote.start for quote in quotes]
    counts: Counter[tuple[str, bool]] = Counter()
    for gold in novel["quotes"]:
        spans = literal_eval(gold["quoteByteSpans"])
        speaker = by_alias.get(_plain(gold["speaker"]), gold["speaker"])
        middle = sum(spans[0]) // 2
        found = quotes[index - 1] if (index := bisect_right(starts, middle)) else None
        right = found is not None and middle < found.end and character_of.get(found.speaker) == speaker
        counts.update([("All", right), (gold["quoteType"], right)])
        for start, end in spans:
            inside = first_person[bisect_left(first_person, (start,)) : bisect_left(first_person, (end,))]
            counts.update(("I, me, my", character_of.get(entity) == speaker) for _, entity in inside)
    return counts


def characters(novel: dict[str, Any], document: relatum.Document) -> dict[int | None, str]:
    """An entity is the character whose names most of its mentions have. Only scoring sees the list."""
    by_alias = _by_alias(novel)
    votes = {
        entity.id: Counter(filter(None, (by_alias.get(_plain(mention.text)) for mention in entity.mentions)))
        for entity in document.entities
    }
    return {entity: counts.most_common(1)[0][0] for entity, counts in votes.items() if counts}


def _by_alias(novel: dict[str, Any]) -> dict[str, str]:
    listed = {character["Main Name"]: literal_eval(character["Aliases"]) for character in novel["characters"]}
    aliases = {_plain(alias): name for name, aliases in listed.items() for alias in aliases}
    return aliases | {_plain(name): name for name in listed}


def _plain(name: str) -> str:
    return " ".join(re.sub(r"['’]s$|\.", "", name.lower()).split())


def _shares(counts: Counter[tuple[str, bool]]) -> list[float]:
    return [counts[each, True] / max(counts[each, True] + counts[each, False], 1) for each in _MEASURES]


if __name__ == "__main__":
    typer.run(main)
