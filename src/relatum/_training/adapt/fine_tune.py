"""Training the encoder and all its heads on a user's corpus."""

import hashlib
import logging
import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
import torch

from relatum._network.windows import Windowing
from relatum._pipeline.model import EncoderParts
from relatum._training.adapt.corpus import Item
from relatum._training.adapt.progress import reporting
from relatum._training.adapt.teacher import Teacher
from relatum._training.bert.pretrained import Pretrained
from relatum._training.examples import Example
from relatum._training.loop import Checkpoint, Schedule, train_network
from relatum._training.network import Network
from relatum._training.passages import passages

logger = logging.getLogger(__name__)

_STEP_WORDS = 1000
_CHECKPOINT_EVERY = 25
_LEAST_WORDS_FOR_NEW_HEADS = 50_000
_RATE_TIMES_WIDTH = 0.04
"""Wider encoders need lower rates. This gives MiniLM 1e-4, and BERT-base the usual 5e-5."""


@dataclass(frozen=True)
class FineTuner:
    epochs: int
    checkpoint: Path
    pretrained: Pretrained | None = None
    """An encoder to take the place of the starting model's. Its heads start from nothing."""
    base: str | None = None
    """The folder with the starting model's base encoder."""

    def tuned(self, start: EncoderParts, items: Sequence[Item], teacher: Teacher, seed: int) -> EncoderParts:
        completed = (
            teacher.completed(item.example) for item in reporting("filling in missing labels", items)
        )
        examples = [passage for example in completed for passage in passages(example, _STEP_WORDS)]
        torch.manual_seed(seed)
        if self.pretrained:
            _, encoder, splitter = self.pretrained
            windowing = Windowing(start.windowing.size)
            network = Network(encoder, splitter, start.genders, start.labels, windowing)
        else:
            network = Network.of(start, self.base)
        words = sum(len(example.words) for example in examples)
        if self.pretrained and words < _LEAST_WORDS_FOR_NEW_HEADS:
            logger.warning("%d words are too few for a new encoder to learn syntax and mentions well", words)
        steps = math.ceil(self.epochs * words / _STEP_WORDS)
        schedule = Schedule(
            steps,
            encoder_rate=_RATE_TIMES_WIDTH / max(network.encoder.width, 128),
            warm_up_steps=1 + steps // 10,
            head_dropout=0.1,
            masked_share=0.02,
            seed=seed,
        )
        logger.info(
            "fine-tuning for %d steps on the %s", steps, "GPU" if torch.cuda.is_available() else "CPU"
        )
        draw = partial(_draw, examples, round(len(examples) * min(_STEP_WORDS / words, 1)))
        checkpoint = Checkpoint(self.checkpoint, _fingerprint(network, items), _CHECKPOINT_EVERY)
        train_network(network, draw, schedule, checkpoint)
        return network.stored()


def _fingerprint(network: Network, items: Sequence[Item]) -> str:
    digest = hashlib.sha256(ascii([network.labels, *(item.text for item in items)]).encode())
    for weight in network.parameters():
        digest.update(weight.detach().numpy().tobytes())
    return digest.hexdigest()


def _draw(examples: Sequence[Example], count: int, random: np.random.Generator) -> list[Example]:
    return [examples[index] for index in random.choice(len(examples), max(count, 1), replace=False)]
