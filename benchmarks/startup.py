"""CPU time from a command's start to its first result: `python -m benchmarks.startup OTHER/src`.

Both copies run in this environment, in turns, so that a change in the machine's load falls on both.
"""

import os
import statistics
import subprocess
import sys
from pathlib import Path
from resource import RUSAGE_CHILDREN, getrusage
from tempfile import TemporaryDirectory
from typing import Annotated

import typer

from benchmarks.corpora import print_row

_ROOT = Path(__file__).parent.parent
_ARTICLE = "examples/article.txt"
_ARGUMENTS = {
    "`relatum extract`": ["-m", "relatum", "extract", _ARTICLE],
    "`relatum.load()(text)`": ["-c", f"import relatum; relatum.load()(open('{_ARTICLE}').read())"],
}


def main(
    other: Annotated[Path, typer.Argument(exists=True, help="The src folder of the copy to compare with.")],
    runs: Annotated[int, typer.Option(min=1, help="How often to start each.")] = 7,
) -> None:
    print_row("Median CPU-seconds", "This copy", "The other", "Ratio")
    with TemporaryDirectory() as bytecode:
        for name, arguments in _ARGUMENTS.items():
            rounds = [
                [_cpu_seconds(arguments, source, bytecode) for source in (_ROOT / "src", other.resolve())]
                for _ in range(runs + 1)
            ]
            # The first round compiles the modules, which pip does when it installs them.
            ours, theirs = map(statistics.median, zip(*rounds[1:], strict=True))
            print_row(name, f"{ours:.2f}", f"{theirs:.2f}", f"{ours / theirs:.2f}")


def _cpu_seconds(arguments: list[str], source: Path, bytecode: str) -> float:
    environment = os.environ | {
        "PYTHONPATH": str(source),
        "PYTHONPYCACHEPREFIX": bytecode,
        "PYTHONDONTWRITEBYTECODE": "",
    }
    before = getrusage(RUSAGE_CHILDREN)
    subprocess.run([sys.executable, *arguments], cwd=_ROOT, env=environment, check=True, capture_output=True)
    after = getrusage(RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


if __name__ == "__main__":
    typer.run(main)
