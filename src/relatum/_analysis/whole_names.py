"""Names that the encoder cuts short, misses or mistypes, where the rest of the analysis shows it."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np

from relatum._analysis.mentions import Mentions
from relatum._analysis.reader import Reading
from relatum._core.document import Span
from relatum._network.labels import NameTag

_LIKELY = 0.5
_ADDED = 0.75
"""The probability that a name which the detector missed is a mention."""
_LEAST_PERSON = 0.12
"""A firm that bears its founder's name is hardly ever so likely to be a person."""
_MODIFIERS = ("compound", "amod", "nmod:desc")
_LABELS = ("NN", "NNP")
_DETERMINERS = 3
"""In words. A span that starts no further before a name, and ends with it, is about it."""


def with_whole_names(probabilities: Mapping[Span, float], reading: Reading) -> dict[Span, float]:
    """A likely span that ends inside a name goes on to its end, in place of any with an edge there."""
    parse, places = reading.parse, np.arange(len(reading.name_tags))
    is_flat = (parse.dependencies == "flat") & (parse.governors < places)
    continues = set(np.flatnonzero(is_flat & (reading.name_tags == NameTag.CONTINUES)).tolist())
    whole = dict(probabilities)
    covered: set[int] = set()
    for span, probability in probabilities.items():
        end = span.end
        while probability >= _LIKELY and end in continues:
            covered.add(end)
            end += 1
        if end > span.end:
            whole[Span(span.start, end)] = min(whole.get(Span(span.start, end), 0.0) + probability, 1.0)
    return {span: each for span, each in whole.items() if covered.isdisjoint(span)}


def with_missed_names(
    probabilities: Mapping[Span, float], forms: Sequence[str], reading: Reading
) -> dict[Span, float]:
    """With names such as "Invoice INV-2210" and "(SPD)", of which the detector has met few."""
    found = dict(probabilities)
    by_edge: defaultdict[int, list[Span]] = defaultdict(list)
    for span in probabilities:
        for edge in span:
            by_edge[edge].append(span)
    for name in _codes_and_acronyms(forms, reading):
        alike = (each for each in by_edge[name.end] if 0 <= name.start - each.start <= _DETERMINERS)
        inside = {each for edge in range(name.start + 1, name.end) for each in by_edge[edge]}
        crosses = any(each.start < name.start or each.end > name.end for each in inside)
        if not crosses and all(found.get(each, 0) < _LIKELY for each in alike):
            for each in inside:
                found.pop(each, None)
            found[name] = _ADDED
    return found


def with_surnames_as_people(mentions: Mentions, forms: Sequence[str], kinds: Sequence[str]) -> Mentions:
    """A lone "Blair" that may be an organisation or a person is a person, where the text has Tony Blair."""
    if "person" not in kinds:
        return mentions
    person, likeliest = kinds.index("person"), mentions.types.argmax(axis=1).tolist()
    surnames, doubted = set(), defaultdict(list)
    for mention in np.flatnonzero(mentions.is_name).tolist():
        start, end = mentions.wordings[mention].core
        if likeliest[mention] == person:
            surnames.add(forms[end - 1])
        elif end - start == 1 and kinds[likeliest[mention]] != "place":
            doubted[forms[start]].append(mention)
    types = mentions.types.copy()
    for word in surnames & doubted.keys():
        if types[doubted[word], person].min() >= _LEAST_PERSON:
            types[doubted[word]] = np.eye(len(kinds))[person]
    return replace(mentions, types=types)


def _codes_and_acronyms(forms: Sequence[str], reading: Reading) -> Iterator[Span]:
    parse = reading.parse
    for word in np.flatnonzero(parse.proper).tolist():
        form = forms[word]
        if not form.isupper() or len(form) < 2:
            continue
        if word and forms[word - 1] == "(" and ")" in forms[word + 1 : word + 2]:
            yield Span(word, word + 1)
        elif any(map(str.isdigit, form)):
            start = word
            while (
                not parse.opens_sentence[start]
                and parse.tags[start - 1] in _LABELS
                and forms[start - 1].istitle()
            ):
                start -= 1
            modifies = parse.dependencies[word] in _MODIFIERS and parse.governors[word] > word
            if not modifies:
                yield Span(start, word + 1)
