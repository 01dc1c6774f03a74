"""The starting model, made ready to learn a corpus's labels."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import product

import numpy as np

from relatum._analysis.analysis import Analyser
from relatum._core.arrays import Floats
from relatum._coref.fhmm.factors import Cell
from relatum._facts.candidates import ARGUMENT_TYPES
from relatum._facts.extractor import RelationModel
from relatum._network.labels import Labels
from relatum._pipeline.model import Model
from relatum._training.adapt.corpus import SCHEME, Item, Layers, words_of
from relatum._training.adapt.progress import reporting
from relatum._training.relabel import relabelled


def corpus_labels(analyser: Analyser, items: Sequence[Item], layers: Layers, *, own_scheme: bool) -> Labels:
    """The corpus's labels where it has any, and otherwise those of the `analyser`."""
    labels = analyser.reader.labels
    if layers.types:
        labels = replace(labels, entity_types=layers.types, kinds=_kinds(analyser, items, layers.types))
    return replace(
        labels,
        schemes=(SCHEME,) if own_scheme else labels.schemes,
        relations=layers.relations or labels.relations,
    )


def carried_over(start: Model, labels: Labels, scheme: str) -> Model:
    """The model with these labels. If they have a scheme of their own, it starts as a copy of `scheme`."""
    old = start.encoder.labels
    encoder = replace(
        start.encoder, labels=labels, heads=relabelled(start.encoder.heads, old, labels, scheme)
    )
    relations = {name: _retyped(model, old, labels) for name, model in start.relations.items()}
    model = replace(start, encoder=encoder, relations=relations)
    return model if labels.schemes == old.schemes else _with_own_scheme(model, scheme, old.schemes)


def without_fitted_weights(model: Model) -> Model:
    """They do not suit a new encoder, so a user's predicate is left with its description."""
    if not model.facts:
        return model
    fitted = [each._replace(weights=()) for each in model.facts.fitted]
    return replace(model, facts=replace(model.facts, fitted=fitted))


def _kinds(analyser: Analyser, items: Sequence[Item], types: Sequence[str]) -> tuple[str, ...]:
    """For each type, what the starting model mostly takes its mentions for."""
    old = analyser.reader.labels
    votes: defaultdict[str, Floats] = defaultdict(lambda: np.zeros(len(old.entity_types)))
    for _, example in reporting("comparing the entity types", [item for item in items if item.example.types]):
        mentions = analyser.analyse(words_of(example), old.schemes[0], 1.0, given=example.types).mentions
        for span, probabilities in zip(mentions.phrases.spans(), mentions.types, strict=True):
            votes[example.types[span]] += probabilities
    known = dict(zip(old.entity_types, old.entity_kinds, strict=True))
    return tuple(known.get(name) or old.entity_kinds[votes[name].argmax()] for name in types)


def _retyped(model: RelationModel, old: Labels, new: Labels) -> RelationModel:
    """A relation that joined two types now joins the new types of their kinds."""
    if new.entity_types == old.entity_types:
        return model
    successors = {
        name: [each for each, its in zip(new.entity_types, new.entity_kinds, strict=True) if its == kind]
        for name, kind in zip(old.entity_types, old.entity_kinds, strict=True)
    }
    default = sorted(ARGUMENT_TYPES)
    allowed = model.argument_types or {
        label: list(product(default, default)) for label, _ in model.classes[1:]
    }
    argument_types = {
        label: [
            pair
            for head, tail in pairs
            for pair in product(successors.get(head, ()), successors.get(tail, ()))
        ]
        for label, pairs in allowed.items()
    }
    return replace(model, argument_types=argument_types)


def _with_own_scheme(model: Model, scheme: str, old_schemes: Sequence[str]) -> Model:
    """A weight that depends on the scheme has it as the last part of its name."""

    def kept(last: object) -> bool:
        return last == scheme or last not in old_schemes

    hybrid, fhmm = model.coreference, model.pronouns.fhmm
    weights = {
        name.replace(f", {scheme}", f", {SCHEME}"): weight
        for name, weight in hybrid.antecedent_weights.items()
        if kept(name.rpartition(", ")[2])
    }
    cells: Mapping[Cell, float] = {
        (*cell[:-1], SCHEME) if cell[-1] == scheme else cell: weight
        for cell, weight in fhmm.cells.items()
        if kept(cell[-1])
    }
    return replace(
        model,
        coreference=replace(
            hybrid,
            antecedent_weights=weights,
            thresholds={SCHEME: hybrid.thresholds[scheme]},
            extent_weights={},
        ),
        pronouns=replace(model.pronouns, fhmm=fhmm._replace(cells=cells)),
    )
