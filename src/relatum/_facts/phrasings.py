"""The verbs that state a user's predicate: that of its name, and those of its description and examples."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from relatum._core.chosen import name_words
from relatum._core.corpus import ROOT
from relatum._facts.events import open_propositions
from relatum._facts.lemmas import lemma
from relatum._facts.propositions import Modifier, Proposition
from relatum._facts.referents import Referents

_PASSIVE = "be"
_AUXILIARIES = frozenset({"is", "are", "was", "were", "has", "have", "had", "been"})
_OF_THE_AGENT = frozenset({"to", "from", "with", "for", "against", "on"})
"""Whoever "gave it TO" is one end, but whoever "named it AFTER" is not."""
_CIRCUMSTANCES = frozenset({"time", "amount", "role", "item"})
_LEAST_EXAMPLE = 0.5


class Phrasing(NamedTuple):
    verb: str
    """An open predicate, with the lemma even in a passive: "license_to", "be_name_after"."""
    reversed: bool = False


def of_name(name: str) -> Iterator[Phrasing]:
    words = name_words(name)
    may_be_passive = len(words) > 1  # whoever "was fined" is the object of `fined`
    while len(words) > 1 and words[0] in _AUXILIARIES:
        del words[0]
    verb, *rest = lemma(words[0], "VBD") or words[0], *words[1:]
    if rest[-1:] in (["by"], ["of"]):
        yield Phrasing("_".join([verb, *rest[:-1]]), reversed=rest[-1] == "by")
    yield Phrasing("_".join([verb, *rest]))
    if may_be_passive and verb != words[0] and not words[0].endswith("s"):
        yield Phrasing("_".join([_PASSIVE, verb, *rest]))


def of_sentence(referents: Referents, subject: int, other: int) -> Iterator[Phrasing]:
    """Only if the main verb says it all of these two mentions, unlike that of "hired her as an adviser"."""
    tree = referents.tree
    for event in open_propositions(referents):
        assert event.trigger is not None
        is_whole = tree.governors[tree.first_conjunct(event.trigger)] == ROOT and not any(
            each.role in ("as", "item", "role", "into") for each in event.modifiers
        )
        for verb, reading in readings(referents, event) if is_whole else ():
            if reading.probability >= _LEAST_EXAMPLE and {*reading.ends} == {subject, other}:
                yield Phrasing(verb, reversed=reading.subject != subject)


def readings(referents: Referents, event: Proposition) -> Iterator[tuple[str, Proposition]]:
    """An open proposition under its own verb, and with each prepositional qualifier as its object."""
    words = event.predicate.split("_")
    if words[0] == _PASSIVE and len(words) > 1:
        words[1] = lemma(words[1], "VBN") or words[1]
    verb = "_".join(words)
    yield verb, event
    if event.object is not None and referents.tree.dependencies[referents.heads[event.object]] == "iobj":
        yield f"{verb}_to", event  # "lent GHANA $3m"
    for modifier in event.modifiers:
        if modifier.mention is None or modifier.role in _CIRCUMSTANCES:
            continue
        preposition: str | None = modifier.role
        if modifier.role == "place":
            preposition = referents.tree.preposition(referents.heads[modifier.mention])
        others = [each for each in event.modifiers if each is not modifier]
        if event.object is None or preposition in _OF_THE_AGENT:
            modifiers = _with_item(referents, others, event.object)
            yield f"{verb}_{preposition}", event._replace(object=modifier.mention, modifiers=modifiers)
        else:
            passive = event._replace(subject=event.object, object=modifier.mention, modifiers=tuple(others))
            yield f"{_PASSIVE}_{verb}_{preposition}", passive


def _with_item(referents: Referents, modifiers: Sequence[Modifier], item: int | None) -> tuple[Modifier, ...]:
    items = [] if item is None else [Modifier("item", referents.analysis.mentions.wordings[item].core, item)]
    return tuple(sorted([*modifiers, *items], key=lambda modifier: modifier.words))
