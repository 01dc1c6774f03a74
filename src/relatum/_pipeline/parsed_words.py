"""What a document keeps of its analysis."""

import numpy as np

from relatum._analysis.analysis import Analysis
from relatum._core.parsed import ParsedWords


def parsed_words(analysis: Analysis) -> ParsedWords:
    """Every result holds these, so they are kept small."""
    words, parse = analysis.words, analysis.parse
    return ParsedWords(
        starts=words.starts.astype(np.int32),
        ends=words.ends.astype(np.int32),
        opens_sentence=words.breaks if words.segmented else parse.opens_sentence,
        tags=tuple(parse.tags.tolist()),
        governors=parse.governors.astype(np.int32),
        dependencies=tuple(parse.dependencies.tolist()),
        speakers=tuple((turn.words.start, turn.speaker) for turn in words.turns),
        given=words.segmented,
        source=words.source,
    )
