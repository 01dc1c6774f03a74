"""Prints what users install, pinned at the lowest versions that `pyproject.toml` allows."""

import tomllib
from pathlib import Path

project = tomllib.loads(Path("pyproject.toml").read_text(encoding="utf-8"))["project"]
# The two frameworks need a later Pydantic than the server's lowest.
LEFT_OUT = ("dev", "langchain", "llama-index")
groups = (group for name, group in project["optional-dependencies"].items() if name not in LEFT_OUT)
extras = [each for group in groups for each in group]
for requirement in (*project["dependencies"], *extras):
    # PyPI's old releases of PyTorch for Linux are CUDA builds of several gigabytes.
    if not requirement.startswith(("relatum[", "torch>")):
        print(requirement.replace(">=", "=="))
