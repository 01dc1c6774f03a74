"""The stand-off and cluster readers, and what every corpus reader does with damaged files."""

import json
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from relatum import InputError, Span
from relatum._core.corpus import Triple, extent_of, relation_type
from relatum._io.corpora.finding import as_annotated, read_labelled
from tests.invented_corpora import write_ace, write_i2b2
from tests.test_formats import CONLL, GAP_HEADER, row

ACE = {
    "a.apf.xml": """\
<?xml version="1.0"?>
<!DOCTYPE source_file SYSTEM "apf.v5.1.1.dtd">
<source_file SOURCE="weblog"><document DOCID="A1">
<entity ID="E1" TYPE="PER">
<entity_mention ID="M1" TYPE="NAM"><extent><charseq START="4" END="12">Ivo Marsh</charseq></extent>
<head><charseq START="4" END="12">Ivo Marsh</charseq></head></entity_mention>
<entity_mention ID="M2" TYPE="PRO"><extent><charseq START="34" END="35">He</charseq></extent></entity_mention>
</entity>
<entity ID="E2" TYPE="ORG">
<entity_mention ID="M3" TYPE="NAM"><extent><charseq START="19" END="31">B&amp;T Labs.</charseq></extent>
<head><charspan START="19" END="31"/></head></entity_mention>
</entity>
<relation ID="R1" TYPE="ORG-AFF" SUBTYPE="Student-Alum"><relation_mention ID="R1-1">
<relation_mention_argument REFID="T1" ROLE="Time-Within"/>
<relation_mention_argument REFID="M3" ROLE="Arg-2"/><relation_mention_argument REFID="M1" ROLE="Arg-1"/>
</relation_mention></relation>
<relation ID="R2" TYPE="Sues" SUBTYPE="Civil">
<relation_argument REFID="E2" ROLE="Arg-1"/><relation_argument REFID="E1" ROLE="Arg-2"/></relation>
<relation ID="R3" TYPE="METONYMY"/>
</document></source_file>
""",
    "a.sgm": "<DOC><DOCID>A1</DOCID>\n<TEXT\n>\nIvo Marsh left B&amp;T Labs.\n\nHe sang.</TEXT></DOC>",
}
BRAT = {
    "a.ann": "T1\tPerson 1 4;5 10\tIvo Marsh\nT2\tFirm 18 22\tAcme\nT3\tPerson 32 34\tHe\n"
    "T4\tLeave 35 39\tleft\nE1\tLeave:T4 Who:T3\nA1\tNegated E1\n"
    "R1\tworks_for Arg1:T1 Arg2:T2\t\nR2\tCoref Anaphor:T3 Antecedent:T1\n",
    "a.txt": " Ivo\nMarsh joined AcmeSoft Inc. He left. So did I.\n",
}
I2B2 = {
    "concepts/a.txt.con": 'c="ms. "jo" holt" 1:0 1:2||t="person"\nc="chest pain" 1:4 2:0||t="problem"\n'
    'c="it" 3:0 3:0||t="pronoun"\nc="it" 3:0 3:0||t="pronoun"\n',
    "chains/a.txt.chains": 'c="chest pain" 1:4 2:0||c="it" 3:0 3:0||t="coref problem"\n',
    "docs/a.txt": 'Ms. "Jo"  Holt had chest\npain .\nIt eased .\n',
}
KNOWTATOR = {
    "a.xml": """\
<knowtator-project><document id="7">
<annotation id="c"><span start="0" end="12">Red and grey</span></annotation>
<annotation id="1"><span start="8" end="17">grey mice</span></annotation>
<annotation id="2"><span start="23" end="27">They</span></annotation>
<annotation id="3"><span start="0" end="3">Red</span><span start="13" end="17">mice</span></annotation>
<graph-space><vertex annotation="c" id="n"/>
<vertex annotation="1" id="n1"/><vertex annotation="2" id="n2"/><vertex annotation="3" id="n3"/>
<triple subject="n" object="n1" property="Coreferring strings"/>
<triple subject="n" object="n2" property="Coreferring strings"/>
<triple subject="n" object="n3" property="Coreferring strings"/>
</graph-space></document></knowtator-project>
""",
    "a.txt": "Red and grey mice ran. They hid.",
}
CLUSTERS = {
    "a.jsonlines": '{"doc_key": "nw/1", "sentences": [["Ivo", "Marsh", "sang"], ["He", "left"]], '
    '"clusters": [[[3, 3], [0, 1]]]}\n'
}
MENTION = {"start": 0, "end": 3, "head": [0, 3], "text": "Ivo", "form": "name", "confidence": 1}
RESULT = {
    "schema": 1,
    "id": 4,
    "text": "Ivo sang.",
    "entities": [{"id": 0, "name": "Ivo", "type": "person", "mentions": [MENTION]}],
    "relations": [],
    "resolved": "Ivo sang.",
}
SAMPLES = {
    "ace": ACE,
    "brat": BRAT,
    "i2b2": I2B2,
    "knowtator": KNOWTATOR,
    "clusters": CLUSTERS,
    "conll": {"a.conll": CONLL.rpartition("#begin")[0]},
    "conllu": {
        "a.conllu": "# newdoc id = d\n"
        + row(1, "Ivo", 2, r"Entity=(e1-person-1|SpacesAfter=\s\u00A0")
        + row(2, "Marsh", 0, "Entity=(e2[1/1])e1)")
    },
    "gap": {"a.tsv": GAP_HEADER + "1\tAna told Bo she won\tshe\t12\tAna\t0\tTRUE\tBo\t9\tFALSE\t-\n"},
    "results": {"a.jsonl": json.dumps(RESULT)},
}


