"""No command destroys a user's file or earlier results, or leaves their text behind."""

import io
import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from relatum._batch.work import Setup
from relatum._core.errors import RelatumError
from relatum._core.files import replacing, replacing_folder

TEXT = "Liz Marsh is here. She works at Xyz Corp."
MINE = "Chapter one.\n"
RELATUM = [sys.executable, "-m", "relatum"]

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs signals and permissions")


@pytest.fixture(autouse=True)
def _in_a_folder_with_texts(tmp_path, monkeypatch, nlp):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(Setup, "engine", lambda _: nlp._engine)
    Path("news").mkdir()
    Path("news/a.txt").write_text(TEXT)
    Path("news/b.txt").write_text("Bo Lind left.")
    Path("saved.jsonl").write_text(json.dumps(nlp(TEXT, id="saved").to_dict()))


def hidden():
    return sorted(path.name for path in Path().glob(".*"))


def ids(path):
    return [json.loads(line)["id"] for line in Path(path).read_text().splitlines()]


@pytest.mark.parametrize(
    ("command", "file"),
    [
        *(
            (f"extract news -o o.{kind}", f"o.{kind}")
            for kind in "txt jsonl html conllu conll parquet".split()
        ),
        ("resolve news -o o.jsonl", "o.jsonl"),
        ("graph saved.jsonl -o o.ttl", "o.ttl"),
        ("graph saved.jsonl -o o.graphml", "o.graphml"),
        ("graph saved.jsonl -o import", "import/relationships.csv"),
        ("convert saved.jsonl -o o.conllu", "o.conllu"),
        ("evaluate saved.jsonl --model fast -o o.html", "o.html"),
        *((f"topics -o o.{kind}", f"o.{kind}") for kind in ("png", "svg", "pdf")),
    ],
)
def test_only_our_own_output_is_replaced_without_force(run, command, file):
    for word, library in {"parquet": "pyarrow", "topics": "matplotlib"}.items():
        if word in command:
            pytest.importorskip(library)
    Path(file).parent.mkdir(exist_ok=True)
    Path(file).write_text(MINE)
    status, _, errors = run(*command.split())
    assert (status, Path(file).read_text(), errors.count("\n")) == (2, MINE, 1)
    assert "--force" in errors
    assert run(*command.split(), "--force")[0] == 0
    assert Path(file).read_bytes() != MINE.encode()
    assert run(*command.split())[0] == 0
    assert hidden() == []


@pytest.mark.parametrize("text", ["Oh!", "A dog barked."])
def test_a_table_without_named_entities_is_ours_too(run, text):
    Path("c.txt").write_text(text)
    assert run("extract", "c.txt", "-o", "o.txt")[0] == run("extract", "c.txt", "-o", "o.txt")[0] == 0


@pytest.mark.parametrize(
    ("file", "content"),
    [
        ("o.jsonl", '{"id": 1, "text": "Mine."}\n'),
        ("o.html", "<!doctype html>\n<title>relatum</title>"),
        (
            "o.conllu",
            "# newdoc id = a\n# global.Entity = eid-etype-head-other\n# sent_id = 1\n# text = Hi\n"
            "1\tHi\thi\tINTJ\tUH\t_\t0\troot\t_\t_\n",
        ),
        ("o.conll", "#begin document (a); part 000\na\t0\t0\tHi\tUH\t(TOP*)\t-\t-\t-\t-\t*\t-\n"),
    ],
)
def test_a_users_file_in_the_same_format_is_kept(run, file, content):
    Path(file).write_text(content)
    assert (run("extract", "news", "-o", file)[0], Path(file).read_text()) == (2, content)


@pytest.mark.parametrize("command", ["extract", "resolve"])
def test_a_forgotten_output_name_costs_no_text(run, command):
    assert run(command, "-o", "news/a.txt", "news/b.txt")[0] == 2
    assert Path("news/a.txt").read_text() == TEXT


@pytest.mark.parametrize("given", ["-", "link.txt", "news"])
def test_not_even_force_replaces_an_input(run, monkeypatch, given):
    os.link("news/a.txt", "link.txt")
    with Path("news/a.txt").open() as redirected:
        monkeypatch.setattr(sys, "stdin", redirected)
        status, _, errors = run("extract", given, "-o", "news/a.txt", "--force")
    assert (status, Path("news/a.txt").read_text()) == (2, TEXT)
    assert "also an input" in errors


@pytest.mark.parametrize("inputs", ["empty.txt", "empty.jsonl", "-", "news gone.txt", "news empty"])
@pytest.mark.parametrize(("command", "output"), [("extract", "o.jsonl"), ("graph", "o.ttl")])
def test_an_empty_or_missing_input_leaves_the_earlier_results(run, monkeypatch, command, output, inputs):
    run(command, "news", "-o", output)
    before = Path(output).read_bytes()
    Path("empty.txt").write_text("\n")
    Path("empty.jsonl").touch()
    Path("empty").mkdir()
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO()))
    status, _, errors = run(command, *inputs.split(), "-o", output)
    assert (status, Path(output).read_bytes(), hidden()) == (1, before, [])
    assert f"{output} is left as it was" in errors


def test_converting_nothing_leaves_the_earlier_results(run):
    Path("empty.jsonl").touch()
    before = Path("saved.jsonl").read_bytes()
    assert run("convert", "empty.jsonl", "-o", "saved.jsonl")[0] == 1
    assert Path("saved.jsonl").read_bytes() == before


