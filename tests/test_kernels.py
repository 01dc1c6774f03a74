"""The tree and path kernels against their features written out, and the benchmarks' bootstrap."""

from collections import Counter
from itertools import product

import numpy as np
import pytest

pytest.importorskip("numba", reason="the kernels need the adapt extra")

from benchmarks.kernels import Tree, path_enclosed_tree, path_kernel, shortest_path, tree_kernel
from benchmarks.semeval_data import official_score
from relatum._core.corpus import Triple
from relatum._evaluation.metrics.relations import RelationScorer
from relatum._model.folder import read_model
from relatum._network.labels import NO_RELATION, Directed
from relatum._text.words import Words


def random_tree(random, depth):
    if depth == 0 or random.random() < 0.2:
        return Tree(str(random.choice(["N", "V"])), (Tree(str(random.choice(["a", "N"]))),))
    children = tuple(random_tree(random, depth - 1) for _ in range(random.integers(1, 3)))
    return Tree(str(random.choice(["N", "S"])), children)


def rooted_fragments(node):
    """Each with its number of productions. A child is either expanded or left as its label."""
    ways = [
        [(child.label, 0), *rooted_fragments(child)] if child.children else [(("word", child.label), 0)]
        for child in node.children
    ]
    return [
        ((node.label, tuple(part for part, _ in choice)), 1 + sum(size for _, size in choice))
        for choice in product(*ways)
    ]


def fragments(node):
    return sum(map(fragments, node.children), Counter(rooted_fragments(node))) if node.children else Counter()


def test_the_tree_kernel_counts_shared_fragments():
    random = np.random.default_rng(0)
    trees = [random_tree(random, 3) for _ in range(12)]
    counts = list(map(fragments, trees))
    expected = [
        [sum(0.5 ** key[1] * count * other[key] for key, count in one.items()) for other in counts]
        for one in counts
    ]
    np.testing.assert_allclose(tree_kernel(trees, 0.5), expected, rtol=1e-5)


def test_the_path_kernel_counts_shared_choices_of_one_feature_a_position():
    paths = [
        [{"a", "N"}, {"↑"}, {"b", "V"}],
        [{"c", "N"}, {"↑"}, {"b", "V"}],
        [{"a", "N"}, {"↓"}, {"b"}],
        [{"a"}],
    ]
    choices = [set(product(*path)) for path in paths]
    assert path_kernel(paths).tolist() == [[len(one & other) for other in choices] for one in choices]


def test_both_structures_keep_only_what_joins_the_two_heads():
    words = Words.from_text("The thick smoke came from a fire yesterday.")
    analysis = read_model("fast").encoder.analyser(1).analyse(words, "gum", 0.5)

    def leaves(node):
        return [leaf for child in node.children for leaf in leaves(child)] or [node.label]

    assert leaves(path_enclosed_tree(analysis, 2, 6)) == ["smoke", "came", "from", "a", "fire"]
    path = shortest_path(analysis, 2, 6)
    expected = ["word=smoke", "↑nsubj", "word=came", "↓obl from", "word=fire"]
    assert all(feature in step for feature, step in zip(expected, path, strict=True))


def test_the_bootstraps_first_score_is_the_official_one():
    random, scorer = np.random.default_rng(0), RelationScorer()
    labels = [NO_RELATION, *(Directed(name, way) for name in "ABC" for way in (False, True))]
    key, response = ([labels[index] for index in random.integers(7, size=200)] for _ in range(2))
    for sides in zip(key, response, strict=True):
        scorer.add(*([Triple(way, label, not way)] * (label != NO_RELATION.label) for label, way in sides))
    score, *resampled = official_score(key, response)
    assert score == pytest.approx(scorer.scores()["macro"].f1)
    assert np.mean(resampled) == pytest.approx(score, abs=0.01)
