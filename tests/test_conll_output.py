"""CoNLL files as other tools need them: valid, and with the words, ids and columns that were given."""

import json
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from relatum._core.corpus import ROOT
from relatum._io.corpora.finding import read_labelled
from relatum._io.corpora.universal import universal_words
from tests.test_convert import in_characters, written

TEXTS = [
    "Ida Holm, who can't swim (she says), runs Norvik Corp. It's in Cork; \"I like it,\" she told Bo.",
    "# Staff\n\n<b>Ida Holm</b> 🎉 joined Nor-\nvik.[2] She left...\n\n- Bo Lind\n- !!\n\n<hr>",
    "[09:05] Ida: I met Rene\u0301e\n[09:06] Bo: so did I\n\nName | Employer\nCy Oakes | Norvik",
    "🎉",
]
CONLL = """\
#begin document (nw/xy/00/xy_0001); part 002
nw/xy/00/xy_0001   2   0   Oakes      NNP   (TOP(S(NP*)   -     -    Ida   (PERSON)   (ARG0*)   -
nw/xy/00/xy_0001   2   1   can't      MD    (VP*          -     -    Ida   *          *         (7)
nw/xy/00/xy_0001   2   2   swim       VB    (VP*))))      swim  01   Ida   *          (V*)      -

nw/xy/00/xy_0001   2   0   He         PRP   (TOP(S(NP*)   -     -    Ida   *          (ARG0*)   -
nw/xy/00/xy_0001   2   1   sank       VBD   (VP*)))       sink  01   Ida   *          (V*)      -

#end document
"""
CONLLU = """\
# newdoc id = d
# global.Entity = eid-etype-head-other
# sent_id = d-7
# text = Ida's here.
# translation = Ida ist hier.
1-2 Ida's _ _ _ _ _ _ _ _
1 Ida Ida PROPN NNP Number=Sing 3 nsubj 3:nsubj Entity=(e1-person-1)|Gloss=x
2 's be AUX VBZ _ 3 cop 3:cop _
3 here here ADV RB _ 0 root 0:root SpaceAfter=No
3.1 is be AUX VBZ _ _ _ 3:cop _
4 . . PUNCT . _ 3 punct 3:punct _

# sent_id = d-8
# text = She sings
1 She she PRON PRP _ 2 nsubj 2:nsubj Entity=(e1-person-1)
2 sings sing VERB VBZ _ 0 root 0:root _

"""
CONLLU = "".join(line if line[0] == "#" else line.replace(" ", "\t") for line in CONLLU.splitlines(True))


@pytest.fixture(autouse=True)
def _in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def assert_valid(path):
    """At the highest of UD's five levels, with CorefUD's checks."""
    command = [Path(sys.executable).with_name("udvalidate"), "--lang", "en", "--coref", path]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    assert result.returncode == 0, result.stderr


def test_results_pass_the_ud_validator(nlp, tmp_path):
    documents = [nlp(text, id="same") for text in TEXTS]
    documents += (
        nlp([["Ida", "can't", "swim"], ["She", "sank"]]),
        nlp("Ida left. Bo too.", mentions=[(1, 12)]),
    )
    path = written(documents, "conllu", tmp_path)
    assert_valid(path)
    texts = list(read_labelled([path]))
    assert [text.id for text in texts[:3]] == ["same", "same~2", "same~3"]
    assert (texts[0].syntax.tags[0], texts[0].syntax.dependencies[1]) == ("NNP", "flat")
    assert [speaker for _, speaker in texts[2].speakers] == ["Ida", "Bo", None]
    for document, text in zip(documents[:2], texts, strict=False):
        chains = sorted([(each.start, each.end) for each in entity.mentions] for entity in document.entities)
        assert in_characters(text) == (document.text, chains)


