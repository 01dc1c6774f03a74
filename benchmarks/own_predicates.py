"""Predicates named at run time, from raw text: `python -m benchmarks.own_predicates --split test`."""

import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import typer

from relatum import Document
from relatum._core.chosen import ChosenPredicate
from relatum._core.options import DEFAULT_MODEL, Options
from relatum._io.predicates import read_predicates
from relatum._model.folder import read_model
from relatum._pipeline.engine import Engine

_FOLDER = Path(__file__).parent / "data"
_GIVEN: dict[str, Callable[[ChosenPredicate], ChosenPredicate]] = {
    "Name": lambda each: ChosenPredicate(each.name),
    "Name, types and description": lambda each: replace(each, examples=()),
    "The same and two examples": lambda each: each,
}


class Expected(NamedTuple):
    """Each end is a word of its mention."""

    subject: str
    predicate: str
    object: str
    status: str = "asserted"


Case = tuple[str, list[Expected]]


def main(model: str = DEFAULT_MODEL, split: str = "dev") -> None:
    loaded = read_model(model)
    analyser = loaded.encoder.analyser(1)
    predicates, cases = read_predicates(_FOLDER / f"own-predicates-{split}.toml"), list(read_cases(split))

    def engine(chosen: Sequence[ChosenPredicate]) -> Engine:
        return Engine(loaded, Options(predicates=tuple(chosen), any_language=True), analyser)

    print("| Given | Precision | Recall | F1 |\n|---|---|---|---|")
    for name, given in _GIVEN.items():
        reader = engine(list(map(given, predicates)))
        counts = (matches(reader.read(text), expected) for text, expected in cases)
        right, found, wanted = map(sum, zip(*counts, strict=True))
        scores = right / max(found, 1), right / wanted, 2 * right / (found + wanted)
        print(f"| {name} | " + " | ".join(f"{100 * each:.0f}" for each in scores) + " |")

    many = [ChosenPredicate(f"{each.name}_{number}") for number in range(9) for each in predicates][:100]
    text = " ".join(text for text, _ in cases)
    one, hundred = (_seconds(engine(chosen), text) for chosen in (many[:1], many))
    print(f"100 predicates take {hundred / one:.2f} times as long as one")


def read_cases(split: str) -> Iterator[Case]:
    for line in (_FOLDER / f"own-predicates-{split}.txt").read_text(encoding="utf-8").splitlines()[1:]:
        text, _, facts = line.partition(" =>")
        yield text, [Expected(*map(str.strip, each.split("|"))) for each in facts.split(";") if each]


def matches(document: Document, expected: Sequence[Expected]) -> tuple[int, int, int]:
    """How many facts are right, found and expected."""

    def is_called(entity: int | None, word: str) -> bool:
        return entity is not None and any(word in each.text for each in document.entities[entity].mentions)

    right = sum(
        any(
            (fact.predicate, fact.status) == (predicate, status)
            and is_called(fact.subject, subject)
            and is_called(fact.object, other)
            for fact in document.facts
        )
        for subject, predicate, other, status in expected
    )
    return right, len(document.facts), len(expected)


def _seconds(engine: Engine, text: str) -> float:
    def once() -> float:
        start = time.process_time()
        engine.read(text)
        return time.process_time() - start

    return min(once() for _ in range(3))


if __name__ == "__main__":
    typer.run(main)
