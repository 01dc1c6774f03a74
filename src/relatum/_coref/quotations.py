"""Who "I" and "you" are in direct speech, where the syntax says so."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from relatum._analysis.analysis import Analysis
from relatum._core.document import Span
from relatum._text.agreement import Pronoun

_OPENING, _CLOSING = "``", "''"
_REPORTING = ("ccomp", "parataxis", "advcl")


def quoted_pronouns(analysis: Analysis) -> dict[int, int]:
    """For each such pronoun, the mention of the speaker or the addressee, which may come after it."""
    mentions, phrases = analysis.mentions, analysis.mentions.phrases
    is_pronoun = mentions.forms == "pronoun"
    deictic = np.flatnonzero(is_pronoun & np.isin(mentions.pronouns, (Pronoun.I, Pronoun.YOU)))
    if not len(deictic):
        return {}
    # Of two mentions with one head, a coordination comes first and is plural.
    singular = {head: index for index, head in reversed(list(enumerate(phrases.heads.tolist())))}
    singular = {head: index for head, index in singular.items() if not mentions.is_plural[index]}
    starts, found = phrases.starts[deictic], {}
    for quotation in _quotations(analysis):
        inside = deictic[slice(*np.searchsorted(starts, quotation))].tolist()
        parties = _parties(analysis, quotation) if inside else {}
        for pronoun in inside:
            if (head := parties.get(mentions.pronouns[pronoun])) in singular:
                found[pronoun] = singular[head]
    return found


def _quotations(analysis: Analysis) -> Iterator[Span]:
    """The innermost ones. The tagger tells an opening mark from a closing one."""
    tags = analysis.parse.tags
    for one, other in pairwise(np.flatnonzero(np.isin(tags, (_OPENING, _CLOSING))).tolist()):
        if (tags[one], tags[other]) == (_OPENING, _CLOSING):
            yield Span(one, other + 1)


def _parties(analysis: Analysis, quotation: Span) -> dict[Pronoun, int]:
    """The head words of the subject and the addressee of the verb that reports a quotation."""
    parse, (start, end) = analysis.parse, quotation
    around = range(parse.sentence_around(start).start, parse.sentence_around(end - 1).end)
    dependents: defaultdict[int, dict[str, int]] = defaultdict(dict)
    verbs, strays = [], {}
    for word in around:
        governor, dependency = parse.governors.item(word), parse.dependencies.item(word)
        if start <= word < end:
            if dependency in _REPORTING and governor in around and not start <= governor < end:
                verbs.append(governor)
        elif start <= governor < end and dependency.startswith("nsubj"):
            # The parser has slipped: a quoted verb has no subject outside the quotation marks.
            strays["nsubj"] = word
        else:
            dependents[governor][dependency] = word
    if not verbs:
        return {}
    roles = strays | dependents[verbs[0]]
    parties = {Pronoun.I: roles.get("nsubj"), Pronoun.YOU: roles.get("iobj")}
    if (oblique := roles.get("obl")) is not None:
        preposition = dependents[oblique].get("case")
        if preposition is not None and analysis.words.forms[preposition].lower() == "to":
            parties[Pronoun.YOU] = oblique
    return {pronoun: head for pronoun, head in parties.items() if head is not None}
