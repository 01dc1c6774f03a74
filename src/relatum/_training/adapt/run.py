"""One run of `relatum train`, from a starting model and documents to a model and its scores."""

import logging
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from relatum._analysis.analysis import Analyser
from relatum._analysis.remembering import remembering
from relatum._core.errors import InputError
from relatum._core.extras import require
from relatum._core.options import Options
from relatum._pipeline.model import EncoderParts, Model
from relatum._training.adapt.coreference import gold_discourses, refit_hybrid, refit_pronouns
from relatum._training.adapt.corpus import Item, Layers, hold_out
from relatum._training.adapt.heads import CrossFittedHeads, detected
from relatum._training.adapt.progress import reporting
from relatum._training.adapt.relations import refit_relations, require_pairs
from relatum._training.adapt.scores import nearest_scheme, scores
from relatum._training.adapt.start import carried_over, corpus_labels, without_fitted_weights
from relatum._training.adapt.teacher import Teacher
from relatum._training.adapt.thresholds import with_best_thresholds

if TYPE_CHECKING:
    from relatum._training.adapt.fine_tune import FineTuner

logger = logging.getLogger(__name__)

_SCORED_ONE_IN = 7
_STACKED_ONE_IN = 4
"""The documents that fine-tuning does not see, for what stacks on the encoder."""
_LEAST_DOCUMENTS = 2


class Outcome(NamedTuple):
    model: Model
    analyser: Analyser
    """The model's, which remembers the encoder's output for these documents."""
    layers: Layers
    scheme: str
    """The starting model's that suited the corpus best."""
    training: Sequence[Item]
    held_out: Sequence[Item]
    scores: dict[str, tuple[float, float]]
    """On the held-out documents, of the starting model and of the new one."""


def train_model(
    start: Model,
    items: Sequence[Item],
    dev: Sequence[Item] | None,
    seed: int,
    options: Options,
    fine_tuner: "FineTuner | None" = None,
) -> Outcome:
    """Of the `options`, only those about running the encoder count."""

    def started(parts: EncoderParts) -> Analyser:
        return remembering(parts.analyser(options.thread_count, options.device, options.base))

    random = np.random.default_rng(seed)
    training, held_out = divided(items, dev, random)
    layers = Layers.of(training)
    tuned_on, stacked_on = hold_out(training, _STACKED_ONE_IN, random) if fine_tuner else ([], training)
    _require_labels(layers, Layers.of(items), stacked_on)
    logger.info("learning %s from %d documents", ", ".join(layers.names()), len(training))

    running = started(start.encoder)
    scheme = nearest_scheme(start, running, training, layers)
    before = scores(start, scheme, running, reporting("scoring the starting model", held_out), layers)
    if not before:
        logger.warning("the held-out documents have none of these labels, so there will be no scores")
    labels = corpus_labels(running, training, layers, own_scheme=layers.mentions or bool(fine_tuner))
    model = carried_over(start, labels, scheme)
    if fine_tuner:
        encoder = fine_tuner.tuned(model.encoder, tuned_on, Teacher(start, scheme, running, layers), seed)
        model = replace(model, encoder=encoder)
        model = without_fitted_weights(model) if fine_tuner.pretrained else model
        running = started(model.encoder)

    heads = CrossFittedHeads(model.encoder, running, stacked_on, random)
    heads.refit(layers)
    model = _stacked(replace(model, encoder=heads.whole), heads.unseen(), layers, seed)
    after = scores(model, None, running, reporting("scoring the new model", held_out), layers)
    compared = {name: (before[name], after[name]) for name in after}
    if compared and all(new < old for old, new in compared.values()):
        logger.warning("the new model does worse than the starting one on the held-out documents")
    return Outcome(model, model.encoder.on(running), layers, scheme, training, held_out, compared)


def _stacked(model: Model, unseen: Sequence[tuple[Item, Analyser]], layers: Layers, seed: int) -> Model:
    hybrid, pronouns, relations = model.coreference, model.pronouns, model.relations
    marked = [(item, analyser) for item, analyser in unseen if item.example.coreference]
    if layers.links:
        documents = [detected(item.example, analyser) for item, analyser in reporting("linking", marked)]
        hybrid = refit_hybrid(hybrid, documents)
        pronouns = refit_pronouns(pronouns, gold_discourses(marked), documents, hybrid)
    if layers.mentions and marked:
        hybrid = with_best_thresholds(hybrid, marked, layers)
    if layers.relations:
        # The corpus's relations take the place of the built-in predicates.
        model, relations = replace(model, facts=None), refit_relations(unseen, seed)
    return replace(model, coreference=hybrid, pronouns=pronouns, relations=relations)


def divided(
    items: Sequence[Item], dev: Sequence[Item] | None, random: np.random.Generator
) -> tuple[Sequence[Item], Sequence[Item]]:
    """The documents to learn from, and those that only score."""
    if len(items) < (least := _LEAST_DOCUMENTS + (dev is None)):
        raise InputError(
            f"training needs {least} documents, so that some can be held out, and has {len(items)}; "
            "label more, or split a long one"
        )
    training, held_out = hold_out(items, _SCORED_ONE_IN, random) if dev is None else (items, dev)
    texts = {item.text.words for item in training}
    if repeated := sum(item.text.words in texts for item in held_out):
        logger.warning("%d held-out documents are also trained on, which flatters the scores", repeated)
    return training, held_out


def _require_labels(layers: Layers, of_corpus: Layers, stacked_on: Sequence[Item]) -> None:
    if not layers.names():
        raise InputError("the documents to train on have no mentions, and no relations within a sentence")
    if of_corpus.relations:
        require("adapt", "learning relations", "sklearn", "numba")
        is_related = [bool(pair.labels) for item in stacked_on for pair in item.example.pairs]
        require_pairs(sum(is_related), is_related.count(False))
