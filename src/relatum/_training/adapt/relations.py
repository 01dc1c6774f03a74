"""The relation models, fitted on a corpus's own types."""

import logging
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import replace

from relatum._analysis.analysis import Analyser
from relatum._core.corpus import is_symmetric, relation_type
from relatum._core.errors import InputError
from relatum._facts.extractor import ArgumentTypes, RelationModel, entity_types_in
from relatum._network.labels import NO_RELATION
from relatum._training.adapt.corpus import Item, words_of
from relatum._training.adapt.progress import reporting
from relatum._training.relations.defaults import MAX_MENTIONS_BETWEEN, MIN_CONFIDENCE, TRAINERS
from relatum._training.relations.fitting import fit_relations
from relatum._training.relations.instances import Instance, instances

logger = logging.getLogger(__name__)

_LEAST_RELATED, _LEAST_UNRELATED = 10, 5


def refit_relations(unseen: Sequence[tuple[Item, Analyser]], seed: int) -> dict[str, RelationModel]:
    allowed = argument_types(unseen)
    pairs = pair_instances(unseen, MAX_MENTIONS_BETWEEN, entity_types_in(allowed))
    related = [pair.label.label for pair in pairs if pair.label != NO_RELATION]
    require_pairs(len(related), len(pairs) - len(related))
    labels = unseen[0][1].reader.labels.relations
    if missing := sorted(set(map(relation_type, labels)) - set(related)):
        logger.warning("too few usable examples to learn the relations %s", ", ".join(missing))
    logger.info("fitting the relation models on %d pairs, of which %d are related", len(pairs), len(related))
    trainers = {name: replace(trainer, seed=seed) for name, trainer in TRAINERS.items()}
    return fit_relations(pairs, trainers, MAX_MENTIONS_BETWEEN, MIN_CONFIDENCE, allowed)


def require_pairs(related: int, unrelated: int) -> None:
    if related < _LEAST_RELATED or unrelated < _LEAST_UNRELATED:
        raise InputError(
            f"learning relations needs {_LEAST_RELATED} related and {_LEAST_UNRELATED} unrelated pairs of "
            f"mentions within sentences, and the documents to fit on have {related} and {unrelated}; "
            "label more, or remove the relations"
        )


def pair_instances(
    unseen: Sequence[tuple[Item, Analyser]], max_between: int, entity_types: Collection[str]
) -> list[Instance]:
    return [
        instance._replace(document=number)
        for number, (item, analyser) in enumerate(reporting("describing pairs of mentions", unseen))
        for instance in instances(analyser, [item.example], max_between, entity_types)
    ]


def argument_types(unseen: Sequence[tuple[Item, Analyser]]) -> ArgumentTypes:
    """Those that each relation joins somewhere in the corpus. The model types what the corpus does not."""
    found: defaultdict[str, set[tuple[str, str]]] = defaultdict(set)
    for (_, example), analyser in reporting("finding the types that relations join", unseen):
        related, types = [pair for pair in example.pairs if pair.labels], dict(example.types)
        if untyped := {span for pair in related for span in pair[:2]} - types.keys():
            labels = analyser.reader.labels
            mentions = analyser.analyse(words_of(example), labels.schemes[0], 1.0, given=untyped).mentions
            guesses = (labels.entity_types[index] for index in mentions.types.argmax(axis=1))
            types |= zip(mentions.phrases.spans(), guesses, strict=True)
        for one, other, stated in related:
            for label, is_reversed in stated:
                if not is_reversed:
                    found[relation_type(label)].add((types[one], types[other]))
                if is_reversed or is_symmetric(label):
                    found[relation_type(label)].add((types[other], types[one]))
    return {label: sorted(found[label]) for label in sorted(found)}
