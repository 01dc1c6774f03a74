"""A predicate's name, description and examples as sentences that state it, to compare pairs with."""

import re
from collections.abc import Iterator, Sequence
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from relatum._analysis.analysis import Analyser
from relatum._core.arrays import Floats, Ints
from relatum._core.chosen import ChosenPredicate, ExampleSentence, name_words
from relatum._core.corpus import ROOT
from relatum._core.document import Span
from relatum._facts.lemmas import is_base_verb, lemma
from relatum._facts.matching.contexts import KINDS, ContextReader, Contexts, End
from relatum._facts.referents import Referents
from relatum._text.input import locate_mentions
from relatum._text.words import Words

MOST_WORDS = 14
"""Of a prototype, those nearest to the path between its ends."""

_SUBJECT, _OBJECT = "Marlow", "Denton"
"""They could name people, firms or places, so that the wording decides their kinds."""
_ENDS = {
    _SUBJECT: re.compile(r"(?i:\b(?:the )?subject\b)|\bX\b"),
    _OBJECT: re.compile(r"(?i:\b(?:the )?object\b)|\bY\b"),
}
_AUXILIARIES = frozenset("is are was were has have had can will".split())
_PREPOSITIONS = frozenset(
    "about after against as at by for from in into of off on over than through to under upon with".split()
)


class Source(IntEnum):
    NAME = 0
    SENTENCE = 1
    """A description that names both ends."""
    GLOSS = 2
    """Any other description."""
    EXAMPLE = 3


class Reading(NamedTuple):
    """A sentence whose only mentions are its ends. A gloss may lack either."""

    source: Source
    referents: Referents
    subject: int | None
    object: int | None


class Prototype(NamedTuple):
    """The fields are those of one pair's `Contexts`."""

    source: Source
    vectors: Floats
    features: Ints
    kinds: Floats
    built_in: Floats


def readings_of(analyser: Analyser, predicate: ChosenPredicate) -> Iterator[Reading]:
    yield read_name(analyser, predicate.name)
    if predicate.description:
        yield read_description(analyser, predicate.description)
    yield from (_read_example(analyser, each) for each in predicate.examples)


def read_name(analyser: Analyser, name: str) -> Reading:
    return _read_wording(analyser, Source.NAME, name_sentence(name))


def read_description(analyser: Analyser, description: str) -> Reading:
    text = description
    for name, pattern in _ENDS.items():
        text = pattern.sub(name, text)
    if text == description and text.split()[-1].rstrip(".") in _PREPOSITIONS:
        text = name_sentence(description)
    return _read_wording(analyser, Source.SENTENCE if all(map(text.count, _ENDS)) else Source.GLOSS, text)


def name_sentence(name: str) -> str:
    """A bare noun, such as "publisher", is what the object is to the subject, as in a knowledge base."""
    words = name_words(name) or [name]
    first, last, phrase = words[0], words[-1], " ".join(words)
    is_inflected = (
        not first.endswith("ing") and is_base_verb(lemma(first, "VBD")) and lemma(first, "VBD") != first
    )
    if first == "has" and last not in _PREPOSITIONS and len(words) > 1 and not words[1].endswith("ed"):
        return f"{_OBJECT} is the {' '.join(words[1:])} of {_SUBJECT}."
    if first in _AUXILIARIES:
        return f"{_SUBJECT} {phrase} {_OBJECT}."
    if is_inflected:
        return f"{_SUBJECT} {'was ' * (last == 'by' and not first.endswith('s'))}{phrase} {_OBJECT}."
    if is_base_verb(first) and last != "of" and (last in _PREPOSITIONS or len(words) == 1):
        return f"{_SUBJECT} will {phrase} {_OBJECT}."
    if last in _PREPOSITIONS:
        return f"{_SUBJECT} is {'the ' * (last == 'of')}{phrase} {_OBJECT}."
    return f"{_OBJECT} is the {phrase} of {_SUBJECT}."


def prototype_of(reading: Reading) -> Prototype:
    """The head of a gloss stands for any end that it lacks."""
    reader, tree = ContextReader(reading.referents), reading.referents.tree
    root = tree.governors.index(ROOT)
    missing = End(root, Span(root, root + 1), [0.0] * len(KINDS))
    subject, other = (missing if end is None else reader.end(end) for end in reading[2:])
    contexts = reader.read([(subject, other)])
    stand_ins = () if reading.source == Source.EXAMPLE else (_SUBJECT.lower(), _OBJECT.lower())
    return as_prototype(
        contexts, reading.source, [tree.forms[word] not in stand_ins for word in contexts.words]
    )


def as_prototype(contexts: Contexts, source: Source, is_telling: Sequence[bool], pair: int = 0) -> Prototype:
    nearest = np.argsort(contexts.off_path(pair), kind="stable")
    kept = nearest[np.asarray(is_telling)[nearest]][:MOST_WORDS]
    return Prototype(
        source,
        contexts.vectors[kept],
        contexts.features[pair, kept],
        contexts.kinds[pair],
        contexts.built_in[pair],
    )


def _read_wording(analyser: Analyser, source: Source, text: str) -> Reading:
    words = Words.from_text(text)
    places = (words.forms.index(name) if name in words.forms else None for name in _ENDS)
    return _read(analyser, source, words, [None if word is None else Span(word, word + 1) for word in places])


def _read_example(analyser: Analyser, example: ExampleSentence) -> Reading:
    words, spans = locate_mentions(Words.from_text(example.text), [example.subject, example.object])
    return _read(analyser, Source.EXAMPLE, words, spans)


def _read(analyser: Analyser, source: Source, words: Words, ends: Sequence[Span | None]) -> Reading:
    referents = read_sentence(analyser, words.forms, [end for end in ends if end])
    spans = referents.analysis.mentions.phrases.spans()
    subject, other = (spans.index(end) if end else None for end in ends)
    return Reading(source, referents, subject, other)


def read_sentence(analyser: Analyser, forms: Sequence[str], mentions: Sequence[Span]) -> Referents:
    """As one sentence, in which each of these mentions is an entity of its own."""
    words = Words.from_sentences(forms, [Span(0, len(forms))])
    return Referents.apart(analyser.analyse(words, analyser.reader.labels.schemes[0], 1.0, mentions))
