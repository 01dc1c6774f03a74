"""The server under a long text, on Linux: `python -m benchmarks.server DATA`."""

import json
import re
import subprocess
import sys
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from statistics import median, quantiles

import httpx
import psutil
import typer

from benchmarks.corpora import Data, print_row
from recipes.coreference_corpora import litbank_files
from relatum._core.options import DEFAULT_MODEL
from relatum._io.corpora.conll2012 import read_conll2012

SHORT = (
    "Ana Ruiz joined Norvik in 2019. She now leads its office in Leeds, where her two sons also work hard."
)
LIMIT = 1_000_000
_PAUSE_SECONDS = 0.2


def main(data: Data, model: str = DEFAULT_MODEL, explain: bool = False) -> None:
    """With --explain, the text at the limit is sent again, with a request for all its explanations."""
    books = (text for path in litbank_files(data, "train") for text in read_conll2012(path))
    text = " ".join(word for book in books for word in book.words) * 2
    with _server(model) as (client, process), ThreadPoolExecutor(1) as thread:
        idle, busy = [_short_request(client) for _ in range(50)], []
        reading = thread.submit(_size_of_answer, client, text[: LIMIT // 2], False)
        while not reading.done():
            busy.append(_short_request(client))
        reading.result()
        idle += [_short_request(client) for _ in range(50)]
        print_row("A request of 20 words", "Median, ms", "95th percentile, ms", "Median against idle")
        for name, times in (("Idle", idle), ("Beside 500 KB", busy)):
            figures = 1000 * median(times), 1000 * quantiles(times, n=20)[-1], median(times) / median(idle)
            print_row(name, *(f"{figure:.1f}" for figure in figures))

        while (excess := len(json.dumps({"text": text[:LIMIT], "explain": False})) - LIMIT) > 0:
            text = text[:LIMIT][:-excess]
        print()
        print_row(
            "A request of 1 MB", "Answer, MB", "Peak MiB of all processes", "Counting shared pages in each"
        )
        for explained in (False, True)[: 1 + explain]:
            reading, samples = thread.submit(_size_of_answer, client, text, explained), []
            while not reading.done():
                samples.append(_mebibytes(process))
                time.sleep(_PAUSE_SECONDS)
            peaks = (f"{max(each):.0f}" for each in zip(*samples, strict=True))
            print_row("Explained" if explained else "Plain", f"{reading.result() / 1e6:.0f}", *peaks)


@contextmanager
def _server(model: str) -> Iterator[tuple[httpx.Client, psutil.Process]]:
    command = [sys.executable, "-m", "relatum", "serve", "--port", "0", "--model", model]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            line = server.stderr.readline() if server.stderr else ""
            if not (url := re.search(r"http://\S+", line)):
                sys.exit(line)
            with httpx.Client(base_url=url[0], timeout=60, trust_env=False) as client:
                yield client, psutil.Process(server.pid)
        finally:
            server.terminate()


def _short_request(client: httpx.Client) -> float:
    time.sleep(_PAUSE_SECONDS)
    start = time.perf_counter()
    client.post("/extract", json={"text": SHORT}).raise_for_status()
    return time.perf_counter() - start


def _size_of_answer(client: httpx.Client, text: str, explain: bool) -> int:
    with client.stream("POST", "/extract", json={"text": text, "explain": explain}) as response:
        return sum(map(len, response.raise_for_status().iter_bytes()))


def _mebibytes(server: psutil.Process) -> tuple[float, float]:
    """The proportional and the resident size, summed over the server and its workers."""
    sizes = [each.memory_full_info() for each in (server, *server.children())]
    return sum(each.pss for each in sizes) / 2**20, sum(each.rss for each in sizes) / 2**20


if __name__ == "__main__":
    typer.run(main)
