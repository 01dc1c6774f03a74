"""The graph's formats, each read back by another program's parser."""

import json
import re
from dataclasses import replace
from xml.etree import ElementTree

import ladybug
import networkx as nx
import pyarrow.parquet
import pytest
import rdflib

import relatum
from tests.fact_documents import named, stated
from tests.graph_documents import document, organization, person
from tests.saved_results import DOCUMENTS, rows, save

pytestmark = pytest.mark.usefixtures("in_a_folder_with_results")

SALE = "Norvik sold Talmer to Orbell in 2019 for $4m."
NEO4J_FIELD = re.compile(r"\w*:(ID|LABEL|START_ID|END_ID|TYPE)|\w+(:(long|double|string)(\[\])?)?")


def ask(path, query):
    return sorted(tuple(term.toPython() for term in row) for row in rdflib.Graph().parse(path).query(query))


def imported(script, query):
    """Ladybug speaks Cypher, but has declared tables in place of Neo4j's constraints and further labels."""
    database = ladybug.Connection(ladybug.Database(":memory:", buffer_pool_size=1 << 27, max_db_size=1 << 30))
    database.execute(
        "CREATE NODE TABLE Entity (id STRING PRIMARY KEY, name STRING, type STRING, aliases STRING[], "
        "documents STRING[], mentions INT64, key STRING, facts STRING)"
    )
    text = script.read_text(encoding="utf-8")
    strings = "id predicate status origin time place amount role qualifiers evidence type subtype detail"
    for kind in set(re.findall(r"\[x:`(\w+)`", text)):
        database.execute(
            f"CREATE REL TABLE {kind} (FROM Entity TO Entity, {strings.replace(' ', ' STRING, ')} STRING, "
            "confidence DOUBLE, weight INT64, sources STRING[], documents STRING[])"
        )
    for statement in text.split(";\n") * 2:
        if statement.startswith("UNWIND"):
            database.execute(statement)
    return sorted(database.execute(query).get_all())


def test_cypher_is_imported_by_a_graph_database(run_graph):
    script = run_graph("g.cypher", "--status", "all")
    query = "MATCH (s)-[r]->(o) RETURN s.name, label(r), o.aliases, r.type, r.time, r.sources, r.confidence"
    assert imported(script, query) == [
        ["Mara Quell", "FORMER_LEADS", ["Orbell"], "ORG-AFF", None, [], 0.8],
        ["Mara Quell", "FOUNDED", ["Orbell"], "ORG-AFF", None, [], 0.9],
        ["Mara Quell", "SPOUSE_OF", ["Tom Voss"], "PER-SOC", None, [], 0.8],
        ["Norvik", "DENIED_SUED", ["Orbell"], None, None, [], 0.6],
        ["Orbell", "ACQUIRED", ["Talmer"], None, "2019", [], 0.94],
        ["Orbell", "POSSIBLE_ACQUIRED", ["Norvik"], None, None, ["Ivo Marsh"], 0.7],
    ]
    ((facts,),) = imported(script, "MATCH (n {name: 'Mara Quell'}) RETURN n.facts")
    assert [(each["predicate"], each["time"]) for each in json.loads(facts)] == [("resign", "May")]
    assert "MATCH (x:Entity {type: 'person'}) SET x:`Person`;" in script.read_text(encoding="utf-8")
    assert (run_graph("import", "--status", "all") / "import.cypher").read_bytes() == script.read_bytes()


def test_two_occasions_stay_two_relationships(run_graph):
    fines = named("{0:Ofwel} fined {1:Orbell} in 2019. {0:Ofwel} fined {1:Orbell} in 2021.")
    for year in ("2019", "2021"):
        fines = stated(fines, 0, "fine", 1, time=(year, year))
    save([fines])
    assert imported(run_graph("g.cypher"), "MATCH ()-[r:FINE]->() RETURN r.time") == [["2019"], ["2021"]]


def test_graphml_is_read_back_by_networkx(run_graph):
    network = nx.read_graphml(run_graph("g.graphml", "--status", "all"), force_multigraph=True)
    ids = {name: node for node, name in network.nodes(data="name")}
    mara = network.nodes[ids["Mara Quell"]]
    assert [each["label"] for each in json.loads(mara.pop("facts"))] == ["resign"]
    assert mara == {
        "label": "Mara Quell",
        "name": "Mara Quell",
        "type": "person",
        "aliases": '["Mara Quell", "Quell"]',
        "documents": '["a", "b"]',
        "mentions": 4,
    }
    posts = network[ids["Mara Quell"]][ids["Orbell"]].values()
    assert [(edge["label"], edge["predicate"], edge["status"], edge["subtype"]) for edge in posts] == [
        ("founded", "founded", "asserted", "founder"),
        ("former: leads", "leads", "former", "employment"),
    ]
    assert {"denied: sued", "possible: acquired"} < {label for *_, label in network.edges(data="label")}
    (sale,) = network[ids["Orbell"]][ids["Talmer"]].values()
    assert (sale["time"], sale["amount"], sale["weight"]) == ("2019", "4000000 USD", 1)
    qualifiers = [
        {"role": "time", "text": "2019", "value": "2019"},
        {"role": "amount", "text": "$4m", "value": "4000000 USD"},
        {"role": "from", "text": "Norvik"},
    ]
    assert json.loads(sale["qualifiers"]) == qualifiers
    assert json.loads(sale["evidence"]) == [
        {
            "document": "a",
            "start": 0,
            "end": 45,
            "sentence": SALE,
            "confidence": 0.94,
            "qualifiers": qualifiers,
        }
    ]


