"""Dropout that is quick on a CPU."""

import torch
from torch import nn
from torch.nn import functional


class Dropout(nn.Dropout):
    def forward(self, input: torch.Tensor) -> torch.Tensor:
        return drop(input, self.p) if self.training else input


def drop(values: torch.Tensor, share: float) -> torch.Tensor:
    """Dropout from one random byte a value. PyTorch's draws a whole number for each, on a single core."""
    if values.is_cuda or not share:
        return functional.dropout(values, share)
    draws = torch.empty(-(-values.numel() // 8), dtype=torch.int64).random_(-(2**63), None)
    dropped = round(256 * share)
    kept = draws.view(torch.uint8)[: values.numel()].view(values.shape) >= dropped
    return values * (kept * (256 / (256 - dropped)))
