"""The model folder. `docs/architecture.md` describes its files."""

import gzip
import hashlib
import json
from collections.abc import Mapping
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np
import safetensors.numpy

from relatum._core.arrays import Floats
from relatum._core.errors import ModelError
from relatum._core.files import replacing_folder
from relatum._coref.fhmm.mention_model import FhmmWeights
from relatum._coref.fhmm.word_tables import WordCounts
from relatum._coref.hybrid import HybridModel, Thresholds
from relatum._facts.storage import from_stored, to_stored
from relatum._model.finding import MANIFEST, locate
from relatum._model.migrations import FORMAT, StoredParts, migrated
from relatum._network.adapters import Adapters, AdapterShape, BaseEncoder
from relatum._network.labels import Labels
from relatum._network.onnx_encoder import OnnxGraph
from relatum._network.subwords import SpecialSubwords
from relatum._network.windows import Windowing
from relatum._pipeline.model import EncoderParts, Model
from relatum._pipeline.resolvers import PronounModels
from relatum._text.agreement import GenderLexicon

CARD = "MODEL_CARD.md"

_GRAPH, _ADAPTERS = "encoder.onnx", "adapters.safetensors"
"""A folder has one of the two."""
_COMPRESSED = ("pronouns.json", "relations.safetensors")
"""Written as NAME.gz, at less than half the size. The other large files would gain little and load slowly."""


def read_model(source: str | Path) -> Model:
    """A shipped model by name, or the model in a folder."""
    folder = locate(source)
    try:
        manifest, files = _read_checked(folder)
        parts = {
            name: json.loads(files[f"{name}.json"])
            for name in ("heads", "coreference", "pronouns", "relations")
        }
        for name, part in parts.items():
            if part.pop("encoder") != manifest["files"][_GRAPH if _GRAPH in files else _ADAPTERS]:
                raise ModelError(
                    f"{folder}: {name}.json was fitted on another encoder; fit it again on this one"
                )
        arrays = safetensors.numpy.load(files["relations.safetensors"])
        stored = migrated(
            StoredParts(parts["heads"], parts["coreference"], parts["relations"], arrays), manifest["format"]
        )
        relations, facts = from_stored(stored.relations, stored.relation_arrays)
        return Model(
            _read_encoder(files, **stored.heads),
            _read_coreference(**stored.coreference),
            _read_pronouns(**parts["pronouns"]),
            relations,
            manifest["about"],
            facts,
        )
    except OSError as error:
        raise ModelError(f"cannot read the model: {error.filename}: {error.strerror}") from error
    except (AttributeError, LookupError, TypeError, ValueError, safetensors.SafetensorError) as error:
        raise ModelError(f"{folder}: the model is damaged ({error!r}); restore or reinstall it") from error


def write_model(model: Model, folder: Path, card: str) -> None:
    """Write the folder, or leave it as it was."""
    require_replaceable(folder)
    files = _files(model)
    for name in _COMPRESSED:
        files[f"{name}.gz"] = gzip.compress(files.pop(name), compresslevel=6, mtime=0)
    checksums = {name: _checksum(content) for name, content in files.items()}
    manifest = _json({"format": FORMAT, "about": model.about, "files": checksums}, indent=1)
    with replacing_folder(folder) as draft:
        for name, content in (files | {MANIFEST: manifest, CARD: card.encode()}).items():
            (draft / name).write_bytes(content)


def _files(model: Model) -> dict[str, bytes]:
    encoder = model.encoder
    network = _network_files(encoder.network)
    fitted_on = {"encoder": _checksum(network.get(_GRAPH) or network[_ADAPTERS])}
    labels = {
        name: each
        for name, each in asdict(encoder.labels).items()
        if each or name not in ("kinds", "predicates")
    }
    heads = {
        "labels": labels,
        "windows": encoder.windowing._asdict(),
        "special_subwords": encoder.special_subwords._asdict(),
    }
    relations, relation_arrays = to_stored(model.relations, model.facts)
    return {
        **network,
        "tokenizer.json": encoder.tokenizer.encode(),
        "genders.json": _json({name: sorted(words) for name, words in asdict(encoder.genders).items()}),
        "heads.safetensors": _tensors(encoder.heads, np.float16),
        "heads.json": _json(fitted_on | heads),
        "coreference.json": _json(fitted_on | asdict(model.coreference), indent=1),
        "pronouns.json": _json(fitted_on | _pronouns_record(model.pronouns)),
        "relations.safetensors": _tensors(relation_arrays, np.float32),
        "relations.json": _json(fitted_on | relations),
    }


def _network_files(network: OnnxGraph | Adapters) -> dict[str, bytes]:
    if isinstance(network, OnnxGraph):
        return {_GRAPH: network.content}
    return {
        _ADAPTERS: _tensors(network.weights, np.float16),
        "adapters.json": _json({"base": network.base._asdict(), "shape": network.shape._asdict()}, indent=1),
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
        content = (folder / Path(name).name).read_bytes()
        if _checksum(content) != checksum:
            raise ModelError(
                f"{folder / name} is damaged: its checksum is wrong; restore or reinstall the model"
            )
        files[name.removesuffix(".gz")] = gzip.decompress(content) if name.endswith(".gz") else content
    return manifest, files


def _read_encoder(
    files: Mapping[str, bytes],
    labels: dict[str, list[str]],
    windows: dict[str, int],
    special_subwords: dict[str, str],
) -> EncoderParts:
    return EncoderParts(
        network=_read_network(files),
        heads=safetensors.numpy.load(files["heads.safetensors"]),
        tokenizer=files["tokenizer.json"].decode(),
        special_subwords=SpecialSubwords(**special_subwords),
        genders=GenderLexicon(
            **{name: frozenset(words) for name, words in json.loads(files["genders.json"]).items()}
        ),
        labels=Labels(**{name: tuple(values) for name, values in labels.items()}),
        windowing=Windowing(**windows),
    )


def _read_network(files: Mapping[str, bytes]) -> OnnxGraph | Adapters:
    if _GRAPH in files:
        return OnnxGraph(files[_GRAPH])
    record, weights = json.loads(files["adapters.json"]), safetensors.numpy.load(files[_ADAPTERS])
    return Adapters(BaseEncoder(**record["base"]), AdapterShape(**record["shape"]), weights)


def _read_coreference(thresholds: dict[str, list[float]], **weights: dict[str, Any]) -> HybridModel:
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


def _tensors(arrays: Mapping[str, Floats], dtype: type[np.floating]) -> bytes:
    """An array that is already in half precision stays so."""
    return safetensors.numpy.save(
        {
            name: np.ascontiguousarray(array, np.float16 if array.dtype == np.float16 else dtype)
            for name, array in arrays.items()
        }
    )


def _json(value: object, indent: int | None = None) -> bytes:
    return f"{json.dumps(value, ensure_ascii=False, indent=indent)}\n".encode()


def _checksum(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
