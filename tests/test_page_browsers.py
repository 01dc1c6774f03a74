"""What a reader does with a saved page, in Chromium and in Firefox."""

import textwrap
from dataclasses import replace
from itertools import count

import pytest

import relatum
from relatum import Candidate, Explanation, Span
from tests.browser_tabs import DESKTOP, PHONE
from tests.documents import marked, related
from tests.fact_documents import deals
from tests.test_page import page_of

NAMES = "#entities .row > .clipped:not(.muted)"
IS_FOCUSED_AND_SEEN = """(text) => {
    const node = document.activeElement;
    const { left, top, width, height } = node.getBoundingClientRect();
    const seen = document.elementFromPoint(left + width / 2, top + height / 2);
    return node.textContent === text && seen === node;
}"""


@pytest.fixture
def show(tab, tmp_path):
    numbers = count()

    def show(*documents, size=DESKTOP):
        path = tmp_path / f"{next(numbers)}.html"
        path.write_bytes(page_of(*documents).encode())
        tab.resize(*size)
        tab.open(path.as_uri())
        return path

    return show


def with_confidence(document, entity, place, confidence):
    entities, mentions = list(document.entities), list(document.entities[entity].mentions)
    mentions[place] = replace(mentions[place], confidence=confidence)
    entities[entity] = replace(entities[entity], mentions=tuple(mentions))
    return replace(document, entities=tuple(entities))


def test_the_resolved_text_keeps_the_marks(tab, show, nlp):
    document = nlp('"I agree," said his wife. Maria Lopez is a doctor. She lives in Madrid. She’d left it.')
    show(document)
    marks = len(tab.texts("#text mark"))
    tab.click("#resolved")
    assert tab.texts("#text") == [document.resolved_text()] != [document.text]
    assert len(tab.texts("#text mark")) == marks
    assert "Maria Lopez" in tab.texts("mark .rewritten")


def test_the_slider_gives_the_text_of_resolve_at_its_threshold(tab, show, nlp):
    text = (
        "Tom met Bill after he had called him. Ana thanked Eva because she knew her dog. It barked at them."
    )
    show(nlp(text))
    tab.click("#resolved")
    expected = {least: relatum.load(min_confidence=least)(text).resolved_text() for least in (0, 0.5, 0.99)}
    assert expected[0] != expected[0.99]
    for least, resolved in expected.items():
        tab.set_value("#confidence", least)
        assert tab.texts("#text") == [resolved]
    tab.click("#reset")
    assert tab.texts("#text") == [nlp(text).resolved_text()]


def test_search_finds_a_person_in_another_document(tab, show):
    show(marked("{0:Ana} ran.", id="a"), marked("{0:Bo} met {1:Cy Lind}.", id="b"))
    tab.set_value("#search", "lind")
    assert tab.texts("#entities .elsewhere span") == ["Cy Lind", "b"]
    tab.click("#entities .elsewhere")
    assert tab.texts("#documents :checked, mark.selected, #selection h2") == ["b", "Cy Lind", "Cy Lind"]


def test_search_ignores_spelling_and_puts_names_first(tab, show):
    show(marked("{0:the aunt of Mr. Darcy} {0:she} {0:she}. {1:O’Brien}, {2:Søren} and {3:Mr. Darcy}."))
    for query, found in {
        "O'Brien": ["O’Brien"],
        "soren": ["Søren"],
        "Mr Darcy": ["Mr. Darcy", "the aunt of Mr. Darcy"],
    }.items():
        tab.set_value("#search", query)
        assert tab.texts(NAMES) == found


def test_the_chosen_document_survives_back_and_reload(tab, show):
    show(marked("One.", id="a"), marked("Two.", id="b"))
    tab.set_value("#documents", "b")
    show(marked("Elsewhere."))
    for step in (tab.back, tab.reload):
        step()
        assert tab.texts("#documents :checked, #text") == ["b", "Two."]


def far_apart():
    filler = "Nothing happened on that day.\n\n" * 300
    return marked(f"{{0:Ana}} ran, and {{0:she}} fell.\n\n{filler}{{1:Bo}} came.\n\n{filler}")


def test_a_tap_on_a_phone_shows_the_mention(tab, show):
    show(far_apart(), size=PHONE)
    tab.click("#entities .row:nth-child(2)")
    assert tab.evaluate(IS_FOCUSED_AND_SEEN, "Bo")


def test_tab_goes_from_a_picked_entity_to_its_mention(tab, show):
    show(far_apart())
    tab.run("() => document.querySelector('#entities .row').focus()")
    for key in ("End", "Enter", "Tab"):
        tab.press(key)
    assert tab.evaluate(IS_FOCUSED_AND_SEEN, "Bo")
    assert tab.evaluate("() => document.activeElement.tagName") == "MARK"


@pytest.mark.parametrize(
    "script",
    [
        "() => { document.querySelectorAll('#entities .row')[1].click(); [...marks].at(-1).focus(); }",
        "() => marks[0].dispatchEvent(new KeyboardEvent('keydown', { key: 'End', bubbles: true }))",
    ],
    ids=["picked and focused within one frame", "reached by a key"],
)
def test_a_far_mention_stays_in_view_when_the_text_around_it_is_laid_out(tab, show, script):
    show(far_apart())
    tab.press("Tab")  # so that the browser takes what follows for the keyboard's doing
    tab.run(f"() => {{ const marks = document.querySelectorAll('#text mark'); ({script})(); }}")
    assert tab.evaluate(IS_FOCUSED_AND_SEEN, "Bo")