def test_graphml_has_what_gephi_takes_for_labels_weights_and_kinds_of_edges(run_graph):
    tree = ElementTree.parse(run_graph("g.graphml"))
    kinds = [edge.get("label") for edge in tree.findall(".//{*}edge")]
    assert kinds == ["founded", "former: leads", "spouse_of", "acquired"]
    keys = tree.findall("{*}key")
    ids = {(key.get("for"), key.get("attr.name")): key.get("id") for key in keys}
    assert [ids["node", "label"], ids["edge", "label"], ids["edge", "weight"]] == [
        "label",
        "edgelabel",
        "weight",
    ]
    assert len(set(ids.values())) == len(keys)


def test_turtle_is_read_back_by_rdflib(run_graph):
    path = run_graph("g.ttl", "--status", "all")
    founders = "SELECT ?alias { ?who a type:person ; fact:founded ?what ; relatum:alias ?alias }"
    assert ask(path, founders) == [("Mara Quell",), ("Quell",)]
    evidence = """SELECT ?name ?value ?sentence {
        ?edge rdf:predicate fact:acquired ; rdf:object/rdfs:label ?name ; relatum:confidence 0.94 ;
            relatum:qualifier [ relatum:role "amount" ; relatum:value ?value ] ;
            relatum:evidence [ relatum:document "a" ; relatum:sentence ?sentence ] }"""
    assert ask(path, evidence) == [("Talmer", "4000000 USD", SALE)]
    assert ask(path, "SELECT ?name { ?who fact:resign true ; rdfs:label ?name }") == [("Mara Quell",)]
    assert ask(path, "SELECT ?who { [] rdf:predicate possible:acquired ; relatum:source ?who }") == [
        ("Ivo Marsh",)
    ]


def test_in_turtle_only_what_holds_is_a_plain_triple(run_graph):
    query = """SELECT ?one ?link ?other {
        ?s a type:organization ; rdfs:label ?one ; ?link ?o . ?o rdfs:label ?other }"""
    assert ask(run_graph("g.ttl", "--status", "all"), query) == [
        ("Norvik", "urn:relatum:denied:sued", "Orbell"),
        ("Orbell", "urn:relatum:fact:acquired", "Talmer"),
        ("Orbell", "urn:relatum:possible:acquired", "Norvik"),
        ("Talmer", "urn:relatum:relation:PART-WHOLE", "Orbell"),
        ("Talmer", "urn:relatum:relation:subsidiary", "Orbell"),
    ]
    assert ask("g.ttl", "SELECT ?s { ?s fact:leads|relation:employment ?o }") == []


def test_csv_follows_the_format_of_the_neo4j_importer(run_graph):
    folder = run_graph("import", "--status", "all")
    nodes, relationships = rows(folder / "nodes.csv"), rows(folder / "relationships.csv")
    assert all(NEO4J_FIELD.fullmatch(field) for field in (*nodes[0], *relationships[0]))
    assert nodes[1][":LABEL"].split(";") == ["Entity", "Person"]
    assert nodes[1]["aliases:string[]"].split(";") == ["Mara Quell", "Quell"]
    names = {node["id:ID"]: node["name"] for node in nodes}
    found = [
        [names[row[":START_ID"]], row[":TYPE"], names[row[":END_ID"]], row["id"]] for row in relationships
    ]
    query = "MATCH (s)-[r]->(o) RETURN s.name, label(r), o.name, r.id"
    assert sorted(found) == imported(folder / "import.cypher", query)
    assert "UNWIND" not in (folder / "finish.cypher").read_text(encoding="utf-8")


