from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest

from benchmarks.measuring import calibration_error
from relatum._core.options import Options
from relatum._coref.confidence import confidences
from relatum._model.folder import read_model
from relatum._pipeline.engine import Engine
from tests.test_mixture import mixture_of


def of_chain(forms, steps, certain=()):
    """One entity, in which each mention links to the one before it."""
    size = len(steps)
    mixture = mixture_of(np.where(np.eye(size, k=-1), 0, -20))
    mentions = SimpleNamespace(forms=np.array(forms.split()), probabilities=np.ones(size))
    known = np.isin(np.arange(size), certain)
    return confidences([list(range(size))], mentions, mixture, np.array(steps, dtype=float), known)


def test_a_doubtful_link_makes_the_rest_of_its_chain_doubtful():
    assert of_chain("name pronoun pronoun", [1, 0.4, 0.9]) == pytest.approx([1, 0.4, 0.36])


@pytest.mark.parametrize(("third", "certain"), [("name", ()), ("pronoun", (2,))])
def test_a_name_or_a_known_speaker_ends_the_doubt(third, certain):
    assert of_chain(f"name pronoun {third} pronoun", [1, 0.4, 1, 0.9], certain)[3] == pytest.approx(0.9)


def test_a_pronoun_before_its_name_is_as_sure_as_the_names_link():
    assert of_chain("pronoun name", [1, 0.6]).tolist() == [0.6, 0.6]


def test_the_models_threshold_holds_unless_another_is_given():
    model, text = read_model("fast"), "Ana slept. She snored."
    thresholds = {"gum": model.coreference.thresholds["gum"]._replace(replaced=1.1)}
    wary = replace(model, coreference=replace(model.coreference, thresholds=thresholds))
    assert Engine(wary, Options()).read(text).resolved_text() == text
    assert Engine(wary, Options(min_confidence=0)).read(text).resolved_text() == "Ana slept. Ana snored."


def test_calibration_error_weighs_each_bin_by_its_size():
    outcomes = [(0.75, True)] * 3 + [(0.75, False), (1.0, False)]
    assert calibration_error(outcomes) == pytest.approx(1 / 5)
