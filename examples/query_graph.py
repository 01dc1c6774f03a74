"""Make one graph of a folder of articles, and ask it a question that no single article answers.

Usage: python examples/query_graph.py examples/news
"""

import sys
from pathlib import Path

import relatum

(folder,) = sys.argv[1:]
nlp = relatum.load()
files = sorted(Path(folder).glob("*.txt"))
graph = relatum.graph(nlp(file.read_text(encoding="utf-8"), id=file.name) for file in files)

# Who works for a company that another one owns?
parents = {fact.subject: fact for fact in graph.edges if fact.label == "subsidiary_of"}
for job in graph.edges:
    if job.label in ("works_for", "leads") and (owned := parents.get(job.object)):
        print(f"{job.subject.name} is with {job.object.name}, part of {owned.object.name}")
        for evidence in (*job.evidence, *owned.evidence):
            print(f"  {evidence.document}: {evidence.sentence}")
