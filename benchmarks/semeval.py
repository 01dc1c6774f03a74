"""SemEval-2010 Task 8 on its own labels: `python -m benchmarks.semeval DATA WORK`.

Every choice is made on the training file. The encoder is fine-tuned on most of it, and the classifiers that
use its evidence are fitted on the rest.
"""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from relatum._analysis.analysis import Analyser
from relatum._analysis.labels import NO_RELATION, Directed
from relatum._analysis.words import Words
from relatum._corpus import Fact
from relatum._formats.semeval import read_semeval
from relatum._metrics.relations import RelationScorer
from relatum._relations.candidates import Pair
from relatum._relations.features import describe_pairs
from relatum._training.examples import Example, labelled_pairs
from relatum._training.relations.data import Trainer
from relatum._training.relations.instances import Instance

DISCRETE: dict[str, Trainer] = {}
STACKED: dict[str, Trainer] = {}


def read_split(data: Path, name: str) -> list[Example]:
    return [
        Example(
            words=text.words,
            sentences=text.sentences,
            sentences_labelled=False,
            pairs=tuple(labelled_pairs(text.sentences[0], enumerate(text.chains), text.facts or ())),
        )
        for text in read_semeval(data / "relations/semeval2010-task8" / name)
    ]


def described(analyser: Analyser, examples: Sequence[Example]) -> list[Instance]:
    """Every example is an instance, whatever the types of its nouns."""
    instances = []
    for document, example in enumerate(examples):
        ((one, other, labels),) = example.pairs
        analysis = analyser.analyse(
            Words.from_sentences(example.words, example.sentences), "gum", 1.0, (one, other)
        )
        (features,) = describe_pairs(analysis, [Pair(0, 1, mentions_between=0)])
        (evidence,) = analysis.relation_evidence(np.array([0]), np.array([1]))
        instances.append(Instance(document, features, evidence, next(iter(labels), NO_RELATION)))
    return instances


def official_score(key: Sequence[Directed], response: Sequence[Directed]) -> float:
    """Macro-F1 over the nine relations, in which a wrong direction is an error."""
    scorer = RelationScorer()
    for sides in zip(key, response, strict=True):
        scorer.add(*([Fact(way, label, not way)] * (label != NO_RELATION.label) for label, way in sides))
    return scorer.scores()["macro"].f1
