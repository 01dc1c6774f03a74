"""A BERT encoder in training, which is also told each word's letter case."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np
import torch
from torch import nn
from torch.nn import functional
from transformers import AttentionInterface, BertModel

from relatum._network.encoder import Encoding
from relatum._network.onnx_encoder import OnnxGraph
from relatum._network.packing import Packed
from relatum._network.subwords import LETTER_CASES, Window
from relatum._training.bert.export import export_graph, import_graph
from relatum._training.bert.quantise import quantise_rows
from relatum._training.dropout import Dropout

_WINDOWED_ATTENTION = "relatum_windows"


class BertEncoder(nn.Module):
    attention_channels = 0

    def __init__(self, bert: BertModel) -> None:
        super().__init__()
        self.bert, self.width = bert, bert.config.hidden_size
        bert.set_attn_implementation(_WINDOWED_ATTENTION)
        for name, module in list(bert.named_modules()):
            if isinstance(module, nn.Dropout):
                bert.set_submodule(name, Dropout(module.p))
        self.cases = nn.Embedding(LETTER_CASES, self.width)
        nn.init.zeros_(self.cases.weight)
        # The word embeddings are frozen, so training can see them as they will ship, in 8 bits.
        embeddings = bert.embeddings.word_embeddings.weight.requires_grad_(False)
        integers, scales = quantise_rows(embeddings.numpy(), limit=127)
        embeddings.copy_(torch.from_numpy(integers * scales[:, None]))

    @classmethod
    def of(cls, graph: OnnxGraph) -> Self:
        bert, cases = import_graph(graph.content)
        encoder = cls(bert)
        encoder.cases.load_state_dict({"weight": cases})
        return encoder

    def stored(self) -> OnnxGraph:
        return OnnxGraph(export_graph(self.bert, self.cases.weight))

    def freeze(self, layers: int) -> None:
        """Stop training the lowest layers and all that is below them."""
        if layers:
            for module in (self.cases, self.bert.embeddings, *self.bert.encoder.layer[:layers]):
                module.requires_grad_(False)

    def forward(self, windows: Sequence[Window]) -> Encoding:
        """All the windows' words, in order.

        The windows run end to end as one sequence, so nothing is padded. Attention keeps them apart.
        """
        lengths = [len(window.ids) for window in windows]
        starts = np.cumsum([0, *lengths])[:-1]
        ids, cases, positions, words = (
            torch.from_numpy(np.concatenate(parts)).to(self.cases.weight.device)[None]
            for parts in (
                [window.ids for window in windows],
                [window.cases for window in windows],
                [np.arange(length) for length in lengths],
                [at + each.first_subwords[each.context :] for at, each in zip(starts, windows, strict=True)],
            )
        )
        subwords: torch.Tensor = self.bert(
            inputs_embeds=self.bert.embeddings.word_embeddings(ids) + self.cases(cases),
            position_ids=positions,
            token_type_ids=torch.zeros_like(ids),
            window_lengths=lengths,
            rows=_Rows.of(windows, ids.device) if ids.is_cuda else None,
        ).last_hidden_state
        vectors = subwords[0].index_select(0, words[0]).float()
        return Encoding(vectors, vectors.new_empty(len(vectors), 0, 0))


class _Rows(NamedTuple):
    """The windows packed into rows, for a GPU, on which one large call costs less than many small ones."""

    subwords: torch.Tensor
    """(rows, length): each cell's place in the sequence."""
    cells: torch.Tensor
    """Each subword's cell."""
    visible: torch.Tensor
    """(rows, length, length)"""

    @classmethod
    def of(cls, windows: Sequence[Window], device: torch.device) -> Self:
        numbers = Packed.of(windows, reach=0).windows
        cells = np.argsort(numbers.ravel(), kind="stable")[(numbers < 0).sum() :]
        subwords = np.zeros_like(numbers)
        subwords.flat[cells] = np.arange(len(cells))
        order, places, owners = (torch.from_numpy(each).to(device) for each in (subwords, cells, numbers))
        return cls(order, places, owners[:, :, None] == owners[:, None])


def _attend_within_windows(
    _layer: nn.Module,
    query: torch.Tensor,
    key: torch.Tensor,
    value: torch.Tensor,
    _mask: None,
    *,
    window_lengths: list[int],
    rows: _Rows | None,
    **_: object,
) -> tuple[torch.Tensor, None]:
    """Attention over (1, heads, subwords, width), without dropout, which costs a CPU a third more."""
    if rows:
        parts = (
            part[0].transpose(0, 1).index_select(0, rows.subwords.ravel()) for part in (query, key, value)
        )
        query, key, value = (torch.unflatten(part, 0, rows.subwords.shape).transpose(1, 2) for part in parts)
        attended = functional.scaled_dot_product_attention(query, key, value, rows.visible[:, None])
        return attended.transpose(1, 2).flatten(0, 1).index_select(0, rows.cells)[None], None
    attend = _attend if torch.is_autocast_enabled("cpu") else functional.scaled_dot_product_attention
    windows = zip(*(torch.split(part, window_lengths, dim=2) for part in (query, key, value)), strict=True)
    return torch.cat([attend(*parts).transpose(1, 2) for parts in windows], dim=1), None


def _attend(query: torch.Tensor, key: torch.Tensor, value: torch.Tensor) -> torch.Tensor:
    """In bfloat16 on a CPU, this takes under half the time of PyTorch's fused attention."""
    attended: torch.Tensor = (query * query.shape[-1] ** -0.5 @ key.mT).softmax(-1) @ value
    return attended


AttentionInterface.register(_WINDOWED_ATTENTION, _attend_within_windows)
