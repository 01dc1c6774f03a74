"""Lists that "respectively" pairs off, and places within places."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence

from relatum._facts.propositions import Proposition
from relatum._facts.referents import Referents

_WHEREABOUTS = frozenset({"based_in", "born_in", "died_in", "lives_in", "operates_in", "visited"})


def paired_off(referents: Referents, propositions: Iterable[Proposition]) -> Iterator[Proposition]:
    """Between two lists of one length, only members at the same place are related, and all of those are."""
    tree = referents.tree
    sentences = {tree.sentence_of[word] for word, form in enumerate(tree.forms) if form == "respectively"}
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


def in_named_places(referents: Referents, propositions: Sequence[Proposition]) -> Iterator[Proposition]:
    """Who is in "a hotel in Leeds" is in Leeds."""
    around: dict[int | None, Proposition] = {}
    for each in sorted(propositions, key=lambda proposition: proposition.probability):
        is_within = each.predicate == "located_in" and each.status == "asserted"
        if is_within and not referents.is_named(each.subject) and referents.is_named(each.ends[1]):
            around[each.subject] = each
    for each in propositions:
        outer = around.get(each.object) if each.predicate in _WHEREABOUTS else None
        if outer and referents.entity_of[outer.ends[1]] != referents.entity_of[each.subject]:
            yield each._replace(object=outer.object, probability=each.probability * outer.probability)


def _list_of(referents: Referents, mention: int) -> tuple[int, ...]:
    members = map(referents.mention_at, referents.tree.conjuncts(referents.heads[mention]))
    parsed = tuple(member for member in members if member is not None)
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
