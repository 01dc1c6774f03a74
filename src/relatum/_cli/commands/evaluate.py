"""`relatum evaluate`."""

import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer
from rich.console import Console
from rich.progress import track

from relatum._batch.receipts import require_finished
from relatum._cli import options as option
from relatum._cli.reports import print_report
from relatum._core.corpus import AnnotatedText
from relatum._core.document import Document
from relatum._core.errors import InputError, OptionError
from relatum._core.files import replacing
from relatum._core.options import Options
from relatum._evaluation.evaluation import Evaluation
from relatum._evaluation.metrics.report import Report
from relatum._io.corpora.finding import Labelled, read_labelled
from relatum._io.results.overwriting import check_output
from relatum._model.folder import read_model
from relatum._pipeline.engine import Engine
from relatum._views.mistakes import mistakes_page


@option.with_model_options
def evaluate(
    corpora: Annotated[
        list[Path],
        typer.Argument(
            metavar="CORPUS...", help="CoNLL-U, CoNLL-2012, GAP, DocRED or our JSON Lines; or folders."
        ),
    ],
    output: Annotated[
        Path | None,
        typer.Option(
            "--output", "-o", metavar="PAGE.html", help="Also write a page of missed and wrong links."
        ),
    ] = None,
    force: option.Force = False,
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
        *(
            [replace(options, pronouns=versus, descriptions="mixture", without=(), buffer_size=None)]
            if versus
            else []
        ),
    ]
    require_finished(corpora)
    corpus = list(read_labelled(corpora))  # so that a bad file stops the run before it has cost anything
    if output:
        _check_page(output, corpus, force)
    loaded = read_model(model)
    reports = [Report(match, singletons, mistakes=[] if output else None), Report(match, singletons)]
    for system, report in zip(systems, reports, strict=False):
        quiet = not sys.stderr.isatty()
        shown = track(corpus, system.pronouns, console=Console(stderr=True), transient=True, disable=quiet)
        Evaluation(Engine(loaded, system), raw, gold_mentions, trees).run(shown, report)
    if versus:
        reports[0].compare_pronouns(versus, reports[1])
    print_report(reports[0], as_json)
    if output:
        with replacing(output) as stream:
            stream.writelines(part.encode() for part in mistakes_page(reports[0]))


def _check_page(output: Path, corpus: Sequence[Labelled], force: bool) -> None:
    if output.suffix.lower() not in (".html", ".htm"):
        raise OptionError(f"{output} must end in .html; for the scores as data, use --json")
    check_output(output, "html", force=force)
    if not any(map(_has_coreference, corpus)):
        raise InputError(
            "-o shows mistakes in coreference chains, so it needs CoNLL-U, CoNLL-2012 or JSON Lines"
        )


def _has_coreference(item: Labelled) -> bool:
    return isinstance(item, Document) or (isinstance(item, AnnotatedText) and item.facts is None)
