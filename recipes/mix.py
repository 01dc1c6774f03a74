"""All the training data, and the labels that it has."""

import hashlib
import json
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Self

import numpy as np

from recipes import coreference_corpora, distant_corpora, qasrl, relation_corpora
from recipes.contested_passages import ContestedPassages
from recipes.earlier_models import named_model
from recipes.excerpts import excerpts, halves
from recipes.fact_passages import labelled_facts, written_facts
from recipes.gender_swaps import GenderSwapper
from recipes.invented_names import NameInventor
from recipes.lexicon import births, gender_lexicon
from recipes.markup import ENTITY_TYPES
from recipes.name_swaps import NameSwapper, proper_words, words_of_type
from recipes.plain_passages import Passages
from recipes.propbank import propbank
from recipes.relation_labels import LABELS
from recipes.settings import DataSettings
from recipes.source import Source
from recipes.unlabelled_texts import TEXTS
from recipes.winogrande import winogrande
from recipes.written_passages import documents, written
from relatum._core.document import Span
from relatum._core.options import Options, require_choice
from relatum._core.predicates import BUILT_IN
from relatum._network.labels import Labels
from relatum._text.agreement import GenderLexicon
from relatum._training.examples import Example

_COMPLETED = {"re-docred": relation_corpora.re_docred, "knowledgenet": relation_corpora.knowledgenet}
_PARTS: Mapping[str, tuple[str, Callable[[Source], Source]]] = {
    "gum excerpts": ("gum", excerpts),
    "litbank halves": ("litbank", halves),
}
"""Sources that are cut from another."""
_UNLABELLED = {f"{name} {kind}": read for name, read in TEXTS.items() for kind in ("text", "contests")}


@dataclass(frozen=True)
class Mix:
    sources: Mapping[str, Source]
    names: NameSwapper
    genders: GenderSwapper
    settings: DataSettings
    texts: Mapping[str, Passages | ContestedPassages]
    """Unlabelled, for a teacher."""

    @classmethod
    def read(cls, data: Path, settings: DataSettings) -> Self:
        readers, wanted = _readers(settings.detector), settings.sources
        for name in (*wanted, *settings.links_only):
            require_choice("a source", name, [*readers, *_PARTS, *_UNLABELLED])
        whole = {_PARTS[name][0] if name in _PARTS else name for name in wanted}
        sources = {
            name: _chosen(read(data), name, settings) for name, read in readers.items() if name in whole
        }
        examples = [example for source in sources.values() for example in source.examples]
        sources |= {name: cut(sources[of]) for name, (of, cut) in _PARTS.items() if name in wanted}
        inventor = NameInventor(births(data), np.random.default_rng(0))
        genders, proper = gender_lexicon(data), proper_words(examples)
        # Babies are named Angeles and Arizona too.
        places = set(words_of_type(examples, "place") - words_of_type(examples, "person"))
        swappers = NameSwapper(genders, inventor, proper), GenderSwapper(genders, inventor, proper - places)
        texts = {name: read(data) for name, read in _UNLABELLED.items() if name in wanted}
        passages = {name: _passages(name, each, genders, settings) for name, each in texts.items()}
        return cls(sources, *swappers, settings, passages)

    @classmethod
    def plain(cls, data: Path, only: Collection[str] | None = None) -> Self:
        """Whole sources as their corpora label them, for experiments that do not train an encoder."""
        return cls.read(data, DataSettings(dict.fromkeys(only or _readers(None), 1), 0, 0))

    @property
    def fingerprint(self) -> str:
        """Of the training examples, but for the pairs that a detector adds, which vary with the processor."""
        digest = hashlib.sha256()
        for name, source in self.sources.items():
            for example in source.examples:
                is_completed = name in _COMPLETED and self.settings.detector
                kept = replace(example, pairs=(), fact_pairs=()) if is_completed else example
                layers = vars(kept) | {"types": list(kept.types.items())}
                digest.update(json.dumps(layers, default=sorted).encode())
        for passages in self.texts.values():
            digest.update(ascii(passages.texts).encode())
        return digest.hexdigest()

    def draw(self, random: np.random.Generator) -> list[Example]:
        """The labelled examples of one training step."""
        return self._drawn(self.settings.examples_per_step, random)

    def draw_lesson(self, course: str, random: np.random.Generator) -> list[Example]:
        """The passages of one lesson, which a teacher labels."""
        while not (drawn := self._drawn(self.settings.courses[course], random)):
            continue
        return drawn

    def _drawn(self, per_step: Mapping[str, float], random: np.random.Generator) -> list[Example]:
        drawn: list[Example] = []
        for name, on_average in per_step.items():
            drawn += (self._one(name, random) for _ in range(int(on_average + random.random())))
        return [self.varied(example, random) for example in drawn]

    def _one(self, name: str, random: np.random.Generator) -> Example:
        if name not in self.texts:
            examples = self.sources[name].examples
            return examples[random.integers(len(examples))]
        passage = self.texts[name].draw(random)
        # These types only tell the swapper which words are names: the teacher's are the ones learnt.
        names = (Span(at, at + 1) for at, word in enumerate(passage.words) if word in self.genders.proper)
        return replace(passage, types=dict.fromkeys(names, "person"))

    def varied(self, example: Example, random: np.random.Generator) -> Example:
        if random.random() < self.settings.regendered_share:
            example = self.genders.swap(example, random)
        if random.random() < self.settings.renamed_share:
            example = self.names.swap(example, random)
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
            predicates=tuple(BUILT_IN) if any(example.fact_pairs for example in examples) else (),
        )


def _readers(detector_name: str | None) -> dict[str, Callable[[Path], Source]]:
    detector = named_model(detector_name).encoder.analyser(Options().thread_count) if detector_name else None
    return {
        "gum": coreference_corpora.gum,
        "litbank": coreference_corpora.litbank,
        "tne": coreference_corpora.tne,
        "gap": coreference_corpora.gap,
        "winogrande": winogrande,
        **{name: partial(read, detector=detector) for name, read in _COMPLETED.items()},
        "fewrel": relation_corpora.fewrel,
        "fewrel sentences": relation_corpora.fewrel_sentences,
        "fewrel facts": relation_corpora.fewrel_facts,
        "core": distant_corpora.core,
        "tekgen": distant_corpora.tekgen,
        "propbank": propbank,
        "qanom": qasrl.qanom,
        "qasrl": qasrl.qasrl,
        "written": written,
        "written facts": written_facts,
        "labelled facts": labelled_facts,
        "long documents": partial(documents, kinds=("fiction", "prose", "talk")),
        "articles": partial(documents, kinds=("lives", "news", "things")),
        "short documents": partial(documents, kinds=("short",)),
    }


def _passages(
    name: str, texts: Iterable[str], genders: GenderLexicon, settings: DataSettings
) -> Passages | ContestedPassages:
    texts = islice(texts, settings.most_examples)
    return ContestedPassages(texts, genders) if name.endswith("contests") else Passages(texts)


def _chosen(source: Source, name: str, settings: DataSettings) -> Source:
    examples = source.examples[: settings.most_examples]
    if name in settings.links_only:
        examples = [
            replace(each, coreference=tuple(layer._replace(exhaustive=False) for layer in each.coreference))
            for each in examples
        ]
    return Source(examples, source.held_out[: settings.most_examples])
