"""CaRB's tuples from the predicate-argument head. The head finds the words, and the parse their extents."""

from collections.abc import Collection, Iterable, Iterator, Sequence

import numpy as np

from benchmarks.carb_scores import Extraction
from relatum._analysis.fact_scores import FactScores
from relatum._core.arrays import Floats
from relatum._facts.tree import Tree
from relatum._network.labels import Role

_LEAST_EVENT = 0.1
_LEAST_ARGUMENT = 0.3
_VERB_GROUP = ("aux", "aux:pass", "compound:prt", "advmod")
_OF_THE_CLAUSE = ("nsubj", "csubj", "cop", "aux", "mark", "advcl", "cc", "parataxis", "advmod")
_ASIDES = ("appos", "acl:relcl", "parataxis")
_MARKERS = ("case", "cc", "mark")


def extractions(tokens: Sequence[str], tree: Tree, scores: FactScores) -> Iterator[tuple[Extraction, float]]:
    """Each with its confidence. The tokens are one sentence."""
    probabilities = scores.events().probabilities
    verbs = [word for word in np.flatnonzero(probabilities >= _LEAST_EVENT).tolist() if tree.is_verb(word)]
    for verb, roles in zip(verbs, scores.roles(np.array(verbs, dtype=int)), strict=True):
        if parts := _parts(tree, verb, roles):
            (predicate, *arguments), sureness = parts
            texts = tuple(_text(tokens, each) for each in arguments)
            yield Extraction(_text(tokens, predicate), texts), probabilities.item(verb) * sureness


def _parts(tree: Tree, verb: int, roles: Floats) -> tuple[list[set[int]], float] | None:
    """The words of the predicate, the first argument and the others, and the probability of those two."""
    is_argument = 1 - roles[:, Role.NONE] - roles[:, Role.SOURCE]
    subjects = roles[:, Role.OBJECT if _is_passive(tree, verb) else Role.SUBJECT].copy()
    subjects[verb] = 0
    first = int(subjects.argmax())
    subject = _extent(tree, first, verb, (*_ASIDES, *_MARKERS))
    is_argument[[verb, *subject]] = 0
    heads = np.flatnonzero(is_argument >= _LEAST_ARGUMENT).tolist()
    if not heads:
        return None
    predicate = _predicate(tree, verb)
    rest = set().union(*(_extent(tree, each, verb, _ASIDES) for each in heads)) - subject - predicate
    if (following := max(predicate) + 1) in rest and tree.dependencies[following] == "case":
        predicate.add(following)
    return [predicate, subject, rest - predicate], subjects.item(first) * is_argument.max().item()


def _clause(tree: Tree, verb: int) -> int:
    return tree.governors[verb] if tree.dependencies[verb] == "cop" else verb


def _is_passive(tree: Tree, verb: int) -> bool:
    auxiliaries = tree.children(verb, "aux", "aux:pass") or tree.children(
        tree.first_conjunct(verb), "aux", "aux:pass"
    )
    is_perfect = bool(auxiliaries) and all(tree.dependencies[each] == "aux" for each in auxiliaries)
    return tree.tags[verb] == "VBN" and tree.dependencies[verb] != "cop" and not is_perfect


def _predicate(tree: Tree, verb: int) -> set[int]:
    return {verb, *tree.children(_clause(tree, verb), *_VERB_GROUP)}


def _extent(tree: Tree, head: int, verb: int, asides: Collection[str]) -> set[int]:
    """The head's subtree, without the verb's clause and without its own dependants of these kinds."""
    clause = _clause(tree, verb)
    left_out = (*asides, *_OF_THE_CLAUSE) if head == clause else asides
    words, waiting = {head}, [each for each in tree.children(head) if tree.dependencies[each] not in left_out]
    while waiting:
        if (word := waiting.pop()) not in (verb, clause):
            words.add(word)
            waiting += tree.children(word)
    return words


def _text(tokens: Sequence[str], words: Iterable[int]) -> str:
    return " ".join(tokens[word] for word in sorted(words)).strip(" ,.")
