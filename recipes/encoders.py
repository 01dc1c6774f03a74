"""The network that a recipe starts from."""

import json
from collections.abc import Iterator
from dataclasses import replace
from itertools import count
from pathlib import Path

import numpy as np
import torch
from huggingface_hub import snapshot_download

from recipes.earlier_models import named_model
from recipes.mix import Mix
from recipes.settings import EncoderSettings, FactStage, PruningSettings, Recipe
from recipes.warm_start import fit_readout, take_over_heads
from relatum._core.errors import OptionError
from relatum._core.predicates import BUILT_IN
from relatum._network.adapters import BASE_WEIGHTS, BaseEncoder, file_checksum
from relatum._network.fact_heads import fact_weight_shapes
from relatum._network.roberta import AdaptedRoberta, roberta_splitter
from relatum._network.subwords import SubwordSplitter, Window
from relatum._pipeline.model import EncoderParts
from relatum._training.batch import plain_windows
from relatum._training.bert.encoder import BertEncoder
from relatum._training.bert.pretrained import read_pretrained
from relatum._training.bert.pruning import keep_layers, narrow
from relatum._training.examples import Example
from relatum._training.fact_readout import FactReadout
from relatum._training.network import Network

_PRUNING_SUBWORDS = 20_000


def starting_network(recipe: Recipe, mix: Mix) -> Network:
    torch.manual_seed(recipe.schedule.seed)
    labels = named_model(recipe.teaching.teacher).encoder.labels if recipe.teaching else mix.labels()
    if recipe.facts:
        labels = replace(labels, predicates=())
    network = Network(*_encoder(recipe), mix.genders.genders, labels, recipe.windows)
    random = np.random.default_rng(0)
    draws = (example for _ in count() for example in mix.draw(random))
    if recipe.pruning:
        _prune(network, recipe.pruning, draws)
    if recipe.heads_from:
        source = named_model(recipe.heads_from).encoder
        take_over_heads(network, source)
        if isinstance(network.encoder, AdaptedRoberta) and not recipe.encoder_from:
            fit_readout(network.encoder, network.splitter, source, draws)
    return network


def with_fact_heads(trained: EncoderParts, stage: FactStage, mix: Mix, base: str | None) -> Network:
    """The network that the stage for facts starts from."""
    torch.manual_seed(stage.schedule.seed)
    first, labels = Network.of(trained, base), replace(trained.labels, predicates=tuple(BUILT_IN))
    encoder = first.encoder
    if isinstance(encoder, AdaptedRoberta):
        sample = mix.draw(np.random.default_rng(0))
        encoder.merge(torch.float32)
        encoder = FactReadout(encoder, plain_windows(sample, first.splitter, first.windowing))
    if stage.heads_from:
        heads = named_model(stage.heads_from).encoder.heads
        of_facts = {name: heads[name] for name in fact_weight_shapes(labels, encoder.width)}
        trained = replace(trained, heads={**trained.heads, **of_facts})
    network = Network(encoder, first.splitter, trained.genders, labels, trained.windowing)
    take_over_heads(network, trained)
    return network


def _encoder(recipe: Recipe) -> tuple[BertEncoder | AdaptedRoberta, SubwordSplitter]:
    if recipe.encoder_from:
        trained = Network.of(named_model(recipe.encoder_from).encoder)
        return trained.encoder, trained.splitter
    if recipe.adapters is None:
        return read_pretrained(recipe.encoder.name, recipe.encoder.revision)[1:]
    folder = base_folder(recipe.encoder)
    adapted = AdaptedRoberta(_base(recipe.encoder, folder), folder / BASE_WEIGHTS, recipe.adapters)
    return adapted, roberta_splitter((folder / "tokenizer.json").read_text(encoding="utf-8"))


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


def _prune(network: Network, settings: PruningSettings, draws: Iterator[Example]) -> None:
    if not isinstance(network.encoder, BertEncoder):
        raise OptionError("only a whole encoder can be pruned, not one with adapters")
    if settings.layers:
        keep_layers(network.encoder, settings.layers)
    sample: list[Window] = []
    while sum(len(window.ids) for window in sample) < _PRUNING_SUBWORDS:
        sample += plain_windows([next(draws)], network.splitter, network.windowing)[:1]
    heads = settings.heads or network.encoder.bert.config.num_attention_heads
    narrow(network.encoder, heads, settings.neurons, sample)
