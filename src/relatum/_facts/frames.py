"""The arguments of a predicate word, and the qualifiers and the source that they give its fact."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from relatum._core.arrays import Floats
from relatum._core.corpus import ROOT
from relatum._core.document import Span
from relatum._core.predicates import BUILT_IN
from relatum._facts.lemmas import verb_of
from relatum._facts.propositions import Modifier, Proposition
from relatum._facts.referents import ACTORS, Referents
from relatum._facts.statuses import DEALS, clause_of
from relatum._facts.tree import Tree
from relatum._facts.values import SCALES
from relatum._names.places import country_of_adjective
from relatum._network.labels import Role

REPORTING_VERBS = frozenset(
    """
    acknowledge add admit allege announce argue assert believe claim comment concede confirm contend declare
    deny disclose estimate explain indicate insist maintain note predict recall remark reply report reveal
    say state suggest suspect tell testify think tweet warn write
    """.split()
)

_LEAST_ROLE = 0.3
_LEAST_MODIFIER = 0.5
_NAMED_ROLES = {Role.TIME: "time", Role.PLACE: "place", Role.AMOUNT: "amount", Role.TITLE: "role"}
_CORE_ROLES = {
    "nsubj": Role.SUBJECT,
    "obl:agent": Role.SUBJECT,
    "obj": Role.OBJECT,
    "nsubj:pass": Role.OBJECT,
}
_HAVING: Mapping[Role, Collection[str]] = {
    Role.AMOUNT: "acquired has_stake_in merged_with owns partners_with sued supplies won".split(),
    Role.TITLE: "leads plays_for succeeded works_for".split(),
    Role.PLACE: "acquired competes_with created founded produces spouse_of sued supplies won".split(),
}
"""The built-in predicates that a role suits. One trigger may state several."""
_NOMINAL = frozenset({"amod", "compound", "flat", "nummod", "fixed", "goeswith"})
_MEASURE = _NOMINAL | {"det", "advmod", "nmod:unmarked", "obl:unmarked", "dep"}
_EXTENTS = {"time": _MEASURE | {"nmod", "conj"}, "amount": _MEASURE, "role": _NOMINAL | {"nmod"}}
"""The dependencies by which the words of a qualifier hang from its head."""
_DIRECTIONS = frozenset({"against", "for", "from", "into", "out_of", "to", "towards", "toward", "with"})
"""A place after one of these is not where the event happens."""
_PLAIN_TIME_MARKERS = frozenset({"in", "on", "at", "during"})
_OF_STATUS = frozenset(
    "current ex former incoming late new next ousted outgoing previous retired sacked then".split()
)
_OF_RANK = frozenset("acting assistant chief deputy senior vice".split())
_VAGUE = frozenset("addition example fact instance particular result time turn".split())
_ENDS_OF_TITLES = frozenset({"general", "minister", "officer", "president", "secretary"})
_SHARING_THEIR_CLAUSE = frozenset({"conj", "xcomp", "obj", "obl"})


class Argument(NamedTuple):
    word: int
    role: Role
    probability: float


def read_frames(referents: Referents, predicates: Iterable[int]) -> dict[int, list[Argument]]:
    """The arguments of each of these words, in text order."""
    words, frames = sorted(set(predicates)), {}
    tables = referents.scores.roles(np.array(words, dtype=int), referents.analysis.parse.content_words)
    for word, table in zip(words, tables, strict=True):
        start = referents.analysis.parse.sentence_around(word).start
        table = _with_parse(table, referents.tree, word, start)
        possible = np.flatnonzero(table[:, 1:].sum(axis=1) >= _LEAST_ROLE).tolist()
        arguments = (_argument(referents.tree, start + row, table[row].tolist()) for row in possible)
        frames[word] = [each for each in arguments if each.probability >= _LEAST_ROLE]
    return frames


def _argument(tree: Tree, word: int, shares: Sequence[float]) -> Argument:
    """The word in its likeliest role, from its probability of each."""
    role = Role(max(range(1, len(shares)), key=shares.__getitem__))
    probability = shares[role]
    # Corpora disagree on which of the two a prepositional object is, and the parse settles that.
    either = shares[Role.OBJECT] + shares[Role.OBLIQUE]
    if role == Role.PLACE and probability >= _LEAST_ROLE and tree.preposition(word) in _DIRECTIONS:
        role, probability = Role.OBLIQUE, probability + either
    elif role == Role.OBJECT and tree.tags[word] == "$":
        role, probability = Role.AMOUNT, sum(shares[Role.OBJECT :])
    elif role in (Role.OBJECT, Role.OBLIQUE):
        probability = either
    return Argument(word, role, min(probability, 1.0))


def _with_parse(table: Floats, tree: Tree, verb: int, start: int) -> Floats:
    """The mean of the head's roles and the parse's, for each core role that the parse gives the verb."""
    table = table.copy()
    for word, dependency in _core_arguments(tree, verb):
        row, role = tree.antecedent(word) - start, _CORE_ROLES[dependency]
        # The two often choose different words of one name.
        parts = [each - start for each in tree.children(row + start, "compound", "flat", "nmod:desc")]
        table[row, role], table[parts, role] = table[[row, *parts], role].max(), 0
        # An object may be an amount, or the second of two.
        if role == Role.OBJECT and table[row, Role.ITEM :].sum() > table[row, : Role.ITEM].sum():
            continue
        if dependency == "obj" and (tree.children(verb, "iobj") or tree.is_passive(verb)):
            continue
        agreement = table[row, role]
        if dependency == "nsubj:pass":
            agreement, table[row, Role.SUBJECT] = agreement + table[row, Role.SUBJECT], 0
        # The first member of a list stands for the others.
        table[[each - start for each in tree.conjuncts(word) if each != word], 1:] = 0
        table[:, role] /= 2
        table[row] /= 2
        table[row, role] = (1 + agreement) / 2
    return table


def _core_arguments(tree: Tree, verb: int) -> Iterator[tuple[int, str]]:
    """With the dependencies that the verb's voice gives them. A later conjunct shares the first's subject."""
    if not tree.is_verb(verb):
        return
    is_passive = tree.is_passive(verb)
    subjects = ("nsubj", "nsubj:pass")
    # The parser may make a subject of each word of a name.
    for word in (tree.children(verb, *subjects) or tree.children(tree.first_conjunct(verb), *subjects))[-1:]:
        is_marked = tree.dependencies[word] == "nsubj:pass" and tree.governors[word] == verb
        yield word, "nsubj:pass" if is_passive or is_marked else "nsubj"
    for word in tree.children(verb, "obj", "obl:agent", "obl"):
        if tree.dependencies[word] != "obl":
            yield word, tree.dependencies[word]
        elif is_passive and tree.preposition(word) == "by" and tree.tags[word] in ("NNP", "NNPS"):
            yield word, "obl:agent"
        elif word - 1 in tree.children(verb, "compound:prt") and not tree.preposition(word):
            yield word, "obj"


def qualified(referents: Referents, proposition: Proposition, frame: Collection[Argument]) -> Proposition:
    """With the qualifiers and the source that the other arguments of its trigger give it."""
    if (trigger := proposition.trigger) is None:
        return proposition
    sure = [each for each in frame if each.probability >= _LEAST_MODIFIER]
    tree = referents.tree
    is_state = proposition.origin == "built-in" and proposition.predicate not in DEALS
    if is_state and clause_of(tree, trigger) is None and not verb_of(tree, trigger):
        # In "Acme's founder spoke in Oslo on Monday", the time and the place are not the founding's.
        sure = [
            each
            for each in sure
            if each.role not in (Role.TIME, Role.PLACE) or trigger in (each.word, *tree.ancestors(each.word))
        ]
    modifiers = tuple(
        _with_whole_titles(_without_overlaps(_modifiers(referents, proposition, trigger, sure)))
    )
    sources = [
        each.word for each in sure if each.role == Role.SOURCE and _may_speak(referents.tree, each.word)
    ]
    mentions = map(referents.mention_at, (*_reporters(referents.tree, trigger), *sources))
    source = next((mention for mention in mentions if mention is not None), None)
    return proposition._replace(modifiers=modifiers, source=source)


def _modifiers(
    referents: Referents, proposition: Proposition, trigger: int, frame: Collection[Argument]
) -> Iterator[Modifier]:
    tree, entity_of = referents.tree, referents.entity_of
    ends = {entity_of[end] for end in proposition.ends}
    end_lists = {tree.first_conjunct(referents.heads[end]) for end in proposition.ends}
    # A sentence may hold other people's titles. The fact's own is its trigger, or else the likeliest.
    titles = [each for each in frame if each.role == Role.TITLE]
    title = max(titles, key=lambda each: (each.word == trigger, each.probability)).word if titles else trigger
    # The head of a title goes before its other words.
    for argument in sorted(
        frame, key=lambda each: (tree.dependencies[each.word] in _NOMINAL, -each.probability)
    ):
        word, role = argument.word, _role_name(tree, proposition, trigger, argument)
        if role == "role":
            if _is_of_title(tree, word, title):
                yield from _title(referents, word)
        elif role is None or (word == trigger and role != "amount") or _is_vague(tree, word, role):
            continue
        elif role in _EXTENTS:
            yield from _measures(referents, word, role)
        elif tree.first_conjunct(word) not in end_lists and _belongs(tree, word, trigger):
            for member in tree.conjuncts(word):
                if (mention := referents.mention_at(member)) is None:
                    if tree.tags[member].startswith(("NN", "JJ")):
                        yield Modifier(role, tree.phrase(member, _MEASURE | {"nmod:poss"}))
                elif entity_of[mention] not in ends:
                    core = referents.analysis.mentions.wordings[mention].core
                    if not any(_is_within(referents, end, core) for end in proposition.ends):
                        yield Modifier(role, core, mention)


def _is_vague(tree: Tree, word: int, role: str) -> bool:
    """The head of "at the time when", "as a result" or "upwards of"."""
    return tree.forms[word] in _VAGUE or (role == "amount" and tree.tags[word] == "RB")


def _belongs(tree: Tree, word: int, trigger: int) -> bool:
    """It may hang from one of the trigger's arguments, but not from another verb."""
    governor = tree.governors[tree.first_conjunct(word)]
    if tree.children(tree.first_conjunct(word), "cop"):
        return False
    # A noun shares the arguments of the verb that it completes: "bought a STAKE from".
    is_complement = not tree.is_verb(trigger) and not tree.dependencies[trigger].startswith("nsubj")
    if governor in (trigger, ROOT) or (is_complement and governor == tree.governors[trigger]):
        return True
    is_below = tree.governors[governor] in (trigger, tree.governors[trigger]) and not tree.is_verb(governor)
    return governor > trigger and is_below and tree.preposition(word) != "of"


