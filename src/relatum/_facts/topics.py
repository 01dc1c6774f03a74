"""What a relation model's topics stand for (Li 2012, section 7.6.2)."""

from typing import NamedTuple

import numpy as np

from relatum._core.arrays import Floats
from relatum._core.errors import ModelError
from relatum._facts.extractor import RelationModel
from relatum._facts.features import family_of
from relatum._facts.medlda import MedLda

_PER_PLACE = 100


class TopicSummary(NamedTuple):
    features: list[list[str]]
    """Each topic's most distinctive, best first."""
    favoured: list[str]
    """The relation that each topic favours most."""
    distributions: dict[str, Floats]
    """Each relation's mean share of each topic. Not every model records them."""


def summarise(model: RelationModel, top: int) -> TopicSummary:
    """A feature ranks by its term in the divergence of its topic from the mean topic.

    The smallest families would still fill every list, so each family gives its best before any gives more,
    and its probabilities count relative to its largest.
    """
    topics = model.classifier
    if not isinstance(topics, MedLda):
        raise ModelError("only the topics of medlda and llda can be listed; choose one of them")
    relevance = topics.beta * np.log(topics.beta / topics.beta.mean(axis=1, keepdims=True))
    families = np.array([family_of(feature) for feature in model.features])
    for family in np.unique(families):
        rows = families == family
        places = (-relevance[rows]).argsort(axis=0).argsort(axis=0)
        relevance[rows] = relevance[rows] / topics.beta[rows].max() - _PER_PLACE * places
    names = [f"{label}, reversed" if is_reversed else label for label, is_reversed in model.classes]
    return TopicSummary(
        [[model.features[index] for index in column] for column in np.argsort(-relevance, axis=0)[:top].T],
        [names[index] for index in (topics.eta - topics.eta.mean(axis=1, keepdims=True)).argmax(axis=0)],
        {name: np.array(shares) for name, shares in zip(names, model.class_topics or (), strict=False)},
    )
