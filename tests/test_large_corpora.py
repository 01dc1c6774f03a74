"""Shards, and real Dask clusters on loopback."""

import ipaddress
import json
import os
import signal
import socket
import subprocess
import sys
from dataclasses import replace
from importlib.metadata import version
from itertools import count, islice
from pathlib import Path

import pytest

import relatum
from relatum import Document, ModelError
from relatum._batch.inputs import InputFiles
from relatum._batch.work import Job, Setup
from relatum._core.options import Options
from relatum._io.texts import ReadOptions, Text
from relatum._pipeline.engine import Engine

TEXTS = [f"Ana Ruiz sold {number} boats. She works at Xyz Corp." for number in range(7)]
SHARDED = ["extract", "in.jsonl", "-o", "out/", "--shard-size", 2]


@pytest.fixture(autouse=True)
def _in_a_folder_with_a_corpus(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_corpus(TEXTS)


@pytest.fixture
def model_loaded_once(monkeypatch, nlp):
    monkeypatch.setattr(Setup, "engine", lambda _: nlp._engine)


@pytest.fixture(scope="module")
def client():
    """Of the cluster that `--workers 2` starts."""
    pytest.importorskip("distributed")
    from relatum._batch.cluster import connected

    with connected(2, None) as client:
        yield client


def write_corpus(texts):
    rows = texts.items() if isinstance(texts, dict) else enumerate(texts)
    lines = (json.dumps({"id": number, "text": text}) for number, text in rows)
    Path("in.jsonl").write_text("\n".join(lines))


def shards(folder="out"):
    return {path.name: path.read_bytes() for path in sorted(Path(folder).glob("part-*"))}


def ids(folder="out"):
    return [json.loads(line)["id"] for line in b"".join(shards(folder).values()).splitlines()]


def test_an_interrupted_run_is_taken_up_where_it_stopped(run, monkeypatch, model_loaded_once):
    read, seen = Engine.read, []

    def interrupted_once(engine, text, name, **given):
        seen.append(name)
        if len(seen) == 4:
            raise KeyboardInterrupt
        return read(engine, text, name, **given)

    monkeypatch.setattr(Engine, "read", interrupted_once)
    assert run(*SHARDED)[0] == 130
    assert ids() == [0, 1]
    Path("out/.part-000001.jsonl.0123abcd.part").write_text("what a killed run leaves")
    assert run(*SHARDED, "--threads", 1) == run(*SHARDED) == (0, "", "")
    assert seen[4:] == [2, 3, 4, 5, 6]
    assert [path.name for path in Path("out").glob(".*")] == [".relatum"]
    assert b"".join(shards().values()).decode() == run("extract", "in.jsonl", "--format", "jsonl")[1]


@pytest.fixture
def read_ids(monkeypatch, model_loaded_once):
    """Of the documents that the model has read."""
    read, seen = Engine.read, []

    def noted(engine, text, name, **given):
        seen.append(name)
        return read(engine, text, name, **given)

    monkeypatch.setattr(Engine, "read", noted)
    return seen


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ([*SHARDED, "--scheme", "litbank"], "other settings (no scheme)"),
        ([*SHARDED, "--shard-size", 3], "other settings (shard_size 2)"),
        ([*SHARDED, "--known", "known.csv"], "other settings (no known)"),
        (["extract", "other.txt", *SHARDED[2:]], "other inputs (in.jsonl)"),
    ],
)
def test_a_rerun_mixes_no_settings_or_inputs(run, model_loaded_once, command, message):
    Path("other.txt").write_text("Bo left.")
    Path("known.csv").write_text("key,name\nP1,Ana Ruiz\n")
    run(*SHARDED)
    before = shards()
    status, _, errors = run(*command)
    assert (status, shards()) == (2, before)
    assert message in errors
    assert run(*command, "--force")[0] == run(*command, "-o", "new/")[0] == 0
    assert shards() == shards("new")


