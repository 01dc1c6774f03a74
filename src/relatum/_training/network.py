"""The encoder and its heads as a PyTorch module."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import nn
from torch.nn import functional
from transformers import BertModel

from relatum._analysis.heads import Heads, weight_shapes
from relatum._analysis.labels import Labels
from relatum._analysis.pieces import LETTER_CASES, Window
from relatum._arrays import Bools, Floats, Ints
from relatum._training.quantise import quantise_rows

_GPU_LENGTH_GROUPS = (96,)
_CPU_LENGTH_GROUPS = tuple(range(24, 512, 24))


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
        return functional.dropout(values.relu(), self._dropout)

    def softmax(self, scores: torch.Tensor, axis: int) -> torch.Tensor:
        return scores.softmax(axis)

    def sum_rows(self, table: torch.Tensor, indices: Ints) -> torch.Tensor:
        return table.new_zeros(len(indices), len(table)).scatter_(1, self.tensor(indices), 1) @ table


class Network(nn.Module):
    """A BERT encoder that is also told each word's letter case, and the weights of all the heads."""

    def __init__(self, bert: BertModel, labels: Labels) -> None:
        super().__init__()
        self.bert, self.labels = bert, labels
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
        # Attention dropout takes a third of the training time on a CPU.
        return cls(BertModel.from_pretrained(name, add_pooling_layer=False, attention_probs_dropout_prob=0), labels)

    def head_weights(self) -> dict[str, nn.Parameter]:
        return dict(zip(self._head_names, self.heads, strict=True))

    def head_arrays(self) -> dict[str, Floats]:
        return {name: weight.detach().cpu().numpy() for name, weight in self.head_weights().items()}

    def forward(self, windows: Sequence[Window]) -> torch.Tensor:
        """The vectors of all the windows' words, in order, as (words, width)."""
        # Windows of like length run together. Padding is dear on a CPU, and extra passes on a GPU.
        lengths = np.array([len(window.ids) for window in windows])
        groups = np.digitize(lengths, _GPU_LENGTH_GROUPS if self.cases.weight.is_cuda else _CPU_LENGTH_GROUPS)
        vectors = torch.cat(
            [self._encode([windows[i] for i in np.flatnonzero(groups == group)]) for group in np.unique(groups)]
        )
        word_groups = np.repeat(groups, [len(window.first_pieces) for window in windows])
        rows = np.argsort(np.argsort(word_groups, kind="stable"))
        return vectors.index_select(0, torch.from_numpy(rows).to(vectors.device))

    @torch.no_grad()
    def encode(self, window: Window) -> Floats:
        """An `Encoder` in full precision."""
        return self._encode([window]).cpu().numpy()

    def _encode(self, windows: Sequence[Window]) -> torch.Tensor:
        length = max(len(window.ids) for window in windows)
        inputs = np.zeros((3, len(windows), length), dtype=np.int64)
        for row, window in enumerate(windows):
            inputs[:, row, : len(window.ids)] = window.ids, window.cases, np.ones_like(window.ids)
        device = self.cases.weight.device
        ids, cases, mask = torch.from_numpy(inputs).to(device)
        embedded = self.bert.embeddings.word_embeddings(ids) + self.cases(cases)
        pieces: torch.Tensor = self.bert(inputs_embeds=embedded, attention_mask=mask).last_hidden_state
        words = np.concatenate([row * length + window.first_pieces for row, window in enumerate(windows)])
        return pieces.flatten(0, 1).index_select(0, torch.from_numpy(words).to(device))


def _initial_weight(name: str, shape: tuple[int, ...]) -> nn.Parameter:
    if name == "span.bias":
        return nn.Parameter(torch.full(shape, -4.0))  # about one span in fifty is a mention
    spread = {"matrix": 0.6 * shape[0] ** -0.5, "table": 0.05, "bias": 0.0}[name.rpartition(".")[2]]
    return nn.Parameter(spread * torch.randn(shape))
