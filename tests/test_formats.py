import io
import json

import pytest

from relatum import InputError, Span
from relatum._core.corpus import ROOT, Triple
from relatum._io.corpora.finding import read_labelled
from relatum._io.results.export import write_conll2012, write_conllu

CONLL = """\
#begin document (story); part 000
story 0 0 Ana NNP (1|(0)
story 0 1 and CC -
story 0 2 Bo NNP (2)|1)

story 1 0 They PRP (1)
#end document
#begin document (story); part 001
0 Hello _
#end document
"""
GAP_HEADER = "ID\tText\tPronoun\tPronoun-offset\tA\tA-offset\tA-coref\tB\tB-offset\tB-coref\tURL\n"


def row(index, word, head="_", misc="_"):
    return f"{index}\t{word}\t_\t_\tX\t_\t{head}\tdep\t_\t{misc}\n"


@pytest.fixture
def read(tmp_path):
    def read(name, content):
        (tmp_path / name).write_bytes(content.encode())
        return list(read_labelled([tmp_path / name]))

    return read


@pytest.mark.parametrize("content", [CONLL, "\ufeff" + CONLL.replace("\n", "\r\n"), CONLL.replace("|", "")])
def test_conll2012(read, content):
    first, second = read("a.conll", content)
    assert (first.id, second.id) == ("story", "story#1")
    assert (first.words, second.words) == (("Ana", "and", "Bo", "They"), ("Hello",))
    assert first.sentences == (Span(0, 3), Span(3, 4))
    assert first.chains == ((Span(0, 3), Span(3, 4)), (Span(0, 1),), (Span(2, 3),))


def test_conllu(read):
    (text,) = read(
        "a.conllu",
        "# newdoc id = d\n# global.Entity = eid-etype-head\n"
        + row("1-2", "Ana's")
        + row(1, "Ana", 3, "Entity=(e2-animal-3(e1-person")
        + row(2, "'s", 1, "Entity=e1)")
        + row(3, "cat", 0, "Entity=e2)|SpaceAfter=No")
        + row("3.1", "is")
        + row(4, "!", 3)
        + "\n# newpar\n"
        + row(1, "It", 0, "Entity=(e2-animal-1)"),
    )
    assert "".join(map("".join, zip(text.words, text.spaces, strict=True))) == "Ana's cat!\n\nIt "
    assert text.syntax.governors == (2, 0, ROOT, 2, ROOT)
    assert dict(zip(text.chain_ids, text.chains, strict=True)) == {
        "e1": (Span(0, 2),),
        "e2": (Span(0, 3), Span(4, 5)),
    }
    assert text.types[Span(0, 3)] == "animal"
    assert (text.head_of(Span(0, 3)), text.head_of(Span(0, 2))) == (2, 0)


def test_conllu_says_what_it_cannot_hold(read, caplog):
    (text,) = read(
        "a.conllu",
        row(1, "a", misc="Entity=(e1[1/2]--2)")
        + row(2, "b")
        + row("2.1", "zero", misc="Entity=(e2--1)")
        + row(3, "c", misc="Entity=(e1[2/2]--2)"),
    )
    assert text.chains == ((Span(2, 3),),)
    assert "discontinuous mentions" in caplog.text
    assert "empty nodes" in caplog.text


def test_docred_labels_are_mapped_with_their_direction(read):
    kinds = ("ORG", "PER", "TIME")
    record = {
        "title": "t",
        "sents": [["Acme", "Ana", "1990"]],
        "vertexSet": [[{"sent_id": 0, "pos": [i, i + 1], "type": kind}] for i, kind in enumerate(kinds)],
        "labels": [{"h": 0, "t": 1, "r": "P112"}, {"h": 0, "t": 2, "r": "P571"}],
    }
    (text,) = read("a.json", json.dumps([record]))
    assert text.facts == (Triple(1, "ORG-AFF.founder", 0),)


