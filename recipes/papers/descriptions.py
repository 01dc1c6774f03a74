"""Fit `--descriptions fhmm`: `python -m recipes.papers.descriptions DATA`.

The mixture is overconfident on the encoder's training text, so the weights come from the documents of GUM and
LitBank that were held out of it.
"""

from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np
import typer
from scipy.sparse import csr_array, hstack

from recipes.coreference_corpora import gum, litbank
from recipes.papers.tables import Data, Output, write_rows
from relatum._baselines.all_mentions import EVIDENCE, AllMentionFhmm, AllMentionProcess, PathState
from relatum._baselines.tables import FITTED
from relatum._core.options import DEFAULT_MODEL, Options
from relatum._coref.fhmm.factors import Cell
from relatum._coref.fhmm.mention_model import FhmmWeights, MentionFhmm, Move
from relatum._model.folder import read_model
from relatum._pipeline.model import Model
from relatum._text.words import Words
from relatum._training.coreference import Labelled
from relatum._training.mixture import fit_mixture
from relatum._training.pronouns import CellTable, GoldDiscourse

PENALTY = 10.0
OPENING_BIAS = -0.4
"""Likelihood opens more entities than is best for CoNLL F1. Chosen on dev."""


def main(data: Data, model: str = DEFAULT_MODEL, output: Output = FITTED) -> None:
    weights = fit_weights(held_out_documents(read_model(model), data), PENALTY)
    weights["new",] += OPENING_BIAS
    write_rows(weights, output / "descriptions.json")


def held_out_documents(model: Model, data: Path) -> Iterator[GoldDiscourse]:
    """Each under each of its schemes, with the mentions that the detector finds."""
    analyser = model.encoder.analyser(Options().thread_count)
    for example in (*gum(data).held_out, *litbank(data).held_out):
        for scheme, chains, _ in example.coreference:
            words = Words.from_sentences(example.words, example.sentences)
            analysis = model.coreference.analyse(analyser, words, scheme)
            yield GoldDiscourse.decoded(Labelled.of(analysis, chains), model.coreference)


def fit_weights(documents: Iterable[GoldDiscourse], penalty: float) -> dict[Cell, float]:
    """By the likelihood of each right operation. The history is the mixture's, with its mistakes."""
    table, log_evidence = CellTable(), []
    unfitted = AllMentionFhmm(MentionFhmm(FhmmWeights({}, {})), {})
    for document in documents:
        process, state = AllMentionProcess(unfitted, document.discourse), PathState()
        for reference in document.discourse.references:
            operations = [] if reference.pronoun else process.operations(state, reference)
            right = document.right(reference, [each.antecedent for each in operations])
            if len(operations) > 1 and any(right):
                table.add_contest((each.cells for each in operations), right)
                log_evidence += [each.log_evidence for each in operations]
            state = process.commit(state, [Move(reference.entity)])
    cells, choices = table.choices()
    features = hstack([csr_array(np.array(log_evidence)[:, None]), choices.features], format="csr")
    weights = fit_mixture(choices._replace(features=features), penalty)
    return dict(zip([EVIDENCE, *cells], weights.tolist(), strict=True))


if __name__ == "__main__":
    typer.run(main)
