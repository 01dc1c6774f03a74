"""A pair of mentions as a small document of features (Li 2012, section 7.4)."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

import numpy as np
from scipy.sparse import csr_array

from relatum._analysis.analysis import Analysis
from relatum._analysis.phrases import bucket
from relatum._arrays import Floats
from relatum._relations.candidates import Pair

_LONGEST_PATH = 4
_MOST_WORDS = 12
"""From a longer gap, only the words nearest the two mentions are taken."""


def family_of(feature: str) -> str:
    """Features read `FAMILY=value`."""
    return feature.partition("=")[0]


def describe_pairs(analysis: Analysis, pairs: Iterable[Pair]) -> Iterator[list[str]]:
    """The BOW, SYN and COMP features of each pair, under the thesis's names."""
    mentions, parse = analysis.mentions, analysis.parse
    phrases, forms = mentions.phrases, analysis.words.forms
    for first, second, mentions_between in pairs:
        types = [analysis.labels.entity_types[mentions.types[index].argmax()] for index in (first, second)]
        heads = int(phrases.heads[first]), int(phrases.heads[second])
        one, other = mentions.wordings[first], mentions.wordings[second]
        # A description's core can hold the other mention, as in "the mayor of Leeds".
        gap = range(
            one.core.end if one.core.end <= heads[1] else heads[0] + 1,
            other.core.start if other.core.start > heads[0] else heads[1],
        )
        words = gap if len(gap) <= _MOST_WORDS else [*gap[: _MOST_WORDS // 2], *gap[-_MOST_WORDS // 2 :]]
        head_words = [forms[head].lower() for head in heads]
        yield [
            *(f"BOW={forms[word].lower()}" for word in words),
            *(f"POS={parse.tags[word]}" for word in words),
            f"PATH={_dependency_path(analysis, *heads)}",
            f"HM1={head_words[0]}",
            f"HM2={head_words[1]}",
            f"ET1={types[0]}",
            f"M1={one.form}",
            f"#MB={min(mentions_between, 4)}",
            f"#WB={bucket(np.array(len(gap)))}",
            f"HM1HM2={' '.join(head_words)}",
            f"ET12={types[0]} {types[1]}",
            f"ML12={one.form} {other.form}",
            f"M1InM2={phrases.starts[second] <= heads[0]}",
            f"M2InM1={heads[1] < phrases.ends[first]}",
        ]


def pair_vectors(log_probabilities: Floats) -> Floats:
    """The encoder's evidence as vectors for the Gaussian family.

    Square roots of probabilities have about the same variance whatever their size, as that family assumes.
    Halving the logits first keeps the runners-up visible.
    """
    softened = np.exp(log_probabilities / 2)
    return np.asarray(np.sqrt(softened / softened.sum(axis=1, keepdims=True)))


def count_features(documents: Iterable[Sequence[str]], vocabulary: Mapping[str, int]) -> csr_array:
    """(documents, vocabulary) counts. A feature outside the vocabulary has no topic, so is left out."""
    columns: list[int] = []
    bounds = [0]
    for features in documents:
        columns += (vocabulary[feature] for feature in features if feature in vocabulary)
        bounds.append(len(columns))
    counts = csr_array((np.ones(len(columns)), columns, bounds), shape=(len(bounds) - 1, len(vocabulary)))
    counts.sum_duplicates()
    return counts


def _dependency_path(analysis: Analysis, start: int, end: int) -> str:
    up, down = analysis.parse.ancestry(start), analysis.parse.ancestry(end)
    while up and down and up[-1] == down[-1]:
        up.pop()
        down.pop()
    if len(up) + len(down) > _LONGEST_PATH:
        return "long"
    dependencies = analysis.parse.dependencies
    return " ".join(
        [*(f"↑{dependencies[word]}" for word in up), *(f"↓{dependencies[word]}" for word in down[::-1])]
    )
