"""`relatum graph` and its formats, each read back by another program's parser."""

import csv
import json
import os
import re
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import ladybug
import networkx as nx
import pytest
import rdflib

from relatum._graph import neo4j
from relatum._io.results.jsonl import json_line
from tests.graph_documents import document, organization, person

CAST = [person("Ada Voss", "Dr. Voss"), organization("Halden"), person("Tom Voss")]
DOCUMENTS = [
    document("a", CAST, [(0, "ORG-AFF.founder", 1, 0.9), (0, "PER-SOC.family.spouse", 2, 0.8)]),
    document("b", CAST[:2], [(0, "ORG-AFF.employment", 1, 0.6), (0, "ART.owner", 1, 0.5)]),
]
NEO4J_FIELD = re.compile(r"\w*:(ID|LABEL|START_ID|END_ID|TYPE)|\w+(:(long|double|string)(\[\])?)?")


@pytest.fixture(autouse=True)
def _in_a_folder_with_results(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    save(DOCUMENTS)


@pytest.fixture
def graph(run, monkeypatch):
    """Run the command on the saved results, for which it must not load a model."""
    monkeypatch.delattr("relatum._batch.work.read_model")

    def graph(output, *flags):
        assert run("graph", "saved.jsonl", "-o", output, *flags) == (0, "", "")
        return Path(output)

    return graph


def save(documents):
    Path("saved.jsonl").write_text("".join(json_line(each.to_dict()) for each in documents), encoding="utf-8")


def rows(path):
    with path.open(encoding="utf-8", newline="") as stream:
        return list(csv.DictReader(stream, strict=True))


def ask(path, query):
    return sorted(tuple(term.toPython() for term in row) for row in rdflib.Graph().parse(path).query(query))


def imported(script, query):
    """Ladybug speaks Cypher, but has declared tables in place of Neo4j's constraints and further labels."""
    database = ladybug.Connection(ladybug.Database(":memory:", buffer_pool_size=1 << 27, max_db_size=1 << 30))
    database.execute(
        "CREATE NODE TABLE Entity (id STRING PRIMARY KEY, name STRING, type STRING, aliases STRING[], "
        "documents STRING[], mentions INT64, key STRING)"
    )
    for kind in ("ART", "ORG_AFF", "PER_SOC"):
        database.execute(
            f"CREATE REL TABLE {kind} (FROM Entity TO Entity, subtype STRING, detail STRING, "
            "confidence DOUBLE, documents STRING[], evidence STRING)"
        )
    for statement in script.read_text(encoding="utf-8").split(";\n") * 2:
        if statement.startswith("UNWIND"):
            database.execute(statement)
    return sorted(database.execute(query).get_all())


def test_cypher_is_imported_by_a_graph_database(graph):
    script = graph("g.cypher")
    query = "MATCH (h)-[r]->(t) RETURN h.name, label(r), t.aliases, r.detail, r.confidence, r.documents"
    assert imported(script, query) == [
        ["Ada Voss", "ART", ["Halden"], None, 0.5, ["b"]],
        ["Ada Voss", "ORG_AFF", ["Halden"], None, 0.9, ["a", "b"]],
        ["Ada Voss", "PER_SOC", ["Tom Voss"], "spouse", 0.8, ["a"]],
    ]
    assert "MATCH (x:Entity {type: 'person'}) SET x:`Person`;" in script.read_text(encoding="utf-8")
    assert (graph("import") / "import.cypher").read_bytes() == script.read_bytes()


def test_graphml_is_read_back_by_networkx(graph):
    network = nx.read_graphml(graph("g.graphml"), force_multigraph=True)
    ids = {name: node for node, name in network.nodes(data="name")}
    assert network.nodes[ids["Ada Voss"]] == {
        "label": "Ada Voss",
        "name": "Ada Voss",
        "type": "person",
        "aliases": '["Ada Voss", "Dr. Voss"]',
        "documents": '["a", "b"]',
        "mentions": 4,
    }
    edges = {edge["type"]: edge for edge in network[ids["Ada Voss"]][ids["Halden"]].values()}
    assert {kind: edge["confidence"] for kind, edge in edges.items()} == {"ORG-AFF": 0.9, "ART": 0.5}
    assert {edge["label"] for edge in edges.values()} == {"ORG-AFF.founder", "ART.owner"}  # for Gephi
    assert json.loads(edges["ORG-AFF"]["evidence"])[1] == {
        "document": "b",
        "start": 0,
        "end": 30,
        "sentence": "Ada Voss / Dr. Voss / Halden /",
        "subtype": "employment",
        "confidence": 0.6,
    }
    assert [detail for *_, detail in network.edges(data="detail") if detail] == ["spouse"]


def test_turtle_is_read_back_by_rdflib(graph):
    path = graph("g.ttl")
    founders = "SELECT ?alias { ?who a type:person ; relation:founder ?what ; relatum:alias ?alias }"
    assert ask(path, founders) == [("Ada Voss",), ("Dr. Voss",)]
    evidence = """SELECT ?name ?document ?subtype {
        ?edge rdf:predicate relation:ORG-AFF ; rdf:object/rdfs:label ?name ; relatum:confidence 0.9 ;
            relatum:evidence [ relatum:document ?document ; relatum:subtype ?subtype ] }"""
    assert ask(path, evidence) == [("Halden", "a", "founder"), ("Halden", "b", "employment")]
    assert ask(path, "SELECT ?detail { ?edge a rdf:Statement ; relatum:detail ?detail }") == [("spouse",)]


def test_csv_follows_the_format_of_the_neo4j_importer(graph):
    folder = graph("import")
    nodes, relationships = rows(folder / "nodes.csv"), rows(folder / "relationships.csv")
    assert all(NEO4J_FIELD.fullmatch(field) for field in (*nodes[0], *relationships[0]))
    assert nodes[0][":LABEL"].split(";") == ["Entity", "Person"]
    assert nodes[0]["aliases:string[]"].split(";") == ["Ada Voss", "Dr. Voss"]
    names = {node["id:ID"]: node["name"] for node in nodes}
    assert [
        (
            names[row[":START_ID"]],
            row[":TYPE"],
            names[row[":END_ID"]],
            row["detail"],
            row["documents:string[]"],
        )
        for row in relationships
    ] == [
        ("Ada Voss", "ART", "Halden", "", "b"),
        ("Ada Voss", "ORG_AFF", "Halden", "", "a;b"),
        ("Ada Voss", "PER_SOC", "Tom Voss", "spouse", "a"),
    ]
    assert [float(row["confidence:double"]) for row in relationships] == [0.5, 0.9, 0.8]
    assert [each["document"] for each in json.loads(relationships[1]["evidence"])] == ["a", "b"]


@pytest.mark.parametrize(
    ("text", "written"),
    [
        ("</data><b>&amp; ]]> <!--", None),
        ('A" . <urn:a> <urn:b> """B\\', None),
        ("@nasa a;b =1+1", None),
        ("O'Neil\\'}] AS row // \\u0027 `x` $y", None),
        ("Zoë 😀 \\u0041 'x'", None),
        ("A\x00B\x1b[31m\ufffe\ud800", r"A\x00B\x1b[31m\ufffe\ud800"),
    ],
    ids=["markup", "turtle", "spreadsheet", "cypher", "unicode", "illegal in XML"],
)
def test_text_stays_text_in_every_format(graph, text, written):
    written = written or text
    save([document(text, [person(text), organization("Halden")], [(0, "ORG-AFF.founder", 1, 0.9)])])
    sentence = f"{written} / Halden /"

    network = nx.read_graphml(graph("g.graphml"))
    ((head, _, edge),) = network.edges(data=True)
    assert (network.nodes[head]["name"], json.loads(edge["documents"])) == (written, [written])
    assert json.loads(edge["evidence"])[0]["sentence"] == sentence

    query = """SELECT ?name ?document ?sentence { [] rdf:subject/rdfs:label ?name ;
        relatum:evidence [ relatum:document ?document ; relatum:sentence ?sentence ] }"""
    assert ask(graph("g.ttl"), query) == [(written, written, sentence)]

    folder = graph("import")
    query = "MATCH (h)-[r]->(t) RETURN h.name, h.aliases, r.documents, r.evidence"
    ((*values, evidence),) = imported(folder / "import.cypher", query)
    assert (values, json.loads(evidence)[0]["sentence"]) == ([written, [written], [written]], sentence)
    cells = {row["name"].removeprefix("'") for row in rows(folder / "nodes.csv")}
    assert cells == {written.replace(";", r"\x3b"), "Halden"}
    assert json.loads(rows(folder / "relationships.csv")[0]["evidence"])[0]["sentence"] == sentence


def test_odd_labels_stay_inside_their_iris_and_neo4j_labels(graph):
    label = '-> <b;"c".'
    original = document("a", [(label, "Ada"), organization("Halden")], [(0, "ORG-AFF.founder", 1, 0.9)])
    save([replace(original, relations=(replace(original.relations[0], type=label, subtype="~"),))])
    encoded = "%2D%3E%20%3Cb%3B%22c%22%2E"
    assert ask(graph("g.ttl"), "SELECT ?type ?kind { [] rdf:subject/a ?type ; rdf:predicate ?kind }") == [
        (f"urn:relatum:type:{encoded}", f"urn:relatum:relation:{encoded}")
    ]
    folder = graph("import")
    assert rows(folder / "nodes.csv")[0][":LABEL"] == "Entity;____b__c__"
    assert rows(folder / "relationships.csv")[0][":TYPE"] == "____b__c__"


def test_neo4j_gets_one_line_a_record_and_no_stray_array_delimiter(graph):
    cast = [organization("Voss;\r\nPryce"), ("place", "Leeds")]
    save([document(name, cast, [(0, "GEN-AFF.location", 1, 0.9)]) for name in ("a;b", "c\r\nd\u2028")])
    folder = graph("import")
    assert [len(path.read_text(encoding="utf-8").splitlines()) for path in sorted(folder.glob("*.csv"))] == [
        3,
        2,
    ]
    firm = rows(folder / "nodes.csv")[1]
    assert firm["aliases:string[]"].split(";") == [r"Voss\x3b Pryce"]
    assert firm["documents:string[]"].split(";") == [r"a\x3bb", r"c\r\nd\u2028"]


@pytest.mark.parametrize("formula", ["=1+1", "+1+1", "-1+1", "@SUM(1)", "\t=1+1", " =1+1", "A;=1+1"])
def test_no_cell_is_a_formula(graph, formula):
    cast = [(formula, formula), organization("Halden")]
    relations = [(0, f"{formula}.{formula}.{formula}", 1, 0.9)]
    save([document(name, cast, relations) for name in ("#first", formula)])
    for path in graph("import").glob("*.csv"):
        cells = [cell for row in rows(path) for value in row.values() for cell in value.split(";")]
        assert any(formula[-3:] in cell for cell in cells)
        assert not [cell for cell in cells if cell.lstrip().startswith(tuple("=+-@"))]


def test_flags(graph):
    assert len(nx.read_graphml(graph("g.graphml", "--no-merge"))) == 5
    assert nx.read_graphml(graph("g.xml", "--format", "graphml", "--min-confidence", "0.7")).size() == 2


def test_no_documents_give_an_empty_graph(graph):
    save([])
    assert len(nx.read_graphml(graph("g.graphml"))) == len(rdflib.Graph().parse(graph("g.ttl"))) == 0
    assert rows(graph("import") / "nodes.csv") == []


def test_the_bytes_depend_neither_on_the_order_of_documents_nor_on_hashing(graph):
    outputs = ["g.graphml", "g.ttl", "import"]
    for output in outputs:
        graph(output)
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
    for name in (
        "g.graphml",
        "g.ttl",
        "import/nodes.csv",
        "import/relationships.csv",
        "import/import.cypher",
    ):
        assert Path("again", name).read_bytes() == Path(name).read_bytes()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["g.csv"], "folder for Neo4j"),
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


def test_a_failed_write_leaves_the_folder_as_it_was(graph, run, monkeypatch):
    Path("import").mkdir()
    Path("import/mine.csv").write_text("kept")
    before = {path: path.read_bytes() for path in graph("import").iterdir()}
    assert len(before) == 4

    def full_disk(edge):
        raise OSError("No space left on device")

    monkeypatch.setattr(neo4j, "_relationship_row", full_disk)
    assert run("graph", "saved.jsonl", "-o", "import", "--no-merge")[0] == 1
    assert {path: path.read_bytes() for path in Path("import").iterdir()} == before


def test_text_and_saved_results_join_in_one_graph_despite_a_bad_record(run):
    Path("c.txt").write_text("Ada Voss lives in Leeds. She is an engineer.")
    Path("bad.jsonl").write_text("{")
    status, _, errors = run("graph", ".", "-o", "g.graphml")
    assert status == 1
    assert "bad.jsonl:1" in errors
    nodes = {node["name"]: node for node in nx.read_graphml("g.graphml").nodes.values()}
    assert json.loads(nodes["Ada Voss"]["documents"]) == ["a", "b", "c.txt"]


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
