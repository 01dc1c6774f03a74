"""Writing the exchange formats, and `relatum convert`."""

import json
import re
from collections import Counter
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from relatum import OptionError, Span
from relatum._core.corpus import AnnotatedText, Triple, extent_of
from relatum._io.corpora.conversion import as_annotated, as_document
from relatum._io.corpora.finding import read_labelled
from relatum._io.corpora.standoff import Link, Marked, from_characters
from relatum._io.results.export import write_brat, write_conll2012, write_conllu, write_jsonl
from tests.fact_documents import deals
from tests.invented_corpora import write_ace
from tests.test_corpora import BRAT, SAMPLES, entities, save

WRITERS = {"conllu": write_conllu, "conll": write_conll2012, "jsonl": write_jsonl}
TARGETS = [*WRITERS, "brat"]
TEXT = from_characters(
    "a",
    "Ivo joined Acme. He left.",
    [
        Marked("i", Span(0, 3), "person"),
        Marked("a", Span(11, 15), "a-(b)|c"),
        Marked("i", Span(17, 19), "person"),
    ],
    [Link("i", "ORG-AFF.employment.chief", "a", (Span(0, 3), Span(11, 15)))],
)


def written(items, target, folder):
    path = folder / f"out.{target}"
    if target == "brat":
        write_brat(items, path)
    else:
        with path.open("w", encoding="utf-8", newline="") as stream:
            WRITERS[target](items, stream)
    return path


def round_trip(items, target, folder):
    return list(map(as_annotated, read_labelled([written(items, target, folder)])))


def in_characters(text):
    """The text and its chains, whatever the words and the order of the entities."""
    characters, words = text.spaced()
    return characters, sorted(sorted({extent_of(span, words) for span in chain}) for chain in text.chains)


@pytest.mark.parametrize("target", TARGETS)
@pytest.mark.parametrize("source", SAMPLES)
def test_every_source_converts_to_every_target(run, tmp_path, source, target):
    folder, output = save(tmp_path / "in", SAMPLES[source]), tmp_path / f"out.{target}"
    assert run("convert", folder, "-o", output)[0] == 0
    before, after = (
        [sorted("".join("".join(chain).split()) for chain in entities(as_annotated(item))) for item in items]
        for items in (read_labelled([folder]), read_labelled([output]))
    )
    assert sorted(before) == sorted(after)


@pytest.mark.parametrize("target", ["brat", "jsonl"])
def test_relations_keep_their_labels_and_mentions(tmp_path, target):
    texts = [TEXT, *read_labelled([write_ace(tmp_path / "ace", documents=3)])]
    after = {text.id: text for text in round_trip(texts, target, tmp_path)}
    for text in texts:
        assert (after[text.id].fact_mentions, after[text.id].types) == (text.fact_mentions, text.types)


def test_brat_shows_every_fact_and_only_what_holds_is_a_relation(tmp_path):
    folder = written([deals()], "brat", tmp_path)
    lines = dict(line.split("\t", 1) for line in (folder / "deals.ann").read_text().splitlines())
    words = {name: line.split("\t")[-1] for name, line in lines.items() if name[0] == "T"}
    shown = [
        (name, re.sub(r"T\d+", lambda t: words[t[0]], lines[name])) for name in lines if name[0] in "RE#"
    ]
    assert shown == [
        ("R1", "acquired Arg1:Orbell Arg2:Talmer"),
        ("#1", "AnnotatorNotes R1\ttime: 2019; amount: $4m; from: Norvik"),
        ("R2", "former_leads Arg1:Mara Quell Arg2:Orbell"),
        ("E1", "resign:She Subject:She"),
        ("#2", "AnnotatorNotes E1\ttime: May"),
        ("E2", "possible_acquired:Orbell Subject:Orbell Object:Norvik"),
        ("#3", "AnnotatorNotes E2\taccording to: Ivo Marsh"),
        ("E3", "denied_sued:Norvik Subject:Norvik Object:Orbell"),
        ("R3", "owns Arg1:Talmer Arg2:a barge"),
    ]
    assert "\ndenied_sued\tSubject:" in (folder / "annotation.conf").read_text()


