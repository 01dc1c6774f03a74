"""The facts of a user's predicates that no verb states outright, but whose pair matches the description."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from itertools import groupby

import numpy as np
from scipy.special import expit

from relatum._core.arrays import Bools
from relatum._core.corpus import ROOT
from relatum._facts.built_in import STATUSES
from relatum._facts.candidates import pairs
from relatum._facts.events import event_status
from relatum._facts.matchers import Matcher, Matchers
from relatum._facts.matching.contexts import ContextReader, phrase_of
from relatum._facts.propositions import Proposition
from relatum._facts.referents import Referents
from relatum._facts.statuses import EVIDENT, evident_status

_MOST_BETWEEN = 12
"""Mentions between the two of a pair."""
_FARTHEST = 5
"""Arcs between them."""
_MOST_PER_PAIR = 3
_LEAST_MATCH = 0.02
_LEAST_KIND_SHARE = 0.2
_LEAST_EVENT = 0.5
_HELPERS = frozenset({"aux", "aux:pass", "cop"})


class Fitting:
    """For each mention, the matchers of which it may be the subject, and the object."""

    def __init__(self, referents: Referents, matchers: Sequence[Matcher]) -> None:
        self._referents, self._matchers = referents, matchers
        self.subjects = self._of(each.subject_kinds for each in matchers)
        self.objects = self._of(each.object_kinds for each in matchers)

    def fits(self, subject: int, other: int) -> Bools:
        return self.subjects[subject] & self.objects[other]

    def suits(self, one: int, other: int) -> bool:
        """Whether any matcher fits them, in either order."""
        return bool((self.fits(one, other) | self.fits(other, one)).any())

    def oriented(self, column: int, one: int, other: int) -> tuple[int, int] | None:
        """The subject and the object, if they fit."""
        orders = [(one, other), (other, one)] if self._matchers[column].symmetric else [(one, other)]
        return next((ends for ends in orders if self.fits(*ends)[column]), None)

    def _of(self, wanted: Iterable[Sequence[str]]) -> dict[int, Bools]:
        referents, names = self._referents, list(dict.fromkeys(self._referents.analysis.labels.entity_kinds))
        table = np.array([[name in kinds if kinds else name != "time" for name in names] for kinds in wanted])

        def likely(mention: int) -> list[bool]:
            shares = referents.kinds(mention)
            return [shares[name] >= _LEAST_KIND_SHARE or name == referents.kind(mention) for name in names]

        return {mention: np.asarray(table[:, likely(mention)].any(axis=1)) for mention in referents.entity_of}


def matched_propositions(
    referents: Referents, matchers: Matchers, fitting: Fitting, least: float
) -> Iterator[Proposition]:
    reader, least = ContextReader(referents), max(least, _LEAST_MATCH)
    for sentence in candidates(referents, fitting.suits):
        ends = [(reader.end(one), reader.end(other)) for one, other in sentence]
        for block, matched in matchers.match(reader, ends):
            mentions = sentence[block]
            fits = [[fitting.fits(*pair[::way]) for pair in mentions] for way in (1, -1)]
            log_odds = np.where(fits, matchers.log_odds(matched), -np.inf)
            probabilities, ways = expit(log_odds.max(axis=0)), log_odds.argmax(axis=0)
            for row in np.flatnonzero(probabilities.max(axis=1) >= least).tolist():
                likeliest = np.argsort(-probabilities[row], kind="stable")[:_MOST_PER_PAIR]
                for column in likeliest[probabilities[row, likeliest] >= least].tolist():
                    way, probability = ways.item(row, column), probabilities.item(row, column)
                    subject, other = mentions[row][:: -1 if way else 1]
                    trigger = _trigger(referents, matched.wordings(way, row, column), subject, other)
                    found = Proposition(subject, "", other, "user", probability, trigger=trigger)
                    yield matchers.each[column].stating(_with_status(referents, found))


def uncontested(
    referents: Referents, matched: Iterable[Proposition], settled: Iterable[Proposition]
) -> Iterator[Proposition]:
    """A word states one predicate of one pair of phrases, and a sentence states a predicate one way."""
    readings: dict[Hashable, object] = {}

    def claims(each: Proposition) -> dict[Hashable, object]:
        entities = tuple(referents.entity_of[end] for end in each.ends)
        phrases = [phrase_of(referents.tree, referents.heads[end]) for end in each.ends]
        sentence = referents.sentence_of(each.subject)
        return {
            (sentence, each.predicate, frozenset(entities)): each,
            (sentence, each.trigger, frozenset(entities)): each,
            (sentence, each.trigger, each.predicate): sorted(phrases) if each.symmetric else phrases,
        }

    for each in settled:
        readings |= claims(each)
    for each in sorted(matched, key=lambda proposition: -proposition.probability):
        own = claims(each)
        if all(readings.get(key, reading) == reading for key, reading in own.items()):
            readings |= own
            yield each


def candidates(referents: Referents, suits: Callable[[int, int], bool]) -> Iterator[list[tuple[int, int]]]:
    """Each sentence's pairs of mentions that are near enough in the parse, and about someone."""
    entity_of, heads = referents.entity_of, referents.heads
    found = (
        (one, other)
        for one, other, _ in pairs(referents.analysis, referents.usable, _MOST_BETWEEN)
        if entity_of[one] != entity_of[other]
        and any(map(referents.is_named_or_recurring, (one, other)))
        and suits(one, other)
        and referents.tree.distance(heads[one], heads[other]) <= _FARTHEST
    )
    return (list(own) for _, own in groupby(found, key=lambda pair: referents.sentence_of(pair[0])))


def _trigger(referents: Referents, wordings: Iterable[int], *ends: int) -> int | None:
    """The first content word that is no end and no name, and that lies in the phrase that joins the ends."""
    tree, heads = referents.tree, [referents.heads[end] for end in ends]
    one, other = ([head, *tree.ancestors(head)] for head in heads)
    is_list = phrase_of(tree, heads[0]) == phrase_of(tree, heads[1])
    above = [] if is_list else [word for word in one if word in other][1:]
    for word in wordings:
        is_content = (
            tree.tags[word].startswith(("NN", "VB", "JJ", "RB")) and tree.dependencies[word] not in _HELPERS
        )
        is_name = (mention := referents.mention_at(word)) is not None and referents.forms[mention] == "name"
        if is_content and not is_name and word not in (*heads, *above):
            return word
    return None


def _with_status(referents: Referents, match: Proposition) -> Proposition:
    """That of the verb that states it, or else that which the nearest built-in predicate would have."""
    tree, scores, events, word = referents.tree, referents.scores, referents.events, match.trigger
    if word is not None and tree.dependencies[word] in ("obj", "obl", "nsubj:pass"):  # "will pay a FINE"
        word = tree.governors[word]
    if (
        word is not None
        and word != ROOT
        and tree.is_verb(word)
        and events.probabilities[word] >= _LEAST_EVENT
    ):
        status, sureness = event_status(tree, word, events.statuses[word])
    elif word is not None and word != ROOT and (evident := evident_status(tree, word)):
        status, sureness = evident, EVIDENT
    else:
        pair = scores.pairs(*np.sort([[referents.heads[end]] for end in match.ends], axis=0))
        (shares,) = scores.statuses(pair, scores.predicates(pair).argmax(axis=1))
        status, sureness = STATUSES[shares.argmax()], float(shares.max())
    return match._replace(status=status, probability=match.probability * sureness)
