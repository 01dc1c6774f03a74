"""All the training data, and the labels that it has."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Self

import numpy as np

from recipes import coreference_corpora, relation_corpora
from recipes.excerpts import excerpts, halves
from recipes.gender_swaps import GenderSwapper
from recipes.invented_names import NameInventor
from recipes.lexicon import births, gender_lexicon
from recipes.markup import ENTITY_TYPES
from recipes.name_swaps import NameSwapper, proper_words, words_of_type
from recipes.relation_labels import LABELS
from recipes.source import Source
from recipes.written_passages import documents, written
from relatum._analysis.analysis import Analyser
from relatum._network.labels import Labels
from relatum._training.examples import Example

_RENAMED_SHARE = 0.4
_REGENDERED_SHARE = 0.2


@dataclass(frozen=True)
class Mix:
    sources: Mapping[str, Source]
    names: NameSwapper
    genders: GenderSwapper

    @classmethod
    def read(cls, data: Path, only: Collection[str] | None = None, detector: Analyser | None = None) -> Self:
        """A `detector` adds the mentions that Re-DocRED and KnowledgeNet do not mark."""
        readers: dict[str, Callable[[Path], Source]] = {
            "gum": coreference_corpora.gum,
            "litbank": coreference_corpora.litbank,
            "tne": coreference_corpora.tne,
            "gap": coreference_corpora.gap,
            "re-docred": partial(relation_corpora.re_docred, detector=detector),
            "knowledgenet": partial(relation_corpora.knowledgenet, detector=detector),
            "fewrel": relation_corpora.fewrel,
            "fewrel sentences": relation_corpora.fewrel_sentences,
            "written": written,
            "long documents": partial(documents, kinds=("fiction", "prose", "talk")),
            "articles": partial(documents, kinds=("lives", "news", "things")),
            "short documents": partial(documents, kinds=("short",)),
        }
        sources = {name: read(data) for name, read in readers.items() if only is None or name in only}
        examples = [example for source in sources.values() for example in source.examples]
        if only is None:
            sources["gum excerpts"] = excerpts(sources["gum"])
            sources["litbank halves"] = halves(sources["litbank"])
        inventor = NameInventor(births(data), np.random.default_rng(0))
        genders, proper = gender_lexicon(data), proper_words(examples)
        # Babies are named Angeles and Arizona too.
        places = set(words_of_type(examples, "place") - words_of_type(examples, "person"))
        return cls(
            sources, NameSwapper(genders, inventor, proper), GenderSwapper(genders, inventor, proper - places)
        )

    def draw(self, per_step: Mapping[str, float], random: np.random.Generator) -> list[Example]:
        """The examples of one training step, with on average `per_step` from each source."""
        drawn: list[Example] = []
        for name, source in self.sources.items():
            count = int(per_step.get(name, 0) + random.random())
            drawn += (source.examples[index] for index in random.integers(len(source.examples), size=count))
        return [self.varied(example, random) for example in drawn]

    def varied(self, example: Example, random: np.random.Generator) -> Example:
        for swapper, share in ((self.genders, _REGENDERED_SHARE), (self.names, _RENAMED_SHARE)):
            if random.random() < share:
                example = swapper.swap(example, random)
        return example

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
            relations=LABELS,
        )
