"""Build the shipped model: `python -m recipes.build DATA WORK`. Run it again to carry on after a stop."""

import logging
from dataclasses import asdict, replace
from pathlib import Path
from typing import Annotated

import torch
import typer
from huggingface_hub import hf_hub_download

from recipes import settings
from recipes.lexicon import gender_lexicon
from recipes.mix import Mix
from recipes.stack import (
    fit_coreference,
    fit_pronouns,
    fit_relation_model,
    gold_discourses,
    held_out_documents,
)
from relatum._analysis.lexemes import LexemeTable
from relatum._analysis.pieces import WordPieces
from relatum._model import SHIPPED, EncoderParts, Model
from relatum._options import DEFAULT_MODEL, Options
from relatum._training.encoder import Schedule, train_encoder
from relatum._training.export import export_encoder, import_network
from relatum._training.network import Network

logger = logging.getLogger(__name__)


def build(
    data: Annotated[Path, typer.Argument(help="The corpora, laid out as docs/training.md says.")],
    work: Annotated[Path, typer.Argument(help="A folder for the checkpoint, outside the repository.")],
    output: Annotated[Path, typer.Option("--output", "-o")] = SHIPPED / DEFAULT_MODEL,
    start: Annotated[
        str | None, typer.Option(help="Start from this relatum model's encoder and heads.")
    ] = None,
    steps: Annotated[int, typer.Option(help="With --start, 0 refits only what stacks on the encoder.")] = (
        settings.SCHEDULE.steps
    ),
) -> None:
    mix = Mix.read(data)
    schedule = replace(settings.SCHEDULE, steps=steps)
    previous = Model.load(start) if start else None
    runs = list(previous.about["encoder_runs"]) if previous else []
    if previous and not steps:
        encoder = previous.encoder
    else:
        work.mkdir(parents=True, exist_ok=True)
        encoder = _train(data, mix, previous, schedule, work / "encoder.pt")
        runs.append(asdict(schedule) | {"examples_per_step": settings.EXAMPLES_PER_STEP})

    analyser = encoder.analyser(Options().thread_count)
    logger.info("fitting the hybrid model")
    held_out = list(held_out_documents(analyser, mix))
    coreference = fit_coreference(held_out)
    logger.info("fitting the pronoun resolvers")
    pronouns = fit_pronouns(list(gold_discourses(analyser, mix)), held_out, coreference)
    logger.info("fitting MedLDA")
    relations = fit_relation_model(analyser, mix)
    about = {**settings.CREDITS, "encoder_runs": runs, "medlda": asdict(settings.MEDLDA)}
    card = (Path(__file__).parent / "MODEL_CARD.md").read_text(encoding="utf-8")
    Model(encoder, coreference, pronouns, relations, about).save(output, card)
    logger.info("wrote %s", output)


def _train(
    data: Path, mix: Mix, previous: Model | None, schedule: Schedule, checkpoint: Path
) -> EncoderParts:
    torch.manual_seed(schedule.seed)
    if previous:
        network = import_network(previous.encoder.graph, previous.encoder.heads, previous.encoder.labels)
        pieces = WordPieces(previous.encoder.tokenizer)
    else:
        network = Network.from_pretrained(settings.BASE_ENCODER, mix.labels())
        pieces = WordPieces(
            Path(hf_hub_download(settings.BASE_ENCODER, "tokenizer.json")).read_text(encoding="utf-8")
        )
    genders = gender_lexicon(data)
    train_encoder(network, mix.draw, pieces, LexemeTable(genders), schedule, checkpoint)
    graph = export_encoder(network)
    return EncoderParts(
        graph, network.head_arrays(), pieces.definition, genders, network.labels, settings.WINDOW_PIECES
    )


if __name__ == "__main__":
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(message)s")
    typer.run(build)
