"""The commands and the Python in the README and the docs, run in a copy of `examples/`.

Blocks fenced as `sh` or `python` are run. One that cannot be, such as an install, is fenced as `console`.
In Python, a comment on a line of its own straight after code is what that code prints.
"""

import os
import re
import shutil
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest
from typer.main import get_command

import relatum
from relatum._cli.app import app
from tests.conftest import ROOT

PAGES = [*sorted(ROOT.glob("*.md")), *sorted((ROOT / "docs").glob("*.md"))]
EXTRAS = ("distributed", "langchain_text_splitters", "llama_index", "lxml", "matplotlib", "pyarrow", "rdflib")


def blocks(page, language):
    return re.findall(
        rf"^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"), re.MULTILINE | re.DOTALL
    )


@pytest.mark.docs
@pytest.mark.skipif(not all(map(find_spec, EXTRAS)), reason="needs all the extras")
@pytest.mark.parametrize(
    "page", [page for page in PAGES if blocks(page, "(?:sh|python)")], ids=lambda page: page.name
)
def test_the_examples_run(page, tmp_path):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    environment = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    for command, language in ((["bash", "-euo", "pipefail"], "sh"), ([sys.executable], "python")):
        script = tmp_path / f"example.{language}"
        script.write_text("\n".join(blocks(page, language)), encoding="utf-8")
        result = subprocess.run(
            [*command, script], cwd=tmp_path, env=environment, capture_output=True, text=True
        )
        assert result.returncode == 0, result.stderr
    shown = "".join(re.findall(r"(?<=\)\n)(?:# .*\n)+", script.read_text(encoding="utf-8")))
    assert set(re.findall("# (.*)", shown)) <= set(result.stdout.splitlines()), result.stdout


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(
        r"\]\((?!https?:)([^)#\s]*)(?:#([^)\s]+))?\)", page.read_text(encoding="utf-8")
    ):
        path = page.parent / target if target else page
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings]


def test_every_option_and_exported_name_is_documented():
    manual = "".join(page.read_text(encoding="utf-8") for page in (ROOT / "docs").glob("*.md"))
    options = {
        (parameter.secondary_opts or parameter.opts)[-1]
        for command in get_command(app).commands.values()
        for parameter in command.params
        if parameter.opts[-1].startswith("-")
    }
    assert {*options, *relatum.__all__} - set(re.findall(r"[\w-]+", manual)) == set()
