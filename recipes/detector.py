"""The mentions that an earlier encoder finds in corpora that mark only names, or only related pairs."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from relatum._analysis.analysis import Analyser
from relatum._core.corpus import Chain
from relatum._coref.mixture import Mixture
from relatum._facts.candidates import arguments
from relatum._text.words import Words

_LEAST_PROBABILITY = 0.5


class Completed(NamedTuple):
    chains: list[Chain]
    """The corpus's own, with the pronouns and descriptions that the encoder links to them."""
    others: list[Chain]
    """Entities that the corpus does not mark, though they have a name or a pronoun."""


def complete(analyser: Analyser, words: Words, chains: Sequence[Chain]) -> Completed:
    analysis = analyser.analyse(words, "gum", _LEAST_PROBABILITY)
    phrases = analysis.mentions.phrases
    labels = Mixture.of_encoder(analysis).best_antecedents()
    entity_at = {
        word: entity for entity, chain in enumerate(chains) for span in chain for word in range(*span)
    }
    marked: defaultdict[int, set[int]] = defaultdict(set)
    unmarked: defaultdict[int, list[int]] = defaultdict(list)
    for mention in arguments(analysis, range(len(phrases))):
        if (head := int(phrases.heads[mention])) in entity_at:
            marked[labels[mention]].add(entity_at[head])
        else:
            unmarked[labels[mention]].append(mention)

    completed = Completed(list(chains), [])
    for label, mentions in unmarked.items():
        spans = tuple(map(phrases.span, mentions))
        if not marked[label] and (analysis.mentions.forms[mentions] != "nominal").any():
            completed.others.append(spans)
        elif len(marked[label]) == 1:
            completed.chains[marked[label].pop()] += spans
    return completed
