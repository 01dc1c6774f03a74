"""The models that a recipe names, which may be those of an earlier commit."""

import io
import re
import subprocess
import tempfile
import zipfile
from pathlib import Path

from relatum._core.errors import ModelError
from relatum._model.folder import read_model
from relatum._pipeline.model import Model

_REPOSITORY = Path(__file__).parents[1]


def named_model(name: str) -> Model:
    """A shipped model, a folder, or `NAME@COMMIT`: a model as this repository had it at that commit."""
    if not (pinned := re.fullmatch(r"(\w+)@([0-9a-f]{7,40})", name)):
        return read_model(name)
    tree = f"{pinned[2]}:src/relatum/models/{pinned[1]}"
    archive = subprocess.run(
        ["git", "-C", _REPOSITORY, "archive", "--format=zip", "-0", tree], capture_output=True, check=False
    )
    if archive.returncode:
        raise ModelError(f"git cannot find {tree}; build from a clone with its whole history")
    with tempfile.TemporaryDirectory() as folder:
        zipfile.ZipFile(io.BytesIO(archive.stdout)).extractall(folder)
        return read_model(folder)