@pytest.mark.parametrize(
    "earlier",
    [
        "extract news -o news/all.jsonl",
        "extract news -o news/all.json --format jsonl",
        "extract news -o news/all.conllu",
        "extract news -o news/all.conll",
        "extract news -o news/all.parquet",
        "extract news -o news/all.txt",
        "extract news -o news/all.html",
        "resolve news -o news/all.jsonl",
        "graph news -o news/import",
    ],
)
def test_results_inside_their_input_folder_are_not_read_as_more_texts(run, earlier):
    if "parquet" in earlier:
        pytest.importorskip("pyarrow")
    assert run(*earlier.split())[0] == run(*earlier.split())[0] == 0
    Path("news/b.txt").write_text("Bo Lind came back.")
    status, _, errors = run("extract", "news", "-o", "again.jsonl")
    assert (status, ids("again.jsonl")) == (0, ["news/a.txt", "news/b.txt"])
    assert "passed over" in errors


def test_results_of_other_texts_in_the_folder_are_read(run):
    run("extract", Path("news").resolve(), "-o", "news/all.jsonl")
    Path("news/a.txt").unlink()
    run("extract", "news", "-o", "again.jsonl")
    assert ids("again.jsonl") == ["news/b.txt", str(Path("news/a.txt").resolve())]


def test_two_copies_of_one_result_are_read_once(run):
    Path("results").mkdir()
    for name in ("first", "second"):
        run("extract", "news", "-o", f"results/{name}.jsonl")
    assert "second.jsonl: passed over 2" in run("extract", "results", "-o", "again.jsonl")[2]
    assert ids("again.jsonl") == ["news/a.txt", "news/b.txt"]


def test_a_file_that_is_named_beside_its_folder_is_read_once(run):
    run("extract", "news", "news/../news/a.txt", "-o", "again.jsonl")
    assert ids("again.jsonl") == ["news/b.txt", "news/../news/a.txt"]


def test_force_does_not_replace_the_known_table(run):
    Path("known.txt").write_text(table := "key,name\nq1,Liz Marsh\n")
    status, _, errors = run("resolve", "news", "--known", "known.txt", "-o", "known.txt", "--force")
    assert (status, Path("known.txt").read_text()) == (2, table)
    assert "also an input" in errors


def test_standard_output_inside_the_input_folder_is_not_read(run, monkeypatch):
    with Path("news/z.txt").open("w") as redirected:
        monkeypatch.setattr(sys, "stdout", redirected)
        run("resolve", "news", "--format", "jsonl")
    assert ids("news/z.txt") == ["news/a.txt", "news/b.txt"]


def test_resolved_text_is_not_written_among_its_inputs(run):
    status, _, errors = run("resolve", "news", "-o", "news/all.txt")
    assert (status, Path("news/all.txt").exists()) == (2, False)
    assert "would be read as one of the texts" in errors


@posix_only
@pytest.mark.parametrize("name", ["SIGTERM", "SIGKILL"])
def test_a_stopped_run_leaves_no_readable_draft(run, name):
    Path("saved.jsonl").chmod(0o600)
    before = Path("saved.jsonl").read_bytes()
    command = [*RELATUM, "extract", "-", "-o", "saved.jsonl", "--model", "fast"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        line = json.dumps({"text": TEXT}).encode() + b"\n"
        while not (drafts := list(Path().glob(".*.part"))):
            process.stdin.write(line * 20)
            process.stdin.flush()
            time.sleep(0.02)
        assert drafts[0].stat().st_mode & 0o777 == 0o600
        process.send_signal(getattr(signal, name))
        assert process.stderr.read() == b""
    assert Path("saved.jsonl").read_bytes() == before
    if name == "SIGKILL":
        assert drafts[0].exists()
        run("extract", "news", "-o", "saved.jsonl")
    assert (hidden(), Path("saved.jsonl").stat().st_mode & 0o777) == ([], 0o600)


@posix_only
def test_a_folders_draft_is_private_and_a_killed_writers_is_removed():
    Path("news").chmod(0o750)
    Path(".news.0123abcd.part").mkdir()
    with replacing_folder(Path("news")) as draft:
        assert draft.stat().st_mode & 0o777 == 0o700
    assert (hidden(), Path("news").stat().st_mode & 0o777) == ([], 0o750)


def test_a_folder_comes_back_if_its_writer_was_killed_between_two_renames():
    Path("news").rename(".news.old.part")
    with pytest.raises(KeyboardInterrupt), replacing_folder(Path("news")):
        raise KeyboardInterrupt
    assert (Path("news/a.txt").read_text(), hidden()) == (TEXT, [])


def test_a_live_writers_draft_is_left_alone():
    with replacing(Path("o")) as stream:
        stream.write(b"first")
        with pytest.raises(RelatumError, match="another run is writing o"), replacing(Path("o")):
            pass
    assert Path("o").read_bytes() == b"first"


@pytest.mark.parametrize(("output", "named"), [("o.jsonl", "o.jsonl"), ("out/", "out/part-000000.jsonl")])
def test_a_full_disk_names_the_file(run, monkeypatch, output, named):
    def full(document):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr("relatum.Document.to_dict", full)
    assert run("extract", "news", "-o", output) == (
        1,
        "",
        f"relatum: error: {named}: No space left on device\n",
    )


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
def test_a_full_standard_output_is_one_line():
    command = [*RELATUM, "convert", "saved.jsonl", "-o", "-", "--format", "jsonl"]
    with Path("/dev/full").open("w") as full:
        done = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True)
    assert (done.returncode, done.stderr) == (1, "relatum: error: standard output: No space left on device\n")
