"""Resolve pronouns before chunking, so that each chunk says who it is about.

Usage: python examples/chunk_for_retrieval.py examples/biography.txt Quilliam
"""

import sys
from pathlib import Path

import relatum

path, query = sys.argv[1:]
document = relatum.load(relations="none")(Path(path).read_text(encoding="utf-8"))

# Resolve the whole text first: a chunk alone no longer has its pronouns' antecedents.
for label, text in (("As written", document.text), ("Resolved", document.resolved_text())):
    chunks = text.strip().split("\n\n")
    found = [chunk for chunk in chunks if query.casefold() in chunk.casefold()]
    print(f"{label}: {len(found)} of {len(chunks)} chunks match {query!r}")
    for chunk in found:
        print(f"  {chunk}")
