"""A relation model's topics as tables, and as a plot like Figure 7.7 of Li (2012)."""

from collections.abc import Iterator
from typing import BinaryIO

import numpy as np
from rich import box
from rich.table import Table
from rich.text import Text

from relatum._facts.topics import TopicSummary
from relatum._views.tables import printable

PLOT_FORMATS = ("png", "svg", "pdf")
_MAIN_TOPICS = 6


def topic_tables(summary: TopicSummary) -> Iterator[Table]:
    topics = Table("Topic", "Speaks for", "Top features", box=box.SIMPLE_HEAD)
    for number, (relation, features) in enumerate(zip(summary.favoured, summary.features, strict=True)):
        topics.add_row(str(number), Text(printable(relation)), Text(printable(" | ".join(features))))
    yield topics
    if summary.distributions:
        relations = Table("Relation", "Main topics, with their shares", box=box.SIMPLE_HEAD)
        for relation, shares in summary.distributions.items():
            main = (f"{topic}: {shares[topic]:.0%}" for topic in np.argsort(-shares)[:_MAIN_TOPICS])
            relations.add_row(Text(printable(relation)), ", ".join(main))
        yield relations


def plot_topics(summary: TopicSummary, stream: BinaryIO, image_format: str) -> None:
    from matplotlib.figure import Figure

    rows = len(summary.distributions)
    figure = Figure(figsize=(9, 0.6 + 0.8 * rows), layout="constrained")
    panels = figure.subplots(rows, sharex=True, squeeze=False)[:, 0]
    for axes, (relation, shares) in zip(panels, summary.distributions.items(), strict=True):
        axes.bar(range(len(shares)), shares)
        axes.set_title(printable(relation), loc="left", fontsize=9, pad=2, parse_math=False)
        axes.tick_params(labelsize=8)
        axes.spines[["top", "right"]].set_visible(False)
    figure.supxlabel("Topic", fontsize=10)
    figure.supylabel("Mean share of the relation's features", fontsize=10)
    figure.savefig(stream, format=image_format, metadata={"Creator": "relatum"})
