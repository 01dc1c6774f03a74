import json
import re
from collections import Counter
from html import unescape

import pytest
from hypothesis import given
from hypothesis import strategies as st

from relatum import Span
from relatum._core.corpus import AnnotatedText
from relatum._evaluation.metrics.annotation import Annotation
from relatum._evaluation.metrics.coreference import CoreferenceScorer
from relatum._evaluation.metrics.mistakes import find_mistakes
from relatum._evaluation.metrics.report import Report
from relatum._io.results.jsonl import json_line
from relatum._views.mistakes import mistakes_page
from tests.browser import chromium, watched_tab
from tests.documents import HOSTILE, marked

KEY = "🚢 {0:Ana} met {1:the tall Bo}.\n{0:She} saw {1:him}, and {0:she} left."
RESPONSE = "🚢 {0:Ana} met the tall {1:Bo}. {1:She} saw {2:him}, and {1:she} left."


def page_of(key, response, **settings):
    report = Report(mistakes=[], documents=1, **settings)
    key = Annotation.of_corpus(key) if isinstance(key, AnnotatedText) else Annotation.of_document(key)
    report.compare(key, Annotation.of_document(response))
    return "".join(mistakes_page(report))


def rows(page):
    """Each mistake as [kind, context, note], with its marks as brackets."""
    bracketed = re.sub("<mark[^>]*>", "[", page).replace("</mark>", "]")
    found = re.findall("<li .*?<span.*?>(.*?)</span><p.*?>(.*?)</p><p.*?>(.*?)</p>", bracketed)
    return [list(map(unescape, row)) for row in found]


@st.composite
def chains(draw):
    entity_of = draw(st.dictionaries(st.integers(0, 9), st.integers(0, 3)))
    return [
        [Span(i, i + 1) for i in entity_of if entity_of[i] == entity] for entity in set(entity_of.values())
    ]


@given(chains(), chains())
def test_the_mistakes_are_those_that_the_scores_count(key, response):
    scorer = CoreferenceScorer()
    scorer.add(key, response)
    counts = Counter((type(mistake).__name__, mistake.fault) for mistake in find_mistakes(key, response))
    for kind, metric in (("MentionMistake", "mentions"), ("LinkMistake", "muc")):
        score = scorer.scores()[metric]
        assert counts[kind, "missed"] == score.expected - score.recalled
        assert counts[kind, "wrong"] == score.predicted - score.correct


def test_each_mistake_is_shown_in_context_with_the_other_sides_view():
    assert rows(page_of(marked(KEY), marked(RESPONSE))) == [
        ["Missed mention", "🚢 Ana met [the tall Bo]. She saw him, and she left.", "The model has “Bo”."],
        [
            "Wrong mention",
            "🚢 Ana met the tall [Bo]. She saw him, and she left.",
            "The key has “the tall Bo”.",
        ],
        [
            "Missed link",
            "🚢 [Ana] met the tall Bo. [She] saw him, and she left.",
            "The model links “She” to “Bo”.",
        ],
        [
            "Wrong link",
            "🚢 Ana met the tall [Bo]. [She] saw him, and she left.",
            "The key links “She” to “Ana”.",
        ],
        [
            "Missed link",
            "🚢 Ana met [the tall Bo]. She saw [him], and she left.",
            "The model has no mention “the tall Bo”.",
        ],
    ]
    assert rows(page_of(marked(KEY), marked(KEY))) == []


def test_the_page_follows_the_scoring_options():
    key, response = marked("{0:Ana Ruiz} ran {1:home}."), marked("{0:Ana} Ruiz ran home.")
    assert len(rows(page_of(key, response))) == 3
    assert [context for _, context, _ in rows(page_of(key, response, match="head"))] == [
        "Ana Ruiz ran [home]."
    ]
    assert rows(page_of(key, response, singletons=False)) == []


def test_distant_mentions_of_a_corpus_get_a_passage_each():
    filler = ("wordy",) * 40
    words = (*filler, "Ana", *filler, "she", *filler)
    key = AnnotatedText(
        id="a", words=words, sentences=(Span(0, 122),), chains=((Span(40, 41), Span(81, 82)),)
    )
    response = marked(" ".join(words).replace("Ana", "{0:Ana}").replace("she", "{1:she}"))
    ((_, context, note),) = rows(page_of(key, response))
    assert re.fullmatch(r"… (wordy )+\[Ana] (wordy )+… (wordy )+\[she] (wordy )+…", context)
    assert note == "The model starts a new entity at “she”."


def test_the_filter_works_and_users_text_stays_text(tmp_path):
    path = tmp_path / "errors.html"
    key, response = (marked(source.replace("Bo", HOSTILE), id=HOSTILE) for source in (KEY, RESPONSE))
    path.write_bytes(page_of(key, response).encode())
    with chromium() as browser, watched_tab(browser) as tab:
        tab.goto(path.as_uri())
        assert tab.locator("li:visible").count() == 5
        tab.get_by_label("Wrong links").check()
        assert tab.locator(".kind:visible").all_text_contents() == ["Wrong link"]
        assert tab.locator("img, script").count() == 0
        assert tab.inner_text("body").count(r"[red]:smile:\x1b[2J\u202eabc") == 2


def test_evaluate_writes_the_page_and_still_prints_the_scores(run, tmp_path):
    key, page = tmp_path / "key.jsonl", tmp_path / "errors.html"
    key.write_text(json_line(marked("{0:Liz} is here. {1:She} works.").to_dict()))
    status, output, _ = run("evaluate", key, "-o", page, "--json")
    assert (status, json.loads(output)["documents"]) == (0, 1)
    expected = ["Wrong link", "[Liz] is here. [She] works.", "The key starts a new entity at “She”."]
    assert expected in rows(page.read_text(encoding="utf-8"))


@pytest.mark.parametrize(
    ("name", "status", "message"),
    [
        ("errors.json", 2, "must end in .html"),
        ("no/e.html", 2, "there is no folder"),
        ("e.html", 1, "needs CoNLL-U"),
    ],
)
def test_evaluate_refuses_a_page_that_it_cannot_write(run, tmp_path, name, status, message):
    gap = tmp_path / "gap.tsv"
    gap.write_text(
        "ID\tText\tPronoun\tPronoun-offset\tA\tA-offset\tA-coref\tB\tB-offset\tB-coref\n"
        "1\tAna, Bo, she\tshe\t9\tAna\t0\tTRUE\tBo\t5\tFALSE\n"
    )
    result = run("evaluate", gap, "-o", tmp_path / name)
    assert result[:2] == (status, "")
    assert message in result[2]
    assert list(tmp_path.iterdir()) == [gap]
