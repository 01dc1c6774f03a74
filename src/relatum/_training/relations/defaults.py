"""The settings of the shipped relation models, which `relatum train` uses too.

They were chosen by cross-validation on held-out pairs, with `python -m benchmarks.relation_search`.
"""

from collections.abc import Mapping

from relatum._training.relations.baselines import LldaTrainer, SvmTrainer
from relatum._training.relations.medlda import MedLdaTrainer

MEDLDA = MedLdaTrainer(alpha=10.0, vector_weight=100.0, iterations=2, refinement_epochs=20)
LLDA = LldaTrainer()
SVM = SvmTrainer()
TRAINERS: Mapping[str, MedLdaTrainer | LldaTrainer | SvmTrainer] = {
    "medlda": MEDLDA,
    "llda": LLDA,
    "svm": SVM,
}

MAX_MENTIONS_BETWEEN = 6
LEAST_FEATURE_COUNT = 5
MIN_CONFIDENCE = 0.5
