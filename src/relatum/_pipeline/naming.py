"""What to call an entity."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from relatum._analysis.analysis import Analysis
from relatum._analysis.names import mention_kinds
from relatum._analysis.speakers import NOBODY
from relatum._core.document import Span
from relatum._names.matching import Match, match
from relatum._names.parsing import parse_name
from relatum._names.places import country_named, country_of_adjective

_ABBREVIATION = re.compile(r"[^.]+\.")
_PLACEHOLDER = re.compile(r"\d|\b(speaker|unknown|unidentified|anonymous)\b", re.IGNORECASE)
_PART = re.compile(r"[AQ]|(?i:caller|customer|guest|host|interviewe[er]|participant|respondent|witness)")
"""A speaker's label that says what part they take."""
_NICKNAME = re.compile(r""" ["“‘(] ?([^"”’)]+?) ?["”’)](?= )""")
_DESCRIBING_TAGS = frozenset({"NN", "NNS", "NNP", "NNPS", "FW", "CD", "JJ"})
_SHORT_DESCRIPTION_WORDS = 8


Kind = Literal["name", "speaker", "group", "description", "other"]
"""An "other" cannot stand in for a pronoun: it is a pronoun itself, a clause or a predicate."""


class EntityName(NamedTuple):
    text: str
    kind: Kind
    source: int | None = None
    """The mention that it is taken from."""
    plural: bool = False
    mid_sentence: str | None = None
    """How it reads inside a sentence, if its first letter takes the case of its position."""
    aliases: tuple[str, ...] = ()


def speaker_name(label: str) -> EntityName:
    """A label that is a name is also an alias, by which a graph joins the rows of a chat."""
    text = " ".join(label.split())
    return EntityName(text, "speaker", aliases=() if _PLACEHOLDER.search(text) else (text,))


def entity_names(analysis: Analysis, entities: Sequence[Sequence[int]]) -> list[EntityName]:
    """A name keeps its title where another person has the same surname: "Mrs. Dallow", "Mr. Dallow"."""
    names = [entity_name(analysis, entity) for entity in entities]
    kinds = mention_kinds(analysis)
    people = [
        index
        for index, name in enumerate(names)
        if name.kind == "name" and name.source is not None and kinds[name.source] == "person"
    ]
    surnames, texts = (Counter(key(names[index].text) for index in people) for key in (_last_word, str))
    for index in people:
        name = names[index]
        if texts[name.text] > 1 or surnames[name.text] > 1:
            titled = Counter(_titled_names(analysis, entities[index], name.text))
            text = max(titled, key=titled.__getitem__, default=name.text)
            names[index] = name._replace(text=text, aliases=tuple(dict.fromkeys((text, *name.aliases))))
    return names


def group_name(members: Sequence[EntityName]) -> EntityName | None:
    """ "Ana Ruiz and the porter", if each member has a name or a description."""
    if any(member.kind == "other" for member in members):
        return None
    first, (*middle, last) = members[0], (each.mid_sentence or each.text for each in members[1:])
    rest = "".join(f", {each}" for each in middle) + f" and {last}"
    return EntityName(
        first.text + rest, "group", None, True, first.mid_sentence and first.mid_sentence + rest
    )


def entity_name(analysis: Analysis, entity: Sequence[int], *, speakers: bool = True) -> EntityName:
    """The best proper name, else a speaker's label, the first short description or the first mention."""
    mentions, parse, heads = analysis.mentions, analysis.parse, analysis.mentions.phrases.heads

    def called(source: int, kind: Kind) -> EntityName:
        core = mentions.wordings[source].core
        text = _text(analysis, core)
        inside = _mid_sentence(analysis, core.start, text) if kind == "description" else None
        return EntityName(text, kind, source, mentions.is_plural.item(source), inside)

    if names := [index for index in entity if mentions.is_name[index]]:
        return _best_name(analysis, names)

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


def _best_name(analysis: Analysis, names: Sequence[int]) -> EntityName:
    """A person's most used full name, or the longest form of anything else's most used name."""
    mentions = analysis.mentions
    personal = analysis.labels.entity_kinds[mentions.types[names].sum(axis=0).argmax()] == "person"
    spellings = {index: _spellings(analysis, index, personal=personal) for index in names}
    uses = Counter(texts[0] for texts in spellings.values())

    usual = parse_name(max(uses, key=uses.__getitem__), personal=False)

    def merit(index: int) -> tuple[bool, int, bool, int, int]:
        text = spellings[index][0]
        # A former name may be the longest.
        is_usual = bool(usual.acronym) or match(parse_name(text, personal=False), usual) >= Match.VARIANT
        is_fit = not (_PLACEHOLDER.search(text) or _PART.fullmatch(text)) if personal else is_usual
        words = len(parse_name(text, personal=True).words[:2] if personal else text.split())
        # A headline's capitals lose to the name as it is usually written.
        return is_fit, words, text not in (text.upper(), text.lower()), uses[text], len(text)

    best = max(names, key=merit)
    aliases = tuple(dict.fromkeys(text for index in (best, *names) for text in spellings[index]))
    # A singular "they" nearby makes the encoder take one person for several.
    is_family = analysis.parse.tags[mentions.wordings[best].core.end - 1] == "NNPS"
    can_be_plural = not personal or mentions.wordings[best].coordinated or is_family
    return EntityName(
        aliases[0], "name", best, mentions.is_plural.item(best) and can_be_plural, aliases=aliases
    )


def _spellings(analysis: Analysis, mention: int, *, personal: bool) -> tuple[str, ...]:
    """The name that a mention gives, and then any other that it holds."""
    core = analysis.mentions.wordings[mention].core
    text = _text(analysis, core)
    if personal and (nickname := _NICKNAME.search(text)):
        return text.replace(nickname[0], "", 1), nickname[1]
    if country := country_of_modifier(analysis, mention):
        return country, text
    return (text.removeprefix("The ") if country_named(text) else text,)


def country_of_modifier(analysis: Analysis, mention: int) -> str | None:
    """Germany for the adjective in "a German firm", but not for the language or for "a German"."""
    core = analysis.mentions.wordings[mention].core
    is_adjective = analysis.parse.dependencies.item(core.end - 1) in ("amod", "compound") or (
        analysis.parse.predicates[core.end - 1] and analysis.parse.tags.item(core.end - 1) == "JJ"
    )
    return country_of_adjective(" ".join(analysis.words.forms[slice(*core)])) if is_adjective else None


def _titled_names(analysis: Analysis, entity: Sequence[int], name: str) -> Iterator[str]:
    for wording in map(analysis.mentions.wordings.__getitem__, entity):
        if wording.titles and _text(analysis, wording.core) == name:
            yield _text(analysis, Span(wording.core.start - len(wording.titles), wording.core.end))


def _last_word(text: str) -> str:
    return text.rpartition(" ")[2]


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
    return analysis.words.shown(character_span(analysis, words))


def _mid_sentence(analysis: Analysis, first: int, description: str) -> str | None:
    parse, opening = analysis.parse, analysis.words.forms[first]
    if parse.proper[first] or (not opening[1:].islower() and len(opening) > 1):
        return None
    # An adjective such as "French" may owe its capital to more than its place in the sentence.
    keeps_capital = parse.tags.item(first) == "JJ" and not parse.opens_sentence[first]
    return description if keeps_capital else description[0].lower() + description[1:]
