"""A novel's characters, linked by the paragraphs that they share. Pronouns count as appearances.

Usage: python examples/character_network.py examples/novel.txt characters.graphml
"""

import re
import sys
from bisect import bisect
from itertools import combinations
from pathlib import Path

import networkx as nx

import relatum

source, output = sys.argv[1:]
document = relatum.load(scheme="litbank", relations="none")(Path(source).read_text(encoding="utf-8"))
paragraph_ends = [gap.start() for gap in re.finditer(r"\n\s*\n", document.text)]

network = nx.Graph()
paragraphs = {}
for entity in document.entities:
    if entity.type == "person" and any(mention.form == "name" for mention in entity.mentions):
        network.add_node(entity.id, label=entity.name, mentions=len(entity.mentions))
        paragraphs[entity.id] = {bisect(paragraph_ends, mention.start) for mention in entity.mentions}

for one, other in combinations(paragraphs, 2):
    if shared := paragraphs[one] & paragraphs[other]:
        network.add_edge(one, other, weight=len(shared))

nx.write_graphml(network, output)
names = network.nodes(data="label")
for one, other, weight in sorted(network.edges(data="weight"), key=lambda edge: -edge[2]):
    print(f"{weight:3}  {names[one]} and {names[other]}")
