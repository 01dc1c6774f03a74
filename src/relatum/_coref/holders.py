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
_ENDED = frozenset("dismissed fired n't never not ousted quit resigned retired sacked stepped until".split())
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
    for role in sorted((*reader.nouns(), *reader.verbs())):
        key, mention = (labels.item(role.owner), role.title), role.holder
        is_open = not labelling.named[labels[mention]] or labelling.probabilities[mention] < _DOUBTFUL
        if not role.is_given and is_open and holders.get(key, mention) < mention:
            links[mention] = holders[key]
        elif role.is_given and reader.is_in_doubt(role):
            holders.pop(key, None)
        else:
            holders[key] = mention
    return links


class _RoleReader:
    def __init__(self, analysis: Analysis) -> None:
        self._mentions, self._parse, self._kinds = analysis.mentions, analysis.parse, mention_kinds(analysis)
        self._forms, self._grammar = analysis.words.forms, Grammar(analysis.parse, analysis.words.forms)
        heads, wordings = analysis.mentions.phrases.heads.tolist(), analysis.mentions.wordings
        self._by_head = {head: mention for mention, head in enumerate(heads)}
        names = ((each, wording.core) for each, wording in enumerate(wordings) if wording.form == "name")
        self._by_word = {word: each for each, core in names for word in range(*core)} | self._by_head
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
            dependency = self._grammar.dependencies[head]
            for link in (dependency, self._grammar.prepositions.get(head, dependency)):
                self._dependents.setdefault((self._grammar.governors[head], link), mention)

    def nouns(self) -> Iterator[_Role]:
        """As in "its chef", "Ana, chef at Orbell", "Orbell chef Ana" and "Orbell hired Ana as chef"."""
        phrases = self._mentions.phrases
        for head, mention in self._people.items():
            start, wording = phrases.starts.item(mention), self._mentions.wordings[mention]
            noun = wording.core.start - 1 if wording.form == "name" else head
            if wording.form == "pronoun" or noun < start or (owner := self._owner(noun, start)) is None:
                continue
            start = max(start, phrases.ends.item(owner)) if phrases.heads[owner] < noun else start
            *modifiers, last = (word.lower() for word in self._forms[min(start, noun) : noun + 1])
            stem, is_unique = _AGENT_NOUN.fullmatch(last), last in _KIN or self._kinds[owner] != "person"
            if stem and is_unique and _OTHER_HOLDER.isdisjoint(modifiers):
                title = (*(word for word in modifiers if word not in _IDLE), stem[1])
                bearer = mention if wording.form == "name" else self._bearer(head)
                yield _Role(head, owner, title, mention if bearer is None else bearer, bearer is not None)

    def verbs(self) -> Iterator[_Role]:
        for verb in {verb for verb, link in self._dependents if link in ("obj", "by")} - {ROOT}:
            inflected = _INFLECTED_VERB.fullmatch(self._forms[verb])
            stem = _IRREGULAR.get(self._forms[verb]) or (inflected and inflected[1])
            doer, owner = self._doer_and_object(verb)
            if stem and doer is not None and owner is not None:
                yield _Role(verb, owner, (stem,), doer, is_given=True)

    def is_in_doubt(self, role: _Role) -> bool:
        """Whether its sentence says that it has ended, or denies something."""
        return not _ENDED.isdisjoint(self._forms[slice(*self._parse.sentence_around(role.word))])

    def _doer_and_object(self, verb: int) -> tuple[int | None, int | None]:
        """In "Ana founded Orbell", "Orbell is owned by Ana" and "Orbell, founded by Ana"."""
        if (verb, "obj") in self._dependents:
            return self._subject(verb), self._dependents[verb, "obj"]
        doer = self._people.get(self._mentions.phrases.heads.item(self._dependents[verb, "by"]))
        if self._grammar.dependencies[verb] == "acl":
            return doer, self._by_word.get(self._grammar.governors[verb])
        return doer, self._dependents.get((verb, "nsubj:pass"))

    def _owner(self, head: int, start: int) -> int | None:
        if (
            self._parse.tags[start] == "PRP$"
            and start in self._by_head
            and (head, "nmod:poss") not in self._dependents
        ):
            return self._by_head[start]  # which the parser has hung on another noun
        owners = [self._dependents.get((head, link)) for link in _OWNERS]
        verb = self._grammar.governors[head]
        appointer = self._dependents.get((verb, "nsubj"), self._by_word.get(verb - 1))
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
