"""Checking what a caller gives, and turning it into words."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import accumulate
from operator import index

from relatum._core.corpus import CorpusSentences, consecutive_spans
from relatum._core.document import Span
from relatum._core.errors import InputError, too_long
from relatum._text.blocks import BlockText
from relatum._text.layout import Layout, lay_out
from relatum._text.words import Words

Text = str | BlockText | Sequence[Sequence[str]]
"""Running text, a document of blocks, or sentences of words."""

_SURROGATE = re.compile("[\ud800-\udfff]")
_LINE_END = re.compile(r"\r\n?|\n")


def read_words(text: Text, speakers: Sequence[str | None] | None, max_characters: int) -> Words:
    """`speakers` has a label for each line of running text, or for each sentence."""
    if isinstance(text, str | BlockText):
        characters = check_text(text if isinstance(text, str) else text.text, max_characters)
        words, unit = Words.from_layout(lay_out(text, find_turns=speakers is None)), "line"
        starts = [0, *(end.end() for end in _LINE_END.finditer(characters))]
    elif _is_list(text):
        _check_sentences(text)
        lines = [" ".join(sentence) for sentence in text]
        words, unit = _sentence_words(text, check_text("\n".join(lines), max_characters)), "sentence"
        starts = list(accumulate((len(line) + 1 for line in lines), initial=0))[:-1]
    else:
        raise TypeError(f"expected the text as a str or as lists of words, not {type(text).__name__}")
    if speakers is None:
        return words
    if not _is_list(speakers):
        raise InputError(f"speakers must be a list with a label for each {unit}, not {speakers!r:.40}")
    if unit == "line" and len(speakers) < len(starts) and starts[-1] == len(words.text):
        starts.pop()  # the empty line after a last line end needs no label
    if len(speakers) != len(starts):
        raise InputError(f"expected one speaker for each {unit}: {len(starts)}, not {len(speakers)}")
    return words.spoken_by(zip(starts, map(check_speaker, speakers), strict=True))


def check_text(text: str, max_characters: int) -> str:
    if len(text) > max_characters:
        raise too_long(max_characters)
    if surrogate := _SURROGATE.search(text):
        raise InputError(
            f"the text is not valid Unicode: it has a lone surrogate at offset {surrogate.start()}"
        )
    return text


def check_speaker(label: object) -> str | None:
    if label is None or (isinstance(label, str) and label.strip() and not _SURROGATE.search(label)):
        return label
    raise InputError(f"a speaker must be a name, or None if unknown, not {label!r:.40}")


def locate_mentions(words: Words, mentions: Iterable[Sequence[int]]) -> tuple[Words, list[Span]]:
    """The words, split where a mention starts or ends inside one, and the mentions as spans of them."""
    if isinstance(mentions, str | bytes) or not isinstance(mentions, Iterable):
        raise InputError(f"mentions must be a list of (start, end) pairs, not {mentions!r:.40}")
    characters = [_character_span(mention, len(words.text)) for mention in mentions]
    words = _revealing(words, characters).split_at(offset for span in characters for offset in span)
    spans = [words.covering(span) for span in characters]
    for given, span in zip(characters, spans, strict=True):
        if span.start >= span.end:
            raise InputError(f"the mention {tuple(given)} holds only white space; check its offsets")
    return words, spans


def _revealing(words: Words, mentions: Iterable[Span]) -> Words:
    """A mention keeps its offsets, so the markup at its edges has to be read."""
    text, cleaned = words.text, list(words.cleaned)
    for start, end in mentions:
        first, last = end - len(text[start:end].lstrip()), start + len(text[start:end].rstrip()) - 1
        if first <= last and (cleaned[first], cleaned[last]) != (text[first], text[last]):
            cleaned[start:end] = text[start:end]
    if (revealed := "".join(cleaned)) == words.cleaned:
        return words
    fuller = Words.from_layout(Layout(text, revealed, words.blocks))
    # A turn takes in what is revealed before its first word on that line.
    gaps = [(0, 0), *zip(words.ends.tolist(), words.starts[1:].tolist(), strict=False)]
    turns = [
        (max(text.rfind("\n", *gaps[span.start]), gaps[span.start][0]), who) for who, span in words.turns
    ]
    return fuller.spoken_by(turns) if turns else fuller


def _character_span(mention: Sequence[int], length: int) -> Span:
    try:
        start, end = map(index, mention)
    except (TypeError, ValueError):
        raise InputError(f"a mention must be a (start, end) pair of offsets, not {mention!r:.40}") from None
    if not 0 <= start < end <= length:
        raise InputError(
            f"the mention {(start, end)} is not a span of the text: 0 <= start < end <= {length} must hold"
        )
    return Span(start, end)


def _check_sentences(sentences: Sequence[Sequence[str]]) -> None:
    for number, sentence in enumerate(sentences, start=1):
        if not _is_list(sentence):
            raise InputError(
                f"sentence {number} must be a list of words, not {sentence!r:.40}; "
                "give running text as one str, and several texts to pipe"
            )
        for word in sentence:
            if not (isinstance(word, str) and word.strip()):
                raise InputError(
                    f"sentence {number}: a word must be a str that is not blank, not {word!r:.40}"
                )


def _sentence_words(sentences: Sequence[Sequence[str]], text: str) -> Words:
    words = [word for sentence in sentences for word in sentence]
    starts, end = [], 0
    for word in words:
        starts.append(text.index(word, end))
        end = starts[-1] + len(word)
    placed = Words.placed(text, words, starts, consecutive_spans(map(len, sentences)))
    return replace(placed, source=sentences.source) if isinstance(sentences, CorpusSentences) else placed


def _is_list(value: object) -> bool:
    return isinstance(value, Sequence) and not isinstance(value, str | bytes | bytearray)
