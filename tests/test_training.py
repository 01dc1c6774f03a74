"""The encoder's training and export, on a tiny random BERT."""

import copy
import sys

import numpy as np
import pytest

torch = pytest.importorskip("torch", reason="needs the train extra")

from transformers import BertConfig, BertModel

from relatum import OptionError, Span
from relatum._core.corpus import ROOT, Syntax
from relatum._model.folder import read_model
from relatum._network.labels import Labels, directed
from relatum._network.windows import Windowing
from relatum._text.words import Words
from relatum._training.bert.encoder import BertEncoder, _attend_within_windows, _Rows
from relatum._training.bert.pruning import _survivors, keep_layers, narrow
from relatum._training.examples import Coreference, Example, LabelledPair
from relatum._training.loop import Checkpoint, Schedule, train_network
from relatum._training.network import Network

ANA, ACME, SHE = Span(0, 1), Span(2, 3), Span(4, 5)
FOUNDER = directed("ORG-AFF.founder", reversed=False)
EXAMPLE = Example(
    words=("Ana", "founded", "Acme", ".", "She", "left", "."),
    sentences=(Span(0, 4), Span(4, 7)),
    syntax=Syntax(
        ("NNP", "VBD", "NNP", ".", "PRP", "VBD", "."),
        (1, ROOT, 1, 1, 5, ROOT, 5),
        ("nsubj", "root", "obj", "punct", "nsubj", "root", "punct"),
    ),
    coreference=(Coreference("gum", ((ANA, SHE), (ACME,))),),
    types={ANA: "person", SHE: "person", ACME: "organization"},
    names=(ANA, ACME),
    pairs=(LabelledPair(ACME, ANA, frozenset([FOUNDER._replace(reversed=True)])),),
)
PARTLY_LABELLED = Example(
    words=EXAMPLE.words,
    sentences=EXAMPLE.sentences,
    coreference=(Coreference("gum", ((ANA, SHE),), exhaustive=False),),
)
LABELS = Labels(
    ("gum",),
    (".", "NNP", "PRP", "VBD"),
    ("nsubj", "obj", "punct", "root"),
    ("person", "organization"),
    (FOUNDER.label,),
)


@pytest.fixture(scope="module")
def shipped():
    return read_model("en").encoder


@pytest.fixture(scope="module")
def pieces(shipped):
    return shipped.splitter()


@pytest.fixture
def window(pieces):
    return pieces.split(EXAMPLE.words).window(Span(0, 7))


@pytest.fixture
def network(shipped, pieces):
    torch.manual_seed(0)
    sizes = {"hidden_size": 32, "num_hidden_layers": 2, "num_attention_heads": 2, "intermediate_size": 64}
    bert = BertModel(BertConfig(**sizes, initializer_range=0.2), add_pooling_layer=False)
    return Network(BertEncoder(bert), pieces, shipped.genders, LABELS, Windowing(100)).eval()


@pytest.fixture
def train(tmp_path):
    def train(
        network, steps, sample=lambda _: [EXAMPLE, PARTLY_LABELLED], checkpoint="a.pt", every=1000, **more
    ):
        schedule = Schedule(steps, encoder_rate=3e-3, head_rate=3e-3, warm_up_steps=5)
        train_network(network, sample, schedule, Checkpoint(tmp_path / checkpoint, every=every), **more)

    return train


def vectors(network, window):
    with torch.no_grad():
        return network.encoder([window]).vectors.numpy()


def stored_vectors(parts, window):
    return parts.analyser(1).reader.encoder([window])[0].vectors


def test_joined_windows_equal_plain_bert_on_each(network, pieces, window):
    joined = network.encoder([pieces.split(["Another", "text"]).window(Span(0, 2)), window]).vectors
    network.encoder.bert.set_attn_implementation("sdpa")
    alone = network.encoder.bert(torch.tensor(window.ids)[None]).last_hidden_state[0, window.first_subwords]
    torch.testing.assert_close(joined[2:], alone)


def test_attention_in_bfloat16_stays_close_to_full_precision(network, pieces, window):
    windows = [pieces.split(["Another", "text"]).window(Span(0, 2)), window]
    with torch.autocast("cpu", torch.bfloat16):
        rounded = network.encoder(windows).vectors
    torch.testing.assert_close(rounded.float(), network.encoder(windows).vectors, atol=0.1, rtol=0)