def test_gap(read):
    (item,) = read(
        "a.tsv", GAP_HEADER + '1\t"Ana" told Bo she won\tshe\t14\tAna\t1\tTRUE\tBo\t11\tFALSE\t-\n'
    )
    assert (item.pronoun, item.candidates) == (Span(14, 17), ((Span(1, 4), True), (Span(11, 13), False)))


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.conll", CONLL.replace("(2)|1)", "(2)"), r"a.conll:7: .* never closed"),
        ("a.conll", CONLL.replace("(1|", ""), r"a.conll:4: .* never opened"),
        ("a.conll", CONLL.replace("CC -", "CC 7"), r"a.conll:3: cannot read"),
        ("a.conll", CONLL[:-14], "without '#end document'"),
        ("a.conllu", "1 Ana\n", r"a.conllu:1: expected 10"),
        ("a.conllu", row(1, "a") + row(3, "b"), r"a.conllu:2: expected word 2"),
        ("a.conllu", row(1, "a", head=5), "outside the sentence"),
        ("a.conllu", row(1, "a", misc="Entity=(1"), "never closed"),
        ("a.conllu", "", "no documents"),
        (
            "a.tsv",
            GAP_HEADER + "1\tAna\tshe\t0\tAna\t0\tTRUE\tAna\t0\tFALSE\t-\n",
            r"a.tsv:2: .* 'she' at offset 0",
        ),
        ("a.tsv", "Pronoun-offset\n1\n", "it has no column"),
        (
            "a.tsv",
            GAP_HEADER + "1\tAna\tshe\t0\tAna\tn/a\tTRUE\tAna\t0\tFALSE\t-\n",
            "A-offset must be a count",
        ),
        ("a.tsv", "a\tb\n1\t2\n", "not a GAP file"),
        ("a.json", '[{"title": "t"}]', "not in DocRED's format"),
        ("a.json", "[{", "not valid JSON"),
        ("a.jsonl", '{"schema": 99}', r"a.jsonl:1: .* upgrade relatum"),
        ("a.jsonl", '{"id": 1, "text": "x"}', "not a record"),
        ("a.doc", "x", "the suffix must be"),
    ],
)
def test_bad_files_are_refused_with_their_place(read, name, content, message):
    with pytest.raises(InputError, match=message):
        read(name, content)


@pytest.mark.parametrize(
    ("folder", "documents", "words", "mentions"),
    [
        ("gum/dev", 30, 28_119, 7_897),
        ("ontogum/dev/conllu", 30, 28_119, 3_818),
        ("litbank/all/coref-conll", 100, 210_532, 29_103),
    ],
)
def test_published_corpus_sizes(data, folder, documents, words, mentions):
    texts = list(read_labelled([data / "coref" / folder]))
    assert len(texts) == documents
    assert sum(len(text.words) for text in texts) == words
    assert sum(len(chain) for text in texts for chain in text.chains) == mentions


@pytest.mark.parametrize(("name", "write"), [("b.conllu", write_conllu), ("b.conll", write_conll2012)])
def test_speakers_are_read_and_written(read, name, write):
    comments = ["# speaker = Ana\n", "# speaker = Ana\n", "", "# speaker = Bo\n"]
    (text,) = read("a.conllu", "".join(f"{comment}{row(1, 'I')}\n" for comment in comments))
    assert text.speakers == ((0, "Ana"), (2, None), (3, "Bo"))
    write([text], written := io.StringIO())
    assert read(name, written.getvalue())[0].speakers == text.speakers


def test_evaluate_tells_speakers_apart(run, tmp_path):
    turns = [("Ana", 1), ("Bo", 2), ("Ana", 1), ("Bo", 2)]
    (path := tmp_path / "a.conllu").write_text(
        "".join(
            f"# speaker = {who}\n{row(1, 'I', misc=f'Entity=({n})')}{row(2, 'agree')}\n" for who, n in turns
        )
    )
    _, output, _ = run("evaluate", path, "--gold-mentions", "--json")
    assert json.loads(output)["coreference"]["conll"]["f1"] == 1
