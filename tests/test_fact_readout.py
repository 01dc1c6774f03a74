"""Heads for facts on an adapted encoder that does not change."""

from dataclasses import replace

import numpy as np
import pytest

pytest.importorskip("torch", reason="needs the train extra")
pytest.importorskip("transformers", reason="needs the train extra")

import torch

from recipes.encoders import with_fact_heads
from recipes.settings import DataSettings, FactStage
from relatum._model.folder import read_model
from relatum._network.windows import Windowing
from relatum._text.words import Words
from relatum._training.loop import Checkpoint, Schedule, train_network
from relatum._training.network import Network
from tests.tiny_corpus import FIXTURES
from tests.tiny_facts import EXAMPLE, OTHER_TEXTS
from tests.tiny_roberta import adapted, save_roberta


class TinyMix:
    def draw(self, random):
        return [EXAMPLE, *OTHER_TEXTS]


def test_facts_are_learnt_and_stored_while_all_else_stays(tmp_path):
    base = save_roberta(tmp_path / "base", [" ".join(EXAMPLE.words)], spread=0.02)
    start = read_model(FIXTURES / "model-format-4").encoder
    labels = replace(start.labels, predicates=())
    before = Network(*adapted(base), start.genders, labels, Windowing(200, context=30)).stored()
    schedule = Schedule(80, head_rate=0, fact_rate=3e-3, warm_up_steps=2, masked_share=0)
    network = with_fact_heads(before, FactStage(schedule, DataSettings({}, 0, 0)), TinyMix(), str(base))
    words = Words.from_sentences(EXAMPLE.words, EXAMPLE.sentences)

    def analysis(analyser):
        return analyser.analyse(words, labels.schemes[0], 1.0, given=EXAMPLE.fact_pairs[0][:2])

    train_network(network, TinyMix().draw, schedule, Checkpoint(tmp_path / "a.pt"))
    trained = analysis(network.analyser())
    old, stored = (analysis(each.analyser(1, base=str(base))) for each in (before, network.stored()))

    events = [frame.word for frame in EXAMPLE.frames if frame.is_event]
    learnt = trained.fact_scores.events().probabilities
    assert np.flatnonzero(learnt > 0.5).tolist() == sorted(events)
    np.testing.assert_allclose(stored.fact_scores.events().probabilities, learnt, atol=0.1)
    torch.testing.assert_close(stored.mentions.types, old.mentions.types, atol=0.02, rtol=0)
