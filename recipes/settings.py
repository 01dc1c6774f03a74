"""Every choice behind the shipped model. Thresholds were chosen on the dev sets and on held-out pairs."""

from relatum._coref.hybrid import Thresholds
from relatum._training.encoder import Schedule
from relatum._training.medlda import MedLdaTrainer

BASE_ENCODER = "sentence-transformers/all-MiniLM-L12-v2"
SCHEDULE = Schedule(steps=2000, masked_share=0.01, head_dropout=0.1)
EXAMPLES_PER_STEP = {
    "gum": 0.6,
    "litbank": 0.15,
    "tne": 0.3,
    "gap": 1.2,
    "re-docred": 0.7,
    "knowledgenet": 2,
    "fewrel": 3,
    "written": 6,
}
"""On average. A GUM document has about 1,000 words, a LitBank one 2,000, and the rest 15 to 200."""

WINDOW_PIECES = 400
THRESHOLDS = {
    "gum": Thresholds(linked=0.25, alone=0.5),
    "ontonotes": Thresholds(linked=0.15, alone=None),
    "litbank": Thresholds(linked=0.25, alone=0.5),
}

PRONOUN_PENALTIES = {"fhmm": 2.0, "single": 2.0, "twin": 2.0, "ranker": 2.0}

MEDLDA = MedLdaTrainer(topics_per_class=5, alpha=10.0, variance=0.05, vector_weight=100.0, iterations=2)
MAX_MENTIONS_BETWEEN = 6
MIN_RELATION_CONFIDENCE = 0.4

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
        "relatum's model-labelled passages and GUM relation labels": "MIT",
    },
}
