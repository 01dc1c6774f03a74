"""Open predicates: what verbs and event nouns say of named or recurring entities."""

from collections.abc import Iterator, Sequence
from itertools import product, takewhile
from typing import NamedTuple

import numpy as np

from relatum._core.arrays import Floats
from relatum._core.document import Span, Status
from relatum._facts.frames import REPORTING_VERBS, Argument, qualified, read_frames
from relatum._facts.lemmas import verb_of
from relatum._facts.propositions import Modifier, Proposition
from relatum._facts.referents import ACTORS, Referents
from relatum._facts.statuses import EVIDENT, evident_status
from relatum._facts.tree import Tree
from relatum._network.labels import Role
from relatum._network.rows import row_slices

_BLOCK = 1024
_LEAST_EVENT = 0.3
_EMPTY_VERBS = frozenset("appear be comprise concern do have include mean regard say seem".split())
"""They say nothing as an edge."""
_NEEDING_AN_OBJECT = REPORTING_VERBS | frozenset(
    """
    act ask become begin bring call come consider continue decide describe expect feel find get give go
    happen hear hold hope keep know leave let look make need plan put remain respond see serve set show
    speak start take talk try turn use want work
    """.split()
)
_COMPLETE_ALONE = frozenset(
    """
    abdicate acquit apologize appeal arrest assassinate ban capsize close collapse confess convict crash
    default defect demolish deport destroy detain die disappear disband dismiss disqualify dissolve divorce
    drown elect emigrate erupt escape evacuate execute expel explode extradite fail fine fire flee fold
    graduate impeach imprison indict injure jail kidnap kill liquidate lose marry murder nationalize oust
    pardon privatize protest qualify quit re-elect recover release relegate rescue resign retire sack sink
    stab step surrender survive suspend win withdraw wound
    """.split()
)
"""They are news without an object or a qualifier, in one voice or the other."""
_RECIPROCAL = {"divorce": "divorce", "marry": "marry", "meet": "meet", "merge": "merge_with", "wed": "marry"}
"""What "Ana and Bo married" says that Ana did to Bo."""
_URGING = frozenset("advise ask call challenge invite order persuade press pressure urge warn".split())
_DEALING = frozenset("acquire buy hold own purchase sell take".split())
_SHARES = frozenset("% cent half percent quarter shares stake third".split())
_LONGEST_REQUEST = 20
_NAMING = frozenset({"call", "consider", "deem", "describe", "dub", "label", "term"})
_COMPLEMENTS = (Role.AMOUNT, Role.TIME, Role.ITEM, Role.TITLE)
_FUNCTION_WORDS = frozenset({"aux", "aux:pass", "cop", "case", "fixed", "mark", "amod", "compound", "flat"})
_CIRCUMSTANCES = frozenset(
    """
    according_to after amid because_of before despite due_to during following including like since unlike
    until via without
    """.split()
)


class _Clause(NamedTuple):
    predicate: str
    subject: Argument
    object: Argument | None
    request: Span | None = None
    """What the object is urged to do."""


def open_propositions(referents: Referents) -> Iterator[Proposition]:
    tree, (probabilities, statuses) = referents.tree, referents.events
    sentences = {
        referents.sentence_of(each) for each in referents.usable if _is_subject_matter(referents, each)
    }
    events = [
        word
        for word in np.flatnonzero(probabilities >= _LEAST_EVENT).tolist()
        if tree.sentence_of[word] in sentences
        and tree.dependencies[word] not in _FUNCTION_WORDS
        and verb_of(tree, word) not in (None, *_EMPTY_VERBS)
    ]
    for block in row_slices(len(events), _BLOCK):
        for word, frame in read_frames(referents, events[block]).items():
            status, sureness = event_status(tree, word, statuses[word])
            if clause := _clause(tree, word, frame):
                probability = probabilities.item(word) * sureness
                stated = _propositions(referents, word, clause, status, probability)
                others = [each for each in frame if each not in (clause.subject, clause.object)]
                found = (_with_request(qualified(referents, each, others), clause) for each in stated)
                yield from (each for each in found if _is_news(tree, word, each))


def _with_request(event: Proposition, clause: _Clause) -> Proposition:
    if clause.request is None:
        return event
    before = (each for each in event.modifiers if each.words.end <= clause.request.start)
    return event._replace(modifiers=(*before, Modifier("to", clause.request)))


def _is_subject_matter(referents: Referents, mention: int) -> bool:
    """What is said only of "the fire" or of "residents" is of no use outside its text."""
    is_one_actor = referents.kind(mention) in ACTORS and not referents.analysis.mentions.is_plural[mention]
    return referents.is_named(mention) or (is_one_actor and referents.is_named_or_recurring(mention))


