"""The starting model's reading of facts, as labels that keep those heads sound while the encoder changes."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from relatum._analysis.analysis import Analysis
from relatum._analysis.fact_scores import FactScores
from relatum._core.document import Span
from relatum._facts.candidates import arguments, pairs
from relatum._network.labels import STATUSES, Role
from relatum._training.examples import Claim, Example, FactPair, Frame

_MOST_MENTIONS_BETWEEN = 4


def with_facts(example: Example, analysis: Analysis) -> Example:
    if (scores := analysis.fact_scores) is None:
        return example
    fact_pairs = tuple(_fact_pairs(analysis, scores))
    triggers = {claim.trigger for pair in fact_pairs for claim in pair.claims if claim.trigger is not None}
    frames = tuple(_frames(analysis, scores, triggers))
    return replace(example, fact_pairs=fact_pairs, frames=frames, events_labelled=True)


def _fact_pairs(analysis: Analysis, scores: FactScores) -> Iterator[FactPair]:
    phrases, labels = analysis.mentions.phrases, analysis.labels
    found = list(pairs(analysis, arguments(analysis, range(len(phrases))), _MOST_MENTIONS_BETWEEN))
    firsts, seconds, _ = np.array(found, dtype=int).reshape(-1, 3).T
    word_pairs = scores.pairs(phrases.heads[firsts], phrases.heads[seconds])
    rows, classes = np.nonzero(scores.predicates(word_pairs) > 0)
    stated = word_pairs.select(rows)
    statuses, triggers = scores.statuses(stated, classes).argmax(axis=1), scores.triggers(stated, classes)
    claims: list[list[Claim]] = [[] for _ in found]
    for row, column, status, trigger in zip(rows, classes, statuses, triggers.tolist(), strict=True):
        claims[row].append(
            Claim(frozenset([labels.predicate_classes[column]]), frozenset([STATUSES[status]]), trigger)
        )
    settled = frozenset(labels.predicates)
    for (first, second, _), own in zip(found, claims, strict=True):
        yield FactPair(phrases.span(first), phrases.span(second), tuple(own), settled)


def _frames(analysis: Analysis, scores: FactScores, triggers: set[int]) -> Iterator[Frame]:
    probabilities, statuses = scores.events()
    events = set(np.flatnonzero(probabilities > 0.5).tolist())
    words = sorted(events | triggers)
    for word, table in zip(words, scores.roles(np.array(words, dtype=int)), strict=True):
        roles = enumerate(table.argmax(axis=1).tolist(), start=analysis.parse.sentence_around(word).start)
        found = tuple((Span(head, head + 1), Role(role)) for head, role in roles if role != Role.NONE)
        status = [STATUSES[statuses[word].argmax()]] if word in events else STATUSES
        yield Frame(word, word in events, found, frozenset(Role), frozenset(status))
