"""Which words of a mention name its entity."""

import re
from itertools import compress, takewhile
from typing import NamedTuple

from relatum._analysis.syntax import Parse
from relatum._core.arrays import Ints
from relatum._core.document import Form, Span
from relatum._names.parsing import ALL_TITLES
from relatum._names.vocabulary import (
    FUNCTION_WORDS,
    GENERIC_NOUNS,
    OFFICE_MODIFIERS,
    OFFICES,
    PARTICLES,
    RANKS,
)
from relatum._network.labels import NameTag
from relatum._text.agreement import TITLES

_PRONOUN_TAGS = frozenset({"PRP", "PRP$", "WP", "WP$", "WDT"})
_TRAILING_TAGS = frozenset({"POS", ",", ".", ":", "-LRB-", "``", "''", "HYPH"})
_LEADING_TAGS = frozenset({",", ".", ":", "-LRB-", "``", "''", "HYPH", "NFP"})
_PARENTHETICAL_TAGS = frozenset({",", ":", "-LRB-"})
_KEPT_TITLES = TITLES.keys() | RANKS
_SINGULAR = ("NN", "NNP")
_CLAUSES = frozenset({"acl", "acl:relcl", "appos", "advcl", "advcl:relcl", "parataxis"})
_ARTICLES = frozenset({"the", "a", "an"})
_MAX_DESCRIPTION_WORDS = 8
_MANY_NAMES = 50
_OPENER = re.compile(
    r"ah|alas|hitherto|however|meanwhile|moreover|nevertheless|oh|perhaps|thereafter|thereupon|whereupon"
    r"|yesterday|\w{3,}(ently|antly|ously|fully|ally|edly|ingly|ately|ively|enly)"
)
"""Words that the tagger can take for a given name when they open a sentence."""


class Wording(NamedTuple):
    form: Form
    core: Span
    """The proper name without its titles, or the description without its clauses and asides."""
    titles: tuple[str, ...] = ()
    """The forms of address and ranks that stand directly before `core`."""
    coordinated: bool = False


