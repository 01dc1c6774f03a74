"""Moving mentions that a speaker or a group settles, after the resolver has chosen."""

from collections.abc import Sequence
from math import log
from typing import NamedTuple

from relatum._analysis.analysis import Analysis
from relatum._coref.discourse import Choice, Option
from relatum._coref.mixture import Labelling


class Correction(NamedTuple):
    mention: int
    antecedent: int | None
    """It may come after the mention. None opens an entity."""
    probability: float
    reason: str


def apply_corrections(
    corrected: Sequence[Correction], analysis: Analysis, labelling: Labelling, choices: dict[int, Choice]
) -> None:
    """Move each pronoun, with its predicate as in "I am a nurse", and record why."""
    labels, mentions = labelling.labels, analysis.mentions
    by_head = {head: mention for mention, head in enumerate(mentions.phrases.heads.tolist())}
    for pronoun, antecedent, probability, reason in corrected:
        # The pronoun's own index may be the label of the entity that it leaves.
        label = len(labels) + pronoun if antecedent is None else labels[antecedent]
        predicate = by_head.get(analysis.parse.governors.item(mentions.phrases.heads[pronoun]))
        if predicate is not None and labels[predicate] == labels[pronoun] and not mentions.is_name[predicate]:
            labels[predicate] = label
        labels[pronoun], labelling.probabilities[pronoun] = label, probability
        if choice := choices.get(pronoun):
            rest = (
                each._replace(probability=each.probability * (1 - probability)) for each in choice.options
            )
            option = Option(antecedent, None, (), probability, {reason: log(probability)})
            choices[pronoun] = Choice(antecedent, probability, (*rest, option) if choice.options else ())
