"""What to call an entity."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import Literal, NamedTuple

from relatum._analysis.analysis import Analysis
from relatum._analysis.speakers import NOBODY
from relatum._core.document import Span
from relatum._text.words import SOFT_HYPHEN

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
    mentions, parse, heads = analysis.mentions, analysis.parse, analysis.mentions.phrases.heads

    def called(source: int, kind: Kind) -> EntityName:
        core = mentions.wordings[source].core
        text = _text(analysis, core)
        inside = _mid_sentence(analysis, core.start, text) if kind == "description" else None
        return EntityName(text, kind, source, mentions.is_plural.item(source), inside)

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
        if (speaker := analysis.speakers.known.item(index)) != NOBODY:
            return speaker_name(analysis.words.speakers[speaker])

    descriptions = [
        index
        for index in entity
        if mentions.wordings[index].form == "nominal" and parse.tags.item(heads[index]) in _DESCRIBING_TAGS
    ]
    # "She is a nurse" says something of her, but "A nurse is a nurse" does not say who she is.
    if referring := [index for index in descriptions if not parse.predicates[heads[index]]]:
        widths = {index: len(range(*mentions.wordings[index].core)) for index in referring}
        return called(
            min(referring, key=lambda index: max(widths[index], _SHORT_DESCRIPTION_WORDS)), "description"
        )
    if descriptions:
        return called(descriptions[0], "other")
    return EntityName(_text(analysis, mentions.phrases.span(entity[0])), "other", entity[0])


def character_span(analysis: Analysis, words: Span) -> Span:
    """Where these words stand. The full stop of "Acme Corp." is left to the sentence if it ends one."""
    characters = analysis.words.characters(words)
    if (
        _ABBREVIATION.fullmatch(analysis.words.forms[words.end - 1])
        and (words.end == len(analysis.words) or analysis.parse.opens_sentence[words.end])
        and not (analysis.words.segmented or analysis.mentions.given)
    ):
        return Span(characters.start, characters.end - 1)
    return characters


def _text(analysis: Analysis, words: Span) -> str:
    start, end = character_span(analysis, words)
    written = analysis.words.text[start:end]
    return " ".join(SOFT_HYPHEN.sub("", written).split() or written.split())


def _mid_sentence(analysis: Analysis, first: int, description: str) -> str | None:
    parse, opening = analysis.parse, analysis.words.forms[first]
    if parse.proper[first] or (not opening[1:].islower() and len(opening) > 1):
        return None
    # An adjective such as "French" may owe its capital to more than its place in the sentence.
    keeps_capital = parse.tags.item(first) == "JJ" and not parse.opens_sentence[first]
    return description if keeps_capital else description[0].lower() + description[1:]
