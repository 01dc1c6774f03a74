"""What to call an entity."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import Literal, NamedTuple

from relatum._analysis.agreement import Number
from relatum._analysis.analysis import Analysis
from relatum._analysis.speakers import NOBODY
from relatum._analysis.words import SOFT_HYPHEN
from relatum._document import Span

_ABBREVIATION = re.compile(r"[^.]+\.")
_DESCRIBING_TAGS = frozenset({"NN", "NNS", "NNP", "NNPS", "FW", "CD", "JJ"})
_SHORT_DESCRIPTION_WORDS = 8


Kind = Literal["name", "speaker", "description", "other"]
"""An "other" cannot stand in for a pronoun: it is a pronoun itself, a clause or a predicate."""


class EntityName(NamedTuple):
    text: str
    kind: Kind
    source: int | None = None
    """The mention that it is taken from."""
    plural: bool = False
    mid_sentence: str | None = None
    """How it reads inside a sentence, if its first letter takes the case of its position."""


def speaker_name(label: str) -> EntityName:
    return EntityName(" ".join(label.split()), "speaker")


def entity_name(analysis: Analysis, entity: Sequence[int], *, speakers: bool = True) -> EntityName:
    """The fullest proper name, else a speaker's label, the first short description or the first mention."""
    mentions = analysis.mentions

    def called(source: int, kind: Kind) -> EntityName:
        core, plural = mentions.wordings[source].core, mentions.numbers[source].argmax() == Number.PLURAL
        text = _text(analysis, core)
        inside = _mid_sentence(analysis, core.start, text) if kind == "description" else None
        return EntityName(text, kind, source, bool(plural), inside)

    if names := {
        index: _text(analysis, mentions.wordings[index].core) for index in entity if mentions.is_name[index]
    }:
        uses = Counter(names.values())

        def fullness(index: int) -> tuple[int, bool, int, int]:
            # A headline's capitals lose to the name as it is usually written.
            return (
                len(names[index].split()),
                not names[index].isupper(),
                uses[names[index]],
                len(names[index]),
            )

        return called(max(names, key=fullness), "name")

    for index in entity if speakers else ():
        if (speaker := analysis.speakers.known[index]) != NOBODY:
            return speaker_name(analysis.words.speakers[speaker])

    descriptions = [
        index
        for index in entity
        if mentions.forms[index] == "nominal"
        and analysis.parse.tags[mentions.phrases.heads[index]] in _DESCRIBING_TAGS
    ]
    # "She is a nurse" says something of her, but "A nurse is a nurse" does not say who she is.
    if referring := [index for index in descriptions if not _is_predicate(analysis, index)]:
        widths = {index: len(range(*mentions.wordings[index].core)) for index in referring}
        return called(
            min(referring, key=lambda index: max(widths[index], _SHORT_DESCRIPTION_WORDS)), "description"
        )
    if descriptions:
        return called(descriptions[0], "other")
    return EntityName(_text(analysis, mentions.phrases.span(entity[0])), "other", entity[0])


def character_span(analysis: Analysis, words: Span) -> Span:
    """Where these words stand. The full stop of "Acme Corp." is left to the sentence if it ends one."""
    start, end = analysis.words.characters(words)
    ends_sentence = words.end == len(analysis.words) or analysis.parse.opens_sentence[words.end]
    if (
        ends_sentence
        and not (analysis.words.segmented or analysis.mentions.given)
        and _ABBREVIATION.fullmatch(analysis.words.forms[words.end - 1])
    ):
        end -= 1
    return Span(start, end)


def _text(analysis: Analysis, words: Span) -> str:
    start, end = character_span(analysis, words)
    written = analysis.words.text[start:end]
    return " ".join(SOFT_HYPHEN.sub("", written).split() or written.split())


def _mid_sentence(analysis: Analysis, first: int, description: str) -> str | None:
    parse, opening = analysis.parse, analysis.words.forms[first]
    if parse.proper[first] or (not opening[1:].islower() and len(opening) > 1):
        return None
    # An adjective such as "French" may owe its capital to more than its place in the sentence.
    keeps_capital = parse.tags[first] == "JJ" and not parse.opens_sentence[first]
    return description if keeps_capital else description[0].lower() + description[1:]


def _is_predicate(analysis: Analysis, mention: int) -> bool:
    parse, head = analysis.parse, analysis.mentions.phrases.heads[mention]
    sentence = slice(*parse.sentence_around(head))
    has_copula = (parse.governors[sentence] == head) & (parse.dependencies[sentence] == "cop")
    return bool(parse.dependencies[head] == "xcomp" or has_copula.any())
