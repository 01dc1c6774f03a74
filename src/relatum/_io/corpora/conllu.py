"""Reading CoNLL-U with CorefUD's `Entity=` brackets."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache
from pathlib import Path
from urllib.parse import unquote

from relatum._core.corpus import (
    ROOT,
    AnnotatedText,
    SourceLines,
    Syntax,
    consecutive_spans,
    speaker_changes,
)
from relatum._core.document import Span
from relatum._core.errors import InputError
from relatum._io.corpora.brackets import OpenMentions, parse_brackets
from relatum._io.lines import numbered_lines
from relatum._io.losses import warn_of

FORMAT = "CoNLL-U"

_COMMENT = re.compile(
    r"#\s*(?P<key>newdoc|newpar|speaker|meta::genre|global\.Entity)(?:\s+id)?\s*(?:=\s*(?P<value>.*?))?\s*"
)
_ENTITY_ID = re.compile(r"(?P<entity>.+?)(?:\[(?P<part>\d+)/(?P<parts>\d+)\])?")
DEFAULT_FIELDS: tuple[str, ...] = ("eid", "etype", "head", "other")
SPACE_ESCAPES = {" ": r"\s", "\t": r"\t", "\r": r"\r", "\n": r"\n"}
_ESCAPED_SPACES = {escape: space for space, escape in SPACE_ESCAPES.items()}
_SPACE_ESCAPE = re.compile(r"\\[strn]|\\u([0-9A-Fa-f]{4})")


def read_conllu(path: Path) -> Iterator[AnnotatedText]:
    return parse_conllu(numbered_lines(path), path)


def parse_conllu(lines: Iterable[tuple[int, str]], path: Path) -> Iterator[AnnotatedText]:
    """Each document of a file.

    A discontinuous mention is reduced to the part with its head, and a mention of empty nodes alone
    is left out. A warning counts both.
    """
    fields = DEFAULT_FIELDS
    document = _DocumentReader(path.stem)
    changes: Counter[str] = Counter()
    number = 0
    try:
        for number, padded in lines:  # noqa: B007 (the error message needs the number)
            line = padded.rstrip(" \t")
            if not line.strip():
                document.end_sentence()
                continue
            if not line.startswith("#"):
                document.add_row(line.split("\t"), fields, changes)
            elif comment := _COMMENT.fullmatch(line):
                if comment["key"] == "newdoc":
                    yield from document.finish(changes)
                    document = _DocumentReader(comment["value"] or path.stem)
                elif comment["key"] == "newpar":
                    document.end_paragraph()
                elif comment["key"] == "speaker":
                    document.speaker = comment["value"] or None
                elif comment["key"] == "meta::genre":
                    document.genre = comment["value"]
                elif comment["value"]:
                    fields = tuple(comment["value"].split("-"))
            document.lines.append(line)
        yield from document.finish(changes)
    except InputError:
        raise
    except ValueError as error:
        raise InputError(f"{path}:{number}: {error}") from error
    warn_of(changes, path)


@lru_cache(maxsize=256)
def _unescaped(cell: str) -> str:
    """The white space that a `SpacesAfter` or `SpacesBefore` stands for, if that is all it holds."""
    spaces = _SPACE_ESCAPE.sub(lambda match: _ESCAPED_SPACES.get(match[0]) or chr(int(match[1], 16)), cell)
    return spaces if spaces.isspace() else ""


class _DocumentReader:
    def __init__(self, name: str) -> None:
        self._name = name
        self.genre: str | None = None
        self.speaker: str | None = None
        """Of the sentence that is being read."""
        self.lines: list[str] = []
        """Likewise."""
        self._sentence_lines: list[tuple[str, ...]] = []
        self._speakers: list[tuple[int, str | None]] = []
        self._words: list[str] = []
        self._spaces: list[str] = []
        self._leading_space = ""
        self._tags: list[str] = []
        self._governors: list[int | None] = []
        self._dependencies: list[str] = []
        self._sentence_lengths: list[int] = []
        self._sentence_start = 0
        self._token_spaces: dict[int, str] = {}
        """The spacing of the words of multiword tokens, which their own rows do not give."""
        self._mentions = OpenMentions()
        self._parts: defaultdict[str, list[Span]] = defaultdict(list)
        self._types: dict[Span, str] = {}
        self._heads: dict[Span, int] = {}
        self._members: defaultdict[str, dict[str, None]] = defaultdict(dict)

    def add_row(self, columns: list[str], fields: tuple[str, ...], changes: Counter[str]) -> None:
        if len(columns) != 10:
            raise ValueError(f"expected 10 tab-separated columns, found {len(columns)}")
        row_id, word, _, _, tag, _, governor, dependency, _, misc = columns
        notes = dict(note.partition("=")[::2] for note in misc.split("|"))
        space = "" if notes.get("SpaceAfter") == "No" else _unescaped(notes.get("SpacesAfter", "")) or " "
        index = len(self._words)
        if not index and "SpacesBefore" in notes:
            self._leading_space = _unescaped(notes["SpacesBefore"])
        if token := re.fullmatch(r"(\d{1,4})-(\d{1,4})", row_id):
            last = index + int(token[2]) - int(token[1])
            self._token_spaces |= dict.fromkeys(range(index, last), "") | {last: space}
            return
        if not re.fullmatch(r"\d+\.\d+", row_id):  # an empty node is no word
            if row_id != str(index - self._sentence_start + 1):
                raise ValueError(f"expected word {index - self._sentence_start + 1}, found {row_id!r}")
            self._words.append(word)
            self._spaces.append(self._token_spaces.pop(index, space))
            self._tags.append(tag)
            self._governors.append(self._governor(governor))
            self._dependencies.append(dependency)
        for content, opens, closes in parse_brackets(notes.get("Entity", "")):
            key = content.partition("-")[0]
            if opens:
                self._mentions.open(key, index, content)
            if closes:
                span, opening = self._mentions.close(key, len(self._words))
                self._add_mention(key, span, dict(zip(fields, opening.split("-"), strict=False)), changes)
        for link in filter(None, notes.get("SplitAnte", notes.get("Split", "")).split(",")):
            member, _, group = link.partition("<")
            if not (member and group):
                raise ValueError(f"expected a split antecedent such as e1<e3, found {link!r}")
            self._members[group][member] = None

    def end_sentence(self) -> None:
        if len(self._words) > self._sentence_start:
            if any(
                (governor or 0) >= len(self._words) for governor in self._governors[self._sentence_start :]
            ):
                raise ValueError("a word's HEAD lies outside the sentence that ends here")
            self._sentence_lengths.append(len(self._words) - self._sentence_start)
            self._speakers.append((self._sentence_start, self.speaker))
            self._sentence_lines.append(tuple(self.lines))
            self._sentence_start, self.speaker, self.lines = len(self._words), None, []

    def end_paragraph(self) -> None:
        if self._spaces and self._spaces[-1].count("\n") < 2:
            self._spaces[-1] = "\n\n"

    def finish(self, changes: Counter[str]) -> Iterator[AnnotatedText]:
        self.end_sentence()
        if self._parts:
            raise ValueError(
                f"a discontinuous mention of entity {next(iter(self._parts))} lacks its last part"
            )
        governors = tuple(governor for governor in self._governors if governor is not None)
        parsed = len(governors) == len(self._words)
        if self._words:
            yield AnnotatedText(
                id=self._name,
                words=tuple(self._words),
                sentences=consecutive_spans(self._sentence_lengths),
                chains=self._mentions.finish(),
                chain_ids=tuple(self._mentions.chains),
                members=dict(self._groups(changes)),
                spaces=tuple(self._spaces),
                leading_space=self._leading_space,
                genre=self.genre,
                speakers=speaker_changes(self._speakers),
                syntax=Syntax(tuple(self._tags), governors, tuple(self._dependencies)) if parsed else None,
                types=self._types,
                heads=self._heads,
                source=SourceLines(FORMAT, tuple(self._sentence_lines)),
            )

    def _groups(self, changes: Counter[str]) -> Iterator[tuple[int, tuple[int, ...]]]:
        chains = {key: index for index, key in enumerate(self._mentions.chains)}
        for group, members in self._members.items():
            if chains.keys() >= {group, *members}:
                yield chains[group], tuple(map(chains.__getitem__, members))
            else:
                changes["groups with an entity that has no mention, left without members"] += 1

    def _governor(self, cell: str) -> int | None:
        if cell == "_":
            return None
        if not cell.isdecimal():
            raise ValueError(f"HEAD must be a number or '_', not {cell!r}")
        return self._sentence_start + int(cell) - 1 if int(cell) else ROOT

    def _add_mention(self, key: str, span: Span, values: dict[str, str], changes: Counter[str]) -> None:
        parsed = _ENTITY_ID.fullmatch(key)
        if not parsed:
            raise ValueError("a mention has no entity id")
        entity, parts = parsed["entity"], [span]
        if parsed["parts"]:
            self._parts[entity].append(span)
            if parsed["part"] != parsed["parts"]:
                return
            parts = self._parts.pop(entity)
            changes["discontinuous mentions reduced to the part with their head"] += 1
        words = [word for part in parts for word in range(*part)]
        if not words:
            changes["mentions of empty nodes left out"] += 1
            return
        position = int(values["head"]) if values.get("head", "").isdecimal() else None
        # The position also counts empty nodes, so it can lie past the last word.
        head = words[min(position or 1, len(words)) - 1]
        mention = next(part for part in parts if part.start <= head < part.end)
        self._mentions.chains.setdefault(entity, []).append(mention)
        if position:
            self._heads[mention] = head
        if values.get("etype"):
            self._types[mention] = unquote(values["etype"])
