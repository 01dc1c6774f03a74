"""Built-in predicates: the network proposes some for each pair of mentions, and MedLDA decides on each."""

from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, partial
from itertools import islice
from math import log
from typing import NamedTuple, get_args

import numpy as np
from scipy.special import log_expit, softmax

from relatum._core.arrays import Bools, Floats
from relatum._core.document import Status
from relatum._core.predicates import BUILT_IN, fits
from relatum._facts.bags import Bags
from relatum._facts.candidates import Pair, pairs
from relatum._facts.departures import Departures
from relatum._facts.features import count_features, describe_structure, family_of, pair_vectors
from relatum._facts.medlda import MedLda
from relatum._facts.propositions import Proposition
from relatum._facts.referents import ACTORS, Referents
from relatum._facts.second_opinion import with_second_opinion
from relatum._facts.statuses import EVIDENT, clause_of, evident_status, is_beginning
from relatum._network.labels import Directed

STATUSES: tuple[Status, ...] = get_args(Status)

_BLOCK = 2048
_MOST_BETWEEN = 12
"""Mentions between the two of a pair. Across sentences, only those that could be an end count."""
_FAR = 6
_LEAST_LOG_ODDS = -3.0
_FAMILIES = frozenset({"PATH", "ML12", "#MB", "#WB", "M1InM2", "M2InM1"})
"""Those of the thesis that hardly depend on the words, which the encoder has already weighed."""


class Proposal(NamedTuple):
    pair: Pair
    label: Directed
    log_odds: float
    """The network's."""
    is_favourite: bool
    """Whether the network likes no other predicate better for this pair."""
    statuses: Floats
    trigger: int


@dataclass(frozen=True)
class PredicateModel:
    """A proposal is a small document, whose classes are "not stated" and "stated"."""

    topics: MedLda
    features: tuple[str, ...]

    def propositions(self, referents: Referents) -> Iterator[Proposition]:
        departures = Departures(referents)
        for block in proposals(referents):
            counts = count_features(describe_proposals(referents, block), self._vocabulary)
            scores = self.topics.scores(Bags(counts, proposal_vectors([each.log_odds for each in block])))
            decided = zip(block, softmax(scores, axis=1)[:, 1].tolist(), _lags(referents, block), strict=True)
            stated = [_stated(referents, departures, *each) for each in decided]
            yield from with_second_opinion(referents, stated)

    @cached_property
    def _vocabulary(self) -> dict[str, int]:
        return {feature: index for index, feature in enumerate(self.features)}


def candidate_pairs(referents: Referents) -> Iterator[Pair]:
    """Mentions of two entities, in one sentence or in neighbouring ones, roughly in text order."""
    analysis, entity_of = referents.analysis, referents.entity_of
    in_rows = _in_rows(referents)
    by_sentence: defaultdict[int, list[int]] = defaultdict(list)
    for mention in sorted(referents.usable, key=referents.heads.__getitem__):
        by_sentence[referents.sentence_of(mention)].append(mention)
    for sentence, mentions in by_sentence.items():
        earlier = [each for each in by_sentence.get(sentence - 1, ()) if not in_rows[each]]
        yield from _across(referents, earlier, [each for each in mentions if not in_rows[each]])
        possible = [each for each in mentions if referents.kind(each) != "time"]
        for pair in pairs(analysis, possible, _MOST_BETWEEN):
            if entity_of[pair.first] != entity_of[pair.second]:
                yield pair


