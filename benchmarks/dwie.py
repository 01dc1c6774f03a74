"""Relations between names in DWIE's news, from raw text: `python -m benchmarks.dwie DATA`.

The articles at even places are dev, and the others test.
"""

import json
import lzma
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from typing import Annotated, Any, NamedTuple

import typer

import relatum
from benchmarks.corpora import Data, print_heading, print_row
from relatum._core.options import DEFAULT_MODEL

_LABELS = {
    "GEN-AFF": "based_in0 based_in1 based_in2 citizen_of",
    "ORG-AFF": "member_of agent_of head_of head_of_state head_of_gov minister_of mayor_of player_of coach_of "
    "spokesperson_of founder_of advisor_of",
    "PART-WHOLE": "in0 in1 in2 part_of agency_of ministry_of institution_of brand_of",
    "PER-SOC": "spouse_of parent_of child_of sibling",
}
_TYPE_OF = {label: kind for kind, labels in _LABELS.items() for label in labels.split()}
_TYPES = {"person", "organization", "location"}
_ADJECTIVE_OF = ("gpe0", "gpe1", "gpe2")
_SENTENCE_END = re.compile(r"(?<=[a-z]{2}[.?!])\W*\s(?=\W?[A-Z])|\n")
_SURE = 0.9

Article = dict[str, Any]


class Edge(NamedTuple):
    article: str
    head: int
    type: str
    tail: int


def main(
    data: Data,
    model: str = DEFAULT_MODEL,
    test: bool = False,
    limit: Annotated[int | None, typer.Option(help="Only so many articles.")] = None,
) -> None:
    with lzma.open(data / "relations/dwie/dev.jsonl.xz") as lines:
        articles = [_without_adjectives(json.loads(line)) for line in lines][test::2][:limit]
    nlp = relatum.load(model, threads=1)
    found = {edge: sure for each in articles for edge, sure in found_edges(each, nlp(each["text"])).items()}
    gold = {edge for article in articles for edge in gold_edges(article)}
    local = {edge for article in articles for edge in _within_a_sentence(article)}
    columns = ("Precision", "Recall within a sentence", "Recall", f"Precision from {_SURE}", "Edges", "Sure")
    print_heading(f"{len(articles)} articles", "Type", *columns)
    for kind in (*_LABELS, "All"):
        mine, wanted, near = (
            {edge for edge in each if kind in (edge.type, "All")} for each in (found, gold, local)
        )
        sure, right = {edge for edge in mine if found[edge] >= _SURE}, mine & wanted
        shares = (
            _share(mine, gold),
            _pair_recall(right, near),
            _pair_recall(right, wanted),
            _share(sure, gold),
        )
        print_row(kind, *shares, str(len(mine)), str(len(sure)))


def gold_edges(article: Article) -> Iterator[Edge]:
    for head, label, tail in article["relations"]:
        if (kind := _TYPE_OF.get(label.removesuffix("-x"))) and head != tail:
            yield _edge(article, head, kind, tail)


def gold_entities(article: Article, document: relatum.Document) -> dict[int, int]:
    """For each entity that has one, the gold entity that most of its names belong to."""
    votes: defaultdict[int, Counter[int]] = defaultdict(Counter)
    by_head = defaultdict(list)
    for entity in document.entities:
        for mention in entity.mentions:
            by_head[mention.head.start].append((mention.name or (mention.start, mention.end), entity.id))
    for start, end, gold in article["mentions"]:
        # Mentions nest, so only the one whose name fits best counts.
        misfits = [
            (abs(name[0] - start) + abs(name[1] - end), entity)
            for at in range(start, end)
            for name, entity in by_head.get(at, ())
        ]
        if misfits and _TYPES.intersection(article["entities"][gold]["types"]):
            votes[min(misfits)[1]][gold] += 1
    return {entity: count.most_common(1)[0][0] for entity, count in votes.items()}


def found_edges(article: Article, document: relatum.Document) -> Mapping[Edge, float]:
    """With their confidences."""
    golds = gold_entities(article, document)
    return {
        _edge(article, golds[each.head], each.type, golds[each.tail]): each.confidence
        for each in sorted(document.relations, key=lambda relation: relation.confidence)
        if each.type in _LABELS and each.head in golds and each.tail in golds
    }


def _edge(article: Article, head: int, kind: str, tail: int) -> Edge:
    head, tail = sorted((head, tail)) if kind == "PER-SOC" else (head, tail)
    return Edge(article["id"], head, kind, tail)


def _without_adjectives(article: Article) -> Article:
    """DWIE has one entity for "German" and another for "Germany", which has a type only if it is named."""
    place = {head: tail for head, label, tail in article["relations"] if label in _ADJECTIVE_OF}
    return article | {
        "entities": [
            {"types": ["location"]} if number in place.values() else entity
            for number, entity in enumerate(article["entities"])
        ],
        "mentions": [(start, end, place.get(each, each)) for start, end, each in article["mentions"]],
        "relations": [(place.get(a, a), label, place.get(b, b)) for a, label, b in article["relations"]],
    }


def _within_a_sentence(article: Article) -> Iterator[Edge]:
    ends = [match.start() for match in _SENTENCE_END.finditer(article["text"])]
    sentences = defaultdict(set)
    for start, _, entity in article["mentions"]:
        sentences[entity].add(sum(end <= start for end in ends))
    return (edge for edge in gold_edges(article) if sentences[edge.head] & sentences[edge.tail])


def _share(edges: set[Edge], gold: set[Edge]) -> float:
    return len(edges & gold) / max(len(edges), 1)


def _pair_recall(right: set[Edge], gold: set[Edge]) -> float:
    """By pair of entities, since DWIE adds inferred labels to a stated one: every minister is a citizen."""
    found, wanted = ({edge._replace(type="") for edge in edges} for edges in (right, gold))
    return len(found & wanted) / max(len(wanted), 1)


if __name__ == "__main__":
    typer.run(main)
