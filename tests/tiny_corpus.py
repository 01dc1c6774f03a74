"""Labelled passages in the two dozen words that the tiny models under `fixtures/` know."""

import hashlib
import json
import random
from pathlib import Path

import relatum

FIXTURES = Path(__file__).parent / "fixtures"
TINY_MODEL = FIXTURES / "model-format-1"

_TYPES = {"person": "human", "organization": "firm", "place": "town"}
_RELATIONS = {"ORG-AFF": "WorksAt", "GEN-AFF": "LivesIn", "PER-SOC": "Married"}
_WOMEN, _MEN = ["Mira", "Odile", "Tamsin"], ["Anton", "Bram", "Caleb"]


def write_results(path, documents, types=_TYPES, relations=_RELATIONS):
    """The tiny model's own results under other labels. One that has no new name is left out."""
    nlp, lines = relatum.load(TINY_MODEL), []
    for number in range(documents):
        record = nlp(passage(random.Random(number)), id=number).to_dict()
        for entity in record["entities"]:
            entity["type"] = types.get(entity["type"], "entity")
        record["relations"] = [
            relation | {"type": relations[relation["type"]]}
            for relation in record["relations"]
            if relation["type"] in relations
        ]
        lines.append(json.dumps(record) + "\n")
    path.write_text("".join(lines))
    return path


def contents(folder):
    return {path.name: hashlib.sha256(path.read_bytes()).digest() for path in folder.iterdir()}


def passage(rng):
    names, others, pronoun = rng.choice([(_WOMEN, _MEN, "She"), (_MEN, _WOMEN, "He")])
    name, other, firm, town = map(rng.choice, (names, others, ["Norvane", "Pellam"], ["Graz", "Leeds"]))
    rest = [
        f"{pronoun} lives in {town}.",
        f"{name} married {other}.",
        f"{pronoun} likes {firm}.",
        f"{other} saw {town}.",
        "It grows.",
    ]
    return " ".join([f"{name} works at {firm}.", *rng.sample(rest, 4)])
