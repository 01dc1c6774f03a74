"""Who is who across the turns of a stream."""

from collections.abc import Sequence

import numpy as np

from relatum._analysis.analysis import Analysis
from relatum._analysis.names import known_keys, proper_names
from relatum._analysis.speakers import NOBODY, Identities, identify_speakers
from relatum._core.arrays import Ints
from relatum._names.known import KnownEntities
from relatum._names.parsing import parse_name
from relatum._pipeline.naming import entity_name, speaker_name
from relatum._pipeline.streams.memory import Memory

_RECENT_SPEAKERS = 8


class EntityTracker:
    """Gives entities their ids, and knows which of them are the speakers."""

    def __init__(self, known: KnownEntities) -> None:
        self._known = known
        self.memory = Memory()
        self._recent: list[str] = []
        self._entity_of: dict[str, int] = {}
        self._speaking: set[int] = set()

    def add_speaker(self, speaker: str | None) -> None:
        if speaker is not None:
            others = (other for other in self._recent if other != speaker)
            self._recent = [speaker, *others][:_RECENT_SPEAKERS]

    def identify(self, analysis: Analysis, reported: Ints) -> Identities:
        """The ids that the mentions must have. A speaker with none yet has one beyond those in use."""
        spoken, count = identify_speakers(analysis, self._recent), len(self.memory.entities)
        for number, speaker in enumerate(self._recent):
            if speaker not in self._entity_of:
                self._match_speaker(speaker, reported[spoken.known == number].tolist())
        speaker_ids = [self._entity_of.get(each, count + number) for number, each in enumerate(self._recent)]
        ids = np.array([*speaker_ids, NOBODY])  # the last is the one that the index NOBODY picks
        known = np.where(reported == NOBODY, ids[spoken.known], reported)

        # If a one-word name is part of one in view, the model can judge it better than the memory can.
        in_view: set[str] = set()
        keys = known_keys(analysis, self._known)
        for mention, name in proper_names(analysis).items():
            is_part = len(name.words) < 2 and in_view.issuperset(name.words) and mention not in keys
            if known[mention] == NOBODY and not is_part:
                known[mention] = self.memory.recall(name, keys.get(mention))
            in_view.update(name.words)
        remembered = set(known[(known != NOBODY) & (known < count)].tolist())
        named = (entity for entity in remembered if self.memory.entities[entity].name.kind == "name")
        return Identities(known, ids[spoken.excluded], tuple(named))

    def record(
        self, analysis: Analysis, identities: Identities, groups: Sequence[list[int]], first_mention: int
    ) -> dict[int, list[int]]:
        """Remember the mentions from `first_mention` on, and return them by the ids of their entities."""
        names, count, mentions_of = proper_names(analysis), len(self.memory.entities), {}
        keys = known_keys(analysis, self._known)
        for group in groups:
            if fresh := [mention for mention in group if mention >= first_mention]:
                identity = int(identities.known[group].max())
                entity = identity if 0 <= identity < count else len(self.memory.entities)
                called = entity_name(analysis, group, speakers=False)
                key = next(filter(None, map(keys.get, group)), None)
                self.memory.update(entity, called, [names[each] for each in group if each in names], key)
                remembered = self.memory.entities[entity]
                remembered.types = remembered.types + analysis.mentions.types[fresh].sum(axis=0)
                if identity >= count:
                    self._assign_speaker(self._recent[identity - count], entity)
                mentions_of[entity] = fresh
        return dict(sorted(mentions_of.items()))

    def _match_speaker(self, speaker: str, earlier: Sequence[int]) -> None:
        """Someone may have been named, or called "you", before speaking."""
        for entity in (self.memory.recall(parse_name(speaker, personal=True)), *reversed(earlier)):
            if entity != NOBODY and entity not in self._speaking:
                self._assign_speaker(speaker, entity)
                return

    def _assign_speaker(self, speaker: str, entity: int) -> None:
        self._entity_of[speaker] = entity
        self._speaking.add(entity)
        self.memory.update(entity, speaker_name(speaker), [parse_name(speaker, personal=True)])
