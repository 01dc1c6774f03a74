"""One statement gives one fact."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from itertools import islice

from relatum._core.predicates import BUILT_IN
from relatum._facts.departures import is_departure
from relatum._facts.propositions import Proposition
from relatum._facts.referents import Referents

_ALTERNATIVES = (
    ("works_for", "leads", "plays_for", "member_of"),
    ("spouse_of", "parent_of", "sibling_of", "relative_of"),
    ("located_in", "capital_of", "based_in", "operates_in", "near"),
    ("owns", "has_stake_in", "subsidiary_of", "part_of"),
    ("acquired", "merged_with"),
)
"""One sentence says at most one of a group about two entities, with one status."""
_BROADER = {
    "leads": "works_for",
    "plays_for": "member_of",
    **dict.fromkeys(("spouse_of", "parent_of", "sibling_of"), "relative_of"),
    **dict.fromkeys(("based_in", "capital_of"), "located_in"),
    "subsidiary_of": "part_of",
}
_SETTLED_BY_WORDS = {
    "leads": ("works_for", frozenset("assistant deputy spokesman spokesperson spokeswoman vice".split())),
    "plays_for": ("works_for", frozenset({"coach", "manager"})),
    "colleague_of": ("friend_of", frozenset({"ally", "confidant", "confidante", "friend"})),
}
"""What a predicate must be instead if its title has one of these words."""
_SURE, _MOST_POOLED = 0.5, 0.95
_INCIDENTAL = frozenset({"colleague_of", "located_in", "operates_in", "visited"})
"""They follow from events that say more: who "met Bo in Oslo" was in Oslo."""
_GROUP_OF = {name: group[0] for group in _ALTERNATIVES for name in group}


def pooled(referents: Referents, propositions: Iterable[Proposition]) -> Iterator[Proposition]:
    """Whoever may be the head of a firm and may be its employee surely works for it."""
    groups: defaultdict[tuple[str, Hashable, str], list[Proposition]] = defaultdict(list)
    for each in (_as_worded(referents, proposition) for proposition in propositions):
        name = _BROADER.get(each.predicate, each.predicate) if each.probability < _SURE else each.predicate
        groups[name, frozenset(each.ends) if BUILT_IN[name].symmetric else each.ends, each.status].append(
            each
        )
    for (name, *_), group in groups.items():
        best = max(group, key=lambda proposition: proposition.probability)
        total = min(sum(each.probability for each in group), max(_MOST_POOLED, best.probability))
        yield best._replace(predicate=name, probability=total) if len(group) > 1 else best


def _as_worded(referents: Referents, proposition: Proposition) -> Proposition:
    if (trigger := proposition.trigger) is None or proposition.predicate not in _SETTLED_BY_WORDS:
        return proposition
    name, words = _SETTLED_BY_WORDS[proposition.predicate]
    title = (form for form in referents.tree.forms[max(trigger - 2, 0) : trigger + 1] if form != "-")
    return proposition if words.isdisjoint([*title][-2:]) else proposition._replace(predicate=name)


def without_rivals(referents: Referents, propositions: Iterable[Proposition]) -> Iterator[Proposition]:
    """The likeliest reading of what a word, or a sentence, says of two entities."""
    taken: set[Hashable] = set()
    for each in sorted(propositions, key=lambda proposition: -whole_probability(referents, proposition)):
        pair = frozenset(referents.entity_of[end] for end in each.ends)
        group = _GROUP_OF.get(each.predicate, each.predicate)
        sentence = max(map(referents.sentence_of, each.ends))
        claims: list[Hashable] = [
            (pair, sentence, group, each.status),
            (pair, sentence, each.predicate),
            (frozenset(each.ends), group),
        ]
        # The head may give "founder and chair" one trigger for both.
        if each.trigger is not None and len(referents.tree.conjuncts(each.trigger)) == 1:
            claims.append((pair, each.trigger))
        if taken.isdisjoint(claims):
            taken.update(claims)
            yield each


def whole_probability(referents: Referents, proposition: Proposition) -> float:
    """That it is stated, and of these entities."""
    probability = proposition.probability
    for end in proposition.ends:
        probability *= referents.link(end)
    return probability


def not_built_in(
    referents: Referents, events: Iterable[Proposition], built_in: Sequence[Proposition]
) -> Iterator[Proposition]:
    """The open propositions whose statement no built-in one has taken."""
    by_sentence: defaultdict[int, list[Proposition]] = defaultdict(list)
    for each in built_in:
        by_sentence[max(map(referents.sentence_of, each.ends))].append(each)
    for event in events:
        if not any(
            _covers(referents, each, event) for each in by_sentence[referents.sentence_of(event.subject)]
        ):
            yield event


def _covers(referents: Referents, built_in: Proposition, event: Proposition) -> bool:
    """As in "Acme SOLD Talmer to Orbell" and "Acme named Ana CHAIR", but not "Acme fired its CHAIR Ana"."""
    tree, entity_of, trigger = referents.tree, referents.entity_of, built_in.trigger
    ends = {entity_of[end] for end in built_in.ends}
    if trigger is None or (entity_of[event.subject] not in ends and trigger != event.trigger):
        return False
    if event.trigger is not None and event.object is None and is_departure(tree, event.trigger):
        return False
    if trigger == event.trigger:
        if built_in.predicate in _INCIDENTAL:
            return event.object is not None and all(entity_of[end] in ends for end in event.ends)
        parties = {entity_of[each] for each in built_in.mentions}
        named = (entity_of[end] for end in event.ends if referents.is_named(end))
        return any(entity_of[end] in ends for end in event.ends) and parties.issuperset(named)
    if event.object is not None and entity_of[event.object] not in ends:
        return trigger == referents.heads[event.object]  # "bought a STAKE in"
    path = [trigger, *islice(tree.ancestors(trigger), 2)]
    if event.object is None or event.trigger not in path:
        return False
    below = path[: path.index(event.trigger)]
    mentions = (each for each in map(referents.mention_at, below) if each is not None)
    is_apart = any(map(tree.is_verb, below)) or any(referents.bearer(each) in event.ends for each in mentions)
    return not is_apart and tree.dependencies[below[-1]] in ("obl", "xcomp", "obj")