def test_a_result_comes_back_from_brat_with_its_relations(tmp_path):
    (after,), before = round_trip([deals()], "brat", tmp_path), as_annotated(deals())
    assert (after.chains, after.fact_mentions) == (before.chains, before.fact_mentions)
    assert len(after.facts) == 3
    (tmp_path / "out.brat" / "annotation.conf").unlink()  # anybody else's names stay as they are
    (other,) = read_labelled([tmp_path / "out.brat"])
    assert {fact.label for fact in other.facts} == {"acquired", "former_leads", "owns"}


def test_a_corpus_text_as_a_document():
    document = as_document(TEXT, Counter())
    (relation,) = document.relations
    assert (relation.type, relation.subtype, relation.detail) == ("ORG-AFF", "employment", "chief")
    assert relation.evidence[0].sentence == Span(0, 16)
    assert [(mention.text, mention.form) for mention in document.entities[0].mentions] == [
        ("Ivo", "name"),
        ("He", "pronoun"),
    ]


def test_what_is_lost_is_said(run, tmp_path):
    errors = run("convert", write_ace(tmp_path / "ace", documents=2), "-o", tmp_path / "a.conll")[2]
    assert "CoNLL-2012 cannot hold these, which are left out: relations, entity types, heads" in errors
    assert "not read from ACE, and so not converted: events" in errors


def test_relations_that_results_or_brat_cannot_hold_as_they_are(tmp_path, caplog):
    text = replace(
        TEXT, facts=(Triple(0, "A.x", 0), Triple(0, "A.x", 1), Triple(0, "A.y", 1)), fact_mentions=()
    )
    assert round_trip([text], "jsonl", tmp_path)[0].facts == (Triple(0, "A.x", 1),)
    assert round_trip([text], "brat", tmp_path)[0].facts == text.facts
    for loss in ("to itself, left out: 1", "subtypes of one relation, left out: 1", "nearest mentions: 3"):
        assert loss in caplog.text


@pytest.mark.parametrize("target", ["conllu", "conll"])
def test_crossing_mentions_of_one_entity_are_never_misread(tmp_path, caplog, target):
    chains = ((Span(0, 3), Span(1, 4), Span(2, 5)), (Span(1, 4),))
    text = AnnotatedText(id="a", words=tuple("abcde"), sentences=(Span(0, 5),), chains=chains)
    assert round_trip([text], target, tmp_path)[0].chains == ((Span(0, 3), Span(2, 5)), (Span(1, 4),))
    assert "cross another of their entity, left out: 1" in caplog.text


@st.composite
def marked_texts(draw):
    text = draw(st.text("ab.A#_|() \t\r\n\xa0\u2028\ufeff😀", max_size=30)) + "z"
    visible = st.sampled_from([index for index, character in enumerate(text) if not character.isspace()])
    extents = draw(
        st.lists(st.tuples(visible, visible).map(lambda at: Span(min(at), max(at) + 1)), max_size=4)
    )
    text += " Ana left the harbour early." * 100  # a few symbols alone do not tell a file's encoding
    mentions = [Marked(str(index), extent, "a-b") for index, extent in enumerate(extents)]
    return text, extents, from_characters("a", text, mentions)


@pytest.mark.parametrize("target", ["conllu", "brat", "jsonl"])
@given(marked_texts())
def test_any_text_and_mentions_come_back_exactly(tmp_path_factory, target, marked):
    characters, extents, text = marked
    (after,) = round_trip([text], target, tmp_path_factory.mktemp(target))
    assert in_characters(after) == (characters, sorted([extent] for extent in extents))
    assert set(after.types.values()) <= {"a-b"}


IDS = ["../../up", "/root", ".", "..", ".hidden", "a\nb\u2028# c", "A", "a", "a", "", "é" * 300, "#x\ud800"]