def _role_name(tree: Tree, proposition: Proposition, trigger: int, argument: Argument) -> str | None:
    word, role, _ = argument
    if role in _NAMED_ROLES:
        is_apt = proposition.origin != "built-in" or proposition.predicate in _HAVING.get(role, BUILT_IN)
        return _NAMED_ROLES[role] if is_apt else None
    if role == Role.SUBJECT:
        is_seller = proposition.predicate == "acquired" and verb_of(tree, trigger) == "sell"
        return "from" if is_seller else None
    if role in (Role.SOURCE, Role.CLAUSE):
        return None
    # Words between the trigger and its object, as in "won a CONTRACT to supply", are no goods.
    has_items = proposition.origin != "built-in" or proposition.predicate == "supplies"
    if preposition := tree.preposition(word):
        if preposition == "of" and proposition.origin == "built-in":
            return None  # it completes the noun, and says nothing of the fact
        return "item" if role == Role.ITEM and proposition.predicate == "supplies" else preposition
    return "item" if has_items and role != Role.OBLIQUE else None


def _is_of_title(tree: Tree, word: int, title: int) -> bool:
    between = tree.tags[min(word, title) + 1 : max(word, title)]
    return tree.forms[word] != "behalf" and all(tag.startswith(("NN", "JJ", "HYPH")) for tag in between)


