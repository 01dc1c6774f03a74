"""The `relatum` command."""

import json
import logging
import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Literal

import typer
from rich.console import Console
from rich.progress import track

from relatum import __version__
from relatum._cli import options as option
from relatum._cli.batch import run_batch
from relatum._cli.writers import EXTRACT_WRITERS, RESOLVE_WRITERS, choose_writer, console
from relatum._engine import Engine
from relatum._errors import OptionError, RelatumError
from relatum._evaluation import Evaluation
from relatum._formats.corpora import read_labelled
from relatum._metrics.report import Report
from relatum._model import Model
from relatum._options import Options
from relatum._scoring import score_files
from relatum._views.tables import printable, report_tables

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


@app.command()
@option.with_model_options
def extract(
    inputs: option.Inputs,
    output: option.Output = None,
    format: Annotated[Literal["table", "jsonl"] | None, typer.Option(help="A table by default.")] = None,
    explain: Annotated[
        bool, typer.Option("--explain", help="Show why each pronoun got its antecedent.")
    ] = False,
    *,
    model: str,
    options: Options,
) -> None:
    """Find the entities and the relations between them."""
    write = choose_writer(EXTRACT_WRITERS, format, output)
    run_batch(inputs, output, write, model, replace(options, explain=explain))


@app.command()
@option.with_model_options
def resolve(
    inputs: option.Inputs,
    output: option.Output = None,
    format: Annotated[Literal["text", "jsonl"] | None, typer.Option(help="Text by default.")] = None,
    *,
    model: str,
    options: Options,
) -> None:
    """Replace pronouns with the names of their entities."""
    write = choose_writer(RESOLVE_WRITERS, format, output)
    run_batch(inputs, output, write, model, replace(options, relations="none"))


@app.command()
def score(
    key: Annotated[
        Path, typer.Argument(help="The right answers: CoNLL-U, CoNLL-2012, our JSON Lines, or a folder.")
    ],
    response: Annotated[Path, typer.Argument(help="The answers to score, in any of the same formats.")],
    match: option.Matching = "exact",
    singletons: option.Singletons = True,
    as_json: option.AsJson = False,
) -> None:
    """Compare two annotations of the same documents."""
    report = Report(match, singletons)
    score_files(key, response, report)
    _print_report(report, as_json)


@app.command()
@option.with_model_options
def evaluate(
    corpora: Annotated[
        list[Path],
        typer.Argument(
            metavar="CORPUS...", help="CoNLL-U, CoNLL-2012, GAP, DocRED or our JSON Lines; or folders."
        ),
    ],
    raw: Annotated[bool, typer.Option("--raw", help="Start from the text, not the corpus's words.")] = False,
    gold_mentions: Annotated[
        bool, typer.Option("--gold-mentions", help="Give the model the mentions.")
    ] = False,
    trees: Annotated[
        Path | None, typer.Option(metavar="FOLDER", help="Constituency trees for hobbs, as ID.ptb.")
    ] = None,
    versus: Annotated[
        str | None, typer.Option(metavar="NAME", help="Test the difference from this pronoun resolver.")
    ] = None,
    match: option.Matching = "exact",
    singletons: option.Singletons = True,
    as_json: option.AsJson = False,
    *,
    model: str,
    options: Options,
) -> None:
    """Run a model on labelled corpora and score it."""
    systems = [
        options,
        *([replace(options, pronouns=versus, without=(), buffer_size=None)] if versus else []),
    ]
    corpus = list(read_labelled(corpora))  # so that a bad file stops the run before it has cost anything
    loaded, reports = Model.load(model), []
    for system in systems:
        quiet = not sys.stderr.isatty()
        shown = track(corpus, system.pronouns, console=Console(stderr=True), transient=True, disable=quiet)
        reports.append(
            Evaluation(Engine(loaded, system), raw, gold_mentions, trees).run(
                shown, Report(match, singletons)
            )
        )
    if versus:
        reports[0].compare_pronouns(versus, reports[1])
    _print_report(reports[0], as_json)


def _print_report(report: Report, as_json: bool) -> None:
    if as_json:
        print(json.dumps(report.to_dict(), indent=2))
    else:
        console(sys.stdout).print(*report_tables(report))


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
    except (RelatumError, OSError) as error:
        logger.error("%s", error)
        sys.exit(2 if isinstance(error, OptionError) else 1)
    finally:
        logger.removeHandler(handler)
