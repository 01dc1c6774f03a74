"""A tiny network with heads for facts, and an example that has every kind of label for them."""

import torch
from transformers import BertConfig, BertModel

from relatum._core.corpus import ROOT, Syntax
from relatum._core.document import Span
from relatum._model.folder import read_model
from relatum._network.labels import Directed, Labels, Role
from relatum._network.windows import Windowing
from relatum._text.words import Words
from relatum._training.bert.encoder import BertEncoder
from relatum._training.examples import Claim, Coreference, Example, FactPair, Frame
from relatum._training.network import Network

PREDICATES = ("founded", "works_for", "spouse_of")
LABELS = Labels(
    ("gum",),
    (".", "NNP", "PRP", "VBD"),
    ("nsubj", "obj", "punct", "root"),
    ("person", "organization"),
    ("ART",),
    predicates=PREDICATES,
)
ANA, ACME, SHE, BO = Span(0, 1), Span(2, 3), Span(4, 5), Span(6, 7)
QUIT = Claim(frozenset([Directed("works_for", reversed=True)]), frozenset(["former"]), trigger=1)
MARRIED = Claim(frozenset([Directed("spouse_of", reversed=True)]), frozenset(["asserted"]), trigger=5)
EXAMPLE = Example(
    words=("Ana", "quit", "Acme", ".", "She", "married", "Bo", "."),
    sentences=(Span(0, 4), Span(4, 8)),
    syntax=Syntax(
        ("NNP", "VBD", "NNP", ".", "PRP", "VBD", "NNP", "."),
        (1, ROOT, 1, 1, 5, ROOT, 5, 5),
        ("nsubj", "root", "obj", "punct") * 2,
    ),
    coreference=(Coreference("gum", ((ANA, SHE), (ACME,), (BO,))),),
    types={ANA: "person", SHE: "person", BO: "person", ACME: "organization"},
    fact_pairs=(
        FactPair(ACME, ANA, (QUIT,), frozenset(PREDICATES)),
        FactPair(SHE, BO, (MARRIED,), frozenset(PREDICATES)),
        FactPair(ACME, BO, (), frozenset(PREDICATES)),
    ),
    frames=(
        Frame(1, True, ((ANA, Role.SUBJECT), (ACME, Role.OBJECT)), frozenset(Role), frozenset(["asserted"])),
        Frame(5, True, ((SHE, Role.SUBJECT), (BO, Role.OBJECT)), frozenset(Role), frozenset(["possible"])),
    ),
    events_labelled=True,
)
OTHER_TEXTS = [
    Example(words=words, sentences=(Span(0, len(words)),), sentences_labelled=False)
    for words in [("walked", "out", "of"), ("had", "for", "lunch")]
]


def tiny_network(seed=0):
    torch.manual_seed(seed)
    shipped = read_model("en").encoder
    sizes = {"hidden_size": 32, "num_hidden_layers": 1, "num_attention_heads": 2, "intermediate_size": 64}
    bert = BertModel(BertConfig(**sizes, initializer_range=0.2), add_pooling_layer=False)
    return Network(BertEncoder(bert), shipped.splitter(), shipped.genders, LABELS, Windowing(100)).eval()


def analysed(network, example=EXAMPLE):
    return network.analyser().analyse(Words.from_sentences(example.words, example.sentences), "gum", 0.5)
