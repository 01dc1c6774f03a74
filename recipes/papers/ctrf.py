"""Fit `--relations ctrf` on Re-DocRED, GUM and FewRel: `python -m recipes.papers.ctrf DATA`.

It uses no evidence from the encoder's relation head, so it can learn from text that the encoder trained on.
"""

import json
from pathlib import Path

import numpy as np
import safetensors.numpy
import typer

from recipes.coreference_corpora import gum
from recipes.papers.tables import Data, Output
from recipes.relation_corpora import fewrel_sentences, re_docred
from relatum._baselines.ctrf import Ctrf
from relatum._baselines.tables import FITTED
from relatum._core.options import Options
from relatum._facts.extractor import RelationModel
from relatum._model.folder import read_model
from relatum._training.relations.ctrf import CtrfTrainer
from relatum._training.relations.instances import Vocabulary, instances

TRAINER = CtrfTrainer(margin=1.0, epochs=3)
LEAST_FEATURE_COUNT = 12
FEWREL_ONE_IN = 3
MIN_CONFIDENCE = 0.3
"""On the held-out pairs, precision is then eight points above recall."""


def main(data: Data, model: str = "fast", output: Output = FITTED) -> None:
    """The limit on pairs and the argument types are those of the model's MedLDA."""
    loaded = read_model(model)
    analyser, medlda = loaded.encoder.analyser(Options().thread_count), loaded.relations["medlda"]
    examples = [
        example
        for source, one_in in ((re_docred(data), 1), (gum(data), 1), (fewrel_sentences(data), FEWREL_ONE_IN))
        for example in (*source.examples, *source.held_out)[::one_in]
    ]
    pairs = list(instances(analyser, examples, medlda.max_between, with_words=True))
    vocabulary = Vocabulary.of(pairs, "+COMP", LEAST_FEATURE_COUNT)
    write_ctrf(TRAINER.fit(*vocabulary.dataset(pairs).split()), vocabulary, medlda, output)


def write_ctrf(ctrf: Ctrf, vocabulary: Vocabulary, like: RelationModel, output: Path) -> None:
    arrays = {
        "weights": ctrf.weights.astype(np.float16),
        "is_word": ctrf.is_word,
        "log_transitions": ctrf.log_transitions,
        "eta": ctrf.eta,
    }
    record = {
        "classifier": {"alpha": ctrf.alpha, "iterations": ctrf.iterations},
        "classes": vocabulary.classes,
        "max_between": like.max_between,
        "min_confidence": MIN_CONFIDENCE,
        "argument_types": like.argument_types,
        "features": vocabulary.features,
    }
    (output / "ctrf.safetensors").write_bytes(safetensors.numpy.save(arrays))
    (output / "ctrf.json").write_text(json.dumps(record, ensure_ascii=False) + "\n", encoding="utf-8")


if __name__ == "__main__":
    typer.run(main)
