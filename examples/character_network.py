"""A novel's characters, linked by the paragraphs that they share. Pronouns count as appearances.

Usage: python examples/character_network.py examples/novel.txt characters.graphml
"""

import sys
from pathlib import Path

import relatum

source, output = sys.argv[1:]
document = relatum.load(scheme="litbank", relations="none")(Path(source).read_text(encoding="utf-8"))

network = relatum.graph(document, edges="cooccurrence")  # or "speech", for who speaks to whom
network.save(output)  # .graphml for Gephi, or .html for a page to explore
for edge in sorted(network.edges, key=lambda edge: -edge.weight):
    print(f"{edge.weight:3}  {edge.subject.name} and {edge.object.name}")
