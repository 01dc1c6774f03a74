"""The readers of users' files, with no model."""

import csv
import gzip
import io
import json
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from relatum import InputError
from relatum._io.lines import numbered_lines
from relatum._io.texts import Text, find_files
from tests.user_files import docx, pairs, read, xlsx

STORY = "Zoë said, “Ana’s late”.\r\nShe left; it rained."
ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"]
with_files = settings(suppress_health_check=[HealthCheck.function_scoped_fixture])


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("compress", [bytes, gzip.compress])
@pytest.mark.parametrize("encoding", ENCODINGS)
@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.TXT", STORY),
        ("a.md", STORY),
        ("a.jsonl", json.dumps({"text": STORY}, ensure_ascii=False) + "\r\n\r\n"),
        ("a.json", json.dumps([{"Text": STORY}], ensure_ascii=False, indent=1)),
        ("a.csv", f'id,text\r\n7,"{STORY}"\r\n'),
    ],
)
def test_every_encoding_gives_the_same_text(name, content, encoding, compress, caplog):
    [item] = read(name if compress is bytes else f"{name}.GZ", compress(content.encode(encoding)))
    assert item.text == STORY
    assert caplog.text.count("read as Windows-1252") == (encoding == "cp1252")


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_corpus_files_take_the_same_encodings(encoding):
    Path("a.conll").write_bytes(STORY.encode(encoding))
    assert list(numbered_lines(Path("a.conll"))) == list(enumerate(STORY.split("\r\n"), start=1))


@pytest.mark.parametrize(
    "table",
    [
        'id,text\na,"Ana, too"\nb,Bo\n',
        "ID ;Text \ra;Ana, too\rb;Bo\r",
        "id\ttext\na\tAna, too\n\n\t\nb\tBo",
        'id, text\na, "Ana, too"\nb, Bo\n',
        "sep=;\nid;text;\na;Ana, too;\nb;Bo;\n;;\n",
        'Harbour notes,\n,\n"Doc ID","Content"\n"a","Ana, too"\n"b","Bo"\n',
        '# Exported, today, by Ana\nbody,text,id\nx,"Ana, too",a\ny,Bo,b\n',
    ],
)
def test_tables_as_people_save_them(table):
    assert pairs("a.csv", table) == [("a", "Ana, too"), ("b", "Bo")]


def test_quotation_marks_in_files_without_quoting_are_text():
    assert pairs("a.tsv", 'text\tid\n"Go," she said\t1\n"Stay\t2\nBo\t3\n') == [
        ("1", '"Go," she said'),
        ("2", '"Stay'),
        ("3", "Bo"),
    ]
    assert pairs("a.csv", 'text\nAna, too\n"Bo, too"') == [("a.csv:2", "Ana, too"), ("a.csv:3", "Bo, too")]


def test_a_bad_row_is_named_and_the_others_come():
    first, wide, narrow, cut, last = pairs("a.csv", 'id,text\n1,"A\nB"\n2,Ana, too\n3\n4,"cut\n5,Bo\n')
    assert (first, last) == (("1", "A\nB"), ("5", "Bo"))
    assert wide.startswith("a.csv:4: the header has 2 cells, but this row has 3")
    assert narrow.startswith("a.csv:5: the header has 2 cells")
    assert cut.startswith("a.csv:6: a quoted cell does not end")
    assert pairs("a.csv", 'id,text\n1,"cut\n2,Ana\n3,"B\no"\n')[1:] == [("2", "Ana"), ("3", "B\no")]


@pytest.mark.parametrize(
    ("name", "content"), [("a.csv", "key,story,text\nk,Ana,x"), ("a.jsonl", '{"key": "k", "story": "Ana"}')]
)
def test_columns_can_be_named(name, content):
    assert pairs(name, content, text_column="story", id_column="key") == [("k", "Ana")]
    assert "--id-column" in pairs(name, content, text_column="story", id_column="gone")[0]
    assert "key, story" in pairs(name, content, text_column="gone")[0]


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ('[{"id": 7, "text": "Ana"}, "Bo"]', [(7, "Ana"), ("a.json:2", "Bo")]),
        ('{"id": 7, "text": "Ana"}\n{"text": "Bo"}\n', [(7, "Ana"), ("a.json:2", "Bo")]),
        ("[]", []),
    ],
)
def test_json_is_a_list_or_a_run_of_objects(content, expected):
    assert pairs("a.json", content) == expected


