"""Viterbi beam search."""

from collections.abc import Hashable, Iterable
from math import exp, inf, log
from operator import itemgetter
from typing import Any, NamedTuple, Protocol, TypeVar

State = TypeVar("State", bound=Hashable)
Move = TypeVar("Move")


class Process(Protocol[State, Move]):
    def moves(self, state: State, step: int) -> Iterable[tuple[float, Move]]:
        """Each possible move with its log probability. There is always at least one."""

    def advance(self, state: State, step: int, move: Move) -> State: ...


class Beam(NamedTuple):
    width: int
    margin: float = inf
    """A hypothesis this far behind the best, in log probability, is dropped even if there is room."""


def normalise(scores: list[float]) -> tuple[float, list[float]]:
    """The log of the sum of exponentials, and each one's share. For a few values, NumPy would be slower."""
    best = max(scores)
    total = best + log(sum([exp(score - best) for score in scores]))
    return total, [exp(score - total) for score in scores]


def best_path(
    process: Process[State, Move], start: State, steps: int, beam: Beam
) -> tuple[float, list[Move]]:
    """The log probability and the moves of the best path found. Paths that reach equal states merge."""
    # A path is a linked list, (move, earlier path), so that hypotheses share their history.
    hypotheses: dict[State, tuple[float, Any]] = {start: (0.0, None)}
    for step in range(steps):
        extensions = [
            (score + gain, state, move, path)
            for state, (score, path) in hypotheses.items()
            for gain, move in process.moves(state, step)
        ]
        extensions.sort(key=itemgetter(0), reverse=True)
        least = extensions[0][0] - beam.margin
        hypotheses = {}
        # Best first: the first path to a state is the one to keep, and no state is built in vain.
        for score, state, move, path in extensions:
            if len(hypotheses) == beam.width or score < least:
                break
            hypotheses.setdefault(process.advance(state, step, move), (score, (move, path)))

    score, path = next(iter(hypotheses.values()))
    moves = []
    while path:
        move, path = path
        moves.append(move)
    return score, moves[::-1]
