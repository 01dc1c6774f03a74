"""The model-written relations of `data/described-relations.txt`, whose sentences get invented names."""

import re
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from recipes.descriptions import written_relations
from recipes.invented_names import NameInventor
from recipes.lexicon import births
from recipes.source import Source
from relatum._core.document import Span
from relatum._text.words import Words
from relatum._training.examples import DescribedPair, Example

_SLOT = re.compile(r"\b([SOPQLG])\b")
_BYSTANDERS = {"P": "p", "Q": "o", "L": "l", "G": "g"}
_NAMED = {"p": "man woman", "o": "company company org", "l": "city country region", "b": "product"}
_COMMON = {
    "s": "copper lithium sulphur nickel ethanol zinc chlorine ammonia titanium sodium benzene cobalt",
    "d": "measles cholera leukaemia dengue epilepsy pneumonia anaemia hepatitis typhoid fever dementia",
    "n": "foxes bats ticks owls voles mosquitoes herons beetles lynxes frogs otters wasps",
    "g": "p53 BRCA1 TNF Akt STAT3 mTOR Wnt5a KRAS Notch1 IL6 ubiquitin calmodulin caspase",
}


def described_relations(data: Path) -> Source:
    random = np.random.default_rng(0)
    return Source(list(filled(NameInventor(births(data), random), random)))


def filled(inventor: NameInventor, random: np.random.Generator) -> Iterator[Example]:
    def name(letters: str) -> str:
        letter = random.choice(list(letters))
        word = str(random.choice((_NAMED | _COMMON)[letter].split()))
        return inventor.invent(word)[""] if letter in _NAMED else word

    for block in written_relations().values():
        kinds = _BYSTANDERS | {"S": block.subject_kinds, "O": block.object_kinds}
        for template in (*block.templates, *block.near_misses):
            names = {slot: name(letters) for slot, letters in kinds.items()}
            if len({names[slot] for slot in _SLOT.findall(template)}) == len(set(_SLOT.findall(template))):
                yield _example(block.name, template, names, holds=template in block.templates)


def _example(relation: str, template: str, names: dict[str, str], *, holds: bool) -> Example:
    text, extents = "", {}
    for index, part in enumerate(_SLOT.split(template)):
        if index % 2:
            extents.setdefault(part, Span(len(text), len(text) + len(names[part])))
        text += names[part] if index % 2 else part
    words = Words.from_text(text[0].upper() + text[1:])
    subject, obj = (words.covering(extents[end]) for end in "SO")
    return Example(
        words=words.forms,
        sentences=(Span(0, len(words)),),
        sentences_labelled=False,
        described_pairs=(DescribedPair(subject, obj, frozenset([relation]), holds),),
    )
