"""The real entries of `corpora.toml`, fetched from a local repository of invented files in their formats."""

import json
import re

import pytest

from recipes import fact_passages, fetch, original_texts
from recipes.distant_corpora import tekgen_example
from recipes.fact_markup import MarkupError
from recipes.model_labels import unspaced_key_of
from recipes.propbank import propbank_example
from recipes.qasrl import questions_example
from recipes.source import json_lines, listed_documents
from recipes.unlabelled_texts import TEXTS
from relatum._network.labels import Role
from tests.repositories import repository, run_fetch, zipped

TRIPLES = [("JosÃ© Ide", "founded by"), ("Ana Ruiz", "owned by")]
NOUNS = """qasrl_id,sentence,target_idx,is_verbal,verb_form,question,answer_range,is_passive
w:1:0:0,Ana 's sale of boats set a price,2,True,sell,Who sold something?,0:1,False
w:1:0:0,Ana 's sale of boats set a price,2,True,sell,What was sold?,4:5,True
w:1:0:0,Ana 's sale of boats set a price,7,False,price,,,False
"""
VERBS = """qasrl_id,verb_idx,verb,question,answer_range,is_passive
w:2:0:0,3,left,Who left?,2:3~!~0:1,False
"""
ROLES = """d 0 0 [WORD] NNP * - - (ARG0*)
d 0 1 [WORD] VBD * sell sell.01 (V*)
d 0 2 [WORD] DT * - - (ARG1*
d 0 3 [WORD] NN * - - *)

d 1 0 [WORD] UH * - -

"""
TREEBANK = """# newdoc id = email-a-b
# sent_id = email-a-b-0001
1\tAna\t_\t_\tNNP
2-3\tsolda\t_\t_\t_
2\tsold\t_\t_\tVBD
3\ta\t_\t_\tDT
4\tboat\t_\t_\tNN

# sent_id = email-a-b-0002
1\tSplit\t_\t_\tVBN
2\telsewhere\t_\t_\tRB

"""
PAGES = """<doc id="7" url="?curid=7" title="Tarn">
Tarn

Tarn is a firm that makes pumps.
Early history.
It was founded by Ana Ruiz.

</doc>
<doc id="8" url="?curid=8" title="Scored">
Scored

This one overlaps a scored corpus.

</doc>
"""
STORY = """<html xmlns="http://www.w3.org/1999/xhtml"><head><title>One</title></head><body><h2>I</h2>
<p>“<em>Go</em>\u2060—now,” said <abbr>Mr.</abbr>\u00a0Ide.</p><p>She\n\twent.</p></body></html>"""
CORPORA = fetch.read_corpora(fetch.CORPORA)
BOOK = CORPORA["text/fiction"][0].repository.rpartition("/")[2]
LISTED = {
    "wikinews": ["Later", "Earlier"],
    "wikipedia": ["7"],
    "oanc": ["technical/911report/preface.txt", "written/letters/kind/one.txt"],
    "fiction": [f"{BOOK}/one"],
}
FILES = {
    "quotations/tsv/1_tale_brat.ann": 'QUOTE\tQ1\t5\t0\t6\t3\t" Go . "\nATTRIB\tQ1\tIde-4\n',
    "data/wikidata_tekgen/train/ont_1_train.jsonl": "\n".join(
        json.dumps(
            {"sent": "JosÃ© Ide founded Tarn.", "sub_label": "Tarn", "rel_label": name, "obj_label": who}
        )
        for who, name in TRIPLES
    ),
    "AutoRE/data/relations_desc/wikidata-properties.csv": "ID,label,description,aliases,Data type,Count\n"
    'P1,maker,"who made it, or had it made",by,WikibaseItem,"1,200"\nP2,photo,of it,,CommonsMedia,3\n',
    "data/pattern_data/graphs_json/P1.jsonl": '{"pattern": "[Y] made [X].", "tense": "past"}\n',
    "qanom_dataset.zip": zipped("annot.train.csv", NOUNS),
    **{f"data/gold/wikinews.{split}.gold.csv": VERBS for split in ("dev", "test")},
    **{
        f"data/sentences/wikinews.{split}.full.csv": "qasrl_id,sentence,tokens\nw:2:0:0,_,Ana and Ide left\n"
        for split in ("dev", "test")
    },
    "data/google/ewt/email/00/a-b.xml.gold_skel": ROLES,
    "data/google/ewt/email/00/in-dev.xml.gold_skel": ROLES,
    "en_ewt-ud-train.conllu": TREEBANK,
    "data/wikinews_2019.csv": 'url,text\nexample.org//wiki/Earlier,"\nMonday \n\n\nIt ""rained"".\n"\n',
    "data/wikinews_2020.csv": "url,text\nexample.org//wiki/Later,It cleared.\n",
    **{
        f"tdg_data/{split}.txt": f"filename:<doc>:SNT_LIST\nIn {split} -LRB- too -RRB- .\nEDGE_LIST\n0_0_3\n"
        for split in ("train", "dev", "test")
    },
    "text/AA/wiki_00": PAGES,
    "metadata/FULL_MASC/written/letters/kind/one.txt": "\n\t Dear Ana,\n \n  we need\n   your help.\n",
    "technical/911report/preface.txt": "A preface.",
    "src/epub/text/one.xhtml": STORY,
}


