import io
import json
import re
from dataclasses import replace

import pytest

from relatum import Candidate, Entity, Explanation, Replacement, Span
from relatum._views.page import write_page
from tests.browser import chromium, watched_tab
from tests.documents import HOSTILE_IN_PAGE, hostile, marked, mention, related

# The first two characters take two UTF-16 units each.
SOURCE = (
    "🚢𝒜 {0:Ana Núñez} runs {1:Orbel}. {0:She} married {2:Tom}. {3:{0:Her} yard} builds {4:boats}.\r\n\r\n"
    "{2:He}’d left {1:it}. "
)
RESOLVED = (
    "🚢𝒜 Ana Núñez runs Orbel. Ana Núñez married Tom. Ana Núñez's yard builds boats.\r\n\r\n"
    "Tom had left Orbel. "
)


def with_replacements(document):
    """Of every pronoun, all applied."""

    def replacement(pronoun, name):
        is_contracted = document.text.startswith("’d", pronoun.end)
        text = name + (" had" if is_contracted else "'s" * (pronoun.text == "Her"))
        end = pronoun.end + 2 * is_contracted
        return Replacement(
            start=pronoun.start, end=end, text=text, confidence=pronoun.confidence, applied=True
        )

    found = [
        replacement(each, entity.name)
        for entity in document.entities
        for each in entity.mentions
        if each.form == "pronoun"
    ]
    return replace(document, replacements=tuple(sorted(found, key=lambda each: each.start)))


def story():
    document = with_replacements(marked(SOURCE, types={1: "organization", 3: "place", 4: "object"}))
    document = related(document, (0, 0), (1, 0), "ORG-AFF.employment")
    document = related(document, (0, 1), (2, 0), "PER-SOC.family", 0.5, "spouse")
    ana, she = (Span(each.start, each.end) for each in document.entities[0].mentions[:2])
    chosen = Candidate(
        antecedent=ana,
        position=1,
        attributes=("feminine",),
        probability=0.93,
        factors=(("recency", 0.25), ("syntax", -1.5)),
        ruled_out_by=None,
    )
    orbel = replace(chosen, antecedent=document.entities[1].mentions[0].head, ruled_out_by="agreement")
    new = replace(chosen, antecedent=None, position=None, probability=0.07)
    return replace(
        document, explanations=(Explanation(pronoun=she, antecedent=ana, candidates=(orbel, new, chosen)),)
    )


def page_of(*documents):
    stream = io.StringIO()
    write_page(iter(documents), stream)
    return stream.getvalue()


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture
def show(browser, tmp_path):
    """Open the page of some documents, which must ask for nothing but itself."""
    path, requests = tmp_path / "page.html", set()
    with watched_tab(browser) as tab:
        tab.on("request", lambda request: requests.add(request.url))

        def show(*documents):
            path.write_bytes(page_of(*documents).encode())
            tab.goto(path.as_uri())
            return tab

        yield show
    assert requests == {path.as_uri()}


def texts(tab, selector):
    return tab.locator(selector).all_text_contents()


def word(tab, text):
    return tab.locator("#text").get_by_text(text, exact=True).first


def style(locator, name):
    return locator.evaluate("(node, name) => getComputedStyle(node)[name]", name)


def test_embedded_records_have_no_angle_bracket_and_read_back():
    documents = [hostile(), replace(story(), id="\ud800\u2028")]
    page = page_of(*documents)
    embedded = re.findall(r'<script type="application/json"[^>]*>(.*?)</script>', page, re.DOTALL)
    assert [json.loads(data) for data in embedded] == [
        replace(each, explanations=None).to_dict() for each in documents
    ]
    assert "<" not in "".join(embedded)
    assert b"<img" not in page.encode()


def test_the_policy_allows_only_the_pages_own_code():
    policy = re.search(r'Content-Security-Policy" content="(.*?)"', page_of())[1]
    sources = dict(rule.split(" ", 1) for rule in policy.split("; "))
    assert sources["default-src"] == "'none'"
    assert "connect-src" not in sources
    assert all(re.fullmatch("'sha256-[^ ]+'", sources[name]) for name in ("script-src", "style-src"))


