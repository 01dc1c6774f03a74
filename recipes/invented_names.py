"""Random names for the slots of the written passages, so that a model cannot remember who was where."""

import tomllib
from collections import Counter
from collections.abc import Mapping, Sequence
from copy import copy
from pathlib import Path
from typing import Self

import numpy as np

_PARTS = Path(__file__).parent / "data" / "name-parts.toml"


class NameInventor:
    def __init__(self, births: Mapping[str, Counter[str]], random: np.random.Generator) -> None:
        self._random = random
        self._parts = tomllib.loads(_PARTS.read_text(encoding="utf-8"))
        self._given: dict[str, tuple[list[str], Sequence[float]]] = {}
        for kind, sex, other in (("man", "M", "F"), ("woman", "F", "M")):
            names = [name for name, count in births[sex].items() if count > 2 * births[other][name]]
            # Flattened frequencies: common names are common, and there is a long tail of rare ones.
            weights = np.cumsum([births[sex][name] ** 0.6 for name in names])
            self._given[kind] = names, weights / weights[-1]

    def drawing_from(self, random: np.random.Generator) -> Self:
        twin = copy(self)
        twin._random = random
        return twin

    def invent(self, kind: str) -> dict[str, str]:
        """A name under the key "", and its variants under theirs."""
        pick, either = self._pick, self._either
        match kind:
            case "man" | "woman":
                first = self._given_name(kind)
                last = either(pick("surname"), self._stem() + pick("surname ending"), self._stem())
                full = f"{first} {last}"
                return {"": either(full, first), "first": first, "last": last, "full": full}
            case "company":
                short = either(pick("company"), self._stem(), self._stem(), self._letters())
                full = f"{short} {pick('company kind')}"
                return {"": either(full, full, short), "short": short}
            case "org":
                words = [pick("scope"), pick("field"), pick("body")]
                return {"": " ".join(words), "acronym": "".join(word[0] for word in words)}
        return {"": self._simple_name(kind)}

    def _simple_name(self, kind: str) -> str:
        pick, either, stem = self._pick, self._either, self._stem()
        town = either(pick("city"), pick("city"), stem + pick("city ending"), stem)
        return {
            "city": town,
            "region": either(pick("region"), f"{stem} {pick('region kind')}"),
            "country": pick("country"),
            "school": either(
                pick("school"), f"{town} {pick('school kind')}", f"{stem} {pick('school kind')}"
            ),
            "team": f"{town} {pick('team kind')}",
            "party": f"{pick('party')} Party",
            "river": either(pick("river"), f"{stem} River", f"River {stem}"),
            "building": f"{either(stem, pick('surname'))} {pick('building kind')}",
            "product": f"{stem} {pick('model')}",
            "year": str(self._random.integers(1880, 2026)),
        }[kind]

    def _given_name(self, kind: str) -> str:
        names, cumulative = self._given[kind]
        return names[np.searchsorted(cumulative, self._random.random())]

    def _stem(self) -> str:
        """A pronounceable word that nobody has heard: the start of one name and the end of another."""
        one, other = self._given_name("man"), self._given_name(self._either("man", "woman"))
        return one[: self._random.integers(3, 5)] + other[-self._random.integers(2, 4) :].lower()

    def _letters(self) -> str:
        letters = "".join(chr(ord("A") + letter) for letter in self._random.integers(26, size=3))
        return self._either(letters, letters.title())

    def _pick(self, kind: str) -> str:
        return self._either(*self._parts[kind])

    def _either(self, *choices: str) -> str:
        return choices[self._random.integers(len(choices))]
