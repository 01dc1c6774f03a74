"""The readers of users' files, with no model."""

import csv
import gzip
import io
import json
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from relatum import InputError
from relatum._io.lines import numbered_lines
from relatum._io.texts import ReadOptions, Text, find_files, read_texts

STORY = "Zoë said, “Ana’s late”.\r\nShe left; it rained."
ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"]
with_files = settings(suppress_health_check=[HealthCheck.function_scoped_fixture])


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def read(name, content, limit=1000, **options):
    Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return [item for item, _ in read_texts(Path(name), ReadOptions(limit, **options))]


def pairs(*arguments, **keywords):
    """Each text with its id, and each error's message."""
    items = read(*arguments, **keywords)
    return [(item.id, item.text) if isinstance(item, Text) else str(item) for item in items]


def docx(body, prologue="", **other_parts):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in {"document": body, **other_parts}.items():
            archive.writestr(f"word/{name}.xml", f'{prologue}<w:body xmlns:w="w">{content}</w:body>')
    return stream.getvalue()


def pdf(*pages, password=None):
    pypdf = pytest.importorskip("pypdf")
    from pypdf.generic import ContentStream, DictionaryObject, NameObject

    def dictionary(**entries):
        return DictionaryObject({NameObject(f"/{key}"): value for key, value in entries.items()})

    writer, stream = pypdf.PdfWriter(), io.BytesIO()
    font = dictionary(Subtype=NameObject("/Type1"), BaseFont=NameObject("/Helvetica"))
    for lines in pages:
        page, content = writer.add_blank_page(600, 800), ContentStream(None, None)
        page[NameObject("/Resources")] = dictionary(Font=dictionary(F=font))
        shown = " T* ".join(f"({line}) Tj" for line in lines)
        content.set_data(f"BT /F 10 Tf 12 TL 50 750 Td {shown} ET".encode())
        page.replace_contents(content)
    if password:
        writer.encrypt(password)
    writer.write(stream)
    return stream.getvalue()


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


def test_html_gives_what_a_browser_shows():
    pytest.importorskip("lxml")
    page = """<!DOCTYPE html><meta charset="iso-8859-2"><title>Tab</title><style>p {}</style><h1>Łódź</h1>
        <p>Ana <b> Ru</b>iz\n  &amp; Bo<br> left<script>"<p>"</script><!-- note --><p hidden>secret
        <ul><li>One<li>Two</ul><pre>a\n b</pre>"""
    for encoding in ("iso-8859-2", "utf-16"):
        [item] = read("a.html", page.encode(encoding))
        assert item.text == "Łódź\n\nAna Ruiz & Bo\nleft\n\nOne\n\nTwo\n\na\n b"
    assert "XML entities" in pairs("a.xhtml", '<!DOCTYPE x [<!ENTITY a "b">]><p>&a;</p>')[0]


def test_docx_with_tracked_changes_text_boxes_and_notes():
    box = "<w:p><w:t>Box</w:t></w:p>"
    body = (
        "<w:p><w:pPr><w:tab/></w:pPr><w:t>Ana </w:t><w:del><w:br/><w:delText>came</w:delText></w:del>"
        f"<w:ins><w:t>left</w:t></w:ins><w:tab/><w:t>early</w:t>{box}<mc:Fallback>{box}</mc:Fallback></w:p>"
    )
    [item] = read("a.docx", docx(body, footnotes="<w:p><w:t>Note</w:t></w:p>"))
    assert item.text == "Ana left\tearly\n\nBox\n\nNote"


def test_pdf_keeps_sentences_whole_and_paragraphs_apart(caplog):
    lines = ["Harbour news", "Ana Ruiz has been the harbour master of the island since", "Easter. She knows"]
    [item] = read("a.pdf", pdf(lines[:2], [], ["every boat."]))
    assert item.text == f"{lines[0]}\n\n{lines[1]}\nevery boat."
    assert "1 of its 3 pages have no text layer" in caplog.text
    assert "OCR" in pairs("a.pdf", pdf([]))[0]
    assert "needs a password" in pairs("a.pdf", pdf(lines, password="secret"))[0]
    assert "not a PDF" in pairs("a.pdf", pdf(lines)[:200])[0]
    assert "over the limit" in pairs("a.pdf", pdf(lines), limit=20)[0]


def test_a_missing_extra_spoils_only_its_files(monkeypatch):
    monkeypatch.setitem(sys.modules, "pypdf", None)
    assert pairs("a.pdf", "") == [
        'a.pdf: reading PDF needs pypdf: pip install ".[formats]" in your clone of relatum'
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
        ("a.txt", "Zoë ë".encode()[:-1], "not UTF-8 text"),
        ("a.txt.gz", gzip.compress(b"Ana" * 99, mtime=0)[:-9], "damaged or cut off"),
        ("a.json", "[" * 100_000, "not valid JSON"),
        ("a.csv", "id,kind,story\n1,text,Ana", "give --text-column one of: id, kind, story"),
        ("a.csv", "body,comment\nAna,Bo", "could be in the column body or comment"),
        ("a.docx", "Ana", "not a Word document"),
        ("a.docx", docx("<w:t>&a;</w:t>", '<!DOCTYPE x [<!ENTITY a "b">]>'), "defines XML entities"),
        ("a.docx", docx("<a>" * 20_000), "nested more than"),
        ("a.docx", docx("<w:t>Ana</w:t>" * 400), "over the limit of 1,000 characters"),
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
    for suffix in ("txt", "md", "html", "docx", "pdf", "jsonl", "json", "csv", "tsv", "parquet"):
        for item in read(f"a.{suffix}", content):
            assert isinstance(item, Text) or (isinstance(item, InputError) and str(item).startswith("a."))


@with_files
@given(st.lists(st.text(st.sampled_from([*" ,;|\t\r\n\"'\\a1é"]))), st.sampled_from(",;\t"))
def test_what_the_csv_module_writes_is_read_back(texts, delimiter):
    stream, rows = io.StringIO(), [(str(number), text) for number, text in enumerate(texts)]
    csv.writer(stream, delimiter=delimiter).writerows([("id", "text"), *rows])
    assert pairs("a.csv", stream.getvalue()) == rows
