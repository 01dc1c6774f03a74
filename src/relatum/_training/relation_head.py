"""Training the relation head alone, on word vectors that are computed once.

A pass over the pairs then costs a small part of one through the encoder, and the head needs many.
"""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import nn

from relatum._analysis.analysis import Analyser
from relatum._analysis.phrases import Phrases
from relatum._core.arrays import Bools, Floats, Ints
from relatum._network.labels import NO_RELATION, directed
from relatum._text.words import Words
from relatum._training.dropout import drop
from relatum._training.examples import Example
from relatum._training.link_loss import marginal_loss
from relatum._training.network import TrainableHeads

_SENTENCES_PER_STEP = 32
_MOST_PAIRS = 16
"""Of one sentence in one step. The few sentences with hundreds would otherwise take most of the time."""


class EncodedSentence(NamedTuple):
    vectors: Floats
    heads: Ints
    """(pairs, 2), in text order."""
    right: Bools
    """(pairs, relation classes)"""


def encoded_sentences(analyser: Analyser, examples: Iterable[Example]) -> list[EncodedSentence]:
    classes = {label: index for index, label in enumerate(analyser.reader.labels.relation_classes)}
    sentences = []
    for example in filter(lambda example: example.pairs, examples):
        words = Words.from_sentences(example.words, example.sentences)
        vectors, _, parse, *_ = analyser.reader.read(words, scheme=0, least_probability=1.0)
        spans = (span for pair in example.pairs for span in pair[:2])
        heads = Phrases.with_heads(spans, parse, analyser.lexemes.look_up(words.forms)).heads.reshape(-1, 2)
        right = np.zeros((len(heads), len(classes)), dtype=bool)
        for row, (pair, (one, other)) in enumerate(zip(example.pairs, heads.tolist(), strict=True)):
            labels = [directed(label, reversed=way != (one > other)) for label, way in pair.labels]
            right[row, [classes[label] for label in labels or [NO_RELATION]]] = True
        heads.sort(axis=1)
        for start, end in example.sentences:
            inside = (start <= heads[:, 0]) & (heads[:, 0] < heads[:, 1]) & (heads[:, 1] < end)
            if inside.any():
                sentences.append(EncodedSentence(vectors[start:end], heads[inside] - start, right[inside]))
    return sentences


def train_relation_head(
    weights: Mapping[str, Floats],
    sentences: Sequence[EncodedSentence],
    steps: int,
    rate: float = 1.5e-3,
    dropout: float = 0.3,
    seed: int = 0,
) -> dict[str, Floats]:
    """All the heads' weights, with those for relations trained further."""
    random = np.random.default_rng(seed)
    torch.manual_seed(seed)
    parameters = {
        name: nn.Parameter(torch.tensor(weight, dtype=torch.float32)) for name, weight in weights.items()
    }
    heads = TrainableHeads(parameters, dropout)
    trained = [parameter for name, parameter in parameters.items() if name.startswith("relation")]
    optimiser = torch.optim.AdamW(trained, weight_decay=0.1, fused=True)
    torch.set_flush_denormal(True)
    for step in range(steps):
        batch = [sentences[index] for index in random.integers(len(sentences), size=_SENTENCES_PER_STEP)]
        optimiser.param_groups[0]["lr"] = rate * min((step + 1) / 30, 1 - step / steps)
        optimiser.zero_grad()
        torch.autograd.backward(_loss(heads, batch, dropout, random))
        optimiser.step()
    torch.set_flush_denormal(False)
    return {name: parameter.detach().numpy() for name, parameter in parameters.items()}


def _loss(
    heads: TrainableHeads, batch: Sequence[EncodedSentence], dropout: float, random: np.random.Generator
) -> torch.Tensor:
    starts = np.cumsum([0, *(len(sentence.vectors) for sentence in batch)])
    words = heads.tensor(np.concatenate([sentence.vectors for sentence in batch])).float()
    pairs, right, weights = [], [], []
    for sentence, start in zip(batch, starts, strict=False):
        drawn = random.permutation(len(sentence.heads))[:_MOST_PAIRS]
        pairs.append(sentence.heads[drawn] + start)
        right.append(sentence.right[drawn])
        # A sentence that lists twenty names must not outweigh all the others.
        weights += [len(sentence.heads) ** 0.5 / len(drawn)] * len(drawn)
    firsts, seconds = np.concatenate(pairs).T
    opens_sentence = np.isin(np.arange(len(words)), starts)
    vectors = heads.relation_vectors(drop(words, dropout), firsts, seconds, opens_sentence)
    losses = marginal_loss(heads.relation_scores(vectors), heads.tensor(np.concatenate(right)))
    return losses @ heads.tensor(np.array(weights)).float() / len(batch)