def test_a_rerun_needs_the_same_onnxruntime(run, model_loaded_once, monkeypatch):
    run(*SHARDED)
    message = f"other settings (onnxruntime {version('onnxruntime')!r})"
    monkeypatch.setattr("relatum._batch.work.version", lambda _: "1.0")
    status, _, errors = run(*SHARDED)
    assert status == 2
    assert message in errors


ROWS = dict(enumerate(TEXTS))


@pytest.mark.parametrize(
    ("before", "after", "redone"),
    [
        (ROWS | {2: None}, ROWS, [2, 3]),
        (ROWS, ROWS | {3: "Bo"}, [2, 3]),
        (ROWS | {1: None}, {number: text for number, text in ROWS.items() if number != 1}, [0]),
        (ROWS, {0: TEXTS[0], 9: "Bo"} | ROWS, [0, 9, 1]),
        (ROWS, ROWS | {7: "Bo", 8: "Cy"}, [6, 7, 8]),
        (ROWS, dict(enumerate(TEXTS[:4])), []),
    ],
    ids=["mended", "edited", "removed", "inserted", "added", "shortened"],
)
def test_a_rerun_redoes_only_the_changed_shards(run, read_ids, before, after, redone):
    write_corpus(before)
    run(*SHARDED)
    write_corpus(after)
    read_ids.clear()
    assert run(*SHARDED) == run(*SHARDED) == (0, "", "")
    assert read_ids == redone
    assert b"".join(shards().values()).decode() == run("extract", "in.jsonl", "--format", "jsonl")[1]


def test_mending_a_long_document_moves_no_later_cut(run, read_ids, monkeypatch):
    monkeypatch.setattr("relatum._batch.cutting._CHARACTERS_PER_SHARD", 90)
    write_corpus(ROWS | {1: None})
    run("extract", "in.jsonl", "-o", "out/")
    write_corpus(ROWS)
    read_ids.clear()
    assert run("extract", "in.jsonl", "-o", "out/")[0] == 0
    assert (read_ids, ids()) == ([0, 1, 2], list(ROWS))


@pytest.mark.parametrize("named", ["news", "news/rows.jsonl"])
def test_a_rerun_with_an_absolute_path_keeps_the_shards_and_the_ids(run, read_ids, named):
    Path("news").mkdir()
    Path("news/rows.jsonl").write_text("\n".join(json.dumps({"text": text}) for text in TEXTS))
    run("extract", named, *SHARDED[2:])
    whole = shards()
    Path("out/part-000003.jsonl").unlink()
    read_ids.clear()
    assert run("extract", Path(named).resolve(), *SHARDED[2:]) == (0, "", "")
    assert (read_ids, shards()) == (["news/rows.jsonl:7"], whole)


@pytest.mark.parametrize("content", [None, "", '{"text": " "}', "{"])
def test_an_input_without_text_leaves_the_shards(run, model_loaded_once, content):
    run(*SHARDED)
    before = shards()
    Path("in.jsonl").unlink()
    if content is not None:
        Path("in.jsonl").write_text(content)
    status, _, errors = run(*SHARDED)
    assert (status, shards()) == (1, before)
    assert "out is left as it was" in errors


def test_a_second_run_is_locked_out_and_an_unfinished_run_is_reported(run, monkeypatch, model_loaded_once):
    read, second = Engine.read, []

    def interrupted(engine, text, name, **given):
        if name == 3:
            command = [sys.executable, "-m", "relatum", *map(str, SHARDED)]
            second.append(subprocess.run(command, capture_output=True, text=True))
            raise KeyboardInterrupt
        return read(engine, text, name, **given)

    with monkeypatch.context() as patch:
        patch.setattr(Engine, "read", interrupted)
        run(*SHARDED)
    assert (second[0].returncode, "another run is writing out" in second[0].stderr) == (1, True)
    for command in ("graph out -o g.ttl", "graph out/part-000000.jsonl -o g.ttl", "convert out -o c.conllu"):
        status, _, errors = run(*command.split())
        assert (status, "is unfinished" in errors) == (1, True)
    run(*SHARDED)
    assert run("graph", "out", "-o", "g.ttl") == (0, "", "")