def save(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode())
    return folder


def read_one(folder, files):
    (item,) = read_labelled([save(folder, files)])
    return as_annotated(item)


def phrases(text, spans):
    characters, words = text.spaced()
    return [characters[slice(*extent_of(span, words))] for span in spans]


def entities(text):
    return [phrases(text, chain) for chain in text.chains]


def test_ace(tmp_path, caplog):
    text = read_one(tmp_path, ACE)
    assert (text.id, text.genre, text.sentences_guessed) == ("A1", "weblog", True)
    assert text.spaced()[0] == "A1\n\nIvo Marsh left B&amp;T Labs.\n\nHe sang."
    assert entities(text) == [["Ivo Marsh", "He"], ["B&amp;T Labs."]]
    (ivo, he), (labs,) = text.chains
    assert (text.types[he], text.forms[he]) == ("PER", "pronoun")
    assert [text.words[text.heads[span]] for span in (ivo, labs)] == ["Ivo", "Labs"]
    assert text.facts == (Triple(0, "ORG-AFF.student", 1), Triple(1, "Sues.Civil", 0))
    assert text.fact_mentions == ((text.facts[0], ivo, labs),)
    assert not caplog.text


def test_brat(tmp_path, caplog):
    text = read_one(tmp_path, BRAT)
    assert text.spaced()[0] == BRAT["a.txt"]
    assert entities(text) == [["Ivo\nMarsh", "He"], ["Acme"]]
    assert text.words[3:5] == ("Acme", "Soft")
    assert phrases(text, text.sentences)[-1] == "So did I."
    assert set(text.types.values()) == {"Person", "Firm"}
    assert text.fact_mentions == ((Triple(0, "works_for", 1), Span(0, 2), Span(3, 4)),)
    assert "events left out: 1" in caplog.text
    assert "discontinuous" not in caplog.text
    assert "passed over" not in caplog.text


def test_brat_links_to_missing_annotations_are_counted(tmp_path, caplog):
    assert not read_one(tmp_path, BRAT | {"a.ann": BRAT["a.ann"].replace("Arg2:T2", "Arg2:T9")}).facts
    assert "missing annotations left out: 1" in caplog.text


def test_brat_has_relations_only_if_it_shows_or_declares_any(tmp_path):
    files = {"a.txt": "Ivo", "a.ann": "T1\tPerson 0 3\tIvo\n"}
    assert read_one(tmp_path, files | {"annotation.conf": "[relations]\nCoref\tArg1:Person"}).facts is None
    assert read_one(tmp_path, files | {"annotation.conf": "[relations]\nKnows\tArg1:Person"}).facts == ()