def event_status(tree: Tree, word: int, probabilities: Floats) -> tuple[Status, float]:
    """An event in the past is asserted. Only its wording makes it a state that has ended."""
    if evident := evident_status(tree, word):
        return evident, EVIDENT
    asserted, former, possible, denied = probabilities.tolist()
    before = " ".join(["", *tree.forms[max(word - 3, 0) : word]])
    if before.endswith((" no longer", " formerly")) or (
        before.endswith(" used to") and not tree.is_passive(word - 2)
    ):
        return "former", max(asserted + former + denied, possible)
    shares: dict[Status, float] = {"asserted": asserted + former, "possible": possible, "denied": denied}
    return max(shares.items(), key=lambda item: item[1])


def _clause(tree: Tree, word: int, frame: Sequence[Argument]) -> _Clause | None:
    """None if what the verb says lies in another clause, as with "tried to buy"."""
    name = verb = verb_of(tree, word)
    frame = [each for each in frame if each.word != word and not _is_stray(tree, word, each, frame)]
    request = _request(tree, word)
    has_clause = any(
        each.role == Role.CLAUSE or (each.role == Role.OBJECT and tree.is_verb(each.word)) for each in frame
    )
    if has_clause or tree.children(word, "ccomp") or any(map(tree.is_verb, tree.children(word, "xcomp"))):
        if request is None:
            return None
        frame = [each for each in frame if each.word < request.start]

    def likeliest(*roles: Role) -> Argument | None:
        return max(
            (each for each in frame if each.role in roles), key=lambda each: each.probability, default=None
        )

    subject, other = likeliest(Role.SUBJECT), likeliest(Role.OBJECT)
    particles = [tree.forms[each] for each in tree.children(word, "compound:prt")]
    if subject is None and other is not None and tree.is_verb(word):
        if tree.is_passive(word) and not tree.children(word, "obl:agent"):
            name = f"be_{tree.forms[word]}"
        elif tree.is_passive(word) or other.word not in tree.children(word, "nsubj"):
            return None
        subject, other = other, None
    if subject is None or (other is None and tree.dependencies[subject.word] == "obl:agent"):
        return None
    if verb in _DEALING and name == verb and (whole := _whole_of_share(tree, word)) is not None:
        return _Clause(f"{verb}_share_of", subject, Argument(whole, Role.OBJECT, 1.0))
    # The "$2m" of "paid $2m to Acme" is an amount, but any other object or complement has been missed.
    explained = {each.word for each in frame if each.role in _COMPLEMENTS}
    if not (request or explained.issuperset(tree.children(word, "xcomp", *["obj"] * (other is None)))):
        return None
    if other is None:
        obliques = (each for each in frame if each.role == Role.OBLIQUE and _completes(tree, word, each.word))
        other = min(obliques, default=None)
    if other is None and verb in _RECIPROCAL:
        pair = tree.conjuncts(subject.word)
        if len(pair) == 2 or (tree.forms[subject.word] in ("they", "we") and verb != "meet"):
            one, two = (subject._replace(word=each) for each in (pair[0], pair[-1]))
            return _Clause(_RECIPROCAL[verb], one, two)
    if other is None and (request or not _may_stand_alone(tree, word)):
        return None
    if (
        verb in _NAMING
        and name == verb
        and not request
        and not any(
            each.role in (Role.ITEM, Role.TITLE) or tree.preposition(each.word) == "as" for each in frame
        )
    ):
        return None
    preposition = _preposition(tree, word, other) if other else None
    return _Clause("_".join(filter(None, [name, *particles, preposition])), subject, other, request)


def _request(tree: Tree, word: int) -> Span | None:
    """The infinitive of "urged Acme to withdraw its bid", without its "to"."""
    for verb in tree.children(word, "xcomp", "advcl", "ccomp") if verb_of(tree, word) in _URGING else ():
        start, end = tree.first_word(verb), tree.last_word(verb) + 1
        if verb > word and tree.forms[start] == "to" and end - start <= _LONGEST_REQUEST:
            return Span(start + 1, end)
    return None


def _whole_of_share(tree: Tree, word: int) -> int | None:
    """The firm of "owns 8% of the firm" or of "bought a stake in it"."""
    end = tree.sentence_around(word).end
    marker = next((each for each in range(word + 1, end) if tree.tags[each] in ("IN", "TO", "CC", ",")), None)
    if marker is None or tree.forms[marker] not in ("in", "of") or tree.forms[marker - 1] not in _SHARES:
        return None
    return tree.governors[marker] if tree.governors[marker] > marker else None


