"""The model's words and parse, as the words of an `AnnotatedText`.

The model does not read markup, and a mention can end inside one of its words. A CoNLL file has a word for
every visible character, so it may have more words than the model had.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np

from relatum._core.corpus import ROOT, AnnotatedText, Syntax, speaker_changes
from relatum._core.document import Span
from relatum._core.parsed import ParsedWords
from relatum._io.corpora.standoff import Segmentation, split_runs

_LAST_LINE_END = re.compile(r"(?s).*[\r\n]")
_LAST_SPACE = re.compile(r"(?s).*\s")


def segmentation(text: str, parsed: ParsedWords, mentions: Iterable[Span]) -> Segmentation:
    starts, ends = parsed.starts.tolist(), parsed.ends.tolist()
    first_words = np.flatnonzero(parsed.opens_sentence[1:]).tolist()
    openings = [_opening(text, Span(ends[word], starts[word + 1])) for word in first_words]
    if parsed.given:
        return Segmentation(list(map(Span, starts, ends)), openings)
    cuts = sorted({*starts, *ends, *(edge for mention in mentions for edge in mention)})
    return Segmentation(list(split_runs(text, cuts)), openings)


def with_parse(text: AnnotatedText, parsed: ParsedWords) -> AnnotatedText:
    """A word that the model did not have on its own depends on its sentence's root."""
    starts = np.array([word.start for word in text.spaced()[1]])
    placed = (np.searchsorted(starts, parsed.starts, side="right") - 1).tolist()
    tags = ["NFP" if _is_punctuation(word) else "XX" for word in text.words]
    dependencies = ["punct" if tag == "NFP" else "dep" for tag in tags]
    governors: list[int | None] = [None] * len(tags)
    for word, index in enumerate(placed):
        above = parsed.governors.item(word)
        tags[index], dependencies[index] = parsed.tags[word], parsed.dependencies[word]
        governors[index] = ROOT if above == ROOT else placed[above]
    trees = [governor for sentence in text.sentences for governor in _tree(sentence, governors, dependencies)]
    for index, governor in enumerate(trees):
        if (governor == ROOT) != (dependencies[index] == "root"):
            dependencies[index] = "root" if governor == ROOT else "parataxis"
    openings = [sentence.start for sentence in text.sentences]
    turns = (
        (openings[np.searchsorted(openings, placed[word], "right") - 1], who) for word, who in parsed.speakers
    )
    return replace(
        text,
        syntax=Syntax(tuple(tags), tuple(trees), tuple(dependencies)),
        speakers=speaker_changes(dict(turns).items()),
        sentences_guessed=not parsed.given,
    )


def _opening(text: str, gap: Span) -> int:
    """Markup between two sentences goes with the second if it shares that one's line or touches it."""
    space = _LAST_LINE_END.match(text, *gap) or _LAST_SPACE.match(text, *gap)
    return space.end() if space else gap.end


def _tree(sentence: Span, governors: list[int | None], dependencies: list[str]) -> Iterator[int]:
    """The parser may hang several words from the root, and the formats allow one."""
    words = range(*sentence)
    roots = [word for word in words if governors[word] == ROOT]
    root = min(
        roots,
        key=lambda word: (dependencies[word] != "root", dependencies[word] == "punct"),
        default=words[0],
    )
    for word in words:
        governor = governors[word]
        yield ROOT if word == root else governor if governor is not None and governor in words else root


def _is_punctuation(word: str) -> bool:
    return not any(map(str.isalnum, word))
