"""`relatum train --fine-tune`, on tiny random encoders."""

# ruff: noqa: E402 (the imports need the extra that the first lines check for)

import json
from functools import partial

import numpy as np
import pytest

torch = pytest.importorskip("torch", reason="needs the train extra")
transformers = pytest.importorskip("transformers", reason="needs the train extra")

import relatum
from relatum import ModelError, Span
from relatum._core.corpus import ROOT, Syntax
from relatum._model.folder import CARD, read_model
from relatum._training import loop
from relatum._training.adapt import fine_tune
from relatum._training.bert.pretrained import read_pretrained
from relatum._training.examples import Coreference, Example, LabelledPair
from relatum._training.passages import passages
from tests.helpers import named_relations
from tests.tiny_corpus import TINY_MODEL, contents, write_results

VOCABULARY = json.loads((TINY_MODEL / "tokenizer.json").read_bytes())["model"]["vocab"]
SIZES = {"hidden_size": 32, "num_hidden_layers": 1, "num_attention_heads": 2}


def save_encoder(folder, architecture="bert", **settings):
    torch.manual_seed(0)
    tokenizer = transformers.BertTokenizer(vocab=VOCABULARY)
    if architecture == "roberta":
        pieces = ["<s>", "<pad>", "</s>", "<unk>", "<mask>", "Ġ", *"Miraswok", "ĠM", "ĠMi"]
        vocabulary = {piece: index for index, piece in enumerate(pieces)}
        tokenizer = transformers.RobertaTokenizer(vocab=vocabulary, merges=[("Ġ", "M"), ("ĠM", "i")])
        settings["max_position_embeddings"] = 514
    settings["hidden_dim" if architecture == "distilbert" else "intermediate_size"] = 48
    config = transformers.AutoConfig.for_model(
        architecture, vocab_size=len(VOCABULARY), initializer_range=0.2, **SIZES, **settings
    )
    transformers.AutoModel.from_config(config).save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return str(folder)


@pytest.fixture
def train(run, tmp_path):
    corpus, bert = write_results(tmp_path / "corpus.jsonl", 10, relations={}), save_encoder(tmp_path / "bert")

    def train(name, *arguments):
        options = ["--model", TINY_MODEL, "--fine-tune", "--encoder", bert]
        return run("train", corpus, "-o", tmp_path / name, *options, *arguments)

    return train


def test_a_new_encoder_learns_the_corpus_and_what_the_starting_model_knew(train, tmp_path, monkeypatch):
    monkeypatch.setattr(fine_tune, "_STEP_WORDS", 50)
    monkeypatch.setattr(fine_tune, "_RATE_TIMES_WIDTH", 1.0)
    monkeypatch.setattr(fine_tune, "Schedule", partial(loop.Schedule, head_rate=4e-3))
    status, _, errors = train("model", "--epochs", 50)
    assert status == 0
    assert "too few for a new encoder" in errors
    document = relatum.load(tmp_path / "model")("Mira works at Norvane. She lives in Graz.")
    assert [entity.type for entity in document.entities] == ["human", "firm", "town"]
    assert document.resolved_text() == "Mira works at Norvane. Mira lives in Graz."
    assert ("Mira", "ORG-AFF", "Norvane") in named_relations(document)
    assert str(tmp_path / "bert") in (tmp_path / "model" / CARD).read_text(encoding="utf-8")


def test_an_interrupted_run_resumes_to_the_same_model(train, tmp_path, monkeypatch):
    def interrupt_at_the_third(schedule, step):
        if step == 2:
            raise KeyboardInterrupt
        return rate_factor(schedule, step)

    rate_factor = loop.Schedule.rate_factor
    monkeypatch.setattr(fine_tune, "_CHECKPOINT_EVERY", 2)
    assert train("whole", "--epochs", 25)[0] == 0
    with monkeypatch.context() as patch:
        patch.setattr(loop.Schedule, "rate_factor", interrupt_at_the_third)
        assert train("resumed", "--epochs", 25)[0] != 0
    assert not (tmp_path / "resumed").exists()
    assert "other settings or data" in train("resumed", "--epochs", 25, "--seed", 1)[2]
    assert "after step 2" in train("resumed", "--epochs", 25)[2]
    assert contents(tmp_path / "resumed") == contents(tmp_path / "whole")
    assert not list(tmp_path.glob("*.checkpoint"))


