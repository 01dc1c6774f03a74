"""WebVTT and SRT: cues are joined into turns, since a cue ends wherever the screen is full."""

import re
from collections.abc import Iterator
from html import unescape
from io import StringIO
from itertools import groupby
from typing import Any, NamedTuple

import webvtt

from relatum._io.lines import decode
from relatum._io.texts.source import Item, Source
from relatum._text.blocks import Block

_VOICE = re.compile(r"<v(?:\.[\w.-]+)?\s+([^<>]+)>")
_LABEL = re.compile(r"(?:[A-Z][\w.'’-]*+ ?){1,4}(?:\d+|\([^()]{1,30}\))?: ")
_NEW_SPEAKER = re.compile(r"(?:>>+|[-–—](?![-\d]))\s*")
_POSITION = re.compile(r"\{\\[^{}]{1,50}\}")
_SPACE_AFTER_NUMBER = re.compile(r"(?<=\d)[ \t]++(?=[\r\n])")
_PAUSE_SECONDS = 3


class _Line(NamedTuple):
    turn: int
    voice: str | None
    text: str


def read_subtitles(source: Source) -> Iterator[Item]:
    content = decode(source.markup(), source.name).lstrip()
    content = _SPACE_AFTER_NUMBER.sub("", content)
    if (timings := content.count("-->")) > source.options.max_characters:
        raise source.too_long()
    try:
        cues = webvtt.from_buffer(
            StringIO(content, newline=None), "vtt" if content[:6] == "WEBVTT" else "srt"
        )
    except (webvtt.errors.MalformedFileError, webvtt.errors.MalformedCaptionError, ValueError) as error:
        raise source.error(f"not WebVTT or SRT subtitles ({error!s:.100})") from error
    if len(cues) < timings:
        source.warn(f"{timings - len(cues)} of its {timings} cues are malformed or cut off, and are not read")
    turns = groupby(_lines(cues), key=lambda line: (line.turn, line.voice))
    yield source.document(
        Block("turn" if voice else "paragraph", " ".join(line.text for line in lines), speaker=voice)
        for (_, voice), lines in turns
    )


def _lines(cues: Any) -> Iterator[_Line]:
    turn, label, end = 0, None, 0
    lines: list[tuple[str | None, str]] = []
    for cue in cues:
        paused, end = cue.start_in_seconds - end > _PAUSE_SECONDS, cue.end_in_seconds
        before, lines = lines, list(_spoken(cue))
        is_rolling = before[-1:] == lines[:1] and len(before) + len(lines) > 2  # the last line moves up
        for voice, text in lines[is_rolling:]:
            if dash := _NEW_SPEAKER.match(text):
                text, label = text[dash.end() :], None
            named = _LABEL.match(text)
            if named and named[0] == label:
                text = text[named.end() :]
            elif named or dash or (paused and not label and not text[:1].islower()):
                turn, label = turn + 1, named[0] if named else None
            paused = False
            yield _Line(turn, voice, text)


def _spoken(cue: Any) -> Iterator[tuple[str | None, str]]:
    """A cue may hold several voices."""
    pieces = [None, *_VOICE.split(_POSITION.sub("", cue.raw_text))]
    for voice, markup in zip(pieces[::2], pieces[1::2], strict=True):
        for line in filter(str.strip, webvtt.Caption(text=markup).text.splitlines()):
            yield voice and " ".join(unescape(voice).split()), unescape(line).strip()
