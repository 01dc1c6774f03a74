import errno
import gzip
import hashlib
import json
import shutil
from pathlib import Path

import pytest

import relatum
from relatum._model.finding import MANIFEST, SHIPPED
from relatum._model.folder import CARD, read_model, write_model
from relatum._model.migrations import FORMAT
from tests.tiny_corpus import contents

TEXT = "Nora Quist runs Baltic Steel. She lives in Riga."


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(SHIPPED / "en", tmp_path / "model")


def unpacked(folder):
    """Without the manifest's checksums, since builds of zlib compress differently."""
    return {
        path.name.removesuffix(".gz"): (gzip.decompress if path.suffix == ".gz" else bytes)(path.read_bytes())
        for path in folder.iterdir()
        if path.name != MANIFEST
    }


def edit_json(path, change):
    content = json.loads(path.read_bytes())
    change(content)
    path.write_text(json.dumps(content))


@pytest.mark.parametrize("name", ["en", "fast", "large"])
def test_a_shipped_model_is_small_and_credited(name):
    assert sum(path.stat().st_size for path in (SHIPPED / name).iterdir()) < (
        40e6 if name == "large" else 50e6
    )
    assert read_model(name).about["licence"] == "CC-BY-SA-4.0"


def test_saving_gives_the_same_model(nlp, tmp_path):
    card = (SHIPPED / "en" / CARD).read_text(encoding="utf-8")
    write_model(read_model("en"), tmp_path / "copy", card)
    assert unpacked(tmp_path / "copy") == unpacked(SHIPPED / "en")
    assert read_model(tmp_path / "copy").about == read_model("en").about
    assert relatum.load(tmp_path / "copy")(TEXT).entities == nlp(TEXT).entities


def test_a_failed_save_leaves_the_old_folder(folder, monkeypatch):
    def full_disk(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    model, before = read_model(folder), contents(folder)
    monkeypatch.setattr(Path, "write_bytes", full_disk)
    with pytest.raises(OSError, match="No space"):
        write_model(model, folder, "card")
    assert contents(folder) == before
    assert list(folder.parent.iterdir()) == [folder]


def test_saving_does_not_replace_other_files(tmp_path):
    (tmp_path / "thesis.txt").write_text("precious")
    with pytest.raises(relatum.ModelError, match="not a model"):
        write_model(read_model("en"), tmp_path, "card")


def test_saving_does_not_replace_a_file_beside_a_model(folder):
    (folder / "notes.txt").write_text("precious")
    with pytest.raises(relatum.ModelError, match=r"holds notes\.txt"):
        write_model(read_model("en"), folder, "card")


@pytest.mark.parametrize("name", ["encoder.onnx", "heads.safetensors", "relations.json", MANIFEST])
def test_a_cut_file_is_named(folder, name):
    (folder / name).write_bytes((folder / name).read_bytes()[:100])
    with pytest.raises(relatum.ModelError, match=f"{name} is damaged"):
        relatum.load(folder)


def test_a_missing_file_is_named(folder):
    (folder / "tokenizer.json").unlink()
    with pytest.raises(relatum.ModelError, match=r"tokenizer\.json: No such file"):
        relatum.load(folder)


def test_a_later_format_asks_for_an_upgrade(folder):
    edit_json(folder / MANIFEST, lambda manifest: manifest.update(format=FORMAT + 1))
    with pytest.raises(relatum.ModelError, match="upgrade relatum"):
        relatum.load(folder)


@pytest.mark.parametrize("part", ["heads.json", "coreference.json", "relations.json"])
def test_a_part_from_another_encoder_is_refused(folder, part):
    edit_json(folder / part, lambda content: content.update(encoder="0" * 64))
    checksum = hashlib.sha256((folder / part).read_bytes()).hexdigest()
    edit_json(folder / MANIFEST, lambda manifest: manifest["files"].update({part: checksum}))
    with pytest.raises(relatum.ModelError, match="another encoder"):
        relatum.load(folder)