def test_a_groups_members_are_its_split_antecedents(nlp, tmp_path):
    document = nlp("Ida Holm phoned Bo Lind in May. They went fishing.")
    path = written([document, document], "conllu", tmp_path)
    assert_valid(path)
    assert "|SplitAnte=e1<e4,e2<e4" in path.read_text()
    for text in read_labelled([path]):
        assert text.members == {3: (0, 1)}
    record = json.loads(written([text], "jsonl", tmp_path).read_text())
    assert [entity["members"] for entity in record["entities"]] == [[], [], [], [0, 1]]


@given(st.data())
def test_any_tree_stays_a_tree(data):
    order = data.draw(st.permutations(range(7)))
    above = {word: data.draw(st.sampled_from(order[:at] or [ROOT])) for at, word in enumerate(order)}
    labels = [("NN", "obj"), (",", "punct"), ("IN", "case"), (".", "conj"), ("VB", "punct")]
    tags, relations = zip(*(data.draw(st.sampled_from(labels)) for _ in order), strict=True)
    relations = ["root" if word == order[0] else relation for word, relation in enumerate(relations)]
    words = universal_words(tags, [above[word] for word in range(7)], relations)
    for word in order:
        for _ in order:
            word = word if word == order[0] else words[word].governor
        assert word == order[0]


@pytest.mark.parametrize("target", ["conll", "conllu"])
def test_given_words_and_sentences_are_not_split_again(run, target):
    sentences = [["Mr.Oakes", "can't", "swim", ".", "Really"], ["he", "sank", "in", "the", "U.S."]]
    Path("in.jsonl").write_text(json.dumps({"id": "nw/xy/00/xy_0001_2", "sentences": sentences}))
    assert run("extract", "in.jsonl", "--model", "fast", "-o", f"out.{target}")[0] == 0
    (text,) = read_labelled([Path(f"out.{target}")])
    assert [list(text.words[start:end]) for start, end in text.sentences] == sentences
    assert target == "conllu" or Path("out.conll").read_text().startswith(CONLL.partition("\n")[0])


@pytest.mark.parametrize(
    ("name", "content"), [("a.conll", CONLL.replace("(7)", "(0)")), ("a.conllu", CONLLU)]
)
def test_converting_to_the_same_format_changes_nothing(run, name, content):
    Path(name).write_text(content)
    assert run("convert", name, "-o", f"out{name}") == (0, "", "")
    assert Path(f"out{name}").read_text() == content


def test_a_malformed_split_antecedent_is_an_error_with_its_line(run):
    Path("a.conllu").write_text(CONLLU.replace("Gloss=x", "SplitAnte=e1"))
    status, _, error = run("convert", "a.conllu", "-o", "b.conllu")
    assert status == 1
    assert "a.conllu:7" in error


def test_extract_fills_in_the_last_column_of_a_conll_file(run):
    Path("a.conll").write_text(CONLL)
    assert run("extract", "a.conll", "-o", "b.conll")[0] == 0
    before, after = (
        [line.rpartition(" ") for line in Path(name).read_text().splitlines()]
        for name in ("a.conll", "b.conll")
    )
    assert [line[0] for line in after] == [line[0] for line in before]
    assert [line[2] for line in after[1:7]] == ["(0)", "-", "-", "", "(0)", "-"]


def test_extract_fills_in_the_entities_of_a_conllu_file(run):
    Path("a.conllu").write_text(
        CONLLU.replace("Entity=(e1-person-1)|", "").replace("Entity=(e1-person-1)", "_")
    )
    assert run("extract", "a.conllu", "-o", "b.conllu")[0] == 0
    assert Path("b.conllu").read_text().replace("Entity=(e2-place-1)|", "") == CONLLU


def test_documents_with_one_id_get_a_header_each(tmp_path):
    Path("a.conll").write_text(CONLL)
    (text,) = read_labelled([Path("a.conll")])
    path = written([text, text, replace(text, id="nw/xy/00/xy_0001#3", source=None)], "conll", tmp_path)
    assert [line[-3:] for line in path.read_text().splitlines() if "#begin" in line] == ["002", "003", "004"]
