"""The encoder's probabilities of each mention's antecedents."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from relatum._analysis.antecedents import NO_CANDIDATE, PairDescriber
from relatum._analysis.mentions import Mentions
from relatum._core.arrays import Bools, Floats, Ints
from relatum._core.document import Span
from relatum._network.features import Overlap, PairFeatures
from relatum._network.heads import Heads
from relatum._network.rows import CACHED_ROWS, by_slices, distinct, log_softmax, row_slices, widened

_CANDIDATES = 32
"""Fewer than in training. The rest almost never win."""
_MARGIN = 7.0
"""A candidate whose coarse score is this far behind the best, a thousandth as probable, is dropped."""
_NEAREST = 2
"""So many candidates stay whatever their coarse score."""
_BLOCK = 2048
"""In mentions. It is large, since those that a block's candidates reach back to are projected again."""


class Links(NamedTuple):
    """Candidate antecedents as a flat list of pairs, ordered by `later` and then nearest first."""

    later: Ints
    earlier: Ints
    log_probabilities: Floats
    """The encoder's own log P(earlier | later)."""
    new_log_probabilities: Floats
    """Per mention: the encoder's log P(no antecedent)."""
    features: PairFeatures
    bounds: Ints
    """Mention `i` has the pairs from `bounds[i]` to `bounds[i + 1]`."""


@dataclass(frozen=True)
class Linker:
    """Coarse to fine: a bilinear score chooses the pairs that the link head scores."""

    heads: Heads
    describer: PairDescriber
    mentions: Mentions
    attention: Floats
    scheme: int

    def links(self) -> Links:
        candidates, close, new_scores = self._candidates()
        kept, features = self._contenders(candidates, close)
        later, earlier = np.nonzero(kept)[0].astype(np.int32), candidates[kept].astype(np.int32)
        bounds = np.concatenate([[0], kept.sum(axis=1).cumsum()])

        scores = np.full((len(kept), 1 + _CANDIDATES), -np.inf, dtype=np.float32)
        scores[:, 0] = new_scores
        for block in row_slices(len(kept), _BLOCK):
            pairs = slice(bounds[block.start], bounds[block.stop])
            rows = PairFeatures(*features[:, pairs]).rows()
            scores[block, 1:][kept[block]] = self._scores(later[pairs], earlier[pairs], rows)
        normal = log_softmax(scores)
        new = normal[:, 0].copy()  # a view would keep all the scores alive
        return Links(later, earlier, normal[:, 1:][kept], new, PairFeatures(*features), bounds)

    def _candidates(self) -> tuple[Ints, Bools, Floats]:
        """Each mention's candidates, which of them are within the margin, and its score for having none."""
        queries, keys, new_scores = by_slices(
            lambda some: (*self.heads.coarse_vectors(some), self.heads.new_scores(some)),
            self.mentions.vectors,
        )
        candidates = self.describer.candidates(queries, keys, Span(0, len(queries)), _CANDIDATES)
        coarse = np.empty(candidates.shape, dtype=np.float32)
        for some in row_slices(len(queries), CACHED_ROWS):
            coarse[some] = (keys[candidates[some]] @ queries[some, :, None])[:, :, 0]
        # Training gives "no antecedent" a coarse score of 0.
        best = coarse.max(axis=1, keepdims=True, initial=0, where=candidates != NO_CANDIDATE)
        return candidates, coarse > best - _MARGIN, new_scores[:, self.scheme]

    def _contenders(self, candidates: Ints, close: Bools) -> tuple[Bools, Ints]:
        """Which candidates are worth scoring, and the (features, pairs) of those.

        The coarse score sees neither distance nor shared words, so it does not drop a near or a like mention.
        Nor does it drop a pair of names, since their partition also counts the evidence against a link.
        """
        kept, is_name = candidates != NO_CANDIDATE, self.mentions.is_name
        features = [np.empty((len(PairFeatures._fields), 0), dtype=np.int8)]
        for block in row_slices(len(kept), _BLOCK):
            rows, places = np.nonzero(kept[block])
            later, earlier = rows + block.start, candidates[block][rows, places]
            pairs = self.describer.features(later, earlier)
            contends = close[later, places] | (places < _NEAREST) | (is_name[later] & is_name[earlier])
            contends |= (pairs.overlap != Overlap.NONE) | (pairs.same_head == 1) | (pairs.acronym == 1)
            kept[later, places] = contends
            features.append(np.array(pairs, dtype=np.int8)[:, contends])
        return kept, np.hstack(features)

    def _scores(self, later: Ints, earlier: Ints, feature_rows: Ints) -> Floats:
        attention = self.heads.pair_attention(self.attention, *self.mentions.phrases.heads[[later, earlier]])
        involved, (later, earlier) = distinct(np.stack([later, earlier]))
        terms = self.heads.link_terms(widened(self.mentions.vectors[involved]))
        scores = np.empty(len(later), dtype=np.float32)
        for some in row_slices(len(later), CACHED_ROWS):
            by_scheme = self.heads.score_links(
                terms, later[some], earlier[some], feature_rows[some], attention[some]
            )
            scores[some] = by_scheme[:, self.scheme]
        return scores
