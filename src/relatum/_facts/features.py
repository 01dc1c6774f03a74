"""A pair of mentions as a small document of features (Li 2012, section 7.4)."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import pairwise, zip_longest

import numpy as np
from scipy.sparse import csr_array

from relatum._analysis.analysis import Analysis
from relatum._core.arrays import Floats
from relatum._facts.candidates import Pair
from relatum._network.features import bucket

FEATURE_SETS: Mapping[str, frozenset[str]] = {
    "BOW": (_BOW := frozenset({"BOW", "STEM", "BIGRAM", "AROUND"})),
    "+SYN": (_SYN := _BOW | set("POS PATH PATHW HM1 HM2 HA1 HA2 ET1 ET2 M1 #MB #WB".split())),
    "+COMP": _SYN | {"HM1HM2", "ET12", "ML12", "M1InM2", "M2InM1"},
}
"""The families of each. Those that the thesis lacks are stems and bigrams of the words, the words around the
pair, those on the dependency path, the heads' affixes, and the second mention's type."""
WORD_FAMILIES = frozenset({"PLACE", "TAG", "LINK", "WORD"})
"""Those of `describe_words`."""

_LONGEST_PATH = 4
_MOST_WORDS = 12
"""From a longer gap, only the words nearest the two mentions are taken."""
_STEM = 5


def family_of(feature: str) -> str:
    """Features read `FAMILY=value`."""
    return feature.partition("=")[0]


def describe_pairs(analysis: Analysis, pairs: Iterable[Pair]) -> Iterator[list[str]]:
    """All the features of each pair, under the thesis's names."""
    for pair in pairs:
        yield [*_words(analysis, pair, _gap(analysis, pair)), *describe_structure(analysis, pair)]


def describe_structure(analysis: Analysis, pair: Pair) -> list[str]:
    """Those of the two mentions and the path between them."""
    return [*_path(analysis, pair), *_mentions(analysis, pair, _gap(analysis, pair))]


def describe_words(analysis: Analysis, pair: Pair) -> list[list[str]]:
    """The features of the two heads and of the words between them, in order."""
    parse, (first, second) = analysis.parse, map(analysis.mentions.phrases.heads.item, pair[:2])
    up, down = set(parse.ancestry(first)), set(parse.ancestry(second))
    places = {first: "first", second: "second"}
    return [
        [
            f"PLACE={places.get(word, 'between')}",
            f"TAG={parse.tags.item(word)}",
            f"LINK={'↑' * (word in up)}{'↓' * (word in down)}{parse.dependencies.item(word)}",
            f"WORD={analysis.words.forms[word].lower()}",
        ]
        for word in (first, *_nearest_words(_gap(analysis, pair)), second)
    ]


def _nearest_words(gap: range) -> Sequence[int]:
    return gap if len(gap) <= _MOST_WORDS else [*gap[: _MOST_WORDS // 2], *gap[-_MOST_WORDS // 2 :]]


def _gap(analysis: Analysis, pair: Pair) -> range:
    """The words between. A description's core can hold the other mention, as in "the mayor of Leeds"."""
    first, second = map(analysis.mentions.phrases.heads.item, pair[:2])
    one, other = (analysis.mentions.wordings[mention].core for mention in pair[:2])
    return range(one.end if one.end <= second else first + 1, other.start if other.start > first else second)


def _words(analysis: Analysis, pair: Pair, gap: range) -> Iterator[str]:
    forms, wordings = analysis.words.forms, analysis.mentions.wordings
    kept = _nearest_words(gap)
    words = [forms[word].lower() for word in kept]
    yield from (f"BOW={word}" for word in words)
    yield from (f"STEM={word[:_STEM]}" for word in words if len(word) >= _STEM)
    yield from (f"BIGRAM={one} {other}" for one, other in pairwise(["^", *words, "$"]))
    yield from (f"POS={analysis.parse.tags.item(word)}" for word in kept)
    sentence = analysis.parse.sentence_around(wordings[pair.first].core.start)
    before, after = wordings[pair.first].core.start - 1, wordings[pair.second].core.end
    yield f"AROUND={forms[before].lower() if before >= sentence.start else ''} ^"
    yield f"AROUND=$ {forms[after].lower() if after < sentence.end else ''}"


def _path(analysis: Analysis, pair: Pair) -> Iterator[str]:
    """The dependency path between the heads, and the words on it with their parts in it."""
    parse, forms = analysis.parse, analysis.words.forms
    heads = [analysis.mentions.phrases.heads.item(mention) for mention in pair[:2]]
    up, down = map(parse.ancestry, heads)
    top = []
    while up and down and up[-1] == down[-1]:
        top = [up.pop()]
        down.pop()
    label = parse.dependencies.item
    steps = [*(f"↑{label(word)}" for word in up), *(f"↓{label(word)}" for word in down[::-1])]
    yield f"PATH={' '.join(steps) if len(steps) <= _LONGEST_PATH else 'long'}"
    for word in (*up, *top, *down) if len(steps) <= 2 * _LONGEST_PATH else ():
        if word not in heads:
            yield f"PATHW={forms[word].lower()[:_STEM]}"
            yield f"PATHW={steps[0]} {forms[word].lower()[:_STEM]} {steps[-1]}"


def _mentions(analysis: Analysis, pair: Pair, gap: range) -> Iterator[str]:
    mentions, (first, second, mentions_between) = analysis.mentions, pair
    phrases = mentions.phrases
    words = [analysis.words.forms[phrases.heads[index]].lower() for index in (first, second)]
    types = [analysis.labels.entity_types[mentions.types[index].argmax()] for index in (first, second)]
    for number, (word, kind) in enumerate(zip(words, types, strict=True), start=1):
        yield from (f"HM{number}={word}", f"ET{number}={kind}")
        yield from (f"HA{number}={word[:4]}-", f"HA{number}=-{word[-3:]}")
    yield f"M1={mentions.wordings[first].form}"
    yield f"#MB={min(mentions_between, 4)}"
    yield f"#WB={bucket(np.array(len(gap)))}"
    yield f"HM1HM2={' '.join(words)}"
    yield f"ET12={' '.join(types)}"
    yield f"ML12={mentions.wordings[first].form} {mentions.wordings[second].form}"
    yield f"M1InM2={phrases.starts[second] <= phrases.heads[first]}"
    yield f"M2InM1={phrases.heads[second] < phrases.ends[first]}"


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
        columns += [column for column in map(vocabulary.get, features) if column is not None]
        bounds.append(len(columns))
    counts = csr_array((np.ones(len(columns)), columns, bounds), shape=(len(bounds) - 1, len(vocabulary)))
    counts.sum_duplicates()
    return counts


def count_words(
    documents: Iterable[Sequence[Sequence[str]]], vocabulary: Mapping[str, int]
) -> tuple[csr_array, ...]:
    """`count_features` of each position. A shorter document has empty rows."""
    return tuple(count_features(each, vocabulary) for each in zip_longest(*documents, fillvalue=()))
