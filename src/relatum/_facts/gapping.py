"""Clauses that leave out their verb: "Norvik bought Talmer, and Orbell, Quist".

The parser reads nearly all of them as lists, so they are found by the order of their words.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from relatum._core.document import Span
from relatum._facts.propositions import Proposition
from relatum._facts.referents import Referents
from relatum._facts.tree import FINITE
from relatum._names.places import country_named

_SURE = 0.5
_SEPARATORS = frozenset({",", ";", "and", "but"})


class _Remnant(NamedTuple):
    """What is left of a clause: two mentions, and the preposition between them if there is one."""

    start: int
    first: int
    preposition: str | None
    second: int


def with_gaps_filled(referents: Referents, propositions: Sequence[Proposition]) -> list[Proposition]:
    """What is said of the full clause's ends is said of each remnant's, and nothing across the two."""
    remnants: defaultdict[int, list[_Remnant]] = defaultdict(list)
    for remnant in _remnants(referents):
        remnants[referents.sentence_of(remnant.first)].append(remnant)
    clause_of: dict[tuple[int | None, int], int] = {}
    """By trigger and entity: the word at which its clause starts."""
    filled: list[Proposition] = []
    for each in propositions:
        candidates = remnants.get(referents.sentence_of(each.subject), ())
        if not (parallel := [remnant for remnant in candidates if _is_parallel(referents, each, remnant)]):
            filled.append(each)
            continue
        is_reversed = referents.heads[each.subject] > referents.heads[each.ends[1]]
        sentence = referents.tree.sentence_around(parallel[0].start)
        starts = [sentence.start, *(remnant.start for remnant in parallel)]
        pairs = [each.ends, *((one, two)[:: -1 if is_reversed else 1] for _, one, _, two in parallel)]
        for ends, start, end in zip(pairs, starts, [*starts[1:], sentence.end], strict=True):
            clause_of |= {(each.trigger, referents.entity_of[mention]): start for mention in ends}
            filled.append(each._replace(subject=ends[0], object=ends[1], clause=Span(start, end)))

    def is_across(proposition: Proposition) -> bool:
        clauses = {clause_of.get((proposition.trigger, referents.entity_of[end])) for end in proposition.ends}
        return len(clauses - {None}) > 1

    return [each for each in filled if each.clause or not is_across(each)]


def _remnants(referents: Referents) -> Iterator[_Remnant]:
    tree, mentions = referents.tree, referents.analysis.mentions
    starts: list[int] = mentions.phrases.starts.tolist()
    # Of mentions that start together, the last has the phrase's own head: "Leeds United", not "Leeds".
    at = {starts[each]: each for each in sorted(referents.usable, key=referents.heads.__getitem__)}
    for start, first in sorted(at.items()):
        if not start or referents.forms[first] != "name" or tree.forms[start - 1] not in _SEPARATORS:
            continue
        gap, end = mentions.wordings[first].core.end, tree.sentence_around(start).end
        if gap + 1 >= end or (second := at.get(gap + (tree.forms[gap] != "the"))) is None:
            continue
        after = mentions.wordings[second].core.end
        stop = next((word for word in range(after, end) if tree.forms[word] in (",", ";")), end)
        if not FINITE.isdisjoint(tree.tags[gap:stop]) or tree.tags[after:stop][:1] == ["POS"]:
            continue
        if tree.tags[gap] in ("IN", "TO") and tree.forms[gap] != "of":
            yield _Remnant(start, first, tree.forms[gap], second)
        elif tree.forms[gap] == "the":
            if referents.kind(first) != referents.kind(second):
                yield _Remnant(start, first, None, second)
        elif tree.forms[gap] == "," and tree.forms[start - 1] != "," and referents.forms[second] == "name":
            is_address = referents.kind(first) == referents.kind(second) == "place" and not country_named(
                " ".join(tree.forms[start:gap])
            )
            ends_clause = after == end or tree.tags[after] in (".", ":", "IN", "''")
            if ends_clause and not is_address:
                yield _Remnant(start, first, None, second)


def _is_parallel(referents: Referents, proposition: Proposition, remnant: _Remnant) -> bool:
    tree, heads, verb = referents.tree, referents.heads, proposition.trigger
    if proposition.object is None or verb is None or proposition.probability < _SURE or proposition.clause:
        return False
    first, second = sorted(proposition.ends, key=heads.__getitem__)
    between = (referents.mention_at(word) for word in range(heads[first] + 1, heads[second]))
    others = {each for each in between if each is not None} - {first, second}
    return (
        (tree.is_verb(verb) or bool(tree.children(verb, "cop")))
        and verb < heads[second] < remnant.start
        and tree.dependencies[heads[second]] != "conj"
        and remnant.preposition == tree.preposition(heads[second])
        and (remnant.preposition is not None or heads[first] < verb)
        and FINITE.isdisjoint(tree.tags[heads[second] : remnant.start])
        and _may_stand_for(referents, remnant.first, first)
        and _may_stand_for(referents, remnant.second, second)
        # In "Ana met Bo in Oslo and Cy in Leeds", Cy stands for Bo.
        and not any(referents.forms[each] == "name" and _is_like(referents, each, first) for each in others)
    )


def _may_stand_for(referents: Referents, mention: int, other: int) -> bool:
    """Little tells whether a name of one word that is used once is a person's or a firm's."""
    start, end = referents.analysis.mentions.phrases.span(mention)
    is_obscure = end - start == 1 and len(referents.mentions_of[referents.entity_of[mention]]) == 1
    are_alike = {referents.kind(mention), referents.kind(other)} == {"person", "organization"}
    return referents.kind(other) in referents.possible_kinds(mention) or (is_obscure and are_alike)


def _is_like(referents: Referents, one: int, other: int) -> bool:
    is_listed = referents.heads[other] in referents.tree.conjuncts(referents.heads[one])
    return referents.kind(one) == referents.kind(other) and not is_listed
