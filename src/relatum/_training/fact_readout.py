"""Training heads for facts on an adapted encoder that stays as it is, which a CPU can afford.

Each window is encoded once. A word's vector gains a second part, which only the new heads read, so the
model's other outputs do not change.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import torch
from torch import nn

from relatum._network.adapters import Adapters
from relatum._network.encoder import Encoding
from relatum._network.roberta import AdaptedRoberta
from relatum._network.subwords import Window
from relatum._training.dropout import Dropout

_DROPOUT = 0.2


class FactReadout(nn.Module):
    def __init__(self, encoder: AdaptedRoberta, sample: Sequence[Window]) -> None:
        """The `sample` sets the scale of each input, since a few of RoBERTa's dimensions are huge."""
        super().__init__()
        self._encoder = encoder.eval().requires_grad_(False)
        self._encoded: dict[tuple[bytes, int], tuple[torch.Tensor, ...]] = {}
        part = encoder.width // encoder.shape.parts
        self.width, self.attention_channels = encoder.width + part, encoder.attention_channels
        spread, mean = torch.std_mean(self._frozen(sample)[0], dim=0)
        self.spread, self.mean = nn.Buffer(spread), nn.Buffer(mean)
        self.dropout, self.linear, self.norm = (
            Dropout(_DROPOUT),
            nn.Linear(len(mean), part),
            nn.LayerNorm(part),
        )

    def freeze(self, layers: int) -> None:
        """They all are."""

    def forward(self, windows: Sequence[Window]) -> Encoding:
        states, vectors, attention = self._frozen(windows)
        added = self.norm(self.linear(self.dropout((states - self.mean) / self.spread)).float())
        return Encoding(torch.cat([vectors, added], dim=1), attention)

    @torch.no_grad()
    def stored(self) -> Adapters:
        old, matrix = self._encoder.stored(), self.linear.weight / self.spread
        added = {
            "readout.weight": matrix,
            "readout.bias": self.linear.bias - matrix @ self.mean,
            "readout_norm.weight": self.norm.weight,
            "readout_norm.bias": self.norm.bias,
        }
        joined = {
            name: np.concatenate([old.weights[name], each.cpu().numpy()]) for name, each in added.items()
        }
        shape = old.shape._replace(width=self.width, parts=old.shape.parts + 1)
        return replace(old, shape=shape, weights={**old.weights, **joined})

    @torch.no_grad()
    def _frozen(self, windows: Sequence[Window]) -> list[torch.Tensor]:
        """The readout's inputs, the encoder's own vectors, and its attention."""
        keys = [
            (window.ids.tobytes() + window.first_subwords.tobytes(), window.context) for window in windows
        ]
        if new := {
            key: window for key, window in zip(keys, windows, strict=True) if key not in self._encoded
        }:
            states, attention = self._encoder.eval().states(list(new.values()))
            sizes = [len(window.first_subwords) - window.context for window in new.values()]
            parts = (
                torch.split(each.half(), sizes)
                for each in (states, self._encoder.read_out(states), attention)
            )
            self._encoded.update(zip(new, zip(*parts, strict=True), strict=True))
        by_part = zip(*(self._encoded[key] for key in keys), strict=True)
        return [torch.cat(part).to(self._encoder.subword_table.device).float() for part in by_part]
