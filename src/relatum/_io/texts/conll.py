"""The words, sentences and speakers of a CoNLL file. Its own coreference labels are not used."""

from collections.abc import Callable, Iterable, Iterator
from io import StringIO
from pathlib import Path

from relatum._core.corpus import AnnotatedText, CorpusSentences
from relatum._io.corpora.conll2012 import parse_conll2012
from relatum._io.corpora.conllu import parse_conllu
from relatum._io.lines import decode
from relatum._io.texts.source import Item, Source, Text

Parser = Callable[[Iterable[tuple[int, str]], Path], Iterator[AnnotatedText]]


def read_conllu_words(source: Source) -> Iterator[Item]:
    return _texts(source, parse_conllu)


def read_conll2012_words(source: Source) -> Iterator[Item]:
    return _texts(source, parse_conll2012)


def _texts(source: Source, parse: Parser) -> Iterator[Item]:
    lines = (line.removesuffix("\n") for line in StringIO(decode(source.markup(), source.name), newline=None))
    for text in parse(enumerate(lines, start=1), Path(source.name)):
        speakers = [text.speaker_at(sentence.start) for sentence in text.sentences] if text.speakers else None
        yield Text(text.id, CorpusSentences(text), f"{source.name}: {text.id}", speakers)
