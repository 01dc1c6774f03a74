"""Results for `relatum graph` to read."""

import csv
from pathlib import Path

from relatum._io.results.jsonl import json_line
from tests.fact_documents import deals, named, stated

FOUNDING = named(
    "{0:Mara Quell} founded {1:Orbell}. {0:Quell} married {2:Tom Voss}.",
    id="b",
    types={1: "organization"},
)
DOCUMENTS = [deals("a"), stated(stated(FOUNDING, 0, "founded", 1), 0, "spouse_of", 2, confidence=0.8)]
FILES = ["g.html", "g.graphml", "g.ttl", "g.cypher", "g.csv", "g.parquet"]


def save(documents):
    Path("saved.jsonl").write_text("".join(json_line(each.to_dict()) for each in documents), encoding="utf-8")


def rows(path):
    with path.open(encoding="utf-8-sig", newline="") as stream:
        return list(csv.DictReader(stream, strict=True))
