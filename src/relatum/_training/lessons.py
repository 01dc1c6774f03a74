"""A teacher's reading of unlabelled text, kept on disk so that it is paid for once, whoever learns from it.

What is kept is the encoder's output. The teacher's heads cost little, and turn it into any probability.
"""

import json
import logging
from collections.abc import Callable, Iterable, Sequence
from itertools import chain, starmap
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np
import safetensors.torch
import torch

from relatum._core.document import Span
from relatum._core.files import replacing
from relatum._network.encoder import Encoding
from relatum._network.torch_encoder import mixed_precision
from relatum._training.batch import plain_windows
from relatum._training.examples import Example
from relatum._training.network import Network, training_device

logger = logging.getLogger(__name__)


class Lesson(NamedTuple):
    """Some passages, and the teacher's encoding of all their words."""

    passages: Sequence[Example]
    encoding: Encoding

    @classmethod
    @torch.no_grad()
    def by(cls, teacher: Network, passages: Sequence[Example]) -> Self:
        with mixed_precision(next(teacher.parameters()).device):
            encoding = teacher.encoder(plain_windows(passages, teacher.splitter, teacher.windowing))
        return cls(passages, Encoding(*(part.float().cpu() for part in encoding)))

    @classmethod
    def joined(cls, lessons: Iterable[Self]) -> Self:
        passages, encodings = zip(*lessons, strict=True)
        return cls(list(chain(*passages)), Encoding(*map(torch.cat, zip(*encodings, strict=True))))

    @classmethod
    def read(cls, path: Path) -> Self:
        with safetensors.safe_open(path, "pt") as stored:
            passages = [
                Example(words=tuple(words), sentences=tuple(starmap(Span, bounds)), sentences_labelled=False)
                for words, bounds in json.loads(stored.metadata()["passages"])
            ]
            return cls(passages, Encoding(*(stored.get_tensor(name).float() for name in Encoding._fields)))

    def write(self, path: Path) -> None:
        tensors = {name: part.half().contiguous() for name, part in self.encoding._asdict().items()}
        passages = json.dumps([(each.words, each.sentences) for each in self.passages])
        with replacing(path) as stream:
            stream.write(safetensors.torch.save(tensors, {"passages": passages}))


def prepare_lessons(
    teacher: Network, draw: Callable[[np.random.Generator], list[Example]], count: int, folder: Path
) -> list[Path]:
    """The files of `count` lessons, of which those that `folder` lacks are made now."""
    folder.mkdir(exist_ok=True)
    teacher.to(training_device()).eval()
    paths = [folder / f"{number}.safetensors" for number in range(count)]
    for number, path in enumerate(paths):
        if not path.exists():
            Lesson.by(teacher, draw(np.random.default_rng(number))).write(path)
            if (number + 1) % 100 == 0:
                logger.info("lesson %d of %d", number + 1, count)
    return paths
