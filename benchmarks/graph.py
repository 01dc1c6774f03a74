"""How the cost of a graph grows with the collection: `python -m benchmarks.graph`.

Each document is the sample article under another id. Its people get surnames from a pool that grows with the
collection, and its places and firms recur throughout.
"""

import random
import time
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import get_args

import relatum
from relatum._graph.building import build_graph
from relatum._graph.files import save
from relatum._graph.graph import Format

ARTICLE = Path(__file__).parent.parent / "examples" / "article.txt"
SIZES = (500, 4000)


def collection(article: relatum.Document, size: int) -> Iterator[relatum.Document]:
    generator = random.Random(0)

    def renamed(entity: relatum.Entity) -> relatum.Entity:
        name = f"Ada{generator.choice([' ', ' M. '])}Voss{generator.randrange(size)}"
        return replace(entity, name=name) if entity.type == "person" else entity

    for index in range(size):
        yield replace(article, id=index, entities=tuple(map(renamed, article.entities)))


def main() -> None:
    nlp, text = relatum.load(threads=1), ARTICLE.read_text(encoding="utf-8")
    article = nlp(text)
    start = time.process_time()
    for _ in range(5):
        nlp(text)
    extraction = (time.process_time() - start) / 5

    print("CPU time a document, as a share of the time to extract it")
    with TemporaryDirectory() as folder:
        for format in get_args(Format):  # imports are not part of the cost
            save(build_graph([article]), Path(folder, format), format)
        for size in SIZES:
            start = time.process_time()
            graph = build_graph(collection(article, size))
            seconds = {"merging": time.process_time() - start}
            for format in get_args(Format):
                start = time.process_time()
                save(graph, Path(folder, format), format)
                seconds[format] = time.process_time() - start
            shares = ", ".join(f"{name} {each / size / extraction:.1%}" for name, each in seconds.items())
            print(f"{size:,} documents, {len(graph.nodes):,} nodes, {len(graph.edges):,} edges: {shares}")


if __name__ == "__main__":
    main()