@pytest.fixture(scope="module")
def fetched(tmp_path_factory):
    folder = tmp_path_factory.mktemp("fetched")
    source = repository(folder / "upstream", FILES)
    (folder / "corpora.toml").write_text(
        re.sub(r'repository = ".*"\ncommit = ".*"', source, fetch.CORPORA.read_text(encoding="utf-8"))
    )
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(fetch, "CORPORA", folder / "corpora.toml")
        patch.setattr(original_texts, "listed_documents", LISTED.get)
        result = run_fetch(folder / "data", *fetch.CONVERSIONS)
    assert result.exit_code == 0, result.output
    return folder / "data"


def arguments(example):
    return {
        (example.words[frame.word], role, " ".join(example.words[slice(*span)]))
        for frame in example.frames
        for span, role in frame.arguments
    }


def test_texts_are_those_listed_with_a_paragraph_a_line(fetched):
    assert list(TEXTS["wikipedia"](fetched)) == [
        "Tarn is a firm that makes pumps.\nIt was founded by Ana Ruiz."
    ]
    assert list(TEXTS["non-fiction"](fetched)) == ["A preface.", "Dear Ana,\nwe need your help."]
    assert list(TEXTS["fiction"](fetched)) == ["“Go—now,” said Mr. Ide.\nShe went."]
    # The first recent article is kept for judging.
    tokenised = [f"In {split} (too)." for split in ("train", "dev", "test")]
    assert list(TEXTS["wikinews"](fetched)) == ['Monday\nIt "rained".', *tokenised]


def test_questions_become_the_roles_of_nouns_and_verbs(fetched):
    (nouns,) = map(questions_example, json_lines(fetched / "predicates/qanom/train.jsonl.xz"))
    assert arguments(nouns) == {("sale", Role.SUBJECT, "Ana"), ("sale", Role.OBJECT, "boats")}
    assert [frame.is_event for frame in nouns.frames] == [True, False]
    (verbs,) = map(questions_example, json_lines(fetched / "predicates/qasrl-gold/test.jsonl.xz"))
    assert arguments(verbs) >= {("left", Role.SUBJECT, "Ana"), ("left", Role.SUBJECT, "Ide")}


def test_propbank_takes_the_words_of_the_training_sentences_that_align(fetched):
    (row,) = json_lines(fetched / "predicates/propbank-ewt/train.jsonl.xz")
    assert row["predicates"] == [{"index": 1, "sense": "sell.01", "args": [[0, 1, "ARG0"], [2, 4, "ARG1"]]}]
    assert arguments(propbank_example(row, {})) >= {
        ("sold", Role.SUBJECT, "Ana"),
        ("sold", Role.OBJECT, "a boat"),
    }


def test_triples_are_grouped_by_their_repaired_sentence(fetched):
    (row,) = json_lines(fetched / "relations/tekgen/all.jsonl.xz")
    assert row["text"] == "José Ide founded Tarn."
    assert [each["o_span"] for each in row["triples"]] == [[0, 8], None]
    (pair,) = tekgen_example(row, {"founded by": "P112"}).fact_pairs
    assert {pair.one, pair.other} == {(0, 2), (3, 4)}


def test_names_of_relations_and_speakers(fetched):
    names = fetched / "relations/relation-names"
    assert list(json_lines(names / "wikidata-properties.jsonl.xz")) == [
        {"id": "P1", "label": "maker", "description": "who made it, or had it made"}
    ]
    assert json.loads((names / "pararel-patterns.jsonl").read_bytes()) == {
        "id": "P1",
        "pattern": "[Y] made [X].",
    }
    assert list(json_lines(fetched / "coref/litbank-quotations/quotations.jsonl.xz")) == [
        {"doc": "1_tale_brat", "quotes": [{"start": [5, 0], "end": [6, 3], "speaker": "Ide-4"}]}
    ]


def test_a_listed_text_that_is_missing_leaves_no_corpus(fetched, monkeypatch, tmp_path):
    monkeypatch.setattr(fetch, "CORPORA", fetched.parent / "corpora.toml")
    result = run_fetch(tmp_path, "text/wikipedia")
    assert (result.exit_code, "are not as expected" in result.output) == (1, True)
    assert not (tmp_path / "text/wikipedia").exists()


@pytest.mark.parametrize("changed", [1, 2])
def test_only_a_few_labelled_passages_may_have_changed(changed, tmp_path, monkeypatch, caplog):
    texts = ["Ide left Tarn."] * changed + ["Ide runs Tarn."] * 10
    labels = f"0-14\t{unspaced_key_of(texts[-1].split())}\t0-14\tp1:0-3 x2:9-13\tp1 leads x2 @runs"
    (tmp_path / "labelled-facts").mkdir()
    (tmp_path / "labelled-facts/a.tsv").write_text(
        "".join(f"news {n}\t{labels}\n" for n in range(len(texts)))
    )
    monkeypatch.setattr(fact_passages, "_FOLDER", tmp_path)
    monkeypatch.setattr(fact_passages, "TEXTS", {"news": lambda _: texts})
    if changed > 1:
        with pytest.raises(MarkupError, match="news 1 is not the text"):
            fact_passages.labelled_facts(tmp_path)
    else:
        source = fact_passages.labelled_facts(tmp_path)
        assert len(source.examples) + len(source.held_out) == 10
        assert "leaving out 1 passages" in caplog.text


def test_the_lists_name_the_texts_that_were_labelled(data):
    stories = json_lines(data / "text/fiction/stories.jsonl.xz")
    assert [f"{row['book']}/{row['part']}" for row in stories] == listed_documents("fiction")
    reports = json_lines(data / "text/wikinews/2019-2020.jsonl.xz")
    assert [row["url"].partition("//wiki/")[2] for row in reports] == listed_documents("wikinews")
