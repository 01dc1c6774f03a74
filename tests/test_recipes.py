import json
from collections import Counter

import numpy as np
import pytest

from recipes import coreference_corpora, relation_corpora
from recipes.invented_names import NameInventor
from recipes.written_passages import fill, templates
from relatum import Span
from relatum._analysis.labels import Directed
from tests.conftest import ROOT


@pytest.fixture
def inventor():
    return NameInventor({"M": Counter(Anton=9), "F": Counter(Berta=9)}, np.random.default_rng(0))


def test_a_template_becomes_an_example(inventor):
    example = fill("[p1 {woman1.first}] sang. // [p2 [p1 Her] son] wept. => PER-SOC.family p2 p1", inventor)
    assert example.words == ("Berta", "sang", ".", "Her", "son", "wept", ".")
    assert (example.sentences, example.names) == ((Span(0, 3), Span(3, 7)), (Span(0, 1),))
    assert example.coreference[0].chains == ((Span(0, 1), Span(3, 4)), (Span(3, 5),))
    assert example.pairs == ((Span(3, 4), Span(3, 5), {Directed("PER-SOC.family", reversed=False)}),)


def test_every_template_fills_and_none_repeats_an_everyday_case(inventor):
    cases = [
        json.loads(line)["text"] for line in (ROOT / "tests/cases/everyday.jsonl").read_bytes().splitlines()
    ]
    for template in templates():
        words = fill(template, inventor).words
        assert not set("[]{}") & set("".join(words)), template
        for start in range(len(words) - 5):
            assert not any(" ".join(words[start : start + 6]) in case for case in cases), template


def test_only_permitted_gum_documents_are_used(data):
    source = coreference_corpora.gum(data)
    assert sum(len(example.words) for example in (*source.examples, *source.held_out)) == 83_056 + 27_988
    assert not {example.words for example in source.examples} & {example.words for example in source.held_out}


def test_scored_sentences_stay_out_of_training(data):
    scored = relation_corpora.scored_sentences(data)
    for read in (relation_corpora.fewrel, relation_corpora.knowledgenet):
        source = read(data)
        assert not scored & {
            relation_corpora.fingerprint(e.words) for e in (*source.examples, *source.held_out)
        }
