"""Training the encoder and all its heads together."""

import logging
from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass, field
from pathlib import Path

import numpy as np
import torch

from relatum._core.errors import ModelError, OptionError
from relatum._core.files import replacing
from relatum._network.encoder import Encoder
from relatum._network.subwords import WordPieces
from relatum._text.lexemes import LexemeTable
from relatum._training.batch import Batch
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


def train_encoder(
    network: Network,
    sample: Sampler,
    pieces: WordPieces,
    lexemes: LexemeTable,
    schedule: Schedule,
    checkpoint: Path,
    checkpoint_every: int = 50,
    subject: str = "",
    teacher: Encoder | None = None,
) -> None:
    """Train `network` in place, on a GPU if there is one, carrying on from `checkpoint` if it exists.

    `subject` stands for the data and the starting weights, which a checkpoint must share. With a `teacher`,
    the network also learns to give its word vectors.
    """
    device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
    network.to(device).train()
    network.freeze(schedule.frozen_layers)
    # Sure predictions have gradients too small for normal floats, on which a CPU is several times slower.
    torch.set_flush_denormal(True)
    optimiser = torch.optim.AdamW(
        [{"params": list(network.bert.parameters())}, {"params": [*network.heads, network.cases.weight]}],
        weight_decay=schedule.weight_decay,
        fused=True,
    )
    heads = TrainableHeads(network.head_weights(), schedule.head_dropout)
    recent: defaultdict[str, list[torch.Tensor]] = defaultdict(list)
    for step in range(_resume(checkpoint, network, optimiser, schedule, subject), schedule.steps):
        # Each step has its own seed, so a resumed run is the run that was interrupted.
        random = np.random.default_rng([schedule.seed, step])
        torch.manual_seed(random.integers(2**63))
        batch = Batch.of(sample(random), pieces, lexemes, schedule.masked_share, random)
        with torch.autocast(device.type, torch.bfloat16, enabled=_has_bfloat16(device)):
            words = network(batch.windows)
        losses = Objective(heads, network.labels, batch, words.float()).losses()
        if teacher:
            taught = heads.tensor(np.concatenate([teacher(window) for window in batch.windows]))
            losses["imitation"] = (words - taught).square().mean() / taught.var()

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
        if (step + 1) % checkpoint_every == 0 or step + 1 == schedule.steps:
            means = ", ".join(f"{name} {torch.stack(values).mean():.3f}" for name, values in recent.items())
            logger.info("step %d of %d: %s", step + 1, schedule.steps, means)
            recent.clear()
            state = {"network": network.state_dict(), "optimiser": optimiser.state_dict()}
            with replacing(checkpoint) as stream:
                torch.save(
                    {**state, "step": step + 1, "schedule": asdict(schedule), "subject": subject}, stream
                )
    torch.set_flush_denormal(False)
    network.eval()


def _has_bfloat16(device: torch.device) -> bool:
    """A CPU with these instructions trains up to twice as fast. One without would emulate them, slowly."""
    return device.type == "cuda" or torch.cpu._is_avx512_bf16_supported()


def _resume(
    checkpoint: Path, network: Network, optimiser: torch.optim.Optimizer, schedule: Schedule, subject: str
) -> int:
    if not checkpoint.exists():
        return 0
    try:
        state = torch.load(checkpoint, map_location="cpu", weights_only=True)
    except Exception as error:  # PyTorch has no narrower base class
        raise ModelError(f"{checkpoint} is not a readable checkpoint; delete it to start again") from error
    if (state["schedule"], state.get("subject", "")) != (asdict(schedule), subject):
        raise OptionError(
            f"{checkpoint} was trained with other settings or data; restore them, or delete it to start again"
        )
    network.load_state_dict(state["network"])
    optimiser.load_state_dict(state["optimiser"])
    logger.info("resuming from %s, after step %d", checkpoint, state["step"])
    return int(state["step"])