def test_a_long_json_list_is_read_up_to_where_it_is_cut_off():
    texts = [f"{number} " * 100 for number in range(1000)]
    *items, error = pairs("a.json", json.dumps([{"text": text} for text in texts], indent=1)[:-20])
    assert [text for _, text in items] == texts[:-1]
    assert error.startswith("a.json:1000: not valid JSON, or cut off")


def test_records_can_hold_sentences_speakers_and_mentions(caplog):
    records = [
        {"sentences": [["I", "left"]], "speakers": ["Ana"], "mentions": [[0, 1]]},
        {"text": "I left\n", "speakers": ["Ana"], "mentions": [[0, 1]]},
        {"text": "I left", "speakers": ["Ana", "Bo"], "mentions": ["@bo"], "sentences": 1, "ID": 4},
    ]
    assert read("a.jsonl", "\n".join(map(json.dumps, records))) == [
        Text("a.jsonl:1", [["I", "left"]], "a.jsonl:1", ["Ana"], [[0, 1]]),
        Text("a.jsonl:2", "I left\n", "a.jsonl:2", ["Ana"], [[0, 1]]),
        Text(4, "I left", "a.jsonl:3"),
    ]
    assert caplog.text.count("is ignored") == 2


def test_parquet():
    pyarrow, parquet = pytest.importorskip("pyarrow"), pytest.importorskip("pyarrow.parquet")
    stream = io.BytesIO()
    parquet.write_table(pyarrow.table({"ID": [7, 8, None], "Body": ["Ana", None, "Bo"]}), stream, 2)
    assert pairs("a.parquet", stream.getvalue()) == [
        (7, "Ana"),
        'a.parquet:2: expected a string under "Body", not None',
        ("a.parquet:3", "Bo"),
    ]
    assert "damaged" in pairs("a.parquet", stream.getvalue()[:-9])[0]


def saved(suffix, rows):
    """The same table in each format of records."""
    header, *body = rows
    records = [dict(zip(header, row, strict=True)) for row in body]
    if suffix == "csv":
        csv.writer(stream := io.StringIO()).writerows(rows)
    elif suffix == "parquet":
        pyarrow, parquet = pytest.importorskip("pyarrow"), pytest.importorskip("pyarrow.parquet")
        parquet.write_table(pyarrow.Table.from_pylist(records), stream := io.BytesIO())
    elif suffix == "xlsx":
        return xlsx(one=rows)
    else:
        return json.dumps(records) if suffix == "json" else "\n".join(map(json.dumps, records))
    return stream.getvalue()


PROSE = "Ida Marsh owns the mill. She lives in Wick."
record_formats = pytest.mark.parametrize("suffix", ["csv", "json", "jsonl", "parquet", "xlsx"])


@record_formats
@pytest.mark.parametrize(
    ("rows", "column"),
    [
        ([["id", "summary", "comment"], [1, PROSE, "fine"]], "summary"),
        ([["Article", "Title", "Report"], [207, "Mills", PROSE]], "Report"),
        ([["", "kind", "details"], [0, "article", PROSE], [1, "review", "Bo left."]], "details"),
        ([["title", "body"], ["The mill at Wick is sold again", PROSE]], "body"),
        ([["link", "note"], ["https://example.org/a/b/c-d-e", PROSE]], "note"),
    ],
)
def test_the_column_with_the_prose_is_chosen_and_named(suffix, rows, column, caplog):
    items = read(f"a.{suffix}", saved(suffix, rows))
    assert [item.text for item in items] == [row[rows[0].index(column)] for row in rows[1:]]
    assert caplog.text.count(f'reading the text from "{column}"') == 1


@record_formats
@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ([["question", "answer"], [PROSE, PROSE]], "could be in the column question or answer"),
        ([["name", "age"], ["Ida Marsh", 40]], "give --text-column one of: name, age"),
    ],
)
def test_a_tie_or_no_prose_asks_for_the_option(suffix, rows, cause):
    [message] = pairs(f"a.{suffix}", saved(suffix, rows))
    assert cause in message


