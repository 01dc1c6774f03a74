"""The candidates for each speech's speaker, and the features of them and of the turn."""

import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import accumulate, islice
from math import log1p
from typing import NamedTuple

import numpy as np

from relatum._analysis.analysis import Analysis
from relatum._analysis.names import mention_kinds
from relatum._analysis.quotations import paragraph_numbers
from relatum._core.arrays import Floats, Ints
from relatum._coref.speeches import Speech, Tag
from relatum._coref.turn_taking import UNKNOWN_SPEAKER
from relatum._text.agreement import Gender, Pronoun

CANDIDATES = 12

_WORDS_BEFORE, _WORDS_AFTER = 300, 60
_TAGS_BEFORE, _TAGS_AFTER = 6, 4
_NEAR = 60
"""The most words of narration within one conversation."""
_CONVERSATIONAL_SHARE = 0.4
_DECISIVE = 3.0
"""The value of a feature that all but settles the matter, so that the penalty holds it back less."""
_MANY_TAGS = 10
"""Beyond this a novel has counts that the passages which fit the weights never reach."""
_TURNS = 20
_SCENE = 100
"""The words of narration that say who is present as a conversation begins."""
_TALKED_ABOUT = "talked about in the conversation"
_ADDRESSES = {
    **dict.fromkeys(("mr", "sir", "monsieur"), Gender.MASCULINE),
    **dict.fromkeys(("mrs", "ms", "miss", "lady", "madam", "madame", "ma'am"), Gender.FEMININE),
}
_OATHS = frozenset("christ dieu god heaven heavens jesus jove lord".split())
_OTHER_GENDER = {Gender.MASCULINE: Gender.FEMININE, Gender.FEMININE: Gender.MASCULINE}
_SUBJECTS = ("nsubj", "nsubj:pass")
_CONTINUING = re.compile(r"add|continu|resum|went|pursu|conclud|repeat")

Features = dict[str, float]
_Cue = tuple[int, str, float]
"""A mention of the candidate, a feature and its value."""


class Turn(NamedTuple):
    candidates: dict[int, Features]
    """By label, the unknown speaker first."""
    stay: Features
    """Of the last speaker's going on."""
    back: Features
    """Of the turn's returning to the one before."""


