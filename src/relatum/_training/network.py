"""The encoder and its heads as a PyTorch module."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import nn
from torch.nn import functional
from transformers import AttentionInterface, BertModel

from relatum._core.arrays import Bools, Floats, Ints
from relatum._network.heads import Heads, weight_shapes
from relatum._network.labels import Labels
from relatum._network.subwords import LETTER_CASES, Window
from relatum._training.quantise import quantise_rows

_WINDOWED_ATTENTION = "relatum_windows"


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
    """A BERT encoder that is also told each word's letter case, and the weights of all the heads."""

    def __init__(self, bert: BertModel, labels: Labels) -> None:
        super().__init__()
        self.bert, self.labels = bert, labels
        bert.set_attn_implementation(_WINDOWED_ATTENTION)
        for name, module in list(bert.named_modules()):
            if isinstance(module, nn.Dropout):
                bert.set_submodule(name, _Dropout(module.p))
        self.cases = nn.Embedding(LETTER_CASES, bert.config.hidden_size)
        nn.init.zeros_(self.cases.weight)
        shapes = weight_shapes(labels, bert.config.hidden_size)
        self._head_names = list(shapes)
        self.heads = nn.ParameterList(_initial_weight(name, shape) for name, shape in shapes.items())

        # The word embeddings are frozen, so training can see them as they will ship, in 8 bits.
        embeddings = bert.embeddings.word_embeddings.weight.requires_grad_(False)
        integers, scales = quantise_rows(embeddings.numpy(), limit=127)
        embeddings.copy_(torch.from_numpy(integers * scales[:, None]))

    @classmethod
    def from_pretrained(cls, name: str, labels: Labels) -> "Network":
        return cls(BertModel.from_pretrained(name, add_pooling_layer=False), labels)

    def freeze(self, layers: int) -> None:
        """Stop training the lowest layers and all that is below them."""
        if layers:
            for module in (self.cases, self.bert.embeddings, *self.bert.encoder.layer[:layers]):
                module.requires_grad_(False)

    def head_weights(self) -> dict[str, nn.Parameter]:
        return dict(zip(self._head_names, self.heads, strict=True))

    def head_arrays(self) -> dict[str, Floats]:
        return {name: weight.detach().cpu().numpy() for name, weight in self.head_weights().items()}

    def forward(self, windows: Sequence[Window]) -> torch.Tensor:
        """The vectors of all the windows' words, in order, as (words, width).

        The windows run end to end as one sequence, so nothing is padded. Attention keeps them apart.
        """
        lengths = [len(window.ids) for window in windows]
        starts = np.cumsum([0, *lengths])
        ids, cases, positions, words = (
            torch.from_numpy(np.concatenate(parts)).to(self.cases.weight.device)[None]
            for parts in (
                [window.ids for window in windows],
                [window.cases for window in windows],
                [np.arange(length) for length in lengths],
                [start + window.first_pieces for start, window in zip(starts, windows, strict=False)],
            )
        )
        pieces: torch.Tensor = self.bert(
            inputs_embeds=self.bert.embeddings.word_embeddings(ids) + self.cases(cases),
            position_ids=positions,
            token_type_ids=torch.zeros_like(ids),
            window_lengths=lengths,
            window_numbers=(positions[0] == 0).cumsum(0),
        ).last_hidden_state
        return pieces[0].index_select(0, words[0])

    @torch.no_grad()
    def encode(self, window: Window) -> Floats:
        """An `Encoder` in full precision."""
        return self.forward([window]).cpu().numpy()


def _attend_within_windows(
    _layer: nn.Module,
    query: torch.Tensor,
    key: torch.Tensor,
    value: torch.Tensor,
    _mask: None,
    *,
    window_lengths: list[int],
    window_numbers: torch.Tensor,
    **_: object,
) -> tuple[torch.Tensor, None]:
    """Attention over (1, heads, pieces, width), without dropout, which would take a third of a CPU's time."""
    if query.is_cuda:  # where one large call costs less than many small ones
        attended = functional.scaled_dot_product_attention(
            query, key, value, window_numbers[:, None] == window_numbers
        )
        return attended.transpose(1, 2), None
    attend = _attend if torch.is_autocast_enabled("cpu") else functional.scaled_dot_product_attention
    windows = zip(*(torch.split(part, window_lengths, dim=2) for part in (query, key, value)), strict=True)
    return torch.cat([attend(*parts).transpose(1, 2) for parts in windows], dim=1), None


def _attend(query: torch.Tensor, key: torch.Tensor, value: torch.Tensor) -> torch.Tensor:
    """In bfloat16 on a CPU, this takes under half the time of PyTorch's fused attention."""
    attended: torch.Tensor = (query * query.shape[-1] ** -0.5 @ key.mT).softmax(-1) @ value
    return attended


AttentionInterface.register(_WINDOWED_ATTENTION, _attend_within_windows)


class _Dropout(nn.Dropout):
    def forward(self, input: torch.Tensor) -> torch.Tensor:
        return drop(input, self.p) if self.training else input


def drop(values: torch.Tensor, share: float) -> torch.Tensor:
    """Dropout from one random byte a value. PyTorch's draws a whole number for each, on a single core."""
    if values.is_cuda:
        return functional.dropout(values, share)
    draws = torch.empty(-(-values.numel() // 8), dtype=torch.int64).random_(-(2**63), None)
    dropped = round(256 * share)
    kept = draws.view(torch.uint8)[: values.numel()].view(values.shape) >= dropped
    return values * (kept * (256 / (256 - dropped)))


def _initial_weight(name: str, shape: tuple[int, ...]) -> nn.Parameter:
    if name == "span.bias":
        return nn.Parameter(torch.full(shape, -4.0))  # about one span in fifty is a mention
    spread = {"matrix": 0.6 * shape[0] ** -0.5, "table": 0.05, "bias": 0.0}[name.rpartition(".")[2]]
    return nn.Parameter(spread * torch.randn(shape))
