import io
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from relatum._io.results.jsonl import read_results
from relatum._pipeline.engine import Engine
from tests.test_formats import CONLL, GAP_HEADER, row

TEXT = "Liz is here.\r\nShe works at Xyz."
RESOLVED = "Liz is here.\r\nLiz works at Xyz."


@pytest.fixture(autouse=True)
def _in_a_folder_with_a_text(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write("a.txt", TEXT)


def write(name, content):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())


def records(output):
    return [json.loads(line) for line in output.splitlines()]


def test_extract_prints_a_table(run):
    status, output, errors = run("extract", "a.txt")
    assert (status, errors) == (0, "")
    rows = [" ".join(line.split()) for line in output.splitlines()]
    assert "Liz person 2 Liz; She" in rows
    assert any(line.startswith("Liz works_for Xyz") for line in rows)


def test_a_table_shows_markup_and_escape_codes_as_text(run):
    write(
        "b.jsonl",
        json.dumps({"id": "[red]:smile:\x1b[2J", "text": "Ana \x1b[31m Ruiz left. She [/bold] ran."}),
    )
    _, output, _ = run("extract", "b.jsonl")
    assert r"[red]:smile:\x1b[2J" in output
    assert "\x1b" not in output


def test_the_suffix_implies_the_format_and_results_read_back(run, nlp):
    assert run("extract", "a.txt", "-o", "out.jsonl") == (0, "", "")
    assert list(read_results(Path("out.jsonl"))) == [nlp(TEXT, id="a.txt")]


@pytest.mark.parametrize(
    ("output", "file", "content"),
    [
        (["out.html"], "out.html", "ruled_out_by"),
        (["out.html", "--pronouns", "mixture"], "out.html", "Xyz"),
        (["out.conllu"], "out.conllu", "Entity=("),
        (["out.conll"], "out.conll", "#begin document"),
        (["out", "--format", "brat"], "out/*.ann", "0 3\tLiz"),
    ],
)
def test_extract_writes_pages_and_corpora(run, output, file, content):
    assert run("extract", "a.txt", "-o", *output)[0] == 0
    assert content in next(Path().glob(file)).read_text(encoding="utf-8")


def test_records_with_columns_of_their_own_and_split_words(run):
    write("b.csv", "Key;Story\nk;Liz is here.")
    output = run("resolve", "b.csv", "--text-column", "story", "--id-column", "key", "--format", "jsonl")[1]
    assert records(output) == [{"id": "k", "text": "Liz is here.", "resolved": "Liz is here."}]
    split = {"sentences": [["Liz", "met", "Bo"], ["Hi"]], "speakers": ["Ana", "Bo"], "mentions": [[8, 10]]}
    write("b.json", json.dumps([split, split | {"speakers": ["Ana"]}]))
    status, output, errors = run("extract", "b.json", "--format", "jsonl")
    [record] = records(output)
    assert (record["text"], [entity["name"] for entity in record["entities"]]) == ("Liz met Bo\nHi", ["Bo"])
    assert status == 1
    assert "b.json:2: expected one speaker for each sentence" in errors


def test_inputs_come_out_in_order(run):
    write("docs/z.TXT", "Zed")
    write("docs/deep/b.jsonl", '\ufeff{"id": 7, "text": "a\u2028b"}\r\n\n{"text": ""}')
    write("docs/photo.png", b"\x89PNG")
    status, output, errors = run("extract", "docs", "a.txt", "--format", "jsonl")
    expected = [(7, "a\u2028b"), ("docs/deep/b.jsonl:3", ""), ("docs/z.TXT", "Zed"), ("a.txt", TEXT)]
    assert [(record["id"], record["text"]) for record in records(output)] == expected
    assert status == 0
    assert "photo.png" in errors


@pytest.mark.parametrize("given", [TEXT, json.dumps({"id": 1, "text": TEXT}) + "\n"])
def test_standard_input_is_text_or_json_lines(run, monkeypatch, given):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(given.encode())))
    assert run("resolve", "-") == (0, RESOLVED, "")


def test_resolve_writes_files(run):
    run("resolve", "a.txt", "a.txt", "-o", "out.txt")
    assert Path("out.txt").read_bytes().decode() == f"{RESOLVED}\n\n{RESOLVED}"
    run("resolve", "a.txt", "-o", "out.jsonl")
    assert records(Path("out.jsonl").read_text()) == [{"id": "a.txt", "text": TEXT, "resolved": RESOLVED}]


def test_bad_documents_do_not_lose_the_good_ones(run):
    lines = [
        '{"id": 1, "text": "Ana"}',
        '{"text": "cut',
        '{"id": 3}',
        r'{"text": "\ud800"}',
        '{"id": 5, "text": "Bo"}',
    ]
    write("b.jsonl", "\n".join(lines))
    write("image.txt", b"\x89PNG\0\0\x81")
    write("long.txt", "x" * 41)
    inputs = ["b.jsonl", "gone.txt", "image.txt", "long.txt", "a.txt"]
    status, _, errors = run("extract", *inputs, "--max-characters", 40, "-o", "out.jsonl")
    assert status == 1
    assert [record["id"] for record in records(Path("out.jsonl").read_text())] == [1, 5, "a.txt"]
    causes = [
        "gone.txt: No such file",
        "b.jsonl:2: not valid JSON",
        'b.jsonl:3: expected a string under "text"',
        "b.jsonl:4: the text is not valid Unicode",
        "image.txt: is binary",
        "long.txt: the text is over the limit of 40 characters; split it, or raise --max-characters",
    ]
    assert all(cause in line for cause, line in zip(causes, errors.splitlines(), strict=True))


