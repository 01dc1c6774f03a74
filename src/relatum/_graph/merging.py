"""Which entities of different documents are the same.

This is the name partition of the hybrid model, with rules in place of its learned scores: those rest on the
encoder's links, which do not reach across documents. Context then splits namesakes, and finds the bearers of
names that say too little. Only names with the same key or surname are compared, so the cost is near linear.
"""

import sys
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from relatum._core.arrays import Floats
from relatum._core.document import Document
from relatum._coref.partition import APART, best_partition
from relatum._graph.names import NameKey, bare_name, has_optional_words, name_key, surname
from relatum._graph.profiles import AGREEING, Profile, ProfileReader, stated_gender
from relatum._graph.text import one_line
from relatum._names.matching import Match, is_acronym_of, match
from relatum._names.parsing import Name
from relatum._text.agreement import Gender

_MOST_BEARERS = 50
"""A surname that more people in the collection bear is not looked up."""
_NO_PROFILE = Profile()


class Occurrence(NamedTuple):
    """An entity in one document."""

    document: str
    entity: int
    name: str
    type: str
    aliases: tuple[str, ...]
    key: str | None
    gender: Gender | None
    mentions: int
    profile: Profile
    is_team: bool = False


class _Variant(NamedTuple):
    name: Name
    gender: Gender | None


_Cluster = list[Occurrence]


def occurrences_in(label: str, document: Document, related: Collection[int]) -> Iterator[Occurrence]:
    """The entities that are `related` or have a name. A date's name, such as "Monday", does not count."""
    profiles = ProfileReader(document)
    for entity in document.entities:
        if entity.id in related or (entity.aliases and entity.type != "time"):
            yield Occurrence(
                document=label,
                entity=entity.id,
                name=_shared(entity.name),
                type=_shared(entity.type),
                aliases=tuple(map(_shared, entity.aliases)),
                key=entity.key,
                gender=stated_gender(entity),
                mentions=len(entity.mentions),
                profile=profiles.profile(entity) if entity.aliases else _NO_PROFILE,
                is_team=profiles.is_team(entity),
            )


def merged(occurrences: Sequence[Occurrence]) -> Iterator[_Cluster]:
    """A partition of the occurrences. Only the user's key puts two from one document in a part."""
    spelt_out = _expansions(each for each in occurrences if each.key is None)

    def full_name(occurrence: Occurrence) -> Name:
        name = bare_name(occurrence.name, occurrence.type)
        return spelt_out.get((name.acronym, occurrence.type), name)

    by_key: defaultdict[str, _Cluster] = defaultdict(list)
    blocks: defaultdict[NameKey, _Cluster] = defaultdict(list)
    unidentified: _Cluster = []
    for occurrence in occurrences:
        if occurrence.key is not None:
            by_key[occurrence.key].append(occurrence)
        elif not occurrence.aliases:
            yield [occurrence]
        elif key := name_key(full_name(occurrence), occurrence.type):
            blocks[key._replace(type="organization") if occurrence.is_team else key].append(occurrence)
        else:
            unidentified.append(occurrence)

    def clusters() -> Iterator[_Cluster]:
        """A block at a time, so that memory never holds the variants of them all."""
        while blocks:
            variants: defaultdict[_Variant, _Cluster] = defaultdict(list)
            for each in blocks.popitem()[1]:
                variants[_Variant(full_name(each)._replace(acronym=""), each.gender)].append(each)
            for namesake in chain.from_iterable(map(_by_profile, _by_name(variants))):
                yield from _one_per_document(namesake)

    yield from _with_short_names(chain(by_key.values(), clusters()), unidentified)


def _shared(text: str) -> str:
    """One copy for all the documents that have it."""
    return sys.intern(one_line(text))


def _expansions(occurrences: Iterable[Occurrence]) -> dict[tuple[str, str], Name]:
    """By its letters and type, what each acronym stands for, where the documents that spell it out agree."""
    meanings: defaultdict[tuple[str, str], set[Name]] = defaultdict(set)
    for occurrence in occurrences:
        kind = occurrence.type
        for alias in (bare_name(each, kind) for each in occurrence.aliases if each != occurrence.name):
            if not alias.country and is_acronym_of(alias, name := bare_name(occurrence.name, kind)):
                meanings[alias.acronym, kind].add(name)
    return {
        acronym: min(full_names)
        for acronym, full_names in meanings.items()
        if len({name.words for name in full_names}) == 1
    }


def _by_name(variants: Mapping[_Variant, _Cluster]) -> Iterator[_Cluster]:
    clusters: defaultdict[int, _Cluster] = defaultdict(list)
    labels = best_partition(_scores(variants)).tolist() if len(variants) > 1 else [0]
    for label, members in zip(labels, variants.values(), strict=True):
        clusters[label] += members
    return iter(clusters.values())


