"""The layers on top of the encoder.

They are written once, with operators that NumPy and PyTorch share, so that training and inference
cannot drift apart. Training overrides the few primitives at the top of `Heads`.
"""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from relatum._core.arrays import Bools, Ints
from relatum._network.encoder import Tensor
from relatum._network.features import BUCKETS, PAIR_FEATURE_SIZES, MentionFeatures, bucket, padded_words
from relatum._network.labels import Labels, NameTag
from relatum._network.rows import distinct, softmax, widened
from relatum._text.agreement import Gender, GenderCue, Number, Pronoun

# The words that a relation attends to, as offsets from the first and from the second head.
_AROUND_FIRST, _AROUND_SECOND = np.arange(-3, 13), np.arange(-12, 4)
_CONTEXT_SLOTS = len(_AROUND_FIRST) + len(_AROUND_SECOND)
_ATTENTION_HEADS = 4
_FEW_ROWS = 48
"""For so few, building a sparse matrix takes longer than it saves."""
PAIR_WIDTH = 256

Shapes = dict[str, tuple[int, ...]]


class WordScores(NamedTuple):
    tags: Tensor
    opens_sentence: Tensor
    name_tags: Tensor


class AttributeScores(NamedTuple):
    types: Tensor
    genders: Tensor
    numbers: Tensor


class PairTerms(NamedTuple):
    """What each word or mention adds to, and multiplies in, a pair in which it comes first or second."""

    first: Tensor
    second: Tensor
    first_factor: Tensor
    second_factor: Tensor


