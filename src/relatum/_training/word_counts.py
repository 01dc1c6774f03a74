"""Counting for the word-based factorial HMM."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import product

from relatum._coref.discourse import UNKNOWN, Discourse, Reference
from relatum._coref.fhmm.buffer import Buffer, mention
from relatum._coref.fhmm.word_model import attribute_indices, pronoun_tag
from relatum._coref.fhmm.word_tables import NEW, NONE, OLD, POSITIONS, WordCounts
from relatum._network.labels import Labels

_TABLES = ("operations", "transitions", "positions", "binding", "tagged", "mentioned")


def count_words(discourses: Sequence[Discourse], labels: Labels) -> WordCounts:
    """From texts whose mentions all carry their gold entities."""
    pronoun_tags = product(("i", "we", "you", "third"), ("plain", "possessive", "reflexive"))
    tags = [*labels.tags, *(f"PRP {person} {form}" for person, form in pronoun_tags)]
    tag_index = {tag: index for index, tag in enumerate(tags)}
    types = [*dict.fromkeys(["person", *labels.entity_kinds]), UNKNOWN]
    # Sorted, because in order of appearance the words would spell out stretches of the texts.
    words = sorted({_anonymous(form) for discourse in discourses for form in discourse.analysis.words.forms})
    word_index = {word: index for index, word in enumerate(words)}
    counts: dict[str, Counter[tuple[int, ...]]] = {table: Counter() for table in _TABLES}

    for discourse in discourses:
        heading: defaultdict[int, list[Reference]] = defaultdict(list)
        for reference in discourse.references:
            heading[reference.head].append(reference)
        buffer: Buffer = ()
        last_operation, last_tag = NONE, tag_index["."]
        for step, form in enumerate(discourse.analysis.words.forms):
            word, operation, tag = (
                word_index[_anonymous(form)],
                NONE,
                tag_index[discourse.analysis.parse.tags[step]],
            )
            if step in heading:
                reference = heading[step][-1]
                operation, attributes = NEW, attribute_indices(reference, types)
                if reference.pronoun:
                    tag = tag_index[pronoun_tag(reference)]
                    for position, entry in enumerate(buffer):
                        if entry.entity == reference.entity:
                            # The word is generated from the attributes that the entity had until now.
                            operation, attributes = OLD, attribute_indices(entry, types)
                            counts["positions"][len(buffer) - 1, position] += 1
                            counts["binding"][position, tag_index[entry.form], tag] += 1
                counts["mentioned"][word, operation, *attributes] += 1
                for reference in heading[step]:
                    buffer = mention(buffer, reference._replace(form=tags[tag]), reference.entity, POSITIONS)
            counts["operations"][last_operation, last_tag, operation] += 1
            counts["transitions"][operation, last_tag, tag] += 1
            counts["tagged"][word, tag] += 1
            last_operation, last_tag = operation, tag
    rows = ([[*cell, count] for cell, count in sorted(counts[table].items())] for table in _TABLES)
    return WordCounts(words, tags, types, *rows)


def _anonymous(form: str) -> str:
    """A model that is passed around should hold nobody's e-mail address or handle."""
    return "@" if "@" in form else form
