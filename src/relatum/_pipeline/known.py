"""Applying the user's table of entities to an analysis."""

from dataclasses import replace

from relatum._analysis.analysis import Analysis
from relatum._analysis.wording import Wording
from relatum._core.document import Span
from relatum._names.known import KnownEntities


def with_known_names(analysis: Analysis, known: KnownEntities) -> Analysis:
    """A description that is spelt just as a name in the table is a name, whatever the tagger says."""
    forms = analysis.words.forms

    def reworded(wording: Wording) -> Wording:
        start, end = wording.core
        for first in (start, start + (forms[start].lower() == "the")) if wording.form == "nominal" else ():
            if "".join(forms[first:end]) in known.spellings:
                return Wording("name", Span(first, end))
        return wording

    wordings = tuple(map(reworded, analysis.mentions.wordings))
    return replace(analysis, mentions=replace(analysis.mentions, wordings=wordings))
