"""Fit the matcher of described predicates, which all the models share: `python -m recipes.matcher DATA`."""

import logging
import sys
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple, TypeVar

import numpy as np
import torch
from safetensors.numpy import save_file
from torch.nn import functional

from recipes.descriptions import is_verb, overlap, relation_named, resembled
from recipes.matcher_data import Statement, Statements, Wording, statements, wordings
from relatum._core.arrays import Bools, Floats, Ints
from relatum._core.options import DEFAULT_MODEL
from relatum._core.predicates import BUILT_IN
from relatum._facts.matching.prototypes import Prototype, Source, as_prototype
from relatum._facts.matching.scorer import SHAPES, WEIGHTS, Operations, Pairs, Prototypes, Scorer, padded
from relatum._model.folder import read_model

logger = logging.getLogger(__name__)

T = TypeVar("T")

_STEPS = 2400
_LEARNING_RATE, _WEIGHT_DECAY = 0.015, 0.03
_RELATIONS, _SENTENCES = 7, 2
"""Of each of a step's two corpora, and of each relation."""
_SHARES = {
    "fewrel": 0.28,
    "tekgen": 0.08,
    "core": 0.04,
    "written relations": 0.36,
    "written facts": 0.1,
    "labelled facts": 0.14,
}
_VERB_WEIGHT = 0.1
"""A verb that is its own description is too easy to learn much from."""
_WITHOUT_BUILT_IN = 0.35
"""The share of predicates that may not lean on the built-in ones, as a new relation mostly cannot."""
_LEAST_BUILT_IN = 0.3
_CHOICE_WEIGHT = 2
_RARITY, _BUILT_IN_RARITY = 6, 1
"""The weight of a sentence about something else. In running text they far outnumber a relation's own."""


class Episode(NamedTuple):
    """Some predicates, as a user might define them, and some statements of each."""

    prototypes: Prototypes
    pairs: Pairs
    holds: Bools
    """(sentences, pairs, predicates), like the next."""
    weights: Floats
    """Zero where the answer is unknown."""


def _summed_rows(table: torch.Tensor, rows: Ints) -> torch.Tensor:
    flat = torch.from_numpy(rows.reshape(-1, rows.shape[-1]))
    return functional.embedding_bag(flat, table, mode="sum").reshape(*rows.shape[:-1], -1)


TORCH = Operations(torch.from_numpy, _summed_rows, torch.sigmoid, torch.cat)  # type: ignore[arg-type]


def fitted(
    stated: Statements, worded: Mapping[str, Sequence[Wording]], steps: int = _STEPS
) -> dict[str, Floats]:
    torch.manual_seed(0)
    random = np.random.default_rng(0)
    weights = {name: (0.1 * torch.randn(shape)).requires_grad_() for name, shape in SHAPES.items()}
    scorer = Scorer(weights, TORCH)
    optimiser = torch.optim.AdamW(weights.values(), weight_decay=_WEIGHT_DECAY)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, _LEARNING_RATE, steps, pct_start=0.1)
    shares = np.array([_SHARES[corpus] for corpus in stated])
    for corpora in random.choice(list(stated), (steps, 2), p=shares / shares.sum()):
        each = episode([stated[corpus] for corpus in corpora], worded, random)
        optimiser.zero_grad()
        loss(scorer.match(each.pairs, scorer.queries(each.prototypes)).log_odds, each).backward()
        torch.nn.utils.clip_grad_norm_(weights.values(), 1.0)
        optimiser.step()
        schedule.step()
    return {name: each.detach().numpy() for name, each in weights.items()}


def loss(log_odds: torch.Tensor, each: Episode) -> torch.Tensor:
    """Each pair's answer to each predicate, and a stated pair's choice among the predicates."""
    holds, weights = torch.from_numpy(each.holds), torch.from_numpy(each.weights)
    answers = functional.binary_cross_entropy_with_logits(log_odds, holds.float(), weights, reduction="sum")
    choices = -log_odds.masked_fill(weights == 0, -1e4).log_softmax(dim=2)[holds].sum()
    return (answers + _CHOICE_WEIGHT * choices) / len(holds)


def episode(
    corpora: Sequence[Mapping[str, Sequence[Statement]]],
    worded: Mapping[str, Sequence[Wording]],
    random: np.random.Generator,
) -> Episode:
    """Some relations of each corpus, so that a predicate meets other genres than its own."""
    stated = {name: corpus[name] for corpus in corpora for name in _some_relations(list(corpus), random)}
    predicates, sentences, holding = [], [], []
    for column, (name, own) in enumerate(stated.items()):
        drawn = [own[index] for index in random.permutation(len(own))]
        wording = _one(worded[name], random)
        predicates.append(_defined(wording, [each for each in drawn[_SENTENCES:] if each.holds], random))
        rows = [0, 1] if relation_named(name).is_symmetric else [int(wording.is_inverse)]
        for each in drawn[:_SENTENCES]:
            holding += [(len(sentences), row, column) for row in rows if each.holds]
            sentences.append(each)
    weights = padded([_weights(each, list(stated)) for each in sentences])
    holds = np.zeros(weights.shape, dtype=bool)
    for cell in holding:
        holds[cell] = True
    return Episode(Prototypes.of(predicates), Pairs.of([each.contexts for each in sentences]), holds, weights)


def _some_relations(names: Sequence[str], random: np.random.Generator) -> list[str]:
    odds = np.array([_VERB_WEIGHT if is_verb(name) else 1 for name in names])
    return [names[index] for index in np.argsort(random.exponential(size=len(odds)) / odds)[:_RELATIONS]]


def _defined(wording: Wording, examples: Sequence[Statement], random: np.random.Generator) -> list[Prototype]:
    prototypes = [_one(wording.names, random)]
    if random.random() < 0.75:
        prototypes.append(_one(wording.descriptions, random))
    for _, contexts, _ in examples[: random.choice(3, p=[0.7, 0.15, 0.15])]:
        prototypes.append(
            as_prototype(contexts, Source.EXAMPLE, [True] * len(contexts.words), int(wording.is_inverse))
        )
    if random.random() < _WITHOUT_BUILT_IN:
        return [each._replace(built_in=0 * each.built_in) for each in prototypes]
    return prototypes


def _weights(statement: Statement, names: Sequence[str]) -> Floats:
    """(pairs, names). A pair may have a relation like its own, or like a built-in one that it shows."""
    resemblances = np.array(list(map(_resemblances, names))).T
    is_known = ~((statement.contexts.built_in.max(axis=1) > _LEAST_BUILT_IN) @ resemblances)
    is_known[:2] = [statement.holds and not overlap(statement.relation, name) for name in names]
    weights = is_known * np.array(
        [_BUILT_IN_RARITY if name in BUILT_IN else _RARITY for name in names], np.float32
    )
    weights[:, names.index(statement.relation)] = 1
    return np.asarray(weights)


@cache
def _resemblances(name: str) -> Bools:
    return np.array([each in resembled(name) for each in BUILT_IN])


def _one(items: Sequence[T], random: np.random.Generator) -> T:
    return items[random.integers(len(items))]


def main(data: Path) -> None:
    analyser = read_model(DEFAULT_MODEL).encoder.analyser(1)
    stated = statements(analyser, data)
    worded = wordings(analyser, data, {name for corpus in stated.values() for name in corpus})
    save_file(fitted(stated, worded), WEIGHTS)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
