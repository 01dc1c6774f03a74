"""The options that several commands take."""

from collections.abc import Callable
from dataclasses import fields
from functools import wraps
from inspect import Parameter, Signature, signature
from pathlib import Path
from typing import Annotated, Any, Literal

from typer import Argument, Option

from relatum._batch.inputs import InputFiles
from relatum._core.options import (
    DEFAULT_MODEL,
    DESCRIPTION_RESOLVERS,
    FHMM_PARTS,
    MAX_BEAM,
    MAX_BUFFER_SIZE,
    PRONOUN_RESOLVERS,
    RELATION_MODELS,
    Options,
)
from relatum._io.known import read_known
from relatum._io.predicates import predicates_file, read_predicates
from relatum._io.results.overwriting import check_not_input
from relatum._io.texts import ReadOptions

_Inputs = Annotated[
    list[Path],
    Argument(
        metavar="INPUT...",
        help="Text, Markdown, HTML, DOCX, PDF, JSON, CSV or Parquet; folders; or - for standard input.",
        readable=False,
    ),
]
Workers = Annotated[
    int | None,
    Option(metavar="N", min=1, help="Share the work among N processes.", rich_help_panel="Cluster"),
]
Scheduler = Annotated[
    str | None,
    Option(metavar="ADDRESS", help="Use this Dask scheduler's workers.", rich_help_panel="Cluster"),
]
Force = Annotated[bool, Option("--force", help="Replace an existing file that relatum did not write.")]
Matching = Annotated[
    Literal["exact", "head"], Option("--match", help="Match mentions by span or by head word.")
]
Singletons = Annotated[bool, Option(help="Score the entities that have one mention.")]
AsJson = Annotated[bool, Option("--json", help="Print the scores as JSON, from 0 to 1.")]

DEVICE_HELP = "Where the model large runs: cpu, cuda, cuda:1 or mps."
BASE_HELP = "A folder with the base encoder of large, in place of the download."

_Flags = dict[str, tuple[object, str | None, str]]
"""Each flag's type, the placeholder for its value, and its help."""

_INPUT_OPTIONS: _Flags = {
    "text_column": (str | None, "NAME", "The column or key that holds the text."),
    "id_column": (str | None, "NAME", "The column or key that holds the id."),
    "whole_page": (bool, None, "Read a web page with its menus and footers, not only its article."),
}
_MODEL_OPTIONS: _Flags = {
    "model": (str, "NAME|FOLDER", "en, the quicker fast, the more accurate large, or a model folder."),
    "scheme": (str | None, "NAME", "What counts as a mention: gum (the default), ontonotes or litbank."),
    "pronouns": (str, "NAME", f"The pronoun resolver: {', '.join(PRONOUN_RESOLVERS)}."),
    "descriptions": (str, "NAME", f"The resolver of descriptions: {', '.join(DESCRIPTION_RESOLVERS)}."),
    "relations": (str, "NAME", f"The relation model: {', '.join(RELATION_MODELS)}."),
    "min_confidence": (float | None, "P", "Leave out facts, and keep pronouns, below this probability."),
    "min_fact_confidence": (float | None, "P", "The same for facts alone."),
    "min_pronoun_confidence": (float | None, "P", "The same for pronouns alone."),
    "without": (list[str], "PART", f"Switch off a part of fhmm: {', '.join(FHMM_PARTS)}. Can be repeated."),
    "buffer_size": (int | None, "N", f"How many entities a factorial HMM keeps, up to {MAX_BUFFER_SIZE}."),
    "beam": (int | None, "N", f"How many hypotheses a search keeps, up to {MAX_BEAM}."),
    "predicates": (str | None, "FILE|NAMES", "Only these predicates: a TOML file, or names with commas."),
    "known": (Path | None, "FILE", "Your own entities: a table with key, name, aliases and type."),
    "threads": (int | None, "N", "Encoder threads. By default one per core, up to 4."),
    "device": (str, "NAME", DEVICE_HELP),
    "base": (str | None, "FOLDER", BASE_HELP),
    "max_characters": (int, "N", "Refuse a longer document."),
    "any_language": (bool, None, "Read a text even if it is clearly not English."),
}
_DEFAULTS: dict[str, object] = {
    **{field.name: field.default for field in (*fields(ReadOptions), *fields(Options))},
    "model": DEFAULT_MODEL,
    "without": [],
    "predicates": None,
    "known": None,
}


def with_model_options(command: Callable[..., None]) -> Callable[..., None]:
    """Gives a command the model's flags, and passes them to it as `model` and `options`."""

    @wraps(command)
    def wrapper(model: str, **arguments: Any) -> None:
        chosen = {name: arguments.pop(name) for name in _MODEL_OPTIONS if name in arguments}
        chosen["without"] = tuple(chosen["without"] or ())
        table, predicates = chosen["known"], chosen["predicates"]
        if output := arguments.get("output"):
            check_not_input(Path(output), list(filter(None, [table, predicates_file(predicates)])))
        chosen["predicates"] = read_predicates(predicates)
        chosen["known"] = read_known(table or ())
        command(**arguments, model=model, options=Options(**chosen))

    return _with_flags(wrapper, _MODEL_OPTIONS, "Model", in_place_of=("model", "options"))


def with_inputs(command: Callable[..., None]) -> Callable[..., None]:
    """Gives a command the paths of texts and the flags for reading them, and passes both as `inputs`."""

    @wraps(command)
    def wrapper(inputs: list[Path], options: Options, **arguments: Any) -> None:
        chosen = {name: arguments.pop(name) for name in _INPUT_OPTIONS}
        files = InputFiles(inputs, ReadOptions(options.max_characters, **chosen))
        command(**arguments, inputs=files, options=options)

    paths = Parameter("inputs", Parameter.POSITIONAL_OR_KEYWORD, annotation=_Inputs)
    return _with_flags(wrapper, _INPUT_OPTIONS, "Input", in_place_of=("inputs",), first=(paths,))


def _with_flags(
    command: Callable[..., None],
    flags: _Flags,
    panel: str,
    *,
    in_place_of: tuple[str, ...],
    first: tuple[Parameter, ...] = (),
) -> Callable[..., None]:
    own = [each for name, each in signature(command).parameters.items() if name not in in_place_of]
    shared = [
        Parameter(
            name,
            Parameter.KEYWORD_ONLY,
            default=_DEFAULTS[name],
            annotation=Annotated[
                kind, Option(f"--{name.replace('_', '-')}", metavar=metavar, help=text, rich_help_panel=panel)
            ],
        )
        for name, (kind, metavar, text) in flags.items()
    ]
    return with_parameters(command, [*first, *own, *shared])


def with_parameters(command: Callable[..., None], parameters: list[Parameter]) -> Callable[..., None]:
    # Typer builds the flags from these two.
    command.__dict__["__signature__"] = Signature(parameters)
    command.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return command
