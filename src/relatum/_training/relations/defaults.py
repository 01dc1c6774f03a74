"""The settings of the shipped relation models, which `relatum train` uses too.

They were chosen by three-fold cross-validation on held-out pairs. `benchmarks.relation_search` can tune them.
"""

from collections.abc import Mapping

from relatum._training.relations.baselines import LldaTrainer, SvmTrainer
from relatum._training.relations.medlda import MedLdaTrainer
from relatum._training.relations.refinement import Refinement

MEDLDA = MedLdaTrainer(
    alpha=10.0,
    smoothing=0.5,
    vector_weight=100.0,
    iterations=2,
    cost=0.3,
    max_rounds=3,
    refinement=Refinement(epochs=10, rate=0.02),
)
LLDA = LldaTrainer(alpha=10.0, vector_weight=100.0, iterations=2, sweeps=20)
SVM = SvmTrainer(cost=0.001, vector_scale=30.0)
TRAINERS: Mapping[str, MedLdaTrainer | LldaTrainer | SvmTrainer] = {
    "medlda": MEDLDA,
    "llda": LLDA,
    "svm": SVM,
}

MAX_MENTIONS_BETWEEN = 6
LEAST_FEATURE_COUNT = 5
MIN_CONFIDENCE = 0.5