def test_the_shipped_encoder_can_be_tuned(run, tmp_path):
    corpus = write_results(tmp_path / "corpus.jsonl", 4, relations={})
    assert run("train", corpus, "-o", tmp_path / "model", "--fine-tune", "--epochs", 1)[0] == 0
    assert read_model(tmp_path / "model").encoder.network != read_model("en").encoder.network
    document = relatum.load(tmp_path / "model")("Vera Lund works for Harwick Paper.")
    assert named_relations(document) == {("Vera Lund", "ORG-AFF", "Harwick Paper")}


@pytest.mark.parametrize(
    ("architecture", "settings"),
    [("bert", {}), ("distilbert", {}), ("electra", {"embedding_size": 32}), ("roberta", {})],
)
def test_an_encoder_read_as_a_bert_computes_the_same(tmp_path, architecture, settings):
    folder = save_encoder(tmp_path, architecture, **settings)
    ids = transformers.AutoTokenizer.from_pretrained(folder)(" Mira works", return_tensors="pt").input_ids
    _, encoder, pieces = read_pretrained(folder)
    np.testing.assert_array_equal(pieces.split(["Mira", "works"]).window(Span(0, 2)).ids, ids[0])
    expected = transformers.AutoModel.from_pretrained(folder)(ids).last_hidden_state
    encoder.bert.set_attn_implementation("sdpa")
    torch.testing.assert_close(
        encoder.bert.eval()(ids).last_hidden_state, expected, atol=0.05, rtol=0
    )  # 8-bit embeddings


@pytest.mark.parametrize(
    ("architecture", "settings", "message"),
    [
        ("albert", {}, "it is of the type albert"),
        ("bert", {"hidden_act": "relu"}, "relu, not gelu"),
        ("bert", {"max_position_embeddings": 128}, "fewer than 512"),
        ("electra", {"embedding_size": 16}, "not as wide"),
    ],
)
def test_an_encoder_that_cannot_be_exported_is_refused(tmp_path, architecture, settings, message):
    with pytest.raises(ModelError, match=message):
        read_pretrained(save_encoder(tmp_path, architecture, **settings))


@pytest.mark.parametrize("pattern", ["token*", "model*", "config*"])
def test_an_incomplete_encoder_is_refused(tmp_path, pattern):
    folder = save_encoder(tmp_path)
    for path in tmp_path.glob(pattern):
        path.unlink()
    with pytest.raises(ModelError, match="the encoder"):
        read_pretrained(folder)


def test_a_passage_keeps_its_own_labels():
    first, second, third = Span(0, 1), Span(2, 3), Span(3, 4)
    example = Example(
        words=tuple("abcd"),
        sentences=(Span(0, 2), Span(2, 4)),
        syntax=Syntax(tuple("ABCD"), (1, ROOT, 3, ROOT), tuple("wxyz")),
        coreference=(Coreference("trained", ((first, second), (Span(1, 2),), (third,))),),
        types={first: "one", third: "other"},
        names=(first,),
        pairs=(LabelledPair(second, third, frozenset()),),
    )
    assert list(passages(example, 4)) == [example]
    assert list(passages(example, 3))[1] == Example(
        words=("c", "d"),
        sentences=(Span(0, 2),),
        syntax=Syntax(("C", "D"), (1, ROOT), ("y", "z")),
        coreference=(Coreference("trained", ((first,), (Span(1, 2),))),),
        types={Span(1, 2): "other"},
        names=(),
        pairs=(LabelledPair(first, Span(1, 2), frozenset()),),
    )
