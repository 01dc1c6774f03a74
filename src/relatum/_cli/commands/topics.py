"""`relatum topics`."""

import sys
from pathlib import Path
from typing import Annotated, Literal

from typer import Option

from relatum._cli.options import Force
from relatum._cli.writers import console
from relatum._core.errors import ModelError
from relatum._core.extras import require
from relatum._core.files import replacing
from relatum._core.options import DEFAULT_MODEL, require_choice
from relatum._facts.topics import summarise
from relatum._io.results.overwriting import check_output
from relatum._model.folder import read_model
from relatum._views.topics import PLOT_FORMATS, plot_topics, topic_tables


def topics(
    output: Annotated[
        Path | None, Option("--output", "-o", help="Also plot each relation's topics, as .png, .svg or .pdf.")
    ] = None,
    force: Force = False,
    top: Annotated[int, Option(min=1, metavar="N", help="Features to show for each topic.")] = 8,
    model: Annotated[
        str, Option(metavar="NAME|FOLDER", help="A shipped model or a model folder.")
    ] = DEFAULT_MODEL,
    relations: Annotated[Literal["medlda", "llda"], Option(help="The relation model.")] = "medlda",
) -> None:
    """Show what the relation model's topics stand for."""
    image_format = output.suffix.lower().removeprefix(".") if output else ""
    if output:
        require_choice("the plot's suffix", image_format, PLOT_FORMATS)
        require("plot", "a plot", "matplotlib")
        check_output(output, image_format, force=force)
    chosen = read_model(model).relation_model(relations)
    if chosen is None:
        raise ModelError(f"{model} was trained without relations, so it has no topics")
    summary = summarise(chosen, top)
    console(sys.stdout).print(*topic_tables(summary))
    if output:
        if not summary.distributions:
            raise ModelError(f"{model} does not record its relations' topics; train it again to plot them")
        with replacing(output) as stream:
            plot_topics(summary, stream, image_format)
