"""What a first result may import, which decides how soon it comes."""

import subprocess
import sys

from tests.conftest import ROOT

EXTRAS = "dask fastapi matplotlib networkx numba pyarrow sklearn spacy torch transformers".split()
SLOW = "clevercsv lxml openpyxl scipy.linalg scipy.optimize scipy.stats".split()


def test_a_plain_text_needs_no_extra_no_slow_library_and_no_training_code():
    command = [sys.executable, "-X", "importtime", "-m", "relatum", "extract", ROOT / "examples/article.txt"]
    log = subprocess.run(command, capture_output=True, encoding="utf-8", check=True).stderr
    imported = {line.rpartition("|")[2].strip() for line in log.splitlines()}
    assert "onnxruntime" in imported
    assert not imported & {*EXTRAS, *SLOW, "relatum._training"}
