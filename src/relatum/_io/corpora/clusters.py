"""The JSON Lines of neural coreference tools: `sentences` of words, and `clusters` of inclusive spans."""

import json
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from relatum._core.corpus import AnnotatedText, consecutive_spans
from relatum._core.document import Span
from relatum._core.errors import InputError
from relatum._io.lines import numbered_lines
from relatum._io.losses import warn_of


def read_clusters(path: Path) -> Iterator[AnnotatedText]:
    """Each line's document. `predicted_clusters` count only where there are no `clusters`."""
    losses: Counter[str] = Counter()
    for number, line in numbered_lines(path):
        if line.strip():
            try:
                yield _document(json.loads(line), f"{path.stem}:{number}", losses)
            except (RecursionError, ValueError) as error:
                raise InputError(f"{path}:{number}: {error}") from error
    warn_of(losses, path)


def _document(record: object, fallback_id: str, losses: Counter[str]) -> AnnotatedText:
    if not isinstance(record, dict):
        raise ValueError("expected an object with 'sentences' and 'clusters'")
    if "subtoken_map" in record:
        raise ValueError("the sentences are word pieces; use the file from before they were split")
    sentences = _list_of_lists(record.get("sentences"), "sentences")
    words = tuple(word for sentence in sentences for word in sentence)
    if not all(isinstance(word, str) and word.encode().strip() for word in words):
        raise ValueError("every word must be a string that is not blank")
    clusters, predicted = record.get("clusters"), record.get("predicted_clusters")
    losses["documents whose 'predicted_clusters' give way to their 'clusters'"] += bool(
        clusters and predicted
    )
    return AnnotatedText(
        id=str(record.get("doc_key", record.get("id", fallback_id))),
        words=words,
        sentences=consecutive_spans(filter(None, map(len, sentences))),
        chains=tuple(
            tuple(sorted({_span(mention, len(words)) for mention in cluster}))
            for cluster in _list_of_lists(clusters or predicted or [], "clusters")
            if cluster
        ),
    )


def _list_of_lists(value: object, key: str) -> list[list[Any]]:
    if not isinstance(value, list) or not all(isinstance(item, list) for item in value):
        raise ValueError(f"{key!r} must be a list of lists")
    return value


def _span(mention: object, length: int) -> Span:
    match mention:
        case [int(first), int(last)] if 0 <= first <= last < length:
            return Span(first, last + 1)
    raise ValueError(f"a mention must be [first, last] among {length} words, not {str(mention)[:40]}")
