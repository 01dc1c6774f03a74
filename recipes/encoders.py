"""The network that a recipe starts from."""

import json
from dataclasses import replace
from itertools import count
from pathlib import Path

import numpy as np
import torch
from huggingface_hub import snapshot_download

from recipes.mix import Mix
from recipes.settings import EncoderSettings, Recipe, StudentSettings
from recipes.warm_start import take_over_heads
from relatum._core.errors import OptionError
from relatum._model.folder import read_model
from relatum._network.adapters import BASE_WEIGHTS, BaseEncoder, file_checksum
from relatum._network.roberta import AdaptedRoberta, roberta_splitter
from relatum._training.batch import TrainingBatch
from relatum._training.bert.encoder import BertEncoder
from relatum._training.bert.pretrained import read_pretrained
from relatum._training.bert.pruning import keep_layers, keep_neurons
from relatum._training.network import Network
from relatum._training.relabel import relabelled


def starting_network(recipe: Recipe, mix: Mix) -> Network:
    torch.manual_seed(recipe.schedule.seed)
    if recipe.student:
        return _student(recipe.student, recipe, mix)
    if recipe.adapters is None:
        _, encoder, splitter = read_pretrained(recipe.encoder.name, recipe.encoder.revision)
        return Network(encoder, splitter, mix.genders.genders, mix.labels(), recipe.windows)
    folder = base_folder(recipe.encoder)
    adapted = AdaptedRoberta(_base(recipe.encoder, folder), folder / BASE_WEIGHTS, recipe.adapters)
    splitter = roberta_splitter((folder / "tokenizer.json").read_text(encoding="utf-8"))
    network = Network(adapted, splitter, mix.genders.genders, mix.labels(), recipe.windows)
    if recipe.heads_from:
        random = np.random.default_rng(0)
        draws = (example for _ in count() for example in mix.draw(random))
        take_over_heads(network, adapted, read_model(recipe.heads_from).encoder, draws)
    return network


def base_folder(settings: EncoderSettings) -> Path:
    if Path(settings.name).is_dir():
        return Path(settings.name)
    files = [BASE_WEIGHTS, "config.json", "tokenizer.json"]
    return Path(snapshot_download(settings.name, revision=settings.revision, allow_patterns=files))


def _base(settings: EncoderSettings, folder: Path) -> BaseEncoder:
    config = json.loads((folder / "config.json").read_bytes())
    if config["model_type"] != "roberta":
        raise OptionError(f"adapters need a RoBERTa, and {settings.name} is a {config['model_type']}")
    checksum = file_checksum(folder / BASE_WEIGHTS)
    return BaseEncoder(
        settings.name, settings.revision, checksum, config["num_attention_heads"], config["layer_norm_eps"]
    )


def _student(student: StudentSettings, recipe: Recipe, mix: Mix) -> Network:
    teacher, labels = read_model(student.teacher).encoder, mix.labels()
    heads = relabelled(teacher.heads, teacher.labels, labels)
    network = Network.of(replace(teacher, heads=heads, labels=labels, windowing=recipe.windows))
    if not isinstance(network.encoder, BertEncoder):
        raise OptionError(f"a student is cut from a whole encoder, which {student.teacher} does not store")
    random = np.random.default_rng(0)
    sample = [example for _ in range(4) for example in mix.draw(random)]
    batch = TrainingBatch.of(sample, network.splitter, network.lexemes, network.windowing, 0, random)
    keep_layers(network.encoder, student.layers)
    keep_neurons(network.encoder, student.neurons, batch.windows)
    return network
