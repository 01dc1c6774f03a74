"""A sentence's Penn tags and predicted tree, in the form that Universal Dependencies allows."""

from collections.abc import Sequence
from typing import NamedTuple

from relatum._core.corpus import ROOT

_UNIVERSAL_TAGS = {
    penn: universal
    for universal, tags in {
        "ADJ": "JJ JJR JJS AFX",
        "ADP": "IN RP",
        "ADV": "RB RBR RBS WRB",
        "AUX": "MD",
        "CCONJ": "CC",
        "DET": "DT PDT",
        "INTJ": "UH",
        "NOUN": "NN NNS",
        "NUM": "CD",
        "PART": "POS TO",
        "PRON": "EX PRP PRP$ WDT WP WP$",
        "PROPN": "NNP NNPS",
        "PUNCT": ". , : `` '' -LRB- -RRB- HYPH NFP",
        "SYM": "$ # SYM",
        "VERB": "VB VBD VBG VBN VBP VBZ",
    }.items()
    for penn in tags.split()
}
_TAGS_OF_RELATION = {
    relation: tags.split()
    for relation, tags in {
        "advmod": "ADV ADJ CCONJ DET PART SYM",
        "aux": "AUX",
        "case": "ADP PART SCONJ ADV VERB CCONJ NOUN SYM X",
        "cc": "CCONJ ADP ADV PART SCONJ SYM X",
        "cop": "AUX",
        "det": "DET PRON",
        "expl": "PRON DET PART",
        "mark": "SCONJ ADP ADV PART VERB CCONJ SYM X",
        "nummod": "NUM NOUN SYM",
        "punct": "PUNCT",
    }.items()
}
"""The parts of speech that a dependent may have."""
_RIGHTWARD = frozenset({"appos", "conj", "fixed", "flat"})
_FUNCTION_RELATIONS = frozenset({"aux", "case", "cc", "cop", "det", "fixed", "mark", "punct"})
_NOMINAL_RELATIONS = frozenset({"dislocated", "expl", "iobj", "nmod", "nsubj", "obj", "obl", "vocative"})
_ONCE_A_PREDICATE = {"nsubj": "subject", "csubj": "subject", "obj": "object"}
_UNSPECIFIED = "dep"


class UniversalWord(NamedTuple):
    tag: str
    governor: int
    """Within the sentence, or ROOT."""
    relation: str


def universal_words(
    tags: Sequence[str], governors: Sequence[int], relations: Sequence[str]
) -> list[UniversalWord]:
    """The model predicts each label on its own. One that breaks a guideline becomes "dep"."""
    universal = list(map(_universal_tag, tags, relations))
    above = _without_function_heads(governors, relations, universal)
    labels, filled = list(relations), set[tuple[int, str]]()
    for word, (tag, governor) in enumerate(zip(universal, above, strict=True)):
        relation = _base(labels[word])
        role = _ONCE_A_PREDICATE.get(relation) if not labels[word].endswith(":outer") else None
        if tag == "PUNCT" and governor != ROOT:
            labels[word] = "punct"
        elif (
            tag not in _TAGS_OF_RELATION.get(relation, [tag])
            or (relation in _RIGHTWARD and governor > word)
            or (governor, role) in filled
            or relation in ("goeswith", "orphan")  # their guidelines reach beyond one arc
        ):
            labels[word] = _UNSPECIFIED
        elif relation == "obl" and _is_nominal(universal[governor], relations[governor]):
            labels[word] = "nmod"
        elif role:
            filled.add((governor, role))
    _attach_punctuation(above, labels)
    return list(map(UniversalWord, universal, above, labels))


def _base(relation: str) -> str:
    return relation.partition(":")[0]


def _is_nominal(tag: str, relation: str) -> bool:
    """And not a predicate, as "nurse" is in "she is a nurse in Leeds"."""
    return tag in ("NOUN", "PROPN", "PRON") and _base(relation) in _NOMINAL_RELATIONS


def _universal_tag(penn: str, relation: str) -> str:
    tag, relation = _UNIVERSAL_TAGS.get(penn, "X"), _base(relation)
    if tag == "VERB" and relation in ("aux", "cop"):
        return "AUX"
    if penn == "IN" and relation == "mark":
        return "SCONJ"
    if penn in ("DT", "WDT"):
        return "DET" if relation == "det" else "PRON"
    return "ADP" if penn == "TO" and relation == "case" else tag


def _without_function_heads(
    governors: Sequence[int], relations: Sequence[str], tags: Sequence[str]
) -> list[int]:
    """What depends on a function word or on punctuation moves up to the word that this belongs to."""
    above = list(governors)
    for word, relation in enumerate(relations):
        while above[word] != ROOT and governors[above[word]] != ROOT:
            parent = _base(relations[above[word]])
            is_leaf = tags[above[word]] == "PUNCT" or parent in _FUNCTION_RELATIONS
            may_stay = (
                relation in ("fixed", "conj")
                and parent not in ("fixed", "punct")
                and tags[above[word]] != "PUNCT"
            )
            if not is_leaf or may_stay:
                break
            above[word] = governors[above[word]]
    return above


def _attach_punctuation(governors: list[int], relations: Sequence[str]) -> None:
    """No arc may cross that of a punctuation mark. A mark whose arc is crossed goes to a neighbour."""
    marks = [word for word, relation in enumerate(relations) if relation == "punct"]

    def is_crossed(mark: int, head: int) -> bool:
        low, high = sorted((mark, head))
        return any(
            head not in (word, governor) and (low < word < high) != (low < governor < high)
            for word, governor in enumerate(governors)
            if word != mark
        )

    words = [word for word, relation in enumerate(relations) if relation != "punct"]
    for mark in marks * 2:  # moving one mark can free or cross another
        if is_crossed(mark, governors[mark]):
            nearest = sorted(
                words, key=lambda word: (_base(relations[word]) in _FUNCTION_RELATIONS, abs(word - mark))
            )
            governors[mark] = next((word for word in nearest if not is_crossed(mark, word)), governors[mark])
