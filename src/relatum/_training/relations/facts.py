"""Fitting what turns the encoder's evidence into facts, on labelled text that it did not train on."""

import logging
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, log_expit

from relatum._core.arrays import Floats
from relatum._facts.bags import Bags
from relatum._facts.built_in import PredicateModel, describe_proposals, ends_of, proposal_vectors, proposals
from relatum._facts.calibration import UNCALIBRATED, calibration_features
from relatum._facts.events import open_propositions
from relatum._facts.features import count_features, family_of
from relatum._facts.finder import FactModel
from relatum._facts.propositions import Proposition
from relatum._facts.referents import Referents
from relatum._facts.verbal import as_built_in
from relatum._pipeline.engine import Engine
from relatum._text.words import Words
from relatum._training.examples import Example
from relatum._training.relations.data import Dataset
from relatum._training.relations.judging import Judge
from relatum._training.relations.medlda import MedLdaTrainer
from relatum._training.relations.refinement import Refinement

logger = logging.getLogger(__name__)

TRAINER = MedLdaTrainer(
    topics=12,
    alpha=10.0,
    smoothing=5.0,
    variance=0.02,
    vector_weight=100.0,
    iterations=2,
    cost=0.3,
    max_rounds=3,
    refinement=Refinement(epochs=20, rate=0.02),
)
_LEAST_FEATURE_COUNT = 20
_PRIOR_PRECISION = 4.0
"""Of the calibration's weights, around those that change nothing."""
_OVERLOOKED = 0.5
"""Of the likely facts that labels refute, the share that the text does state, by a model-labelled sample."""


class Judged(NamedTuple):
    referents: Referents
    judge: Judge


class Decision(NamedTuple):
    """A proposal, and whether its predicate is stated."""

    document: int
    features: list[str]
    log_odds: float
    is_stated: bool


def judged(engine: Engine, examples: Iterable[Example]) -> Iterator[Judged]:
    """Each example with the mentions and entities that the engine finds in its bare words."""
    for example in examples:
        analysis = engine.analyse(Words.from_sentences(example.words, example.sentences))
        resolution = engine.resolve(analysis)
        analysis, spare = engine.with_spare_names(analysis, resolution)
        referents = Referents(analysis, resolution.entity_of() | spare, resolution.confidences)
        yield Judged(referents, Judge(example, referents))


def decisions(documents: Iterable[Judged]) -> Iterator[Decision]:
    for document, (referents, judge) in enumerate(documents):
        for block in proposals(referents):
            for proposal, features in zip(block, describe_proposals(referents, block), strict=True):
                subject, other = ends_of(proposal)
                if (statuses := judge.statuses(subject, proposal.label.label, other)) is not None:
                    yield Decision(document, features, proposal.log_odds, bool(statuses))


def fit_predicates(labelled: Sequence[Decision], trainer: MedLdaTrainer = TRAINER) -> PredicateModel:
    counts = Counter(feature for each in labelled for feature in each.features)
    features = tuple(sorted(feature for feature, count in counts.items() if count >= _LEAST_FEATURE_COUNT))
    data = Dataset(
        Bags(
            count_features(
                (each.features for each in labelled), {name: row for row, name in enumerate(features)}
            ),
            proposal_vectors([each.log_odds for each in labelled]),
        ),
        labels=np.array([each.is_stated for each in labelled], dtype=int),
        groups=np.array([each.document for each in labelled]),
        families=np.unique([family_of(feature) for feature in features], return_inverse=True)[1],
        classes=2,
    )
    logger.info("fitting MedLDA on %d proposals, of which %d are right", len(labelled), data.labels.sum())
    return PredicateModel(trainer.fit(*data.split()), features)


def calibrated_model(
    predicates: PredicateModel,
    with_facts: Sequence[Judged],
    with_roles: Iterable[Judged],
    min_confidence: float,
) -> FactModel:
    """`with_facts` labels every built-in predicate, and `with_roles` every argument of an event."""

    def fitted(
        documents: Iterable[Judged], find: Callable[[Referents], Iterable[Proposition]]
    ) -> dict[str, float]:
        verdicts = ((each, judge.verdict(each)) for referents, judge in documents for each in find(referents))
        return fit_calibration(verdicts, _OVERLOOKED)

    calibration = {
        "built-in": fitted(with_facts, predicates.propositions),
        "open": fitted(with_roles, open_propositions),
    }
    model = FactModel(predicates, calibration, min_confidence)
    verbal = fitted(with_facts, lambda each: as_built_in(each, model.events(each), model.of_pairs(each)))
    return replace(model, calibration=calibration | {"verbal": verbal})


def fit_calibration(
    verdicts: Iterable[tuple[Proposition, bool | None]], overlooked: float = 0
) -> dict[str, float]:
    """Logistic regression, whose prior keeps a few verdicts from moving the probabilities far.

    A verdict of wrong counts for less by the share of them that are `overlooked` facts.
    """
    rows = [(calibration_features(each), verdict) for each, verdict in verdicts if verdict is not None]
    names = sorted({*UNCALIBRATED, *(name for features, _ in rows for name in features)})
    signed = np.array(
        [[features.get(name, 0) * (1 if right else -1) for name in names] for features, right in rows]
    ).reshape(-1, len(names))
    trust = np.array([1 if right else 1 - overlooked for _, right in rows])
    centre = np.array([UNCALIBRATED.get(name, 0.0) for name in names])

    def objective(weights: Floats) -> tuple[float, Floats]:
        margins, shift = signed @ weights, weights - centre
        loss = _PRIOR_PRECISION * shift @ shift / 2 - trust @ log_expit(margins)
        return float(loss), _PRIOR_PRECISION * shift - (trust * expit(-margins)) @ signed

    logger.info("calibrating on %d facts, of which %d are right", len(rows), sum(right for _, right in rows))
    return dict(zip(names, minimize(objective, centre, jac=True).x.round(4).tolist(), strict=True))