def _scores(variants: Mapping[_Variant, _Cluster]) -> Floats:
    """Variants that fit attract each other, the more so the more often they occur.

    Middle names often tell namesakes apart. So "Ada Voss" and "Ada M. Voss" neither attract nor repel, unless
    a document uses both for one person or their contexts agree.
    """
    names, genders = zip(*variants, strict=True)
    fit = np.array([[match(one, other) >= Match.VARIANT for other in names] for one in names])
    same = np.array([[one == other for other in names] for one in names])
    # "Ada Voss" joins neither "Ada M. Voss" nor "Ada T. Voss" when both are about.
    clear = ~((fit @ ~fit) & fit).any(axis=1)
    agree = np.array([[None in (one, other) or one == other for other in genders] for one in genders])
    sizes = np.array([len(members) for members in variants.values()])
    shares = sizes / sizes.max()  # so that no sum of them outweighs APART
    bare = np.array([not has_optional_words(name) for name in names])
    shortened = [_is_shortened(variant.name, members) for variant, members in variants.items()]
    profiles = list(map(_profile, variants.values()))
    confirmed = np.array([[one.agreement(other) >= AGREEING for other in profiles] for one in profiles])
    attract = np.equal.outer(bare, bare) | np.outer(shortened, shortened) | confirmed
    attraction = attract * (1 + np.outer(shares, shares))
    return np.where(agree & (same | (fit & np.outer(clear, clear))), attraction, APART)


def _is_shortened(name: Name, members: _Cluster) -> bool:
    """Whether its optional words are known to be left out. A legal form always may be."""
    kind = members[0].type
    aliases = (bare_name(alias, kind) for member in members for alias in member.aliases)
    return not name.personal or any(
        not has_optional_words(alias) and name_key(alias, kind) == name_key(name, kind) for alias in aliases
    )


def _by_profile(cluster: _Cluster) -> list[_Cluster]:
    """Namesakes whose profiles contradict are split. The rest go where their context agrees, or together."""
    bearers: list[_Cluster] = []
    profiles: list[Profile] = []
    for occurrence in (each for each in cluster if each.profile.is_distinctive):
        ours = occurrence.profile
        fitting = [number for number, profile in enumerate(profiles) if not profile.contradicts(ours)]
        if not fitting:
            bearers.append([])
            profiles.append(Profile())
        best = max(fitting, key=lambda number: profiles[number].agreement(ours), default=-1)
        bearers[best].append(occurrence)
        profiles[best] = profiles[best].union(ours._replace(neighbours=frozenset()))
        if len(bearers[best]) <= _MOST_BEARERS:  # a union for every document would take quadratic time
            profiles[best] = profiles[best].union(ours)
    if len(bearers) < 2:
        return [cluster]
    undecided: _Cluster = []
    for occurrence in (each for each in cluster if not each.profile.is_distinctive):
        agreeing = [number for number, each in enumerate(profiles) if each.agreement(occurrence.profile)]
        (bearers[agreeing[0]] if len(agreeing) == 1 else undecided).append(occurrence)
    return [each for each in (*bearers, undecided) if each]


def _one_per_document(cluster: _Cluster) -> Iterator[_Cluster]:
    """A document that tells two namesakes apart is believed. The one that it mentions most stays."""
    kept: dict[str, Occurrence] = {}
    for occurrence in sorted(cluster, key=lambda each: -each.mentions):
        if kept.setdefault(occurrence.document, occurrence) is not occurrence:
            yield [occurrence]
    yield list(kept.values())


def _with_short_names(clusters: Iterable[_Cluster], short_names: Iterable[Occurrence]) -> Iterator[_Cluster]:
    """ "Voss" and "A. Voss" join the only person of that surname whose context agrees with theirs."""
    waiting: defaultdict[tuple[str, ...] | None, _Cluster] = defaultdict(list)
    for occurrence in short_names:
        waiting[_surname(occurrence)].append(occurrence)
    yield from ([occurrence] for occurrence in waiting.pop(None, ()))
    namesakes: defaultdict[tuple[str, ...] | None, list[_Cluster]] = defaultdict(list)
    for cluster in clusters:
        if (last := _surname(cluster[0])) in waiting:
            namesakes[last].append(cluster)
        else:
            yield cluster
    for last, occurrences in waiting.items():
        candidates = namesakes.pop(last, [])
        bearers = list(map(_Bearer.of, candidates)) if len(candidates) <= _MOST_BEARERS else []
        for occurrence in occurrences:
            name = bare_name(occurrence.name, occurrence.type)
            if len(fitting := [each for each in bearers if each.fits(name, occurrence)]) == 1:
                fitting[0].cluster.append(occurrence)
                fitting[0].documents.add(occurrence.document)
                fitting[0].genders.add(occurrence.gender)
            else:
                yield [occurrence]
        yield from candidates


def _surname(occurrence: Occurrence) -> tuple[str, ...] | None:
    name = bare_name(occurrence.name, occurrence.type)
    return surname(name) if name.personal else None


class _Bearer(NamedTuple):
    cluster: _Cluster
    name: Name
    profile: Profile
    documents: set[str]
    genders: set[Gender | None]

    @classmethod
    def of(cls, cluster: _Cluster) -> "_Bearer":
        documents, genders = {each.document for each in cluster}, {each.gender for each in cluster}
        return cls(
            cluster, bare_name(cluster[0].name, cluster[0].type), _profile(cluster), documents, genders
        )

    def fits(self, name: Name, occurrence: Occurrence) -> bool:
        return (
            occurrence.type == self.cluster[0].type
            and occurrence.document not in self.documents
            and len((self.genders | {occurrence.gender}) - {None}) < 2
            and match(self.name, name) >= Match.VARIANT
            and self.profile.agreement(occurrence.profile) >= AGREEING
        )


def _profile(cluster: _Cluster) -> Profile:
    return Profile().union(*(each.profile for each in cluster))
