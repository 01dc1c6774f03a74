"""SemEval-2010 Task 8 as instances, and its official score."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from benchmarks.bootstrap import resampled_f1
from relatum._analysis.analysis import Analyser, Analysis
from relatum._core.arrays import Floats
from relatum._facts.candidates import Pair
from relatum._facts.features import describe_pairs, describe_words
from relatum._io.corpora.semeval import read_semeval
from relatum._network.labels import NO_RELATION, Directed
from relatum._text.words import Words
from relatum._training.examples import Example, labelled_pairs
from relatum._training.relations.instances import Instance

TRAIN, TEST = "TRAIN_FILE.TXT", "TEST_FILE_FULL.TXT"

_PAIR = Pair(0, 1, mentions_between=0)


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


def analysed(analyser: Analyser, example: Example) -> Analysis:
    return analyser.analyse(
        Words.from_sentences(example.words, example.sentences), "gum", 1.0, example.pairs[0][:2]
    )


def described(document: int, example: Example, analysis: Analysis) -> Instance:
    """Every example is an instance, whatever the types of its nouns."""
    (features,) = describe_pairs(analysis, [_PAIR])
    (evidence,) = analysis.relation_evidence(np.array([0]), np.array([1]))
    label = next(iter(example.pairs[0].labels), NO_RELATION)
    return Instance(document, features, evidence, label, describe_words(analysis, _PAIR))


def official_score(key: Sequence[Directed], response: Sequence[Directed]) -> Floats:
    """Macro-F1 over the nine relations, and its resamples. A wrong direction is an error."""
    relations = sorted({label for label, _ in key} - {NO_RELATION.label})
    expected, predicted = (
        np.array([[label == relation for relation in relations] for label, _ in side])
        for side in (key, response)
    )
    right = expected & np.array([one == other for one, other in zip(key, response, strict=True)])[:, None]
    return resampled_f1(np.stack([right, expected, right, predicted], axis=2).astype(float))