def _is_stray(tree: Tree, word: int, argument: Argument, frame: Sequence[Argument]) -> bool:
    """One inside the subject or the object, an object before its verb, or one far from its event noun."""
    if argument.role not in (Role.SUBJECT, Role.OBJECT, Role.OBLIQUE):
        return False
    above = list(tree.ancestors(argument.word))
    if argument.role != Role.SUBJECT and tree.preposition(argument.word) == "by":
        return tree.forms[word + 1 : word + 2] != ["by"]  # the agent of another verb
    if not tree.is_verb(word):
        is_supported = tree.dependencies[word] == "obj" and above[:1] == [tree.governors[word]]
        return word not in above and not is_supported
    follows_subject = any(each.role == Role.SUBJECT and each.word < argument.word < word for each in frame)
    if argument.role == Role.OBJECT and follows_subject and not tree.is_passive(word):
        return argument.word not in tree.ancestors(word) and not tree.tags[argument.word].startswith("W")
    others = {each.word for each in frame if each.role in (Role.SUBJECT, Role.OBJECT)}
    inside = takewhile(word.__ne__, above)
    return tree.governors[word] != argument.word and not others.isdisjoint(inside)


def _may_stand_alone(tree: Tree, word: int) -> bool:
    """Not "specialised" in "specialised in hiding"."""
    has_gerund = any(
        tree.tags[each] == "VBG" and tree.forms[word + 1] in ("in", "with", "of", "from")
        for each in tree.children(word, "advcl")
        if each > word
    )
    return tree.is_verb(word) and verb_of(tree, word) not in _NEEDING_AN_OBJECT and not has_gerund


def _is_news(tree: Tree, word: int, event: Proposition) -> bool:
    """ "Ana resigned" and "Acme earned $2m" are, but "Ana arrived" is not."""
    has_detail = any(each.role in ("amount", "item", "place", "role", "time") for each in event.modifiers)
    return event.object is not None or has_detail or verb_of(tree, word) in _COMPLETE_ALONE


def _completes(tree: Tree, word: int, oblique: int) -> bool:
    """Whether its preposition can be a part of the predicate."""
    is_own = oblique > word and tree.governors[tree.first_conjunct(oblique)] == word
    preposition = tree.preposition(oblique)
    after = max([word, *tree.children(word, "compound:prt")]) + 1
    is_apart = preposition == "of" and tree.forms[after : after + 1] != ["of"]  # as in "lies south of"
    return is_own and preposition not in (None, *_CIRCUMSTANCES) and not is_apart


def _preposition(tree: Tree, word: int, other: Argument) -> str | None:
    """That of the verb: not of a relative clause's noun, nor the "of" in "the arrest of"."""
    if other.role == Role.OBLIQUE:
        return tree.preposition(other.word)
    is_own = tree.is_verb(word) and tree.governors[tree.first_conjunct(other.word)] == word
    preposition = tree.preposition(other.word)
    return preposition if is_own and preposition != "including" else None


def _propositions(
    referents: Referents, word: int, clause: _Clause, status: Status, probability: float
) -> Iterator[Proposition]:
    """One for each member of a list."""
    tree, (predicate, subject, other, _) = referents.tree, clause
    ends = [subject] if other is None else [subject, other]
    signals = {
        "noun": float(not tree.is_verb(word)),
        "no object": float(other is None),
        "oblique": float(other is not None and other.role == Role.OBLIQUE),
        "hedged": float(status != "asserted"),
    }
    probability *= subject.probability * (other.probability if other else 1)
    lists = [tree.conjuncts(tree.antecedent(end.word)) for end in ends]
    if is_mutual := other is not None and lists[0] == lists[1]:
        lists = [[each.word] for each in ends] if predicate in _RECIPROCAL.values() else [[]]
    members = [
        [referents.bearer(each) for each in map(referents.mention_at, words) if each is not None]
        for words in lists
    ]
    for mentions in product(*members):
        # "They married" is said of each member of the group and each other one.
        is_distinct = is_mutual or len({referents.entity_of[each] for each in mentions}) == len(mentions)
        is_timeless = all(referents.kind(each) != "time" for each in mentions)
        if is_distinct and is_timeless and any(_is_subject_matter(referents, each) for each in mentions):
            second = mentions[1] if other else None
            yield Proposition(
                mentions[0], predicate, second, "open", probability, status, word, signals=signals
            )
