"""A model's recipe, as its TOML file gives it.

Where a setting names a model, it is a shipped one, a folder, or `NAME@COMMIT` for that of an earlier commit.
"""

import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path
from typing import Any, Self

from relatum._core.errors import OptionError
from relatum._coref.hybrid import Thresholds
from relatum._network.adapters import AdapterShape
from relatum._network.windows import Windowing
from relatum._training.loop import Schedule


@dataclass(frozen=True)
class EncoderSettings:
    name: str
    """On the Hugging Face hub, or a folder."""
    licence: str
    revision: str = "main"


@dataclass(frozen=True)
class PruningSettings:
    """The part of a whole encoder that is kept."""

    neurons: int
    """Of each feed-forward block."""
    heads: int | None = None
    """Of each attention block. By default all, and likewise of the layers."""
    layers: Sequence[int] | None = None


@dataclass(frozen=True)
class TeachingSettings:
    teacher: str
    """A model, whose labels the student takes."""
    lessons: int
    """Of each course, one a step. After them, the student finishes on the labelled examples alone."""
    loss_weights: Mapping[str, float] = field(default_factory=dict)
    """As in the schedule, whose own weights are for the labelled examples."""


@dataclass(frozen=True)
class DataSettings:
    examples_per_step: Mapping[str, float]
    """On average. A GUM document has about 1,000 words, a LitBank one 2,000, and the rest 15 to 500."""
    renamed_share: float
    regendered_share: float
    courses: Mapping[str, Mapping[str, float]] = field(default_factory=dict)
    """Likewise the passages in a lesson of each kind. One of "text" has about 160 words, and a contest 55."""
    detector: str | None = None
    """A model that adds the pronouns and descriptions that the relation corpora leave unmarked."""
    links_only: Sequence[str] = ()
    """Sources whose mentions' extents are not learnt from."""
    most_examples: int | None = None
    """Of each source and each dev set, for a trial."""

    @property
    def sources(self) -> list[str]:
        return list(dict.fromkeys(chain(self.examples_per_step, *self.courses.values())))


@dataclass(frozen=True)
class StackSettings:
    """For the papers' models."""

    thresholds: Mapping[str, Thresholds]
    opening_biases: Mapping[str, float]
    """Added to the score for opening an entity, which otherwise wins when its rivals split their vote."""
    min_confidence: float
    """Of a relation."""
    least_feature_count: int
    """Of the relation models, whose size it bounds."""
    min_fact_confidence: float = 0.65
    """Of a whole fact, if the encoder has heads for them."""
    pronoun_tables: str | None = None
    """A model whose tables to keep. They use no evidence about links, so they suit any encoder."""


@dataclass(frozen=True)
class FactStage:
    """A second stage, which adds the heads for facts. Under adapters, the encoder stays as it is."""

    schedule: Schedule
    data: DataSettings
    heads_from: str | None = None
    """A model whose heads for facts to start from."""


@dataclass(frozen=True)
class Recipe:
    name: str
    encoder: EncoderSettings
    windows: Windowing
    schedule: Schedule
    score_every: int
    """In steps. A checkpoint is written as often."""
    data: DataSettings
    stack: StackSettings
    adapters: AdapterShape | None = None
    """Without them, the whole encoder is fine-tuned and stored."""
    encoder_from: str | None = None
    """A model whose trained encoder to carry on from."""
    heads_from: str | None = None
    """A model whose heads to start from. Its vectors must be as wide."""
    pruning: PruningSettings | None = None
    teaching: TeachingSettings | None = None
    facts: FactStage | None = None
    """Without it, facts are learnt together with everything else."""

    def __post_init__(self) -> None:
        if bool(self.teaching) != bool(self.data.courses):
            raise ValueError("[teaching] and [data.courses] need each other")

    @property
    def forerunners(self) -> list[str]:
        """The models that the first stage starts or learns from."""
        names = self.encoder_from, self.heads_from, self.teaching.teacher if self.teaching else None
        return list(dict.fromkeys(filter(None, names)))

    @classmethod
    def read(cls, path: Path) -> Self:
        try:
            content = tomllib.loads(path.read_text(encoding="utf-8"))
            tables = {name: read(**content[name]) for name, read in _TABLES.items() if name in content}
            return cls(name=path.stem, **(content | tables))
        except (OSError, TypeError, ValueError) as error:
            raise OptionError(f"{path} is not a recipe: {error}") from error


def _stack(thresholds: Mapping[str, Mapping[str, float]], **others: Any) -> StackSettings:
    # TOML has no null, so a scheme without lone mentions leaves `alone` out.
    no_lone_mentions: dict[str, Any] = {"alone": None}
    by_scheme = {scheme: Thresholds(**{**no_lone_mentions, **each}) for scheme, each in thresholds.items()}
    return StackSettings(by_scheme, **others)


def _fact_stage(schedule: Mapping[str, Any], data: Mapping[str, Any], **others: Any) -> FactStage:
    return FactStage(Schedule(**schedule), DataSettings(**data), **others)


_TABLES: Mapping[str, Any] = {
    "encoder": EncoderSettings,
    "adapters": AdapterShape,
    "pruning": PruningSettings,
    "teaching": TeachingSettings,
    "windows": Windowing,
    "schedule": Schedule,
    "data": DataSettings,
    "stack": _stack,
    "facts": _fact_stage,
}