def test_mentions_are_marked_by_code_point_nested_and_coloured_by_entity(show):
    tab = show(story())
    assert texts(tab, "#text") == [story().text]
    assert texts(tab, "#text mark") == "Ana Núñez|Orbel|She|Tom|Her yard|Her|boats|He|it".split("|")
    assert texts(tab, "#text mark mark") == ["Her"]
    ana, orbel, she, tom = (style(mark, "backgroundColor") for mark in tab.locator("#text mark").all()[:4])
    assert ana == she
    assert len({ana, orbel, tom}) == 3


def test_mentions_may_cross_each_other_and_paragraphs(show):
    document = marked("{0:One two}\n\nthree four")
    crossing = Entity(id=1, name="two", type="time", mentions=(mention(document.text, 4, 14),))
    tab = show(replace(document, entities=(*document.entities, crossing)))
    assert texts(tab, "#text") == [document.text]
    assert texts(tab, "#text mark") == ["One two", "two", "\n\nthree"]


def test_a_very_long_line_is_cut_between_sentences(show):
    document = marked("{0:Mr. Bo} ran. " * 1500)
    first, second, *rest = texts(show(document), "#text div")
    assert second.startswith("Mr. Bo")
    assert "".join([first, second, *rest]) == document.text


def test_pointing_lights_up_the_chain(show):
    tab = show(story())
    word(tab, "She").hover()
    assert texts(tab, "mark.lit") == ["Ana Núñez", "She", "Her"]
    assert texts(tab, ".row.lit .clipped, .node.lit text") == ["Ana Núñez"] * 2
    tab.hover("h1")
    assert texts(tab, ".lit") == []


def test_the_list_is_by_importance_and_can_be_searched_and_filtered(show):
    tab, names = show(story()), "#entities .clipped"
    assert texts(tab, names) == ["Ana Núñez", "Orbel", "Tom", "Her yard", "boats"]
    tab.fill("#search", "NUNEZ")
    assert texts(tab, names) == ["Ana Núñez"]
    tab.fill("#search", "he")
    assert texts(tab, names) == ["Her yard", "Ana Núñez", "Tom"]
    tab.select_option("#type", "place")
    assert texts(tab, names) == ["Her yard"]
    tab.select_option("#type", "object")
    assert texts(tab, "#entities") == ["No entities."]


def test_an_edge_leads_to_its_evidence(show):
    tab = show(story())
    assert texts(tab, ".edge:has(.arrow) text") == ["works_for"]
    tab.locator(".edge text", has_text="spouse").click()
    assert texts(tab, "#selection h2") == ["Ana Núñez – spouse_of – Tom"]
    assert texts(tab, ".quote") == ["She married Tom."]
    assert texts(tab, "#text .selected") == texts(tab, ".quote mark") == ["She", "Tom"]


def test_the_slider_hides_doubtful_facts_and_keeps_doubtful_pronouns(show):
    tab = show(story())
    tab.check("#resolved")
    assert texts(tab, "#text") == [RESOLVED]
    assert texts(tab, "mark .rewritten") == ["Ana Núñez", "Ana Núñez's", "Tom", "Orbel"]
    tab.fill("#confidence", "0.7")
    assert texts(tab, "#graph text:visible") == ["works_for", "Ana Núñez", "Orbel"]
    assert texts(tab, "#text") == [story().text]
    assert texts(tab, "mark.doubtful") == ["She", "Her", "He", "it"]


def test_the_models_resolved_text_keeps_its_marks(show, nlp):
    document = nlp(
        "Henry said he'd've gone, and that he’s lost his key. The twins ran. Their dog saw 'them'."
    )
    tab = show(document)
    tab.check("#resolved")
    assert texts(tab, "#text") == [document.resolved_text()] != [document.text]
    assert "Henry" in texts(tab, "mark .rewritten")


def test_a_pronoun_is_explained(show):
    tab = show(story())
    word(tab, "She").click()
    tab.wait_for_selector(".chosen")
    assert texts(tab, ".chosen td") == ["Ana Núñez ✓buffer 1, feminine", "0.93", "recency +0.25syntax -1.50"]
    assert texts(tab, ".probability") == ["0.93", "0.07"]
    assert texts(tab, "#selection details") == ["1 ruled out by agreementOrbel"]
    word(show(replace(story(), explanations=None)), "She").click()
    assert "fhmm" in tab.inner_text("#selection")


