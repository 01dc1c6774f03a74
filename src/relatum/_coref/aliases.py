"""Where a text says that a name belongs to someone: appositions, copulas and phrases such as "known as"."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from relatum._analysis.analysis import Analysis
from relatum._analysis.names import mention_kinds
from relatum._core.corpus import ROOT
from relatum._coref.roles import Grammar
from relatum._names.parsing import Name

_WORDS_BEFORE = 8
# Each is matched against the words before a name, without quotation marks. The group is the naming word.
_PARTICIPLE = re.compile(r"\b(called|named|nicknamed|dubbed|renamed|christened|styled|born)$")
_NAMING = re.compile(
    r"\b(known|referred|rebranded|abbreviated|trad(?:es|ed|ing)|writ(?:es|ing)|wrote) (?:\w+ ){0,4}as$"
    r"|\b(alias|aka|a\.k\.a\.?|n[ée]e|formerly|nickname|pseudonym)$"
    r"|\b(go|goes|went|going) by$"
    r"|\b(name|nickname|pseudonym)(?: is| was| to| of)?$"
)
_NAMING_VERBS = frozenset("call calls called calling nicknamed dubbed renamed christened".split())
_NEGATIONS = frozenset({"not", "n't", "never"})
_RELATIVE_TAGS = frozenset({"WP", "WP$", "WDT"})
_QUOTATION_MARKS = frozenset({'"', "'", "``", "''"})
_MODIFIERS = frozenset({"compound", "nmod:poss"})


class Alias(NamedTuple):
    bearer: int
    """A mention of any form."""
    name: int
    explicit: bool
    """Whether the words say so. An apposition or a copula may be a parser's mistake, and only allows it."""


def stated_aliases(analysis: Analysis, names: Mapping[int, Name]) -> list[Alias]:
    reader = _AliasReader(analysis, names)
    return [alias for name in names for alias in reader.aliases(name) if alias.bearer != name]


class _AliasReader:
    def __init__(self, analysis: Analysis, names: Mapping[int, Name]) -> None:
        self._names, self._kinds, self._parse = names, mention_kinds(analysis), analysis.parse
        self._forms, self._grammar = analysis.words.forms, Grammar(analysis.parse, analysis.words.forms)
        self._phrases, self._wordings = analysis.mentions.phrases, analysis.mentions.wordings
        self._by_head = {head: mention for mention, head in enumerate(self._phrases.heads.tolist())}
        self._by_end = {wording.core.end: mention for mention, wording in enumerate(self._wordings)}

    def aliases(self, name: int) -> Iterator[Alias]:
        grammar, head = self._grammar, self._phrases.heads.item(name)
        modifies = grammar.dependencies[head] in _MODIFIERS and grammar.governors[head] != ROOT
        if modifies or self._kinds[name] == "time":
            return
        start = self._phrases.starts.item(name)
        first = max(self._parse.sentence_around(start).start, start - _WORDS_BEFORE)
        before = [word for word in range(first, start) if self._forms[word] not in _QUOTATION_MARKS]
        if not before or any(self._forms[word].lower() in _NEGATIONS for word in before[-4:]):
            return
        if (bearer := self._explicit_bearer(name, before)) is not None:
            quoted = not _QUOTATION_MARKS.isdisjoint(self._forms[start - 1 : start + 1])
            alike = (self._kinds[bearer] == "person") == (self._kinds[name] == "person")
            yield Alias(bearer, name, explicit=quoted or alike)
        elif (bearer := self._apposed_to(head, before)) is not None:
            yield Alias(bearer, name, explicit=self._is_abbreviation(name, bearer))

    def _explicit_bearer(self, name: int, before: list[int]) -> int | None:
        text = " ".join(self._forms[word].lower() for word in before)
        if found := _NAMING.search(text) or _PARTICIPLE.search(text):
            naming = before[-1 - text.count(" ", found.start())]
            if found.re is _NAMING or self._is_passive(naming):
                bearer = self._after_opening(naming)
                bearer = self._described_by(naming) if bearer is None else bearer
                # "Ana was named Player of the Year" gives her a title.
                return None if found[0] == "named" and bearer in self._names else bearer
        # "Friends call Ana Ruiz Moose."
        grammar, head = self._grammar, self._phrases.heads.item(name)
        verb = grammar.governors[head]
        if verb == ROOT or self._forms[verb].lower() not in _NAMING_VERBS:
            return None
        if grammar.dependencies[head] == "xcomp" and grammar.subject_of(head) != grammar.subject_of(verb):
            return self._by_head.get(grammar.subject_of(head) or 0)
        return None

    def _is_passive(self, verb: int) -> bool:
        """ "Ana called Tom" names nobody."""
        dependencies = self._grammar.dependencies
        auxiliaries = {dependencies[word] for word in range(max(verb - 3, 0), verb)}
        return dependencies[verb] == "acl" or "aux:pass" in auxiliaries or self._forms[verb - 1] == "("

    def _after_opening(self, word: int) -> int | None:
        """The mention before the comma or bracket that this word follows, perhaps after adverbs."""
        word -= 1
        while word > 0 and self._parse.tags.item(word).startswith("RB"):
            word -= 1
        return self._by_end.get(word) if word > 0 and self._forms[word] in (",", "(") else None

    def _described_by(self, naming: int) -> int | None:
        """The mention that has the name: its possessor, the noun that its clause modifies, or the subject."""
        grammar, tags = self._grammar, self._parse.tags
        for word in self._parse.ancestry(naming):
            owners = (
                each
                for each in range(max(word - 3, 0), word)
                if grammar.governors[each] == word and grammar.dependencies[each] == "nmod:poss"
            )
            found = next(owners, grammar.subject_of(word))
            if found is not None and tags[found] not in _RELATIVE_TAGS:
                return self._by_head.get(found)
            if grammar.dependencies[word] in ("acl", "acl:relcl", "appos"):
                return self._by_head.get(grammar.governors[word])
        return None

    def _apposed_to(self, head: int, before: list[int]) -> int | None:
        grammar, previous = self._grammar, self._forms[before[-1]].lower()
        if grammar.dependencies[head] == "appos":
            return self._by_head.get(grammar.governors[head])
        if previous in ("(", "/", "or", "now"):
            return self._by_end.get(before[-1], self._after_opening(before[-1]))
        if self._parse.predicates[head] and head not in grammar.prepositions:
            subject = grammar.subject_of(head)
            return None if subject is None else self._by_head.get(subject)
        return None

    def _is_abbreviation(self, name: int, bearer: int) -> bool:
        """As in "Social Democrats (SPD)", where the letters need not be the initials."""
        short, long, core = self._names[name], self._names.get(bearer), self._wordings[name].core
        return (
            long is not None
            and not short.country
            and (not long.personal or long.words[-1].endswith("s"))
            and self._forms[core.start - 1] == "("
            and self._forms[core.end : core.end + 1] == (")",)
            and any(word[0] == short.acronym[:1] for word in long.words)
        )
