"""The kernels of Table 7.6 and section 7.7.1 of Li (2012), as matrices for scikit-learn's SVM."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numba
import numpy as np
from sklearn.feature_extraction import DictVectorizer

from relatum._analysis.analysis import Analysis
from relatum._baselines.projection import project_trees
from relatum._core.arrays import Floats, Ints
from relatum._core.corpus import Constituent


class Tree(NamedTuple):
    """A word is a tree without children."""

    label: str
    children: tuple["Tree", ...] = ()


def path_enclosed_tree(analysis: Analysis, first: int, second: int) -> Tree:
    """The smallest subtree over two heads, without the words outside them. E1 and E2 mark the heads."""

    def pruned(node: Constituent) -> Tree:
        if not node.children:
            word = Tree(node.label, (Tree(analysis.words.forms[node.start].lower()),))
            return (
                Tree("E1" if node.start == first else "E2", (word,))
                if node.start in (first, second)
                else word
            )
        inside = (child for child in node.children if child.end > first and child.start <= second)
        return Tree(node.label, tuple(map(pruned, inside)))

    tree = pruned(Constituent.over("ROOT", project_trees(analysis.parse)))
    while len(tree.children) == 1 and tree.children[0].children:
        tree = tree.children[0]
    return tree


def tree_kernel(trees: Sequence[Tree], decay: float) -> Floats:
    """Collins and Duffy's count of the fragments that two trees share, each weighing `decay` per production.

    K(T1, T2) = Σ Δ(n1, n2)
    Δ(n1, n2) = decay · Π_j (1 + Δ(child_j(n1), child_j(n2))) if their productions are equal, else 0
    """
    numbers: dict[tuple[str, ...], int] = {}
    productions: list[int] = []
    children: list[int] = []
    child_bounds, tree_bounds = [0], [0]

    def add(node: Tree) -> int:
        """Children come before their parents, and are numbered within their tree."""
        below = [add(child) for child in node.children if child.children]
        production = (
            node.label,
            *(child.label if child.children else f"'{child.label}" for child in node.children),
        )
        productions.append(numbers.setdefault(production, len(numbers)))
        children.extend(below)
        child_bounds.append(len(children))
        return len(productions) - 1 - tree_bounds[-1]

    for tree in trees:
        add(tree)
        tree_bounds.append(len(productions))
    arrays = (np.array(each, dtype=np.int32) for each in (productions, children, child_bounds, tree_bounds))
    return np.asarray(_shared_fragments(*arrays, decay))


@numba.njit
def _shared_fragments(
    productions: Ints, children: Ints, child_bounds: Ints, tree_bounds: Ints, decay: float
) -> Floats:
    count, largest = len(tree_bounds) - 1, np.diff(tree_bounds).max()
    kernel, delta = np.empty((count, count), np.float32), np.empty((largest, largest))
    # The nodes of one tree, as a linked list for each production.
    first_with, next_with = np.full(productions.max() + 1, -1), np.empty(largest, np.int64)
    for one in range(count):
        start = tree_bounds[one]
        for node in range(start, tree_bounds[one + 1]):
            next_with[node - start], first_with[productions[node]] = first_with[productions[node]], node
        for other in range(one + 1):
            total, offset = 0.0, tree_bounds[other]
            for theirs in range(offset, tree_bounds[other + 1]):
                ours = first_with[productions[theirs]]
                while ours >= 0:
                    value = decay
                    for place in range(child_bounds[ours + 1] - child_bounds[ours]):
                        a, b = children[child_bounds[ours] + place], children[child_bounds[theirs] + place]
                        if productions[start + a] == productions[offset + b]:
                            value *= 1 + delta[a, b]
                    delta[ours - start, theirs - offset] = value
                    total += value
                    ours = next_with[ours - start]
            kernel[one, other] = kernel[other, one] = total
        first_with[productions[start : tree_bounds[one + 1]]] = -1
    return kernel


def shortest_path(analysis: Analysis, first: int, second: int) -> list[set[str]]:
    """The words and arcs from one head to the other, each as its set of features."""
    parse = analysis.parse
    up, down, top = parse.ancestry(first), parse.ancestry(second), []
    while up and down and up[-1] == down[-1]:
        top = [up.pop()]
        down.pop()

    def word(index: int) -> set[str]:
        form, tag = analysis.words.forms[index].lower(), parse.tags.item(index)
        return {f"word={form}", f"stem={form[:5]}", f"tag={tag}", f"class={tag[0]}"}

    def arc(index: int, direction: str) -> set[str]:
        # The parser hangs a preposition below its noun, where the path would miss it.
        cases = np.flatnonzero((parse.governors == index) & (parse.dependencies == "case")).tolist()
        label = f"{direction}{parse.dependencies.item(index)}"
        return {direction, label, *(f"{label} {analysis.words.forms[case].lower()}" for case in cases)}

    rising = (step for index in up for step in (word(index), arc(index, "↑")))
    falling = (step for index in down[::-1] for step in (arc(index, "↓"), word(index)))
    return [*rising, *map(word, top), *falling]


def path_kernel(paths: Sequence[Sequence[set[str]]]) -> Floats:
    """Bunescu and Mooney's product of each position's number of shared features; 0 if the lengths differ."""
    kernel, lengths = np.zeros((len(paths),) * 2, np.float32), np.array([len(path) for path in paths])
    for length in np.unique(lengths):
        rows = np.flatnonzero(lengths == length)
        product = np.ones((len(rows),) * 2, np.float32)
        for position in range(length):
            product *= feature_kernel(paths[row][position] for row in rows)
        kernel[np.ix_(rows, rows)] = product
    return kernel


def feature_kernel(documents: Iterable[Iterable[str]]) -> Floats:
    """The number of features that two documents share."""
    present = DictVectorizer(dtype=np.float32).fit_transform([dict.fromkeys(each, 1) for each in documents])
    kernel = np.empty((present.shape[0],) * 2, np.float32)
    for start in range(0, len(kernel), 256):
        kernel[start : start + 256] = (present[start : start + 256] @ present.T).toarray()
    return kernel


def normalised(kernel: Floats) -> Floats:
    """In place, so that each example has length 1."""
    lengths = np.sqrt(kernel.diagonal())
    kernel /= lengths
    kernel /= lengths[:, None]
    return kernel