def _title(referents: Referents, word: int) -> Iterator[Modifier]:
    """Without the employer and the holder: "chief engineer" in "former Acme chief engineer Ana Ruiz"."""
    tree = referents.tree
    if not tree.tags[word].startswith(("NN", "JJ")):
        return
    others = {
        each
        for each in tree.children(word)
        if tree.forms[each] in _OF_STATUS
        or (tree.dependencies[each] == "flat" and tree.forms[each] not in _ENDS_OF_TITLES)
        or (tree.dependencies[each] == "nmod" and tree.preposition(each) not in ("of", "for"))
        or (_is_actor(referents, each) and not _is_word_of_title(referents, each, word))
    }
    start, end = tree.phrase(word, _EXTENTS["role"], others)
    while start and tree.forms[start - 1] in _OF_RANK:  # the parser may hang these from the employer
        start -= 1
    yield Modifier("role", Span(start + (start < word and tree.tags[start] == "CC"), end))


def _is_word_of_title(referents: Referents, word: int, title: int) -> bool:
    """The name tagger can take "Attorney" for a part of the holder's name."""
    is_holders = referents.mention_at(word) == referents.mention_at(title) is not None
    return is_holders and (word == title - 1 or referents.tree.forms[word] in _ENDS_OF_TITLES)


