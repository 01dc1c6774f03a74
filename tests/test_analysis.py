from dataclasses import replace
from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from relatum import Span
from relatum._analysis.antecedents import CANDIDATES, HORIZON, NO_CANDIDATE, PairDescriber
from relatum._analysis.phrases import (
    MAX_WIDTH,
    Phrases,
    all_spans,
    phrase_edges,
    without_crossings,
    without_rivals,
)
from relatum._analysis.syntax import Parse, best_tree
from relatum._core.corpus import ROOT, consecutive_spans
from relatum._model.folder import read_model
from relatum._network.features import Overlap
from relatum._network.heads import Heads
from relatum._network.rows import distinct, widened
from relatum._network.subwords import MAX_SUBWORDS, Subwords
from relatum._network.windows import Windowing
from relatum._text.agreement import GenderLexicon
from relatum._text.lexemes import LexemeTable
from relatum._text.words import Words


@given(st.text(st.sampled_from("ab.,'’\"- \t\r\n\xa0\u2028\u200b\u0301\x1f\x85😀É")))
def test_words_cover_all_that_is_visible(text):
    words = Words.from_text(text)
    found = [text[start:end] for start, end in zip(words.starts, words.ends, strict=True)]
    assert "".join(found) == "".join(text.replace("\u200b", "").split())
    assert all(found)


def test_typography_and_wrapping_do_not_change_the_words():
    assert (
        Words.from_text("“She’s\r\nhere,”\xa0he  said.").forms
        == Words.from_text('"She\'s here," he said.').forms
    )


@pytest.mark.parametrize(
    ("gap", "breaks"), [("\n\n", True), ("\r\n \r\n", True), ("\r\n", False), ("\n", False)]
)
def test_only_a_blank_line_forces_a_sentence_break(gap, breaks):
    assert Words.from_text(f"Title{gap}Body").breaks.tolist() == [True, breaks]


def test_every_word_has_pieces_and_none_is_special():
    pieces = read_model("en").encoder.splitter().split(["\u200d", "[SEP]", "a.b" * 50])
    assert np.diff(pieces.offsets).tolist() == [1, 3, MAX_SUBWORDS]
    assert pieces.closing not in pieces.ids


def test_every_half_precision_value_is_widened_exactly():
    halves = np.arange(1 << 16, dtype=np.uint16).view(np.float16).reshape(256, 256).T
    np.testing.assert_array_equal(widened(halves), halves.astype(np.float32), strict=True)


@given(st.lists(st.integers(0, 30)))
def test_distinct_rows_are_those_of_numpy(rows):
    rows = np.array([rows, rows[::-1]], dtype=int)
    for ours, theirs in zip(distinct(rows), np.unique(rows, return_inverse=True), strict=True):
        np.testing.assert_array_equal(ours, theirs, strict=True)


def test_a_phrase_neither_starts_with_a_preposition_nor_ends_with_its_article():
    words = np.array(["In", "Ana", "'s", "old", "shop", ",", "the", "rest"])
    dependencies = np.array(["case", "nmod:poss", "case", "amod", "obl", "punct", "det", "root"])
    may_start, may_end = phrase_edges(np.array([4, 4, 1, 4, 7, 4, 7, ROOT]), dependencies)
    assert words[may_start].tolist() == ["Ana", "old", "shop", "the", "rest"]
    assert words[may_end].tolist() == ["Ana", "'s", "shop", ",", "rest"]


def test_only_a_users_scheme_has_all_its_spans_scored(nlp):
    reader, words = nlp._engine.analyser.reader, Words.from_text("We met in the spring.")
    renamed = replace(reader, labels=replace(reader.labels, schemes=("trained",)))
    # A bias that drowns the rest makes a mention of every word that is scored.
    heads = Heads({**reader.heads.weights, "span.bias": reader.heads.weights["span.bias"] + 1000})
    starts = [
        {span.start for span in replace(each, heads=heads).read(words, 0, 0.5).spans}
        for each in (reader, renamed)
    ]
    assert [words.forms.index("in") in each for each in starts] == [False, True]


def test_a_text_in_which_no_phrase_is_possible(nlp, monkeypatch):
    monkeypatch.setattr(
        "relatum._analysis.reader.phrase_edges", lambda governors, _: np.zeros((2, len(governors)), bool)
    )
    assert nlp("of the").entities == ()


def is_tree(governors):
    reached = list(range(len(governors)))
    for _ in governors:
        reached = [word if word == ROOT else governors[word] for word in reached]
    return set(reached) == {ROOT}


@pytest.mark.parametrize("seed", range(30))
def test_best_tree_matches_brute_force(seed):
    scores = np.random.default_rng(seed).normal(size=(5, 5)) - 2 * np.eye(5)

    def total(governors):
        return sum(
            scores[word, word if governor == ROOT else governor] for word, governor in enumerate(governors)
        )

    assert tuple(best_tree(scores)) == max(filter(is_tree, product(range(-1, 5), repeat=5)), key=total)


def test_spans_stay_inside_sentences():
    expected = [
        (start, end)
        for first, last in ((0, 3), (3, 80))
        for start in range(first, last)
        for end in range(start + 1, min(last, start + MAX_WIDTH) + 1)
    ]
    assert list(zip(*all_spans(np.array([0, 3, 80])), strict=True)) == expected


