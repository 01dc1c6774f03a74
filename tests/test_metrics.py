import csv
from itertools import combinations, permutations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from relatum import Span
from relatum._core.corpus import Triple
from relatum._evaluation.metrics.coreference import CoreferenceScorer, distinct_chains, match_heads
from relatum._evaluation.metrics.gap import GapScorer
from relatum._evaluation.metrics.relations import RelationScorer
from relatum._evaluation.metrics.report import Report
from relatum._evaluation.scoring import read_scorable, score_documents

chain_sets = st.dictionaries(st.integers(0, 9), st.integers(0, 3), min_size=1).map(
    lambda labels: [[m for m in labels if labels[m] == entity] for entity in sorted(set(labels.values()))]
)


def scores(key, response):
    scorer = CoreferenceScorer()
    scorer.add(key, response)
    return scorer.scores()


def test_reproduces_the_reference_scorer(data):
    folder = data / "coref/scorer-cases"
    rows = list(csv.DictReader((folder / "expected.tsv").read_text().splitlines(), delimiter="\t"))
    assert len(rows) == 91
    for row in rows:
        report = Report()
        score_documents(*(list(read_scorable(folder / row[side])) for side in ("key", "response")), report)
        score = report.to_dict()["coreference"][row["metric"]]
        assert sum(abs(value - float(row[name])) for name, value in score.items()) < 1e-4, row


def test_worked_example():
    result = scores(["abc", "defg"], ["ab", "cd", "fghi"])
    expected = {
        "muc": (2 / 5, 2 / 5),
        "bcub": ((4 / 3 + 1 / 3 + 1 / 4 + 4 / 4) / 7, (4 / 2 + 1 / 2 + 1 / 2 + 4 / 4) / 8),
        "ceafm": (4 / 7, 4 / 8),
        "ceafe": (1.3 / 2, 1.3 / 3),
        "blanc": ((2 / 9 + 8 / 12) / 2, (2 / 8 + 8 / 20) / 2),
        "lea": ((3 / 3 + 4 / 6) / 7, (2 + 0 + 4 / 6) / 8),
    }
    for name, values in expected.items():
        assert (result[name].recall, result[name].precision) == pytest.approx(values), name
    assert result["conll"].f1 == pytest.approx(sum(result[name].f1 for name in ("muc", "bcub", "ceafe")) / 3)


@given(chain_sets, chain_sets)
def test_ceaf_finds_the_best_alignment(key, response):
    padded = response + [[]] * (len(key) - len(response))
    best = max(
        sum(2 * len({*k} & {*r}) / (len(k) + len(r)) for k, r in zip(key, order, strict=False))
        for order in permutations(padded)
    )
    assert scores(key, response)["ceafe"].recall == pytest.approx(best / len(key))


@given(chain_sets, chain_sets)
def test_lea_counts_links(key, response):
    def links(chain):
        return set(combinations(sorted(chain), 2)) or {(chain[0], chain[0])}

    found = set().union(*map(links, response))
    recall = sum(len(chain) * len(links(chain) & found) / len(links(chain)) for chain in key) / sum(
        map(len, key)
    )
    assert scores(key, response)["lea"].recall == pytest.approx(recall)


def test_documents_are_pooled_not_averaged():
    scorer = CoreferenceScorer()
    scorer.add(["abcd"], ["abcd"])
    scorer.add(["ab"], [])
    assert scorer.scores()["muc"].recall == 3 / 4


def test_singletons_and_repeats_are_dropped():
    assert distinct_chains(["aab", "bc", "d"], singletons=True) == [["a", "b"], ["c"], ["d"]]
    assert distinct_chains(["aab", "bc", "d"], singletons=False) == [["a", "b"]]


def test_heads_match_one_to_one():
    key = {Span(0, 1): 0, Span(0, 5): 0, Span(7, 9): 8}
    response = {Span(0, 2): 0, Span(0, 4): 0, Span(0, 3): 0, Span(7, 10): 7}
    matched = match_heads(key, response)
    assert matched[Span(0, 4)] == Span(0, 5)
    assert sorted(matched.values()) == [Span(0, 1), Span(0, 5)]


def test_relations_need_the_right_direction_unless_symmetric():
    scorer = RelationScorer()
    key = ["ORG-AFF.founder", "PER-SOC.family", "PHYS.near", "PART-WHOLE.geographical"]
    response = [
        Triple(0, "ORG-AFF.employment", 1),
        Triple(1, "PER-SOC.personal", 0),
        Triple(1, "PHYS.near", 0),
        Triple(1, "PART-WHOLE.geographical", 0),
        Triple(2, "ORG-AFF.student", 1),
    ]
    scorer.add([Triple(0, label, 1) for label in key], response)
    result = scorer.scores()
    assert [result[kind].f1 for kind in ("PER-SOC", "PHYS", "PART-WHOLE")] == [1, 1, 0]
    assert (result["micro"].precision, result["micro"].recall) == (3 / 5, 3 / 4)
    assert result["macro"].f1 == pytest.approx((2 / 3 + 1 + 1 + 0) / 4)


def test_gap_is_split_by_gender():
    scorer = GapScorer()
    for pronoun, expected, predicted in [
        ("His", 1, 1),
        ("he", 0, 0),
        ("She", 1, 1),
        ("her", 1, 0),
        ("her", 0, 1),
    ]:
        scorer.add(pronoun, expected=bool(expected), predicted=bool(predicted))
    assert scorer.scores()["overall"].f1 == pytest.approx(2 / 3)
    assert scorer.bias() == 0.5