def test_a_rerun_reports_the_bad_documents_of_finished_shards(run, model_loaded_once):
    write_corpus(["Ana", "\ud800", None, "Bo"])
    first, second = run(*SHARDED), run(*SHARDED)
    assert (first[0], first[2].count("\n"), ids()) == (1, 2, [0, 3])
    assert (second[0], sorted(second[2].splitlines())) == (1, sorted(first[2].splitlines()))


def test_a_mistyped_input_leaves_no_folder(run):
    assert run("extract", "gone.jsonl", "-o", "out/")[0] == 1
    assert not Path("out").exists()


@pytest.mark.parametrize("output", [["out.parquet"], ["out", "--format", "parquet", "--shard-size", 4]])
def test_parquet_holds_the_whole_record(run, output):
    parquet = pytest.importorskip("pyarrow.parquet")
    assert run("extract", "in.jsonl", "--explain", "-o", *output) == (0, "", "")
    nlp = relatum.load(explain=True)
    jobs = InputFiles([Path(output[0])], ReadOptions(Options.max_characters, saved_results=True)).jobs()
    assert [job.content for job in jobs] == [nlp(text, id=str(number)) for number, text in enumerate(TEXTS)]
    assert parquet.read_table(output[0])["text"].to_pylist() == TEXTS


def test_a_terminal_gets_a_progress_bar(run, monkeypatch, model_loaded_once):
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    _, _, errors = run(*SHARDED)
    assert "100%" in errors
    assert "7 documents" in errors


def test_the_local_cluster_listens_on_loopback_alone(client):
    import psutil

    processes = [psutil.Process(), *psutil.Process().children(recursive=True)]
    sockets = [each for process in processes for each in process.net_connections()]
    assert sum(each.status == psutil.CONN_LISTEN for each in sockets) >= 3
    assert all(ipaddress.ip_address(each.laddr.ip).is_loopback for each in sockets)
    assert not client.run_on_scheduler(lambda dask_scheduler: dask_scheduler.http_application.applications)


def test_workers_write_the_same_bytes_as_one_process(run, monkeypatch, client):
    monkeypatch.setattr("relatum._batch.tasks._TEXTS_PER_TASK", 1)
    write_corpus([*TEXTS, "\ud800", "Bo"])
    alone = run("extract", "in.jsonl", "--format", "jsonl")
    assert run("extract", "in.jsonl", "--format", "jsonl", "--scheduler", client.scheduler.address) == alone
    assert alone[0] == 1


def test_input_is_read_only_a_little_ahead(monkeypatch, client):
    from relatum._batch.tasks import process_on_cluster

    monkeypatch.setattr("relatum._batch.tasks._TEXTS_PER_TASK", 1)
    numbers = count()
    endless = (Job(Text(number, "Ana left.", "")) for number in numbers)
    results = process_on_cluster(endless, Setup.of("en", Options()), None, client.scheduler.address)
    assert [document.id for document in islice(results, 5)] == list(range(5))
    results.close()
    assert next(numbers) < 20


@pytest.mark.parametrize(
    ("other", "name"), [("checksum", "model"), ("runtime_version", "onnxruntime"), ("version", "relatum")]
)
def test_a_worker_with_another_version_is_refused(client, other, name):
    from relatum._batch.tasks import process_on_cluster

    setup = replace(Setup.of("en", Options()), **{other: "another"})
    with pytest.raises(ModelError, match=f"has {name} .*, and this machine another"):
        list(process_on_cluster([Job(Text(0, "Ana", ""))], setup, None, client.scheduler.address))


