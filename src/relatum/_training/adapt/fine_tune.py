"""Training the encoder and all its heads on a user's corpus."""

import hashlib
import logging
import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import numpy as np
import torch

from relatum._network.subwords import WordPieces
from relatum._pipeline.model import EncoderParts
from relatum._text.lexemes import LexemeTable
from relatum._training.adapt.corpus import Item
from relatum._training.adapt.pretrained import Pretrained
from relatum._training.adapt.progress import reporting
from relatum._training.adapt.teacher import Teacher
from relatum._training.encoder import Schedule, train_encoder
from relatum._training.examples import Example
from relatum._training.export import export_encoder, import_network
from relatum._training.network import Network
from relatum._training.passages import passages

logger = logging.getLogger(__name__)

_STEP_WORDS = 1000
_CHECKPOINT_EVERY = 25
_LEAST_WORDS_FOR_NEW_HEADS = 50_000
_RATE_TIMES_WIDTH = 0.04
"""Wider encoders need lower rates: this gives MiniLM 1e-4, and BERT-base the usual 5e-5."""


@dataclass(frozen=True)
class FineTuner:
    epochs: int
    checkpoint: Path
    pretrained: Pretrained | None = None
    """An encoder to take the place of the starting model's. Its heads start from nothing."""

    def tuned(self, start: EncoderParts, items: Sequence[Item], teacher: Teacher, seed: int) -> EncoderParts:
        completed = (
            teacher.completed(item.example) for item in reporting("filling in missing labels", items)
        )
        examples = [passage for example in completed for passage in passages(example, _STEP_WORDS)]
        torch.manual_seed(seed)
        if self.pretrained:
            network, pieces = Network(self.pretrained.bert, start.labels), self.pretrained.pieces
        else:
            network, pieces = (
                import_network(start.graph, start.heads, start.labels),
                WordPieces(start.tokenizer),
            )
        words = sum(len(example.words) for example in examples)
        if self.pretrained and words < _LEAST_WORDS_FOR_NEW_HEADS:
            logger.warning("%d words are too few for a new encoder to learn syntax and mentions well", words)
        steps = math.ceil(self.epochs * words / _STEP_WORDS)
        schedule = Schedule(
            steps,
            encoder_rate=_RATE_TIMES_WIDTH / max(network.bert.config.hidden_size, 128),
            warm_up_steps=1 + steps // 10,
            head_dropout=0.1,
            masked_share=0.02,
            seed=seed,
        )
        logger.info(
            "fine-tuning for %d steps on the %s", steps, "GPU" if torch.cuda.is_available() else "CPU"
        )
        draw = partial(_draw, examples, round(len(examples) * min(_STEP_WORDS / words, 1)))
        subject = self._subject(start, items)
        train_encoder(
            network,
            draw,
            pieces,
            LexemeTable(start.genders),
            schedule,
            self.checkpoint,
            _CHECKPOINT_EVERY,
            subject,
        )
        return replace(
            start, graph=export_encoder(network), heads=network.head_arrays(), tokenizer=pieces.definition
        )

    def _subject(self, start: EncoderParts, items: Sequence[Item]) -> str:
        digest = hashlib.sha256(start.graph)
        for part in (self.pretrained and self.pretrained.name, start.labels, *(item.text for item in items)):
            digest.update(ascii(part).encode())
        return digest.hexdigest()


def _draw(examples: Sequence[Example], count: int, random: np.random.Generator) -> list[Example]:
    return [examples[index] for index in random.choice(len(examples), max(count, 1), replace=False)]
