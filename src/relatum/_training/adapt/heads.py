"""Refitting the heads on a frozen encoder: all of the detector, and the last layers of the others."""

import logging
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from relatum._analysis.analysis import Analyser
from relatum._pipeline.model import EncoderParts
from relatum._training.adapt.contests import GoldContests, link_contests
from relatum._training.adapt.corpus import SCHEME, Item, Layers, chains_of, dealt, mentions_of, words_of
from relatum._training.adapt.detector import SpanSample, cross_train
from relatum._training.adapt.last_layers import exposing_inputs, last_layer, with_last_layer
from relatum._training.adapt.progress import reporting
from relatum._training.adapt.regression import Contests, cross_fit
from relatum._training.coreference import Labelled
from relatum._training.examples import Example

logger = logging.getLogger(__name__)

DETECTED = 0.2
"""The probability that makes a phrase a mention, until the model's own threshold is chosen."""

_FOLDS = 3
# A layer has some hundreds of weights an output, so more examples would cost memory and add little.
_MOST_MENTIONS = 40_000
_MOST_LINKED_MENTIONS = 12_000
_MOST_PAIRS = 60_000


class CrossFittedHeads:
    """Heads fitted on all the documents, and for each document, heads fitted without it.

    A layer is overconfident on its own training text, so whatever stacks on it learns from the second kind.
    """

    def __init__(
        self, parts: EncoderParts, running: Analyser, items: Sequence[Item], random: np.random.Generator
    ) -> None:
        folds = dealt(items, _FOLDS, random)
        self._documents = [(fold, item) for fold, hand in enumerate(folds) for item in hand]
        self._versions = [parts] * (len(folds) + 1)
        self._running, self._random = running, random
        self._exposing = exposing_inputs(parts.heads)

    @property
    def whole(self) -> EncoderParts:
        return self._versions[-1]

    def unseen(self) -> list[tuple[Item, Analyser]]:
        """Each document, with an analyser whose heads did not learn from it."""
        analysers = [parts.on(self._running) for parts in self._versions[:-1]]
        return [(item, analysers[fold]) for fold, item in self._documents]

    def refit(self, layers: Layers) -> None:
        self._refit_from_gold(layers)
        if layers.links:
            self._refit_links()

    def _refit_from_gold(self, layers: Layers) -> None:
        analyser, mention_share = self.whole.on(self._running), self._share_of_mentions(_MOST_MENTIONS)
        pair_share = _MOST_PAIRS / (1 + sum(len(item.example.pairs) for _, item in self._documents))
        spans: list[list[SpanSample]] = [[] for _ in self._versions[:-1]]
        types, relations = (defaultdict[int, list[Contests]](list) for _ in range(2))
        for fold, item in reporting("reading the training documents", self._documents):
            gold = GoldContests(item.example, analyser, self._exposing, self._random)
            if layers.mentions:
                spans[fold] += gold.spans(min(mention_share, 1), singletons_marked=layers.singletons)
            types[fold] += gold.types(mention_share)
            relations[fold] += gold.relations(pair_share) if layers.relations else ()
        if any(spans):
            self._refit_detector(spans)
        self._refit("entity types", types, "type")
        self._refit("relations", relations, "relation")

    def _refit_detector(self, folds: Sequence[Sequence[SpanSample]]) -> None:
        contests = {fold: [each.contests(self._exposing) for each in some] for fold, some in enumerate(folds)}
        self._refit("mentions", contests, "span")
        logger.info("training the detector's other layers")
        trained = cross_train(folds, [parts.heads for parts in self._versions], self._random)
        self._versions = [replace(self.whole, heads=heads) for heads in trained]

    def _refit_links(self) -> None:
        """On the mentions that the detector finds, false ones included, as at inference."""
        links: defaultdict[int, list[Contests]] = defaultdict(list)
        share = self._share_of_mentions(_MOST_LINKED_MENTIONS)
        folds = (fold for fold, _ in self._documents)
        for fold, (item, analyser) in zip(folds, reporting("finding mentions", self.unseen()), strict=True):
            if item.example.coreference:
                document = detected(item.example, analyser)
                links[fold] += link_contests(document, self._exposing, share, self._random)
        self._refit("links", links, "new", "link")

    def _refit(self, subject: str, contests: dict[int, list[Contests]], *names: str) -> None:
        if not any(contests.values()):
            return
        logger.info("refitting the layer for %s", subject)
        by_fold = (contests.pop(fold, None) for fold in range(len(self._versions) - 1))
        folds = [Contests.join(parts) if parts else None for parts in by_fold]
        fitted = cross_fit(folds, tuple(last_layer(self.whole.heads, name) for name in names))
        for index, weights in enumerate(fitted):
            heads = self._versions[index].heads
            for name, layer in zip(names, weights, strict=True):
                heads = with_last_layer(heads, name, layer)
            self._versions[index] = replace(self._versions[index], heads=heads)

    def _share_of_mentions(self, most: int) -> float:
        return most / (1 + sum(len(mentions_of(item.example)) for _, item in self._documents))


def detected(example: Example, analyser: Analyser, threshold: float = DETECTED) -> Labelled:
    return Labelled.of(analyser.analyse(words_of(example), SCHEME, threshold), chains_of(example))