def _is_actor(referents: Referents, word: int) -> bool:
    if (mention := referents.mention_at(word)) is None:
        return country_of_adjective(referents.analysis.words.forms[word]) is not None
    return referents.kind(mention) in ACTORS


def _measures(referents: Referents, word: int, role: str) -> Iterator[Modifier]:
    """One for each member of a list, but "between 2001 and 2009" is none."""
    tree = referents.tree
    signs = (each for each in tree.ancestors(word) if tree.tags[each] == "$" and 0 < word - each < 3)
    word = next(signs, word)
    members = [each for each in tree.conjuncts(word) if tree.tags[each] == tree.tags[word]]
    members = [word] if tree.preposition(word) == "between" else members
    for member in members:
        words, mention = _measure(referents, member, role, members), referents.mention_at(member)
        yield Modifier(role, words, mention if _is_within(referents, mention, words) else None)


def _measure(referents: Referents, word: int, role: str, apart: Collection[int]) -> Span:
    """A time keeps a preposition that changes its meaning, as in "since 2001"."""
    tree = referents.tree
    others = [
        each
        for each in tree.children(word, "nmod", "conj")
        if tree.tags[each] != "CD"
        and ((mention := referents.mention_at(each)) is None or referents.kind(mention) != role)
    ]
    words = tree.phrase(word, _EXTENTS[role], [*others, *apart])
    if role == "amount":
        return _whole_sum(tree, words)
    markers = [each for each in tree.children(word, "case") if tree.tags[each] != "POS"]
    if markers and tree.forms[markers[0]] not in _PLAIN_TIME_MARKERS:
        return Span(min(markers[0], words.start), max(markers[-1] + 1, words.end))
    return words


def _whole_sum(tree: Tree, words: Span) -> Span:
    """The parser often parts a sign from its number, or that from its scale."""
    start, end = words
    while start and tree.tags[start - 1] == "$" and tree.sentence_of[start - 1] == tree.sentence_of[start]:
        start -= 1
    while end < len(tree.tags) and (tree.tags[end - 1] == "$" or tree.forms[end] in SCALES):
        end += 1
    return Span(start, end)


def _is_within(referents: Referents, mention: int | None, words: Span) -> bool:
    return mention is not None and words.start <= referents.heads[mention] < words.end


def _without_overlaps(modifiers: Iterable[Modifier]) -> tuple[Modifier, ...]:
    """The earlier wins. The result is in text order."""
    kept: list[Modifier] = []
    for modifier in modifiers:
        if all(
            modifier.words.end <= each.words.start or each.words.end <= modifier.words.start for each in kept
        ):
            kept.append(modifier)
    return tuple(sorted(kept, key=lambda modifier: modifier.words))


def _with_whole_titles(modifiers: Iterable[Modifier]) -> list[Modifier]:
    """The parse may hang "chief" and "executive" from the name apart."""
    joined: list[Modifier] = []
    for each in modifiers:
        if joined and joined[-1].role == each.role == "role" and joined[-1].words.end == each.words.start:
            joined[-1] = Modifier("role", Span(joined[-1].words.start, each.words.end))
        else:
            joined.append(each)
    return joined


def _may_speak(tree: Tree, word: int) -> bool:
    """Not the hearer in "told Reuters"."""
    is_object = tree.dependencies[word] in ("obj", "iobj")
    return not is_object and tree.preposition(word) in (None, "according_to", "by", "from", "per")


def _reporters(tree: Tree, word: int) -> Iterator[int]:
    """Who says the clause that `word` is the point of. What a clause takes for granted is the writer's."""
    while tree.dependencies[word] in _SHARING_THEIR_CLAUSE and tree.governors[word] != ROOT:
        if (
            tree.dependencies[word] == "conj"
            and tree.dependencies[tree.governors[word]] != "ccomp"
            and tree.children(word, "nsubj", "nsubj:pass")
        ):
            break
        word = tree.governors[word]
    yield from (each for each in tree.children(word, "obl") if tree.preposition(each) == "according_to")
    above = [tree.governors[word]] if tree.dependencies[word] == "ccomp" else []
    for verb in (*above, *tree.children(word, "parataxis")):
        if verb != ROOT and tree.is_verb(verb) and verb_of(tree, verb) in REPORTING_VERBS:
            yield from tree.children(verb, "nsubj") or tree.children(tree.governors[verb], "nsubj")
