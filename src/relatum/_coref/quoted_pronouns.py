"""What a speaker settles about the pronouns in a quotation, and about its tag."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from relatum._analysis.analysis import Analysis
from relatum._analysis.names import mention_kinds
from relatum._analysis.speakers import is_plural_you
from relatum._core.arrays import Ints
from relatum._coref.attribution import Attribution
from relatum._coref.corrections import Correction
from relatum._coref.mixture import Mixture
from relatum._text.agreement import Gender, Pronoun

_LEAST_PROBABILITY = 0.4
"""Of a speaker, for it to overrule the pronoun resolver."""
_LEAST_LINK = 0.005
_REPRESENTATIVES = frozenset(
    "spokesman spokeswoman spokesperson representative executive ceo chairman chairwoman boss".split()
)
_THIRD_PERSON: Mapping[int, Gender] = {Pronoun.HE: Gender.MASCULINE, Pronoun.SHE: Gender.FEMININE}


def settled_by_speakers(
    analysis: Analysis, attributions: Sequence[Attribution], labels: Ints, mixture: Mixture
) -> Iterator[Correction]:
    """ "I" is the speaker, "you" the addressee, a spokesperson's "we" the employer, and "he" none of them."""
    mentions, kinds, employers = analysis.mentions, mention_kinds(analysis), _employers(analysis, labels)
    for speech, speaker, addressee, probability in attributions:
        if speaker is None or probability < _LEAST_PROBABILITY:
            continue
        plural, person = mentions.is_plural[speaker], kinds[speaker] != "organization"
        group = speaker if plural or not person else employers.get(labels.item(speaker))
        is_direct = not speech.tag or speech.tag.position != "around"
        named, other = False, None
        for mention in speech.quoted:
            is_speaker = labels[mention] == labels[speaker]
            named |= bool(is_speaker and mentions.is_name[mention])  # some speak of themselves as "he"
            pronoun = mentions.pronouns[mention] if mentions.forms[mention] == "pronoun" else Pronoun.NONE
            if pronoun == Pronoun.I and person and not plural:
                yield Correction(mention, speaker, probability, "speaker")
            elif pronoun == Pronoun.WE and group is not None:
                yield Correction(mention, group, probability, "speaker")
            elif pronoun == Pronoun.YOU and addressee is not None:
                if not is_plural_you(analysis, mentions.phrases.heads.item(mention)):
                    yield Correction(mention, addressee, probability, "addressee")
            elif pronoun in _THIRD_PERSON and is_speaker and is_direct and not named:
                other = _other_than_speaker(analysis, mention, labels, mixture, other)
                yield other
        if speech.tag and speech.tag.speaker != speaker and not mentions.is_name[speech.tag.speaker]:
            yield Correction(speech.tag.speaker, speaker, probability, "speaker")


def _other_than_speaker(
    analysis: Analysis, pronoun: int, labels: Ints, mixture: Mixture, previous: Correction | None
) -> Correction:
    """It follows the quotation's last such pronoun, or takes its next best antecedent."""
    if previous:
        return Correction(pronoun, previous.mention, previous.probability, "not the speaker")
    links, new = mixture.likely_links(pronoun, _LEAST_LINK)
    gender = _THIRD_PERSON[analysis.mentions.pronouns.item(pronoun)]
    options: list[tuple[int | None, float]] = [
        (earlier, probability)
        for earlier, probability in links
        if labels[earlier] != labels[pronoun] and analysis.mentions.genders[earlier].argmax() == gender
    ]
    options.append((None, new + _LEAST_LINK))
    antecedent, best = max(options, key=lambda option: option[1])
    return Correction(pronoun, antecedent, best / sum(each for _, each in options), "not the speaker")


def _employers(analysis: Analysis, labels: Ints) -> dict[int, int]:
    """By label, the organisation in a mention such as "a spokesman for Orbell" or "its chief executive"."""
    phrases, kinds = analysis.mentions.phrases, mention_kinds(analysis)
    forms, governors = analysis.words.forms, analysis.parse.governors
    dependents: defaultdict[int, list[int]] = defaultdict(list)
    for mention in np.flatnonzero(kinds == "organization").tolist():
        dependents[governors.item(phrases.heads[mention])].append(mention)
    return {
        labels.item(mention): (dependents[word] or dependents[head])[0]
        for mention, (start, head) in enumerate(
            zip(phrases.starts.tolist(), phrases.heads.tolist(), strict=True)
        )
        if kinds[mention] == "person"
        for word in range(max(start, head - 2), head + 1)
        if forms[word].lower() in _REPRESENTATIVES and (dependents[word] or dependents[head])
    }
