"""Telling apart the bearers of one name, where the text does."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import takewhile
from typing import Literal, NamedTuple

from relatum._analysis.analysis import Analysis
from relatum._analysis.names import mention_kinds
from relatum._core.arrays import Ints
from relatum._names.parsing import Name
from relatum._names.places import are_disjoint, is_listed

_CONTEXT = 5
"""In words, on each side of a name."""
_ANOTHER = re.compile(r"(\b(different|another|other|a second|unrelated|namesake ,?|also (called|named)) ?)$")
_NO_RELATION = re.compile(r"[,(] (a different|a namesake|no relation)\b")
_COMPARED = re.compile(r"\b((confused|name) with|mistaken for|relat(ion|ed) (of|to)|named after|is not)$")
_AGE = re.compile(r"(?:, (?:aged )?(\d{1,3}) [,.]|\( (\d{1,3}) \))")
_BIRTH_YEAR = re.compile(r"\( (?:born |b\.? (?:\. )?)(\d{4})|\( (\d{4}) ?[-–]")


class Qualifier(NamedTuple):
    """What is said beside a name to tell which bearer is meant."""

    kind: Literal["another", "age", "birth year", "area"]
    value: str = ""

    def contradicts(self, other: "Qualifier") -> bool:
        if self.kind != other.kind:
            return False
        return are_disjoint(self.value, other.value) if self.kind == "area" else self.value != other.value


def namesakes(analysis: Analysis, names: Mapping[int, Name], chains: Ints) -> dict[int, int]:
    """For the mentions of a name with several bearers, the number of the bearer.

    A mention without a qualifier goes with the latest in its chain of `chains`, or else with the latest.
    """
    by_name: defaultdict[tuple[object, ...], list[int]] = defaultdict(list)
    for mention, name in names.items():
        by_name[name.words, name.personal, name.suffix].append(mention)
    reader = _QualifierReader(analysis, names, chains)
    bearers: dict[int, int] = {}
    for mentions in (each for each in by_name.values() if len(each) > 1):
        qualifiers = [
            reader.qualifier(*pair) for pair in zip(mentions, [mentions[0], *mentions], strict=False)
        ]
        numbers = _bearers(qualifiers, chains[mentions].tolist())
        if any(numbers):
            bearers |= dict(zip(mentions, numbers, strict=True))
    return bearers


def _bearers(qualifiers: Sequence[Qualifier | None], chains: Sequence[int]) -> list[int]:
    said: list[set[Qualifier]] = [set()]
    numbers: list[int] = []
    of_chain: dict[int, int] = {}
    for qualifier, chain in zip(qualifiers, chains, strict=True):
        bearer = of_chain.get(chain, numbers[-1] if numbers else 0)
        if qualifier and numbers:
            fitting = [number for number, known in enumerate(said) if qualifier in known]
            if qualifier.kind != "another":
                candidates = (bearer, *range(len(said)))
                fitting += (each for each in candidates if not any(map(qualifier.contradicts, said[each])))
            bearer = fitting[0] if fitting else len(said)
            said += [set()] * (not fitting)
        if qualifier:
            said[bearer].add(qualifier)
        numbers.append(bearer)
        of_chain[chain] = bearer
    return numbers


class _QualifierReader:
    def __init__(self, analysis: Analysis, names: Mapping[int, Name], chains: Ints) -> None:
        self._chains = chains
        self._analysis, self._names, self._kinds = analysis, names, mention_kinds(analysis)
        self._by_start = {analysis.mentions.wordings[mention].core.start: mention for mention in names}

    def qualifier(self, mention: int, previous: int) -> Qualifier | None:
        """`previous` is the last mention of the same name."""
        analysis, name = self._analysis, self._names[mention]
        forms, wording = analysis.words.forms, analysis.mentions.wordings[mention]
        start, end = wording.core.start - len(wording.titles), wording.core.end
        head = analysis.mentions.phrases.heads.item(mention)
        if (
            analysis.parse.dependencies[head] == "compound"
            and analysis.parse.nominal[analysis.parse.governors[head]]
        ):
            return None  # "another Norvik plant"
        if self._kinds[mention] == "time" or name.country:
            return None
        before = " ".join(forms[max(start - _CONTEXT, 0) : start]).lower()
        after = " ".join(forms[end : end + _CONTEXT]).lower()
        if _ANOTHER.search(before) or _NO_RELATION.match(after):
            return Qualifier("another")
        if _COMPARED.search(before) and self._is_compared_with(mention, previous):
            return Qualifier("another")
        if name.personal and (year := _BIRTH_YEAR.match(after)):
            return Qualifier("birth year", year[1] or year[2])
        # A life story gives the surname with one age after another.
        if name.personal and len(name.words) > 1 and (age := _AGE.match(after)):
            return Qualifier("age", age[1] or age[2])
        is_modified = analysis.mentions.phrases.ends[mention] > end + 1
        if self._kinds[mention] == "place" and (
            after.startswith(",") or (is_modified and after.startswith("in "))
        ):
            return self._area(self._by_start.get(end + 1))
        if name.personal and len(name.words) > 1 and is_modified and after.startswith("of "):
            return self._area(self._by_start.get(end + 1))
        return None

    def _is_compared_with(self, mention: int, previous: int) -> bool:
        """Whether the sentence is about the last bearer, as in "She is often confused with Ada Voss"."""
        parse, heads = self._analysis.parse, self._analysis.mentions.phrases.heads
        sentence = parse.sentence_of[heads[mention]]
        earlier = takewhile(
            lambda each: parse.sentence_of[heads[each]] == sentence, range(mention - 1, -1, -1)
        )
        return any(self._chains[each] == self._chains[previous] for each in earlier)

    def _area(self, following: int | None) -> Qualifier | None:
        """The "Texas" of "Paris, Texas", but not the "Rome" of "Paris, Rome and Oslo"."""
        if following is None or self._kinds[following] != "place":
            return None
        analysis = self._analysis
        text = " ".join(analysis.words.forms[slice(*analysis.mentions.wordings[following].core)])
        dependency = analysis.parse.dependencies[analysis.mentions.phrases.heads[following]]
        is_area = dependency in ("nmod:unmarked", "nmod") or (dependency == "appos" and is_listed(text))
        return Qualifier("area", text) if is_area else None
