"""Build a model in one run: `python -m recipes.build RECIPE DATA WORK`. Run it again to carry on."""

import hashlib
import json
import logging
import sys
from dataclasses import asdict, replace
from functools import partial, reduce
from operator import or_
from pathlib import Path
from typing import Annotated, Any

import torch
import typer

from recipes import credits
from recipes.dev_scores import DevScorer
from recipes.earlier_models import named_model
from recipes.encoders import base_folder, starting_network, with_fact_heads
from recipes.mix import Mix
from recipes.settings import Recipe
from recipes.stack import stacked
from relatum._core.errors import OptionError, RelatumError
from relatum._core.options import Options
from relatum._model.finding import SHIPPED
from relatum._model.folder import CARD, require_replaceable, write_model
from relatum._pipeline.model import EncoderParts
from relatum._training.lessons import prepare_lessons
from relatum._training.loop import Checkpoint, Schedule, Teaching, train_network
from relatum._training.network import Network
from relatum._training.relations import defaults

logger = logging.getLogger(__name__)


def build(
    recipe_file: Annotated[Path, typer.Argument(metavar="RECIPE", help="Such as recipes/large.toml.")],
    data: Annotated[Path, typer.Argument(help="The corpora, as `python -m recipes.fetch` lays them out.")],
    work: Annotated[Path, typer.Argument(help="A folder for the checkpoint, the lessons and the model.")],
    ship: Annotated[bool, typer.Option(help="Write over the shipped model of this name instead.")] = False,
) -> None:
    recipe = Recipe.read(recipe_file)
    output = (SHIPPED if ship else work) / recipe.name
    if work.resolve().is_relative_to(SHIPPED.resolve()):
        raise OptionError(f"{work} holds the shipped models; give another WORK, and --ship to replace one")
    require_replaceable(output)
    work.mkdir(parents=True, exist_ok=True)
    mix = Mix.read(data, recipe.data)
    network = starting_network(recipe, mix)
    subject = _fingerprint(recipe, mix, network)
    checkpoint = Checkpoint(work / f"{recipe.name}.pt", subject, recipe.score_every)
    train(network, mix, recipe.schedule, data, checkpoint, _teaching(recipe, mix, network, work))
    if stage := recipe.facts:
        of_facts = Mix.read(data, stage.data)
        network = with_fact_heads(network.stored(), stage, of_facts, _base(recipe))
        subject += f" {asdict(stage)} {of_facts.fingerprint}"
        checkpoint = Checkpoint(work / f"{recipe.name}-facts.pt", subject, recipe.score_every)
        train(network, of_facts, stage.schedule, data, checkpoint)
        mix = replace(mix, sources={**of_facts.sources, **mix.sources})
    finish(network.stored(), recipe, mix, output)


def train(
    network: Network,
    mix: Mix,
    schedule: Schedule,
    data: Path,
    checkpoint: Checkpoint,
    teaching: Teaching | None = None,
) -> None:
    def log_scores(steps: int) -> None:
        scores = ", ".join(f"{name} {100 * f1:.1f}" for name, f1 in dev.scores(network.analyser()).items())
        logger.info("dev after step %d: %s", steps, scores)

    dev = DevScorer.read(data, mix)
    loaders = 2 if torch.cuda.is_available() and sys.platform == "linux" else 0
    train_network(network, mix.draw, schedule, checkpoint, teaching, log_scores, loaders)


def _teaching(recipe: Recipe, mix: Mix, network: Network, work: Path) -> Teaching | None:
    if not (settings := recipe.teaching):
        return None
    teacher = Network.of(named_model(settings.teacher).encoder)
    courses = []
    for course in mix.settings.courses:
        folder = work / _lessons_name(teacher, mix, course)
        courses.append(prepare_lessons(teacher, partial(mix.draw_lesson, course), settings.lessons, folder))
    return Teaching.of(network, teacher, list(zip(*courses, strict=True)), settings.loss_weights)


def _lessons_name(teacher: Network, mix: Mix, course: str) -> str:
    """Students share a folder of lessons if they have the same teacher and draw their passages alike."""
    drawn = mix.settings.courses[course], mix.settings.renamed_share, mix.settings.regendered_share
    digest = hashlib.sha256(json.dumps(drawn).encode())
    for weight in teacher.encoder.state_dict().values():
        digest.update(weight.numpy().tobytes())
    return f"lessons-{digest.hexdigest()[:8]}"


def _base(recipe: Recipe) -> str | None:
    return str(base_folder(recipe.encoder)) if recipe.adapters else None


def finish(encoder: EncoderParts, recipe: Recipe, mix: Mix, output: Path) -> None:
    """Fit all that stacks on the trained encoder, as it will be stored, and write the model."""
    base = _base(recipe)
    device = "cuda" if base and torch.cuda.is_available() else "cpu"
    analyser = encoder.analyser(Options().thread_count, device, base)
    model = stacked(encoder, analyser, recipe.stack, mix)
    shipped_card = SHIPPED / recipe.name / CARD
    card = shipped_card.read_text(encoding="utf-8") if shipped_card.exists() else _plain_card(recipe)
    write_model(replace(model, about=about(recipe)), output, card)
    logger.info("wrote %s", output)


def about(recipe: Recipe) -> dict[str, Any]:
    sources = [*recipe.data.sources, *(recipe.facts.data.sources if recipe.facts else ())]
    inherited = (named_model(name).about.get("training_data", {}) for name in recipe.forerunners)
    return {
        "licence": credits.LICENCE,
        "base_encoder": {"name": recipe.encoder.name, "licence": recipe.encoder.licence},
        "training_data": reduce(or_, inherited, {}) | credits.training_data(sources),
        "recipe": asdict(recipe),
        "relation_trainers": {name: asdict(trainer) for name, trainer in defaults.TRAINERS.items()},
    }


def _fingerprint(recipe: Recipe, mix: Mix, network: Network) -> str:
    """Of all that the first stage depends on. What comes later can change without running it again."""
    trained = {name: part for name, part in asdict(recipe).items() if name not in ("stack", "facts")}
    parts = [
        trained,
        [named_model(name).about for name in recipe.forerunners],
        network.splitter.definition,
        mix.fingerprint,
    ]
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()


def _plain_card(recipe: Recipe) -> str:
    return f"# {recipe.name}\n\n`manifest.json` has its recipe, and the terms of its encoder and its data.\n"


if __name__ == "__main__":
    logging.basicConfig(format="%(asctime)s %(message)s")
    for package in ("__main__", "recipes", "relatum"):
        logging.getLogger(package).setLevel(logging.INFO)
    torch.backends.cuda.matmul.allow_tf32 = True  # for the heads, which train in single precision
    try:
        typer.run(build)
    except RelatumError as error:
        sys.exit(f"error: {error}")
