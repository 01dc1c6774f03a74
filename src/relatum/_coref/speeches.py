"""Quotations grouped into speeches, each with the tag that reports it, as in "said Ana"."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

from relatum._analysis.analysis import Analysis
from relatum._analysis.names import mention_kinds
from relatum._analysis.quotations import SPEECH_VERB, Quotation, find_quotations, paragraph_numbers
from relatum._core.corpus import ROOT
from relatum._core.document import Span
from relatum._coref.roles import Grammar
from relatum._text.agreement import Pronoun

_SENTENCE_ENDS = (".", "!", "?", "…")
_CLAUSE_ENDS = (*_SENTENCE_ENDS, ",", ";", ":", "-", "—", "–")
_TAG_WORDS = 25
"""How far a tag's verb may be from its quotation."""

Position = Literal["before", "after", "around"]
""""Around" is that of a quoted part of a sentence: Ana said that it was "a disgrace"."""


class Tag(NamedTuple):
    speaker: int
    """A mention, as is the addressee."""
    addressee: int | None
    verb: int
    """A word."""
    position: Position
    speech_verb: bool


class Speech(NamedTuple):
    """What one speaker says in one go."""

    quotations: tuple[Quotation, ...]
    tag: Tag | None
    quoted: tuple[int, ...]
    """The mentions in it, but for those in a quotation within it."""

    @property
    def span(self) -> Span:
        return Span(self.quotations[0].words.start, self.quotations[-1].words.end)


class Speeches(NamedTuple):
    outer: list[Speech]
    inner: list[Speech]
    """Those within a quotation that have a tag of their own."""


def find_speeches(analysis: Analysis) -> Speeches:
    """Titles and scare quotes are left out."""
    outer = find_quotations(analysis.words, analysis.parse)
    inner = [Quotation(span, (), continues=False) for each in outer for span in _outermost(each.inner)]
    found = [_SpeechReader(analysis, each).speeches() if each else [] for each in (outer, inner)]
    return Speeches(found[0], [speech for speech in found[1] if speech.tag and speech.tag.speech_verb])


def _outermost(spans: Iterable[Span]) -> Iterator[Span]:
    end = 0
    for span in sorted(spans):
        if span.start >= end:
            end = span.end
            yield span


