"""What finds the predicates that a user has chosen."""

import logging
from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import product, starmap

from relatum._analysis.analysis import Analyser
from relatum._core.chosen import ChosenPredicate
from relatum._core.errors import OptionError
from relatum._core.options import Options
from relatum._core.predicates import predicate_of
from relatum._facts.described import DescribedFinder
from relatum._facts.extractor import RelationModel
from relatum._facts.finder import FactFinder, FactModel
from relatum._facts.matchers import FittedPredicate, Matcher, described
from relatum._network.labels import Labels
from relatum._pipeline.blas import one_blas_thread
from relatum._pipeline.model import Model

logger = logging.getLogger(__name__)


def chosen_finder(model: Model, options: Options, analyser: Analyser) -> FactFinder | RelationModel | None:
    """It may find other predicates too, which `with_only` removes."""
    finder, chosen = model.finder(options.relations), options.predicates
    if not isinstance(finder, FactModel):
        _require_among(chosen if options.relations != "none" else (), model, options)
        return finder
    if not (chosen or finder.fitted):
        return finder
    wanted = chosen or [ChosenPredicate(each.predicate.name) for each in finder.fitted]
    with one_blas_thread():
        matchers = [matcher_of(each, analyser, finder.fitted) for each in wanted if not each.is_built_in]
    with_built_in = not chosen or any(each.is_built_in for each in chosen)
    return DescribedFinder(finder, matchers, with_built_in, with_open=not chosen)


def matcher_of(predicate: ChosenPredicate, analyser: Analyser, fitted: Sequence[FittedPredicate]) -> Matcher:
    """A model that was trained on a predicate knows it better than a new description does."""
    own, weights = next((each for each in fitted if each.predicate.name == predicate.name), (predicate, ()))
    given = with_kinds(predicate, analyser.reader.labels)
    return described(analyser, own)._replace(
        subject_kinds=given.subject_types or own.subject_types,
        object_kinds=given.object_types or own.object_types,
        weights=weights,
    )


def with_kinds(predicate: ChosenPredicate, labels: Labels) -> ChosenPredicate:
    """With its types as the shipped models name them."""
    typed = with_model_types(predicate, labels)
    subjects, objects = (_kinds(types, labels) for types in (typed.subject_types, typed.object_types))
    return replace(predicate, subject_types=subjects, object_types=objects)


def with_model_types(predicate: ChosenPredicate, labels: Labels) -> ChosenPredicate:
    """A trained model's own types answer to their kinds too, so "person" still chooses ACE's PER."""

    def own(wanted: Collection[str]) -> tuple[str, ...]:
        names = dict(zip(labels.entity_types, labels.entity_kinds, strict=True))
        if unknown := sorted({*wanted} - {*map(str.lower, names), *names.values()}):
            raise OptionError(
                f"{predicate.where}: {predicate.name} has the type {unknown[0]!r}, "
                f"but this model's entity types are {', '.join(names)}"
            )
        return tuple(name.lower() for name, kind in names.items() if name.lower() in wanted or kind in wanted)

    return replace(
        predicate, subject_types=own(predicate.subject_types), object_types=own(predicate.object_types)
    )


def _kinds(types: Collection[str], labels: Labels) -> tuple[str, ...]:
    pairs = zip(labels.entity_types, labels.entity_kinds, strict=True)
    return tuple(dict.fromkeys(kind for name, kind in pairs if name.lower() in types))


def _require_among(chosen: Sequence[ChosenPredicate], model: Model, options: Options) -> None:
    """A relation model has a fixed set of labels."""
    labels = model.encoder.labels
    for predicate in (each for each in chosen if each.name not in labels.relations):
        if predicate.is_built_in:
            typed = product(labels.relations, labels.entity_kinds, labels.entity_kinds)
            if predicate.name not in {found.label for found in starmap(predicate_of, typed) if found}:
                logger.warning("this relation model has no label for %s, and will find none", predicate.name)
            continue
        if model.facts:
            cause = f"needs the relation model medlda, not {options.relations}"
        elif labels.predicates:
            cause = f"this model was trained to find only {', '.join(labels.relations)}"
        else:
            cause = "this model is too old to read descriptions; use a shipped one, or train it again"
        raise OptionError(f"{predicate.where}: {predicate.name} is not built in, and {cause}")
