"""All the training data, and the labels that it has."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np

from recipes import coreference_corpora, relation_corpora, settings
from recipes.source import Source
from recipes.written_passages import ENTITY_TYPES, written
from relatum._analysis.labels import Labels
from relatum._training.examples import Example

_READERS: Mapping[str, Callable[[Path], Source]] = {
    "gum": coreference_corpora.gum,
    "litbank": coreference_corpora.litbank,
    "tne": coreference_corpora.tne,
    "gap": coreference_corpora.gap,
    "re-docred": relation_corpora.re_docred,
    "knowledgenet": relation_corpora.knowledgenet,
    "fewrel": relation_corpora.fewrel,
    "written": written,
}


@dataclass(frozen=True)
class Mix:
    sources: Mapping[str, Source]

    @classmethod
    def read(cls, data: Path, only: Collection[str] | None = None) -> Self:
        return cls({name: read(data) for name, read in _READERS.items() if only is None or name in only})

    def draw(self, random: np.random.Generator) -> list[Example]:
        """The examples of one training step."""
        drawn: list[Example] = []
        for name, source in self.sources.items():
            count = int(settings.EXAMPLES_PER_STEP[name] + random.random())
            drawn += (source.examples[index] for index in random.integers(len(source.examples), size=count))
        return drawn

    def held_out(self) -> list[Example]:
        return [example for source in self.sources.values() for example in source.held_out]

    def labels(self) -> Labels:
        examples = [example for source in self.sources.values() for example in source.examples]
        trees = [example.syntax for example in examples if example.syntax]
        return Labels(
            schemes=tuple(
                dict.fromkeys(layer.scheme for example in examples for layer in example.coreference)
            ),
            tags=tuple(sorted({tag for tree in trees for tag in tree.tags})),
            dependencies=tuple(sorted({label for tree in trees for label in tree.dependencies})),
            entity_types=tuple(ENTITY_TYPES.values()),
            relations=tuple(
                sorted({label for example in examples for pair in example.pairs for label, _ in pair.labels})
            ),
        )
