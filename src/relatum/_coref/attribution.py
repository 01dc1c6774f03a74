"""Who says each speech: a linear ranker over the entities nearby, from left to right.

    P(speaker = e | earlier speakers) ∝ exp w · f(speech, e)

The features come from the parse and the entities, and none from the encoder's vectors, so one set of weights
serves every model. `recipes/speakers.py` fits them.
"""

import json
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from importlib.resources import files
from math import log1p
from typing import NamedTuple

from relatum._analysis.analysis import Analysis
from relatum._analysis.names import mention_kinds
from relatum._analysis.quotations import paragraph_numbers
from relatum._core.arrays import Ints
from relatum._coref.fhmm.search import normalise
from relatum._coref.linear import Weights
from relatum._coref.speeches import Speech

WEIGHTS_FILE = "speakers.json"
UNKNOWN_SPEAKER = -1

_WORDS_BEFORE, _WORDS_AFTER = 300, 60
_RECENT_SPEECHES = 8
_NEAR = 60
"""The most words of narration within one conversation."""
_SUBJECTS = ("nsubj", "nsubj:pass")


class SpeakerCandidate(NamedTuple):
    mention: int | None
    """The mention that says best who it is."""
    features: dict[str, float]


class Attribution(NamedTuple):
    """The speaker and the addressee are mentions."""

    speech: Speech
    speaker: int | None
    addressee: int | None
    probability: float


@cache
def shipped_weights() -> Weights:
    weights: Weights = json.loads(files(__package__).joinpath(WEIGHTS_FILE).read_text(encoding="utf-8"))
    return weights


