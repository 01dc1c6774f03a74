"""The options that several commands take."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

from relatum._options import PRONOUN_RESOLVERS, RELATION_MODELS

_PANEL = "Model"

Inputs = Annotated[
    list[Path],
    Argument(
        metavar="INPUT...",
        help="Text files, JSON Lines with id and text, folders of them, or - for standard input.",
        readable=False,
    ),
]
Output = Annotated[
    Path | None,
    Option("--output", "-o", help="Write here instead of to standard output. The suffix implies the format."),
]
Model = Annotated[
    str, Option(metavar="NAME|FOLDER", help="A shipped model or a model folder.", rich_help_panel=_PANEL)
]
Scheme = Annotated[
    str,
    Option(
        metavar="gum|ontonotes|litbank",
        help="Whose conventions decide what a mention is.",
        rich_help_panel=_PANEL,
    ),
]
Pronouns = Annotated[
    str, Option(metavar="|".join(PRONOUN_RESOLVERS), help="The pronoun resolver.", rich_help_panel=_PANEL)
]
Relations = Annotated[
    str, Option(metavar="|".join(RELATION_MODELS), help="The relation model.", rich_help_panel=_PANEL)
]
MinConfidence = Annotated[
    float | None,
    Option(
        metavar="P",
        help="Leave out relations, and keep pronouns, below this probability.",
        rich_help_panel=_PANEL,
    ),
]
Beam = Annotated[
    int, Option(metavar="N", help="Labellings that the antecedent search keeps.", rich_help_panel=_PANEL)
]
Threads = Annotated[
    int | None,
    Option(metavar="N", help="Encoder threads. By default one per core, up to 4.", rich_help_panel=_PANEL),
]
MaxCharacters = Annotated[int, Option(metavar="N", help="Refuse a longer document.", rich_help_panel=_PANEL)]

Matching = Annotated[
    Literal["exact", "head"], Option("--match", help="Match mentions by their span or by their head word.")
]
Singletons = Annotated[bool, Option(help="Score the entities that have one mention.")]
AsJson = Annotated[bool, Option("--json", help="Print the scores as JSON, from 0 to 1.")]