def test_the_table_is_the_same_in_csv_parquet_and_python(run_graph):
    expected = relatum.graph(DOCUMENTS, status="all").rows()
    assert pyarrow.parquet.read_table(run_graph("g.parquet", "--status", "all")).to_pylist() == expected
    as_text = [{name: "" if cell is None else str(cell) for name, cell in row.items()} for row in expected]
    assert rows(run_graph("g.csv", "--status", "all")) == as_text
    columns = "subject predicate object status sources time amount other_qualifiers".split()
    assert [[row[name] for name in columns] for row in as_text if row["document"] == "a"] == [
        ["Mara Quell", "leads", "Orbell", "former", "", "", "", ""],
        ["Mara Quell", "resign", "", "asserted", "", "May", "", ""],
        ["Norvik", "sued", "Orbell", "denied", "", "", "", ""],
        ["Orbell", "acquired", "Norvik", "possible", "Ivo Marsh", "", "", ""],
        ["Orbell", "acquired", "Talmer", "asserted", "", "2019", "4000000 USD", "from: Norvik"],
    ]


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
def test_text_stays_text_in_every_format(run_graph, text, written):
    written = written or text
    save([document(text, [person(text), organization("Halden")], [(0, "ORG-AFF.founder", 1, 0.9)])])
    sentence = f"{written} / Halden /"

    network = nx.read_graphml(run_graph("g.graphml"))
    ((head, _, edge),) = network.edges(data=True)
    assert (network.nodes[head]["name"], json.loads(edge["documents"])) == (written, [written])
    assert json.loads(edge["evidence"])[0]["sentence"] == sentence

    query = """SELECT ?name ?document ?sentence { [] rdf:subject/rdfs:label ?name ;
        relatum:evidence [ relatum:document ?document ; relatum:sentence ?sentence ] }"""
    assert ask(run_graph("g.ttl"), query) == [(written, written, sentence)]

    folder = run_graph("import")
    query = "MATCH (h)-[r]->(t) RETURN h.name, h.aliases, r.documents, r.evidence"
    ((*values, evidence),) = imported(folder / "import.cypher", query)
    assert (values, json.loads(evidence)[0]["sentence"]) == ([written, [written], [written]], sentence)
    # What the CSV files cannot hold as it is, the short script sets.
    in_csv = {row["name"] for row in rows(folder / "nodes.csv")}
    restored = imported(folder / "finish.cypher", "MATCH (n) RETURN n.name, n.aliases")
    assert ([written, [written]] in restored) == (";" in written)
    assert (written in in_csv) == (not written.startswith("@"))
    assert pyarrow.parquet.read_table(run_graph("g.parquet"))["sentence"].to_pylist() == [sentence]
    assert json.loads(rows(folder / "relationships.csv")[0]["evidence"])[0]["sentence"] == sentence


def test_odd_labels_stay_inside_their_iris_and_neo4j_labels(run_graph):
    label = '-> <b;"c".'
    original = document("a", [(label, "Ada"), organization("Halden")], [(0, "ORG-AFF.founder", 1, 0.9)])
    save([replace(original, facts=(replace(original.facts[0], predicate=label, origin="user"),))])
    encoded = "%2D%3E%20%3Cb%3B%22c%22%2E"
    assert ask(run_graph("g.ttl"), "SELECT ?type ?kind { [] rdf:subject/a ?type ; rdf:predicate ?kind }") == [
        (f"urn:relatum:type:{encoded}", f"urn:relatum:fact:{encoded}")
    ]
    folder = run_graph("import")
    assert rows(folder / "nodes.csv")[0][":LABEL"] == "Entity;____b__c__"
    assert rows(folder / "relationships.csv")[0][":TYPE"] == "____B__C__"


def test_neo4j_gets_one_line_a_record_and_no_stray_array_delimiter(run_graph):
    cast = [organization("Voss;\r\nPryce"), ("place", "Leeds")]
    save([document(name, cast, [(0, "GEN-AFF.location", 1, 0.9)]) for name in ("a;b", "c\r\nd\u2028")])
    folder = run_graph("import")
    assert [len(path.read_text(encoding="utf-8").splitlines()) for path in sorted(folder.glob("*.csv"))] == [
        3,
        2,
    ]
    firm = rows(folder / "nodes.csv")[1]
    assert firm["name"] == "Voss; Pryce"
    assert firm["aliases:string[]"].split(";") == [r"Voss\x3b Pryce"]
    assert firm["documents:string[]"].split(";") == [r"a\x3bb", r"c\r\nd\u2028"]


@pytest.mark.parametrize("formula", ["=1+1", "+1+1", "-1+1", "@SUM(1)", "\t=1+1", " =1+1", "A;=1+1"])
def test_no_cell_is_a_formula(run_graph, formula):
    cast = [(formula, formula), organization("Halden")]
    relations = [(0, f"{formula}.{formula}.{formula}", 1, 0.9)]
    save([document(name, cast, relations) for name in ("#first", formula)])
    for path in (*run_graph("import").glob("*.csv"), run_graph("g.csv")):
        cells = [cell for row in rows(path) for value in row.values() for cell in value.split(";")]
        assert any(formula[-3:] in cell for cell in cells)
        assert not [cell for cell in cells if cell.lstrip().startswith(tuple("=+-@"))]
