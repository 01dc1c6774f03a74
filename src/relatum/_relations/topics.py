"""What a relation model's topics stand for (Li 2012, section 7.6.2)."""

from typing import NamedTuple

import numpy as np

from relatum._arrays import Floats
from relatum._errors import ModelError
from relatum._relations.extractor import RelationModel
from relatum._relations.medlda import MedLda


class TopicSummary(NamedTuple):
    features: list[list[str]]
    """Each topic's most telling, best first."""
    favoured: list[str]
    """The relation that each topic speaks for most."""
    distributions: dict[str, Floats]
    """Each relation's mean share of each topic. A model of format 1 has none."""


def summarise(model: RelationModel, top: int) -> TopicSummary:
    """A feature ranks by its term in the divergence of its topic from the mean topic.

    Ranking by probability alone would fill every topic with the values of the smallest families.
    """
    topics = model.classifier
    if not isinstance(topics, MedLda):
        raise ModelError("this relation model has no topics; choose medlda or llda")
    relevance = topics.beta * np.log(topics.beta / topics.beta.mean(axis=1, keepdims=True))
    names = [f"{label}, reversed" if is_reversed else label for label, is_reversed in model.classes]
    return TopicSummary(
        [[model.features[index] for index in column] for column in np.argsort(-relevance, axis=0)[:top].T],
        [names[index] for index in (topics.eta - topics.eta.mean(axis=1, keepdims=True)).argmax(axis=0)],
        {name: np.array(shares) for name, shares in zip(names, model.class_topics or (), strict=False)},
    )
