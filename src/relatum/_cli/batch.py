"""What `extract`, `resolve` and `chunk` share: texts go in, and a result for each comes out."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import wraps
from inspect import Parameter, signature
from typing import Annotated, Any

import typer

from relatum._batch.inputs import InputFiles
from relatum._batch.run import BatchRun
from relatum._batch.shards import DOCUMENTS_PER_SHARD, Writer
from relatum._cli import options as option
from relatum._cli.destination import Destination
from relatum._core.options import Options

# A string, since a Path would drop the slash that marks a folder.
_Output = Annotated[
    str | None,
    typer.Option(
        "--output",
        "-o",
        metavar="PATH",
        help="A file, whose suffix implies the format, or FOLDER/ for shards that a rerun resumes.",
    ),
]
_ShardSize = Annotated[
    int | None,
    typer.Option(
        metavar="N",
        min=1,
        help=f"Documents in each shard of -o FOLDER/. By default {DOCUMENTS_PER_SHARD}.",
        rich_help_panel="Cluster",
    ),
]


@dataclass(frozen=True, kw_only=True)
class Batch:
    """The fields with a default are flags."""

    inputs: InputFiles
    model: str
    options: Options
    output: _Output = None
    force: option.Force = False
    workers: option.Workers = None
    scheduler: option.Scheduler = None
    shard_size: _ShardSize = None

    def destination(self, format: str | None, writers: Mapping[str, Writer]) -> Destination:
        parallel = bool(self.workers or self.scheduler)
        return Destination.choose(self.output, format, writers, shard_size=self.shard_size, parallel=parallel)

    def write(self, destination: Destination, command: str, **changed_options: Any) -> None:
        options = replace(self.options, **changed_options)
        run = BatchRun(self.inputs, self.model, options, self.workers, self.scheduler)
        destination.write(run, command, force=self.force)


def with_batch(command: Callable[..., None]) -> Callable[..., None]:
    """Gives a command its inputs and the flags of a `Batch`, which it gets as its first argument."""
    shared = signature(Batch).parameters

    @wraps(command)
    def wrapper(**arguments: Any) -> None:
        command(Batch(**{name: arguments.pop(name) for name in shared}), **arguments)

    _, *own = signature(command).parameters.values()
    parameters = [*(each.replace(kind=Parameter.KEYWORD_ONLY) for each in own), *shared.values()]
    return option.with_model_options(option.with_inputs(option.with_parameters(wrapper, parameters)))