def test_a_parent_and_a_child_get_an_arrow(tab, show):
    document = marked("{0:Ana} raised {1:Bo} with {2:Cy}.")
    for head, tail, detail in ((0, 1, "parent"), (1, 2, "child"), (0, 2, "spouse")):
        document = related(document, (head, 0), (tail, 0), "PER-SOC.family", detail=detail)
    show(document)
    assert tab.texts(".edge:has(.arrow) title") == ["Ana – parent_of → Bo", "Cy – parent_of → Bo"]


def test_only_what_holds_is_drawn_until_all_facts_are_asked_for(tab, show):
    show(deals())
    labels = ".edge:not(.doubtful) text"
    assert sorted(tab.texts(labels)) == ["acquired", "former: leads"]
    tab.click("#all-facts")
    assert set(tab.texts(labels)) == {
        "acquired",
        "former: leads",
        "possible: acquired",
        "denied: sued",
        "owns",
    }
    solid = """() => [...document.querySelectorAll(".edge")]
        .filter((edge) => getComputedStyle(edge.querySelector(".line")).strokeDasharray === "none")
        .map((edge) => edge.querySelector("text").textContent)"""
    assert sorted(tab.evaluate(solid)) == ["acquired", "owns"]


def test_an_entitys_facts_have_their_status_source_and_qualifiers(tab, show):
    show(deals())
    tab.set_value("#search", "quell")
    tab.click("#entities .row")
    assert tab.texts(".fact .wording, .fact small") == [
        "Mara Quell – resign",
        "time: May",
        "Mara Quell – former: leads → Orbell",
    ]
    tab.click(".fact")
    assert tab.texts(".notes *, .quote, #text .selected") == ["She", "time", "May", "She resigned in May."]
    tab.set_value("#search", "norvik")
    tab.click("#entities .row")
    assert tab.texts(".fact.possible small") == ["according to: Ivo Marsh"]


def test_raising_the_slider_refills_the_graph_and_the_panel_agrees(tab, show):
    document = marked(" ".join(f"{{{2 * n}:A{n}}} met {{{2 * n + 1}:B{n}}}." for n in range(40)))
    for n in range(40):
        document = related(document, (2 * n, 0), (2 * n + 1, 0), "PER-SOC.personal", 0.8 if n > 37 else 0.5)
    show(document)
    assert "A39" not in tab.texts(".node text")
    tab.run("() => document.querySelector('.edge').focus()")
    tab.press("Enter")
    assert "confidence 0.50" in tab.texts("#selection")[0]
    tab.set_value("#confidence", 0.7)
    assert tab.texts(".node:not(.doubtful) text") == ["A38", "B38", "A39", "B39"]
    assert tab.texts("#drawn, #selection") == ["2", ""]


def test_a_name_stays_marked_while_its_pronouns_are(tab, show):
    document = marked("{0:Ana} met {1:Bo}. {0:She} knew {0:her} way.")
    for entity, place, confidence in ((0, 0, 0.5), (1, 0, 0.5), (0, 1, 0.95)):
        document = with_confidence(document, entity, place, confidence)
    show(document)
    tab.click("#entities .row")
    tab.set_value("#confidence", 0.9)
    assert tab.texts("mark:not(.doubtful)") == tab.texts("mark.selected") == ["Ana", "She"]
    assert tab.texts("#summary, #entities .count, #selection header .muted") == [
        "1 entity · 2 mentions",
        "2",
        "person · 2 mentions",
    ]


def test_hard_wrapped_text_is_wrapped_once(tab, show):
    paragraph = "The harbour was quiet when the boats came in, and nobody on the quay looked up. " * 30
    height = "() => document.querySelector('#text').offsetHeight"
    show(marked(f"Title\n\n{paragraph}"))
    flowing = tab.evaluate(height)
    wrapped = "Title\r\n\r\n" + "\r\n".join(textwrap.wrap(paragraph, 76))
    show(marked(wrapped))
    assert (tab.evaluate(height), tab.texts("#text")) == (flowing, [wrapped])
    show(
        marked(
            "Ana: I told them that the boats were late, and that\n" * 9
            + "A whole sentence on its line.\n" * 9
        )
    )
    assert tab.texts(".soft") == []


def test_a_long_storys_explanations_are_small_and_all_there(tab, show):
    """As many pronouns and candidates as the model finds in 168 kB of a novel."""
    document = marked("{0:Ana} sat. " + "{0:She} looked out at the quay and said nothing. " * 3600)
    ana, *pronouns = (Span(each.start, each.end) for each in document.entities[0].mentions)
    candidate = Candidate(
        antecedent=ana, position=0, attributes=("she",), probability=0, factors=(), ruled_out_by="encoder"
    )
    ruled_out = tuple(replace(candidate, position=position) for position in range(1, 32))
    explanations = tuple(
        Explanation(
            pronoun=pronoun,
            antecedent=ana,
            candidates=(replace(candidate, probability=number % 100 / 100, ruled_out_by=None), *ruled_out),
        )
        for number, pronoun in enumerate(pronouns)
    )
    assert show(replace(document, explanations=explanations)).stat().st_size < 2_000_000
    tab.run("() => [...document.querySelectorAll('#text mark')].at(-2).click()")
    tab.wait_for("() => document.querySelector('.chosen')")
    assert tab.texts(".probability, #selection summary") == ["0.98", "31 ruled out by encoder"]
