"""What every encoder is given, and what it gives back."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from relatum._network.subwords import Window

Tensor = Any
"""A NumPy array at inference and a PyTorch tensor in training."""


class Encoding(NamedTuple):
    """A row for each word."""

    vectors: Tensor
    """(words, width)"""
    attention: Tensor
    """(words, reach, channels): a summary of the attention between word `i` and word `i - d`, at `[i, d]`.

    It is zero for words that shared no window. An encoder that does not report it has a reach of 0.
    """


Encoder = Callable[[Sequence[Window]], Sequence[Encoding]]
"""An encoding of each window's words, without those of its context."""