class Dialogue:
    """The speeches of a text whose mentions have their `labels`."""

    def __init__(self, analysis: Analysis, speeches: Sequence[Speech], labels: Ints) -> None:
        self._analysis, self.speeches, mentions = analysis, speeches, analysis.mentions
        self._labels: list[int] = labels.tolist()
        self._heads: list[int] = mentions.phrases.heads.tolist()
        self._paragraphs, self._kinds = paragraph_numbers(analysis.words), mention_kinds(analysis).tolist()
        self._dependencies: list[str] = analysis.parse.dependencies[self._heads].tolist()
        self._named = set(labels[mentions.is_name].tolist())
        quoted = {word for speech in speeches for each in speech.quotations for word in range(*each.words)}
        self.narrated = sorted(
            (head, mention)
            for mention, head in enumerate(self._heads)
            if head not in quoted and self._kinds[mention] == "person"
        )
        self._vocatives = [list(filter(self._is_vocative, speech.quoted)) for speech in speeches]
        self.chosen: list[tuple[int | None, float]] = []
        """The speaker's mention and its probability, for each speech so far."""

    def attribute(self, weights: Weights) -> list[Attribution]:
        for index in range(len(self.speeches)):
            self.choose(self.candidates(index), weights)
        return [
            Attribution(speech, speaker, self._addressee(index), probability)
            for index, (speech, (speaker, probability)) in enumerate(
                zip(self.speeches, self.chosen, strict=True)
            )
        ]

    def choose(self, candidates: dict[int, SpeakerCandidate], weights: Weights) -> None:
        scores = [
            sum([weights.get(name, 0.0) * value for name, value in features.items()])
            for _, features in candidates.values()
        ]
        options = zip(candidates.values(), normalise(scores)[1], strict=True)
        best, probability = max(options, key=lambda option: option[1])
        self.chosen.append((best.mention, probability))

    def candidates(self, index: int) -> dict[int, SpeakerCandidate]:
        """By label, for the next speech. Each has the mention of its first cue."""
        found: dict[int, SpeakerCandidate] = {}
        cues = (*self._tag_cues(index), *self._narration_cues(index), *self._turn_cues(index))
        for mention, name, value in cues:
            found.setdefault(self._labels[mention], SpeakerCandidate(mention, {})).features[name] = value
        speech = self.speeches[index]
        for mention in speech.quoted:
            if (label := self._labels[mention]) in found and self._analysis.mentions.is_name[mention]:
                found[label].features[
                    "addressed" if mention in self._vocatives[index] else "named inside"
                ] = 1
        for label, (first, features) in found.items():
            features["named"] = label in self._named
            features["plural"] = self._analysis.mentions.is_plural.item(first or 0) and "tag" not in features
        return found | {UNKNOWN_SPEAKER: SpeakerCandidate(None, {"unknown": 1})}

    def _tag_cues(self, index: int) -> Iterator[tuple[int, str, float]]:
        if tag := self.speeches[index].tag:
            yield tag.speaker, "tag", 1
            yield tag.speaker, "tag with a speech verb", tag.speech_verb
            yield tag.speaker, "tag before", tag.position == "before"

    def _narration_cues(self, index: int) -> Iterator[tuple[int, str, float]]:
        (start, end), narrated = self.speeches[index].span, self.narrated
        sentence_of, paragraphs = self._analysis.parse.sentence_of, self._paragraphs
        earliest = self.speeches[index - 1].span.end if index else 0
        latest = self.speeches[index + 1].span.start if index + 1 < len(self.speeches) else len(paragraphs)
        tags = {each.tag.speaker for each in self.speeches[max(index - 1, 0) : index + 2] if each.tag}
        before = narrated[bisect_left(narrated, (start - _WORDS_BEFORE,)) : bisect_left(narrated, (start,))]
        after = narrated[bisect_left(narrated, (end,)) : bisect_left(narrated, (end + _WORDS_AFTER,))]
        for side, edge, beside in (
            ("before", start, [each for each in before[::-1] if each[0] >= earliest]),
            ("after", end - 1, [each for each in after if each[0] < latest]),
        ):
            subjects = [
                each for _, each in beside if self._dependencies[each] in _SUBJECTS and each not in tags
            ]
            for mention in subjects:
                where = self._paragraph_relation(self._heads[mention], edge)
                if sentence_of[self._heads[mention]] == sentence_of[self._heads[subjects[0]]]:
                    yield (
                        mention,
                        f"subject just {side}, {where}",
                        1 / (1 + abs(self._heads[mention] - edge) / 40),
                    )
            for head, mention in beside:
                if mention not in tags:
                    yield mention, f"mentioned {side}, {self._paragraph_relation(head, edge)}", 1
        counts = Counter(self._labels[mention] for _, mention in before)
        latest_mentions = {self._labels[mention]: mention for _, mention in before}
        for rank, mention in enumerate(sorted(latest_mentions.values(), reverse=True), start=1):
            yield mention, "recency", 1 / rank
            yield mention, "mentions before", log1p(counts[self._labels[mention]])

    def _turn_cues(self, index: int) -> Iterator[tuple[int, str, float]]:
        gap = self._gap(index)
        recent = [
            each for each, _ in self.chosen[max(index - _RECENT_SPEECHES, 0) : index] if each is not None
        ]
        others = self._distinct(recent[::-1])
        for mention, place in zip(others, ("last speaker", "speaker before", "third speaker"), strict=False):
            yield mention, f"{place}, {gap}", 1
        turns = Counter(self._labels[mention] for mention in recent)
        yield from ((mention, "recent speeches", log1p(turns[self._labels[mention]])) for mention in others)
        if index and gap != "far":
            yield from ((mention, "addressed last", 1) for mention in self._addressed(index - 1))
        if index > 1 and gap == self._gap(index - 1) == "adjacent":
            yield from ((mention, "addressed two back", 1) for mention in self._addressed(index - 2))
        for ahead in range(1, 5):
            if index + ahead == len(self.speeches) or (gap := self._gap(index + ahead)) == "far":
                break
            if tag := self.speeches[index + ahead].tag:
                yield tag.speaker, f"tag {ahead} ahead" + (f", {gap}" if ahead == 1 else ""), 1
            if ahead < 3:
                yield from ((each, f"addressed {ahead} ahead", 1) for each in self._addressed(index + ahead))
            if gap != "adjacent":
                break

    def _gap(self, index: int) -> str:
        """What lies between this speech and the one before."""
        if index == 0:
            return "far"
        end, start = self.speeches[index - 1].span.end, self.speeches[index].span.start
        words, paragraphs = self._analysis.words, self._paragraphs[start] - self._paragraphs[end - 1]
        if words.segmented:
            adjacent = self._analysis.parse.opens_sentence[end + 1 : start].sum() == 0 and start - end < 25
        elif paragraphs == 0 and end < start:
            return "same paragraph" if start - end <= _NEAR else "far"
        else:
            adjacent = paragraphs <= 1 and start - end <= _NEAR
        return "adjacent" if adjacent else "near" if start - end <= _NEAR else "far"

    def _paragraph_relation(self, word: int, other: int) -> str:
        if self._analysis.words.segmented:
            return "no paragraphs"
        return "same paragraph" if self._paragraphs[word] == self._paragraphs[other] else "other paragraph"

    def _addressed(self, index: int) -> list[int]:
        tag = self.speeches[index].tag
        return [*([tag.addressee] if tag and tag.addressee is not None else []), *self._vocatives[index]]

    def _addressee(self, index: int) -> int | None:
        """Whom the tag or a vocative names, else the partner in a conversation, else one who is at hand."""
        speaker, candidates = self.chosen[index][0], self._addressed(index)
        for other, gap in ((index - 1, index), (index + 1, index + 1)):
            if 0 <= other < len(self.speeches) and self._gap(gap) == "adjacent":
                candidates += [each for each in self.chosen[other][:1] if each is not None]
        own = None if speaker is None else self._labels[speaker]
        candidates = [each for each in candidates if self._labels[each] != own]
        return candidates[0] if candidates else self._turned_to(index, own)

    def _turned_to(self, index: int, speaker: int | None) -> int | None:
        """The only other person in a sentence just before, such as "Ana turned to Tom"."""
        start, parse = self.speeches[index].span.start, self._analysis.parse
        first = parse.sentence_around(max(start - 1, 0)).start
        beside = self.narrated[bisect_left(self.narrated, (first,)) : bisect_left(self.narrated, (start,))]
        people = self._distinct([mention for _, mention in beside])
        if len(people) == 2 and self._labels[people[0]] == speaker:
            return people[1] if self._dependencies[people[1]] in ("obj", "iobj", "obl") else None
        return None

    def _distinct(self, mentions: Sequence[int]) -> list[int]:
        """The first of each entity."""
        firsts: dict[int, int] = {}
        for mention in mentions:
            firsts.setdefault(self._labels[mention], mention)
        return list(firsts.values())

    def _is_vocative(self, mention: int) -> bool:
        """A name that punctuation sets off. The parser misses many."""
        mentions, tags = self._analysis.mentions, self._analysis.parse.tags
        if not mentions.is_name[mention] or self._kinds[mention] != "person":
            return False
        start, end = mentions.phrases.span(mention)
        set_off = tags[start - 1] in (",", "``", "UH") and set(tags[end : end + 1]) <= {",", ".", "''", ":"}
        return self._dependencies[mention] == "vocative" or (
            set_off and self._dependencies[mention] != "conj"
        )
