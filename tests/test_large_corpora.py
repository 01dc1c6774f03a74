"""Shards, and real Dask clusters on loopback."""

import ipaddress
import json
import os
import socket
import sys
from dataclasses import replace
from itertools import count, islice
from pathlib import Path

import pytest

import relatum
from relatum import Document, ModelError
from relatum._batch.work import Setup
from relatum._cli.batch import Batch
from relatum._core.options import Options
from relatum._io.texts import Text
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
    lines = (json.dumps({"id": number, "text": text}) for number, text in enumerate(texts))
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
    Path("out/.part-000001.jsonl.0.part").write_text("what a killed run leaves")
    assert run(*SHARDED, "--threads", 1) == run(*SHARDED) == (0, "", "")
    assert seen[4:] == [2, 3, 4, 5, 6]
    assert [path.name for path in Path("out").glob(".*")] == [".relatum"]
    assert b"".join(shards().values()).decode() == run("extract", "in.jsonl", "--format", "jsonl")[1]


@pytest.mark.parametrize(
    ("flags", "texts", "message"),
    [
        (["--scheme", "litbank"], TEXTS, "other settings (no scheme)"),
        (["--shard-size", 3], TEXTS, "other settings (shard_size 2)"),
        ([], [*TEXTS[:2], "Bo", *TEXTS[3:]], "input has changed since out/part-000001.jsonl"),
        ([], TEXTS[:4], "input has changed since out/part-000002.jsonl"),
        ([], [*TEXTS, "Bo"], "input has changed since out/part-000003.jsonl"),
    ],
)
def test_a_rerun_does_not_mix_settings_or_inputs(run, model_loaded_once, flags, texts, message):
    run(*SHARDED)
    before = shards()
    write_corpus(texts)
    status, _, errors = run(*SHARDED, *flags)
    assert (status, shards()) == (2, before)
    assert message in errors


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
    with Batch([Path(output[0])], "not needed", Options(), saved_results=True).documents() as documents:
        assert list(documents) == [nlp(text, id=str(number)) for number, text in enumerate(TEXTS)]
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
    monkeypatch.setattr("relatum._batch.cluster._TEXTS_PER_TASK", 1)
    write_corpus([*TEXTS, "\ud800", "Bo"])
    alone = run("extract", "in.jsonl", "--format", "jsonl")
    assert run("extract", "in.jsonl", "--format", "jsonl", "--scheduler", client.scheduler.address) == alone
    assert alone[0] == 1


def test_input_is_read_only_a_little_ahead(monkeypatch, client):
    from relatum._batch.cluster import process_on_cluster

    monkeypatch.setattr("relatum._batch.cluster._TEXTS_PER_TASK", 1)
    numbers = count()
    endless = (Text(number, "Ana left.", "") for number in numbers)
    results = process_on_cluster(endless, Setup.of("en", Options()), None, client.scheduler.address)
    assert [document.id for document in islice(results, 5)] == list(range(5))
    results.close()
    assert next(numbers) < 20


def test_a_worker_with_another_model_is_refused(client):
    from relatum._batch.cluster import process_on_cluster

    setup = replace(Setup.of("en", Options()), checksum="another")
    with pytest.raises(ModelError, match="a worker has another version"):
        list(process_on_cluster([Text(0, "Ana", "")], setup, None, client.scheduler.address))


def test_every_document_comes_once_despite_a_killed_worker_and_an_interruption(run, monkeypatch, client):
    import psutil

    monkeypatch.setattr("relatum._batch.cluster._TEXTS_PER_TASK", 1)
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
    from relatum._integrations import cluster

    def fatal_for_one(_, group):
        return [os._exit(1) if text.id == 1 else text.id for text in group]

    monkeypatch.setattr(cluster, "_run", fatal_for_one)
    client.run_on_scheduler(lambda dask_scheduler: setattr(dask_scheduler, "allowed_failures", 0))
    texts = [Text(number, "Ana", f"in:{number}") for number in range(3)]
    setup = Setup.of("en", Options())
    first, error, last = cluster.process_on_cluster(texts, setup, None, client.scheduler.address)
    assert (first, last) == (0, 2)
    assert str(error).startswith("in:1: every worker that tried it died")


def test_a_scheduler_that_is_not_there_is_one_error(run):
    dask = pytest.importorskip("dask")
    with socket.socket() as unheard, dask.config.set({"distributed.comm.timeouts.connect": "0.2s"}):
        unheard.bind(("127.0.0.1", 0))
        status, _, errors = run(*SHARDED, "--scheduler", f"127.0.0.1:{unheard.getsockname()[1]}")
    assert (status, errors.count("\n")) == (1, 1)
    assert "cannot reach a Dask scheduler" in errors