def proposals(referents: Referents) -> Iterator[list[Proposal]]:
    """The predicates that the network does not rule out, for a block of pairs at a time."""
    scores, classes = referents.scores, referents.analysis.labels.predicate_classes
    kinds = {mention: referents.possible_kinds(mention) for mention in referents.usable}
    allowed = _allowed_by_kinds(classes)
    candidates = (
        pair for pair in candidate_pairs(referents) if allowed(kinds[pair.first], kinds[pair.second]).any()
    )
    while block := list(islice(candidates, _BLOCK)):
        firsts, seconds = referents.analysis.mentions.phrases.heads[np.array(block).T[:2]]
        vectors = scores.pairs(firsts, seconds)
        fitting = np.array([allowed(kinds[pair.first], kinds[pair.second]) for pair in block])
        log_odds = np.where(fitting, scores.predicates(vectors), -np.inf)
        rows, columns = np.nonzero(log_odds >= _LEAST_LOG_ODDS)
        if len(rows):
            chosen, favourites = vectors.select(rows), log_odds.argmax(axis=1).tolist()
            details = zip(
                scores.statuses(chosen, columns), scores.triggers(chosen, columns).tolist(), strict=True
            )
            made = [
                Proposal(
                    block[row], classes[column], log_odds.item(row, column), favourites[row] == column, *rest
                )
                for row, column, rest in zip(rows.tolist(), columns.tolist(), details, strict=True)
            ]
            yield list(_not_borrowed(referents, made))


def _not_borrowed(referents: Referents, block: Sequence[Proposal]) -> Iterator[Proposal]:
    """What a sentence says of one end is not also said of the next sentence's, without a word of its own."""
    stated = {
        (each.label.label, role, end)
        for each in block
        if each.log_odds > 0 and not _is_across(referents, each.pair)
        for role, end in enumerate(ends_of(each))
    }
    for each in block:
        ends, sentence = ends_of(each), referents.tree.sentence_around(each.trigger)
        is_borrowed = _is_across(referents, each.pair) and any(
            (each.label.label, role, ends[role]) in stated
            and (head == each.trigger or not sentence.start <= head < sentence.end)
            for role, head in enumerate(referents.heads[end] for end in reversed(ends))
        )
        if not is_borrowed:
            yield each


def describe_proposals(referents: Referents, block: Sequence[Proposal]) -> Iterator[list[str]]:
    for proposal in block:
        features = describe_structure(referents.analysis, proposal.pair)
        name, kinds = proposal.label.label, " ".join(map(referents.kind, ends_of(proposal)))
        yield [
            f"PREDICATE={name}",
            f"TYPES={name} {kinds}",
            f"FAVOURITE={proposal.is_favourite}",
            f"ACROSS={_is_across(referents, proposal.pair)}",
            *(feature for feature in features if family_of(feature) in _FAMILIES),
        ]


def proposal_vectors(log_odds: Sequence[float]) -> Floats:
    """The network's evidence, for the Gaussian family."""
    return pair_vectors(log_expit(np.outer(log_odds, [-1, 1])))


def _stated(
    referents: Referents,
    departures: Departures,
    proposal: Proposal,
    probability: float,
    lags: dict[str, float],
) -> Proposition:
    """With the likeliest status. `probability` is that the predicate is stated with any."""
    (subject, other), predicate = ends_of(proposal), BUILT_IN[proposal.label.label]
    departed = departures.status(subject, predicate.name, other, proposal.trigger)
    evident = departed or evident_status(referents.tree, proposal.trigger, predicate.name)
    shares = dict(zip(STATUSES, proposal.statuses.tolist(), strict=True))
    clause = clause_of(referents.tree, proposal.trigger)  # "was ELECTED mayor"
    if clause is not None and is_beginning(referents.tree, clause):
        # Who "joined Acme from Orbell" has left only the second.
        is_left = referents.tree.preposition(referents.heads[other]) == "from"
        held = shares["asserted"] + shares["former"]
        shares |= {"asserted": held * (not is_left), "former": held * is_left}
    status = evident or max(shares, key=shares.__getitem__)
    fit = sum(referents.kinds(subject).get(kind, 0) for kind in predicate.subject_types) * sum(
        referents.kinds(other).get(kind, 0) for kind in predicate.object_types
    )
    signals = {
        predicate.name: 1.0,
        "types": log(fit),
        "across": float(_is_across(referents, proposal.pair)),
        "hedged": float(status != "asserted"),
        **_syntactic_signals(referents, proposal.pair),
        **lags,
    }
    probability *= max(shares[status], EVIDENT if evident else 0)
    return Proposition(
        subject,
        predicate.name,
        other,
        "built-in",
        probability,
        status,
        proposal.trigger,
        signals=signals,
    )


