"""Reading PDF, with no model."""

import pytest

from tests.user_files import (
    LINES,
    STAFF,
    blocks,
    column,
    pdf,
)

JOINED = (
    "The mill at Wick had a good year, and the valley has a self-taught and hard-won pride in it. "
    "Its owner is Ida Henderson, who bought it from the family of Bo Lind in a hard-won auction, "
    "and who then spent a decade working for Norvik Steel."
)


def margins(number):
    return [(60, 40, 10, f"Wick Mill Report {number}"), (300, 760, 10, f"Page {number} of 2")]


@pytest.mark.parametrize("turned", [False, True])
def test_pdf_joins_lines_and_pages_without_their_margins(turned):
    first = [*margins(1), (60, 80, 16, "Mills"), *column(LINES[:4])]
    second = [*column([LINES[4], "Ida Marsh", "Bo Lind", "• Flour"]), *margins(2)]
    assert blocks("a.pdf", pdf(first, second, turned=turned)) == [
        ("heading", "Mills"),
        *(("paragraph", text) for text in (JOINED, "Ida Marsh", "Bo Lind")),
        ("item", "Flour"),
    ]


@pytest.mark.parametrize("order", [[0, 1, 2, 3], [0, 2, 1, 3]], ids=["by column", "by row"])
def test_pdf_columns_are_read_one_after_the_other(order):
    lines = column(LINES[:2]) + column([LINES[2], f"{LINES[3]} {LINES[4]}"], left=400)
    page = [*(lines[index] for index in order), (60, 60, 16, "Mills")]
    assert blocks("a.pdf", pdf(page)) == [("heading", "Mills"), ("paragraph", JOINED)]


def test_pdf_footnotes_and_tables_do_not_cut_sentences():
    first = [*column(["Ida left.^1 Bo stayed."], top=70), *column(LINES[:4]), (60, 700, 8, "1 She was ill.")]
    cells = [
        (60, 200, 10, "Name"),
        (200, 200, 10, "Employer"),
        (60, 215, 10, "Bo Lind"),
        (200, 215, 10, "Norvik"),
    ]
    assert blocks("a.pdf", pdf(first, column(LINES[4:]) + cells)) == [
        ("paragraph", "Ida left.¹ Bo stayed."),
        ("note", "1 She was ill."),
        ("paragraph", JOINED),
        *STAFF,
    ]


def test_pdf_table_cells_may_wrap_or_be_empty():
    page = [(60, 100, 10, "Name"), (200, 100, 10, "Employer"), (340, 100, 10, "City")]
    page += [
        *column(["Ida", "Marsh"], 60, 120),
        *column(["Norvik Steel", "Company"], 200, 120),
        (340, 120, 10, "Wick"),
    ]
    page += [(60, 150, 10, "Bo Lind"), (340, 150, 10, "Oban"), (60, 170, 10, "Notes")]
    assert blocks("a.pdf", pdf(page)) == [
        ("row", "Name\tEmployer\tCity"),
        ("row", "Ida Marsh\tNorvik Steel Company\tWick"),
        ("row", "Bo Lind\t\tOban"),
        ("paragraph", "Notes"),
    ]


@pytest.mark.parametrize("turned", [False, True])
def test_a_single_page_loses_what_stands_in_its_margins(turned, caplog):
    page = [*margins(1), *column(LINES), (60, 775, 8, "Printed by Talmer")]
    assert blocks("a.pdf", pdf(page, turned=turned)) == [("paragraph", JOINED)]
    assert 'header or footer: "Wick Mill Report 1", "Printed by Talmer"' in caplog.text


@pytest.mark.parametrize(("left", "size"), [(60, 16), (30, 10)], ids=["large", "narrow margins"])
def test_a_single_page_keeps_its_title(left, size):
    assert blocks("a.pdf", pdf([(left, 40, size, "Mills"), *column(LINES, left)]))[0][1] == "Mills"


def test_a_running_title_may_change_beside_its_page_number():
    titles = enumerate(["Mills", "Ida Marsh", "Rivers"], start=11)
    pages = [
        [(60, 40, 10, f"{title} {number}"), (60, 80, 16, f"Part {number}"), *column(LINES, top=110)]
        for number, title in titles
    ]
    assert [text for _, text in blocks("a.pdf", pdf(*pages))] == [
        "Part 11",
        JOINED,
        "Part 12",
        JOINED,
        "Part 13",
        JOINED,
    ]


def test_a_pdf_with_no_password_to_open_is_read_and_blank_pages_are_counted(caplog):
    from reportlab.lib.pdfencrypt import StandardEncryption

    content = pdf(column(LINES), [], encrypt=StandardEncryption("", "owner"))
    assert blocks("a.pdf", content) == [("paragraph", JOINED)]
    assert "1 of its 2 pages have no text layer" in caplog.text
