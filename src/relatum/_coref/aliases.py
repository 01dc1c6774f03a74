"""Where a text says that a name belongs to someone: appositions, copulas and phrases such as "known as"."""

import re
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from relatum._analysis.analysis import Analysis
from relatum._analysis.names import mention_kinds
from relatum._analysis.speakers import NOBODY, Identities
from relatum._core.corpus import ROOT
from relatum._coref.roles import Grammar
from relatum._names.parsing import Name
from relatum._text.agreement import Pronoun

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
_KNOWING_VERBS = frozenset({"know", "knows", "knew"})
_OPENINGS = (",", "(", "—", "--")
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


def with_introductions(identities: Identities, analysis: Analysis, aliases: Iterable[Alias]) -> Identities:
    """The name in "I'm Ana Ruiz" and in "my name is Ana Ruiz" is whoever that "I" is known to be."""
    mentions, known, kinds = analysis.mentions, identities.known.copy(), mention_kinds(analysis)
    for bearer, name, explicit in aliases:
        if mentions.pronouns[bearer] == Pronoun.I and known[name] == NOBODY and kinds[name] == "person":
            end = mentions.phrases.ends.item(bearer)
            if explicit or analysis.words.forms[end : end + 1] in (("am",), ("'m",)):
                known[name] = known[bearer]
    return identities._replace(known=known)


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
            alike = (self._kinds[bearer] == "person") == (self._kinds[name] == "person")
            is_plain = alike or self._is_quoted(name) or self._is_nickname(name, bearer, before)
            yield Alias(bearer, name, explicit=is_plain)
        elif (bearer := self._apposed_to(head, before)) is not None and not self._are_listed(bearer, name):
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
        return self._called_so(name, before[-1])

    def _called_so(self, name: int, previous: int) -> int | None:
        """The bearer in 'friends call Ana "Moose"', 'we know Ana as Moose' and 'Ana, "Moose" to us'."""
        forms, (start, end) = self._forms, self._phrases.span(name)
        is_quoted = self._is_quoted(name)
        if is_quoted and forms[previous] in _OPENINGS and "to" in forms[end : end + 2]:
            return self._by_end.get(previous)
        has_as = forms[previous] == "as"
        bearer = self._by_end.get(previous if has_as else previous + 1)
        if bearer is None or self._phrases.ends[bearer] > start:
            return None
        verb = forms[max(self._phrases.starts[bearer] - 1, 0)].lower()
        is_complement = is_quoted or self._grammar.dependencies[self._phrases.heads[name]] == "xcomp"
        return (
            bearer
            if (verb in _KNOWING_VERBS if has_as else verb in _NAMING_VERBS and is_complement)
            else None
        )

    def _is_nickname(self, name: int, bearer: int, before: list[int]) -> bool:
        """A person who is "known as" one word. Alone, such a word is easily taken for a firm or a thing."""
        start, end = self._phrases.span(name)
        wording = " ".join(self._forms[word].lower() for word in before[-2:])
        return (
            end - start == 1
            and self._kinds[bearer] == "person"
            and wording.endswith(("known as", "nicknamed"))
        )

    def _is_quoted(self, name: int) -> bool:
        start = self._phrases.starts.item(name)
        return not _QUOTATION_MARKS.isdisjoint(self._forms[start - 1 : start + 1])

    def _is_passive(self, verb: int) -> bool:
        """ "Ana called Tom" names nobody."""
        dependencies = self._grammar.dependencies
        auxiliaries = {dependencies[word] for word in range(max(verb - 3, 0), verb)}
        return dependencies[verb] == "acl" or "aux:pass" in auxiliaries or self._forms[verb - 1] == "("

    def _after_opening(self, word: int) -> int | None:
        """The mention before the comma or bracket that this word follows, after any adverbs or "whose"."""
        word = next((each for each in range(max(word - 2, 0), word) if self._forms[each] == "whose"), word)
        word -= 1
        while word > 0 and self._parse.tags.item(word).startswith("RB"):
            word -= 1
        return self._by_end.get(word) if word > 0 and self._forms[word] in _OPENINGS else None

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

    def _are_listed(self, one: int, other: int) -> bool:
        """The parser sees an apposition in "Orbell Inc, Quist Inc"."""
        return all(each in self._names and self._names[each].suffix for each in (one, other))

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
