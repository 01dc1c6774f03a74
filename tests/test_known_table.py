"""Reading the table of known entities."""

import pytest

from relatum import InputError
from relatum._core.known import KnownEntity
from relatum._io.known import read_known

ROWS = (
    KnownEntity("C1", "Orbell, Inc.", ("Kestrin", "Zoë's"), "organization"),
    KnownEntity("7", "Ada Voss"),
)


@pytest.mark.parametrize(
    "data",
    [
        'key,name,aliases,type\nC1,"Orbell, Inc.",Kestrin|Zoë\'s,organization\n7,Ada Voss\n'.encode(),
        'Clients\r\n\r\nName;Key;Type;Aliases\r\nOrbell, Inc.;C1;Organisation;"Kestrin; Zoë\'s"\r\n;;;\r\n'
        "Ada Voss;7;;\r\n".encode("utf-8-sig"),
        "key\tname\tnote\taliases\ttype\nC1\tOrbell, Inc.\tx\tKestrin | Zoë's\tcompany\n7\tAda Voss".encode(
            "utf-16"
        ),
    ],
)
def test_a_table_as_people_save_it(tmp_path, data):
    (path := tmp_path / "known.csv").write_bytes(data)
    assert read_known(path) == ROWS


def test_mappings():
    assert read_known([ROWS[0]._asdict(), {"key": 7, "name": "Ada Voss"}]) == ROWS
    with pytest.raises(InputError, match="known entity 1: expected a mapping"):
        read_known(["Ada Voss"])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("id,label\n1,Ada\n", ":1: no line names the columns"),
        ("", ":1: no line names the columns"),
        ("key,name\n1,Ada\n\n2,\n", ":4: the name is missing"),
        ("key,name\n,Ada\n", ":2: the key is missing"),
        ("key,name\n1,Ada\n1,Tom\n", ":3: the key '1' is used twice"),
        ("key,name,aliases\n1,Ada,\n2,Tom,ADA\n", ":3: 'ADA' is also a name of '1'"),
        ("key,name\n1,Orbell, Inc.\n", ":2: the header has 2 cells"),
        ('key,name\n1,Ada\n2,"Tom\n3,Ivo\n', ":3: a quoted cell does not end"),
    ],
)
def test_a_malformed_table_is_refused_with_its_line(tmp_path, text, message):
    (path := tmp_path / "known.csv").write_text(text, encoding="utf-8")
    with pytest.raises(InputError, match=f"known.csv{message}"):
        read_known(path)
