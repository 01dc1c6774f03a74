"""The stream itself."""

from collections.abc import Mapping
from dataclasses import replace
from operator import attrgetter

import numpy as np

from relatum._analysis.analysis import Analysis
from relatum._analysis.speakers import NOBODY
from relatum._core.document import Entity, Mention, Span
from relatum._coref.groups import member_entities
from relatum._coref.hybrid import Resolution
from relatum._pipeline.engine import Engine
from relatum._pipeline.quotes import speech_quotes
from relatum._pipeline.rewrite import find_replacements, resolved_text
from relatum._pipeline.streams.context import Context
from relatum._pipeline.streams.stated import StatedFacts
from relatum._pipeline.streams.tracker import EntityTracker
from relatum._pipeline.streams.turn import Turn
from relatum._text.input import check_speaker, check_text


class Stream:
    """One conversation, read turn by turn. Make one with `Pipeline.stream`, and feed it from one thread.

    Each turn is read together with a short context. What has been reported is never revised: the context's
    mentions keep their entities, and names and speakers from further back are recalled from a memory.
    """

    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._context, self._tracker = Context(), EntityTracker(engine.known)
        self._stated = StatedFacts()

    def feed(self, text: str, *, speaker: str | None = None) -> Turn:
        """Read the next turn.

        Raises:
            InputError: The text is longer than `max_characters` or is not valid Unicode, or the speaker is
                not a name. The stream then stays as it was.
        """
        if not isinstance(text, str):
            raise TypeError(f"expected the turn as a str, not {type(text).__name__}")
        check_text(text, self._engine.options.max_characters)
        context, start = self._context.followed_by(text, check_speaker(speaker)), len(self._context.text)
        self._tracker.add_speaker(speaker)
        words = context.words()
        first_word = words.covering(Span(start, len(context.text))).start
        if first_word == len(words):
            return Turn(speaker=speaker, text=text, entities=(), relations=(), _resolved=text)

        analysis = self._engine.analyse(words)
        reported = context.reported_entities(analysis)
        identities = self._tracker.identify(analysis, reported)
        resolution = self._engine.resolve(analysis, identities=identities)
        first_mention = int(np.searchsorted(analysis.mentions.phrases.starts, first_word))
        mentions_of = self._tracker.record(analysis, identities, resolution.entities, first_mention)
        entity_of = {mention: entity for mention, entity in enumerate(reported.tolist()) if entity != NOBODY}
        entity_of |= {mention: entity for entity, group in mentions_of.items() for mention in group}
        for group, members in member_entities(resolution.groups, entity_of):
            self._tracker.memory.add_members(group, members)
        self._context = context.moved_on(analysis, mentions_of)

        # With only the new mentions, no time goes on the context's relations.
        fresh = Resolution(list(mentions_of.values()), resolution.confidences, {})
        ids, known = list(mentions_of), self._tracker.memory.entities
        familiar = [
            local for local, entity in enumerate(ids) if known[entity].name.kind in ("name", "speaker")
        ]
        document = self._engine.finish(analysis, fresh, spare_names=False, familiar=familiar)
        return Turn(
            speaker=speaker,
            text=text,
            entities=tuple(self._entity(analysis, ids[each.id], each, start) for each in document.entities),
            quotes=tuple(
                replace(quote, start=quote.start - start, end=quote.end - start)
                for quote in sorted(speech_quotes(analysis, resolution, entity_of), key=attrgetter("start"))
                if quote.start >= start
            ),
            facts=tuple(self._stated.new_facts(document.facts, ids, start)),
            relations=tuple(self._stated.new_relations(document.relations, ids, start)),
            _resolved=self._resolved(analysis, fresh, mentions_of)[start:],
        )

    def _entity(self, analysis: Analysis, entity: int, local: Entity, start: int) -> Entity:
        remembered = self._tracker.memory.entities[entity]
        return Entity(
            id=entity,
            name=remembered.name.text,
            type=analysis.labels.entity_types[remembered.types.argmax()],
            aliases=remembered.aliases,
            members=remembered.members,
            key=remembered.key,
            mentions=tuple(_mention_from(start, mention) for mention in local.mentions),
        )

    def _resolved(self, analysis: Analysis, fresh: Resolution, mentions_of: Mapping[int, list[int]]) -> str:
        names = {
            entity: self._tracker.memory.entities[entity].name._replace(source=_naming(analysis, group))
            for entity, group in mentions_of.items()
        }
        named = (
            (mention, names[entity], float(fresh.confidences[mention]))
            for entity, group in mentions_of.items()
            for mention in group
        )
        replacements = find_replacements(analysis, named, self._engine.least_replaced)
        return resolved_text(analysis.words.text, replacements)


def _naming(analysis: Analysis, mentions: list[int]) -> int | None:
    return next((mention for mention in mentions if analysis.mentions.is_name[mention]), None)


def _span_from(start: int, span: Span) -> Span:
    return Span(span.start - start, span.end - start)


def _mention_from(start: int, mention: Mention) -> Mention:
    head, name = _span_from(start, mention.head), mention.name and _span_from(start, mention.name)
    return replace(mention, start=mention.start - start, end=mention.end - start, head=head, name=name)
