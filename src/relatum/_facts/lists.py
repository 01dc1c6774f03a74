"""Lists that "respectively" pairs off."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator

from relatum._facts.propositions import Proposition
from relatum._facts.referents import Referents


def paired_off(referents: Referents, propositions: Iterable[Proposition]) -> Iterator[Proposition]:
    """Between two lists of one length, only members at the same place are related, and all of those are."""
    tree = referents.tree
    sentences = {tree.sentence_of[word] for word, form in enumerate(tree.forms) if form == "respectively"}
    blocks: defaultdict[Hashable, list[Proposition]] = defaultdict(list)
    for proposition in propositions:
        lists = [_list_of(referents, end) for end in proposition.ends] if sentences else []
        if (
            len(lists) == 2
            and referents.sentence_of(proposition.subject) in sentences
            and lists[0] != lists[1]
            and len(lists[0]) == len(lists[1]) > 1
        ):
            blocks[proposition.predicate, *lists].append(proposition)
        else:
            yield proposition
    for block in blocks.values():
        best = max(block, key=lambda proposition: proposition.probability)
        for subject, other in zip(*(_list_of(referents, end) for end in best.ends), strict=True):
            if referents.entity_of[subject] != referents.entity_of[other]:
                yield best._replace(subject=subject, object=other)


def _list_of(referents: Referents, mention: int) -> tuple[int, ...]:
    members = map(referents.mention_at, referents.tree.conjuncts(referents.heads[mention]))
    return tuple(member for member in members if member is not None)
