"""Encoding each window once, for work that reads the same texts several times."""

from collections.abc import Sequence
from dataclasses import replace

from relatum._analysis.analysis import Analyser
from relatum._network.encoder import Encoding
from relatum._network.subwords import Window


def remembering(analyser: Analyser) -> Analyser:
    seen: dict[tuple[object, ...], Encoding] = {}

    def encode(windows: Sequence[Window]) -> list[Encoding]:
        keys = [(*(array.tobytes() for array in window[:3]), window.context) for window in windows]
        if new := {key: window for key, window in zip(keys, windows, strict=True) if key not in seen}:
            seen.update(zip(new, analyser.reader.encoder(list(new.values())), strict=True))
        return [seen[key] for key in keys]

    return replace(analyser, reader=replace(analyser.reader, encoder=encode))