def test_spans_may_nest_but_not_cross():
    kept = without_crossings(np.array([0, 2, 1]), np.array([3, 5, 2]), np.array([0.9, 0.8, 0.4]))
    assert list(kept) == [Span(0, 3), Span(1, 2)]


@pytest.mark.parametrize(
    ("text", "tags", "link", "kept"),
    [
        ("a clinic in Pune", "DT NN IN NNP", "nmod", [Span(0, 4)]),
        ("a clinic and Pune", "DT NN CC NNP", "conj", [Span(0, 4), Span(0, 2)]),
    ],
)
def test_only_a_coordination_shares_its_head(text, tags, link, kept):
    dependencies = np.array(["det", "root", "dep", link])
    parse = Parse(np.arange(4) == 0, np.array(tags.split()), np.array([1, ROOT, 3, 1]), dependencies)
    assert list(without_rivals({Span(0, 2): 0.7, Span(0, 4): 0.8}, parse, lexemes_of(text.split()))) == kept
    doubtful = without_rivals({Span(0, 2): 0.2, Span(0, 4): 0.3}, parse, lexemes_of(text.split()))
    assert doubtful == {Span(0, 4): 0.5}


@pytest.mark.parametrize(("name", "link", "head"), [("Ruiz", "appos", 2), ("Monday", "nmod:unmarked", 1)])
def test_a_name_heads_the_description_before_it(name, link, head):
    tags, dependencies = np.array(["DT", "NN", "NNP"]), np.array(["det", "root", link])
    parse = Parse(np.arange(3) == 0, tags, np.array([1, ROOT, 1]), dependencies)
    assert Phrases.with_heads([Span(0, 3)], parse, lexemes_of(["the", "guest", name])).heads == [head]


@pytest.mark.parametrize(
    ("middle", "end", "sure"), [("left. Ana", 32, True), ("x\n\nx", 31, True), ("Sgt. Pike", 40, False)]
)
def test_a_window_ends_where_a_sentence_surely_does(middle, end, sure):
    words = Words.from_text("so " * 30 + middle + " so" * 60)
    count = len(words)
    pieces = Subwords(np.ones(count, int), np.zeros(count, int), np.arange(count + 1), 0, 0)
    firsts = [next(Windowing(40).cuts(words, pieces, start)) for start in (0, count - 40, count - 42)]
    assert [(cut.words.end, cut.complete) for cut in firsts] == [
        (end, sure),
        (count, True),
        (count - 14, False),
    ]


def lexemes_of(words):
    return LexemeTable(GenderLexicon(*[frozenset()] * 4)).look_up(words)


def describer(texts):
    """For a list of phrases, each a sentence that is headed by its first capitalised word, or its last."""
    words = " ".join(texts).split()
    starts, ends = np.array(consecutive_spans(len(text.split()) for text in texts)).T
    size = len(words)
    tags = np.array(["NNP" if word.istitle() and word != "A" else "NN" for word in words])
    parse = Parse(np.isin(np.arange(size), starts), tags, np.full(size, ROOT), np.full(size, "root"))
    heads = np.where(parse.proper[starts], starts, ends - 1)
    return PairDescriber(Phrases(starts, ends, heads), parse, lexemes_of(words))


@pytest.mark.parametrize(
    ("earlier", "later", "same_text", "overlap", "acronym"),
    [
        ("A red van", "the red van 's", 1, Overlap.SAME, 0),
        ("a red van", "the van", 0, Overlap.FEWER, 0),
        ("Ruiz", "Ana Ruiz", 0, Overlap.MORE, 0),
        ("Ana Ruiz", "Pablo Ruiz", 0, Overlap.SOME, 0),
        ("the Office of Rail Safety", "the O.R.S.", 0, Overlap.NONE, 1),
        ("the Office of Rail Safety", "OSR", 0, Overlap.NONE, 0),
    ],
)
def test_pair_features(earlier, later, same_text, overlap, acronym):
    features = describer([earlier, later]).features(np.array([1]), np.array([0]))
    assert (features.same_text[0], features.overlap[0], features.acronym[0]) == (same_text, overlap, acronym)


def test_candidates_are_the_nearest_the_matching_and_the_best_scored():
    texts = ["the harbour", *(f"thing{number}" for number in range(1, 999)), "this harbour"]
    keys = np.random.default_rng(0).normal(size=(1000, 1))
    keys[700] = 10
    candidates = describer(texts).candidates(np.ones((1000, 1)), keys, Span(0, 1000))
    assert {0, 700, *range(979, 999)} < set(candidates[999])
    assert len(set(candidates[999])) == CANDIDATES
    assert candidates[2].tolist() == [1, 0] + [NO_CANDIDATE] * (CANDIDATES - 2)


def test_only_a_like_name_or_the_same_term_is_found_beyond_the_horizon():
    early = ["the harbour", "Ana Ruiz", "Eva Pike", "the tidal harbour"]
    late = ["the harbour", "Ruiz", "Tom Pike", "the tidal harbour"]
    texts = [*early, *(f"thing{number}" for number in range(HORIZON)), *late]
    vectors = np.ones((len(texts), 1))
    candidates = describer(texts).candidates(vectors, vectors, Span(0, len(texts)))
    assert [set(row) & {0, 1, 2, 3} for row in candidates[-4:].tolist()] == [set(), {1}, set(), {3}]
