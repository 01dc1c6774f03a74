"""The package as users get it: installed away from the checkout, without the extras."""

import json
import subprocess
import sys
import venv

import pytest

from tests.conftest import ROOT

pytestmark = pytest.mark.packaging

HEAVY = {"networkx", "numba", "scikit-learn", "spacy", "torch"}
NOTICES = {"NOTICE.md", "LICENSE-Apache-2.0.txt", "LICENSE-WordNet.txt", "GUM_DOCUMENTS.tsv", "MODEL_CARD.md"}
NOTICES |= {"cytoscape.LICENSE"}


@pytest.fixture(scope="module")
def scripts(tmp_path_factory):
    folder = tmp_path_factory.mktemp("environment")
    venv.create(folder, with_pip=True)
    return folder / ("Scripts" if sys.platform == "win32" else "bin")


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_installed_copy_runs_alone(scripts, tmp_path, source):
    def call(*command, **options):
        return subprocess.run(command, check=True, stdout=subprocess.PIPE, cwd=tmp_path, **options).stdout

    requirement = f"git+{ROOT.as_uri()}"
    if source == "wheel":
        call(sys.executable, "-m", "build", "--outdir", tmp_path, ROOT)
        (requirement,) = tmp_path.glob("*.whl")
    call(scripts / "pip", "uninstall", "--yes", "relatum")
    call(scripts / "pip", "install", requirement)
    installed = json.loads(call(scripts / "pip", "list", "--format", "json"))
    assert not HEAVY & {package["name"] for package in installed}
    assert sum(path.lstat().st_size for path in scripts.parent.rglob("*")) <= 550e6
    (licences,) = scripts.parent.rglob("relatum-*.dist-info/licenses")
    assert {path.name for path in licences.rglob("*")} >= NOTICES

    text = b"Liz is here. She works at Xyz."
    record = json.loads(call(scripts / "relatum", "extract", "-", "--format", "jsonl", input=text, env={}))
    assert record["resolved"] == "Liz is here. Liz works at Xyz."
    assert [relation["type"] for relation in record["relations"]] == ["ORG-AFF"]
    page = call(
        scripts / "relatum", "extract", "-", "--format", "html", "--model", "fast", input=text, env={}
    )
    assert b"<script" in page