class Dialogue:
    """The speeches of a text whose mentions have their `labels`, each with one of `probabilities`."""

    def __init__(
        self, analysis: Analysis, speeches: Sequence[Speech], labels: Ints, probabilities: Floats
    ) -> None:
        self.analysis, self.speeches, mentions = analysis, speeches, analysis.mentions
        self.labels: list[int] = labels.tolist()
        self.probabilities, self._paragraphs = probabilities, paragraph_numbers(analysis.words)
        self._heads: list[int] = mentions.phrases.heads.tolist()
        self._is_person = (mention_kinds(analysis) == "person").tolist()
        self.dependencies: list[str] = analysis.parse.dependencies[self._heads].tolist()
        quoted = {word for speech in speeches for each in speech.quotations for word in range(*each.words)}
        self._spoken_in = {self._paragraphs[word] for word in quoted}
        self._narrated = sorted(
            (head, mention)
            for mention, head in enumerate(self._heads)
            if head not in quoted and self._is_person[mention]
        )
        self._narrators = {
            self.labels[each] for _, each in self._narrated if mentions.pronouns[each] == Pronoun.I
        }
        self._in_narration = {self.labels[each] for _, each in self._narrated}
        self._named = set(labels[mentions.is_name].tolist())
        self._genders = np.zeros((labels.max(initial=0) + 1, len(mentions.genders.T)))
        np.add.at(self._genders, labels, mentions.genders)
        self._described: defaultdict[str, Counter[int]] = defaultdict(Counter)
        for mention in np.flatnonzero(mentions.forms == "nominal").tolist():
            self._described[self._head_word(mention)][self.labels[mention]] += 1
        self.vocatives = [list(filter(self._is_vocative, speech.quoted)) for speech in speeches]
        self._tagged = [(index, each.tag.speaker) for index, each in enumerate(speeches) if each.tag]
        self._tag_counts = Counter(self.labels[speaker] for _, speaker in self._tagged)
        self._conversational = list(map(self._is_conversational, speeches))
        self.gaps = list(map(self._gap, range(len(speeches))))
        """What lies between each speech and the one before."""
        self._openings = list(
            accumulate((index * (gap == "far") for index, gap in enumerate(self.gaps)), max)
        )
        """For each speech, the first of its conversation."""
        self._parts = [set(self._part_cues(index)) for index in range(len(speeches))]

    def turn(self, index: int) -> Turn:
        found: dict[int, Features] = {UNKNOWN_SPEAKER: {"unknown": 1}}
        for mention, name, value in (
            *self._near_cues(index),
            *self._conversation_cues(index),
            *self._far_cues(index),
        ):
            if (label := self.labels[mention]) not in found and len(found) < CANDIDATES:
                found[label] = self._entity_features(mention, self.speeches[index].tag)
            if label in found:
                found[label][name] = found[label].get(name, 0) + value
        for mention, name in self._inner_cues(index):
            found.get(self.labels[mention], {})[name] = 1
        for name, label in self._talked_about(index):
            found.get(label, {})[name] = 1
        for offset in (-1, 1):
            for gender in (
                self._addressed_genders(index + offset) if self.converse(index, index + offset) else ()
            ):
                for label, features in islice(found.items(), 1, None):
                    features["other gender than addressed"] = self._gender_share(label, _OTHER_GENDER[gender])
        context = dict(self._context(index))
        stay, back = (
            {f"{move}, {name}": value for name, value in context.items()} for move in ("stay", "return")
        )
        return Turn(found, stay, back)

    def narrated(self, start: int, end: int) -> list[int]:
        """The people who are mentioned outside quotations, in this range of words."""
        within = self._narrated[bisect_left(self._narrated, (start,)) : bisect_left(self._narrated, (end,))]
        return [mention for _, mention in within]

    def addressed(self, index: int) -> list[int]:
        tag = self.speeches[index].tag
        return [*([tag.addressee] if tag and tag.addressee is not None else []), *self.vocatives[index]]

    def tag_form(self, tag: Tag) -> str:
        mentions = self.analysis.mentions
        return "narrator" if mentions.pronouns[tag.speaker] == Pronoun.I else mentions.forms.item(tag.speaker)

    def _entity_features(self, mention: int, tag: Tag | None) -> Features:
        label, mentions = self.labels[mention], self.analysis.mentions
        features: Features = {
            "named": label in self._named,
            "narrator": label in self._narrators,
            "only in quotations": label not in self._in_narration,
            "tags in all": log1p(min(self._tag_counts[label], _MANY_TAGS)),
        }
        if tag and self.labels[tag.speaker] == label:
            return features
        features["plural"] = mentions.is_plural.item(mention)
        if tag and self.tag_form(tag) in ("pronoun", "nominal"):
            sexes = [Gender.MASCULINE, Gender.FEMININE]
            ours, theirs = mentions.genders[tag.speaker, sexes], self._genders[label, sexes]
            features["gender of the tag"] = float(ours @ theirs / self._genders[label].sum())
            features["other gender than the tag"] = float(ours[::-1] @ theirs / self._genders[label].sum())
            features["narrator for a third person"] = label in self._narrators
            features[f"other than the {self.tag_form(tag)}"] = 1
            if alike := self._described.get(self._head_word(tag.speaker)):
                features["described like the tag"] = (alike[label] / alike.total()) ** 0.5
        return features

    def _near_cues(self, index: int) -> Iterator[_Cue]:
        if tag := self.speeches[index].tag:
            form = self.tag_form(tag)
            yield tag.speaker, f"tag, {form}", _DECISIVE if form in ("name", "narrator") else 1
            yield tag.speaker, "tag without a speech verb", not tag.speech_verb
            yield tag.speaker, "tag before", tag.position == "before"
            if form in ("pronoun", "nominal"):
                yield tag.speaker, f"tag, {form}, sure", self.probabilities.item(tag.speaker)
                yield tag.speaker, f"tag, {form}, named", self.labels[tag.speaker] in self._named
            for mention in self.narrated(*self.analysis.mentions.phrases.span(tag.speaker)):
                if (
                    self.dependencies[mention] == "nmod:poss" and mention != tag.speaker
                ):  # "said her aunt", "said her voice"
                    yield (
                        mention,
                        f"possessor of a {'person' if self._is_person[tag.speaker] else 'thing'}",
                        1,
                    )
        yield from self._narration_cues(index)
        for offset in (-1, 1, -2, 2):
            if self.converse(index, index + offset):
                addressees = {self.labels[each]: each for each in self.addressed(index + offset)}
                yield from ((each, f"addressed at {offset:+}", 1) for each in addressees.values())

    def _narration_cues(self, index: int) -> Iterator[_Cue]:
        (start, end), tag = self.speeches[index].span, self.speeches[index].tag
        sentence_of, words = self.analysis.parse.sentence_of, len(self._paragraphs)
        earliest = self.speeches[index - 1].span.end if index else 0
        latest = self.speeches[index + 1].span.start if index + 1 < len(self.speeches) else words
        tags = {each.tag.speaker for each in self.speeches[max(index - 1, 0) : index + 2] if each.tag}
        for side, edge, beside in (
            ("before", start, self.narrated(max(earliest, start - _WORDS_BEFORE), start)[::-1]),
            ("after", end - 1, self.narrated(end, min(latest, end + _WORDS_AFTER))),
        ):
            others = [each for each in beside if each not in tags]
            subjects = [each for each in others if self.dependencies[each] in _SUBJECTS]
            cues: dict[tuple[int, str], int] = {}
            for mention in others:
                head = self._heads[mention]
                where = f"{side}, {self._paragraph_relation(head, edge)}" + ", tagged" * bool(tag)
                cues.setdefault((self.labels[mention], f"mentioned {where}"), mention)
                if subjects and sentence_of[head] == sentence_of[self._heads[subjects[0]]]:
                    role = "subject" if mention in subjects else "beside the subject"
                    cues.setdefault((self.labels[mention], f"{role} just {where}"), mention)
            for (_, name), mention in cues.items():
                yield mention, name, 1 / (1 + abs(self._heads[mention] - edge) / _NEAR)

    def _conversation_cues(self, index: int) -> Iterator[_Cue]:
        """Who takes part in the conversation, and who stood in the narration when it began."""
        cues: dict[tuple[int, str], int] = {}
        for other in sorted(self._conversation(index), key=lambda other: abs(other - index)):
            for mention, name in sorted(self._parts[other]):
                if name != _TALKED_ABOUT:
                    cues.setdefault((self.labels[mention], name), mention)
        yield from ((mention, name, 1) for (_, name), mention in cues.items())
        opening = self.speeches[self._openings[index]].span.start
        present = {self.labels[each]: each for each in self.narrated(opening - _SCENE, opening)}
        for rank, mention in enumerate(sorted(present.values(), reverse=True), start=1):
            yield mention, "in the scene", 1
            yield mention, "in the scene, by rank", 1 / rank

    def _talked_about(self, index: int) -> set[tuple[str, int]]:
        parts = (part for other in self._conversation(index) for part in self._parts[other])
        return {(name, self.labels[mention]) for mention, name in parts if name == _TALKED_ABOUT}

    def _part_cues(self, index: int) -> Iterator[tuple[int, str]]:
        speech, addressed = self.speeches[index], self.addressed(index)
        if speech.tag:
            yield speech.tag.speaker, "tagged in the conversation"
        yield from ((mention, "addressed in the conversation") for mention in addressed)
        names = (each for each in speech.quoted if self.analysis.mentions.is_name[each])
        yield from ((mention, _TALKED_ABOUT) for mention in names if mention not in addressed)

    def _conversation(self, index: int) -> list[int]:
        """The other speeches of this one's conversation, if they are not too far off."""
        around = range(index - _TURNS, index + _TURNS + 1)
        return [other for other in around if other != index and self.converse(index, other)]

    def converse(self, index: int, other: int) -> bool:
        return 0 <= other < len(self.speeches) and self._openings[index] == self._openings[other]

    def _addressed_genders(self, index: int) -> Iterator[Gender]:
        """By a "sir" or a "madam", or the title of a name."""
        forms, wordings = self.analysis.words.forms, self.analysis.mentions.wordings
        titles = [title for each in self.vocatives[index] for title in wordings[each].titles]
        for start, end in (each.words for each in self.speeches[index].quotations):
            titles += (forms[word] for word in range(start + 1, end) if forms[word - 1] == ",")
        yield from (gender for title in titles if (gender := _ADDRESSES.get(title)) is not None)

    def _gender_share(self, label: int, gender: Gender) -> float:
        return float(self._genders[label, gender] / self._genders[label].sum())

    def _far_cues(self, index: int) -> Iterator[_Cue]:
        start, tagged = self.speeches[index].span.start, self._tagged
        here, following = bisect_left(tagged, (index,)), bisect_left(tagged, (index + 1,))
        for side, others in (
            ("before", tagged[max(here - _TAGS_BEFORE, 0) : here][::-1]),
            ("after", tagged[following : following + _TAGS_AFTER]),
        ):
            nearest: dict[int, int] = {}
            for _, speaker in others:
                nearest.setdefault(self.labels[speaker], speaker)
            for rank, speaker in enumerate(nearest.values(), start=1):
                yield speaker, f"tag {side}, by rank", 1 / rank
                yield speaker, f"tag {side}, by distance", 1 / (1 + abs(self._heads[speaker] - start) / 100)
        before = self.narrated(start - _WORDS_BEFORE, start)
        counts = Counter(self.labels[mention] for mention in before)
        latest = {self.labels[mention]: mention for mention in before}
        for rank, mention in enumerate(islice(sorted(latest.values(), reverse=True), CANDIDATES), start=1):
            yield mention, "recency", 1 / rank
            yield mention, "mentions before", log1p(counts[self.labels[mention]])

    def _inner_cues(self, index: int) -> Iterator[tuple[int, str]]:
        mentions, addressed = self.analysis.mentions, self.addressed(index)
        yield from ((mention, "addressed") for mention in addressed)
        for mention in self.speeches[index].quoted:
            if mentions.is_name[mention] and mention not in addressed:
                yield mention, "named inside"
            elif mentions.pronouns[mention] in (Pronoun.I, Pronoun.YOU, Pronoun.HE, Pronoun.SHE):
                word = {Pronoun.I: "I", Pronoun.YOU: "you"}.get(mentions.pronouns[mention], "he or she")
                yield mention, f"linked to {word}"

    def _context(self, index: int) -> Iterator[tuple[str, float]]:
        forms, tag, gap = self.analysis.words.forms, self.speeches[index].tag, self.gaps[index]
        around = self._conversational[max(index - _TURNS, 0) : index + _TURNS]
        if gap != "same paragraph" and sum(around) < _CONVERSATIONAL_SHARE * len(around):
            # In a report, a new paragraph of quotation without a tag goes on with the last speaker.
            yield "report" + ", tagged" * bool(tag) + ", after narration" * (gap != "adjacent"), _DECISIVE
            return
        yield gap, 1
        if tag and gap != "far":
            yield "tagged", 1
            yield "continuing", bool(_CONTINUING.match(forms[tag.verb]))

    def _gap(self, index: int) -> str:
        if index == 0:
            return "far"
        end, start = self.speeches[index - 1].span.end, self.speeches[index].span.start
        words, paragraphs = self.analysis.words, self._paragraphs[start] - self._paragraphs[end - 1]
        if start - end > _NEAR:
            return "far"
        if words.segmented:
            return "near" if self.analysis.parse.opens_sentence[end + 1 : start].any() else "adjacent"
        if paragraphs == 0 and end < start:
            return "same paragraph"
        return "near" if paragraphs > 1 else "adjacent" if words.breaks[start] else "after narration"

    def _paragraph_relation(self, word: int, other: int) -> str:
        if self.analysis.words.segmented:
            return "no paragraphs"
        if self._paragraphs[word] == self._paragraphs[other]:
            return "same paragraph"
        return "another's paragraph" if self._paragraphs[word] in self._spoken_in else "other paragraph"

    def _is_conversational(self, speech: Speech) -> bool:
        """Whether it is very short, asks, exclaims or addresses someone."""
        forms = [form for each in speech.quotations for form in self.analysis.words.forms[slice(*each.words)]]
        is_whole = not speech.tag or speech.tag.position != "around"
        return (is_whole and len(forms) < 10) or not {"?", "!", "you", "You", "your"}.isdisjoint(forms)

    def _head_word(self, mention: int) -> str:
        return self.analysis.words.forms[self._heads[mention]].lower()

    def _is_vocative(self, mention: int) -> bool:
        """A name that punctuation sets off. The parser misses many."""
        mentions, tags = self.analysis.mentions, self.analysis.parse.tags
        if (
            not mentions.is_name[mention]
            or not self._is_person[mention]
            or self._head_word(mention) in _OATHS
        ):
            return False
        start, end = mentions.phrases.span(mention)
        set_off = tags[start - 1] in (",", "``", "UH") and set(tags[end : end + 1]) <= {",", ".", "''", ":"}
        return self.dependencies[mention] == "vocative" or (set_off and self.dependencies[mention] != "conj")
