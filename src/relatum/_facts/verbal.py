"""Events whose verb means a built-in predicate. A clause shows who did what more surely than a pair does."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from relatum._core.document import Status
from relatum._core.predicates import BUILT_IN
from relatum._facts.propositions import Proposition
from relatum._facts.referents import Referents
from relatum._facts.statuses import POSTS, evident_status, is_under_way
from relatum._facts.tree import Tree

_SURE = 0.5


class _Sense(NamedTuple):
    """An end is the event's "subject" or "object", or else its qualifier with that role."""

    predicate: str
    subject: str = "subject"
    object: str = "object"
    object_kinds: tuple[str, ...] = ()
    """If only some of the predicate's will do."""
    status: Status = "asserted"
    """If the event is asserted. What a divorce would end holds until then."""


_FIRM = ("organization",)
_DISPOSAL = _Sense("subsidiary_of", "object", "subject", status="former")
_SENSES_OF: Mapping[str, Sequence[_Sense]] = {
    "acquire buy purchase take_over snap_up buy_out": [_Sense("acquired")],
    "bid_for offer_for": [_Sense("acquired", object_kinds=_FIRM, status="possible")],
    "sell": [_Sense("acquired", "to", object_kinds=_FIRM), _DISPOSAL],
    "divest sell_off spin_off": [_DISPOSAL],
    "be_sold_to": [_Sense("acquired", "object", "subject", _FIRM)],
    "own": [_Sense("subsidiary_of", "object", "subject"), _Sense("owns")],
    "invest_in own_share_of hold_share_of": [_Sense("has_stake_in")],
    "acquire_share_of buy_share_of purchase_share_of take_share_of": [_Sense("has_stake_in")],
    "sell_share_of": [_Sense("has_stake_in", "to")],
    "merge_with be_merged_with": [_Sense("merged_with")],
    "partner_with team_up_with": [_Sense("partners_with")],
    "compete_with compete_against": [_Sense("competes_with")],
    "supply": [_Sense("supplies", object="to"), _Sense("supplies", object_kinds=_FIRM)],
    "manufacture produce": [_Sense("produces", object_kinds=("object", "substance"))],
    "sue": [_Sense("sued")],
    "found cofound": [_Sense("founded")],
    "create establish form set_up start": [_Sense("founded", object_kinds=_FIRM)],
    "chair head lead run": [_Sense("leads", object_kinds=_FIRM)],
    "work_for work_at": [_Sense("works_for")],
    "work": [_Sense("works_for", object="place", object_kinds=_FIRM)],
    "employ hire": [_Sense("works_for", "object", "subject", _FIRM)],
    "play_for sign_for": [_Sense("plays_for")],
    "study_at graduate_from be_educated_at": [_Sense("studied_at")],
    "study": [_Sense("studied_at", object="place", object_kinds=_FIRM)],
    "succeed replace": [_Sense("succeeded", object_kinds=("person",))],
    "marry wed be_married_to": [_Sense("spouse_of")],
    "divorce be_divorced_from": [_Sense("spouse_of", status="former")],
    "befriend date be_engaged_to": [_Sense("friend_of")],
    "be_born be_born_in": [_Sense("born_in"), _Sense("born_in", object="place")],
    "die die_in": [_Sense("died_in"), _Sense("died_in", object="place")],
    "live live_in": [_Sense("lives_in"), _Sense("lives_in", object="place")],
    "be_based be_based_in be_headquartered be_headquartered_in": [
        _Sense("based_in"),
        _Sense("based_in", object="place"),
    ],
    "be_located be_located_in": [_Sense("located_in"), _Sense("located_in", object="place")],
    "visit travel_to": [_Sense("visited")],
    "border": [_Sense("near")],
    "compose design direct invent write": [_Sense("created", object_kinds=("object", "abstract"))],
    "win": [_Sense("won")],
}
_ENFORCING = frozenset("accuse arrest convict detain fine indict investigate prosecute question sue".split())
"""Whom a body treats so holds no post in it on that account."""
_SENSES = {verb: senses for verbs, senses in _SENSES_OF.items() for verb in verbs.split()}


