import os
import signal
from pathlib import Path

import pytest
from hypothesis import settings

import relatum
from tests.saved_results import DOCUMENTS, save

settings.register_profile("seeded", derandomize=True, max_examples=40, deadline=None, database=None)
settings.load_profile("seeded")

# A background job ignores Ctrl-C, and so would the commands that the tests start and then interrupt.
signal.signal(signal.SIGINT, signal.default_int_handler)

ROOT = Path(__file__).parent.parent


@pytest.fixture(scope="session")
def nlp():
    return relatum.load()


@pytest.fixture(scope="session")
def data():
    folder = Path(os.environ.get("RELATUM_DATA", ROOT.parent / "shared" / "data"))
    if not folder.is_dir():
        pytest.skip("needs the public corpora: set RELATUM_DATA to their folder (see docs/training.md)")
    return folder


@pytest.fixture(scope="module", params=["chromium", "firefox"])
def tab(request, tmp_path_factory):
    from tests.browser_tabs import chromium_tab, firefox_tab

    opened = chromium_tab if request.param == "chromium" else firefox_tab
    with opened(tmp_path_factory.mktemp("browser")) as tab:
        yield tab


@pytest.fixture
def run(capsys):
    """Run the command line in this process, and return its status, output and errors."""
    from relatum._cli.app import main

    def run(*arguments):
        with pytest.raises(SystemExit) as exit_info:
            main([str(argument) for argument in arguments])
        return exit_info.value.code, *capsys.readouterr()

    return run


@pytest.fixture
def in_a_folder_with_results(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    save(DOCUMENTS)


@pytest.fixture
def run_graph(run, monkeypatch):
    """Run `graph` on the saved results, for which it must not load a model."""
    monkeypatch.delattr("relatum._batch.work.read_model")

    def graph(output, *flags):
        status, printed, errors = run("graph", "saved.jsonl", "-o", output, *flags)
        assert (status, printed) == (0, "")
        assert not errors or "needs finish.cypher" in errors
        return Path(output)

    return graph
