"""The markup of the model-written, model-labelled texts, which `data/README.md` describes."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from recipes.invented_names import NameInventor
from relatum._core.corpus import Triple
from relatum._core.document import Span
from relatum._facts.candidates import ARGUMENT_TYPES
from relatum._text.words import Words
from relatum._training.examples import Coreference, Example, labelled_pairs

ENTITY_TYPES = {
    "p": "person",
    "o": "organization",
    "l": "place",
    "b": "object",
    "t": "time",
    "e": "event",
    "a": "abstract",
    "s": "substance",
    "n": "animal",
    "v": "plant",
}
_MARKUP = re.compile(
    r"\[(?P<entity>[a-z]\d*) |(?P<close>\])"
    r"|\{(?P<slot>(?P<kind>[a-z]+)\d+)(?:\.(?P<variant>\w+))?\}|(?P<other>.)"
)


def from_template(template: str, inventor: NameInventor) -> Example:
    """A passage on one line, whose relations hold in each of its sentences."""
    passage, _, relations = template.partition(" => ")
    text = _Text(inventor)
    example = text.labelled([(sentence, relations) for sentence in passage.split(" // ")])
    return replace(example, names=tuple(map(Words.from_text(text.characters).covering, text.names)))


def from_lines(lines: Sequence[str], inventor: NameInventor) -> Example:
    """A document with one sentence and its relations on each line."""
    return _Text(inventor).labelled([line.partition(" => ")[::2] for line in lines])


class _Text:
    """Collects the plain characters, and the character spans of mentions and of invented names."""

    def __init__(self, inventor: NameInventor) -> None:
        self.characters = ""
        self.names: list[Span] = []
        self._inventor = inventor
        self._slots: dict[str, dict[str, str]] = {}
        self._mentions: defaultdict[str, list[Span]] = defaultdict(list)

    def labelled(self, sentences: Sequence[tuple[str, str]]) -> Example:
        extents = [self._add(sentence) for sentence, _ in sentences]
        words = Words.from_text(self.characters)
        bounds = tuple(map(words.covering, extents))
        chains = {entity: tuple(map(words.covering, spans)) for entity, spans in self._mentions.items()}
        arguments = [
            (number, chain)
            for number, (entity, chain) in enumerate(chains.items())
            if ENTITY_TYPES[entity[0]] in ARGUMENT_TYPES
        ]
        pairs = (
            pair
            for sentence, (_, relations) in zip(bounds, sentences, strict=True)
            for pair in labelled_pairs(sentence, arguments, list(_facts(relations, list(chains))))
        )
        return Example(
            words=words.forms,
            sentences=bounds,
            coreference=(Coreference("gum", tuple(chains.values())),),
            types={span: ENTITY_TYPES[entity[0]] for entity, chain in chains.items() for span in chain},
            pairs=tuple(pairs),
        )

    def _add(self, sentence: str) -> Span:
        self.characters += " " * bool(self.characters)
        opening = len(self.characters)
        opened: list[tuple[str, int]] = []
        for mark in _MARKUP.finditer(sentence):
            here = len(self.characters)
            if mark["entity"]:
                opened.append((mark["entity"], here))
            elif mark["close"]:
                entity, start = opened.pop()
                unnumbered = len(entity) == 1
                self._mentions[f"{entity} {start} {here}" if unnumbered else entity].append(Span(start, here))
            elif mark["slot"]:
                self._add_name(mark["slot"], mark["kind"], mark["variant"] or "")
            elif not (mark["other"] == "." == self.characters[-1:] and self._follows_name("")):
                self.characters += mark["other"]  # but "Acme Inc." takes no second full stop
        return Span(opening, len(self.characters))

    def _add_name(self, slot: str, kind: str, variant: str) -> None:
        name = self._slots.setdefault(slot, self._inventor.invent(kind))[variant]
        if kind != "year":
            # "{woman1.first} {man1.last}" is one name.
            continues = variant == "last" and self._follows_name(" ")
            start = self.names.pop().start if continues else len(self.characters)
            self.names.append(Span(start, len(self.characters) + len(name)))
        self.characters += name

    def _follows_name(self, gap: str) -> bool:
        return bool(self.names) and self.characters[self.names[-1].end :] == gap


def _facts(relations: str, entities: list[str]) -> Iterator[Triple]:
    for label, head, tail in map(str.split, filter(str.strip, relations.split(";"))):
        yield Triple(entities.index(head), label, entities.index(tail))
