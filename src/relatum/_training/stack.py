"""Fitting the pronoun resolvers, for the shipped model and for a user's alike."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from relatum._coref.fhmm.mention_model import FhmmWeights
from relatum._coref.hybrid import HybridModel
from relatum._pipeline.resolvers import PronounModels
from relatum._training.coreference import Labelled
from relatum._training.pronouns import FhmmTrainer, GoldDiscourse, LearnerTrainer, fit_scales
from relatum._training.word_counts import count_words

PRONOUN_PENALTIES = {"fhmm": 4.0, "single": 4.0, "twin": 4.0, "ranker": 4.0}


def fit_pronoun_tables(gold: Sequence[GoldDiscourse], penalties: Mapping[str, float]) -> PronounModels:
    """All but the scales. These use no evidence about links, so the encoder may have seen the texts."""
    guide = FhmmTrainer(gold).fit_cells(penalties["fhmm"])
    # A model that has seen only gold histories trusts its own buffer too much.
    cells = FhmmTrainer(gold, guide).fit_cells(penalties["fhmm"])
    learners = LearnerTrainer(gold)
    return PronounModels(
        FhmmWeights(cells, {}),
        count_words([document.discourse for document in gold], gold[0].discourse.analysis.labels),
        {
            "single": learners.fit_single(penalties["single"]),
            "twin": learners.fit_twin(penalties["twin"]),
            "ranker": learners.fit_ranker(penalties["ranker"]),
        },
    )


def with_scales(tables: PronounModels, held_out: Iterable[Labelled], hybrid: HybridModel) -> PronounModels:
    """With the weight of each factor beside the encoder's evidence."""
    scales = fit_scales(tables.fhmm.cells, (GoldDiscourse.decoded(each, hybrid) for each in held_out))
    return replace(tables, fhmm=tables.fhmm._replace(scales=scales))