class WordingReader:
    def __init__(self, forms: tuple[str, ...], parse: Parse, name_tags: Ints, pronouns: Ints) -> None:
        # Lists, because the methods below look at one word at a time.
        self._forms = forms
        self._has_capitals = any(map(str.istitle, forms))
        self._tags: list[str] = parse.tags.tolist()
        self._governors: list[int] = parse.governors.tolist()
        self._dependencies: list[str] = parse.dependencies.tolist()
        self._proper: list[bool] = parse.proper.tolist()
        names = list(compress(forms, self._proper))
        self._capitalises_names = len(names) >= _MANY_NAMES and sum(map(str.islower, names)) < len(names) / 10
        self._says_monsieur = "M." in forms and "monsieur" in forms
        self._name_tags: list[int] = name_tags.tolist()
        self._pronouns: list[int] = pronouns.tolist()

    def wording(self, span: Span, head: int, *, person: bool) -> Wording:
        conjuncts = [word for word in self._dependents(head, span) if self._dependencies[word] == "conj"]
        name = self._numbered(head, span)
        name = name or (self._name_around(head, span) if self._is_name(head, span) else None)
        # In "Marks and Spencer" the conjunction is inside one name.
        if conjuncts and not (name and conjuncts[-1] < name.end):
            if name and all(self._proper[word] for word in conjuncts):
                first, _ = self._without_titles(name, span) if person else (name, ())
                last = self._name_around(conjuncts[-1], span)
                return Wording("name", Span(first.start, last.end), coordinated=True)
            return Wording("nominal", self._description(span, conjuncts[-1]), coordinated=True)
        if person and (closing := self._closing_name(span, head)):
            name = closing
        if name:
            return self._personal_name(name, span) if person else Wording("name", name)
        if self._tags[head] in _PRONOUN_TAGS or self._pronouns[head]:
            return Wording("pronoun", Span(head, head + 1))
        return Wording("nominal", self._description(span, head))

    def _numbered(self, head: int, span: Span) -> Span | None:
        """As "Contract No. 4471" is, whatever the tags of its words."""
        if self._proper[head] or not (self._forms[head].istitle() and self._tags[head] == "NN"):
            return None
        number = head + (3 if self._forms[head + 1 : head + 3] == ("No", ".") else 1)
        if number >= span.end or not any(map(str.isdigit, self._forms[number])):
            return None
        start = head
        while start > span.start and self._dependencies[start - 1] == "compound":
            start -= 1
        return Span(start, span.end) if number + 1 == span.end else None

    def _is_name(self, head: int, span: Span) -> bool:
        """Whatever its tag, "the library" in a text with capitals is not called Library."""
        has_article = self._has_capitals and self._forms[span.start].lower() in _ARTICLES
        is_common = (
            (has_article or self._capitalises_names) and head == span.end - 1 and self._forms[head].islower()
        )
        return self._proper[head] and not is_common and not self._is_fragment(head, span)

    def _is_fragment(self, head: int, span: Span) -> bool:
        """Of a word that was broken off or hyphenated, or of an office: "thr-", "ly", "Prime"."""
        form, before = self._forms[head], self._forms[head - 1] if head else ""
        is_broken = form.strip("-") != form or (form.islower() and before.endswith("-"))
        is_office = any(word.lower() in OFFICES for word in self._forms[head + 1 : head + 2])
        return span.end - span.start == 1 and (is_broken or (is_office and form.lower() in OFFICE_MODIFIERS))

    def _closing_name(self, span: Span, head: int) -> Span | None:
        """The full name after an office that the parser made the head: "Secretary of State Ana Ruiz"."""
        end = self._trimmed(span, head).end
        start = end - (3 if self._tags[end - 2] == "HYPH" else 1)
        while start > head and self._continues_name(start):
            start -= 1
        if (
            start <= head
            or end - start < 2
            or not self._proper[start]
            or self._tags[start - 1] not in _SINGULAR
        ):
            return None
        between = range(head + 1, start)
        has_of = any(self._forms[word] == "of" for word in between)
        # In "the wife of President Ruiz", the name is another's.
        if has_of and (self._title(head) not in ALL_TITLES or self._title(start - 1) in ALL_TITLES):
            return None
        is_one_office = all(
            self._forms[word] == "of" or self._tags[word] in (("NNP",) if has_of else (*_SINGULAR, "HYPH"))
            for word in between
        )
        return Span(start, end) if is_one_office and self._tags[head] in _SINGULAR else None

    def _dependents(self, head: int, span: Span) -> list[int]:
        return [word for word in range(head + 1, span.end) if self._governors[word] == head]

    def _name_around(self, head: int, span: Span) -> Span:
        """The name that the name tagger sees at `head`, with any further proper nouns of the same phrase."""
        start, end = head, head + 1
        while start > span.start and (self._continues_name(start) or self._joins(start - 1, head)):
            start -= 1
        while end < span.end and (length := self._continuation(end, head, span)):
            end += length
        while start < head and self._is_stray(start, head):
            start += 1
        while end > head + 1 and self._forms[end - 1] in FUNCTION_WORDS:
            end -= 1
        return self._trimmed(Span(start, end), head)

    def _is_stray(self, word: int, head: int) -> bool:
        """Whether it cannot open a name, as in "the liberal Free Democrats"."""
        form = self._forms[word]
        is_common = form.islower() and self._forms[head][0].isupper() and not self._proper[word]
        return form == "the" or (is_common and form not in PARTICLES)

    def _continuation(self, word: int, head: int, span: Span) -> int:
        """How many words from this one on belong to the name before it."""
        continues = self._continues_name(word) or self._joins(word, head)
        # The taggers often end a name early: Office |for Tidal Power, Bank of |Wick, 14|-302, Ana |"Gus" Roy.
        if (
            self._forms[word] in ("of", "for")
            and (continues or self._forms[word - 1].lower() in GENERIC_NOUNS)
            and (proper := len(list(takewhile(bool, self._proper[word + 1 : span.end]))))
        ):
            return 1 + proper
        if continues:
            return 1
        tags = self._tags[word : span.end]
        if tags[0] == "HYPH" and len(tags) > 1 and self._name_tags[word + 1] == NameTag.CONTINUES:
            return 2
        if tags[:4] == ["``", "NNP", "''", "NNP"]:
            return 4
        return 0

    def _personal_name(self, name: Span, span: Span) -> Wording:
        start, end = name
        if self._title(end - 1) in ALL_TITLES:  # the parser made "Judge" the head of "Judge Mara Quell"
            title = end - 1
            while end < span.end and self._proper[end]:
                end += 1
            start = title if end > title + 1 else start
        if end + 1 < span.end and self._tags[end] == "HYPH" and self._ends_name(end + 1, span):
            end += 2  # Bashar al|-Assad, Ban Ki|-moon
        titled = start > span.start and self._title(start - 1) in ALL_TITLES  # as in "Mrs. King"
        is_office = all(self._title(word) in OFFICE_MODIFIERS for word in range(start, end - 1))
        if is_office and self._title(end - 1) in ALL_TITLES and not (titled and end - start == 1):
            return Wording("nominal", self._description(span, end - 1))
        if self._tags[end - 1] not in _SINGULAR and self._title(end - 1).removesuffix("s") in OFFICES:
            return Wording("nominal", self._description(span, end - 1))
        if end - start > 1 and _OPENER.fullmatch(self._forms[start].lower()):
            start += 1
        return Wording("name", *self._without_titles(Span(start, end), span))

    def _ends_name(self, word: int, span: Span) -> bool:
        return self._proper[word] or (
            word + 1 == self._trimmed(span, word).end and self._tags[word][0] not in "JV"
        )

    def _continues_name(self, word: int) -> bool:
        return self._name_tags[word] == NameTag.CONTINUES and self._name_tags[word - 1] != NameTag.OUTSIDE

    def _joins(self, word: int, head: int) -> bool:
        is_part = self._proper[word] or self._tags[word] == "CD"
        return is_part and self._governors[word] == head and self._dependencies[word] == "flat"

    def _without_titles(self, name: Span, span: Span) -> tuple[Span, tuple[str, ...]]:
        start = name.start
        while start < name.end - 1 and self._is_title(start, name) and self._forms[start + 1] != "of":
            start += 1
        first = start
        while first > span.start and self._title(first - 1) in _KEPT_TITLES:
            first -= 1
        return Span(start, name.end), tuple(map(self._title, range(first, start)))

    def _is_title(self, word: int, name: Span) -> bool:
        """ "Queen" is kept in "Queen Victoria" if the name tagger takes it in, since little would be left."""
        is_spare = self._name_tags[word] == NameTag.OUTSIDE or name.end - word > 2
        return self._title(word) in (ALL_TITLES if is_spare else TITLES)

    def _title(self, word: int) -> str:
        form = self._forms[word]
        return "monsieur" if form == "M." and self._says_monsieur else form.lower().rstrip(".")

    def _description(self, span: Span, head: int) -> Span:
        """Up to the head, and on through its modifiers if they are short and hold no clause or aside."""
        end = head + 1
        while (
            end < span.end and self._tags[end] not in _PARENTHETICAL_TAGS and not self._in_clause(end, head)
        ):
            end += 1
        if end - span.start > _MAX_DESCRIPTION_WORDS:
            end = head + 1
        return self._trimmed(Span(span.start, end), head)

    def _in_clause(self, word: int, head: int) -> bool:
        while word > head:
            if self._dependencies[word] in _CLAUSES:
                return True
            word = self._governors[word]
        return False

    def _trimmed(self, span: Span, head: int) -> Span:
        start, end = span
        while start < head and self._tags[start] in _LEADING_TAGS:
            start += 1
        while end > head + 1 and self._tags[end - 1] in _TRAILING_TAGS:
            end -= 1
        return Span(start, end)
