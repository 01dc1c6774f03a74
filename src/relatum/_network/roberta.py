"""RoBERTa with low-rank adapters. Only this module knows its layers and its special subwords."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Self

import numpy as np
import safetensors.torch
import torch
from torch import nn
from torch.nn import functional

from relatum._core.arrays import Bools, Floats, Ints
from relatum._network.adapters import Adapters, AdapterShape, BaseEncoder
from relatum._network.encoder import Encoding
from relatum._network.packing import Packed
from relatum._network.subwords import SpecialSubwords, SubwordSplitter, Window

_SPECIAL = SpecialSubwords("<s>", "</s>", "<unk>", "<mask>")
_FIRST_POSITION = 2
_DROPOUT = 0.1
_UNSPACED = r"""^ (?=([,.;:!?)\]}%]+|'(s|d|m|ll|re|ve)|n't)$)"""
"""The space before a word that follows the last one without any in running text."""

Weights = Mapping[str, torch.Tensor]


def roberta_splitter(definition: str) -> SubwordSplitter:
    """From the published `tokenizer.json`, whose subwords hold the space that precedes them."""
    spacing = [
        {"type": "Prepend", "prepend": " "},
        {"type": "Replace", "pattern": {"Regex": _UNSPACED}, "content": ""},
    ]
    spaced = json.loads(definition) | {"normalizer": {"type": "Sequence", "normalizers": spacing}}
    return SubwordSplitter(json.dumps(spaced | {"post_processor": None}), _SPECIAL)


class AdaptedRoberta(nn.Module):
    """Its parameters are only what is added. The base's weights are buffers, which are not saved."""

    def __init__(self, base: BaseEncoder, weights_file: Path, shape: AdapterShape) -> None:
        super().__init__()
        self.base, self.shape = base, shape
        self.width, self.attention_channels = shape.width, shape.attention_channels
        weights = {
            name.removeprefix("roberta."): weight
            for name, weight in safetensors.torch.load_file(weights_file).items()
        }
        self.subword_table = _frozen(weights["embeddings.word_embeddings.weight"])
        self.position_table = _frozen(
            weights["embeddings.position_embeddings.weight"][_FIRST_POSITION:]
            + weights["embeddings.token_type_embeddings.weight"][0]
        )
        self.norm = _Norm(weights, "embeddings", base)
        self.layers = nn.ModuleList(
            _Layer(weights, f"encoder.layer.{index}", base, shape.rank)
            for index in range(max(shape.vector_layers))
        )
        self.readout = nn.Linear(len(shape.vector_layers) * self.subword_table.shape[1], shape.width)
        self.readout_norm = nn.GroupNorm(shape.parts, shape.width)
        maps = 2 * len(shape.attention_layers) * base.attention_heads
        self.attention_readout = nn.Parameter(
            torch.randn(maps, shape.attention_channels) / max(maps, 1) ** 0.5
        )

    @classmethod
    def of(cls, adapters: Adapters, folder: str | None) -> Self:
        with torch.random.fork_rng(devices=[]):  # the host program's random numbers are not ours to draw
            encoder = cls(adapters.base, adapters.base.weights_file(folder), adapters.shape)
        # Adapters are stored in half precision, so rounding here makes a model equal to its saved self.
        encoder.load_state_dict({name: torch.tensor(each).half() for name, each in adapters.weights.items()})
        return encoder

    def stored(self) -> Adapters:
        weights: dict[str, Floats] = {name: each.cpu().numpy() for name, each in self.state_dict().items()}
        return Adapters(self.base, self.shape, weights)

    def freeze(self, layers: int) -> None:
        """Stop training the adapters of the lowest layers."""
        self.layers[:layers].requires_grad_(False)

    def merge(self, dtype: torch.dtype) -> None:
        """For inference: add each adapter to its matrix, which is then kept in `dtype`."""
        for module in self.modules():
            if isinstance(module, _AdaptedLinear):
                module.merge(dtype)

    def forward(self, windows: Sequence[Window]) -> Encoding:
        """All the windows' words, in order."""
        states, attention = self.states(windows)
        return Encoding(self.read_out(states), attention)

    def read_out(self, states: torch.Tensor) -> torch.Tensor:
        vectors: torch.Tensor = self.readout_norm(self.readout(states).float())
        return vectors

    def states(self, windows: Sequence[Window]) -> tuple[torch.Tensor, torch.Tensor]:
        """Each word's hidden states in the `vector_layers`, side by side, and the attention between words."""
        packed = Packed.of(windows, self.shape.attention_reach)
        numbers, words = self._tensor(packed.windows), self._tensor(packed.words)
        # Windows that share a row must not see each other.
        barrier = (
            torch.where(numbers[:, :, None] == numbers[:, None], 0, -torch.inf) if len(windows) > 1 else None
        )
        pairs = self._tensor(_both_directions(packed))
        hidden = (
            self.subword_table[self._tensor(packed.ids)] + self.position_table[self._tensor(packed.positions)]
        )
        hidden = functional.dropout(self.norm(hidden), _DROPOUT, self.training)
        vectors, attention = [], []
        for number, layer in enumerate(self.layers, start=1):
            hidden, weights = layer(hidden, barrier)
            if number in self.shape.vector_layers:
                vectors.append(hidden.flatten(0, 1).index_select(0, words))
            if number in self.shape.attention_layers:
                attention.append(_log_attention(weights.detach(), pairs))
        return torch.cat(vectors, dim=1), self._summary(attention, packed.reachable)

    def _summary(self, attention: list[torch.Tensor], reachable: Bools) -> torch.Tensor:
        if not attention:
            return torch.empty(len(reachable), 0, 0, device=self.subword_table.device)
        maps = torch.cat(attention).view(len(self.attention_readout), reachable.size)
        summary = (self.attention_readout.T @ maps).T.float().reshape(*reachable.shape, -1)
        return summary * self._tensor(reachable)[:, :, None]

    def _tensor(self, values: Ints | Bools) -> torch.Tensor:
        return torch.from_numpy(np.ascontiguousarray(values)).to(self.subword_table.device, non_blocking=True)


