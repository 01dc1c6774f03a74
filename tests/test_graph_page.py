"""The page of a whole collection, in Chromium and in Firefox."""

import re
from dataclasses import replace

import pytest

import relatum
from tests.browser_tabs import DESKTOP, PHONE
from tests.documents import HOSTILE_IN_PAGE, hostile
from tests.fact_documents import deals, named, stated

NAMES, FACTS = "#entities .clipped", "#selection .row .wording"
DRAWING = "document.querySelector('#canvas')._cyreg.cy"
SALE = "Orbell – acquired → Talmer"


def tenure():
    """Its first characters take two UTF-16 units each, and its sentence is far down."""
    text = "\ufeff🚢𝒜.\n" + "It rained.\n" * 200 + "{0:Søren O’Brien} led {1:Orbell} from 2001 to 2009."
    document = named(text, id="tenure", types={1: "organization"})
    return stated(document, 0, "leads", 1, "former", time=("2001 to 2009", "2001/2009"))


@pytest.fixture
def show(tab, tmp_path):
    def show(graph=None, size=DESKTOP):
        (graph or relatum.graph([deals(), tenure()], status="all")).save(tmp_path / "graph.html")
        tab.resize(*size)
        tab.open((tmp_path / "graph.html").as_uri())
        tab.wait_for_texts("#loading", [])

    return show


def select(tab, query, name):
    tab.set_value("#search", query)
    assert tab.texts(NAMES) == [name]
    tab.click("#entities .row")
    tab.wait_for_texts("#selection h2", [name])


def drawn(tab, selector):
    return sorted(tab.evaluate(f"(s) => {DRAWING}.$(s).map((each) => each.data('label'))", selector))


def test_the_page_may_run_only_its_own_code_and_credits_its_library(tmp_path):
    relatum.graph(hostile()).save(tmp_path / "graph.html")
    page = (tmp_path / "graph.html").read_text(encoding="utf-8")
    assert re.search(
        r"default-src 'none'; style-src 'sha256-\S+'; script-src( 'sha256-\S+'){2}; img-src", page
    )
    assert "The Cytoscape Consortium" in page
    assert "onerror=" not in page


def test_search_leads_to_an_entitys_neighbours_and_back(tab, show):
    show()
    assert tab.texts("#summary") == ["6 entities · 6 facts from 2 documents"]
    select(tab, "soren o'brien", "Søren O’Brien")
    assert drawn(tab, "node") == ["Orbell", "Søren O’Brien"]
    tab.run(f"() => {{ {DRAWING}.$('node[label = \"Orbell\"]').emit('tap'); }}")
    tab.wait_for_texts("#selection h2", ["Orbell"])
    assert drawn(tab, "node") == ["Mara Quell", "Norvik", "Orbell", "Søren O’Brien", "Talmer"]
    tab.back()
    tab.wait_for_texts("#selection h2", ["Søren O’Brien"])
    tab.reload()
    tab.wait_for_texts("#selection h2", ["Søren O’Brien"])


def test_only_what_holds_is_a_solid_edge(tab, show):
    show()
    script = f"() => {DRAWING}.edges().map((edge) => [edge.data('label'), edge.style('line-style')])"
    assert dict(tab.evaluate(script)) == {
        "acquired": "solid",
        **dict.fromkeys(["former: leads", "possible: acquired", "denied: sued"], "dashed"),
    }
    assert "Mara Quell – resign" in tab.texts(FACTS)
    assert tab.texts(".fact.possible small") == ["according to: Ivo Marsh"]


def test_filters(tab, show):
    show()
    tab.click("#predicates [value=acquired]")
    assert drawn(tab, "edge") == ["acquired", "possible: acquired"]
    tab.click("#statuses [value=possible]")
    assert (tab.texts(FACTS), drawn(tab, "edge")) == ([SALE], ["acquired"])
    tab.click("#predicates [value=acquired]")
    tab.set_value("#confidence", 0.92)
    assert tab.texts(FACTS) == [SALE]
    tab.set_value("#confidence", 0)
    for period, expected in {
        ("2019/6", ""): ["acquired"],
        ("2005-03-01", "2018"): ["former: leads"],
        ("2010", "2018"): [],
    }.items():
        for selector, date in zip(("#from", "#to"), period, strict=True):
            tab.set_value(selector, date)
        assert drawn(tab, "edge") == expected
    tab.set_value("#from", "last year")
    assert len(tab.texts("#from:invalid")) == 1


@pytest.mark.parametrize("size", [DESKTOP, PHONE], ids=["desktop", "phone"])
def test_evidence_opens_in_its_document(tab, show, size):
    show(size=size)
    select(tab, "søren", "Søren O’Brien")
    tab.click("#selection .fact")
    tab.wait_for_texts(".quote mark", ["Søren O’Brien", "Orbell"])
    assert tab.texts(".notes *") == ["time", "2001 to 2009 (2001/2009)"]
    tab.click(".quote")
    tab.wait_for_texts("#title, #sentence", ["tenure", "Søren O’Brien led Orbell from 2001 to 2009."])
    assert tab.texts("#text") == [tenure().text]
    assert tab.evaluate("""() => {
        const { left, top } = document.querySelector("#sentence").getClientRects()[0];
        return Boolean(document.elementFromPoint(left + 3, top + 3).closest("#sentence"));
    }""")


def test_users_text_stays_text(tab, show):
    show(relatum.graph(hostile()))
    tab.click("#selection .fact")
    tab.wait_for_texts(".quote .sentence", [f"A{HOSTILE_IN_PAGE} met Bo."])
    for place in ("#entities", "#predicates", "#selection h2", ".notes", ".quote small"):
        assert "<img src=x" in tab.texts(place)[0]
    assert tab.texts("img") == []
    assert not {"\x1b", "\u202e"} & set(tab.texts("#collection")[0])


def test_an_empty_graph(tab, show):
    show(relatum.graph([]))
    assert tab.texts("#entities, #drawn") == ["No entities.", "No facts."]


def test_of_ten_thousand_entities_only_a_part_is_listed_and_drawn(tab, show):
    graph = relatum.graph(deals(), predicates="acquired")
    (sale,) = graph.facts
    units = [replace(sale.object, id=f"unit-{n}", name=f"Unit {n}", aliases=()) for n in range(10_000)]
    sales = (replace(sale, id=f"edge-{n}", object=unit, qualifiers=()) for n, unit in enumerate(units))
    show(replace(graph, nodes=(sale.subject, *units), facts=tuple(sales)))
    assert (len(tab.texts(NAMES)), len(tab.texts(FACTS)), len(drawn(tab, "node"))) == (200, 200, 28)
    assert tab.texts("#drawn")[0].startswith("27 of 10,000 edges drawn")
    select(tab, "unit 9999", "Unit 9999")
    assert drawn(tab, "node") == ["Orbell", "Unit 9999"]
