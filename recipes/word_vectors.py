"""Distil the table of word vectors from a sentence encoder: `python -m recipes.word_vectors DATA`."""

import re
import sys
from collections import Counter
from collections.abc import Collection, Sequence
from itertools import groupby
from pathlib import Path

import numpy as np
import torch
from safetensors.numpy import save_file
from transformers import AutoModel, AutoTokenizer

from recipes.unlabelled_texts import TEXTS
from relatum._core.arrays import Floats, Ints
from relatum._facts.matching.vectors import TABLE, WIDTH

_ENCODER = "sentence-transformers/all-mpnet-base-v2"
_CORPORA = ("wikinews", "wikipedia", "core", "non-fiction")
_LEAST_COUNT = 8
_BATCH = 256
_COMMON = 15_000
"""The words that choose the components. The rest are mostly names."""
_WHITENING = 0.5


def vocabulary(data: Path, subwords: Collection[str]) -> list[str]:
    """The encoder's whole words, and the corpora's other frequent words in lower case. Commonest first."""
    texts = (text for name in _CORPORA for text in TEXTS[name](data))
    counts = Counter(word for text in texts for word in re.findall(r"\b[a-z]+\b", text))
    whole = {word for word in subwords if word.isascii() and word.isalpha()}
    frequent = {word for word, count in counts.items() if count >= _LEAST_COUNT}
    return sorted(whole | frequent | {"'s"}, key=lambda word: (-counts[word], word))


@torch.inference_mode()
def embeddings(words: Sequence[str]) -> Floats:
    """Of each word as a sentence of its own."""
    model, pieces = AutoModel.from_pretrained(_ENCODER), AutoTokenizer.from_pretrained(_ENCODER)(list(words))
    ids = pieces["input_ids"]
    vectors = np.empty((len(words), model.config.hidden_size), dtype=np.float32)
    by_length = sorted(range(len(words)), key=lambda row: len(ids[row]))
    for _, group in groupby(by_length, key=lambda row: len(ids[row])):
        rows = list(group)
        for start in range(0, len(rows), _BATCH):
            batch = rows[start : start + _BATCH]
            vectors[batch] = model(torch.tensor([ids[row] for row in batch]))[0].mean(dim=1).numpy()
    return vectors


def reduced(vectors: Floats) -> Ints:
    """The main principal components, partly whitened, in 8 bits. Only a word's direction is kept."""
    centred = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
    centred -= centred.mean(axis=0)
    variances, axes = np.linalg.eigh(np.cov(centred[:_COMMON].T))
    kept = slice(-1, -WIDTH - 1, -1)
    projected = centred @ axes[:, kept] / variances[kept] ** (_WHITENING / 2)
    return np.asarray(np.round(127 * projected / abs(projected).max(axis=1, keepdims=True)), dtype=np.int8)


def write_table(words: Sequence[str], vectors: Ints) -> None:
    save_file({"words": np.frombuffer(" ".join(words).encode(), np.uint8), "vectors": vectors}, TABLE)


if __name__ == "__main__":
    listed = vocabulary(Path(sys.argv[1]), AutoTokenizer.from_pretrained(_ENCODER).vocab)
    write_table(listed, reduced(embeddings(listed)))
