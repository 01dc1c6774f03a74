"""The proper names of a text's mentions, parsed for matching."""

from typing import TYPE_CHECKING

import numpy as np

from relatum._core.arrays import Strings
from relatum._names.known import KnownEntities
from relatum._names.parsing import Name, parse_name

if TYPE_CHECKING:
    from relatum._analysis.analysis import Analysis


def mention_kinds(analysis: "Analysis") -> Strings:
    """Each mention's likeliest type, by the name that the shipped models have for it."""
    kinds: Strings = np.array(analysis.labels.entity_kinds)[analysis.mentions.types.argmax(axis=1)]
    return kinds


def proper_names(analysis: "Analysis") -> dict[int, Name]:
    """By mention, in text order."""
    kinds, forms = mention_kinds(analysis), analysis.words.forms
    return {
        mention: parse_name(
            " ".join((*wording.titles, *forms[slice(*wording.core)])),
            personal=kinds.item(mention) == "person" and not wording.coordinated,
        )
        for mention, wording in enumerate(analysis.mentions.wordings)
        if wording.form == "name"
    }


def known_keys(analysis: "Analysis", known: KnownEntities) -> dict[int, str]:
    """The user's key for each mention whose name is in the table."""
    if not known.spellings:
        return {}
    kinds = mention_kinds(analysis)
    keys = {each: known.key_of(name, kinds.item(each)) for each, name in proper_names(analysis).items()}
    return {mention: key for mention, key in keys.items() if key is not None}