def weight_shapes(labels: Labels, width: int, attention_channels: int) -> Shapes:
    """The name and shape of every weight, for an encoder whose vectors have `width` dimensions."""
    arc, span, mention, product, pair, relation_vector = 128, 192, 384, 192, PAIR_WIDTH, 32
    schemes = len(labels.schemes)
    layers = {
        "tag": (width, len(labels.tags)),
        "sentence": (width, 1),
        "name": (width, len(NameTag)),
        "arc.hidden": (width, 2 * arc),
        "arc.dependent": (2 * arc, arc),
        "arc.governor": (2 * arc, arc),
        "dependency.dependent": (width, arc),
        "dependency.governor": (width, arc),
        "dependency": (arc, len(labels.dependencies)),
        "span.hidden": (width, 2 * span),
        **{f"span.{part}": (2 * span, span) for part in ("start", "end", "start_factor", "end_factor")},
        "span": (span, schemes),
        **{f"mention.{part}": (width, mention) for part in ("first", "last", "head", "mean")},
        "type": (mention, len(labels.entity_types)),
        "gender": (mention, len(Gender)),
        "number": (mention, len(Number)),
        "coarse.query": (mention, arc),
        "coarse.key": (mention, arc),
        "new": (mention, 1 + schemes),
        **{f"link.{part}": (mention, pair) for part in ("later", "earlier")},
        **{f"link.{part}_factor": (mention, product) for part in ("later", "earlier")},
        "link.product": (product, pair),
        "link.hidden": (pair, pair // 2),
        "link": (pair // 2, 1 + schemes),
        "relation.vector": (pair, relation_vector),
        "relation": (relation_vector, len(labels.relation_classes)),
    }
    tables = {
        "span.width": (BUCKETS, span),
        "mention.width": (BUCKETS, mention),
        "mention.pronoun": (len(Pronoun), mention),
        "mention.gender_cue": (len(GenderCue), mention),
        "link.features": (sum(PAIR_FEATURE_SIZES), pair),
    }
    if attention_channels:
        layers["link.attention"] = (attention_channels, pair)
    return shapes_of(layers, tables) | word_pair_shapes("relation", width)


def word_pair_shapes(name: str, width: int) -> Shapes:
    """The weights of `Heads.word_pairs`."""
    inner = 192
    layers = {
        **{f"{name}.{part}": (width, inner) for part in ("first", "second", "word")},
        **{f"{name}.{part}_query": (inner, inner) for part in ("first", "second")},
        **{f"{name}.{part}_term": (inner, PAIR_WIDTH) for part in ("first", "second", "product", "context")},
    }
    tables = {f"{name}.slot": (2 * _CONTEXT_SLOTS, inner), f"{name}.distance": (BUCKETS, PAIR_WIDTH)}
    return shapes_of(layers, tables)


def shapes_of(layers: Mapping[str, tuple[int, int]], tables: Mapping[str, tuple[int, int]]) -> Shapes:
    return {
        **{f"{name}.matrix": shape for name, shape in layers.items()},
        **{f"{name}.bias": shape[1:] for name, shape in layers.items()},
        **{f"{name}.table": shape for name, shape in tables.items()},
    }


class Heads:
    """Scores from word vectors. `words` is always (words, width); every score is a logit."""

    def __init__(self, weights: Mapping[str, Tensor]) -> None:
        self.weights = weights
        self.width: int = weights["tag.matrix"].shape[0]
        self.mention_width: int = weights["type.matrix"].shape[0]
        self.relation_width: int = weights["relation.matrix"].shape[0]

    def constant(self, values: Ints | Bools) -> Tensor:
        return values.astype(np.float32)

    def take(self, rows: Tensor, indices: Ints) -> Tensor:
        return widened(rows.take(indices, axis=0))

    def activate(self, values: Tensor) -> Tensor:
        return values.clip(0, np.inf)  # twice as fast as np.maximum with a scalar

    def softmax(self, scores: Tensor, axis: int) -> Tensor:
        return softmax(scores, axis=axis)

    def sum_rows(self, table: Tensor, indices: Ints) -> Tensor:
        """The sum of the distinct rows `indices[i]` of a small table, for each `i`."""
        if len(indices) <= _FEW_ROWS:
            return table.take(indices.T, axis=0).sum(axis=0)
        bounds = np.arange(0, indices.size + 1, indices.shape[1])
        entries = np.ones(indices.size, dtype=np.float32), indices.ravel(), bounds
        return csr_array(entries, shape=(len(indices), len(table))) @ table

    def word_scores(self, words: Tensor) -> WordScores:
        return WordScores(self.linear("tag", words), self.sentence_scores(words), self.linear("name", words))

    def sentence_scores(self, words: Tensor) -> Tensor:
        """Whether each word opens a sentence."""
        return self.linear("sentence", words)[:, 0]

    def arc_vectors(self, words: Tensor) -> tuple[Tensor, Tensor]:
        """`dependents[d] @ governors[g]` scores `g` as the governor of `d`. A root governs itself."""
        hidden = self.hidden("arc.hidden", words)
        return self.linear("arc.dependent", hidden), self.linear("arc.governor", hidden)

    def dependency_scores(self, words: Tensor, governors: Ints) -> Tensor:
        above = np.where(governors < 0, np.arange(len(governors)), governors)
        hidden = self.linear("dependency.dependent", words) + self.project(
            "dependency.governor", words, above
        )
        return self.linear("dependency", self.activate(hidden))

    def span_scores(self, words: Tensor, starts: Ints, ends: Ints) -> Tensor:
        """(spans, schemes): whether each span is a mention."""
        (first_words, firsts), (last_words, lasts) = distinct(starts), distinct(ends - 1)
        return self.score_spans(self.span_terms(words, first_words, last_words), firsts, lasts, ends - starts)

    def span_terms(self, words: Tensor, first_words: Ints, last_words: Ints) -> PairTerms:
        """For only the words that some span starts with, and only those that one ends with."""
        edges, rows = distinct(np.concatenate([first_words, last_words]))
        hidden = self.hidden("span.hidden", self.take(words, edges))
        first, last = self.take(hidden, rows[: len(first_words)]), self.take(hidden, rows[len(first_words) :])
        parts = {"start": first, "end": last, "start_factor": first, "end_factor": last}
        return PairTerms(*(self.linear(f"span.{part}", inputs) for part, inputs in parts.items()))

    def score_spans(self, terms: PairTerms, firsts: Ints, lasts: Ints, widths: Ints) -> Tensor:
        spans = self.take(terms.first_factor, firsts) * self.take(terms.second_factor, lasts)
        spans += self.take(terms.first, firsts)
        spans += self.take(terms.second, lasts)
        spans += self.embed("span.width", bucket(widths))
        return self.linear("span", self.activate(spans))

    def mention_vectors(self, words: Tensor, mentions: MentionFeatures) -> Tensor:
        opening, real = padded_words(mentions.starts, mentions.ends, limit=12)
        mean = (self.take(words, opening) * self.constant(real)[:, :, None]).sum(1)
        mean = mean / self.constant(real.sum(axis=1, keepdims=True))
        return self.activate(
            self.linear("mention.first", self.take(words, mentions.starts))
            + self.linear("mention.last", self.take(words, mentions.ends - 1))
            + self.linear("mention.head", self.take(words, mentions.heads))
            + self.linear("mention.mean", mean)
            + self.embed("mention.width", bucket(mentions.ends - mentions.starts))
            + self.embed("mention.pronoun", mentions.pronouns)
            + self.embed("mention.gender_cue", mentions.gender_cues)
        )

    def attribute_scores(self, mentions: Tensor) -> AttributeScores:
        return AttributeScores(*(self.linear(name, mentions) for name in ("type", "gender", "number")))

    def coarse_vectors(self, mentions: Tensor) -> tuple[Tensor, Tensor]:
        """`queries[i] @ keys[j]` is a cheap score of `j` as the antecedent of `i`."""
        return self.linear("coarse.query", mentions), self.linear("coarse.key", mentions)

    def new_scores(self, mentions: Tensor) -> Tensor:
        """(mentions, schemes): the score of opening an entity."""
        return _per_scheme(self.linear("new", mentions))

    def pair_attention(self, attention: Tensor, one: Ints, other: Ints) -> Tensor:
        """(pairs, channels) of an `Encoding`'s attention between pairs of words; zero beyond its reach."""
        words, reach, channels = attention.shape
        if not reach:
            return self.constant(np.empty((len(one), 0), dtype=bool))
        distances = abs(one - other)
        cells = np.maximum(one, other) * reach + np.minimum(distances, reach - 1)
        near = self.constant(distances < reach)[:, None]
        return self.take(attention.reshape(words * reach, channels), cells) * near

    def link_terms(self, mentions: Tensor) -> PairTerms:
        parts = ("earlier", "later", "earlier_factor", "later_factor")
        return PairTerms(*(self.linear(f"link.{part}", mentions) for part in parts))

    def score_links(
        self, terms: PairTerms, later: Ints, earlier: Ints, feature_rows: Ints, attention: Tensor
    ) -> Tensor:
        """(pairs, schemes): the score of mention `earlier[p]` as the antecedent of `later[p]`."""
        product = self.take(terms.first_factor, earlier) * self.take(terms.second_factor, later)
        pairs = self.linear("link.product", product)
        pairs += self.take(terms.first, earlier)
        pairs += self.take(terms.second, later)
        pairs += self.sum_rows(self.weights["link.features.table"], feature_rows)
        if attention.shape[1]:
            pairs += self.linear("link.attention", attention)
        return _per_scheme(self.linear("link", self.hidden("link.hidden", self.activate(pairs))))

    def relation_vectors(self, words: Tensor, firsts: Ints, seconds: Ints, opens_sentence: Bools) -> Tensor:
        """A vector for each pair of head words in one sentence."""
        return self.linear(
            "relation.vector", self.word_pairs("relation", words, firsts, seconds, opens_sentence)
        )

    def word_pairs(
        self, name: str, words: Tensor, firsts: Ints, seconds: Ints, opens_sentence: Bools
    ) -> Tensor:
        """(pairs, PAIR_WIDTH), from two words in text order and those around them in their sentences."""
        first, first_query, first_term = self._end_terms(f"{name}.first", words, firsts)
        second, second_query, second_term = self._end_terms(f"{name}.second", words, seconds)

        around = np.hstack([firsts[:, None] + _AROUND_FIRST, seconds[:, None] + _AROUND_SECOND])
        clipped = around.clip(0, len(opens_sentence) - 1)
        sentence_of = opens_sentence.cumsum()
        elsewhere = (sentence_of[clipped] < sentence_of[firsts, None]) | (
            sentence_of[clipped] > sentence_of[seconds, None]
        )
        hidden = (around != clipped) | elsewhere
        between = (around > firsts[:, None]) & (around < seconds[:, None])
        context = self.project(f"{name}.word", words, clipped)
        context += self.embed(f"{name}.slot", np.arange(_CONTEXT_SLOTS) + _CONTEXT_SLOTS * between)

        head_width = context.shape[-1] // _ATTENTION_HEADS
        context = context.reshape(-1, _CONTEXT_SLOTS, _ATTENTION_HEADS, head_width).swapaxes(1, 2)
        query = first_query + second_query
        scores = (context @ query.reshape(-1, _ATTENTION_HEADS, head_width, 1))[..., 0] / head_width**0.5
        attention = self.softmax(scores - 1e4 * self.constant(hidden)[:, None], axis=2)
        attended = (attention[:, :, None] @ context).reshape(-1, _ATTENTION_HEADS * head_width)

        pairs = (
            first_term
            + second_term
            + self.linear(f"{name}.product_term", first * second)
            + self.linear(f"{name}.context_term", attended)
            + self.embed(f"{name}.distance", bucket(seconds - firsts))
        )
        return self.activate(pairs)

    def _end_terms(self, name: str, words: Tensor, ends: Ints) -> list[Tensor]:
        """What depends on one word of a pair alone, computed once for all the pairs that it is in."""
        rows, positions = distinct(ends)
        hidden = self.hidden(name, self.take(words, rows))
        terms = hidden, self.linear(f"{name}_query", hidden), self.linear(f"{name}_term", hidden)
        return [self.take(each, positions) for each in terms]

    def relation_scores(self, vectors: Tensor) -> Tensor:
        """(pairs, relation classes)."""
        return self.linear("relation", vectors)

    def linear(self, name: str, inputs: Tensor) -> Tensor:
        outputs = inputs @ self.weights[f"{name}.matrix"]
        outputs += self.weights[f"{name}.bias"]
        return outputs

    def hidden(self, name: str, inputs: Tensor) -> Tensor:
        return self.activate(self.linear(name, inputs))

    def project(self, name: str, inputs: Tensor, indices: Ints) -> Tensor:
        # Rows are repeated many times over, so each is transformed once and then selected.
        rows, positions = distinct(indices)
        return self.take(self.linear(name, self.take(inputs, rows)), positions)

    def embed(self, name: str, indices: Ints) -> Tensor:
        return self.take(self.weights[f"{name}.table"], indices)


def _per_scheme(scores: Tensor) -> Tensor:
    """Column 0 is common to all schemes, so that each corpus teaches the others."""
    return scores[:, :1] + scores[:, 1:]
