"""Lists that are paired off, and places within places."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence

from relatum._facts.gapping import with_gaps_filled
from relatum._facts.propositions import Modifier, Proposition
from relatum._facts.referents import Referents

_WHEREABOUTS = frozenset("based_in born_in died_in lives_in located_in operates_in".split())
_SURE = 0.5


def paired_off(referents: Referents, propositions: Iterable[Proposition]) -> Iterator[Proposition]:
    """As "respectively" and a gapped clause say."""
    paired = with_gaps_filled(referents, list(_respective(referents, propositions)))
    return (with_own_modifiers(referents, each) for each in paired)


def with_own_modifiers(referents: Referents, proposition: Proposition) -> Proposition:
    """Without those of another gapped clause, or of another member of a list that is paired off."""
    tree, modifiers, trigger = referents.tree, proposition.modifiers, proposition.trigger
    if not modifiers or trigger is None:
        return proposition
    if clause := proposition.clause:
        modifiers = tuple(
            each for each in modifiers if each.words.start < trigger or each.words.start in range(*clause)
        )
    if "respectively" in tree.forms[trigger : tree.sentence_around(trigger).end]:
        for end in proposition.ends:
            if len(members := _list_of(referents, end)) > 1 and end in members:
                modifiers = _at_place(modifiers, members.index(end), len(members))
    return proposition._replace(modifiers=modifiers)


def _at_place(modifiers: Sequence[Modifier], place: int, count: int) -> tuple[Modifier, ...]:
    def is_own(modifier: Modifier) -> bool:
        alike = [each for each in modifiers if each.role == modifier.role]
        return len(alike) != count or alike[place] == modifier

    return tuple(filter(is_own, modifiers))


def _respective(referents: Referents, propositions: Iterable[Proposition]) -> Iterator[Proposition]:
    """Between two lists of one length, only members at the same place are related, and all of those are."""
    tree = referents.tree
    sentences = {tree.sentence_of[word] for word in tree.words_spelt("respectively")}
    blocks: defaultdict[Hashable, list[Proposition]] = defaultdict(list)
    for proposition in propositions:
        is_paired = referents.sentence_of(proposition.subject) in sentences
        lists = [_list_of(referents, end) for end in proposition.ends] if is_paired else []
        if len(lists) == 2 and lists[0] != lists[1] and len(lists[0]) == len(lists[1]) > 1:
            blocks[proposition.predicate, *lists].append(proposition)
        else:
            yield proposition
    for block in blocks.values():
        best = max(block, key=lambda proposition: proposition.probability)
        for subject, other in zip(*(_list_of(referents, end) for end in best.ends), strict=True):
            if referents.entity_of[subject] != referents.entity_of[other]:
                yield best._replace(subject=subject, object=other)


def in_wider_places(referents: Referents, propositions: Sequence[Proposition]) -> list[Proposition]:
    """Who is in "a hotel in Leeds, England" is in Leeds and in England."""
    around: defaultdict[int | None, list[Proposition]] = defaultdict(list)
    for each in propositions:
        is_within = each.predicate == "located_in" and each.status == "asserted"
        if is_within and each.probability >= _SURE and referents.is_named(each.ends[1]):
            around[each.subject].append(each)
    return [
        each._replace(object=outer.object, probability=each.probability * outer.probability)
        for each in propositions
        if each.predicate in _WHEREABOUTS
        or (each.predicate == "visited" and not referents.is_named(each.ends[1]))
        for outer in around.get(each.object, ())
        if referents.entity_of[outer.ends[1]] != referents.entity_of[each.subject]
    ]


def _list_of(referents: Referents, mention: int) -> tuple[int, ...]:
    members = map(referents.mention_at, referents.tree.conjuncts(referents.heads[mention]))
    parsed = tuple(dict.fromkeys(member for member in members if member is not None))
    if len(parsed) > 1 or referents.forms[mention] != "name":
        return parsed
    return (*_names_beside(referents, mention, -1)[::-1], mention, *_names_beside(referents, mention, 1))


def _names_beside(referents: Referents, mention: int, step: int) -> list[int]:
    """Those that only commas and "and" part from it. The parser often errs in a list of long names."""
    forms, names = referents.tree.forms, [mention]
    while True:
        start, end = referents.analysis.mentions.wordings[names[-1]].core
        word = edge = end if step > 0 else start - 1
        while 0 <= word < len(forms) and forms[word] in (",", "and"):
            word += step
        found = referents.mention_at(word) if word != edge and 0 <= word < len(forms) else None
        if (
            found is None
            or found in names
            or referents.forms[found] != "name"
            or referents.kind(found) != referents.kind(mention)
        ):
            return names[1:]
        names.append(found)
