"""Build a shipped model: `python -m recipes.build DATA WORK`. Run it again to carry on after a stop."""

import logging
from dataclasses import asdict, replace
from functools import partial
from pathlib import Path
from typing import Annotated

import numpy as np
import torch
import typer
from huggingface_hub import hf_hub_download

from recipes import settings
from recipes.lexicon import gender_lexicon
from recipes.mix import Mix
from recipes.stack import (
    fit_coreference,
    fit_pronouns,
    fit_relation_models,
    gold_discourses,
    held_out_documents,
    held_out_pairs,
    with_opening_bias,
)
from relatum._core.options import DEFAULT_MODEL, Options
from relatum._model.finding import SHIPPED
from relatum._model.folder import read_model, write_model
from relatum._network.encoder import Encoder
from relatum._network.subwords import WordPieces
from relatum._pipeline.model import EncoderParts, Model
from relatum._pipeline.resolvers import PronounModels
from relatum._text.agreement import GenderLexicon
from relatum._text.lexemes import LexemeTable
from relatum._training.batch import Batch
from relatum._training.encoder import train_encoder
from relatum._training.export import export_encoder, import_network
from relatum._training.network import Network
from relatum._training.pruning import keep_layers, keep_neurons
from relatum._training.relabel import relabelled
from relatum._training.relation_head import encoded_sentences, train_relation_head
from relatum._training.relations import defaults
from relatum._training.stack import PRONOUN_PENALTIES, fit_pronoun_tables

logger = logging.getLogger(__name__)


def build(
    data: Annotated[Path, typer.Argument(help="The corpora, laid out as docs/training.md says.")],
    work: Annotated[Path, typer.Argument(help="A folder for checkpoints, outside the repository.")],
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="By default the shipped model.")
    ] = None,
    start: Annotated[
        str | None,
        typer.Option(help="Make only the last run, from this relatum model's encoder and heads."),
    ] = None,
    steps: Annotated[
        int | None,
        typer.Option(help="Of the last run. With --start, 0 refits only what stacks on the encoder."),
    ] = None,
    fast: Annotated[
        bool, typer.Option(help="Distil the model `fast` from --start, by default `en`.")
    ] = False,
) -> None:
    work.mkdir(parents=True, exist_ok=True)
    previous = read_model(start or DEFAULT_MODEL) if start or fast else None
    if previous:
        encoder, records = previous.encoder, list(previous.about["encoder_runs"])
    else:
        encoder, records = _first_run(data, work / "first.pt"), [_record(settings.FIRST_RUN)]
    mix = Mix.read(data, detector=encoder.analyser(Options().thread_count))

    *earlier, (name, last) = ({"fast": settings.FAST_RUN} if fast else settings.LATER_RUNS).items()
    runs = {} if previous else dict(earlier)
    if steps != 0:
        runs[name] = last._replace(schedule=replace(last.schedule, steps=steps or last.schedule.steps))
    for name, run in runs.items():
        encoder = _later_run(encoder, mix, run, work / f"{name}.pt")
        records.append(_record(run) | {"relation_head_steps": settings.RELATION_HEAD_STEPS})

    card = (Path(__file__).parent / "MODEL_CARD.md").read_text(encoding="utf-8")
    output = output or SHIPPED / ("fast" if fast else DEFAULT_MODEL)
    # The pronoun tables use no evidence about links, so a student can keep its teacher's.
    write_model(
        _stacked(encoder, mix, records, previous.pronouns if previous and fast else None), output, card
    )
    logger.info("wrote %s", output)


def _later_run(encoder: EncoderParts, mix: Mix, run: settings.Run, checkpoint: Path) -> EncoderParts:
    labels, teacher = mix.labels(), None
    network = import_network(encoder.graph, relabelled(encoder.heads, encoder.labels, labels), labels)
    if run.student:
        shrink(network, run.student, encoder, mix)
        teacher = encoder.analyser(Options().thread_count).reader.encoder
    trained = _train(network, WordPieces(encoder.tokenizer), encoder.genders, mix, run, checkpoint, teacher)
    logger.info("training the relation head")
    return _with_trained_relation_head(trained, mix)


def shrink(network: Network, student: settings.Student, encoder: EncoderParts, mix: Mix) -> None:
    random, pieces = np.random.default_rng(0), WordPieces(encoder.tokenizer)
    examples = mix.draw(dict.fromkeys(mix.sources.keys() - {"litbank"}, 1), random)
    keep_layers(network, student.layers)
    keep_neurons(
        network, student.neurons, Batch.of(examples, pieces, LexemeTable(encoder.genders), 0, random).windows
    )


def _first_run(data: Path, checkpoint: Path) -> EncoderParts:
    mix = Mix.read(data)
    torch.manual_seed(settings.FIRST_RUN.schedule.seed)
    network = Network.from_pretrained(settings.BASE_ENCODER, mix.labels())
    tokenizer = Path(hf_hub_download(settings.BASE_ENCODER, "tokenizer.json")).read_text(encoding="utf-8")
    return _train(network, WordPieces(tokenizer), gender_lexicon(data), mix, settings.FIRST_RUN, checkpoint)


def _train(
    network: Network,
    pieces: WordPieces,
    genders: GenderLexicon,
    mix: Mix,
    run: settings.Run,
    checkpoint: Path,
    teacher: Encoder | None = None,
) -> EncoderParts:
    sample = partial(mix.draw, run.examples_per_step)
    train_encoder(network, sample, pieces, LexemeTable(genders), run.schedule, checkpoint, teacher=teacher)
    graph = export_encoder(network)
    return EncoderParts(
        graph, network.head_arrays(), pieces.definition, genders, network.labels, run.window_pieces
    )


def _with_trained_relation_head(encoder: EncoderParts, mix: Mix) -> EncoderParts:
    random = np.random.default_rng(0)
    examples = (
        mix.varied(example, random)
        for name, one_in in settings.RELATION_HEAD_ONE_IN.items()
        for example in mix.sources[name].examples[::one_in]
    )
    sentences = encoded_sentences(encoder.analyser(Options().thread_count), examples)
    return replace(encoder, heads=train_relation_head(encoder.heads, sentences, settings.RELATION_HEAD_STEPS))


def _stacked(
    encoder: EncoderParts, mix: Mix, runs: list[dict[str, object]], tables: PronounModels | None
) -> Model:
    analyser = encoder.analyser(Options().thread_count)
    logger.info("fitting the hybrid model")
    held_out = list(held_out_documents(analyser, mix))
    coreference = fit_coreference(held_out)
    logger.info("fitting the pronoun resolvers")
    tables = tables or fit_pronoun_tables(list(gold_discourses(analyser, mix)), PRONOUN_PENALTIES)
    pronouns = fit_pronouns(tables, held_out, coreference)
    logger.info("fitting the relation models")
    relations = fit_relation_models(held_out_pairs(analyser, mix))
    trainers = {name: vars(trainer) for name, trainer in defaults.TRAINERS.items()}
    about = {**settings.CREDITS, "encoder_runs": runs, "relation_trainers": trainers}
    return Model(encoder, with_opening_bias(coreference), pronouns, relations, about)


def _record(run: settings.Run) -> dict[str, object]:
    return asdict(run.schedule) | {
        "examples_per_step": run.examples_per_step,
        "student": run.student and run.student._asdict(),
    }


if __name__ == "__main__":
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(message)s")
    typer.run(build)