def _lags(referents: Referents, block: Sequence[Proposal]) -> Iterator[dict[str, float]]:
    """How far each proposal's log odds lie behind the best of its rivals, and of those that say the same.

    The network scores each alone, but one word seldom states a fact of two unrelated subjects, whereas the
    members of a list share their facts.
    """

    def groups(proposal: Proposal) -> dict[str, Hashable]:
        name, (subject, other) = proposal.label.label, ends_of(proposal)
        lists = tuple(referents.tree.first_conjunct(referents.heads[end]) for end in (subject, other))
        entities = referents.entity_of[subject], referents.entity_of[other]
        return {
            "behind another predicate": proposal.pair,
            "behind another subject": (name, proposal.trigger, other),
            "behind another object": (name, proposal.trigger, subject),
            "behind its list": (name, lists),
            "behind its entities": (name, entities, referents.sentence_of(subject)),
        }

    memberships = list(map(groups, block))
    ranked = sorted(zip(block, memberships, strict=True), key=lambda each: each[0].log_odds)
    best = {group: proposal.log_odds for proposal, own in ranked for group in own.items()}
    for proposal, own in zip(block, memberships, strict=True):
        yield {group[0]: min(best[group] - proposal.log_odds, _FAR) for group in own.items()}


def _syntactic_signals(referents: Referents, pair: Pair) -> dict[str, float]:
    """A modifier, such as "Polish" in "its Polish arm", seldom bears on more than its own noun."""
    if _is_across(referents, pair):
        return {}
    tree, heads = referents.tree, [referents.heads[mention] for mention in pair[:2]]
    distance = tree.distance(*heads)
    is_modifier = any(tree.dependencies[head] in ("amod", "compound") for head in heads)
    return {"distance": min(distance, _FAR) - 2.0, "stray modifier": float(is_modifier and distance > 1)}


def ends_of(proposal: Proposal) -> tuple[int, int]:
    first, second, _ = proposal.pair
    return (second, first) if proposal.label.reversed else (first, second)


def _is_across(referents: Referents, pair: Pair) -> bool:
    return referents.sentence_of(pair.first) != referents.sentence_of(pair.second)


def _across(referents: Referents, earlier: Sequence[int], later: Sequence[int]) -> Iterator[Pair]:
    """Named entities that only one of the two sentences mentions. Coreference carries any other fact."""
    shared = set(map(referents.entity_of.get, earlier)) & set(map(referents.entity_of.get, later))
    firsts, seconds = (
        [
            mention
            for mention in mentions
            if referents.is_named(mention)
            and referents.kind(mention) in ACTORS
            and referents.entity_of[mention] not in shared
        ]
        for mentions in (earlier, later)
    )
    for back, first in enumerate(firsts[: -_MOST_BETWEEN - 1 : -1]):
        for forth, second in enumerate(seconds[: _MOST_BETWEEN - back]):
            yield Pair(first, second, back + forth)


def _in_rows(referents: Referents) -> list[bool]:
    """Per mention. Each cell of a table is a sentence, but does not carry on from the one before."""
    words = referents.analysis.words
    in_rows = np.zeros(len(words), dtype=bool)
    for block in words.blocks:
        if block.kind == "row":
            in_rows[slice(*words.covering(block.span))] = True
    return list(in_rows[referents.heads])


@cache
def _allowed_by_kinds(classes: tuple[Directed, ...]) -> Callable[[frozenset[str], frozenset[str]], Bools]:
    return cache(partial(_allowed, classes))


def _allowed(classes: Sequence[Directed], firsts: Collection[str], seconds: Collection[str]) -> Bools:
    def allows(name: str, subjects: Collection[str], objects: Collection[str]) -> bool:
        return any(fits(BUILT_IN[name], subject, other) for subject in subjects for other in objects)

    return np.array(
        [
            allows(name, *((seconds, firsts) if is_reversed else (firsts, seconds)))
            for name, is_reversed in classes
        ]
    )