def test_everything_is_reached_by_keyboard(show):
    tab = show(story())

    def press(*keys):
        for key in keys:
            tab.keyboard.press(key)
        return tab.locator(":focus").text_content()

    assert press("/", "Tab", "Tab", "ArrowDown", "Enter").startswith("Orbel")
    assert texts(tab, "mark.selected") == ["Orbel", "it"]
    assert press("Tab") == "Orbel"
    assert press("ArrowLeft") == "Ana Núñez"
    assert press("ArrowDown") == "She"
    assert texts(tab, "mark.lit") == ["Ana Núñez", "She", "Her"]
    assert press("ArrowRight", "Enter") == "Tom"
    assert texts(tab, "#selection h2") == ["Tom"]
    assert press("Tab", "Tab", "Tab", "Enter", "Enter") == "›"
    assert texts(tab, "mark.current") == ["Tom"]
    assert press("Shift+Tab", "Shift+Tab", "ArrowRight", "Space").endswith("spouse_of")
    assert texts(tab, ".quote") == ["She married Tom."]
    press("Escape")
    assert texts(tab, ".selected, .current") == []


def test_it_follows_the_colour_scheme_and_fits_a_phone(show):
    tab = show(story())
    assert style(tab.locator("body"), "backgroundColor") == "rgb(255, 255, 255)"
    tab.emulate_media(color_scheme="dark")
    assert max(map(int, re.findall(r"\d+", style(tab.locator("body"), "backgroundColor")))) < 64
    tab.set_viewport_size({"width": 360, "height": 700})
    word(tab, "She").click()
    assert tab.evaluate("document.documentElement.scrollWidth") == 360
    assert tab.locator("#selection h2").bounding_box()["y"] < 700


def test_several_documents_or_none(show):
    tab = show(story(), marked("", id=None), marked("{0:Bo} ran.", id=0))
    assert texts(tab, "#documents option") == ["story", "Document 2", "0"]
    word(tab, "She").click()
    tab.select_option("#documents", index=1)
    assert texts(tab, "#text, #selection, #graph") == ["", "", ""]
    tab.select_option("#documents", index=2)
    assert texts(tab, "#text mark") == ["Bo"]
    assert show().inner_text("body") == "No documents."


def test_users_text_stays_text(show):
    tab = show(hostile())
    assert texts(tab, "#text") == [f"A{HOSTILE_IN_PAGE} met Bo."]
    tab.locator(".edge").press("Enter")
    for place in ("#entities", "#type", "#graph", "#selection h2", ".notes", ".quote"):
        assert HOSTILE_IN_PAGE in tab.text_content(place)
    assert "<img" in tab.title()
    assert tab.locator("img").count() == 0
    assert not {"\x1b", "\u202e"} & set(tab.inner_text("body"))


def test_fifty_thousand_words(show):
    copies = 3600
    # Ana is in every copy, and the other entities are new in each.
    sources = (
        re.sub(
            r"\{([1-4]):", lambda match, n=n: f"{{{int(match[1]) + 4 * n}:", SOURCE.replace("Tom", f"Tom{n}")
        )
        for n in range(copies)
    )
    resolved = "".join(RESOLVED.replace("Tom", f"Tom{n}") for n in range(copies))
    document = with_replacements(marked("".join(sources)))
    for n in range(copies):
        document = related(document, (0, 3 * n + 1), (4 * n + 2, 0), "PER-SOC.family")
    assert len(document.text.split()) > 50_000

    tab = show(document)
    assert tab.locator("#text mark").count() == 9 * copies
    assert f"of {copies:,}" in tab.text_content("#drawn")
    listed = tab.locator("#entities .row").count()
    tab.locator("#entities .more").click()
    assert tab.locator("#entities .row").count() == 2 * listed

    last = f"Tom{copies - 1}"
    tab.fill("#search", last)
    tab.click("#entities .row")
    assert last in texts(tab, ".node text")
    tab.wait_for_function(
        "() => document.querySelector('mark.selected').getBoundingClientRect().y < innerHeight"
    )
    tab.check("#resolved")
    assert tab.text_content("#text") == resolved
    assert tab.locator("#text mark").count() == 9 * copies
