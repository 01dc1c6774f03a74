"""An encoder that is stored as small changes to a published one, which is fetched when it is first needed."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from relatum._core.arrays import Floats
from relatum._core.errors import ModelError
from relatum._core.extras import require
from relatum._network.encoder import Encoder

BASE_WEIGHTS = "model.safetensors"


class BaseEncoder(NamedTuple):
    """One version of an encoder on the Hugging Face hub."""

    name: str
    revision: str
    checksum: str
    """The SHA-256 of its weights."""
    attention_heads: int
    layer_norm_epsilon: float

    def weights_file(self, folder: str | None) -> Path:
        """From `folder`, or else from the hub's cache, downloading it if it is not there."""
        path = self._downloaded() if folder is None else Path(folder) / BASE_WEIGHTS
        try:
            found = file_checksum(path)
        except OSError as error:
            raise ModelError(f"cannot read {path}: {error.strerror}; it must be {self._address}") from error
        if found != self.checksum:
            remedy = f"delete {path.resolve()} and try again" if folder is None else f"use {self._address}"
            raise ModelError(f"{path} is not the weights of {self.name}: its checksum is wrong; {remedy}")
        return path

    @property
    def _address(self) -> str:
        return f"https://huggingface.co/{self.name}/resolve/{self.revision}/{BASE_WEIGHTS}"

    def _downloaded(self) -> Path:
        import huggingface_hub as hub

        if isinstance(
            cached := hub.try_to_load_from_cache(self.name, BASE_WEIGHTS, revision=self.revision), str
        ):
            return Path(cached)
        try:
            # Asking first fails at once without a network, where the download would keep trying.
            hub.get_hf_file_metadata(hub.hf_hub_url(self.name, BASE_WEIGHTS, revision=self.revision))
            return Path(hub.hf_hub_download(self.name, BASE_WEIGHTS, revision=self.revision))
        except Exception as error:  # the hub's errors and its HTTP client's share no narrower class
            raise ModelError(
                f"cannot download {self.name} ({type(error).__name__}); go online once, or save "
                f"{self._address} in a folder and name that with --base"
            ) from error


class AdapterShape(NamedTuple):
    """What is added to the base encoder. Its layers count from 1."""

    rank: int
    """Of the update to each linear map (Hu et al. 2021, LoRA)."""
    width: int
    """Of a word's vector."""
    vector_layers: Sequence[int]
    attention_layers: Sequence[int]
    attention_reach: int
    attention_channels: int
    parts: int = 1
    """Of a word's vector. Each is normalised on its own, so one can be added without changing the others."""


@dataclass(frozen=True)
class Adapters:
    base: BaseEncoder
    shape: AdapterShape
    weights: Mapping[str, Floats]

    def start(self, threads: int, device: str, base: str | None) -> Encoder:
        require("large", "this model", "torch", "huggingface_hub")
        from relatum._network.torch_encoder import TorchEncoder

        return TorchEncoder(self, threads, device, base)


def file_checksum(path: Path) -> str:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()
