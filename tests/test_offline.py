"""Unless it is switched off, onnxruntime's telemetry writes a device id under the home folder."""

import os
import subprocess
import sys

import pytest

from tests.tiny_corpus import TINY_MODEL, write_results

_INHERITED = ("ORT_", "XDG_", "CI", "GITHUB_")


@pytest.mark.parametrize(
    "arguments",
    [
        ["-c", f"import relatum; relatum.load({str(TINY_MODEL)!r})('Mira works at Norvane.')"],
        ["-m", "relatum", "extract", "a.txt", "--model", TINY_MODEL],
        ["-m", "relatum", "extract", "a.txt", "--model", TINY_MODEL, "--workers", "2"],
        ["-m", "relatum", "train", "corpus.jsonl", "-o", "model", "--model", TINY_MODEL],
    ],
    ids=["python", "command", "workers", "training"],
)
def test_a_run_leaves_nothing_in_the_home_folder(arguments, tmp_path):
    if "--workers" in arguments:
        pytest.importorskip("distributed", reason="needs the cluster extra")
    (home := tmp_path / "home").mkdir()
    (tmp_path / "a.txt").write_text("Mira works at Norvane.")
    write_results(tmp_path / "corpus.jsonl", 4, relations={})
    environment = {name: value for name, value in os.environ.items() if not name.startswith(_INHERITED)}
    subprocess.run(
        [sys.executable, *arguments], cwd=tmp_path, env=environment | {"HOME": str(home)}, check=True
    )
    assert list(home.rglob("*")) == []
