"""How the cost of a graph grows with the collection: `python -m benchmarks.graph [TEXTS...]`.

The texts, by default the sample article, are extracted once. Their records are then repeated under new ids
and saved, with people and organisations renamed so that each bearer is in two records on average. Places
recur throughout. Each size is read back and joined in a process of its own.
"""

import argparse
import random
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import relatum
from benchmarks.measuring import in_new_process, peak_mebibytes
from relatum._batch.inputs import InputFiles
from relatum._batch.run import BatchRun
from relatum._core.options import Options
from relatum._io.results.jsonl import json_line
from relatum._io.texts import ReadOptions

ARTICLE = Path(__file__).parent.parent / "examples" / "article.txt"
_LETTERS = str.maketrans("0123456789", "abcdefghij")


def collection(samples: Sequence[relatum.Document], size: int) -> Iterator[str]:
    generator, templates = random.Random(0), list(map(_template, samples))
    for index in range(size):
        ending = str(generator.randrange(max(size // len(samples) // 2, 1))).translate(_LETTERS)
        yield templates[index % len(samples)].replace("<id>", str(index)).replace("<ending>", ending)


def _template(sample: relatum.Document) -> str:
    record = sample.to_dict() | {"id": "<id>"}
    for entity in record["entities"]:
        if entity["aliases"] and entity["type"] != "place":
            entity["name"] += "<ending>"
            entity["aliases"] = [f"{alias}<ending>" for alias in entity["aliases"]]
    return json_line(record)


def measure(saved: Path, outputs: Sequence[str]) -> tuple[str, dict[str, float], float]:
    """The graph's size, the CPU seconds of each step, and the peak memory."""
    start = time.process_time()
    graph = relatum.graph(saved)
    seconds = {"reading and joining": time.process_time() - start}
    for output in outputs:
        start = time.process_time()
        graph.save(saved.with_name(output))
        seconds[output] = time.process_time() - start
    return f"{len(graph.nodes):,} nodes, {len(graph.facts):,} facts", seconds, peak_mebibytes()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("texts", nargs="*", type=Path, default=[ARTICLE])
    parser.add_argument("--model", default="en")
    parser.add_argument("--sizes", nargs="+", type=int, default=[5_000, 100_000])
    parser.add_argument("--outputs", nargs="*", default=["graph.graphml"])
    arguments = parser.parse_args()

    inputs = InputFiles(arguments.texts, ReadOptions(Options.max_characters))
    with BatchRun(inputs, arguments.model, Options(threads=1)).documents() as documents:
        samples = list(documents or ())
    nlp, timed = relatum.load(arguments.model, threads=1), (samples * 10)[:10]
    start = time.process_time()
    words = sum(len(nlp(sample.text).text.split()) for sample in timed)
    mean_words = sum(len(sample.text.split()) for sample in samples) / len(samples)
    extraction = (time.process_time() - start) / words * mean_words
    mean_facts = sum(len(sample.main_facts()) for sample in samples) / len(samples)
    print(
        f"A record has {mean_words:.0f} words and {mean_facts:.1f} facts. Times are shares of extracting it."
    )
    for size in arguments.sizes:
        with TemporaryDirectory() as folder:
            saved = Path(folder, "saved.jsonl")
            with saved.open("w", encoding="utf-8") as stream:
                stream.writelines(collection(samples, size))
            extent, seconds, peak = in_new_process(measure, saved, arguments.outputs)
        shares = ", ".join(f"{name} {each / size / extraction:.1%}" for name, each in seconds.items())
        print(f"{size:,} records, {extent}, {peak:,.0f} MiB: {shares}", flush=True)


if __name__ == "__main__":
    main()
