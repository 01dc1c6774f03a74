"""Corpus files as editors and spreadsheets save them again."""

import csv
import io

import pytest

from tests.test_corpora import SAMPLES, entities, read_one
from tests.test_formats import GAP_HEADER

ROW = ["1", '"Ana", she told Bo; twice', "she", "7", "Ana", "1", "TRUE", "Bo", "16", "FALSE", "-"]


@pytest.mark.parametrize("name", SAMPLES)
def test_bare_carriage_returns_end_lines(tmp_path, name):
    resaved = {file: content.replace("\n", "\r") for file, content in SAMPLES[name].items()}
    before, after = read_one(tmp_path / "a", SAMPLES[name]), read_one(tmp_path / "b", resaved)
    assert (after.words, after.chains, after.facts) == (before.words, before.chains, before.facts)


@pytest.mark.parametrize("quoting", [csv.QUOTE_ALL, csv.QUOTE_MINIMAL])
@pytest.mark.parametrize("separator", "\t,;")
def test_gap_from_a_spreadsheet(tmp_path, separator, quoting):
    header = [name.upper().replace("-", " ") for name in GAP_HEADER.split()]
    rows = [["Validation set"], header, [""] * len(header), [*ROW[:3], "7.0", *ROW[4:]]]
    csv.writer(content := io.StringIO(), delimiter=separator, quoting=quoting).writerows(rows)
    text = read_one(tmp_path, {"a.tsv" if separator == "\t" else "a.csv": content.getvalue()})
    assert (text.spaced()[0], entities(text)) == (ROW[1], [["Ana", "she"], ["Bo"]])
