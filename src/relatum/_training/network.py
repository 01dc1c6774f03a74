"""The encoder and its heads as a PyTorch module."""

from functools import partial
from typing import Self

import numpy as np
import torch
from torch import nn

from relatum._analysis.analysis import Analyser
from relatum._analysis.reader import Reader
from relatum._core.arrays import Bools, Floats, Ints
from relatum._network.adapters import Adapters
from relatum._network.fact_heads import fact_weight_shapes
from relatum._network.heads import Heads, weight_shapes
from relatum._network.labels import Labels
from relatum._network.roberta import AdaptedRoberta
from relatum._network.subwords import SubwordSplitter
from relatum._network.torch_encoder import encode
from relatum._network.windows import Windowing
from relatum._pipeline.model import EncoderParts
from relatum._text.agreement import GenderLexicon
from relatum._text.lexemes import LexemeTable
from relatum._training.bert.encoder import BertEncoder
from relatum._training.dropout import drop
from relatum._training.fact_readout import FactReadout

_RARE = {"span.bias": -4.0, "predicate.bias": -6.0}
"""The log odds that a span is a mention, and that a pair has a given predicate."""


class TrainableHeads(Heads):
    def __init__(self, weights: dict[str, nn.Parameter], dropout: float) -> None:
        super().__init__(weights)
        self._dropout = dropout
        self._device = weights["tag.matrix"].device

    def tensor(self, values: Ints | Bools | Floats) -> torch.Tensor:
        return torch.from_numpy(np.ascontiguousarray(values)).to(self._device, non_blocking=True)

    def constant(self, values: Ints | Bools) -> torch.Tensor:
        return self.tensor(values).float()

    def take(self, rows: torch.Tensor, indices: Ints) -> torch.Tensor:
        # The gradient of index_select is far quicker than that of rows[indices] when indices repeat.
        return rows.index_select(0, self.tensor(indices.ravel())).reshape(*indices.shape, *rows.shape[1:])

    def activate(self, values: torch.Tensor) -> torch.Tensor:
        return drop(values.relu(), self._dropout)

    def softmax(self, scores: torch.Tensor, axis: int) -> torch.Tensor:
        return scores.softmax(axis)

    def sum_rows(self, table: torch.Tensor, indices: Ints) -> torch.Tensor:
        return table.new_zeros(len(indices), len(table)).scatter_(1, self.tensor(indices), 1) @ table


class Network(nn.Module):
    """`EncoderParts` in training."""

    def __init__(
        self,
        encoder: BertEncoder | AdaptedRoberta | FactReadout,
        splitter: SubwordSplitter,
        genders: GenderLexicon,
        labels: Labels,
        windowing: Windowing,
    ) -> None:
        """With heads that know nothing yet."""
        super().__init__()
        self.encoder, self.splitter, self.lexemes = encoder, splitter, LexemeTable(genders)
        self.labels, self.windowing = labels, windowing
        shapes = weight_shapes(labels, encoder.width, encoder.attention_channels)
        if labels.predicates:
            shapes |= fact_weight_shapes(labels, encoder.width)
        self._head_names = list(shapes)
        self.heads = nn.ParameterList(_initial_weight(name, shape) for name, shape in shapes.items())

    @classmethod
    def of(cls, parts: EncoderParts, base: str | None = None) -> Self:
        stored = parts.network
        encoder = AdaptedRoberta.of(stored, base) if isinstance(stored, Adapters) else BertEncoder.of(stored)
        network = cls(encoder, parts.splitter(), parts.genders, parts.labels, parts.windowing)
        for name, weight in network.head_weights().items():
            weight.data = torch.tensor(parts.heads[name], dtype=torch.float32)
        return network.eval()

    def stored(self) -> EncoderParts:
        return EncoderParts(
            self.encoder.stored(),
            self.head_arrays(),
            self.splitter.definition,
            self.splitter.special,
            self.lexemes.genders,
            self.labels,
            self.windowing,
        )

    def analyser(self) -> Analyser:
        """On the weights as they stand, without rounding them for storage."""
        encoder, heads = partial(encode, self.encoder), Heads(self.head_arrays())
        return Analyser(Reader(self.splitter, encoder, heads, self.labels, self.windowing), self.lexemes)

    def head_weights(self) -> dict[str, nn.Parameter]:
        return dict(zip(self._head_names, self.heads, strict=True))

    def head_arrays(self) -> dict[str, Floats]:
        return {name: weight.detach().cpu().numpy() for name, weight in self.head_weights().items()}


def training_device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def _initial_weight(name: str, shape: tuple[int, ...]) -> nn.Parameter:
    if name in _RARE:
        return nn.Parameter(torch.full(shape, _RARE[name]))
    spread = {"matrix": 0.6 * shape[0] ** -0.5, "table": 0.05, "bias": 0.0}[name.rpartition(".")[2]]
    return nn.Parameter(spread * torch.randn(shape))
