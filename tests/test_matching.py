"""The matcher of described predicates."""

from functools import cache

import numpy as np
import pytest

pytest.importorskip("torch", reason="needs the train extra")

import torch

import relatum
from recipes.matcher import TORCH, episode, fitted
from recipes.matcher_data import Statement, Wording
from relatum._core.chosen import ChosenPredicate
from relatum._core.document import Span
from relatum._facts.matchers import Matchers, described
from relatum._facts.matching.contexts import FEATURE_SIZES, ContextReader
from relatum._facts.matching.prototypes import Source, name_sentence, read_description, read_sentence
from relatum._facts.matching.scorer import Pairs, Prototypes, Scorer, shipped_scorer
from relatum._facts.matching.vectors import word_vector
from relatum._model.folder import read_model
from tests.scripted_facts import told


@cache
def analyser():
    return read_model("en").encoder.analyser(1)


def ends_of(text):
    """The first word and the last."""
    forms = text.split()
    reader = ContextReader(read_sentence(analyser(), forms, [Span(0, 1), Span(len(forms) - 1, len(forms))]))
    return reader, (reader.end(0), reader.end(1))


def contexts_of(text):
    reader, ends = ends_of(text)
    return reader.read([ends, ends[::-1]])


def matchers_of(*names):
    return [described(analyser(), ChosenPredicate(name)) for name in names]


def test_synonyms_are_near_and_an_unknown_word_is_near_only_to_itself():
    one, synonym, other = (word_vector(each, "VBD") for each in ("purchased", "bought", "sang"))
    assert one @ synonym > 0.6 > 0.3 > one @ other
    one, same, other = (word_vector(each, "NN") for each in ("ubiquitinase", "ubiquitination", "sumoylase"))
    assert one @ same == pytest.approx(1)
    assert abs(one @ other) < 0.3


def test_all_the_forms_of_a_verb_have_one_vector():
    np.testing.assert_array_equal(word_vector("lent", "VBD"), word_vector("lends", "VBZ"))
    assert word_vector("treats", "VBZ") @ word_vector("treats", "NNS") < 0.95


@pytest.mark.parametrize(
    ("name", "sentence"),
    [
        ("licensesTo", "S licenses to O."),
        ("acquired_by", "S was acquired by O."),
        ("is allergic to", "S is allergic to O."),
        ("sponsor_of", "S is the sponsor of O."),
        ("invest_in", "S will invest in O."),
        ("record label", "O is the record label of S."),
        ("has_publisher", "O is the publisher of S."),
    ],
)
def test_a_name_reads_as_a_sentence(name, sentence):
    assert name_sentence(name).replace("Marlow", "S").replace("Denton", "O") == sentence


@pytest.mark.parametrize(
    ("description", "source"),
    [
        ("The object is paid by the subject.", Source.SENTENCE),
        ("X pays Y", Source.SENTENCE),
        ("sends money to", Source.SENTENCE),
        ("payments between firms", Source.GLOSS),
        ("whoever pays the subject", Source.GLOSS),
        ("?", Source.GLOSS),
    ],
)
def test_any_description_can_be_matched(description, source):
    assert read_description(analyser(), description).source == source
    reader, ends = ends_of("Norvik paid Orbell")
    matchers = Matchers([described(analyser(), ChosenPredicate("_1", description))])
    ((_, matched),) = matchers.match(reader, [ends])
    assert np.isfinite(matched.by_description).all()


def test_reversing_a_pair_exchanges_its_ends():
    contexts = contexts_of("Ana , who left Leeds in May , founded the company Norvik")
    assert (contexts.features < FEATURE_SIZES).all()
    np.testing.assert_array_equal(contexts.kinds[0], contexts.kinds[1, ::-1])
    np.testing.assert_array_equal(contexts.built_in[0], contexts.built_in[1, ::-1])


def test_a_match_is_the_same_alone_in_a_batch_and_in_pytorch():
    sentences = [contexts_of(each) for each in ("Ana taught Bo", "Norvik gave a large loan to Orbell")]
    prototypes = [each.prototypes for each in matchers_of("teaches", "lends a lot of money to")]
    scorer = shipped_scorer()

    def log_odds(scorer, sentences, prototypes):
        pairs = Pairs.of(sentences)
        return scorer.match(pairs, scorer.queries(Prototypes.of(prototypes))).log_odds

    alone = [[log_odds(scorer, [one], [each])[0, :, 0] for each in prototypes] for one in sentences]
    in_torch = Scorer({name: torch.tensor(each) for name, each in scorer.weights.items()}, TORCH)
    for each in (scorer, in_torch):
        np.testing.assert_allclose(log_odds(each, sentences, prototypes), np.swapaxes(alone, 1, 2), atol=1e-3)


def test_fitting_learns_the_relation_and_its_direction():
    sentences = {"P57": "Tide was directed by Ana", "sued": "Norvik took legal action against Orbell"}
    stated = {name: [Statement(name, contexts_of(text))] * 4 for name, text in sentences.items()}
    worded = {
        name: [Wording(each.prototypes, each.prototypes)]
        for name, each in zip(sentences, matchers_of("directed by", "sued"), strict=True)
    }
    scorer = Scorer(fitted({"core": stated}, worded, steps=60))
    each = episode([stated], worded, np.random.default_rng(1))
    log_odds = scorer.match(each.pairs, scorer.queries(each.prototypes)).log_odds
    np.testing.assert_array_equal((log_odds > 0)[each.weights > 0], each.holds[each.weights > 0])


def test_a_description_finds_other_wordings_and_nothing_else():
    predicates = {
        "repairs": "The subject mends the object.",
        "murdered": "The subject ended the object's life.",
    }
    nlp = relatum.load(predicates=predicates, min_fact_confidence=0.3)
    document = nlp("Ida Marsh was killed by Tom Vance. Paul Aster lives in Leeds, and works with Lena Korr.")
    assert told(document) == ["Tom Vance | murdered | Ida Marsh"]
    assert document.text[slice(*document.facts[0].evidence[0].predicate)] == "killed"
