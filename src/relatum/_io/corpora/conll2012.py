"""CoNLL-2012: a word a line, with coreference brackets in the last column."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

from relatum._core.corpus import AnnotatedText, consecutive_spans, speaker_changes
from relatum._core.errors import InputError
from relatum._io.corpora.brackets import OpenMentions, parse_brackets, place_brackets
from relatum._io.lines import numbered_lines
from relatum._io.losses import altered, one_line

_BEGIN = re.compile(r"#\s*begin document\s*(?:\((?P<name>.*)\))?;?\s*(?:part\s+(?P<part>\d+))?")
_END = re.compile(r"#\s*end document")
_PART = re.compile(r"(?P<name>.+)#(?P<part>[1-9][0-9]{0,2})")


def read_conll2012(path: Path) -> Iterator[AnnotatedText]:
    """Each part of each document. A document without a name takes the file's."""
    document: _Document | None = None
    for number, line in numbered_lines(path):
        try:
            if begin := _BEGIN.match(line):
                if document:
                    raise ValueError("a document begins before the last one has ended")
                name, part = begin["name"] or path.stem, int(begin["part"] or 0)
                document = _Document(f"{name}#{part}" if part else name)
            elif not document:
                if line.strip() and not line.startswith("#"):
                    raise ValueError("expected '#begin document'")
            elif _END.match(line):
                yield document.finish()
                document = None
            elif not line.startswith("#"):
                document.add_line(line)
        except ValueError as error:
            raise InputError(f"{path}:{number}: {error}") from error
    if document:
        raise InputError(f"{path}:{number}: the file ends without '#end document'")


def conll2012_lines(texts: Iterable[AnnotatedText], losses: Counter[str]) -> Iterator[str]:
    """The twelve columns, of which the word, its tag, its speaker and the coreference are filled in."""
    for text in texts:
        name, part = one_line(text.id, "ids", losses), 0
        if numbered := _PART.fullmatch(name):
            name, part = numbered["name"], int(numbered["part"])
        first_column = re.sub(r"^#|\s", "_", name)
        brackets = place_brackets(text.chains, str, losses)
        yield f"#begin document ({name}); part {part:03}"
        for sentence in text.sentences:
            for position, index in enumerate(range(*sentence)):
                word = altered(text.words[index], _cell(text.words[index]), "words", losses)
                tag = _cell(text.syntax.tags[index]) if text.syntax else "-"
                coreference = "|".join(brackets.get(index, "-"))
                speaker = "_".join((text.speaker_at(index) or "-").split())
                yield "\t".join(
                    [first_column, str(part), str(position), word, tag, *"*---", speaker, "*", coreference]
                )
            yield ""
        yield "#end document"


def _cell(value: str) -> str:
    return "".join(value.split()) or "_"


class _Document:
    def __init__(self, name: str) -> None:
        self._name = name
        self._words: list[str] = []
        self._speakers: list[str | None] = []
        self._sentence_lengths = [0]
        self._mentions = OpenMentions()

    def add_line(self, line: str) -> None:
        columns = line.split()
        if not columns:
            self._sentence_lengths.append(0)
            return
        if len(columns) < 2:
            raise ValueError("expected a word and its coreference column")
        index = len(self._words)
        # Shortened files keep only the word, just before the brackets.
        self._words.append(columns[3] if len(columns) > 4 else columns[-2])
        speaker = columns[9] if len(columns) > 11 else "-"
        self._speakers.append(None if speaker in ("-", "_", "*") else speaker)
        self._sentence_lengths[-1] += 1
        # LitBank leaves the last column empty, so the "_" before it is what remains.
        for entity, opens, closes in parse_brackets("" if columns[-1] in ("-", "_") else columns[-1]):
            chain = self._mentions.chains.setdefault(entity, [])
            if opens:
                self._mentions.open(entity, index, entity)
            if closes:
                chain.append(self._mentions.close(entity, index + 1)[0])

    def finish(self) -> AnnotatedText:
        return AnnotatedText(
            id=self._name,
            words=tuple(self._words),
            sentences=consecutive_spans(filter(None, self._sentence_lengths)),
            chains=self._mentions.finish(),
            chain_ids=tuple(self._mentions.chains),
            speakers=speaker_changes(enumerate(self._speakers)),
            genre=self._name.partition("/")[0] if "/" in self._name else None,  # as in "nw/wsj/00/wsj_0001"
        )
