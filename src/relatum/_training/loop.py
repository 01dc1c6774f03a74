"""Training the encoder and all its heads together."""

import logging
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from functools import partial
from pathlib import Path
from typing import NamedTuple, Self, cast

import numpy as np
import torch
from torch.utils.data import DataLoader, Dataset

from relatum._core.errors import ModelError, OptionError
from relatum._core.files import replacing
from relatum._network.encoder import Encoding
from relatum._network.fact_heads import fact_weight_shapes
from relatum._network.subwords import Window
from relatum._network.torch_encoder import mixed_precision
from relatum._training.batch import TrainingBatch
from relatum._training.distillation import Distillation, Imitation, Side
from relatum._training.examples import Example
from relatum._training.lessons import Lesson
from relatum._training.losses import Objective
from relatum._training.network import Network, TrainableHeads, training_device

logger = logging.getLogger(__name__)

_FITTED_STEPS = 25

Sampler = Callable[[np.random.Generator], list[Example]]
"""Draws the examples of one step."""


@dataclass(frozen=True)
class Schedule:
    steps: int
    encoder_rate: float = 2e-4
    head_rate: float = 1.2e-3
    """At 0, only facts are learnt."""
    fact_rate: float | None = None
    """Of the heads for facts, if they are newer than the others and so have more to learn."""
    warm_up_steps: int = 100
    weight_decay: float = 0.05
    head_dropout: float = 0.15
    masked_share: float = 0.05
    lower_cased_share: float = 0.08
    """Of the examples."""
    frozen_layers: int = 0
    """The encoder's lowest layers, which then need no backward pass. It suits an encoder already tuned."""
    loss_weights: Mapping[str, float] = field(
        default_factory=lambda: {"link": 2.0, "coarse": 0.3, "gender": 0.3, "number": 0.3, "sentence": 2.0}
    )
    """A loss that is not named here has weight 1."""
    seed: int = 0

    def rate_factor(self, step: int) -> float:
        return min((step + 1) / self.warm_up_steps, 1 - step / self.steps)


class Teaching(NamedTuple):
    heads: TrainableHeads
    """The teacher's."""
    lessons: Sequence[Sequence[Path]]
    """Those of each step. After them, the student finishes on the labelled examples alone."""
    imitation: Imitation
    loss_weights: Mapping[str, float]

    @classmethod
    @torch.no_grad()
    def of(
        cls,
        student: Network,
        teacher: Network,
        lessons: Sequence[Sequence[Path]],
        loss_weights: Mapping[str, float],
    ) -> Self:
        device = training_device()
        student.to(device).eval()
        first = [Lesson.read(path) for paths in lessons[:_FITTED_STEPS] for path in paths]
        learnt = torch.cat([Lesson.by(student, each.passages).encoding.vectors for each in first])
        taught = torch.cat([each.encoding.vectors for each in first])
        heads = TrainableHeads(teacher.to(device).requires_grad_(False).head_weights(), dropout=0)
        return cls(heads, lessons, Imitation.fit(learnt.to(device), taught.to(device)), loss_weights)


class Checkpoint(NamedTuple):
    path: Path
    subject: str = ""
    """Stands for the data and the starting weights. A run resumes only from a checkpoint of its own."""
    every: int = 50


class _Draw(NamedTuple):
    labelled: TrainingBatch
    lesson: tuple[TrainingBatch, Encoding] | None
    """Its passages, and the teacher's encoding of them."""
    random: np.random.Generator


def train_network(
    network: Network,
    sample: Sampler,
    schedule: Schedule,
    checkpoint: Checkpoint,
    teaching: Teaching | None = None,
    after_checkpoint: Callable[[int], None] = lambda steps: None,
    loaders: int = 0,
) -> None:
    """Train `network` in place, on a GPU if there is one, carrying on from `checkpoint` if it exists.

    `loaders` forked processes draw the examples, for which a GPU would otherwise wait half of the time.
    """
    device = training_device()
    network.to(device).train()
    network.encoder.freeze(schedule.frozen_layers)
    # Sure predictions have gradients too small for normal floats, on which a CPU is several times slower.
    torch.set_flush_denormal(True)
    groups = _parameter_groups(network, schedule)
    optimiser = torch.optim.AdamW(
        [{"params": parameters} for parameters, _ in groups], weight_decay=schedule.weight_decay, fused=True
    )
    heads = TrainableHeads(network.head_weights(), schedule.head_dropout)
    recent: defaultdict[str, list[torch.Tensor]] = defaultdict(list)
    steps = range(_resume(checkpoint, network, optimiser, schedule), schedule.steps)
    draws: Iterable[_Draw] = DataLoader(
        cast("Dataset[int]", steps),
        batch_size=None,
        collate_fn=partial(_draw, network, sample, schedule, teaching),
        num_workers=loaders,
        multiprocessing_context="fork" if loaders else None,
    )
    for step, (labelled, lesson, random) in zip(steps, draws, strict=True):
        torch.manual_seed(random.integers(2**63))
        optimiser.zero_grad()
        objective = Objective(heads, network.labels, labelled, _encoded(network, labelled.windows))
        losses = objective.losses() if schedule.head_rate else objective.fact_losses()
        _backward(losses, schedule.loss_weights)
        if teaching and lesson:
            passages, encoding = lesson
            network.eval()  # a lesson is read only once, so dropout would only blur it
            student = Side(heads, _encoded(network, passages.windows))
            network.train()
            teacher = Side(teaching.heads, Encoding(*(part.to(device) for part in encoding)))
            taught = dict(Distillation(student, teacher, network.labels, passages, random).losses())
            taught["imitation"] = teaching.imitation.loss(student.words, teacher.words)
            _backward(taught, teaching.loss_weights)
            losses |= {f"taught {name}": loss for name, loss in taught.items()}
        torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0)
        for group, (_, rate) in zip(optimiser.param_groups, groups, strict=True):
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


def _backward(losses: Mapping[str, torch.Tensor], weights: Mapping[str, float]) -> None:
    torch.autograd.backward(torch.stack([weights.get(name, 1) * loss for name, loss in losses.items()]).sum())


def _parameter_groups(network: Network, schedule: Schedule) -> list[tuple[list[torch.nn.Parameter], float]]:
    """Each with its learning rate."""
    weights, of_facts = network.head_weights(), fact_weight_shapes(network.labels, network.encoder.width)
    return [
        (list(network.encoder.parameters()), schedule.encoder_rate),
        ([each for name, each in weights.items() if name not in of_facts], schedule.head_rate),
        (
            [each for name, each in weights.items() if name in of_facts],
            schedule.fact_rate or schedule.head_rate,
        ),
    ]


def _draw(
    network: Network, sample: Sampler, schedule: Schedule, teaching: Teaching | None, step: int
) -> _Draw:
    def batch(examples: Sequence[Example], masked_share: float) -> TrainingBatch:
        return TrainingBatch.of(
            examples,
            network.splitter,
            network.lexemes,
            network.windowing,
            masked_share,
            schedule.lower_cased_share,
            random,
        )

    # Each step has its own seed, so a resumed run is the run that was interrupted.
    random = np.random.default_rng([schedule.seed, step])
    labelled = batch(sample(random), schedule.masked_share)
    if not teaching or step >= len(teaching.lessons):
        return _Draw(labelled, None, random)
    passages, encoding = Lesson.joined(map(Lesson.read, teaching.lessons[step]))
    return _Draw(labelled, (batch(passages, 0), encoding), random)


def _encoded(network: Network, windows: Sequence[Window]) -> Encoding:
    with mixed_precision(training_device()):
        encoding: Encoding = network.encoder(windows)
    return encoding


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
