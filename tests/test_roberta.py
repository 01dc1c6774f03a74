"""The adapted RoBERTa, against Transformers' own."""

# ruff: noqa: E402 (the imports need the extra that the first lines check for)

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

torch = pytest.importorskip("torch", reason="needs the train extra")
transformers = pytest.importorskip("transformers", reason="needs the train extra")

from relatum import Span
from relatum._network.heads import Heads
from relatum._network.packing import Packed
from relatum._network.subwords import Window
from tests.tiny_roberta import SHAPE, adapted, save_roberta

WORDS = "Ana could not see Bo , but he saw Ana 's car .".split()


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return save_roberta(tmp_path_factory.mktemp("roberta"))


@pytest.fixture
def encoder(folder):
    return adapted(folder)[0]


@pytest.fixture(scope="module")
def subwords(folder):
    return adapted(folder)[1].split(WORDS)


def test_words_get_the_subwords_that_they_have_in_running_text(folder, subwords):
    expected = transformers.AutoTokenizer.from_pretrained(folder)(
        " Ana could not see Bo, but he saw Ana's car."
    )
    assert subwords.window(Span(0, len(WORDS))).ids.tolist() == expected.input_ids


def test_vectors_and_attention_are_those_of_the_base(folder, encoder, subwords):
    window = subwords.window(Span(2, len(WORDS)), context=2)
    reference = transformers.AutoModel.from_pretrained(folder, attn_implementation="eager")(
        torch.tensor(window.ids)[None], output_hidden_states=True, output_attentions=True
    )
    vectors, attention = encoder([window])
    at = window.first_subwords
    states = torch.cat(reference.hidden_states[1:], dim=2)[0, at[2:]]
    expected = encoder.readout_norm(encoder.readout(states))
    torch.testing.assert_close(vectors, expected, atol=1e-4, rtol=0)

    maps = torch.cat(reference.attentions, dim=1)[0]
    for word, distance in np.ndindex(len(WORDS) - 2, SHAPE.attention_reach):
        later, earlier = word + 2, word + 2 - distance
        both_ways = torch.stack([maps[:, at[later], at[earlier]], maps[:, at[earlier], at[later]]], dim=1)
        summary = (1000 * both_ways).log1p().flatten() @ encoder.attention_readout * (earlier >= 0)
        torch.testing.assert_close(attention[word, distance], summary, atol=1e-3, rtol=0)


def test_a_window_reads_the_same_alone_and_in_a_batch(encoder, subwords):
    windows = [
        subwords.window(*cut) for cut in [(Span(0, 2),), (Span(0, 13),), (Span(5, 8), 3), (Span(9, 10),)]
    ]
    for together, apart in zip(
        encoder(windows), zip(*(encoder([each]) for each in windows), strict=True), strict=True
    ):
        torch.testing.assert_close(together, torch.cat(apart), atol=1e-4, rtol=0)


def test_merging_the_adapters_changes_nothing(encoder, subwords):
    windows = [subwords.window(Span(0, len(WORDS)))]
    plain = encoder(windows).vectors
    for name, weight in encoder.named_parameters():
        if name.endswith(".up"):
            torch.nn.init.normal_(weight, std=0.1)
    before = encoder(windows).vectors
    assert not torch.allclose(before, plain, atol=0.01)
    encoder.merge(torch.float32)
    torch.testing.assert_close(encoder(windows).vectors, before, atol=1e-4, rtol=0)


@given(st.lists(st.integers(1, 30), min_size=1, max_size=12))
def test_packing_keeps_every_window_whole_in_rows_over_half_full(lengths):
    windows = [Window(np.arange(1, 1 + each), np.zeros(each), np.arange(each)) for each in lengths]
    packed = Packed.of(windows, reach=1)
    for number, window in enumerate(windows):
        rows, columns = np.nonzero(packed.windows == number)
        assert len(set(rows)) == 1
        assert packed.ids[rows, columns].tolist() == window.ids.tolist()
    assert packed.ids.ravel()[packed.words].tolist() == [each for window in windows for each in window.ids]
    assert (2 * np.count_nonzero(packed.ids, axis=1) <= packed.ids.shape[1]).sum() <= 1


def test_a_pair_has_its_words_attention_either_way_round_and_none_beyond_reach(nlp):
    attention = np.arange(1, 1 + 6 * 3 * 2, dtype=np.float16).reshape(6, 3, 2)
    heads = Heads(nlp._engine.analyser.reader.heads.weights)
    found = heads.pair_attention(attention, np.array([4, 2, 5]), np.array([2, 4, 2]))
    assert found.tolist() == [attention[4, 2].tolist(), attention[4, 2].tolist(), [0, 0]]