def _both_directions(packed: Packed) -> Ints:
    """Cells of a (rows, length, length) array: from each word to the earlier ones, and then back."""
    length, later, earlier = packed.ids.shape[1], packed.words[:, None], packed.earlier_words
    return np.stack([later * length + earlier % length, earlier * length + later % length]).ravel()


def _log_attention(weights: torch.Tensor, cells: torch.Tensor) -> torch.Tensor:
    """(heads, cells): log(1 + 1000a), which tells apart the small weights that most pairs have."""
    return weights.flatten(1).gather(1, cells.expand(len(weights), -1)).mul_(1000).log1p_()


def _frozen(weight: torch.Tensor) -> torch.Tensor:
    return nn.Buffer(weight.float(), persistent=False)


class _Layer(nn.Module):
    def __init__(self, weights: Weights, name: str, base: BaseEncoder, rank: int) -> None:
        super().__init__()
        self._heads = base.attention_heads
        projections = [f"{name}.attention.self.{part}" for part in ("query", "key", "value")]
        self.project = _AdaptedLinear(weights, projections, rank)
        self.combine = _AdaptedLinear(weights, [f"{name}.attention.output.dense"], rank)
        self.expand = _AdaptedLinear(weights, [f"{name}.intermediate.dense"], rank)
        self.contract = _AdaptedLinear(weights, [f"{name}.output.dense"], rank)
        self.attention_norm = _Norm(weights, f"{name}.attention.output", base)
        self.output_norm = _Norm(weights, f"{name}.output", base)

    def forward(self, hidden: torch.Tensor, barrier: torch.Tensor | None) -> tuple[torch.Tensor, ...]:
        """The (rows, length, width) output, and the (heads, rows, length, length) attention weights."""
        dropout = _DROPOUT if self.training else 0.0
        queries, keys, values = self.project(hidden).unflatten(2, (3, self._heads, -1)).permute(2, 3, 0, 1, 4)
        scores = queries * queries.shape[-1] ** -0.5 @ keys.mT
        weights = (scores if barrier is None else scores.add_(barrier)).softmax(-1, dtype=scores.dtype)
        update = self.combine((weights @ values).permute(1, 2, 0, 3).flatten(2))
        hidden = self.attention_norm(hidden + functional.dropout(update, dropout))
        update = self.contract(functional.gelu(self.expand(hidden)))
        return self.output_norm(hidden + functional.dropout(update, dropout)), weights


class _AdaptedLinear(nn.Module):
    """x ↦ (W + up · down) x + b, where W and b are those of the base's maps with these names, stacked."""

    def __init__(self, weights: Weights, names: Sequence[str], rank: int) -> None:
        super().__init__()
        matrices = [weights[f"{name}.weight"] for name in names]
        self.weight = _frozen(torch.cat(matrices) if len(names) > 1 else matrices[0])
        self.bias = _frozen(torch.cat([weights[f"{name}.bias"] for name in names]))
        outputs, inputs = self.weight.shape
        self.down = nn.Parameter(torch.randn(rank, inputs) / inputs**0.5)
        self.up = nn.Parameter(torch.zeros(outputs, rank))
        self._is_merged = rank == 0

    @torch.no_grad()
    def merge(self, dtype: torch.dtype) -> None:
        self.weight, self.bias = self.weight.addmm_(self.up, self.down).to(dtype), self.bias.to(dtype)
        self._is_merged = True

    def forward(self, inputs: torch.Tensor) -> torch.Tensor:
        outputs = functional.linear(inputs, self.weight, self.bias)
        if self._is_merged:
            return outputs
        return outputs + functional.linear(functional.linear(inputs, self.down), self.up)


class _Norm(nn.Module):
    def __init__(self, weights: Weights, name: str, base: BaseEncoder) -> None:
        super().__init__()
        self.scale = _frozen(weights[f"{name}.LayerNorm.weight"])
        self.bias = _frozen(weights[f"{name}.LayerNorm.bias"])
        self._epsilon = base.layer_norm_epsilon

    def forward(self, inputs: torch.Tensor) -> torch.Tensor:
        return functional.layer_norm(inputs, self.scale.shape, self.scale, self.bias, self._epsilon)
