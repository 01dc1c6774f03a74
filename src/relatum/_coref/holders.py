"""Who holds a role: "its chief engineer", "its founder" and "his aunt" are whoever was last given it."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from relatum._analysis.analysis import Analysis
from relatum._analysis.names import mention_kinds
from relatum._core.corpus import ROOT
from relatum._coref.mixture import Labelling
from relatum._coref.roles import Grammar
from relatum._names.vocabulary import EPITHETS

_KIN = frozenset(
    "aunt father fiance fiancee grandfather grandmother husband mother nephew niece uncle wife".split()
)
"""A person may have any number of friends, brothers and colleagues, and a text speaks of several."""
_OTHER_HOLDER = frozenset(
    "a an another any ex first former future last new next no other previous second".split()
)
_IDLE = EPITHETS | {"current", "own", "the"}
_OWNERS = ("nmod:poss", "of", "at", "for", "compound")
_AGENT_NOUN = re.compile(r"(\w{3,}?)(?:er|or|man|woman|person)?")
_INFLECTED_VERB = re.compile(r"(\w{3,}?)(?:ed|es|s)")
_IRREGULAR = {
    **dict.fromkeys(("wrote", "written"), "auth"),
    **dict.fromkeys(("established", "started"), "found"),
    **{"built": "build", "led": "lead"},
}
_DOUBTFUL = 0.5


class _Role(NamedTuple):
    word: int
    owner: int
    """A mention, as is the holder."""
    title: tuple[str, ...]
    """Its last word is a stem, which "founder" shares with "founded"."""
    holder: int
    is_given: bool
    """Whether the text says here who holds it, who may be a successor."""


def role_holders(analysis: Analysis, labelling: Labelling) -> dict[int, int]:
    """Antecedents for the descriptions by role that the labelling leaves without a name, or in doubt."""
    reader, labels = _RoleReader(analysis), labelling.labels
    holders: dict[tuple[int, tuple[str, ...]], int] = {}
    links = {}
    for _, owner, title, mention, is_given in sorted((*reader.nouns(), *reader.verbs())):
        key = labels.item(owner), title
        is_open = not labelling.named[labels[mention]] or labelling.probabilities[mention] < _DOUBTFUL
        if not is_given and is_open and holders.get(key, mention) < mention:
            links[mention] = holders[key]
        else:
            holders[key] = mention
    return links


class _RoleReader:
    def __init__(self, analysis: Analysis) -> None:
        self._mentions, self._parse, self._kinds = analysis.mentions, analysis.parse, mention_kinds(analysis)
        self._forms, self._grammar = analysis.words.forms, Grammar(analysis.parse, analysis.words.forms)
        heads, wordings = analysis.mentions.phrases.heads.tolist(), analysis.mentions.wordings
        self._by_head = {head: mention for mention, head in enumerate(heads)}
        several = {head for head, wording in zip(heads, wordings, strict=True) if wording.coordinated}
        self._people = {
            head: mention
            for head, mention in self._by_head.items()
            if self._kinds[mention] == "person" and not analysis.mentions.is_plural[mention]
            if head not in several
        }
        self._dependents: dict[tuple[int, str], int] = {}
        """The first mention that depends on this word, by its dependency and by its preposition."""
        for head, mention in self._by_head.items():
            for link in filter(
                None, (self._grammar.dependencies[head], self._grammar.prepositions.get(head))
            ):
                self._dependents.setdefault((self._grammar.governors[head], link), mention)

    def nouns(self) -> Iterator[_Role]:
        """As in "its chief engineer", "Ana, chair of Orbell" and "Orbell hired Ana as chef"."""
        phrases = self._mentions.phrases
        for head, mention in self._people.items():
            if self._mentions.forms[mention] != "nominal" or (owner := self._owner(head)) is None:
                continue
            start = phrases.starts.item(mention)
            start = max(start, phrases.ends.item(owner)) if phrases.heads[owner] < head else start
            *modifiers, noun = (word.lower() for word in self._forms[min(start, head) : head + 1])
            stem = _AGENT_NOUN.fullmatch(noun)
            if (
                stem
                and _OTHER_HOLDER.isdisjoint(modifiers)
                and (noun in _KIN or self._kinds[owner] != "person")
            ):
                title = (*(word for word in modifiers if word not in _IDLE), stem[1])
                bearer = self._bearer(head)
                yield _Role(head, owner, title, mention if bearer is None else bearer, bearer is not None)

    def verbs(self) -> Iterator[_Role]:
        """As in "Ana founded Orbell" and "Orbell is owned by Ana"."""
        for (verb, dependency), owner in self._dependents.items():
            if (
                verb == ROOT
                or dependency not in ("obj", "nsubj:pass")
                or self._forms[verb - 1] in ("never", "not")
            ):
                continue
            form, agent = self._forms[verb], self._dependents.get((verb, "by"))
            doer = self._subject(verb) if dependency == "obj" else agent
            inflected = _INFLECTED_VERB.fullmatch(form)
            if doer is not None and (stem := _IRREGULAR.get(form) or (inflected and inflected[1])):
                yield _Role(verb, owner, (stem,), doer, is_given=True)

    def _owner(self, head: int) -> int | None:
        owners = [self._dependents.get((head, link)) for link in _OWNERS]
        verb = self._grammar.governors[head]
        appointer = self._dependents.get((verb, "nsubj"), self._by_head.get(verb - 1))
        if self._is_complement(head) and appointer is not None and self._kinds[appointer] == "organization":
            owners.insert(-1, appointer)
        return next((each for each in owners if each is not None), None)

    def _bearer(self, head: int) -> int | None:
        """The person of whom the noun is said."""
        grammar = self._grammar
        if grammar.dependencies[head] == "appos":
            return self._people.get(grammar.governors[head])
        if self._is_complement(head):
            verb = grammar.governors[head]
            return self._dependents.get((verb, "obj"), self._subject(verb))
        if self._parse.predicates[head]:
            return self._subject(head)
        apposed = self._dependents.get((head, "appos"))
        return apposed if apposed is not None and self._mentions.is_name[apposed] else None

    def _subject(self, predicate: int) -> int | None:
        subject = self._grammar.subject_of(predicate)
        return None if subject is None else self._people.get(subject)

    def _is_complement(self, head: int) -> bool:
        grammar = self._grammar
        return grammar.dependencies[head] == "xcomp" or grammar.prepositions.get(head) == "as"
