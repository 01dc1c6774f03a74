"""Build the table of verbs that names open predicates: `python -m recipes.verbs DATA`."""

import json
import lzma
import sys
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from recipes.source import listed_documents
from relatum._facts import lemmas

_TABLE = Path(lemmas.__file__).with_name("verbs.json")
_BOTH = frozenset({"bore", "bound", "found", "ground", "lay", "wound"})
"""Verbs that are also a form of another."""


def verb_table(data: Path) -> dict[str, object]:
    of_nouns = {
        noun: verb for noun, verb in _commonest(_event_nouns(data)).items() if not _is_agent(noun, verb)
    }
    # A lemma that a corpus gives once, and that does not start as its word does, is a slip.
    verbs = Counter((*_gum_verbs(data), *_propbank_verbs(data)))
    bases = {base for (form, base), count in verbs.items() if count > 1 or form.startswith(base[:-1])}
    bases = {base for base in (*bases, *of_nouns.values()) if base.isalpha() and len(base) > 1}
    return {"bases": sorted(bases - (lemmas.IRREGULAR.keys() - _BOTH)), "of_nouns": of_nouns}


def _is_agent(noun: str, verb: str) -> bool:
    """QANom counts "driver" as an event of driving."""
    singular = noun.removesuffix("s")
    return singular.endswith(("er", "or", "ist", "ant", "ee")) and singular not in (verb, "merger")


def _commonest(pairs: Iterable[tuple[str, str]]) -> dict[str, str]:
    counts: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for form, base in pairs:
        counts[form][base] += 1
    return {form: counts[form].most_common(1)[0][0] for form in sorted(counts)}


def _gum_verbs(data: Path) -> Iterator[tuple[str, str]]:
    for name in listed_documents("gum"):
        for line in (data / f"coref/gum/train/{name}.conllu").read_text(encoding="utf-8").splitlines():
            cells = line.split("\t")
            if len(cells) == 10 and cells[4].startswith("VB") and "Typo" not in cells[5]:
                yield cells[1].lower().replace("’", "'"), cells[2].lower()


def _propbank_verbs(data: Path) -> Iterator[tuple[str, str]]:
    for sentence in _records(data / "predicates/propbank-ewt/train.jsonl.xz"):
        for predicate in sentence["predicates"]:
            if sentence["xpos"][predicate["index"]].startswith("VB"):
                base = predicate["sense"].partition(".")[0].partition("_")[0]
                yield sentence["tokens"][predicate["index"]].lower(), base


def _event_nouns(data: Path) -> Iterator[tuple[str, str]]:
    for sentence in _records(data / "predicates/qanom/train.jsonl.xz"):
        for predicate in sentence["predicates"]:
            if predicate["eventive"] and predicate["verb"].isalpha():
                yield sentence["tokens"][predicate["index"]].lower(), predicate["verb"].lower()


def _records(path: Path) -> Iterator[dict[str, Any]]:
    with lzma.open(path, "rt", encoding="utf-8") as lines:
        yield from map(json.loads, lines)


if __name__ == "__main__":
    _TABLE.write_text(json.dumps(verb_table(Path(sys.argv[1]))) + "\n", encoding="utf-8")
