"""Hobbs's (1978) naive algorithm, in its original nine steps."""

from bisect import bisect_right
from collections import defaultdict, deque
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

from relatum._baselines.constraints import agrees, may_refer
from relatum._baselines.projection import project_trees
from relatum._core.corpus import Constituent
from relatum._coref.discourse import Choice, Discourse, Reference

_SENTENCES_BACK = 20
_CLAUSES = frozenset({"S", "SINV", "SQ", "SBARQ"})


class Hobbs:
    def resolve(self, discourse: Discourse) -> dict[int, Choice]:
        return {
            pronoun.mention: Choice(
                next((o.mention for o in proposed if _suits(discourse, pronoun, o)), None)
            )
            for pronoun, proposed in proposals(discourse)
        }


def proposals(discourse: Discourse) -> Iterator[tuple[Reference, Iterator[Reference]]]:
    """Each pronoun, and the mentions in the order in which the search meets them."""
    trees = discourse.trees or project_trees(discourse.analysis.parse)
    tree_starts = [tree.start for tree in trees]
    # A mention belongs to the lowest node that covers it.
    mentions_at: defaultdict[int, list[Reference]] = defaultdict(list)
    paths = {}
    for reference, (start, end) in zip(
        discourse.references, discourse.analysis.mentions.phrases.spans(), strict=True
    ):
        sentence = bisect_right(tree_starts, start) - 1
        path = _path_down(trees[sentence], start, end)
        mentions_at[id(path[-1])].append(reference)
        if reference.pronoun:
            paths[reference.mention] = path, trees[max(0, sentence - _SENTENCES_BACK) : sentence]

    for pronoun in discourse.pronouns:
        nodes = search_order(*paths[pronoun.mention], reflexive=pronoun.form == "reflexive")
        yield pronoun, (other for node in nodes for other in mentions_at.get(id(node), ()))


def _suits(discourse: Discourse, pronoun: Reference, other: Reference) -> bool:
    if other.mention > pronoun.mention:
        return not other.pronoun and agrees(pronoun, other)
    return may_refer(discourse, pronoun, other)


def search_order(
    path: Sequence[Constituent], earlier_trees: Sequence[Constituent], *, reflexive: bool = False
) -> Iterator[Constituent]:
    """The nodes to propose, in order, for the pronoun at the end of a path from its sentence's root."""
    first_x = True
    left: list[Constituent] = []
    right: list[Constituent] = []
    for child, parent in pairwise(reversed(path)):
        place = next(index for index, node in enumerate(parent.children) if node is child)
        left, right = [*parent.children[:place], *left], [*right, *parent.children[place + 1 :]]
        if not _is_cyclic(parent) and parent is not path[0]:
            continue
        if first_x:  # steps 2 and 3; a reflexive wants the very nodes that step 3 excludes
            yield from _breadth_first(left, under_cyclic_only=not reflexive)
        else:  # steps 5 to 7
            yield parent
            yield from _breadth_first(left)
            while right and parent.label in _CLAUSES:  # step 8 does not go below an NP or an S
                yield from right
                right = [below for node in right if not _is_cyclic(node) for below in node.children]
        first_x, left, right = False, [], []
    for tree in reversed(earlier_trees):  # step 4
        yield from _breadth_first([tree])


def _is_cyclic(node: Constituent) -> bool:
    return node.label == "NP" or node.label in _CLAUSES


def _breadth_first(nodes: Iterable[Constituent], under_cyclic_only: bool = False) -> Iterator[Constituent]:
    queue = deque((node, not under_cyclic_only) for node in nodes)
    while queue:
        node, eligible = queue.popleft()
        if eligible:
            yield node
        queue += ((child, eligible or _is_cyclic(node)) for child in node.children)


def _path_down(node: Constituent, start: int, end: int) -> list[Constituent]:
    """To the lowest node that covers the words, or the highest of several that cover nothing else."""
    path = [node]
    while (path[-1].start, path[-1].end) != (start, end):
        covering = [child for child in path[-1].children if child.start <= start and end <= child.end]
        if not covering:
            break
        path.append(min(covering, key=lambda child: child.end - child.start))
    return path