@record_formats
def test_a_speaker_column_names_who_speaks_its_row(suffix, caplog):
    items = read(
        f"a.{suffix}",
        saved(suffix, [["id", "Speaker", "text"], ["a", "Ida", "I came.\nI saw."], ["b", "", "Good."]]),
    )
    assert [item.speakers for item in items] == [["Ida", "Ida"], None]
    assert not caplog.text


@pytest.mark.parametrize("suffix", ["csv", "xlsx", "parquet"])
def test_the_rows_of_a_conversation_are_one_document(suffix, caplog):
    def documents(rows):
        items = read(f"a.{suffix}", saved(suffix, rows))
        return [(each.id, getattr(each.text, "text", each.text)) for each in items]

    turns = [["speaker", "text"], ["Ida", "I met Bo."], ["Ida", "He is ill."], ["Cy", "Is he?"]]
    ids = [["id", "Dialogue_ID"], ["1", "x"], ["2", "x"], ["3", "y"]]
    assert documents([*map(list.__add__, ids, turns)]) == [
        ("x", "Ida: I met Bo.\n\nHe is ill."),
        ("y", "Is he?"),
    ]
    assert len(documents([turns[0], *([name, "We will win. " * 70] for name in ("Ida", "Cy"))])) == 2
    assert not caplog.text
    assert documents(turns) == [(f"a.{suffix}", "Ida: I met Bo.\n\nHe is ill.\n\nCy: Is he?")]
    assert "one conversation" in caplog.text


def test_a_bad_row_does_not_end_its_conversation():
    conversation, error = read("a.csv", b"speaker,text\nIda,I came.\nBo,Well,well\nCy,I saw.\n")
    assert (conversation.text.text, "a.csv:3" in str(error)) == ("Ida: I came.\n\nCy: I saw.", True)


@pytest.mark.parametrize(
    "content",
    [
        {"status": "ok", "tags": ["a"], "items": [{"id": 1.0, "text": PROSE, "score": float("nan")}]},
        {"response": {"count": 1, "docs": [{"id": 1, "body": PROSE}]}},
        {"id": 1, "body": PROSE, "authors": [{"name": "Bo Lind"}]},
    ],
)
def test_a_list_of_records_may_be_wrapped(content):
    [(identifier, text)] = pairs("a.json", json.dumps(content))
    assert (repr(identifier), text) == ("1", PROSE)


def test_each_sheet_of_a_workbook_is_a_table(caplog):
    rows = [["Mill notes"], [], ["id", "text"], [7.0, PROSE], [None, "Bo left."]]
    book = xlsx(May=rows, empty=[], hidden=rows, Sums=[["net", "tax"], [1, 2]])
    first, second, sums = pairs("a.xlsx", book)
    assert (first, second) == (("7", PROSE), ("a.xlsx:May:5", "Bo left."))
    assert sums.startswith("a.xlsx:Sums: no column holds running text")
    assert "hidden sheets are not read: hidden" in caplog.text


@pytest.mark.parametrize("delimiter", ",;\t|")
def test_the_punctuation_of_long_cells_is_no_delimiter(delimiter):
    text = "Ida came, saw; and left, early | late.\n" * 30
    csv.writer(stream := io.StringIO(), delimiter=delimiter).writerows(
        [("id", "story"), (1, text), (2, text)]
    )
    assert pairs("a.csv", stream.getvalue()) == [("1", text), ("2", text)]


@pytest.mark.parametrize(
    "text", ["Ida paid €4 million for the mill in May.", "The fee for Norvik™ is\xa0$5."]
)
def test_utf8_with_a_symbol_is_not_taken_for_windows_1252(text):
    assert pairs("a.txt", text) == [("a.txt", text)]


def test_one_bad_byte_does_not_spoil_the_other_accents():
    good, bad = "Zoë’s café opened.".encode(), b"Ren\xe9e left early."
    assert pairs("a.txt", good + b"\n" + bad) == [
        "a.txt:2: the file is UTF-8, but the byte 0xe9 is not; mend that character"
    ]
    first, second = pairs("a.csv", b"\n".join([b"text", good, bad]))
    assert first == ("a.csv:2", good.decode())
    assert second.startswith("a.csv:3: is binary, or not in the encoding")


