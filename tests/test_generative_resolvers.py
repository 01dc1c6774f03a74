"""The naive Bayes and EM resolvers: their mathematics against sums written out, and what they learn."""

import subprocess
import sys
from collections import Counter
from dataclasses import replace
from itertools import islice, pairwise
from math import log

import numpy as np
import pytest

from recipes.papers.bayes import count_events
from recipes.papers.em import Derivations, em_rounds
from recipes.papers.tables import estimate
from relatum._baselines.bayes import NaiveBayes, hypotheses
from relatum._baselines.em import PERSONS, derivations
from relatum._baselines.resolvers import baseline
from relatum._baselines.tables import FITTED, Event, probability
from relatum._coref.discourse import Discourse
from relatum._model.folder import read_model
from relatum._text.words import Words
from tests.conftest import ROOT

NUMBERS = {"i": "singular", "we": "plural", "you": "unknown", "they": "plural"}


@pytest.fixture(scope="module")
def read():
    model = read_model("fast")
    analyser = model.encoder.analyser(1)

    def discourse(text):
        analysis = analyser.analyse(Words.from_text(text), "gum", 0.4)
        return Discourse(analysis, model.coreference.label(analysis).labels)

    return discourse


@pytest.fixture(scope="module")
def texts(read):
    paths = (ROOT / f"examples/{name}.txt" for name in ("article", "biography", "novel"))
    return [read(path.read_text(encoding="utf-8")) for path in paths]


def test_a_context_is_smoothed_towards_its_parent_and_a_rare_one_is_its_parent():
    counts = {
        Event(("gender", "nurse"), "she"): 3,
        Event(("gender", "pilot"), "he"): 4,
        Event(("gender", "cook"), "he"): 1,
    }
    table = estimate(counts, smoothing=2, least_count=1)
    she = (3 + 2 / 2) / (8 + 2)
    assert probability(table, Event(("gender", "nurse"), "she")) == pytest.approx((3 + 2 * she) / (3 + 2))
    assert probability(table, Event(("gender", "cook"), "she")) == pytest.approx(she)
    assert [sum(row.values()) for row in table.values()] == pytest.approx([1, 1, 1])


def test_bayes_multiplies_relative_frequencies(texts):
    counts = count_events(texts)
    table = estimate(counts, smoothing=1e-12)

    def frequency(event):
        return counts[event] / sum(count for each, count in counts.items() if each.context == event.context)

    checked = 0
    for _, candidates in hypotheses(texts[0], texts[0].labels.tolist()):
        for each in candidates:
            if all(counts[event] for event in (*each.numerator, *each.denominator)):
                above, below = (np.prod(list(map(frequency, events))) for events in each[1:])
                assert each.score(table) == pytest.approx(above / below)
                checked += 1
    assert checked > 5


def test_bayes_counts_an_entitys_earlier_mentions(read):
    discourse = read("Mary met John. Mary smiled. Mary waved. Mary sat down. She was tired.")
    ((_, (mary, john)),) = hypotheses(discourse, discourse.labels.tolist())
    assert [each.numerator[0].outcome for each in (mary, john)] == ["0", "1"]
    assert [each.numerator[-1].outcome for each in (mary, john)] == ["3", "1"]  # the bits of 4 and of 1
    assert NaiveBayes({}).resolve(read("She sat.")) == {0: (None, None, ())}


def test_em_never_lowers_the_likelihood_and_reports_the_sum_over_antecedents(texts):
    rounds = list(islice(em_rounds(Derivations.of(texts), smoothing=1e-9, least_count=0), 8))
    likelihoods = [likelihood for likelihood, _ in rounds[1:]]  # the start is not normalised
    assert all(later > earlier for earlier, later in pairwise(likelihoods))

    _, model = rounds[-2]
    each_pronoun = [list(derivations(text, pronoun)) for text in texts for pronoun in text.pronouns]
    by_hand = [log(sum(map(model.score, ways)) / sum(map(model.prior, ways))) for ways in each_pronoun]
    assert likelihoods[-1] == pytest.approx(np.mean(by_hand))


def test_ems_probabilities_of_the_seven_pronouns_sum_to_one(texts):
    model = baseline("em", {})
    for pronoun in texts[2].pronouns:
        others = [pronoun._replace(pronoun=kind, number=NUMBERS.get(kind, "singular")) for kind in PERSONS]
        joint = sum(model.score(way) for other in others for way in derivations(texts[2], other))
        assert joint / sum(map(model.prior, derivations(texts[2], pronoun))) == pytest.approx(1, abs=0.01)


def test_em_learns_gender_without_labels(read):
    pairs = {"nurse": "She", "pilot": "He", "lamp": "It"}
    texts = [read(f"The {noun} fell. {pronoun} broke a cup.") for noun, pronoun in pairs.items()]
    *_, (_, model) = islice(em_rounds(Derivations.of(texts * 10), smoothing=1, least_count=0), 5)
    genders = {context[-1]: Counter(row) for context, row in model.table.items() if context[0] == "gender"}
    assert {noun: genders[noun].most_common(1)[0][0].title() for noun in pairs} == pairs


def test_em_reads_no_entity_labels(texts):
    model, text = baseline("em", {}), texts[0]
    assert model.resolve(text) == model.resolve(replace(text, labels=np.arange(len(text.labels))))


def test_the_tables_are_small():
    assert sum(path.stat().st_size for path in FITTED.iterdir()) < 5_000_000


def test_the_default_pipeline_imports_no_baseline():
    code = "import sys, relatum; relatum.load('fast')('Ana sat.'); print(*sys.modules)"
    modules = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert "relatum._coref" in modules
    assert "relatum._baselines" not in modules
