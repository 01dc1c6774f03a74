"""Running an adapted encoder in PyTorch, on the CPU or a GPU."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import numpy as np
import torch
from torch import nn

from relatum._core.errors import OptionError
from relatum._network.adapters import Adapters
from relatum._network.encoder import Encoding
from relatum._network.roberta import AdaptedRoberta
from relatum._network.subwords import Window


class TorchEncoder:
    def __init__(self, adapters: Adapters, threads: int, device_name: str, base: str | None) -> None:
        device, self._threads = usable_device(device_name), threads
        with _using_threads(self._threads):
            self._network = AdaptedRoberta.of(adapters, base).eval()
            self._network.merge(torch.bfloat16 if has_bfloat16(device) else torch.float32)
            self._network.to(device)

    def __call__(self, windows: Sequence[Window]) -> list[Encoding]:
        with _using_threads(self._threads):
            return encode(self._network, windows)


@torch.inference_mode()
def encode(network: nn.Module, windows: Sequence[Window]) -> list[Encoding]:
    """A GPU takes all the windows at once. A CPU gains nothing from that, and would pay for the padding."""
    device = next(network.parameters()).device
    encodings: list[Encoding] = []
    for batch in [[window] for window in windows] if device.type == "cpu" else [windows]:
        with mixed_precision(device):
            whole: Encoding = network(batch)
        ends = np.cumsum([len(window.first_subwords) - window.context for window in batch])
        encodings += map(Encoding, *(np.split(part.float().cpu().numpy(), ends[:-1]) for part in whole))
    return encodings


def usable_device(name: str) -> torch.device:
    try:
        probe = torch.zeros(1, device=name)
        probe.item()
    except Exception as error:  # PyTorch raises a different class for each kind of missing device
        reason = str(error).partition("\n")[0].partition(". ")[0]
        raise OptionError(f"PyTorch cannot use the device {name!r} ({reason}); try cpu or cuda") from error
    return probe.device


def has_bfloat16(device: torch.device) -> bool:
    """It is up to three times as fast where there are instructions for it, and slow where it is emulated."""
    if device.type == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    return device.type == "cpu" and torch.cpu._is_avx512_bf16_supported()


def mixed_precision(device: torch.device) -> torch.autocast:
    return torch.autocast(device.type, torch.bfloat16, enabled=has_bfloat16(device))


@contextmanager
def _using_threads(count: int) -> Iterator[None]:
    before = torch.get_num_threads()
    torch.set_num_threads(count)
    try:
        yield
    finally:
        torch.set_num_threads(before)
