"""Hugging Face encoders that compute what BERT does, read as a BERT, which is what can be exported."""

import json
from typing import Any, NamedTuple

import torch
from transformers import AutoConfig, AutoModel, AutoTokenizer, BertConfig, BertModel

from relatum._core.errors import ModelError
from relatum._network.subwords import SpecialSubwords, SubwordSplitter
from relatum._training.bert.encoder import BertEncoder

_ARCHITECTURES = ("bert", "distilbert", "electra", "roberta")
_POSITIONS = 512
_DISTILBERT_NAMES = {
    "transformer.": "encoder.",
    "attention.q_lin": "attention.self.query",
    "attention.k_lin": "attention.self.key",
    "attention.v_lin": "attention.self.value",
    "attention.out_lin": "attention.output.dense",
    "sa_layer_norm": "attention.output.LayerNorm",
    "ffn.lin1": "intermediate.dense",
    "ffn.lin2": "output.dense",
    "output_layer_norm": "output.LayerNorm",
}
_POSITION_TABLE, _SEGMENT_TABLE = (
    f"embeddings.{name}_embeddings.weight" for name in ("position", "token_type")
)


class Pretrained(NamedTuple):
    name: str
    encoder: BertEncoder
    splitter: SubwordSplitter


def read_pretrained(name: str, revision: str | None = None) -> Pretrained:
    """From a folder, or by name from huggingface.co. No code from there is run."""
    try:
        config = AutoConfig.from_pretrained(name, revision=revision, trust_remote_code=False)
        if obstacle := _obstacle(config):
            raise ModelError(f"the encoder {name} cannot be exported: {obstacle}")
        tokenizer = AutoTokenizer.from_pretrained(name, revision=revision, trust_remote_code=False)
        encoder = AutoModel.from_pretrained(
            name, dtype=torch.float32, revision=revision, trust_remote_code=False
        )
    except (OSError, ValueError) as error:
        raise ModelError(f"cannot load the encoder {name}: {' '.join(str(error).split())}") from error
    return Pretrained(name, BertEncoder(_as_bert(config, encoder.state_dict())), _splitter(name, tokenizer))


def _obstacle(config: Any) -> str | None:
    if config.model_type not in _ARCHITECTURES:
        return f"it is of the type {config.model_type}; choose one of {', '.join(_ARCHITECTURES)}"
    activation = config.activation if config.model_type == "distilbert" else config.hidden_act
    if activation != "gelu":
        return f"its activation is {activation}, not gelu"
    if getattr(config, "position_embedding_type", "absolute") != "absolute":
        return "its positions are relative"
    if getattr(config, "embedding_size", config.hidden_size) != config.hidden_size:
        return "its embeddings are not as wide as its layers"
    if config.max_position_embeddings < _POSITIONS + _first_position(config):
        return f"it reads fewer than {_POSITIONS} subwords at a time"
    return None


def _first_position(config: Any) -> int:
    return config.pad_token_id + 1 if config.model_type == "roberta" else 0


def _as_bert(config: Any, weights: dict[str, torch.Tensor]) -> BertModel:
    if config.model_type == "distilbert":
        for theirs, ours in _DISTILBERT_NAMES.items():
            weights = {name.replace(theirs, ours): weight for name, weight in weights.items()}
        weights[_SEGMENT_TABLE] = torch.zeros(1, config.hidden_size)
    weights[_POSITION_TABLE] = weights[_POSITION_TABLE][_first_position(config) :][:_POSITIONS]
    sizes = {
        "vocab_size": config.vocab_size,
        "hidden_size": config.hidden_size,
        "num_hidden_layers": config.num_hidden_layers,
        "num_attention_heads": config.num_attention_heads,
        "intermediate_size": len(weights["encoder.layer.0.intermediate.dense.bias"]),
        "max_position_embeddings": _POSITIONS,
        "type_vocab_size": len(weights[_SEGMENT_TABLE]),
        "layer_norm_eps": getattr(config, "layer_norm_eps", 1e-12),
    }
    bert = BertModel(BertConfig(**sizes), add_pooling_layer=False)
    bert.load_state_dict({name: weights[name] for name in bert.state_dict()})
    return bert


def _splitter(name: str, tokenizer: Any) -> SubwordSplitter:
    """For words that come one at a time."""
    definition = json.loads(tokenizer.backend_tokenizer.to_str()) if tokenizer.is_fast else {"model": {}}
    vocabulary = definition["model"].get("vocab")
    special = SpecialSubwords(
        tokenizer.cls_token, tokenizer.sep_token, tokenizer.unk_token, tokenizer.mask_token
    )
    # A folder without the tokenizer's files gives a vocabulary of the special tokens alone.
    if not (
        isinstance(vocabulary, dict) and {*special} <= vocabulary.keys() > {*tokenizer.all_special_tokens}
    ):
        raise ModelError(f"the encoder {name} has no WordPiece or BPE vocabulary with BERT's special tokens")
    if "add_prefix_space" in (definition["pre_tokenizer"] or {}):
        definition["pre_tokenizer"]["add_prefix_space"] = True
    return SubwordSplitter(json.dumps(definition | {"post_processor": None}), special)
