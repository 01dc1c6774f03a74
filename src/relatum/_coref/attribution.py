"""Who says each speech, and to whom.

The features come from the parse and the entities, and none from the encoder's vectors, so one set of weights
serves every model. `recipes/speakers.py` fits them.
"""

import json
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from importlib.resources import files
from typing import NamedTuple

import numpy as np

from relatum._core.arrays import Floats, Ints
from relatum._coref.linear import Weights
from relatum._coref.speaker_features import CANDIDATES, Dialogue, Features, Turn
from relatum._coref.speeches import Speech
from relatum._coref.turn_taking import RETURN, STAY, UNKNOWN_SPEAKER, posteriors

WEIGHTS_FILE = "speakers.json"


class Attribution(NamedTuple):
    """The speaker and the addressee are mentions."""

    speech: Speech
    speaker: int | None
    addressee: int | None
    probability: float


@cache
def shipped_weights() -> Weights:
    weights: Weights = json.loads(files(__package__).joinpath(WEIGHTS_FILE).read_text(encoding="utf-8"))
    return weights


def attribute(dialogue: Dialogue, weights: Weights) -> list[Attribution]:
    """Each speech goes to its likeliest speaker, given the whole text."""
    candidates, scores = _scored(dialogue, weights)
    probabilities = posteriors(candidates, scores)[1][:, :CANDIDATES]
    # The speaker is unknown only if that is likelier than all the candidates together.
    columns = np.where(probabilities[:, 0] > 0.5, 0, 1 + probabilities[:, 1:].argmax(axis=1))
    chosen = np.arange(len(candidates)), columns
    labels = candidates[chosen].tolist()
    speakers = list(_mentions_of(dialogue, labels))
    return [
        Attribution(speech, speakers[index], _addressee(dialogue, index, speakers), probability)
        for index, (speech, probability) in enumerate(
            zip(dialogue.speeches, probabilities[chosen].tolist(), strict=True)
        )
    ]


def terms(turn: Turn) -> Iterator[tuple[int, Features]]:
    """The features of each of the turn's scores, with its column."""
    yield from enumerate(turn.candidates.values())
    yield from ((STAY, turn.stay), (RETURN, turn.back))


def _scored(dialogue: Dialogue, weights: Weights) -> tuple[Ints, Floats]:
    candidates = np.full((len(dialogue.speeches), CANDIDATES), UNKNOWN_SPEAKER)
    scores = np.full((len(candidates), CANDIDATES + 2), -np.inf)
    for index, turn in enumerate(map(dialogue.turn, range(len(candidates)))):
        candidates[index, : len(turn.candidates)] = list(turn.candidates)
        for column, features in terms(turn):
            scores[index, column] = sum([weights.get(name, 0.0) * value for name, value in features.items()])
    return candidates, scores


def _mentions_of(dialogue: Dialogue, speakers: Sequence[int]) -> Iterator[int | None]:
    """For each speech, its tag if that is the speaker, else their last name or mention outside a speech."""
    mentions, labels = dialogue.analysis.mentions, dialogue.labels
    # These may yet move to another entity.
    unsettled = {each for speech in dialogue.speeches for each in speech.quoted}
    for speech, speaker in zip(dialogue.speeches, speakers, strict=True):
        if speech.tag and labels[speech.tag.speaker] != speaker:
            unsettled.add(speech.tag.speaker)
    ranked: defaultdict[int, tuple[list[int], ...]] = defaultdict(lambda: ([], [], []))
    for mention, (label, is_name) in enumerate(zip(labels, mentions.is_name.tolist(), strict=True)):
        ranked[label][0 if is_name else 1 + (mention in unsettled)].append(mention)
    for speech, speaker in zip(dialogue.speeches, speakers, strict=True):
        if speaker == UNKNOWN_SPEAKER:
            yield None
        elif speech.tag and labels[speech.tag.speaker] == speaker:
            yield speech.tag.speaker
        else:
            best = next(filter(None, ranked[speaker]))
            yield best[max(bisect_left(best, speech.span.start, key=mentions.phrases.starts.item) - 1, 0)]


def _addressee(dialogue: Dialogue, index: int, speakers: Sequence[int | None]) -> int | None:
    """Whom the tag or a vocative names, else the partner in a conversation, else one who is at hand."""
    speaker, candidates, labels = speakers[index], dialogue.addressed(index), dialogue.labels
    for other, gap in ((index - 1, index), (index + 1, index + 1)):
        if 0 <= other < len(speakers) and dialogue.gaps[gap] in ("adjacent", "after narration"):
            candidates += [each for each in speakers[other : other + 1] if each is not None]
    own = None if speaker is None else labels[speaker]
    candidates = [each for each in candidates if labels[each] != own]
    return candidates[0] if candidates else _turned_to(dialogue, index, own)


def _turned_to(dialogue: Dialogue, index: int, speaker: int | None) -> int | None:
    """The only other person in a sentence just before, such as "Ana turned to Tom"."""
    start = dialogue.speeches[index].span.start
    people: dict[int, int] = {}
    for mention in dialogue.narrated(dialogue.analysis.parse.sentence_around(max(start - 1, 0)).start, start):
        people.setdefault(dialogue.labels[mention], mention)
    if len(people) != 2 or next(iter(people)) != speaker:
        return None
    _, other = people.values()
    return other if dialogue.dependencies[other] in ("obj", "iobj", "obl") else None
