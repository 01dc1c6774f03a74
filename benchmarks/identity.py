"""How well names are told apart and joined, on DWIE's news: `python -m benchmarks.identity DATA`."""

import json
import lzma
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations
from math import comb
from typing import Any, NamedTuple

import typer

import relatum
from benchmarks.corpora import Data, print_row
from relatum._core.options import DEFAULT_MODEL
from relatum._graph.merging import merged, occurrences_in

_TYPES = {"person", "organization", "location"}


class GoldName(NamedTuple):
    text: str
    gold: int
    found: relatum.Entity | None


def main(data: Data, model: str = DEFAULT_MODEL) -> None:
    nlp = relatum.load(model, threads=1)
    with lzma.open(data / "relations/dwie/dev.jsonl.xz") as lines:
        articles = list(map(json.loads, lines))
    documents = [nlp(article["text"], id=article["id"]) for article in articles]
    names = [list(gold_names(*pair)) for pair in zip(articles, documents, strict=True)]
    half = len(articles) // 2
    print_row(
        "Articles",
        "Two gold entities, per 1,000",
        "Different names joined",
        "Across documents: precision",
        "Recall",
    )
    for label, part in {
        "All": slice(None),
        "First half": slice(half),
        "Second half": slice(half, None),
    }.items():
        conflated = _mean(len(golds) > 1 for each in names[part] for golds in golds_by_entity(each).values())
        across = across_documents(articles[part], documents[part], names[part])
        print_row(label, f"{1000 * conflated:.1f}", _mean(joined_pairs(names[part])), *across)


def gold_names(article: dict[str, Any], document: relatum.Document) -> Iterator[GoldName]:
    """Each name of a person, organisation or place, with the entity of the shortest mention headed in it."""
    mentions = [(mention, entity) for entity in document.entities for mention in entity.mentions]
    mentions.sort(key=lambda pair: -len(pair[0].text))
    by_head = {mention.head.start: (len(mention.text), entity) for mention, entity in mentions}
    for start, end, gold in article["mentions"]:
        if _TYPES.intersection(article["entities"][gold]["types"]):
            headed = [by_head[at] for at in range(start, end) if at in by_head]
            fitting = min(headed, key=lambda each: abs(each[0] - (end - start)), default=(0, None))
            yield GoldName(article["text"][start:end], gold, fitting[1])


def golds_by_entity(names: Iterable[GoldName]) -> dict[int, set[int]]:
    golds = defaultdict(set)
    for _, gold, found in names:
        if found and found.type in ("person", "organization"):
            golds[found.id].add(gold)
    return golds


def joined_pairs(documents: Iterable[Sequence[GoldName]]) -> Iterator[bool]:
    """Over the distinct spellings that were found as mentions."""
    for names in documents:
        spellings: defaultdict[int, defaultdict[str, set[int]]] = defaultdict(lambda: defaultdict(set))
        for text, gold, found in names:
            if found:
                spellings[gold][text].add(found.id)
        for entities in spellings.values():
            yield from (not one.isdisjoint(other) for one, other in combinations(entities.values(), 2))


def across_documents(
    articles: Sequence[dict[str, Any]],
    documents: Sequence[relatum.Document],
    names: Sequence[Sequence[GoldName]],
) -> tuple[float, float]:
    """A gold entity with a Wikipedia link is represented by the entity that has most of its names."""
    occurrences = [each for one in documents for each in occurrences_in(str(one.id), one, ())]
    node_of = {(each.document, each.entity): n for n, node in enumerate(merged(occurrences)) for each in node}
    items = []
    for article, found_names in zip(articles, names, strict=True):
        votes = Counter((gold, found.id) for _, gold, found in found_names if found and found.aliases)
        for gold, entity in dict(pair for pair, _ in reversed(votes.most_common())).items():
            if (link := article["entities"][gold]["link"]) and (article["id"], entity) in node_of:
                items.append((link, node_of[article["id"], entity]))
    right = _pairs(items)
    return right / _pairs(node for _, node in items), right / _pairs(link for link, _ in items)


def _pairs(labels: Iterable[object]) -> int:
    return sum(comb(count, 2) for count in Counter(labels).values())


def _mean(values: Iterable[bool]) -> float:
    counts = Counter(values)
    return counts[True] / counts.total()


if __name__ == "__main__":
    typer.run(main)
