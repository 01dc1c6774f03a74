"""From a relation's type to its subtype and detail. A label reads `TYPE.subtype.detail`, or less."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from math import exp

from relatum._core.arrays import Floats
from relatum._core.corpus import relation_type
from relatum._network.labels import Directed, directed

_LEAST_DETAIL_SHARE = 0.5


@cache
def type_of(label: Directed) -> Directed:
    return directed(relation_type(label.label), reversed=label.reversed)


def refined(chosen: Directed, labels: Sequence[Directed], log_probabilities: Floats) -> Directed:
    """The encoder's likeliest subtype of the `chosen` type, with a detail if one is likelier than not."""
    within = {
        label: exp(value)
        for label, value in zip(labels, log_probabilities.tolist(), strict=True)
        if type_of(label) == chosen
    }
    if not within:
        return chosen
    subtypes: defaultdict[str, float] = defaultdict(float)
    for label, probability in within.items():
        subtypes[_subtype_of(label)] += probability
    subtype = max(subtypes, key=subtypes.__getitem__)
    finest = max((label for label in within if _subtype_of(label) == subtype), key=within.__getitem__)
    is_likely = within[finest] >= _LEAST_DETAIL_SHARE * subtypes[subtype]
    return finest if is_likely else chosen._replace(label=subtype)


def _subtype_of(label: Directed) -> str:
    return ".".join(label.label.split(".")[:2])
