"""One statement gives one fact."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from itertools import islice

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
_GROUP_OF = {name: group[0] for group in _ALTERNATIVES for name in group}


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
    if trigger == event.trigger:
        return any(entity_of[end] in ends for end in event.ends)
    if event.object is not None and entity_of[event.object] not in ends:
        return trigger == referents.heads[event.object]  # "bought a STAKE in"
    path = [trigger, *islice(tree.ancestors(trigger), 2)]
    if event.object is None or event.trigger not in path:
        return False
    below = path[: path.index(event.trigger)]
    is_apart = any(referents.mention_at(word) in event.ends or tree.is_verb(word) for word in below)
    return not is_apart and tree.dependencies[below[-1]] in ("obl", "xcomp", "obj")
