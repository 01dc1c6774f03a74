"""A random RoBERTa of two layers, saved as the hub's are."""

import torch
import transformers

from relatum._network.adapters import BASE_WEIGHTS, AdapterShape, BaseEncoder, file_checksum
from relatum._network.roberta import AdaptedRoberta, roberta_splitter

SHAPE = AdapterShape(
    rank=4, width=32, vector_layers=[1, 2], attention_layers=[1, 2], attention_reach=5, attention_channels=3
)


def save_roberta(folder, texts=(" Ana saw Bo, Bo's car.",), spread=0.2):
    """Its vocabulary is learnt from `texts`. With a low `spread` of weights, the layers blur words less."""
    torch.manual_seed(0)
    tokenizer = transformers.RobertaTokenizer().train_new_from_iterator(texts, 3000, show_progress=False)
    tokenizer.save_pretrained(folder)
    config = transformers.RobertaConfig(
        vocab_size=len(tokenizer),
        hidden_size=32,
        num_hidden_layers=2,
        num_attention_heads=2,
        intermediate_size=48,
        pad_token_id=1,
        max_position_embeddings=514,
        initializer_range=spread,
    )
    transformers.RobertaForMaskedLM(config).save_pretrained(folder)
    return folder


def adapted(folder):
    """The encoder, with adapters that change nothing yet, and its splitter."""
    weights = folder / BASE_WEIGHTS
    base = BaseEncoder("tests/tiny", "0" * 40, file_checksum(weights), 2, 1e-12)
    splitter = roberta_splitter((folder / "tokenizer.json").read_text(encoding="utf-8"))
    return AdaptedRoberta(base, weights, SHAPE).eval(), splitter
