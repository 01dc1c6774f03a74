"""The gender lexicon, fitted from US birth records and WordNet's nouns for people."""

import json
from collections import Counter, defaultdict
from pathlib import Path

from relatum._text.agreement import GenderLexicon

_LEAST_BIRTHS = 60
_LEAST_SHARE = 0.9


def births(data: Path) -> dict[str, Counter[str]]:
    """For "M" and "F", the number of babies that were given each name."""
    counts: dict[str, Counter[str]] = {"M": Counter(), "F": Counter()}
    for path in sorted((data / "lexicons/ssa-names/all").glob("yob*.txt")):
        for line in path.read_text(encoding="utf-8").split():
            name, sex, count = line.split(",")
            counts[sex][name] += int(count)
    return counts


def gender_lexicon(data: Path) -> GenderLexicon:
    counts = births(data)
    total = counts["M"] + counts["F"]
    senses: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for sense in json.loads((data / "lexicons/gendered-words/all/gendered_words.json").read_bytes()):
        senses[sense["word"].lower()][sense["gender"]] += 1

    def names(sex: str) -> frozenset[str]:
        return frozenset(
            name.lower()
            for name, count in counts[sex].items()
            if count >= max(_LEAST_BIRTHS, _LEAST_SHARE * total[name])
        )

    def nouns(gender: str) -> frozenset[str]:
        return frozenset(
            word
            for word, genders in senses.items()
            if 2 * genders[gender] > genders.total() and word.isalpha()
        )

    return GenderLexicon(names("M"), names("F"), nouns("m"), nouns("f"))
