"""`relatum graph`: its flags, and what it does with inputs and outputs."""

import json
import os
import subprocess
import sys
from pathlib import Path

import networkx as nx
import pytest
import rdflib

import relatum
from relatum._graph import neo4j
from relatum._io.results.parquet import write_parquet
from tests.saved_results import DOCUMENTS, FILES, rows, save

pytestmark = pytest.mark.usefixtures("in_a_folder_with_results")


def test_a_graph_in_its_input_folder_is_replaced_and_never_read(run_graph, run):
    for output in FILES * 2:
        assert run("graph", ".", "-o", output)[0] == 0
    assert len(rows(Path("g.csv"))) == len(relatum.graph(DOCUMENTS).facts)


def test_a_table_does_not_replace_saved_results_or_a_users_file(run):
    with Path("results.parquet").open("wb") as stream:
        write_parquet(DOCUMENTS, stream)
    Path("mine.csv").write_text("subject,predicate,object\n")
    built = relatum.graph("results.parquet")
    for name in ("results.parquet", "mine.csv"):
        assert run("graph", "saved.jsonl", "-o", name)[0] == 2
        with pytest.raises(relatum.OptionError, match="force=True"):
            built.save(name)
    built.save("mine.csv", force=True)
    assert len(rows(Path("mine.csv"))) == len(built.facts) == 5


def test_python_takes_records_and_documents_without_ids(caplog):
    records = [each.to_dict() | {"id": None} for each in DOCUMENTS]
    facts = relatum.graph(records).facts
    assert [*map(str, facts)] == [*map(str, relatum.graph(DOCUMENTS).facts)]
    assert ({id for fact in facts for id in fact.documents}, caplog.text) == ({"document", "document#2"}, "")
    with pytest.raises(relatum.InputError, match="document 1"):
        relatum.graph({"text": "Hi."})


def test_python_saves_what_the_command_does(run_graph):
    for name in FILES:
        relatum.graph(DOCUMENTS).save(f"python-{name}")
        assert Path(f"python-{name}").read_bytes() == run_graph(name).read_bytes()


@pytest.mark.parametrize(
    ("flags", "nodes", "edges"),
    [
        ("", 6, 4),
        ("--no-merge", 8, 4),
        ("--min-confidence 0.85", 6, 2),
        ("--status possible,denied", 6, 2),
        ("--status former --status denied", 6, 2),
        ("--types person", 3, 1),
        ("--predicates acquired,leads", 3, 2),
        ("--unnamed", 7, 5),
        ("--edges cooccurrence", 3, 2),
    ],
)
def test_flags(run_graph, flags, nodes, edges):
    network = nx.read_graphml(run_graph("g.xml", "--format", "graphml", *flags.split()))
    assert (len(network), network.size()) == (nodes, edges)


def test_no_documents_give_an_empty_graph(run_graph):
    save([])
    assert len(nx.read_graphml(run_graph("g.graphml"))) == len(rdflib.Graph().parse(run_graph("g.ttl"))) == 0
    assert rows(run_graph("import") / "nodes.csv") == []


def test_the_bytes_depend_neither_on_the_order_of_documents_nor_on_hashing(run_graph):
    outputs = [*FILES, "import"]
    for output in outputs:
        run_graph(output)
    save(DOCUMENTS[::-1])
    Path("again").mkdir()
    program = f"""
from relatum._cli.app import app
for output in {outputs}:
    app(["graph", "../saved.jsonl", "-o", output], standalone_mode=False)
"""
    subprocess.run(
        [sys.executable, "-c", program], check=True, cwd="again", env=os.environ | {"PYTHONHASHSEED": "1"}
    )
    for name in (*FILES, *Path("import").iterdir()):
        assert Path("again", name).read_bytes() == Path(name).read_bytes()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["g.txt"], "folder for Neo4j"),
        (["g.ttl", "--status", "true"], "asserted, former"),
        (["-"], "standard output"),
        (["missing/g.ttl"], "no folder"),
        (["saved.jsonl", "--format", "neo4j"], "need a folder"),
        (["saved.jsonl", "--format", "turtle"], "also an input"),
    ],
)
def test_a_wrong_output_is_refused(run, arguments, cause):
    status, _, errors = run("graph", "saved.jsonl", "-o", *arguments)
    assert (status, len(errors.splitlines())) == (2, 1)
    assert cause in errors
    assert [path.name for path in Path().iterdir()] == ["saved.jsonl"]


def test_a_failed_write_leaves_the_folder_as_it_was(run_graph, run, monkeypatch):
    Path("import").mkdir()
    Path("import/mine.csv").write_text("kept")
    before = {path: path.read_bytes() for path in run_graph("import").iterdir()}
    assert len(before) == 5

    def full_disk(edge):
        raise OSError("No space left on device")

    monkeypatch.setattr(neo4j, "relationship_type", full_disk)
    assert run("graph", "saved.jsonl", "-o", "import", "--no-merge")[0] == 1
    assert {path: path.read_bytes() for path in Path("import").iterdir()} == before


def test_text_and_saved_results_join_in_one_graph_despite_a_bad_record(run):
    Path("c.txt").write_text("Mara Quell lives in Leeds. She is an engineer.")
    Path("bad.jsonl").write_text("{")
    status, _, errors = run("graph", ".", "-o", "g.graphml")
    assert status == 1
    assert "bad.jsonl:1" in errors
    nodes = {node["name"]: node for node in nx.read_graphml("g.graphml").nodes.values()}
    assert json.loads(nodes["Mara Quell"]["documents"]) == ["a", "b", "c.txt"]


@pytest.mark.parametrize(
    "damage",
    [
        {"confidence": "high"},
        {"confidence": float("nan")},
        {"subtype": None},
        {"detail": 1},
        {"evidence": [{"head": [0, 1], "tail": [2, 3], "sentence": [0.5, 9]}]},
    ],
)
def test_a_damaged_relation_is_an_error_with_its_line(run, damage):
    record = DOCUMENTS[0].to_dict()
    record["relations"][0] |= damage
    Path("bad.jsonl").write_text(json.dumps(record))
    status, _, errors = run("graph", "bad.jsonl", "saved.jsonl", "-o", "g.ttl")
    assert (status, len(errors.splitlines()), Path("g.ttl").exists()) == (1, 1, True)
    assert "bad.jsonl:1" in errors