def test_every_head_learns_what_inference_then_reads(network, train):
    train(network, steps=80)
    analysis = (
        network.stored().analyser(1).analyse(Words.from_text("Ana founded Acme. She left."), "gum", 0.5)
    )
    parse, links = analysis.parse, analysis.links
    assert parse.sentence_bounds.tolist() == [0, 4, 7]
    assert Syntax(tuple(parse.tags), tuple(parse.governors), tuple(parse.dependencies)) == EXAMPLE.syntax
    assert analysis.mentions.phrases.spans() == [ANA, ACME, SHE]
    assert analysis.mentions.types.argmax(axis=1).tolist() == [0, 1, 0]
    best = links.log_probabilities.argmax()
    assert (links.later[best], links.earlier[best]) == (2, 0)
    scores = analysis.relation_evidence(np.array([0]), np.array([1]))
    assert LABELS.relation_classes[scores.argmax()] == FOUNDER


def test_an_interrupted_run_resumes_to_the_same_weights(network, train):
    interrupted, resumed = copy.deepcopy(network), copy.deepcopy(network)
    train(network, steps=4, sample=lambda _: [EXAMPLE], checkpoint="whole.pt")
    batches = [[EXAMPLE]] * 3
    with pytest.raises(IndexError, match="empty list"):
        train(interrupted, steps=4, sample=lambda _: batches.pop(), every=2)
    train(resumed, steps=4, sample=lambda _: [EXAMPLE], loaders=int(sys.platform == "linux"))
    torch.testing.assert_close(resumed.state_dict(), network.state_dict(), rtol=0, atol=0)
    with pytest.raises(OptionError, match="other settings"):
        train(resumed, steps=5)


def cosines(one, other):
    return (one * other).sum(axis=1) / np.linalg.norm(one, axis=1) / np.linalg.norm(other, axis=1)


def test_the_export_agrees_with_pytorch(network, window):
    torch.nn.init.normal_(network.encoder.cases.weight)
    assert cosines(stored_vectors(network.stored(), window), vectors(network, window)).min() > 0.995


def test_training_can_start_from_the_shipped_model(shipped, window):
    network = Network.of(shipped)
    expected = stored_vectors(shipped, window)
    assert cosines(vectors(network, window), expected).min() > 0.98
    assert cosines(stored_vectors(network.stored(), window), expected).min() > 0.99
    np.testing.assert_array_equal(network.head_arrays()["link.matrix"], shipped.heads["link.matrix"])


def test_dropping_neurons_that_never_vary_changes_nothing(network, window):
    with torch.no_grad():
        for layer in network.encoder.bert.encoder.layer:
            layer.intermediate.dense.weight.normal_(std=0.5)
            layer.intermediate.dense.weight[::2] = 0
            layer.intermediate.dense.bias[::2] = 1
            layer.output.dense.weight[:, ::2] = 0.01
    before = vectors(network, window)
    random, vocabulary = np.random.default_rng(0), network.encoder.bert.config.vocab_size
    sample = [window._replace(ids=random.integers(vocabulary, size=len(window.ids))) for _ in range(50)]
    narrow(network.encoder, 2, 32, sample)
    np.testing.assert_allclose(vectors(network, window), before, atol=1e-4)


@pytest.mark.parametrize("size", [1, 16])
def test_pruning_drops_the_inputs_whose_loss_a_new_regression_would_feel_least(size):
    random = np.random.default_rng(0)
    inputs = random.normal(size=(200, 6 * size)) @ random.normal(size=(6 * size, 6 * size))
    outputs, groups = random.normal(size=(200, 3)), np.arange(6 * size).reshape(6, size)

    def without(group):
        return np.delete(groups, group, axis=0).ravel()

    errors = [np.linalg.lstsq(inputs[:, without(group)], outputs)[1].sum() for group in range(6)]
    kept = _survivors(torch.tensor(inputs.T @ inputs), torch.tensor(inputs.T @ outputs), 5, size)
    np.testing.assert_array_equal(kept, without(np.argmin(errors)))


def test_a_pruned_encoder_can_be_exported(network, window):
    keep_layers(network.encoder, [1])
    narrow(network.encoder, 1, 48, [window])
    pruned = Network.of(network.stored())
    (layer,) = pruned.encoder.bert.encoder.layer
    assert (layer.attention.self.key.out_features, layer.output.dense.in_features) == (16, 48)
    assert cosines(stored_vectors(pruned.stored(), window), vectors(network, window)).min() > 0.99
    np.testing.assert_allclose(vectors(pruned, window), vectors(network, window), atol=0.2)


def test_attention_over_packed_rows_equals_that_over_each_window(pieces):
    windows = [pieces.split(["a"] * count).window(Span(0, count)) for count in (3, 9, 1, 4, 2)]
    lengths = [len(window.ids) for window in windows]
    parts = torch.randn(3, 1, 2, sum(lengths), 8)
    packed, apart = (
        _attend_within_windows(None, *parts, None, window_lengths=lengths, rows=rows)[0]
        for rows in (_Rows.of(windows, torch.device("cpu")), None)
    )
    torch.testing.assert_close(packed, apart)
