"""`relatum evaluate`."""

import sys
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer
from rich.console import Console
from rich.progress import track

from relatum._cli import options as option
from relatum._cli.reports import print_report
from relatum._engine import Engine
from relatum._evaluation import Evaluation
from relatum._formats.corpora import read_labelled
from relatum._metrics.report import Report
from relatum._model import Model
from relatum._options import Options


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
    print_report(reports[0], as_json)
