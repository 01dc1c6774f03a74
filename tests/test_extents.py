from dataclasses import replace

import numpy as np
import pytest
from scipy.special import expit, logit

from relatum._analysis.extents import rescored, span_estimates
from relatum._analysis.reader import Reading
from relatum._analysis.syntax import Parse
from relatum._core.corpus import ROOT
from relatum._core.document import Span
from relatum._core.log_odds import Estimate
from relatum._core.options import Options
from relatum._model.folder import read_model, write_model
from relatum._pipeline.engine import Engine
from relatum._text.agreement import GenderLexicon
from relatum._text.lexemes import LexemeTable
from relatum._text.words import Words
from relatum._training.coreference import fit_extent_weights
from relatum._training.logistic import fit_adjustment

FORMS = "a clinic in Pune ( India ) shut".split()
PARSE = Parse(
    np.arange(8) == 0,
    np.array("DT NN IN NNP -LRB- NNP -RRB- VBD".split()),
    np.array([1, 7, 3, 1, 5, 3, 5, ROOT]),
    np.array("det nsubj case nmod punct nmod punct root".split()),
)
LEXEMES = LexemeTable(GenderLexicon(*[frozenset()] * len(GenderLexicon.__dataclass_fields__))).look_up(FORMS)
FAULTS = {"precedes nmod", "follows det", "cuts a phrase", "unclosed", "second head"}


def reading(spans):
    return Reading(None, None, PARSE, None, {Span(*span): each for span, each in spans.items()})


@pytest.mark.parametrize(
    ("span", "faults"),
    [
        ((0, 7), set()),
        ((0, 2), {"precedes nmod"}),
        ((1, 7), {"follows det"}),
        ((0, 4), {"cuts a phrase"}),
        ((0, 6), {"unclosed"}),
        ((1, 3), {"follows det", "precedes nmod", "second head"}),
    ],
)
def test_a_span_is_compared_with_its_heads_subtree(span, faults):
    ((_, estimate),) = span_estimates(reading({span: 0.5}), FORMS, LEXEMES)
    assert estimate.features.keys() & FAULTS == faults


def test_only_spans_with_one_head_are_rivals():
    spans = {(0, 2): 0.6, (0, 7): 0.5, (5, 6): 0.9}
    adjusted = rescored(reading(spans), FORMS, LEXEMES, {"rivals": -1.0, "precedes nmod": -2.0}).spans
    assert adjusted == pytest.approx({(0, 2): expit(logit(0.6) - 2.5), (0, 7): expit(-0.6), (5, 6): 0.9})


def test_an_adjustment_recovers_the_weights_that_made_its_outcomes():
    random = np.random.default_rng(0)
    given, rare = random.normal(0, 2, 4000), random.random(4000) < 0.3
    truth = random.random(4000) < expit(0.5 * given + rare)
    estimates = [
        Estimate(expit(x), {"log odds": x} | ({"rare": 1} if r else {}))
        for x, r in zip(given, rare, strict=True)
    ]
    weights = fit_adjustment(zip(estimates, truth, strict=True), penalty=1.0)
    assert weights == pytest.approx({"log odds": -0.5, "rare": 1.0}, abs=0.15)
    assert fit_adjustment([], penalty=1.0) == {}


def test_fitted_weights_are_saved_and_change_only_their_schemes_mentions(tmp_path):
    model, words = read_model("fast"), Words.from_text("Ana Ruiz said that she had met him.")
    analyser = model.encoder.analyser(1)
    only_names = fit_extent_weights(analyser, "gum", [(words, [[Span(0, 2)]])] * 3, penalty=0.001)
    coreference = replace(model.coreference, extent_weights={"gum": only_names})
    write_model(replace(model, coreference=coreference), tmp_path / "model", "")
    saved = read_model(tmp_path / "model")

    def spans(scheme):
        return Engine(saved, Options(scheme=scheme), analyser).analyse(words).mentions.phrases.spans()

    assert spans("gum") == [Span(0, 2)]
    assert spans("litbank") == [Span(0, 2), Span(4, 5), Span(7, 8)]
