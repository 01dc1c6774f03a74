"""The one who tells a story as "I", whom the narration never names."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from relatum._analysis.analysis import Analysis
from relatum._analysis.speakers import NOBODY, Identities
from relatum._coref.attribution import Attribution
from relatum._coref.corrections import Correction
from relatum._coref.speaker_features import Dialogue
from relatum._coref.speeches import Speech
from relatum._text.agreement import Pronoun

_NARRATOR = 0
_LEAST_TAGS = 3
"""Of "I said", for a text to be one person's story and not, say, several people's letters."""
_LEAST_CALLS = 2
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
    is_stated = parse.predicates[heads] | np.isin(parse.dependencies[heads], _NAMING)
    is_other = np.isin(mentions.pronouns, (Pronoun.HE, Pronoun.SHE)) & is_narration[heads]
    is_other |= (mentions.forms != "pronoun") & ~(is_stated & is_narration[heads])
    return Identities(
        np.where(is_first_person & is_narration[heads], _NARRATOR, NOBODY),
        np.where(is_other, _NARRATOR, NOBODY),
    )


def narrators_names(
    dialogue: Dialogue, attributions: Sequence[Attribution], narrator: int
) -> Iterator[Correction]:
    """The mentions of a name that only others use, and mostly to address the one whose mention this is."""
    labels, mentions = dialogue.labels, dialogue.analysis.mentions
    narrated = {
        labels[each] for each in dialogue.narrated(0, len(dialogue.analysis.words)) if mentions.is_name[each]
    }
    speakers = [None if each.speaker is None else labels[each.speaker] for each in attributions]
    calls: defaultdict[int, Counter[bool]] = defaultdict(Counter)
    for index, vocatives in enumerate(dialogue.vocatives):
        partners = [speakers[other] for other in (index - 1, index + 1) if dialogue.converse(index, other)]
        for vocative in vocatives:
            calls[labels[vocative]][labels[narrator] in partners and labels[narrator] != speakers[index]] += 1
    shares = {
        label: votes[True] / (votes.total() + 1)
        for label, votes in calls.items()
        if label not in narrated and votes[True] >= max(_LEAST_CALLS, votes[False])
    }
    for mention, label in enumerate(labels):
        if label in shares and mentions.is_name[mention]:
            yield Correction(mention, narrator, shares[label], "narrator")
