"""A BERT encoder in training, which is also told each word's letter case."""

from collections.abc import Sequence
from typing import Self

import numpy as np
import torch
from torch import nn
from torch.nn import functional
from transformers import AttentionInterface, BertModel

from relatum._network.encoder import Encoding
from relatum._network.onnx_encoder import OnnxGraph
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
            window_numbers=(positions[0] == 0).cumsum(0),
        ).last_hidden_state
        vectors = subwords[0].index_select(0, words[0]).float()
        return Encoding(vectors, vectors.new_empty(len(vectors), 0, 0))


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
    """Attention over (1, heads, subwords, width), without dropout, which costs a CPU a third more."""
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
