"""The antecedent loss: eq. 6 of Rennie (2005) with an expert for "new entity"."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np
import torch

from relatum._analysis.antecedents import CANDIDATES, NO_CANDIDATE, PairDescriber
from relatum._analysis.phrases import Phrases, text_order
from relatum._analysis.syntax import Parse
from relatum._core.arrays import Bools, Floats, Ints
from relatum._core.corpus import consecutive_spans
from relatum._core.document import Span
from relatum._network.encoder import Encoding
from relatum._network.labels import Labels
from relatum._text.lexemes import Lexemes
from relatum._training.batch import TrainingBatch, shifted
from relatum._training.examples import Coreference
from relatum._training.network import TrainableHeads

_FALSE_MENTION = -1
_UNLABELLED = -2
_CONFIDENT = -1.5
"""The logit above which a false mention joins the gold ones, so that links learn to cope with such."""


class Detections(NamedTuple):
    """Spans with their (spans, schemes) logits, which are -inf where the detector is not confident."""

    starts: Ints
    ends: Ints
    logits: Floats

    @classmethod
    def confident(cls, starts: Ints, ends: Ints, scores: torch.Tensor) -> Self:
        logits = scores.detach().cpu().numpy()
        kept = (logits > _CONFIDENT).any(axis=1)
        return cls(starts[kept], ends[kept], np.where(logits[kept] > _CONFIDENT, logits[kept], -np.inf))

    def best(self, extent: Span, scheme: int) -> list[Span]:
        """The likeliest spans of one example, best first, and not many more than a text really has."""
        logits = self.logits[:, scheme]
        inside = np.flatnonzero(
            (self.starts >= extent.start) & (self.ends <= extent.end) & (logits > -np.inf)
        )
        ranked = inside[np.argsort(-logits[inside])][: 2 + (extent.end - extent.start) // 2]
        return list(map(Span, self.starts[ranked].tolist(), self.ends[ranked].tolist()))


def marginal_loss(scores: torch.Tensor, right: torch.Tensor) -> torch.Tensor:
    """Per row, the negative log of the softmax's total over the right answers."""
    return scores.logsumexp(1) - scores.masked_fill(~right, -torch.inf).logsumexp(1)


def link_losses(
    heads: TrainableHeads,
    labels: Labels,
    batch: TrainingBatch,
    encoding: Encoding,
    parse: Parse,
    detections: Detections,
) -> dict[str, torch.Tensor]:
    # A group is one example under one scheme. All groups are scored together.
    groups = []
    for example, extent in batch:
        for layer in example.coreference:
            scheme = labels.schemes.index(layer.scheme)
            detected = detections.best(extent, scheme)
            groups.append((scheme, _entities(layer, extent.start, detected, parse, batch.lexemes)))
    sizes = [len(entities) for _, entities in groups]
    if not sum(sizes):
        return {}
    phrases = Phrases.with_heads((span for _, entities in groups for span in entities), parse, batch.lexemes)
    entity = np.array([entity for _, entities in groups for entity in entities.values()])
    group = np.repeat(np.arange(len(groups)), sizes)
    schemes = np.repeat([scheme for scheme, _ in groups], sizes)
    labelled = entity != _UNLABELLED

    mentions = heads.mention_vectors(encoding.vectors, phrases.features(parse, batch.lexemes))
    queries, keys = heads.coarse_vectors(mentions)
    describer = PairDescriber(phrases, parse, batch.lexemes)
    candidates = grouped_candidates(describer, queries, keys, sizes)

    # Each gold entity of each group gets a number of its own, and so does every other mention.
    own = -1 - np.arange(len(entity))
    cluster = np.where(entity >= 0, entity * len(groups) + group, own)
    coarse = coarse_loss(heads, queries, keys, np.where(labelled, group, own), cluster)

    usable = (candidates != NO_CANDIDATE) & labelled[candidates] & labelled[:, None]
    features = describer.features(np.nonzero(usable)[0], candidates[usable]).rows()
    candidates = np.where(usable, candidates, NO_CANDIDATE)
    fine = antecedent_scores(heads, encoding, mentions, phrases.heads, candidates, features, schemes)
    right = np.column_stack([_is_first(cluster), (cluster[candidates] == cluster[:, None]) & usable])
    # A mention whose antecedents were all pruned has nothing to teach the fine scores.
    teaches = np.flatnonzero(labelled & right.any(axis=1))
    return {
        "coarse": heads.take(coarse, np.flatnonzero(labelled)).mean(),
        "link": marginal_loss(heads.take(fine, teaches), heads.tensor(right[teaches])).mean(),
    }


