"""Every choice behind the shipped model. Thresholds were chosen on the dev sets and on held-out pairs."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import product
from typing import NamedTuple

from relatum._coref.hybrid import Thresholds
from relatum._facts.extractor import ArgumentTypes
from relatum._training.encoder import Schedule


class Student(NamedTuple):
    layers: tuple[int, ...]
    neurons: int
    """Of the 1,536 in each feed-forward block."""


class Run(NamedTuple):
    schedule: Schedule
    examples_per_step: Mapping[str, float]
    """On average. A GUM document has about 1,000 words, a LitBank one 2,000, and the rest 15 to 500."""
    student: Student | None = None
    """If given, the encoder is cut down to this, and learns to imitate its former self."""
    window_pieces: int = 320
    """At inference."""


BASE_ENCODER = "sentence-transformers/all-MiniLM-L12-v2"
FIRST_RUN = Run(
    Schedule(steps=2000, masked_share=0.01, head_dropout=0.1),
    {
        "gum": 0.6,
        "litbank": 0.15,
        "tne": 0.3,
        "gap": 1.2,
        "re-docred": 0.7,
        "knowledgenet": 2,
        "fewrel": 3,
        "written": 6,
    },
)
SECOND_RUN = Run(
    Schedule(
        steps=1300,
        encoder_rate=1.6e-4,
        head_rate=8e-4,
        warm_up_steps=30,
        head_dropout=0.1,
        masked_share=0.02,
        frozen_layers=4,
        loss_weights={**FIRST_RUN.schedule.loss_weights, "relation": 4.0},
        seed=2,
    ),
    {
        "gum": 0.25,
        "gum excerpts": 8,
        "litbank": 0.1,
        "tne": 0.25,
        "gap": 1.2,
        "re-docred": 1.8,
        "knowledgenet": 11,
        "fewrel": 3,
        "written": 5,
    },
)
"""Mostly for relations, and with the mentions that the first run's encoder detects in their corpora."""
THIRD_RUN = Run(
    replace(SECOND_RUN.schedule, steps=1400, encoder_rate=2e-4, masked_share=0.03, seed=3),
    {
        "gum": 0.2,
        "gum excerpts": 3,
        "litbank halves": 0.26,
        "tne": 0.8,
        "gap": 1.2,
        "re-docred": 0.7,
        "knowledgenet": 4,
        "fewrel": 2,
        "written": 3,
        "long documents": 0.55,
        "articles": 1.4,
        "short documents": 4,
    },
)
"""For coreference in more genres."""
FOURTH_RUN = Run(
    replace(THIRD_RUN.schedule, steps=1900, encoder_rate=1.8e-4, seed=4),
    {
        "gum": 0.2,
        "gum excerpts": 1.5,
        "litbank halves": 0.34,
        "tne": 0.45,
        "gap": 3.2,
        "re-docred": 0.9,
        "knowledgenet": 2.5,
        "fewrel": 0.5,
        "fewrel sentences": 12,
        "written": 2.5,
        "long documents": 0.25,
        "articles": 0.6,
        "short documents": 2.5,
    },
)
"""For the model-labelled Wikipedia text."""
LATER_RUNS = {"second": SECOND_RUN, "third": THIRD_RUN, "fourth": FOURTH_RUN}

FAST_RUN = Run(
    replace(
        THIRD_RUN.schedule,
        steps=3500,
        encoder_rate=3.5e-4,
        head_rate=4e-4,
        frozen_layers=0,
        loss_weights={**THIRD_RUN.schedule.loss_weights, "imitation": 8.0},
        seed=5,
    ),
    {name: 0.72 * count for name, count in {**FOURTH_RUN.examples_per_step, "gum": 0.35}.items()},
    Student(layers=(0, 2, 4, 8, 9, 10), neurons=960),
)
"""Its layers are those left of the second run's after dropping, six times, the one that is missed least."""

RELATION_HEAD_STEPS = 16_000
RELATION_HEAD_ONE_IN = {
    "re-docred": 1,
    "knowledgenet": 1,
    "gum": 1,
    "fewrel": 20,
    "fewrel sentences": 1,
    "written": 16,
    "articles": 1,
    "short documents": 1,
}
"""Of each source's examples. Each written passage is there 24 times, with other names."""

PRONOUN_SOURCES = ("gum", "litbank", "long documents")
"""Of the pronoun tables, the baselines' included."""

THRESHOLDS = {
    "gum": Thresholds(linked=0.25, alone=0.4, replaced=0.82),
    "ontonotes": Thresholds(linked=0.15, alone=None, replaced=0.82),
    "litbank": Thresholds(linked=0.25, alone=0.4, replaced=0.82),
}

OPENING_BIASES = {"pronoun": -1.0, "nominal": -0.4}
"""Added to the score for opening an entity, which otherwise wins when its rivals split their vote."""
ADDED_SCALES = {"unintroduced": 1.5, "gender clash": 1.0}
"""Added to the fitted scales of `fhmm`. The dev scores do not move, but short, plain texts gain."""

MIN_CONFIDENCE = 0.45
"""Of a relation. On held-out Re-DocRED documents, precision is then six points above recall."""
LEAST_FEATURE_COUNT = 12
"""Of the relation models. With rarer features the folder would pass 50 MB."""

_AGENTS = ("person", "organization", "place")
ARGUMENT_TYPES: ArgumentTypes = {
    "ART": [*product(_AGENTS, ("object", "place", "abstract")), ("organization", "organization")],
    "GEN-AFF": [("person", "place"), ("organization", "place"), ("person", "organization")],
    "ORG-AFF": [*product(_AGENTS, ("organization",)), ("person", "place")],
    "PART-WHOLE": [*product(_AGENTS[1:], _AGENTS[1:])],
    "PER-SOC": [("person", "person")],
    "PHYS": [("person", "place"), ("place", "place"), ("person", "organization")],
}
"""A state is a place that can employ and own. A church may be typed as either, and a product as a brand."""

CREDITS = {
    "licence": "CC-BY-SA-4.0",
    "base_encoder": {"name": BASE_ENCODER, "licence": "Apache-2.0"},
    "training_data": {
        "GUM 11.1 and OntoGUM, the training documents open to commercial use": "annotations CC BY 4.0; "
        "texts CC BY, CC BY-SA 3.0 or public domain",
        "LitBank, fold 0 train": "CC BY 4.0",
        "TNE dev and test": "MIT; texts CC BY 2.5",
        "GAP development": "Apache 2.0; texts CC BY-SA",
        "Re-DocRED dev": "MIT; texts CC BY-SA",
        "KnowledgeNet folds 1 to 3": "CC BY-SA 4.0",
        "FewRel validation, with the Wiki80 and CFRL samples": "MIT; texts CC BY-SA",
        "US Social Security Administration given names": "public domain",
        "Gendered Words": "CC BY 3.0 US; WordNet licence",
        "relatum's model-written texts, and its model labels for the corpora above": "MIT",
    },
}
