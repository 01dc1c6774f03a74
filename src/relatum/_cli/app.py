"""The `relatum` command."""

import logging
import signal
import sys
from collections.abc import Sequence
from contextlib import suppress
from typing import Annotated

import typer

from relatum import __version__
from relatum._cli.commands.chunk import chunk
from relatum._cli.commands.convert import convert
from relatum._cli.commands.evaluate import evaluate
from relatum._cli.commands.extract import extract
from relatum._cli.commands.graph import graph
from relatum._cli.commands.resolve import resolve
from relatum._cli.commands.score import score
from relatum._cli.commands.serve import serve
from relatum._cli.commands.topics import topics
from relatum._cli.commands.train import train
from relatum._core.errors import OptionError, RelatumError
from relatum._views.tables import printable

logger = logging.getLogger("relatum")

app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False)


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"relatum {__version__}")
        raise typer.Exit


@app.callback()
def _overview(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    """Who is who in English text, and how they are related."""


for command in (extract, resolve, chunk, graph, score, evaluate, train, convert, topics, serve):
    app.command()(command)


class _OneLine(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return f"relatum: {record.levelname.lower()}: {printable(record.getMessage())}"


def main(arguments: Sequence[str] | None = None) -> None:
    """Run a command and exit: with 1 for bad input or a bad model, and with 2 for wrong usage."""
    handler = logging.StreamHandler()
    handler.setFormatter(_OneLine())
    logger.addHandler(handler)
    try:
        app(arguments, prog_name="relatum")
    except RelatumError as error:
        logger.error("%s", error)
        sys.exit(2 if isinstance(error, OptionError) else 1)
    except OSError as error:
        logger.error("%s", f"{error.filename}: {error.strerror}" if error.filename and error.errno else error)
        sys.exit(1)
    finally:
        logger.removeHandler(handler)


def run() -> None:
    """`main`, in a process of its own."""
    for number in signal.Signals:
        if number.name in ("SIGTERM", "SIGHUP") and signal.getsignal(number) == signal.SIG_DFL:
            # An exception lets every writer remove its draft, which holds the documents' text.
            signal.signal(number, lambda number, _: sys.exit(128 + number))
    try:
        main()
    finally:
        with suppress(OSError):  # already reported, and Python would try the write again as it exits
            sys.stdout.close()