def as_built_in(
    referents: Referents, events: Iterable[Proposition], proposed: Iterable[Proposition]
) -> Iterator[Proposition]:
    """Each has a signal for the probability with which the pair of its entities has `proposed` the same."""
    support = {_claim(referents, each): each for each in sorted(proposed, key=lambda each: each.probability)}
    for event in events:
        for sense in _SENSES.get(event.predicate.removeprefix("co-"), ()):
            readings = list(_readings(referents, event, sense))
            for reading in readings:
                pair = support.get(_claim(referents, reading))
                # Only a pair can tell that "worked for" has ended.
                has_ended = pair and pair.status == "former" and reading.status == "asserted"
                yield reading._replace(
                    status="former" if has_ended else reading.status,
                    signals={"pair": pair.probability if pair else 0.0},
                )
            if readings and event.predicate != "sell":  # which says two things
                break


def not_overruled(
    referents: Referents,
    proposed: Iterable[Proposition],
    verbal: Iterable[Proposition],
    events: Sequence[Proposition],
) -> Iterator[Proposition]:
    """Without those that give a verb's arguments other parts, such as the buyer's to the seller.

    What a verb ends is former, however a noun words it: "sold its UNIT".
    """
    sure = [each for each in verbal if each.probability >= _SURE]
    verbs = {(each.trigger, each.predicate) for each in sure}
    readings = {(each.trigger, _claim(referents, each)) for each in sure}
    ended = {_claim(referents, each) for each in sure if each.status == "former"}
    parties: defaultdict[int | None, set[int]] = defaultdict(set)
    for event in events:
        mentions = (*event.ends, *_filling(event, "from"), *_filling(event, "to"))
        parties[event.trigger].update(referents.entity_of[each] for each in mentions)
    # The comma of a gapped clause stands for its verb, and for nothing else.
    remnants = {
        frozenset(each.ends) for each in events if each.clause and each.trigger not in range(*each.clause)
    }
    enforcing = {each.trigger for each in events if each.predicate.removeprefix("be_") in _ENFORCING}
    for each in proposed:
        if each.predicate in POSTS and each.trigger in enforcing:
            continue
        claim, entities = _claim(referents, each), {referents.entity_of[end] for end in each.ends}
        is_settled = (each.trigger, each.predicate) in verbs and entities <= parties[each.trigger]
        is_misread = is_settled and (each.trigger, claim) not in readings
        if not is_misread and (each.clause or frozenset(each.ends) not in remnants):
            yield each._replace(status="former") if claim in ended else each


def _claim(referents: Referents, proposition: Proposition) -> object:
    """What it says of which entities, in which sentence."""
    entities = [referents.entity_of[end] for end in proposition.ends]
    ends = sorted(entities) if BUILT_IN[proposition.predicate].symmetric else entities
    return referents.sentence_of(proposition.subject), proposition.predicate, *ends


def _status(tree: Tree, event: Proposition, sense: _Sense) -> Status:
    assert event.trigger is not None
    if sense.status == "former":
        return (
            "former" if event.status == "asserted" and not is_under_way(tree, event.trigger) else "asserted"
        )
    if event.status != "asserted" and tree.is_verb(event.trigger):
        return event.status
    usual = sense.status if event.status == "asserted" else event.status
    return evident_status(tree, event.trigger, sense.predicate) or usual


def _readings(referents: Referents, event: Proposition, sense: _Sense) -> Iterator[Proposition]:
    predicate = BUILT_IN[sense.predicate]
    status = _status(referents.tree, event, sense)
    if sense is _DISPOSAL and status != "former":
        return  # the news is then the sale, as an open fact
    for subject in _filling(event, sense.subject):
        for other in _filling(event, sense.object):
            if (
                referents.kind(subject) in predicate.subject_types
                and referents.kind(other) in (sense.object_kinds or predicate.object_types)
                and (subject == other or referents.entity_of[subject] != referents.entity_of[other])
                and all(map(referents.is_named_or_recurring, (subject, other)))
            ):
                yield event._replace(
                    subject=subject, predicate=sense.predicate, object=other, origin="built-in", status=status
                )


def _filling(event: Proposition, role: str) -> list[int]:
    ends: dict[str, list[int | None]] = {"subject": [event.subject], "object": [event.object]}
    fillers = ends.get(role) or [each.mention for each in event.modifiers if each.role == role]
    return [mention for mention in fillers if mention is not None]
