"""Whether an example's labels bear out what a model proposes. None stands for a label that leaves it open."""

from collections import defaultdict
from collections.abc import Collection, Iterable

from relatum._analysis.phrases import Phrases
from relatum._core.document import Span
from relatum._facts.propositions import Proposition
from relatum._facts.referents import Referents
from relatum._network.labels import Role, directed_predicate
from relatum._training.examples import Example, Frame


class Judge:
    """The mentions are the model's own, so they are matched with the labelled ones by their heads."""

    def __init__(self, example: Example, referents: Referents) -> None:
        self._referents = referents
        self._frames = {frame.word: frame for frame in example.frames}
        spans = [span for pair in example.fact_pairs for span in pair[:2]]
        self._mention_of = self._matched(
            [*spans, *(span for each in example.frames for span, _ in each.arguments)]
        )
        self._pairs = {
            (self._mention_of[pair.one], self._mention_of[pair.other]): pair for pair in example.fact_pairs
        }

    def statuses(self, subject: int, predicate: str, other: int) -> Collection[str] | None:
        """Those with which a built-in predicate may be stated of two mentions. Empty if it is not stated."""
        for ends, is_reversed in (((subject, other), False), ((other, subject), True)):
            if pair := self._pairs.get(ends):
                reading = directed_predicate(predicate, reversed=is_reversed)
                for claim in pair.claims:
                    readings = {directed_predicate(name, reversed=way) for name, way in claim.predicates}
                    if reading in readings:
                        return claim.statuses if len(readings) == 1 else None
                return () if predicate in pair.settled and pair.hedges_labelled else None
        return None

    def verdict(self, proposition: Proposition) -> bool | None:
        if proposition.origin == "open":
            frame = None if proposition.trigger is None else self._frames.get(proposition.trigger)
            return None if frame is None else self._verdict_on_event(proposition, frame)
        assert proposition.object is not None
        statuses = self.statuses(proposition.subject, proposition.predicate, proposition.object)
        return None if statuses is None else proposition.status in statuses

    def _verdict_on_event(self, proposition: Proposition, frame: Frame) -> bool | None:
        if not frame.is_event:
            return frame.is_event
        if Role.SUBJECT not in frame.complete:
            return None
        roles: defaultdict[int | None, set[Role]] = defaultdict(set)
        for span, role in frame.arguments:
            roles[self._list_head(self._mention_of[span])].add(role)
        subject, *others = (roles[self._list_head(end)] for end in proposition.ends)
        has_agent = any(Role.SUBJECT in each for each in roles.values())
        # "Ana was arrested" is a fact about its object.
        is_subject = Role.SUBJECT in subject or (Role.OBJECT in subject and not has_agent)
        is_object = all(each & {Role.OBJECT, Role.OBLIQUE} for each in others)
        return is_subject and is_object and proposition.status in frame.statuses

    def _list_head(self, mention: int | None) -> int | None:
        referents = self._referents
        return None if mention is None else referents.tree.first_conjunct(referents.heads[mention])

    def _matched(self, spans: Iterable[Span]) -> dict[Span, int | None]:
        distinct, analysis = list(dict.fromkeys(spans)), self._referents.analysis
        heads = Phrases.with_heads(distinct, analysis.parse, analysis.lexemes).heads.tolist()
        return dict(zip(distinct, map(self._referents.mention_at, heads), strict=True))
