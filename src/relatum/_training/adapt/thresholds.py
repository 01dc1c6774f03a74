"""Choosing how sure the model must be of a mention, and of a link."""

import logging
from collections.abc import Sequence
from dataclasses import replace
from functools import cache

from relatum._analysis.analysis import Analyser
from relatum._coref.antecedent_features import stated_genders
from relatum._coref.hybrid import HybridModel, Thresholds, group_mentions
from relatum._coref.mixture import decode
from relatum._evaluation.metrics.coreference import CoreferenceScorer, distinct_chains
from relatum._training.adapt.corpus import SCHEME, Item, Layers, chains_of, enough_for
from relatum._training.adapt.heads import DETECTED, detected

logger = logging.getLogger(__name__)

_LEVELS = (0.05, 0.1, 0.15, DETECTED, 0.25, 0.3, 0.4, 0.5, 0.6)
_LINK_BONUSES = (0.0, 0.7, 1.4, 2.1)
"""In log odds against a new entity. Where F1 is low, a link is worth making at less than even odds."""
_NEW_ENTITY_BIASES = tuple(f"new {form}, {SCHEME}" for form in ("name", "nominal", "pronoun"))
_ENOUGH_WORDS = 40_000


def with_best_thresholds(
    hybrid: HybridModel, unseen: Sequence[tuple[Item, Analyser]], layers: Layers
) -> HybridModel:
    """By the CoNLL score, or by the F1 of mentions if the corpus has no links."""
    logger.info("choosing the thresholds")
    sample = unseen[: len(list(enough_for(_ENOUGH_WORDS, (item for item, _ in unseen))))]

    @cache
    def best_at(level: int) -> tuple[float, Thresholds, float]:
        # Of equal scores the first wins, so those nearest even odds go first.
        alone = sorted(_LEVELS[level:], key=lambda value: abs(value - 0.5)) if layers.singletons else [None]
        scorers = {
            bonus: {Thresholds(_LEVELS[level], value): CoreferenceScorer() for value in alone}
            for bonus in (_LINK_BONUSES if layers.links else _LINK_BONUSES[:1])
        }
        for (_, example), analyser in sample:
            analysis = detected(example, analyser, _LEVELS[level]).analysis
            mixture, mentions = hybrid.mixture(analysis), analysis.mentions
            names, genders, spans = (
                hybrid.first_names(analysis),
                stated_genders(mentions),
                mentions.phrases.spans(),
            )
            key = distinct_chains(chains_of(example), singletons=layers.singletons)
            for bonus, by_thresholds in scorers.items():
                labels = decode(
                    mixture._replace(new_scores=mixture.new_scores - bonus), names, genders
                ).labels
                for thresholds, scorer in by_thresholds.items():
                    groups = group_mentions(labels, mentions.probabilities, thresholds.alone)
                    scorer.add(key, ([spans[mention] for mention in group] for group in groups))
        scores = (
            (scorer.scores()["conll" if layers.links else "mentions"].f1, thresholds, bonus)
            for bonus, by_thresholds in scorers.items()
            for thresholds, scorer in by_thresholds.items()
        )
        return max(scores, key=lambda scored: scored[0])

    # The score has one peak, and each level costs a pass over the sample.
    level = _LEVELS.index(DETECTED)
    for step in (-1, 1):
        while level + step in range(len(_LEVELS)) and best_at(level + step)[0] > best_at(level)[0]:
            level += step
    _, thresholds, bonus = best_at(level)
    weights = hybrid.antecedent_weights
    biases = {name: weights.get(name, 0.0) - bonus for name in _NEW_ENTITY_BIASES}
    return replace(hybrid, antecedent_weights={**weights, **biases}, thresholds={SCHEME: thresholds})