def test_a_failed_or_interrupted_run_keeps_the_old_output(run, monkeypatch):
    run("extract", "a.txt", "-o", "out.jsonl")
    old = Path("out.jsonl").read_text()
    write("b.txt", "stop")
    read = Engine.read

    def interrupted(engine, text, name, **given):
        if text == "stop":
            raise KeyboardInterrupt
        return read(engine, text, name, **given)

    monkeypatch.setattr(Engine, "read", interrupted)
    assert run("extract", "gone.txt", "-o", "out.jsonl")[0] == 1
    assert run("extract", "a.txt", "b.txt", "-o", "out.jsonl")[0] == 130
    assert Path("out.jsonl").read_text() == old
    assert len(list(Path().iterdir())) == 3


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["gone.txt"], 1, "gone.txt: No such file"),
        (["a.txt", "--model", "gone"], 1, "no model at 'gone'"),
        (["a.txt", "--model", "."], 1, "manifest.json is damaged"),
        (["a.txt", "--scheme", "ace"], 2, "one of gum, ontonotes, litbank"),
        (["a.txt", "--beam", "1000000"], 2, "beam must be at most 256"),
        (["a.txt", "--buffer-size", "1001"], 2, "buffer_size must be at most 1000"),
        (["a.txt", "-o", "a.txt"], 2, "also an input"),
        (["a.txt", "-o", "out.xlsx"], 2, "implies no format"),
        (["a.txt", "-o", "gone/out.jsonl"], 2, "no folder gone"),
        (["a.txt", "-o", "."], 2, "overlaps the input"),
        (["-", "-o", "."], 2, "holds other files"),
        (["a.txt", "--format", "brat"], 2, "give -o a path"),
        (["a.txt", "--shard-size", "5"], 2, "needs -o FOLDER/"),
        (["a.txt", "--workers", "2", "--scheduler", "127.0.0.1:1"], 2, "only one of them"),
    ],
)
def test_an_error_is_one_line(run, arguments, status, message):
    write("manifest.json", "{")
    code, output, errors = run("extract", *arguments)
    assert (code, output, errors.count("\n")) == (status, "", 1)
    assert message in errors


def test_output_is_utf_8_in_any_locale():
    environment = os.environ | {"PYTHONIOENCODING": "ascii"}
    command = [sys.executable, "-m", "relatum", "resolve", "-"]
    assert (
        subprocess.run(command, input="Zoë 🎉".encode(), capture_output=True, env=environment).stdout.decode()
        == "Zoë 🎉"
    )


def report(run, *arguments):
    status, output, errors = run(*arguments, "--json")
    assert status == 0, errors
    return json.loads(output)


@pytest.fixture
def key():
    words = [
        ("Liz", 3, "Entity=(1)"),
        ("is", 3, "_"),
        ("here", 0, "SpaceAfter=No"),
        (".", 3, "_"),
        ("She", 2, "Entity=(1)"),
        ("works", 0, "_"),
        ("at", 4, "Entity=(2"),
        ("Xyz", 2, "Entity=2)|SpaceAfter=No"),
        (".", 2, "_"),
    ]
    write(
        "key.conllu",
        "\n".join(
            "".join(row(i, *word) for i, word in enumerate(part, 1)) for part in (words[:4], words[4:])
        ),
    )
    return "key.conllu"


@pytest.mark.parametrize(("options", "f1"), [([], 2 / 3), (["--match", "head"], 1), (["--no-singletons"], 1)])
def test_score_and_evaluate_agree(run, key, options, f1):
    run("extract", "a.txt", "-o", "out.jsonl")
    scored = report(run, "score", key, "out.jsonl", *options)
    assert scored["coreference"]["mentions"]["f1"] == pytest.approx(f1)
    for start in ([], ["--raw"]):
        evaluated = report(run, "evaluate", key, *start, *options)
        assert evaluated["coreference"] == scored["coreference"]
        assert evaluated["pronouns"]["third person"] == {"success_rate": 1, "count": 1}


def test_score_compares_relations(run):
    run("extract", "a.txt", "-o", "key.jsonl")
    run("extract", "a.txt", "-o", "none.jsonl", "--relations", "none")
    assert report(run, "score", "key.jsonl", "key.jsonl")["relations"]["ORG-AFF"]["f1"] == 1
    assert report(run, "score", "key.jsonl", "none.jsonl")["relations"]["ORG-AFF"]["f1"] == 0


def test_score_refuses_what_it_cannot_compare(run, key):
    write("a.conll", CONLL)
    write("b.conll", CONLL.replace("(story)", "(other)"))
    write("c.conll", CONLL.partition("#end document")[0] + "#end document")
    assert "100.0" in run("score", "a.conll", "a.conll")[1]
    assert "use --match exact" in run("score", "a.conll", "a.conll", "--match", "head")[2]
    assert "that the key lacks" in run("score", "a.conll", "b.conll")[2]
    assert "counts as all missed" in run("score", "a.conll", "c.conll")[2]
    assert "same text" in run("score", key, "c.conll")[2]


def test_evaluate_gap(run):
    write(
        "gap.tsv", GAP_HEADER + "1\tAna met Tom, and she smiled.\tshe\t17\tAna\t0\tTRUE\tTom\t8\tFALSE\t-\n"
    )
    assert report(run, "evaluate", "gap.tsv")["gap"]["feminine"]["f1"] == 1
