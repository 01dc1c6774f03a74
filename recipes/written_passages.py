"""The model-written, model-labelled passages in `data/written`, whose README gives their markup."""

import re
from collections import defaultdict
from pathlib import Path

import numpy as np

from recipes.invented_names import NameInventor
from recipes.lexicon import births
from recipes.source import Source, split_by_name
from relatum._analysis.words import Words
from relatum._corpus import Fact
from relatum._document import Span
from relatum._relations.candidates import ARGUMENT_TYPES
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
_FOLDER = Path(__file__).parent / "data" / "written"
_MARKUP = re.compile(
    r"\[(?P<entity>[a-z]\d+) |(?P<close>\])|(?P<sentence> // )"
    r"|\{(?P<slot>(?P<kind>[a-z]+)\d+)(?:\.(?P<variant>\w+))?\}|(?P<other>.)"
)
_FILLINGS = 24


def templates() -> list[str]:
    return [
        line
        for path in sorted(_FOLDER.glob("*.txt"))
        for line in path.read_text(encoding="utf-8").splitlines()
        if line.strip() and not line.startswith("#")
    ]


def written(data: Path) -> Source:
    inventor = NameInventor(births(data), np.random.default_rng(0))
    train, held_out = split_by_name(templates(), str, one_in=8)
    return Source(
        [fill(template, inventor) for template in train for _ in range(_FILLINGS)],
        [fill(template, inventor) for template in held_out],
    )


def fill(template: str, inventor: NameInventor) -> Example:
    passage, _, relations = template.partition(" => ")
    text, openings, opened = "", [0], []
    names: list[Span] = []
    slots: dict[str, dict[str, str]] = {}
    mentions: defaultdict[str, list[Span]] = defaultdict(list)
    for mark in _MARKUP.finditer(passage):
        if mark["entity"]:
            opened.append((mark["entity"], len(text)))
        elif mark["close"]:
            entity, start = opened.pop()
            mentions[entity].append(Span(start, len(text)))
        elif mark["sentence"]:
            text += " "
            openings.append(len(text))
        elif mark["slot"]:
            name = slots.setdefault(mark["slot"], inventor.invent(mark["kind"]))[mark["variant"] or ""]
            if mark["kind"] != "year":
                # "{woman1.first} {man1.last}" is one name.
                start = (
                    names.pop().start
                    if names and text[names[-1].end :] == " " and mark["variant"] == "last"
                    else len(text)
                )
                names.append(Span(start, len(text) + len(name)))
            text += name
        elif mark["other"] != "." or not names or names[-1].end != len(text) or not text.endswith("."):
            text += mark["other"]  # but "Acme Inc." takes no second full stop

    words = Words.from_text(text)
    chains = {entity: tuple(map(words.covering, spans)) for entity, spans in mentions.items()}
    sentences = tuple(
        words.covering(Span(*bounds)) for bounds in zip(openings, [*openings[1:], len(text)], strict=True)
    )
    index = list(chains).index
    facts = [
        Fact(index(head), label, index(tail))
        for label, head, tail in map(str.split, filter(None, relations.split(";")))
    ]
    arguments = [
        (index(entity), chain)
        for entity, chain in chains.items()
        if ENTITY_TYPES[entity[0]] in ARGUMENT_TYPES
    ]
    return Example(
        words=words.forms,
        sentences=sentences,
        coreference=(Coreference("gum", tuple(chains.values())),),
        types={span: ENTITY_TYPES[entity[0]] for entity, chain in chains.items() for span in chain},
        names=tuple(map(words.covering, names)),
        pairs=tuple(pair for sentence in sentences for pair in labelled_pairs(sentence, arguments, facts)),
    )
