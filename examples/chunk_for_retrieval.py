"""A search by name finds every chunk about a person, and not only the one that introduces her.

Usage: python examples/chunk_for_retrieval.py examples/biography.txt Quilliam
"""

import sys
from pathlib import Path

import relatum

path, query = sys.argv[1:]
document = relatum.load(relations="none")(Path(path).read_text(encoding="utf-8"))
chunks = document.chunks(max_words=30)

as_written = [document.text[chunk.start : chunk.end] for chunk in chunks]
for label, texts in (("As written", as_written), ("With names", [chunk.text for chunk in chunks])):
    found = [text for text in texts if query.casefold() in text.casefold()]
    print(f"{label}: {len(found)} of {len(texts)} chunks match {query!r}")
    for text in found:
        print(f"  {text}")
