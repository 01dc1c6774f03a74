"""Random names for the slots of the written passages, so that a model cannot remember who was where."""

from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np

_WORDS = {
    "surname": "Smith Jones Brown Taylor Wilson Davis Miller Clark Young King Green Baker Hill Cook Wood Bell Ward "
    "Garcia Martinez Lopez Silva Rossi Müller Schmidt Dubois Novak Kowalski Ivanov Petrov Nielsen Murphy O'Brien Cohen "
    "Khan Ali Hassan Patel Singh Sharma Chen Wang Li Kim Park Nguyen Tanaka Sato Okafor Mensah Diallo Scott Kelly Lee",
    "surname ending": "son sen man berg ley ton ford well ini ez ov ski escu oglu ard ett ian ura stein by",
    "city": "London Paris Berlin Madrid Rome Vienna Prague Warsaw Dublin Oslo Athens Zurich Milan Munich Lyon Leeds "
    "Glasgow Boston Chicago Denver Seattle Austin Atlanta Miami Phoenix Toronto Montreal Sydney Auckland Tokyo Osaka "
    "Seoul Beijing Mumbai Delhi Dubai Cairo Lagos Nairobi Lima Bogotá Los_Angeles San_Diego New_Orleans Cape_Town "
    "Hong_Kong Buenos_Aires San_Francisco Mexico_City Tel_Aviv St._Louis",
    "city ending": "ton ville burg field ford port bury wick mouth dale stad polis",
    "region": "Texas Ohio California Oregon Florida Ontario Quebec Bavaria Tuscany Catalonia Yorkshire Kent Normandy "
    "Queensland Kerala Sichuan New_Jersey North_Carolina British_Columbia New_South_Wales",
    "region kind": "County Province District Valley",
    "country": "France Germany Spain Italy Poland Sweden Finland Ireland Greece Portugal Austria Ukraine Turkey Egypt "
    "Kenya Ghana Nigeria Morocco India China Japan Vietnam Indonesia Australia Canada Mexico Brazil Chile Argentina "
    "England Scotland Russia Iran New_Zealand South_Africa South_Korea Costa_Rica",
    "company": "Google Microsoft Apple Amazon Siemens Toyota Boeing Nokia IBM Intel Pfizer Airbus Samsung Walmart "
    "Netflix Unilever Barclays Ford Sony Shell Oracle Nestlé Acme",
    "company kind": "Inc. Inc Corp. Corp Ltd Ltd. LLC Group Motors Systems Holdings Industries Foods Energy Labs Media "
    "Capital Partners Software Steel Technologies Bank Airways Pharmaceuticals Consulting Corporation Company",
    "scope": "National International European Federal Royal American Regional Northern World Central Pacific",
    "field": "Health Science Transport Wildlife Energy Housing Trade Space Arts Water Aviation Heritage Marine Labour",
    "body": "Agency Council Society Institute Association Commission Foundation Authority Federation Board",
    "school": "Harvard Stanford MIT Yale Oxford Princeton Caltech UCLA",
    "school kind": "University College Academy High_School Polytechnic",
    "team kind": "United Rovers City FC Athletic Wanderers",
    "party": "Labour Green Liberal Democratic Conservative Reform Socialist Unity Progress National Republican",
    "river": "Thames Danube Rhine Nile Seine Hudson Volga Mekong",
    "building kind": "Tower Hall Stadium Hospital Station Bridge Hotel Museum Castle Library Airport House",
    "model": "X 200 GT Mk_II 5 Pro S3 900",
}
_LISTS = {kind: [word.replace("_", " ") for word in words.split()] for kind, words in _WORDS.items()}


class NameInventor:
    def __init__(self, births: Mapping[str, Counter[str]], random: np.random.Generator) -> None:
        self._random = random
        self._given: dict[str, tuple[list[str], Sequence[float]]] = {}
        for kind, sex, other in (("man", "M", "F"), ("woman", "F", "M")):
            names = [name for name, count in births[sex].items() if count > 2 * births[other][name]]
            # Flattened frequencies: common names are common, and there is a long tail of rare ones.
            weights = np.cumsum([births[sex][name] ** 0.6 for name in names])
            self._given[kind] = names, weights / weights[-1]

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
            "school": either(pick("school"), f"{town} {pick('school kind')}", f"{stem} {pick('school kind')}"),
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
        return self._either(*_LISTS[kind])

    def _either(self, *choices: str) -> str:
        return choices[self._random.integers(len(choices))]
