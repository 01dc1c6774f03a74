"""Training the encoder and all its heads together."""

import logging
from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch

from relatum._core.errors import ModelError, OptionError
from relatum._core.files import replacing
from relatum._network.encoder import Encoder
from relatum._network.torch_encoder import mixed_precision
from relatum._training.batch import TrainingBatch
from relatum._training.examples import Example
from relatum._training.losses import Objective
from relatum._training.network import Network, TrainableHeads

logger = logging.getLogger(__name__)

Sampler = Callable[[np.random.Generator], list[Example]]
"""Draws the examples of one step."""


@dataclass(frozen=True)
class Schedule:
    steps: int
    encoder_rate: float = 2e-4
    head_rate: float = 1.2e-3
    warm_up_steps: int = 100
    weight_decay: float = 0.05
    head_dropout: float = 0.15
    masked_share: float = 0.05
    frozen_layers: int = 0
    """The encoder's lowest layers, which then need no backward pass. It suits an encoder already tuned."""
    loss_weights: Mapping[str, float] = field(
        default_factory=lambda: {"link": 2.0, "coarse": 0.3, "gender": 0.3, "number": 0.3, "sentence": 2.0}
    )
    """A loss that is not named here has weight 1."""
    seed: int = 0

    def rate_factor(self, step: int) -> float:
        return min((step + 1) / self.warm_up_steps, 1 - step / self.steps)


class Checkpoint(NamedTuple):
    path: Path
    subject: str = ""
    """Stands for the data and the starting weights. A run resumes only from a checkpoint of its own."""
    every: int = 50


def train_network(
    network: Network,
    sample: Sampler,
    schedule: Schedule,
    checkpoint: Checkpoint,
    teacher: Encoder | None = None,
    after_checkpoint: Callable[[int], None] = lambda steps: None,
) -> None:
    """Train `network` in place, on a GPU if there is one, carrying on from `checkpoint` if it exists.

    With a `teacher`, the network also learns to give its word vectors.
    """
    device = training_device()
    network.to(device).train()
    network.encoder.freeze(schedule.frozen_layers)
    # Sure predictions have gradients too small for normal floats, on which a CPU is several times slower.
    torch.set_flush_denormal(True)
    optimiser = torch.optim.AdamW(
        [{"params": list(network.encoder.parameters())}, {"params": list(network.heads)}],
        weight_decay=schedule.weight_decay,
        fused=True,
    )
    heads = TrainableHeads(network.head_weights(), schedule.head_dropout)
    recent: defaultdict[str, list[torch.Tensor]] = defaultdict(list)
    for step in range(_resume(checkpoint, network, optimiser, schedule), schedule.steps):
        # Each step has its own seed, so a resumed run is the run that was interrupted.
        random = np.random.default_rng([schedule.seed, step])
        torch.manual_seed(random.integers(2**63))
        batch = TrainingBatch.of(
            sample(random),
            network.splitter,
            network.lexemes,
            network.windowing,
            schedule.masked_share,
            random,
        )
        with mixed_precision(device):
            encoding = network.encoder(batch.windows)
        losses = Objective(heads, network.labels, batch, encoding).losses()
        if teacher:
            taught = heads.tensor(np.concatenate([each.vectors for each in teacher(batch.windows)]))
            losses["imitation"] = (encoding.vectors - taught).square().mean() / taught.var()
        optimiser.zero_grad()
        total = torch.stack(
            [schedule.loss_weights.get(name, 1) * loss for name, loss in losses.items()]
        ).sum()
        torch.autograd.backward(total)
        torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0)
        for group, rate in zip(
            optimiser.param_groups, (schedule.encoder_rate, schedule.head_rate), strict=True
        ):
            group["lr"] = rate * schedule.rate_factor(step)
        optimiser.step()

        for name, loss in losses.items():
            recent[name].append(loss.detach())
        if (step + 1) % checkpoint.every == 0 or step + 1 == schedule.steps:
            means = ", ".join(f"{name} {torch.stack(values).mean():.3f}" for name, values in recent.items())
            logger.info("step %d of %d: %s", step + 1, schedule.steps, means)
            recent.clear()
            state = {"network": network.state_dict(), "optimiser": optimiser.state_dict()}
            with replacing(checkpoint.path) as stream:
                torch.save(
                    {**state, "step": step + 1, "schedule": asdict(schedule), "subject": checkpoint.subject},
                    stream,
                )
            network.eval()
            after_checkpoint(step + 1)
            network.train()
    torch.set_flush_denormal(False)
    network.eval()


def training_device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def _resume(
    checkpoint: Checkpoint, network: Network, optimiser: torch.optim.Optimizer, schedule: Schedule
) -> int:
    path = checkpoint.path
    if not path.exists():
        return 0
    try:
        state = torch.load(path, map_location="cpu", weights_only=True)
    except Exception as error:  # PyTorch has no narrower base class
        raise ModelError(f"{path} is not a readable checkpoint; delete it to start again") from error
    if (state["schedule"], state["subject"]) != (asdict(schedule), checkpoint.subject):
        raise OptionError(
            f"{path} was trained with other settings or data; restore them, or delete it to start again"
        )
    network.load_state_dict(state["network"])
    optimiser.load_state_dict(state["optimiser"])
    logger.info("resuming from %s, after step %d", path, state["step"])
    return int(state["step"])