def grouped_candidates(
    describer: PairDescriber, queries: torch.Tensor, keys: torch.Tensor, sizes: Sequence[int]
) -> Ints:
    """For mentions that come in groups of these sizes, their candidate antecedents within each."""
    query_values, key_values = torch.stack([queries, keys]).detach().cpu().numpy()
    candidates = np.full((len(queries), CANDIDATES), NO_CANDIDATE)
    for start, end in consecutive_spans(sizes):
        if end - start > 1:
            candidates[start:end] = describer.candidates(query_values, key_values, Span(start, end))
    return candidates


def antecedent_scores(
    heads: TrainableHeads,
    encoding: Encoding,
    mentions: torch.Tensor,
    head_words: Ints,
    candidates: Ints,
    feature_rows: Ints,
    schemes: Ints,
) -> torch.Tensor:
    """(mentions, 1 + candidates), with "new entity" first. `feature_rows` has a row for each candidate."""
    usable = candidates != NO_CANDIDATE
    later, earlier, mask = np.nonzero(usable)[0], candidates[usable], heads.tensor(usable)
    attention = heads.pair_attention(encoding.attention, head_words[later], head_words[earlier])
    by_scheme = heads.score_links(heads.link_terms(mentions), later, earlier, feature_rows, attention)
    pair_scores = _column(heads, by_scheme, schemes[later])
    links = pair_scores.new_zeros(usable.shape).masked_scatter(mask, pair_scores)
    return _with_new(_column(heads, heads.new_scores(mentions), schemes), links, mask)


def coarse_loss(
    heads: TrainableHeads, queries: torch.Tensor, keys: torch.Tensor, group: Ints, cluster: Ints
) -> torch.Tensor:
    """Per mention, over all the earlier ones of its group. "No antecedent" has a score of 0."""
    earlier, corefers = ((each[:, None] == each).tril(-1) for each in map(heads.tensor, (group, cluster)))
    right = torch.column_stack([heads.tensor(_is_first(cluster)), corefers])
    return marginal_loss(_with_new(queries.new_zeros(len(queries)), queries @ keys.T, earlier), right)


def _is_first(cluster: Ints) -> Bools:
    return np.isin(np.arange(len(cluster)), np.unique(cluster, return_index=True)[1])


def _entities(
    layer: Coreference, offset: int, detected: list[Span], parse: Parse, lexemes: Lexemes
) -> dict[Span, int]:
    """The gold and the detected mentions in text order, each with its entity."""
    gold = {span: entity for entity, chain in enumerate(layer.chains) for span in shifted(chain, offset)}
    if layer.exhaustive:
        entities = dict.fromkeys(detected, _FALSE_MENTION) | gold
    else:
        heads = Phrases.with_heads([*gold, *detected], parse, lexemes).heads.tolist()
        by_head = dict(zip(reversed(heads[len(gold) :]), reversed(detected), strict=True))
        entities = dict.fromkeys(detected, _UNLABELLED)
        for (span, entity), head in zip(gold.items(), heads, strict=False):
            entities[span if span in entities else by_head.get(head, span)] = entity
    return {span: entities[span] for span in sorted(entities, key=text_order)}


def _column(heads: TrainableHeads, scores: torch.Tensor, columns: Ints) -> torch.Tensor:
    return scores.gather(1, heads.tensor(columns[:, None]))[:, 0]


def _with_new(new: torch.Tensor, links: torch.Tensor, usable: torch.Tensor) -> torch.Tensor:
    return torch.cat([new[:, None], links.masked_fill(~usable, -torch.inf)], dim=1)
