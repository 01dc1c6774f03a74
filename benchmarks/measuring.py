"""Measuring a piece of work apart from the benchmark that asks for it."""

from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from typing import TypeVar

import numpy as np

Result = TypeVar("Result")


def in_new_process(work: Callable[..., Result], *arguments: object) -> Result:
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(work, *arguments).result()


def peak_mebibytes() -> float:
    """This process's largest resident size, on Linux. `getrusage` would include that of its parent."""
    status = dict(line.split(":", 1) for line in Path("/proc/self/status").read_text().splitlines())
    return int(status["VmHWM"].split()[0]) / 1024


def calibration_error(outcomes: Sequence[tuple[float, bool]], bins: int = 10) -> float:
    """The expected gap between confidence and accuracy, from each decision's confidence and rightness."""
    confidences, right = np.array(outcomes, dtype=float).reshape(-1, 2).T
    gaps = np.bincount(np.minimum(confidences * bins, bins - 1).astype(int), confidences - right)
    return float(np.abs(gaps).sum() / max(len(outcomes), 1))
