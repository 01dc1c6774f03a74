"""Which earlier mentions to consider as antecedents, and what the words say about each pair."""

import numpy as np

from relatum._analysis.phrases import Phrases
from relatum._analysis.syntax import Parse
from relatum._core.arrays import Bools, Floats, Ints
from relatum._core.document import Span
from relatum._network.features import Overlap, PairFeatures, bucket
from relatum._text.agreement import GenderCue, Pronoun
from relatum._text.lexemes import ACRONYM_BASE, MAX_ACRONYM_LETTERS, Lexemes

CANDIDATES = 50
NO_CANDIDATE = -1
HORIZON = 1000
"""In words. From further back only a like name or the same term is an antecedent."""

_NEAREST_SHARE = 0.4
_POOL = 512
"""How far back, in mentions, the bilinear score looks."""
_MATCHES = 3
_BLOCK = 256
_CONTENT_WORDS = 6


class PairDescriber:
    """Compares mentions, which must be in text order."""

    def __init__(self, phrases: Phrases, parse: Parse, lexemes: Lexemes) -> None:
        self._phrases = phrases
        keys_before = np.concatenate([[0], lexemes.keys.cumsum()])
        self._texts = keys_before[phrases.ends] - keys_before[phrases.starts]
        self._head_keys = lexemes.keys[phrases.heads]
        self._proper = parse.proper[phrases.heads]
        # The head of "Ana Ruiz" is its first word, so "Ruiz" needs a match of its own.
        others = np.append(np.flatnonzero(~parse.proper), len(parse.proper))
        name_ends = np.minimum(others[np.searchsorted(others, phrases.heads)], phrases.ends)
        last_names = np.where(self._proper, lexemes.keys[name_ends - 1], -1 - np.arange(len(phrases)))
        self._matches = np.hstack(
            [_earlier_equals(keys) for keys in (self._texts, self._head_keys, last_names)]
        )
        self._pronouns = phrases.pronouns(lexemes)
        self._cues = phrases.gender_cues(parse, lexemes)
        self._sentences = parse.sentence_of[phrases.starts]
        self._governors = parse.governors[phrases.heads]
        self._quotes_before = lexemes.quotes.cumsum()[phrases.heads]

        self._content = _first_nonzero(lexemes.content_keys, phrases, _CONTENT_WORDS)
        # "Apoptosis" and "the mutant mice" keep their meaning through a text. "The house" does not.
        opening = lexemes.content_keys[phrases.starts] != 0
        self._is_term = (self._cues == GenderCue.NONE) & (opening | (self._content[:, 1] != 0))
        # Few pairs share a word, and a bit per word rules most of the others out at once.
        self._signatures = np.bitwise_or.reduce((self._content != 0) << (self._content % 63), axis=1)

        # One letter more than an acronym can have keeps a longer name from matching any.
        initials = _first_nonzero(lexemes.initials, phrases, MAX_ACRONYM_LETTERS + 1)
        self._initials = initials @ ACRONYM_BASE ** np.arange(MAX_ACRONYM_LETTERS + 1)
        self._acronyms = lexemes.acronyms[phrases.heads]

    def candidates(self, queries: Floats, keys: Floats, among: Span, count: int = CANDIDATES) -> Ints:
        """For each mention `among` these, `count` earlier ones, nearest first, padded with NO_CANDIDATE.

        The nearest mentions and the latest with the same words, head or last name come first in the choice.
        The bilinear score `queries[i] @ keys[j]` fills the remaining places.
        """
        starts = self._phrases.starts[among.start : among.end]
        if 0 < len(starts) <= count and starts[-1] - starts[0] <= HORIZON:  # there is room for all
            earlier = np.arange(among.start, among.end)[:, None] - np.arange(1, count + 1)
            return np.where(earlier >= among.start, earlier, NO_CANDIDATE)
        chosen = np.full((among.end - among.start, count), NO_CANDIDATE)
        for start in range(among.start, among.end, _BLOCK):
            block = np.arange(start, min(start + _BLOCK, among.end))
            matches = np.where(self._matches[block] >= among.start, self._matches[block], block[:, None])
            pool = np.union1d(np.arange(max(among.start, start - _POOL), block[-1] + 1), matches)
            distance = block[:, None] - pool
            priority = np.where(distance <= _POOL, queries[block] @ keys[pool].T, -np.inf)
            np.put_along_axis(priority, np.searchsorted(pool, matches), np.inf, axis=1)
            priority[distance <= _NEAREST_SHARE * count] = np.inf
            priority[(distance <= 0) | self._out_of_reach(block, pool)] = -np.inf
            places = min(count, len(pool))
            best = np.argpartition(-priority, places - 1, axis=1)[:, :places]
            usable = np.take_along_axis(priority, best, axis=1) > -np.inf
            chosen[block - among.start, :places] = -np.sort(
                -np.where(usable, pool[best], NO_CANDIDATE), axis=1
            )
        return chosen

    def features(self, later: Ints, earlier: Ints) -> PairFeatures:
        """Describe pairs of mention indices, given as two flat arrays."""
        phrases = self._phrases
        return PairFeatures(
            mention_distance=bucket(later - earlier),
            word_distance=bucket(abs(phrases.heads[later] - phrases.heads[earlier]) // 2),
            sentence_distance=bucket(self._sentences[later] - self._sentences[earlier]),
            same_text=1 * (self._texts[later] == self._texts[earlier]),
            same_head=1 * (self._head_keys[later] == self._head_keys[earlier]),
            overlap=self._overlap(later, earlier),
            acronym=1 * (self._abbreviates(later, earlier) | self._abbreviates(earlier, later)),
            nested=1 * (phrases.ends[later] <= phrases.ends[earlier]),
            attachment=self._attachment(later, earlier),
            quotes_between=np.minimum(abs(self._quotes_before[later] - self._quotes_before[earlier]), 3),
            pronouns=self._pronouns[later] * len(Pronoun) + self._pronouns[earlier],
            gender_cues=self._cues[later] * len(GenderCue) + self._cues[earlier],
        )

    def _attachment(self, later: Ints, earlier: Ints) -> Ints:
        """1 if the earlier governs the later, 2 if the reverse, and 3 if one word governs both."""
        heads, ours, theirs = self._phrases.heads, self._governors[later], self._governors[earlier]
        siblings = (ours == theirs) & (ours >= 0)
        return np.where(ours == heads[earlier], 1, np.where(theirs == heads[later], 2, 3 * siblings))

    def _out_of_reach(self, later: Ints, earlier: Ints) -> Bools:
        """(later, earlier)."""
        far: Bools = self._phrases.starts[later, None] - self._phrases.starts[earlier] > HORIZON
        if not far.any():
            return far
        rows, columns = np.nonzero(far & self._proper[later, None] & self._proper[earlier])
        ours, theirs = later[rows], earlier[columns]
        abbreviated = self._abbreviates(ours, theirs) | self._abbreviates(theirs, ours)
        far[rows, columns] = (self._overlap(ours, theirs) <= Overlap.SOME) & ~abbreviated
        far[self._is_term[later, None] & (self._texts[later, None] == self._texts[earlier])] = False
        return far

    def _abbreviates(self, short: Ints, full: Ints) -> Bools:
        abbreviates: Bools = (self._acronyms[short] != 0) & (self._acronyms[short] == self._initials[full])
        return abbreviates

    def _overlap(self, later: Ints, earlier: Ints) -> Ints:
        overlap = np.full(len(later), Overlap.NONE.value)
        possible = np.flatnonzero(self._signatures[later] & self._signatures[earlier])
        if not len(possible):
            return overlap
        ours, theirs = self._content[later[possible]], self._content[earlier[possible]]
        equal = (ours[:, :, None] == theirs[:, None, :]) & (ours != 0)[:, :, None]
        fewer = (equal.any(axis=2) | (ours == 0)).all(axis=1)
        more = (equal.any(axis=1) | (theirs == 0)).all(axis=1)
        overlap[possible] = np.select(
            [fewer & more, fewer, more, equal.any(axis=(1, 2))],
            [Overlap.SAME, Overlap.FEWER, Overlap.MORE, Overlap.SOME],
        )
        return overlap


def _first_nonzero(values: Ints, phrases: Phrases, count: int) -> Ints:
    """(phrases, count): the first values of each phrase's words that are not zero, padded with zeros."""
    words = np.append(np.flatnonzero(values), [len(values)] * count)
    chosen = words[np.searchsorted(words, phrases.starts)[:, None] + np.arange(count)]
    return np.asarray(np.append(values, 0)[chosen] * (chosen < phrases.ends[:, None]))


def _earlier_equals(values: Ints) -> Ints:
    """(values, _MATCHES) indices of the latest earlier equal values, padded with NO_CANDIDATE."""
    order = np.argsort(values, kind="stable")
    equals = np.full((len(values), _MATCHES), NO_CANDIDATE)
    for back in range(1, _MATCHES + 1):
        later, earlier = order[back:], order[:-back]
        equals[later, back - 1] = np.where(values[later] == values[earlier], earlier, NO_CANDIDATE)
    return equals
