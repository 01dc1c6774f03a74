"""The one who tells a story as "I", whom the narration never names."""

from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np

from relatum._analysis.analysis import Analysis
from relatum._analysis.speakers import NOBODY, Identities
from relatum._core.arrays import is_among
from relatum._coref.attribution import attribute, shipped_weights
from relatum._coref.corrections import Correction
from relatum._coref.speaker_features import Dialogue
from relatum._coref.speeches import Speech
from relatum._text.agreement import Pronoun

_NARRATOR = 0
_LEAST_TAGS = 3
"""Of "I said", for a text to be one person's story and not, say, several people's letters."""
_LEAST_CALLS, _MANY_CALLS = 2, 20
_CALLS_PER_SLIP = 4
"""A quotation that was not found leaves its names in the narration."""
_NAMING = ("appos", "xcomp")


def narrator_identities(analysis: Analysis, speeches: Sequence[Speech]) -> Identities | None:
    """Every "I" outside quotations is one person, who is nobody else there unless the text says so.

    The encoder sees a few paragraphs at a time, and in a long conversation takes the narrator for another.
    """
    mentions, parse = analysis.mentions, analysis.parse
    is_first_person = (mentions.pronouns == Pronoun.I) & (mentions.forms == "pronoun")
    tags = [speech.tag.speaker for speech in speeches if speech.tag]
    if is_first_person[tags].sum() < _LEAST_TAGS:
        return None
    is_narration, heads = np.ones(len(analysis.words), bool), mentions.phrases.heads
    for quotation in (each for speech in speeches for each in speech.quotations):
        is_narration[slice(*quotation.words)] = False
    is_stated = parse.predicates[heads] | is_among(parse.dependencies[heads], _NAMING)
    is_other = is_among(mentions.pronouns, (Pronoun.HE, Pronoun.SHE)) & is_narration[heads]
    is_other |= (mentions.forms != "pronoun") & ~(is_stated & is_narration[heads])
    return Identities(
        np.where(is_first_person & is_narration[heads], _NARRATOR, NOBODY),
        np.where(is_other, _NARRATOR, NOBODY),
    )


def narrators_name(dialogue: Dialogue, narrator: int) -> Iterator[Correction]:
    """The mentions of the name by which others address the narrator, whose mention this is.

    Of the names that the narration does not use, only the one that is called most often can be it. The others
    are nicknames.
    """
    labels, mentions = dialogue.labels, dialogue.analysis.mentions
    narration = dialogue.narrated(0, len(dialogue.analysis.words))
    narrated = Counter(labels[each] for each in narration if mentions.is_name[each])
    calls = Counter(labels[each] for vocatives in dialogue.vocatives for each in vocatives)
    unnarrated = [each for each in calls.most_common() if each[1] >= _CALLS_PER_SLIP * narrated[each[0]]]
    (name, count), (_, rival), *_ = *unnarrated, (NOBODY, 0), (NOBODY, 0)
    is_unrivalled = count >= max(_MANY_CALLS, 2 * rival)
    if count < _LEAST_CALLS or not (is_unrivalled or _answers(dialogue, labels[narrator], name) >= count / 2):
        return
    for mention, label in enumerate(labels):
        if label == name and (mentions.is_name[mention] or mentions.pronouns[mention] == Pronoun.YOU):
            yield Correction(mention, narrator, count / (count + rival + 1), "narrator")


def _answers(dialogue: Dialogue, narrator: int, name: int) -> int:
    """How many calls of this name are another's, next to a speech of the narrator's."""
    labels, attributions = dialogue.labels, attribute(dialogue, shipped_weights())
    speakers = [None if each.speaker is None else labels[each.speaker] for each in attributions]
    return sum(
        any(
            dialogue.converse(index, other) and speakers[other] == narrator
            for other in (index - 1, index + 1)
        )
        for index, vocatives in enumerate(dialogue.vocatives)
        for vocative in vocatives
        if labels[vocative] == name and speakers[index] != narrator
    )