def test_i2b2(tmp_path, caplog):
    text = read_one(tmp_path, I2B2)
    assert entities(text) == [['Ms. "Jo"  Holt'], ["chest\npain", "It"]]
    assert [text.types[span] for span in text.chains[1]] == ["problem", "pronoun"]
    assert (text.sentences, text.sentences_guessed, text.facts) == ((Span(0, 7), Span(7, 10)), False, None)
    assert not caplog.text
    read_one(tmp_path, I2B2 | {"docs/a.txt": I2B2["docs/a.txt"].replace("chest", "back")})
    assert "not at their position: 1" in caplog.text


def test_knowtator(tmp_path, caplog):
    assert entities(read_one(tmp_path, KNOWTATOR)) == [["grey mice", "They"]]
    assert "discontinuous mentions left out: 1" in caplog.text


@pytest.mark.parametrize("key", ["clusters", "predicted_clusters"])
def test_clusters(tmp_path, key):
    text = read_one(tmp_path, {"a.jsonl": CLUSTERS["a.jsonlines"].replace("clusters", key)})
    assert (text.id, entities(text)) == ("nw/1", [["Ivo Marsh", "He"]])


def test_gap_as_chains(tmp_path):
    assert entities(read_one(tmp_path, SAMPLES["gap"])) == [["Ana", "she"], ["Bo"]]


def test_semeval_is_told_from_plain_text(tmp_path, caplog):
    labelled = '1\t"The <e1>rain</e1> caused a <e2>flood</e2>."\nCause-Effect(e1,e2)\nComment:\n'
    text = read_one(tmp_path, {"TRAIN.TXT": labelled, "README.txt": "About these files"})
    assert text.facts == (Triple(0, "Cause-Effect", 1),)
    assert "passed over 1 files without labels" in caplog.text
    with pytest.raises(InputError, match="not a SemEval file"):
        list(read_labelled([tmp_path / "README.txt"]))


@pytest.mark.parametrize("name", SAMPLES)
def test_files_saved_on_windows_read_the_same(tmp_path, name):
    windows = {file: "\ufeff" + content.replace("\n", "\r\n") for file, content in SAMPLES[name].items()}
    plain, saved = read_one(tmp_path / "plain", SAMPLES[name]), read_one(tmp_path / "windows", windows)
    assert (saved.words, saved.sentences, saved.chains) == (plain.words, plain.sentences, plain.chains)


def test_invented_corpora_are_varied_and_clean(tmp_path, caplog):
    ace = list(read_labelled([write_ace(tmp_path / "ace")]))
    i2b2 = list(read_labelled([write_i2b2(tmp_path / "i2b2")]))
    assert not caplog.text
    assert len({text.words for text in ace}) == len({text.words for text in i2b2}) == 16
    assert {kind for text in ace for kind in text.types.values()} == {"PER", "ORG", "GPE", "VEH"}
    assert len({relation_type(fact.label) for text in ace for fact in text.facts}) == 6
    assert len({kind for text in i2b2 for kind in text.types.values()}) == 5
    for text in ace:
        for _, head, tail in text.fact_mentions:
            assert any(s.start <= min(*head, *tail) and max(*head, *tail) <= s.end for s in text.sentences)


def test_several_versions_of_an_ace_file_are_pointed_out(tmp_path, caplog):
    for version in ("fp1", "timex2norm"):
        save(tmp_path / version, ACE)
    assert len(list(read_labelled([tmp_path]))) == 2
    assert "several versions of a.apf.xml" in caplog.text


