"""The layers that read facts: built-in predicates, and events with their arguments."""

import numpy as np

from relatum._core.arrays import Bools, Ints
from relatum._network.encoder import Tensor
from relatum._network.features import BUCKETS, bucket
from relatum._network.heads import PAIR_WIDTH, Heads, Shapes, shapes_of, word_pair_shapes
from relatum._network.labels import STATUSES, Labels, Role
from relatum._network.rows import distinct


def fact_weight_shapes(labels: Labels, width: int) -> Shapes:
    classes, trigger, frame = len(labels.predicate_classes), 64, 128
    layers = {
        "predicate": (PAIR_WIDTH, classes),
        "status.hidden": (PAIR_WIDTH, frame),
        "status": (frame, len(STATUSES)),
        "trigger.query": (PAIR_WIDTH, trigger),
        "trigger.key": (width, trigger),
        "event.hidden": (width, frame),
        "event": (frame, 1 + len(STATUSES)),
        **{f"role.{part}": (width, 2 * frame) for part in ("predicate", "argument")},
        **{
            f"role.{part}_{use}": (2 * frame, frame)
            for part in ("predicate", "argument")
            for use in ("term", "factor")
        },
        "role": (frame, len(Role)),
    }
    tables = {
        "status.predicate": (classes, frame),
        "trigger.predicate": (classes, trigger),
        **{f"trigger.{end}_offset": (2 * BUCKETS, trigger) for end in ("first", "second")},
        "role.offset": (2 * BUCKETS, frame),
    }
    return shapes_of(layers, tables) | word_pair_shapes("fact", width)


class FactHeads:
    """As in `Heads`, `words` is (words, width) and every score is a logit. `pairs` are `pair_vectors`."""

    def __init__(self, heads: Heads) -> None:
        self._heads = heads

    def pair_vectors(self, words: Tensor, firsts: Ints, seconds: Ints, opens_sentence: Bools) -> Tensor:
        return self._heads.word_pairs("fact", words, firsts, seconds, opens_sentence)

    def predicate_scores(self, pairs: Tensor) -> Tensor:
        """(pairs, predicate classes): whether each is stated, with any status."""
        return self._heads.linear("predicate", pairs)

    def status_scores(self, pairs: Tensor, rows: Ints, classes: Ints) -> Tensor:
        """(rows, statuses) of predicate class `classes[i]`, if it is stated of pair `rows[i]`."""
        heads = self._heads
        hidden = heads.project("status.hidden", pairs, rows) + heads.embed("status.predicate", classes)
        return heads.linear("status", heads.activate(hidden))

    def trigger_scores(
        self, words: Tensor, pairs: Tensor, firsts: Ints, seconds: Ints, classes: Ints, candidates: Ints
    ) -> Tensor:
        """(pairs, candidates): whether the word `candidates[p, c]` states `classes[p]` of pair `p`."""
        heads = self._heads
        queries = heads.linear("trigger.query", pairs) + heads.embed("trigger.predicate", classes)
        keys = (
            heads.project("trigger.key", words, candidates)
            + heads.embed("trigger.first_offset", _signed_bucket(candidates - firsts[:, None]))
            + heads.embed("trigger.second_offset", _signed_bucket(candidates - seconds[:, None]))
        )
        return (keys @ queries[:, :, None])[:, :, 0] / queries.shape[1] ** 0.5

    def event_scores(self, words: Tensor) -> tuple[Tensor, Tensor]:
        """Whether each word is an event, and its (words, statuses) if so."""
        scores = self._heads.linear("event", self._heads.hidden("event.hidden", words))
        return scores[:, 0], scores[:, 1:]

    def role_scores(self, words: Tensor, predicates: Ints, arguments: Ints) -> Tensor:
        """(pairs, roles): what the word `arguments[p]` is to the word `predicates[p]`."""
        heads = self._heads
        predicate_term, predicate_factor = self._role_terms("role.predicate", words, predicates)
        argument_term, argument_factor = self._role_terms("role.argument", words, arguments)
        hidden = predicate_factor * argument_factor
        hidden += predicate_term
        hidden += argument_term
        hidden += heads.embed("role.offset", _signed_bucket(arguments - predicates))
        return heads.linear("role", heads.activate(hidden))

    def _role_terms(self, name: str, words: Tensor, indices: Ints) -> list[Tensor]:
        heads = self._heads
        rows, positions = distinct(indices)
        hidden = heads.hidden(name, heads.take(words, rows))
        return [heads.take(heads.linear(f"{name}_{use}", hidden), positions) for use in ("term", "factor")]


def _signed_bucket(offsets: Ints) -> Ints:
    return np.asarray(bucket(abs(offsets)) + BUCKETS * (offsets < 0))