class _SpeechReader:
    def __init__(self, analysis: Analysis, quotations: list[Quotation]) -> None:
        self._analysis, self._quotations, self._parse = analysis, quotations, analysis.parse
        self._forms, self._tags = analysis.words.forms, analysis.parse.tags.tolist()
        self._grammar, self._paragraphs = (
            Grammar(analysis.parse, self._forms),
            paragraph_numbers(analysis.words),
        )
        phrases, self._kinds = analysis.mentions.phrases, mention_kinds(analysis)
        self._starts: list[int] = phrases.starts.tolist()
        # The first of several is the outermost.
        self._by_start = {start: mention for mention, start in reversed(list(enumerate(self._starts)))}
        self._by_head = {head: mention for mention, head in reversed(list(enumerate(phrases.heads.tolist())))}

    def speeches(self) -> list[Speech]:
        speeches: list[Speech] = []
        ends = [0, *(each.words.end for each in self._quotations)]
        starts = [*(each.words.start for each in self._quotations[1:]), len(self._forms)]
        for quotation, earliest, latest in zip(self._quotations, ends, starts, strict=False):
            last = speeches[-1] if speeches and speeches[-1].span.end == earliest else None
            quoted = tuple(self._quoted(quotation))
            after = self._tag_after(quotation.words, latest)
            if last and self._carries_on(last, quotation, after):
                speeches[-1] = Speech((*last.quotations, quotation), last.tag or after, last.quoted + quoted)
                continue
            before = self._tag_before(quotation.words, earliest)
            tag = before if before and before.speech_verb else after or before
            if (
                tag
                or self._stands_alone(quotation.words)
                or (tag := self._tag_around(quotation.words, quoted))
            ):
                speeches.append(Speech((quotation,), tag, quoted))
        return speeches

    def _carries_on(self, last: Speech, quotation: Quotation, own_tag: Tag | None) -> bool:
        """Whether only the tag of the last speech, or a new paragraph's opening mark, stands between."""
        end, start = last.span.end, quotation.words.start
        if quotation.continues:
            return True
        if own_tag or not last.tag or end == start or self._paragraphs[end - 1] != self._paragraphs[start]:
            return False
        speaker = self._starts[last.tag.speaker]
        verbs = sum(map(self._is_speech_verb, range(end, start)))
        one_sentence = not self._parse.opens_sentence[max(end + 1, speaker + 1) : start].any()
        return (
            one_sentence and verbs <= (speaker >= end) and (speaker >= end or last.tag.position == "around")
        )

    def _quoted(self, quotation: Quotation) -> Iterator[int]:
        for mention in range(*(bisect_left(self._starts, edge) for edge in quotation.words)):
            if not any(start <= self._starts[mention] < end for start, end in quotation.inner):
                yield mention

    def _stands_alone(self, span: Span) -> bool:
        start, end = span
        opens = (
            start == 0
            or self._parse.opens_sentence[start]
            or self._forms[start - 1].endswith((".", ":", '"'))
        )
        is_clause = self._forms[start + 1][0].isupper() and any(
            tag[0] == "V" for tag in self._tags[start:end]
        )
        closes = any(form.endswith(_CLAUSE_ENDS) for form in self._forms[end - 2 : end + 1])
        breaks = self._analysis.words.breaks
        is_paragraph = breaks[start] and breaks[end : end + 1].all() and not self._analysis.words.segmented
        opens = opens or (is_clause and self._forms[start - 1] in _CLAUSE_ENDS)
        return bool(opens and (closes or is_paragraph))

    def _tag_after(self, span: Span, limit: int) -> Tag | None:
        """As in "said Ana", "Ana said" and "according to Ana"."""
        forms, word, last = self._forms, span.end, self._forms[span.end - 2]
        while word < limit and (forms[word] in _CLAUSE_ENDS[4:] or self._tags[word] == "RB"):
            last, word = forms[word] if forms[word] == "," else last, word + 1
        if word + 1 >= limit or self._paragraphs[word] != self._paragraphs[span.end - 1]:
            return None
        runs_on = forms[word].islower() or last == ","
        if last == "." and not runs_on:
            return None
        if forms[word : word + 2] == ("according", "to") and word + 2 in self._by_start:
            return Tag(self._by_start[word + 2], None, word, "after", speech_verb=True)
        verb: int | None = word
        if self._tags[word][0] == "V" or self._is_speech_verb(word):
            speaker = self._by_start.get(word + 1 + (self._tags[word + 1] in ("RP", "RB", "IN")))
        elif (speaker := self._by_start.get(word)) is not None:
            verb = self._verb_of(speaker, limit)
        if speaker is None or verb is None:
            return None
        if runs_on and forms[verb] in ("was", "came") and (owner := self._possessor(speaker)) is not None:
            return Tag(owner, None, verb, "after", speech_verb=False)  # "was Ana's reply"
        if self._is_speech_verb(verb) or (runs_on and self._stands_alone(span) and self._is_agent(speaker)):
            return self._tag(speaker, verb, "after")
        return None

    def _tag_before(self, span: Span, limit: int) -> Tag | None:
        """As in "Ana told Tom," and "Ana turned:"."""
        last = span.start - 1
        if last < limit or not (self._forms[last] in (",", ":", "—", "--") or self._is_speech_verb(last)):
            return None
        first = max(limit, self._parse.sentence_around(last).start, last - _TAG_WORDS)
        verbs = [word for word in range(last, first - 1, -1) if self._tags[word][0] == "V"]
        is_sentence = self._stands_alone(span) or self._forms[span.end - 2] in _SENTENCE_ENDS
        if not is_sentence and self._forms[last].lower() not in (",", ":", "said", "says"):
            return None
        for verb in (*filter(self._is_speech_verb, verbs), *(verbs[-1:] if is_sentence else ())):
            if (speaker := self._subject(verb)) is not None and self._is_agent(speaker):
                return self._tag(speaker, verb, "before")
        return None

    def _tag_around(self, span: Span, quoted: tuple[int, ...]) -> Tag | None:
        inside = self._forms[span.start + 1 : span.end - 1]
        personal = any(self._analysis.mentions.pronouns[each] in (Pronoun.I, Pronoun.WE) for each in quoted)
        if not personal and sum(map(str.islower, inside)) < max(len(inside) / 2, 3):
            return None
        for verb in self._parse.ancestry(span.start + 1):
            if not span.start <= verb < span.end and self._is_speech_verb(verb):
                speaker = self._subject(verb)
                return None if speaker is None else self._tag(speaker, verb, "around")
        return None

    def _tag(self, speaker: int, verb: int, position: Position) -> Tag:
        grammar = self._grammar
        addressees = (
            self._by_head[word]
            for word in range(verb + 1, min(verb + _TAG_WORDS, len(self._forms)))
            if grammar.governors[word] == verb and word in self._by_head
            if grammar.dependencies[word] in ("iobj", "obj") or grammar.prepositions.get(word) in ("to", "at")
        )
        addressee = next(
            (each for each in addressees if each != speaker and self._kinds[each] == "person"), None
        )
        return Tag(speaker, addressee, verb, position, self._is_speech_verb(verb))

    def _verb_of(self, subject: int, limit: int) -> int | None:
        """The parser often hangs a tag's subject on a quoted verb, so the next word is tried first."""
        phrases = self._analysis.mentions.phrases
        word, governor = phrases.ends.item(subject), self._grammar.governors[phrases.heads[subject]]
        while word < limit and self._tags[word] in (",", "RB"):
            word += 1
        if word < limit and self._is_speech_verb(word):
            return word
        return next(
            (each for each in (governor, word) if word <= each < limit and self._tags[each][0] == "V"), None
        )

    def _subject(self, verb: int) -> int | None:
        word = self._grammar.subject_of(verb)
        if word is None or word > verb + 3:
            word = verb - 1
        elif self._tags[word] in ("WP", "WDT") and self._grammar.governors[verb] != ROOT:
            word = self._grammar.governors[verb]
        return self._by_head.get(word)

    def _possessor(self, mention: int) -> int | None:
        phrases, inner = self._analysis.mentions.phrases, mention + 1
        if self._starts[inner : inner + 1] != [self._starts[mention]] or self._is_agent(mention):
            return None
        return inner if self._grammar.dependencies[phrases.heads[inner]] == "nmod:poss" else None

    def _is_agent(self, mention: int) -> bool:
        pronoun = self._analysis.mentions.pronouns[mention]
        return bool(pronoun == Pronoun.IT or self._kinds[mention] in ("person", "organization", "animal"))

    def _is_speech_verb(self, word: int) -> bool:
        return self._tags[word][0] != "N" and bool(SPEECH_VERB.fullmatch(self._forms[word].lower()))