def test_a_missing_extra_spoils_only_its_files(monkeypatch):
    monkeypatch.setitem(sys.modules, "pypdfium2", None)
    assert pairs("a.pdf", "") == [
        'a.pdf: reading PDF needs pypdfium2: pip install ".[formats]" in your clone of relatum'
    ]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        *(
            (f"a.{suffix}", b"\x89PNG\r\n\x1a\n\0\0\n\0", "is binary")
            for suffix in ("txt", "jsonl", "json", "csv")
        ),
        ("a.txt", "Ana".encode("utf-16-le"), "UTF-16 with a byte-order mark"),
        ("a.txt", "Ana".encode("utf-16")[:-1], "save it as UTF-8"),
        ("a.txt", "Zoë ë".encode()[:-1], "the byte 0xc3 is not"),
        ("a.txt.gz", gzip.compress(b"Ana" * 99, mtime=0)[:-9], "damaged or cut off"),
        ("a.json", "[" * 100_000, "not valid JSON"),
        ("a.csv", "id,kind,story\n1,text,Ana", "give --text-column one of: id, kind, story"),
        ("a.csv", "1,Ana left the harbour.\n2,Bo came back.", "has no header"),
        ("a.json", '{"train": ["Ana left"], "test": ["Bo came"]}', "could be under any of train, test"),
        ("a.csv", "body,comment\nAna,Bo", "could be in the column body or comment"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 30 else "",
)
def test_a_bad_file_gets_one_error_with_its_cause(name, content, cause):
    [message] = pairs(name, content)
    assert message.startswith(name)
    assert cause in message


_CAPPED = """
import resource, sys
from pathlib import Path
from relatum._io.texts import ReadOptions, read_texts
import relatum._io.texts.delimited, relatum._io.texts.docx
in_use = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (in_use + (100 << 20),) * 2)
for name in sys.argv[1:]:
    print(*(item for item, _ in read_texts(Path(name), ReadOptions(1000))))
"""


@pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's cap on memory")
def test_small_files_that_unpack_to_huge_ones_are_refused_within_a_cap_on_memory():
    filler = gzip.compress(b"a" * (1 << 20)) * 200
    starts = {"a.txt": "", "a.jsonl": '{"text": "', "a.json": '["', "a.csv": 'id,text\n1,"', "a.docx": ""}
    for name, start in starts.items():
        Path(f"{name}.gz").write_bytes(gzip.compress(start.encode()) + filler)
    Path("b.docx").write_bytes(docx(" " * (20 << 20)))
    names = [str(path) for path in Path().iterdir()]
    run = subprocess.run([sys.executable, "-c", _CAPPED, *names], capture_output=True, text=True, timeout=300)
    assert ["over the limit" in line for line in run.stdout.splitlines()] == [True] * len(names), run.stderr


def test_folders_are_searched_in_order(caplog):
    for name in ("b/z.csv.gz", "b.txt", "a.PDF", "b/.hidden.txt", "~$lock.docx", "c.png", "d.tar.gz"):
        Path("docs", name).parent.mkdir(exist_ok=True, parents=True)
        Path("docs", name).touch()
    assert list(find_files([Path("docs")])) == [
        Path("docs", name) for name in ("a.PDF", "b/z.csv.gz", "b.txt")
    ]
    assert "passed over 2 entries" in caplog.text


_PIECES = [*'[]{}",:;\t\r\n <>&\\', "text", '"text"', "id", "é", "\0", "<p>", "1", "null", "sep=", "#"]


@with_files
@given(st.lists(st.sampled_from(_PIECES)).map("".join).map(str.encode) | st.binary())
def test_any_bytes_give_texts_or_our_own_errors(content):
    for suffix in (
        "txt",
        "md",
        "html",
        "docx",
        "pdf",
        "jsonl",
        "json",
        "csv",
        "tsv",
        "parquet",
        "eml",
        "mbox",
        "rtf",
        "vtt",
        "epub",
        "xlsx",
    ):
        for item in read(f"a.{suffix}", content):
            assert isinstance(item, Text) or (isinstance(item, InputError) and str(item).startswith("a."))


@with_files
@given(st.lists(st.text(st.sampled_from([*" ,;|\t\r\n\"'\\a1é"]))), st.sampled_from(",;\t"))
def test_what_the_csv_module_writes_is_read_back(texts, delimiter):
    stream, rows = io.StringIO(), [(str(number), text) for number, text in enumerate(texts)]
    csv.writer(stream, delimiter=delimiter).writerows([("id", "text"), *rows])
    assert pairs("a.csv", stream.getvalue()) == rows
