"""The baseline pronoun resolvers by name."""

from collections.abc import Callable, Mapping

from relatum._baselines.bayes import NaiveBayes
from relatum._baselines.centering import Centering, transitions, violations
from relatum._baselines.em import EmPronouns
from relatum._baselines.hobbs import Hobbs
from relatum._baselines.learners import SCORERS, Learner, Weights
from relatum._baselines.salience_list import SalienceList
from relatum._baselines.tables import read_rows
from relatum._coref.discourse import PronounResolver

_SAME_FOR_EVERY_MODEL: Mapping[str, Callable[[], PronounResolver]] = {
    "hobbs": Hobbs,
    "centering": lambda: Centering(transitions),
    "s-list": SalienceList,
    "cot": lambda: Centering(violations),
    "bayes": lambda: NaiveBayes(read_rows("bayes")),
    "em": lambda: EmPronouns(read_rows("em-antecedents"), read_rows("em-agreement")),
}


def baseline(name: str, learners: Mapping[str, Weights]) -> PronounResolver:
    """`learners` are the model folder's weights."""
    return Learner(SCORERS[name], learners[name]) if name in SCORERS else _SAME_FOR_EVERY_MODEL[name]()