@pytest.mark.parametrize("lacking", ["scheduler", "worker", "late worker"])
def test_a_cluster_without_relatum_is_one_error(run, monkeypatch, lacking):
    distributed = pytest.importorskip("distributed")
    program = f"""
import sys
from distributed import LocalCluster
hide = lambda: sys.modules.update(relatum=None)
cluster = LocalCluster(n_workers=1, host="127.0.0.1", dashboard_address="127.0.0.1:0", silence_logs=50)
hide() if {lacking == "scheduler"} else cluster.get_client().run(hide)
print(cluster.scheduler_address, flush=True)
sys.stdin.read()
cluster.close()
"""
    if lacking == "late worker":
        monkeypatch.setattr("relatum._batch.tasks.check_cluster", lambda *_: None)
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with subprocess.Popen([sys.executable, "-c", program], text=True, **pipes) as cluster:
        address = cluster.stdout.readline().strip()
        status, _, errors = run("extract", "in.jsonl", "--scheduler", address)
        with distributed.Client(address, set_as_default=False) as client:
            assert len(client.nthreads()) == 1
    assert (status, errors.count("\n")) == (1, 1)
    assert lacking.split()[-1] in errors.partition("cannot import relatum")[0]


@pytest.mark.skipif(os.name != "posix", reason="needs process groups")
def test_ctrl_c_ends_the_workers_quietly():
    pytest.importorskip("distributed")
    import psutil

    write_corpus(TEXTS * 1000)
    command = [sys.executable, "-m", "relatum", "resolve", "in.jsonl", "--model", "fast", "--workers", "2"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(command, start_new_session=True, **pipes) as process:
        process.stdout.readline()
        children = psutil.Process(process.pid).children(recursive=True)
        os.killpg(process.pid, signal.SIGINT)
        assert (process.communicate(timeout=60)[1], process.returncode) == (b"", 130)
    psutil.wait_procs(children, timeout=5)
    assert all(not each.is_running() or each.status() == psutil.STATUS_ZOMBIE for each in children)


def test_every_document_comes_once_despite_a_killed_worker_and_an_interruption(run, monkeypatch, client):
    import psutil

    monkeypatch.setattr("relatum._batch.tasks._TEXTS_PER_TASK", 1)
    write_corpus(TEXTS * 6)
    before = set(client.run(lambda: psutil.Process().pid).values())
    to_dict = Document.to_dict

    def with_mishaps(document):
        if document.id == 3:
            psutil.Process(min(before)).kill()
        if document.id == 25 and not Path("interrupted").exists():
            Path("interrupted").touch()
            raise KeyboardInterrupt
        return to_dict(document)

    monkeypatch.setattr(Document, "to_dict", with_mishaps)
    command = [*SHARDED, "--scheduler", client.scheduler.address]
    assert run(*command)[0] == 130
    assert ids() == list(range(24))
    assert not psutil.pid_exists(min(before))
    assert run(*command)[0] == 0
    assert ids() == list(range(42))


def test_a_document_that_kills_its_workers_spoils_no_other(monkeypatch, client):
    from relatum._batch import tasks

    def fatal_for_one(_, group):
        return [os._exit(1) if text.id == 1 else text.id for text in group]

    monkeypatch.setattr(tasks, "_run", fatal_for_one)
    client.run_on_scheduler(lambda dask_scheduler: setattr(dask_scheduler, "allowed_failures", 0))
    texts = [Job(Text(number, "Ana", f"in:{number}")) for number in range(3)]
    setup = Setup.of("en", Options())
    first, error, last = tasks.process_on_cluster(texts, setup, None, client.scheduler.address)
    assert (first, last) == (0, 2)
    assert str(error).startswith("in:1: every worker that tried it died")


def test_a_scheduler_that_is_not_there_is_one_error(run):
    dask = pytest.importorskip("dask")
    with socket.socket() as unheard, dask.config.set({"distributed.comm.timeouts.connect": "0.2s"}):
        unheard.bind(("127.0.0.1", 0))
        status, _, errors = run(*SHARDED, "--scheduler", f"127.0.0.1:{unheard.getsockname()[1]}")
    assert (status, errors.count("\n")) == (1, 1)
    assert "cannot reach a Dask scheduler" in errors


def test_a_worker_that_is_slow_to_die_fails_no_run(monkeypatch):
    distributed = pytest.importorskip("distributed")
    from relatum._batch.cluster import connected

    close, closed = distributed.LocalCluster.close, []

    def close_late(cluster):
        closed.append(close(cluster))
        raise TimeoutError

    monkeypatch.setattr(distributed.LocalCluster, "close", close_late)
    with connected(0, None):
        pass
    assert closed == [None]
