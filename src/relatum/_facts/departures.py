"""Who leaves a post. "Ana resigned as chair of Acme" states the post, and that it has ended."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from relatum._core.document import Status
from relatum._facts.events import event_status
from relatum._facts.frames import Argument, read_frames
from relatum._facts.lemmas import verb_of
from relatum._facts.referents import Referents
from relatum._facts.statuses import OFFICES, POSTS, clause_of, is_under_way, steps_down
from relatum._facts.tree import Tree
from relatum._network.labels import Role

_LEAVER = {
    **dict.fromkeys("abdicate depart exit leave quit resign retire stand step".split(), Role.SUBJECT),
    **dict.fromkeys(
        "depose dismiss expel fire oust overthrow remove replace sack succeed topple unseat".split(),
        Role.OBJECT,
    ),
}
_NEEDING_A_PARTICLE = frozenset({"stand", "step"})
_NEEDING_A_POST = frozenset({"depart", "exit", "leave", "remove", "replace", "succeed"})
"""A chairman who "left" may only have gone home."""


class _Departure(NamedTuple):
    verb: int
    leaver: int
    """A word, like `titles`."""
    titles: Sequence[int]
    bodies: frozenset[int]
    """The entities that are left, or that dismiss."""
    has_happened: bool


class Departures:
    def __init__(self, referents: Referents) -> None:
        self._referents, tree = referents, referents.tree
        self._of: defaultdict[tuple[int, int], list[_Departure]] = defaultdict(list)
        verbs = (word for word, tag in enumerate(tree.tags) if tag[0] in "NV" and is_departure(tree, word))
        for verb, frame in read_frames(referents, verbs).items():
            for departure in self._departures(verb, frame):
                if (mention := referents.mention_at(departure.leaver)) is not None:
                    for each in {mention, referents.bearer(mention)}:
                        self._of[tree.sentence_of[verb], referents.entity_of[each]].append(departure)

    def status(self, holder: int, predicate: str, body: int, trigger: int) -> Status | None:
        """Who will leave a post, or refuses to, still holds it."""
        referents = self._referents
        entities = {referents.entity_of[each] for each in (holder, referents.bearer(holder))}
        for entity in entities if predicate in POSTS else ():
            for departure in self._of.get((referents.tree.sentence_of[trigger], entity), ()):
                if self._is_from(departure, predicate, body, trigger):
                    return "former" if departure.has_happened else "asserted"
        return None

    def _departures(self, verb: int, frame: Sequence[Argument]) -> Iterable[_Departure]:
        referents, tree = self._referents, self._referents.tree
        role = _LEAVER[verb_of(tree, verb) or ""]
        near = {*(each.word for each in frame), *tree.children(verb, "obl", "nmod")}
        titles = [each for each in near if tree.preposition(each) == "as"]
        places = (
            referents.mention_at(each.word)
            for each in frame
            if each.role != role
            and _is_own(tree, verb, each.word)
            and tree.preposition(each.word) in (None, "by", "from")
        )
        bodies = frozenset(
            referents.entity_of[referents.bearer(each)]
            for each in places
            if each is not None and referents.kind(each) in ("organization", "place")
        )
        status, _ = event_status(tree, verb, referents.events.statuses[verb])
        return (
            _Departure(verb, leaver, titles, bodies, status == "asserted" and not is_under_way(tree, verb))
            for each in frame
            if each.role == role
            for leaver in tree.conjuncts(tree.antecedent(each.word))
        )

    def _is_from(self, departure: _Departure, predicate: str, body: int, trigger: int) -> bool:
        referents, tree = self._referents, self._referents.tree
        if departure.titles:
            return any(
                title in (word, *tree.ancestors(word))
                for title in departure.titles
                for word in (trigger, referents.heads[body])
            ) or (trigger == departure.verb)
        if referents.entity_of[referents.bearer(body)] in departure.bodies:
            return referents.kind(body) != "place" or verb_of(tree, departure.verb) not in _NEEDING_A_POST
        is_own_title = not tree.is_verb(trigger) and tree.distance(trigger, departure.leaver) <= 1
        is_plain = not departure.bodies and verb_of(tree, departure.verb) not in _NEEDING_A_POST
        clause = clause_of(tree, trigger)  # "was APPOINTED chair and resigned"
        is_sequel = clause != departure.verb and clause == tree.first_conjunct(departure.verb)
        return predicate in OFFICES and (is_own_title or is_sequel) and is_plain


def _is_own(tree: Tree, verb: int, word: int) -> bool:
    """Not "Acme" in "left to join Acme", nor in "the chair of Acme resigned"."""
    return tree.governors[tree.first_conjunct(word)] == verb or tree.governors[verb] == word


def is_departure(tree: Tree, word: int) -> bool:
    verb = verb_of(tree, word)
    return verb in _LEAVER and (verb not in _NEEDING_A_PARTICLE or steps_down(tree, word))
