"""How likely each mention is to be who its entity is said to be."""

from collections.abc import Iterable, Sequence

import numpy as np

from relatum._analysis.mentions import Mentions
from relatum._core.arrays import Bools, Floats
from relatum._coref.mixture import Mixture

_LEAST_LINK = 0.01
_PARTITIONED = 0.25
"""The power of a later name's probability. The mixture, which gives it, sees less than the partition did."""


def anchor_of(entity: Sequence[int], forms: Sequence[str]) -> int:
    """The mention that says who an entity is: its first name, else description, else pronoun."""
    return min(entity, key=lambda mention: ("name", "nominal", "pronoun").index(forms[mention]))


def confidences(
    entities: Iterable[list[int]], mentions: Mentions, mixture: Mixture, steps: Floats, certain: Bools
) -> Floats:
    """Per mention, the probability that it is one, and that it corefers with its entity's anchor.

    `steps` has the probability of each mention's entity given the earlier ones, and `certain` mentions count
    as names. A pronoun that surely continues a chain is still in doubt if the chain is.
    """
    own, forms = steps.tolist(), np.where(certain, "name", mentions.forms).tolist()
    result = steps.copy()
    for entity in (entity for entity in entities if len(entity) > 1):
        anchor = anchor_of(entity, forms)
        reach = {anchor: 1.0}
        for mention in entity:
            if mention == anchor:
                continue
            if forms[mention] == "name":
                reach[mention], result[mention] = 1.0, own[mention] ** _PARTITIONED
                continue
            links = [link for link in mixture.likely_links(mention, _LEAST_LINK)[0] if link[0] in reach]
            if links:
                inherited = sum([reach[earlier] * p for earlier, p in links]) / sum([p for _, p in links])
                reach[mention] = own[mention] * inherited
            else:  # what comes before the anchor belongs to it only if the anchor's own link is right
                reach[mention] = own[anchor if mention < anchor else mention]
            result[mention] = reach[mention]
    return (mentions.probabilities * result).clip(0, 1)
