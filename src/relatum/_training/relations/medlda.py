"""Variational EM for MedLDA (Li 2012, section 7.2.3)."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import chain, islice

from relatum._facts.medlda import MedLda
from relatum._training.relations.calibration import Calibrated, calibrate
from relatum._training.relations.data import Dataset
from relatum._training.relations.margin import fit_eta, label_gradient, multipliers
from relatum._training.relations.refinement import Refinement
from relatum._training.relations.topics import TopicSettings, update_alpha, update_topics

_PATIENCE = 2


@dataclass(frozen=True, kw_only=True)
class MedLdaTrainer(TopicSettings):
    cost: float = 2.0
    max_rounds: int = 8
    refinement: Refinement | None = None

    def fit(self, training: Dataset, validation: Dataset) -> MedLda:
        """The hinge objective can rise between rounds, so only `validation` can tell when to stop."""
        model = _best(islice(self.rounds(training), self.max_rounds), validation, _PATIENCE)
        if self.refinement is None:
            return model
        refined = self.refinement.models(model, self.class_of_topics(training), training, self.seed)
        return _best(chain([model], refined), validation, 2 * _PATIENCE)

    def rounds(self, data: Dataset) -> Iterator[MedLda]:
        """The model for prediction at the start, and then after each round of EM."""
        bags, labels = data.bags, data.labels
        model = self.clustered_start(data)
        posterior = model.infer(bags)
        model = replace(model, eta=fit_eta(model.eta, posterior.z_bar, labels, self.cost))
        yield model
        while True:
            mu = multipliers(model.eta, posterior.z_bar, labels, self.cost)
            posterior = model.infer(bags, label_gradient(model.eta, posterior.z_bar, labels, mu))
            model = update_topics(model, bags, posterior, data.families, self.smoothing)
            model = replace(
                model,
                alpha=update_alpha(model.alpha, posterior.gamma),
                eta=fit_eta(model.eta, posterior.z_bar, labels, self.cost),
            )
            # The label has leaked into z̄ through g, so prediction needs an η for z̄ inferred without it.
            yield replace(model, eta=fit_eta(model.eta, model.infer(bags).z_bar, labels, self.cost))


def _best(models: Iterator[MedLda], validation: Dataset, patience: int) -> MedLda:
    best: Calibrated[MedLda] = calibrate(next(models), validation)
    failures = 0
    for model in models:
        candidate = calibrate(model, validation)
        best, failures = (candidate, 0) if candidate.loss < best.loss else (best, failures + 1)
        if failures == patience:
            break
    return best.classifier
