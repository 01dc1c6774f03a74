"""How each mention would read with its entity's name."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from relatum._core.document import Document, Entity, Mention, Span
from relatum._names.parsing import parse_name
from relatum._names.places import country_named, country_of_adjective
from relatum._names.spelling import name_words
from relatum._names.vocabulary import GENERIC_NOUNS
from relatum._pipeline.rewrite import bracketed
from relatum._text.agreement import PRONOUNS, TITLES, Pronoun

_SHORTENED_TYPES = ("person", "organization")
"""Those with short names. Another's longer name is as likely its neighbour's: Coron, and Coron Island."""
_POSSESSIVES = frozenset("my mine our ours your yours thy thine his hers its their theirs".split())
_DEFINITE_WORDS = "the|this|that|these|those|my|our|your|his|her|its|their"
_DEFINITE = re.compile(rf"((?i:{_DEFINITE_WORDS})|([A-Z]\S*\s)*[A-Z]\S*['’]s)\s")
_DETERMINER = re.compile(rf"^(an?|{_DEFINITE_WORDS})\s", re.IGNORECASE)
_CAPITALISED = re.compile(r"(?<=\s)[A-Z]\w+")
_SURE_NARRATOR = 0.95
"""Below this, the name of an "I" is usually that of somebody who is only addressed or credited."""
_BEFORE_NAME = re.compile(r" [A-Z][a-z]")
_OF_PHRASE = re.compile(r"\s+of(\s+[\w.-]+){1,4}")
_REST_OF_WORD = re.compile(r"(-?\w)*(?P<clitic>['’](s|d|m|ll|re|ve)\b|(?<=s)['’](?=\s\w))?")


class Edit(NamedTuple):
    """`text` takes the place of `span`, which is empty for an insertion."""

    span: Span
    text: str


class Reference(NamedTuple):
    entity: Entity
    mention: Mention
    edit: Edit | None
    """None if the mention already says who it is."""


class Spans:
    """Whether an offset lies inside any of some spans."""

    def __init__(self, spans: Iterable[Span]) -> None:
        self._edges: list[int] = []
        for start, end in sorted(spans):
            if self._edges and start <= self._edges[-1]:
                self._edges[-1] = max(end, self._edges[-1])
            else:
                self._edges += start, end

    def __contains__(self, offset: int) -> bool:
        return bisect_right(self._edges, offset) % 2 == 1


def references(document: Document, min_confidence: float) -> Iterator[Reference]:
    """The mentions that say who their entity is, and those that can surely be made to."""
    editor = _Editor(document)
    for entity in document.entities:
        name = added_name(entity, document.text)
        for mention in entity.mentions:
            if _says_who(entity, name, mention, document.text):
                yield Reference(entity, mention, None)
            elif name.lower() in GENERIC_NOUNS:  # "the Republic" says no more than "it"
                continue
            elif mention.confidence >= min_confidence and (edit := editor.edit(entity, name, mention)):
                yield Reference(entity, mention, edit)


def added_name(entity: Entity, text: str) -> str:
    if not entity.aliases:
        return _DETERMINER.sub("", entity.name)
    if entity.type in _SHORTENED_TYPES:
        return entity.name
    uses = Counter(_proper_name(mention, text) for mention in entity.mentions if mention.form == "name")
    whole = (alias for alias in entity.aliases if not _is_short(alias) and not country_of_adjective(alias))
    return max(whole, key=uses.__getitem__, default=entity.name)


def _proper_name(mention: Mention, text: str) -> str:
    return " ".join(text[slice(*mention.name or mention.head)].split())


def _is_short(name: str) -> bool:
    """As "UK" and "the Bay" are."""
    return bool(parse_name(name, personal=False).acronym) or name.lower() in GENERIC_NOUNS


def _says_who(entity: Entity, name: str, mention: Mention, text: str) -> bool:
    if mention.form != "name":
        # "The union" lacks what makes "the Fellesforbundet union" one of its kind.
        is_whole = all(word in mention.text for word in _CAPITALISED.findall(entity.name))
        return mention.form == "nominal" and not entity.aliases and (is_whole or bool(entity.members))
    said = _proper_name(mention, text)
    if country_of_adjective(said) and said != name:
        return False
    if (
        entity.members
        or name in mention.text
        or (entity.type not in _SHORTENED_TYPES and not _is_short(said))
    ):
        return True
    # A given name and a surname are enough, without a middle name.
    if entity.type == "person" and sum(word[0].isupper() for word in said.split()) > 1:
        return True
    parsed = parse_name(name, personal=entity.type == "person")
    # A missing legal form tells a reader little, but a title may tell two people apart.
    words = name_words(name) if parsed.personal or parsed.country else parsed.words
    return {*words} - {"the"} <= {*name_words(mention.text), *name_words(mention.text.replace("-", " "))}


class _Editor:
    def __init__(self, document: Document) -> None:
        self._text = document.text
        self._replacements = {each.start: each for each in document.replacements or ()}
        marked = [span for block in document.blocks or () for span in block.quoted]
        self._marked = Spans(marked)
        self._quoted = Spans([*marked, *(Span(quote.start, quote.end) for quote in document.quotes)])
        names = [mention.name for entity in document.entities for mention in entity.mentions if mention.name]
        self._inside_names = Spans(Span(start + 1, end) for start, end in names)

    def edit(self, entity: Entity, name: str, mention: Mention) -> Edit | None:
        if mention.form == "pronoun":
            edit = self._pronoun(entity, name, mention)
        elif mention.form == "name":
            edit = self._short_name(entity, name, mention)
        else:
            edit = self._description(entity, name, mention)
        # The "Bell" of "the Bell Foundation" is no place for a name.
        return None if edit is None or any(edge in self._inside_names for edge in edit.span) else edit

    def _pronoun(self, entity: Entity, name: str, mention: Mention) -> Edit | None:
        if replacement := self._replacements.get(mention.start):
            span = Span(replacement.start, replacement.end)
            text = replacement.text.replace(entity.name, name) if entity.aliases else replacement.text
            # Between quotation marks, the replacement has its brackets already.
            is_in_turn = span.start in self._quoted and span.start not in self._marked
            return Edit(span, bracketed(self._text[slice(*span)], text) if is_in_turn else text)
        word = mention.text.lower()
        if word not in PRONOUNS or "sel" in word or not entity.aliases:
            return None
        # "You" is as often anybody, and a quotation or a turn gets its speaker instead of a name for "I".
        is_narrator = mention.start not in self._quoted and mention.confidence >= _SURE_NARRATOR
        if PRONOUNS[word] == Pronoun.YOU or (PRONOUNS[word] == Pronoun.I and not is_narrator):
            return None
        end, _ = self._end_of_word(mention.end)
        return _gloss(end, entity, name, possessive=word in _POSSESSIVES)

    def _short_name(self, entity: Entity, name: str, mention: Mention) -> Edit | None:
        span, said, full = mention.name or mention.head, _proper_name(mention, self._text), name_words(name)
        if country_of_adjective(said) or _BEFORE_NAME.match(self._text, span.end):  # as in "AFC South"
            return None
        # Not "Dr. Mr. Dallow", nor "the The Times".
        would_repeat = span.start > mention.start and not {"the", *TITLES}.isdisjoint(full[:1])
        if set(name_words(said)) < set(full) and not would_repeat and span.start not in self._quoted:
            return Edit(span, name)
        end, has_clitic = self._end_of_word(span.end)
        return _gloss(end, entity, name, possessive=has_clitic and mention.end >= end)

    def _description(self, entity: Entity, name: str, mention: Mention) -> Edit | None:
        """Its words stay, as a search may be for them. "A nurse" and "at school" do not say which."""
        if not _DEFINITE.match(mention.text) or name.casefold() in mention.text.casefold():
            return None
        # A speaker's "this court" or "this city" is where they stand, and not the last one named.
        is_here = mention.text.lower().startswith("this ") and entity.type in ("place", "organization")
        if is_here and mention.start in self._quoted:
            return None
        noun = self._text[slice(*mention.head)].lower()
        # Two descriptions are too often two things unless they share a noun, and "the states" is no country.
        if (noun.endswith("s") and country_named(name)) or not (entity.aliases or noun in name_words(name)):
            return None
        if _BEFORE_NAME.match(self._text, mention.head.end):  # a title, as in "developer Ana Ruiz"
            return None
        is_short = _OF_PHRASE.fullmatch(self._text, mention.head.end, mention.end)
        end, has_clitic = self._end_of_word(mention.end if is_short else mention.head.end)
        return _gloss(end, entity, name, possessive=has_clitic and mention.end >= end)

    def _end_of_word(self, offset: int) -> tuple[int, bool]:
        """Past any 's or contraction, and whether there is one."""
        rest = _REST_OF_WORD.match(self._text, offset)
        assert rest  # it can match nothing
        return rest.end(), bool(rest["clitic"])


def _gloss(offset: int, entity: Entity, name: str, *, possessive: bool) -> Edit:
    ending = "" if not possessive else "'" if name.endswith("s") and entity.type != "person" else "'s"
    return Edit(Span(offset, offset), bracketed("", name + ending))
