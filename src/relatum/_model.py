"""The model folder. `docs/architecture.md` describes its files."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any, Self

import numpy as np
import safetensors.numpy

from relatum._analysis.agreement import GenderLexicon
from relatum._analysis.analysis import Analyser
from relatum._analysis.encoder import OnnxEncoder
from relatum._analysis.heads import Heads
from relatum._analysis.labels import Labels
from relatum._analysis.lexemes import LexemeTable
from relatum._analysis.pieces import WordPieces
from relatum._analysis.reader import Reader
from relatum._arrays import Floats
from relatum._coref.fhmm.mention_model import FhmmWeights
from relatum._coref.fhmm.word_tables import WordCounts
from relatum._coref.hybrid import HybridModel, Thresholds
from relatum._coref.resolvers import PronounModels
from relatum._errors import ModelError
from relatum._files import replacing_folder
from relatum._options import require_choice
from relatum._relations.extractor import RelationModel
from relatum._relations.storage import from_format_1, from_stored, to_stored

FORMAT = 3
SHIPPED = Path(__file__).parent / "models"
MANIFEST = "manifest.json"
CARD = "MODEL_CARD.md"


@dataclass(frozen=True)
class EncoderParts:
    """The encoder with all that was trained together with it."""

    graph: bytes
    heads: Mapping[str, Floats]
    tokenizer: str
    genders: GenderLexicon
    labels: Labels
    window_pieces: int

    def analyser(self, threads: int) -> Analyser:
        try:
            encoder, pieces = OnnxEncoder(self.graph, threads), WordPieces(self.tokenizer)
        except Exception as error:  # neither library has a narrower base class
            raise ModelError(
                f"the model's encoder cannot be started: {' '.join(str(error).split())}"
            ) from error
        reader = Reader(pieces, encoder, self._stored_heads(), self.labels, self.window_pieces)
        return Analyser(reader, LexemeTable(self.genders))

    def on(self, running: Analyser) -> Analyser:
        """With these heads and labels, on an encoder that is already running."""
        reader = replace(running.reader, heads=self._stored_heads(), labels=self.labels)
        return replace(running, reader=reader)

    def _stored_heads(self) -> Heads:
        # Heads are stored in half precision, so rounding here makes a model equal to its saved self.
        return Heads(
            {name: weight.astype(np.float16).astype(np.float32) for name, weight in self.heads.items()}
        )


@dataclass(frozen=True)
class Model:
    encoder: EncoderParts
    coreference: HybridModel
    pronouns: PronounModels
    relations: Mapping[str, RelationModel]
    about: Mapping[str, Any]
    """The licence, the training data and the training settings."""

    @classmethod
    def load(cls, source: str | Path) -> Self:
        """A shipped model by name, or the model in a folder."""
        folder = locate(source)
        try:
            manifest, files = _read_checked(folder)
            parts = {
                name: json.loads(files[f"{name}.json"])
                for name in ("heads", "coreference", "pronouns", "relations")
            }
            for name, part in parts.items():
                if part.pop("encoder") != manifest["files"]["encoder.onnx"]:
                    raise ModelError(
                        f"{folder}: {name}.json was fitted on another encoder; fit it again on this one"
                    )
            return cls(
                _read_encoder(files, **parts["heads"]),
                _read_coreference(**parts["coreference"]),
                _read_pronouns(**parts["pronouns"]),
                _read_relations(files, parts["relations"], manifest["format"]),
                manifest["about"],
            )
        except OSError as error:
            raise ModelError(f"cannot read the model: {error.filename}: {error.strerror}") from error
        except (AttributeError, LookupError, TypeError, ValueError, safetensors.SafetensorError) as error:
            raise ModelError(
                f"{folder}: the model is damaged ({error!r}); restore or reinstall it"
            ) from error

    def scheme(self, name: str | None) -> str:
        """By default the first: "gum" in the shipped model, and its own in a trained one."""
        schemes = self.encoder.labels.schemes
        if name is None:
            return schemes[0]
        require_choice("scheme", name, schemes)
        return name

    def relation_model(self, name: str) -> RelationModel | None:
        """None for "none", and for a model that was trained without relations."""
        if name == "none" or not self.relations:
            return None
        if name not in self.relations:
            raise ModelError(f"this model has no {name!r} for relations, only {', '.join(self.relations)}")
        return self.relations[name]

    def save(self, folder: Path, card: str) -> None:
        """Write the folder, or leave it as it was."""
        require_replaceable(folder)
        files = self._files()
        checksums = {name: _checksum(content) for name, content in files.items()}
        manifest = _json({"format": FORMAT, "about": self.about, "files": checksums}, indent=1)
        with replacing_folder(folder) as draft:
            for name, content in (files | {MANIFEST: manifest, CARD: card.encode()}).items():
                (draft / name).write_bytes(content)

    def _files(self) -> dict[str, bytes]:
        encoder = self.encoder
        fitted_on = {"encoder": _checksum(encoder.graph)}
        labels = {name: each for name, each in asdict(encoder.labels).items() if each or name != "kinds"}
        relations, relation_arrays = to_stored(self.relations)
        return {
            "encoder.onnx": encoder.graph,
            "tokenizer.json": encoder.tokenizer.encode(),
            "genders.json": _json({name: sorted(words) for name, words in asdict(encoder.genders).items()}),
            "heads.safetensors": _tensors(encoder.heads, np.float16),
            "heads.json": _json(fitted_on | {"labels": labels, "window_pieces": encoder.window_pieces}),
            "coreference.json": _json(fitted_on | asdict(self.coreference), indent=1),
            "pronouns.json": _json(fitted_on | _pronouns_record(self.pronouns)),
            "relations.safetensors": _tensors(relation_arrays, np.float32),
            "relations.json": _json(fitted_on | relations),
        }


def require_replaceable(folder: Path) -> None:
    """Saving replaces the whole folder, so it may hold nothing but a model."""
    if not folder.exists() or (folder.is_dir() and not any(folder.iterdir())):
        return
    try:
        manifest = json.loads((folder / MANIFEST).read_bytes())
        own = {MANIFEST, CARD, *manifest["files"].keys()}
    except (OSError, AttributeError, LookupError, TypeError, ValueError) as error:
        raise ModelError(f"{folder} exists and is not a model, so it will not be replaced") from error
    if others := sorted({path.name for path in folder.iterdir()} - own):
        raise ModelError(f"{folder} holds {others[0]}, which is not a model's, so it will not be replaced")


def locate(source: str | Path) -> Path:
    names = sorted(manifest.parent.name for manifest in SHIPPED.glob(f"*/{MANIFEST}"))
    folder = SHIPPED / source if source in names else Path(source)
    if not (folder / MANIFEST).is_file():
        raise ModelError(
            f"no model at {str(source)!r}: give a folder with a {MANIFEST}, or a name ({', '.join(names)})"
        )
    return folder


def _read_checked(folder: Path) -> tuple[dict[str, Any], dict[str, bytes]]:
    try:
        manifest = json.loads((folder / MANIFEST).read_bytes())
    except ValueError as error:
        raise ModelError(
            f"{folder / MANIFEST} is damaged: it is not JSON; restore or reinstall the model"
        ) from error
    if manifest["format"] not in range(1, FORMAT + 1):
        raise ModelError(
            f"{folder} has model format {manifest['format']!r}, not 1 to {FORMAT}; upgrade relatum"
        )
    files = {}
    for name, checksum in manifest["files"].items():
        files[name] = (folder / Path(name).name).read_bytes()
        if _checksum(files[name]) != checksum:
            raise ModelError(
                f"{folder / name} is damaged: its checksum is wrong; restore or reinstall the model"
            )
    return manifest, files


def _read_encoder(
    files: Mapping[str, bytes], labels: dict[str, list[str]], window_pieces: int
) -> EncoderParts:
    return EncoderParts(
        graph=files["encoder.onnx"],
        heads=safetensors.numpy.load(files["heads.safetensors"]),
        tokenizer=files["tokenizer.json"].decode(),
        genders=GenderLexicon(
            **{name: frozenset(words) for name, words in json.loads(files["genders.json"]).items()}
        ),
        labels=Labels(**{name: tuple(values) for name, values in labels.items()}),
        window_pieces=window_pieces,
    )


def _read_coreference(thresholds: dict[str, list[float]], **weights: dict[str, float]) -> HybridModel:
    return HybridModel(
        **weights, thresholds={scheme: Thresholds(*values) for scheme, values in thresholds.items()}
    )


def _pronouns_record(models: PronounModels) -> dict[str, object]:
    tables = {"fhmm": models.fhmm.cells, **models.learners}
    return {
        "cells": {
            name: [[*cell, weight] for cell, weight in table.items()] for name, table in tables.items()
        },
        "scales": models.fhmm.scales,
        "word_counts": models.word_counts._asdict(),
    }


def _read_pronouns(
    cells: dict[str, list[Any]], scales: dict[str, float], word_counts: dict[str, Any]
) -> PronounModels:
    tables = {name: {tuple(row[:-1]): row[-1] for row in rows} for name, rows in cells.items()}
    return PronounModels(FhmmWeights(tables.pop("fhmm"), scales), WordCounts(**word_counts), tables)


def _read_relations(
    files: Mapping[str, bytes], record: dict[str, Any], version: int
) -> dict[str, RelationModel]:
    stored = record, safetensors.numpy.load(files["relations.safetensors"])
    return from_stored(*(from_format_1(*stored) if version == 1 else stored))


def _tensors(arrays: Mapping[str, Floats], dtype: type[np.floating]) -> bytes:
    return safetensors.numpy.save(
        {name: np.ascontiguousarray(array, dtype) for name, array in arrays.items()}
    )


def _json(value: object, indent: int | None = None) -> bytes:
    return f"{json.dumps(value, ensure_ascii=False, indent=indent)}\n".encode()


def _checksum(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
