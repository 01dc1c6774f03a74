"""The encoder's training and export, on a tiny random BERT."""

import copy

import numpy as np
import pytest

torch = pytest.importorskip("torch", reason="needs the train extra")

from transformers import BertConfig, BertModel

from relatum import OptionError, Span
from relatum._analysis.analysis import Analyser
from relatum._analysis.reader import Reader
from relatum._core.corpus import ROOT, Syntax
from relatum._model.folder import read_model
from relatum._network.encoder import OnnxEncoder
from relatum._network.heads import Heads
from relatum._network.labels import Labels, directed
from relatum._network.subwords import WordPieces
from relatum._text.lexemes import LexemeTable
from relatum._text.words import Words
from relatum._training.encoder import Schedule, train_encoder
from relatum._training.examples import Coreference, Example, LabelledPair
from relatum._training.export import export_encoder, import_network
from relatum._training.network import Network
from relatum._training.pruning import keep_layers, keep_neurons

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
    return WordPieces(shipped.tokenizer)


@pytest.fixture
def window(pieces):
    return pieces.split(EXAMPLE.words).window(Span(0, 7))


@pytest.fixture
def network():
    torch.manual_seed(0)
    sizes = {"hidden_size": 32, "num_hidden_layers": 2, "num_attention_heads": 2, "intermediate_size": 64}
    return Network(
        BertModel(BertConfig(**sizes, initializer_range=0.2), add_pooling_layer=False), LABELS
    ).eval()


@pytest.fixture
def train(shipped, pieces, tmp_path):
    def train(network, steps, sample=lambda _: [EXAMPLE, PARTLY_LABELLED], checkpoint="a.pt", every=1000):
        schedule = Schedule(steps, encoder_rate=3e-3, head_rate=3e-3, warm_up_steps=5)
        train_encoder(
            network, sample, pieces, LexemeTable(shipped.genders), schedule, tmp_path / checkpoint, every
        )

    return train


def test_joined_windows_equal_plain_bert_on_each(network, pieces, window):
    joined = network([pieces.split(["Another", "text"]).window(Span(0, 2)), window])
    network.bert.set_attn_implementation("sdpa")
    alone = network.bert(torch.tensor(window.ids)[None]).last_hidden_state[0, window.first_pieces]
    torch.testing.assert_close(joined[2:], alone)


def test_attention_in_bfloat16_stays_close_to_full_precision(network, pieces, window):
    windows = [pieces.split(["Another", "text"]).window(Span(0, 2)), window]
    with torch.autocast("cpu", torch.bfloat16):
        rounded = network(windows)
    torch.testing.assert_close(rounded.float(), network(windows), atol=0.1, rtol=0)


def test_every_head_learns_what_inference_then_reads(network, train, shipped, pieces):
    train(network, steps=80)
    reader = Reader(
        pieces, OnnxEncoder(export_encoder(network), 1), Heads(network.head_arrays()), LABELS, 100
    )
    analysis = Analyser(reader, LexemeTable(shipped.genders)).analyse(
        Words.from_text("Ana founded Acme. She left."), "gum", 0.5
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
    batches = iter([[EXAMPLE]] * 3)
    with pytest.raises(StopIteration):
        train(interrupted, steps=4, sample=lambda _: next(batches), every=2)
    train(resumed, steps=4, sample=lambda _: [EXAMPLE])
    torch.testing.assert_close(resumed.state_dict(), network.state_dict(), rtol=0, atol=0)
    with pytest.raises(OptionError, match="other settings"):
        train(resumed, steps=5)


def cosines(one, other):
    return (one * other).sum(axis=1) / np.linalg.norm(one, axis=1) / np.linalg.norm(other, axis=1)


def test_the_export_agrees_with_pytorch(network, window):
    torch.nn.init.normal_(network.cases.weight)
    assert cosines(OnnxEncoder(export_encoder(network), 1)(window), network.encode(window)).min() > 0.995


def test_training_can_start_from_the_shipped_model(shipped, window):
    network = import_network(shipped.graph, shipped.heads, shipped.labels)
    expected = OnnxEncoder(shipped.graph, 1)(window)
    assert cosines(network.encode(window), expected).min() > 0.98
    assert cosines(OnnxEncoder(export_encoder(network), 1)(window), expected).min() > 0.99
    np.testing.assert_array_equal(network.head_arrays()["link.matrix"], shipped.heads["link.matrix"])


def test_dropping_neurons_that_never_vary_changes_nothing(network, window):
    with torch.no_grad():
        for layer in network.bert.encoder.layer:
            layer.intermediate.dense.weight[::2] = 0
            layer.intermediate.dense.bias[::2] = 1
    before = network.encode(window)
    keep_neurons(network, 32, [window])
    np.testing.assert_allclose(network.encode(window), before, atol=1e-4)


def test_a_student_nears_its_teacher_and_can_be_exported(network, shipped, pieces, window, tmp_path):
    teacher = copy.deepcopy(network).encode
    keep_layers(network, [1])
    keep_neurons(network, 48, [window])
    before = np.square(network.encode(window) - teacher(window)).mean()
    schedule = Schedule(
        30, encoder_rate=3e-3, warm_up_steps=3, masked_share=0, loss_weights={"imitation": 100}
    )
    lexemes = LexemeTable(shipped.genders)
    train_encoder(network, lambda _: [EXAMPLE], pieces, lexemes, schedule, tmp_path / "a.pt", teacher=teacher)
    student = import_network(export_encoder(network), network.head_arrays(), LABELS)
    assert len(student.bert.encoder.layer) == 1
    assert np.square(student.encode(window) - teacher(window)).mean() < before / 3
