"""Make one graph of a folder of articles, and ask it a question that no single article answers.

Usage: python examples/query_graph.py examples/news
"""

import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import rdflib

WHO_IS_WITH_A_SUBSIDIARY = """
SELECT ?person ?company ?parent WHERE {
    ?p a type:person ; relation:ORG-AFF ?c .
    ?c relation:PART-WHOLE ?whole .
    ?p rdfs:label ?person . ?c rdfs:label ?company . ?whole rdfs:label ?parent .
} ORDER BY ?person
"""

with TemporaryDirectory() as folder:
    turtle = Path(folder, "graph.ttl")
    subprocess.run([sys.executable, "-m", "relatum", "graph", *sys.argv[1:], "-o", turtle], check=True)
    graph = rdflib.Graph().parse(turtle)

for person, company, parent in graph.query(WHO_IS_WITH_A_SUBSIDIARY):
    print(f"{person} is with {company}, part of {parent}")