def test_ids_cannot_leave_a_brat_folder(tmp_path):
    ids = {text.id for text in round_trip([replace(TEXT, id=name) for name in IDS], "brat", tmp_path)}
    assert len(ids) == len(IDS)
    assert ids >= set(IDS[:7])
    assert {path.parent for path in tmp_path.rglob("*.ann")} == {tmp_path / "out.brat"}


@pytest.mark.parametrize("target", ["conllu", "conll"])
def test_ids_cannot_break_a_line(tmp_path, target):
    after = round_trip([replace(TEXT, id=name) for name in [*IDS, "b (c); part 1#2"]], target, tmp_path)
    assert [text.chains for text in after] == [TEXT.chains] * (len(IDS) + 1)
    assert (after[5].id, after[-1].id) == ("a b # c", "b (c); part 1#2")


def test_a_folder_with_files_is_left_alone(tmp_path):
    save(tmp_path, {"a.txt": "mine"})
    with pytest.raises(OptionError, match="new or empty folder"):
        write_brat([TEXT], tmp_path)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


def test_wrong_usage_and_bad_input_write_nothing(run, tmp_path):
    good = written([TEXT], "conllu", tmp_path)
    bad = save(tmp_path, {"bad.conll": "oops"}) / "bad.conll"
    for output in (good, tmp_path / "a.doc", tmp_path / "no" / "a.conll"):
        assert run("convert", good, "-o", output)[0] == 2
    assert run("convert", good, "-o", "-", "--format", "brat")[0] == 2
    for output in ("a.jsonl", "a.brat"):
        assert run("convert", good, bad, "-o", tmp_path / output)[0] == 1
    assert set(tmp_path.iterdir()) == {good, bad}
    assert run("convert", good, "-o", "-", "--format", "conll")[1].startswith("#begin document (a)")


def test_score_compares_formats_whose_words_differ(run, tmp_path):
    key = save(tmp_path / "key", BRAT)
    (text,) = read_labelled([key])
    response = written(
        [from_characters("a", text.spaced()[0], [Marked("i", Span(1, 10))])], "conll", tmp_path
    )
    for path in (key, written([text], "conllu", tmp_path)):
        mentions = json.loads(run("score", path, response, "--json")[1])["coreference"]["mentions"]
        assert (mentions["precision"], mentions["recall"]) == (1, pytest.approx(1 / 3))
    scores = json.loads(run("score", key, written([text], "jsonl", tmp_path), "--json")[1])
    assert scores["relations"]["works_for"]["f1"] == 1


def test_udapi_reads_our_conllu(tmp_path):
    udapi = pytest.importorskip("udapi")
    ace = read_labelled([write_ace(tmp_path / "ace", documents=2)])
    nested = replace(TEXT, chains=((Span(0, 3), Span(0, 5), Span(2, 3)), (Span(1, 3),)), types={}, facts=None)
    texts = [as_annotated(as_document(TEXT, Counter())), replace(nested, fact_mentions=()), *ace]
    document = udapi.Document(str(written(texts, "conllu", tmp_path)))
    found = [
        sorted([word.form for word in mention.words] for mention in entity.mentions)
        for entity in document.coref_entities
    ]
    assert sorted(found) == sorted(
        sorted(list(text.words[slice(*span)]) for span in chain) for text in texts for chain in text.chains
    )
    assert (document.coref_entities[0].etype, document.coref_mentions[0].head.form) == ("person", "Ivo")


@pytest.mark.parametrize(("corpus", "target"), [("gum", "conllu"), ("litbank/all/coref-conll", "conll")])
def test_every_public_file_survives_a_round_trip(data, tmp_path, corpus, target):
    def essence(text):
        heads = {span: text.head_of(span) for chain in text.chains for span in chain}
        return replace(text, chains=sorted(text.chains), chain_ids=(), heads=heads)

    texts = list(read_labelled([data / "coref" / corpus]))
    for before, after in zip(texts, round_trip(texts, target, tmp_path), strict=True):
        assert essence(after) == essence(before)