@pytest.mark.parametrize(
    ("name", "old", "new", "message"),
    [
        ("ace", 'SYSTEM "apf.v5.1.1.dtd"', '[<!ENTITY a "aa">]', r"apf.xml:2: XML that defines entities"),
        ("ace", 'SYSTEM "apf.v5.1.1.dtd"', '[<!ENTITY a SYSTEM "a.sgm">]', "defines entities"),
        ("ace", 'version="1.0"', 'version="1.0" encoding="none"', r"apf.xml:1: .*UTF-8"),
        ("ace", "</source_file>", "", "not well-formed"),
        ("ace", 'REFID="M3"', 'REFID="M9"', r"apf.xml:15: there is no entity or mention M9"),
        ("ace", 'END="35"', 'END="350"', r"apf.xml:7: characters 34 to 351"),
        ("ace", 'END="35"', 'END="x"', r"apf.xml:7: END must be a number"),
        ("ace", ' TYPE="ORG">', "><entity_type>ORG</entity_type>", r"apf.xml:9: .*Phase 2"),
        ("ace", "<DOC>", "Moved <DOC>", r"apf.xml:5: most offsets"),
        ("brat", "18 22", "17 21", r"a.ann:2: the text has ' Acm'"),
        ("brat", "T3\tPerson", "T2\tPerson", r"a.ann:3: T2 is defined twice"),
        ("brat", "T2\t", "X2\t", r"a.ann:2: expected a brat annotation"),
        ("i2b2", "1:4 2:0||t", "1:4 9:0||t", r"a.txt.con:2: the text has no words from 1:4 to 9:0"),
        ("i2b2", '||t="coref problem"', "", r"a.txt.chains:1: expected concepts"),
        ("knowtator", 'object="n2"', 'object="n9"', r"a.xml:9: the object n9 is not defined"),
        ("knowtator", ">They<", ">It<", r"a.xml:4: the quoted text"),
        ("knowtator", "Coreferring strings", "Other", "only Knowtator's coreference layer"),
        ("clusters", "[3, 3]", "[3, 5]", r"a.jsonlines:1: a mention must be"),
        ("clusters", '"sang"', '"\\ud800"', r"a.jsonlines:1: .*surrogate"),
        ("clusters", '"doc_key"', '"subtoken_map"', "word pieces"),
    ],
)
def test_bad_files_are_refused_with_their_place(tmp_path, name, old, new, message):
    with pytest.raises(InputError, match=message):
        read_one(tmp_path, {file: content.replace(old, new) for file, content in SAMPLES[name].items()})


@pytest.mark.parametrize(("name", "missing"), [("ace", "a.sgm"), ("brat", "a.txt"), ("i2b2", "docs/a.txt")])
def test_a_missing_text_is_named(tmp_path, name, missing):
    with pytest.raises(InputError, match=missing.removeprefix("docs/")):
        read_one(tmp_path, {file: content for file, content in SAMPLES[name].items() if file != missing})


FRAGMENTS = st.sampled_from([*'019-.()[]{}|<>"=:;#\t\n ', "", "-1", "9" * 5000, "null", "[]"]) | st.text(
    max_size=3
)


@pytest.mark.parametrize("name", SAMPLES)
@settings(max_examples=60)
@given(data=st.data())
def test_any_damage_gives_a_document_or_an_error_with_its_place(tmp_path_factory, name, data):
    files = dict(SAMPLES[name])
    victim = data.draw(st.sampled_from(sorted(files)))
    pieces = re.findall(r"\w+|\W", files[victim])
    for position, fragment in data.draw(
        st.lists(st.tuples(st.integers(0, len(pieces) - 1), FRAGMENTS), min_size=1, max_size=3)
    ):
        pieces[position] = fragment
    folder = save(tmp_path_factory.getbasetemp() / name, files | {victim: "".join(pieces)})
    try:
        items, message = list(read_labelled([folder / next(iter(files))])), None
    except InputError as error:
        items, message = [], str(error)
    about_whole_file = "NUL|binary|no documents|not a .* file"
    assert items or re.match(rf"{re.escape(str(folder))}\S*?(:\d+: |: .*({about_whole_file}))", message)
    for text in map(as_annotated, items):
        assert [word for span in text.sentences for word in range(*span)] == list(range(len(text.words)))
        assert all(0 <= start < end <= len(text.words) for chain in text.chains for start, end in chain)


def test_craft_has_its_published_chains(data):
    (text,) = read_labelled([data / "coref/craft/dev/17590087.xml"])
    assert text.spaced()[0] == (data / "coref/craft/dev/17590087.txt").read_bytes().decode()
    # Of 137 chains with 618 mentions, 14 mentions are discontinuous, and each may end a chain of two.
    assert 137 - 14 <= len(text.chains) <= 137
    assert 618 - 2 * 14 <= sum(map(len, text.chains)) <= 618 - 14
