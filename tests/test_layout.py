"""What the model gets to read of untidy text. No model runs here."""

import textwrap
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from relatum._core.document import Span
from relatum._text.blocks import Block, BlockText, table
from relatum._text.input import locate_mentions, read_words

PROSE = (
    "Ingrid Solheim took over the harbour office of North Atlantic Freight in New York when Peter Van "
    "Houten, Anna Maria Delgado, Ravi Subramanian, Tomas Okafor and Lena Marsh left for San Francisco in "
    "1998. The rule was as follows: Dr. Marsh would sign - and nobody else - until 12. Nobody objected."
)


def read(text, speakers=None):
    return read_words(text, speakers, 10**7)


def parts(text):
    """Each stretch between two forced sentence breaks, as it reads."""
    words = read(text)
    edges = [*words.breaks.nonzero()[0].tolist(), len(words)]
    return [words.shown(words.characters(Span(*span))) for span in pairwise(edges)]


def turns(text):
    words = read(text)
    return [(speaker, words.forms[span.end - 1]) for speaker, span in words.turns]


def names_by_header(text):
    words = read(text)
    return [
        {
            column.header: [words.shown(name) for cell in column.names for name in cell]
            for column in each.columns
        }
        for each in words.tables
    ]


@pytest.mark.parametrize(
    ("written", "plain"),
    [
        ("Ida left Cork.[4][15] Bo[a] stayed.[citation needed]", "Ida left Cork. Bo stayed."),
        ("Ida left Cork [4, 5], then[6]:12 Oslo.[^n]", "Ida left Cork, then Oslo."),
        (
            "Ida left.<sup><a href='#c'>[2]</a></sup> Bo left.² Cy stayed.3 Di",
            "Ida left. Bo left. Cy stayed. Di",
        ),
        ("Ida left[[2]](https://example.org) on the 5<sup>th</sup>", "Ida left on the 5th"),
        ("Ida 👩‍🔬 joined Norvik™ 🇳🇴 :tada: today", "Ida joined Norvik today"),
        (
            '<span class="x">Ida</span>\'s firm is <per>Holm &amp; Co</per><!-- old -->',
            "Ida's firm is Holm & Co",
        ),
        ("Ren&eacute;e&nbsp;Holm left", "Renée Holm left"),
        ("**Bo** and _Cy_ met `Di` and ~~Ed~~", "Bo and Cy met Di and Ed"),
        (
            "See [Ida](https://example.org/a_(b)), ![Bo][pic], [[Cork|it]].\n\n[pic]: b.png",
            "See Ida, Bo, it.",
        ),
        ("Ida_Holm joined the Bank_of_Cork", "Ida Holm joined the Bank of Cork"),
        (
            "Ida Sol-\nheim met a well-\nknown Cork-\r\nbased Anglo-\nIrish poet",
            "Ida Solheim met a well-known Cork-based Anglo-Irish poet",
        ),
        ("A sea-wall fell, and the sea-\nwall stood", "A sea-wall fell, and the sea-wall stood"),
        ("---\ntitle: x\n---\nIda\n```py\nit = 1\n```\n<script>she()</script>", "Ida"),
        ("> > Ida lives in San\n> > Diego with her son.", "Ida lives in San Diego with her son."),
    ],
)
def test_markup_is_not_read(written, plain):
    assert read(written).forms == read(plain).forms


@pytest.mark.parametrize(
    "text",
    [
        "max_size and MAX_SIZE are 2 * 3, if a < b and c > d",
        "Write to Ida_Holm@example.org or see https://example.org/_Ida_Holm_",
        "As in [16], [T]he list of <names> in [1999] took 40 m² at AT&T; C♯ too",
        "An open <!-- comment and ``` a fence hide nothing",
    ],
)
def test_what_only_looks_like_markup_is_read(text):
    assert parts(text) == [text.replace("```", "").replace("  ", " ")]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Present:\nIda Holm\nvan Dijk\nNorvik Inc.\nBo Lind", None),
        ("Annual Report of the Harbour Office\nIda Holm runs the office.", None),
        ("Ida Holm, chief executive\nBo Lind, head of sales\nCy Oakes, clerk", None),
        ("Kind regards,\nIda Holm\nida@example.org", None),
        (
            "# Staff ##\nIda left\n===\n- Bo\n* Cy\n  left\n2) Di\n- [x] Ed",
            ["Staff ##", "Ida left", "Bo", "Cy left", "Di", "Ed"],
        ),
        ("<h1>Staff</h1><p>Ida<br>Bo</p>", ["Staff", "Ida", "Bo"]),
        ("Ida wrote to\nBo Lind and Dr.\nOakes about it.", ["Ida wrote to Bo Lind and Dr. Oakes about it."]),
        (
            "she said  that we had all better go home now\nand then  that we had all better stay put",
            ["she said that we had all better go home now and then that we had all better stay put"],
        ),
        ("> was it Ida\nno it was not", ["was it Ida", "no it was not"]),
        ("Thanks Ida 🎉 Bo is next", ["Thanks Ida", "Bo is next"]),
    ],
)
def test_lines_stand_on_their_own(text, expected):
    assert parts(text) == (expected or text.split("\n"))


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_wrapped_prose_joins_up(line_end):
    for width in range(32, 120):
        lines = textwrap.wrap(PROSE, width, break_on_hyphens=False)
        assert parts(line_end.join(["Harbour News", *lines])) == ["Harbour News", PROSE], width


@pytest.mark.parametrize(
    "template",
    [
        "{}: {}\n",
        "**{}:** {}\n\n",
        "- {} (guest): {}\r\n",
        "[9:05] {}: {}\n",
        "[03/01/2021, 19:05:11] {}: {}\n",
        "3/1/21, 7:05 PM - {}: {}\n",
        "09:05 <{}> {}\n",
        "{} [00:01:12]: {}\n",
        "{}  7:05 PM\n{}\n\n",
        "{}:\n{}\n",
        "{}:\t{}\n",
    ],
)
def test_labels_open_turns(template):
    said = [("Ida Holm", "I live in Cork"), ("bo", "and I in Oslo"), ("Dr. Oakes", "Mine is Leeds")]
    text = "".join(template.format(*turn) for turn in said)
    assert turns(text) == [("Ida Holm", "Cork"), ("bo", "Oslo"), ("Dr. Oakes", "Leeds")]


def test_a_turn_lasts_until_the_next_label():
    text = "Minutes\n\nIDA: I left\n\nI was late\n\nBo: So did I\nNote: in May\n\nIda: Fine\n\n# Votes\nNone"
    assert turns(text) == [(None, "Minutes"), ("IDA", "late"), ("Bo", "May"), ("IDA", "Fine"), (None, "None")]
    assert turns("Ida: I left\nBo: I too\n\nI took these notes")[-1] == (None, "notes")


@pytest.mark.parametrize(
    "text",
    [
        "Update: I fixed it.\nNote: my tests pass.",
        "Cork: a city in Ireland\nOslo: a city in Norway",
        "Dr. Oakes:\nI am well.",
        "Honoured Sir:\nI am well.\n\nHonoured Sir:\nI am ill.",
        "Dear Ida:\nI am well.",
        "Step 1: I open it.\nStep 2: I close it.",
    ],
)
def test_fields_are_not_speakers(text):
    assert turns(text) == []


@pytest.mark.parametrize(
    ("text", "signer"),
    [
        ("Dear Ms. Holm:\n\nI accept.\n\nYours sincerely,\n\nBo Lind\nHead of Sales", "Bo Lind"),
        ("Hi all,\r\nI am out today.\r\nThanks!\r\nBo\r\n", "Bo"),
        ("3 May 2021\n\nIda,\n\nI left.\n\nWith all my love, Émile\n\nP.S. I am well.", "Émile"),
        ("To our shareholders:\n\nI am glad.\n\nBest regards\n**Bo de Vries**, Chair", "Bo de Vries"),
        ("Dear Ida,\n\nI accept.\n\nSincerely,\nThe Norvik Team", None),
        ("Dear Ida,\n\nI accept.\n\nThanks, I will call.", None),
        ("Hi Bo,\n\nI can.\n\nBest,\nIda\n\nHi Ida,\n\nCan you?\n\nBest,\nBo", None),
        ("Hello world, a review\n\nIt won.\n\nBest Picture\nMoon River", None),
        ("I walked home. " * 50 + "\n\nDear Ida,\n\nI left.\n\nLove,\nBo", None),
        ("Dear Ida,\n\nI left.\n\nLove,\nBo\n\n" + "I put it down. " * 90, None),
    ],
)
def test_a_letter_is_spoken_by_its_signer(text, signer):
    assert read(text).speakers == ((signer,) if signer else ())


def test_given_speakers_win_over_labels():
    assert read("Ida: I left\nBo: I stayed", ["Cy", "Di"]).speakers == ("Cy", "Di")


@pytest.mark.parametrize(
    "text",
    [
        "| Name | Employers |\n|:--|--|\n| **Ida Holm** | Marks and Sons; Norvik |\n| Bo Lind | n/a |",
        "Name | Employer\nIda Holm | Marks and Sons<!-- -->;Norvik\nBo Lind | left Norvik",
        "NAME\tcurrent_employer\nIda Holm\tMarks and Sons; Norvik\nBo Lind\t",
        "Name       Employer\n--------   --------\nIda Holm   Marks and Sons; Norvik\nBo Lind    Unknown",
        BlockText.of(
            table([["Staff", ""], ["Name", "Employer"], ["Ida\nHolm", "Marks and Sons; Norvik"], ["Bo Lind"]])
        ),
    ],
)
def test_tables_give_names_under_headers(text):
    assert names_by_header(text) == [
        {"name": ["Ida Holm", "Bo Lind"], "employer": ["Marks and Sons", "Norvik"]}
    ]


def test_headers_down_the_side_and_names_in_two_cells():
    assert names_by_header("Name\tIda Holm\nChildren\tBo and Cy\nSpouse\tEd Oakes") == [
        {"name": ["Ida Holm"], "children": ["Bo", "Cy"], "spouse": ["Ed Oakes"]}
    ]
    assert names_by_header("First name | Surname\nIda | Holm") == [{"full name": ["Ida Holm"]}]


def test_blocks_keep_their_speakers_and_bounds():
    blocks = [
        Block("heading", "Re: Cork"),
        Block("turn", "I agree\n> I object", speaker="Ida Holm"),
        Block("turn", "Bo: I quote him", speaker="Ida Holm"),
        Block("item", "Cy"),
        Block("item", "and Di"),
    ]
    text = BlockText.of(blocks)
    assert text.text == "Re: Cork\n\nIda Holm: I agree\n> I object\n\nBo: I quote him\n\nCy\nand Di"
    assert turns(text) == [
        (None, "Cork"),
        ("Ida Holm", "agree"),
        (None, "object"),
        ("Ida Holm", "him"),
        (None, "Di"),
    ]
    assert parts(text)[-2:] == ["Cy", "and Di"]


PIECES = [
    *"#*_`[]()|->\n\r \t:.\x00\x01\x1f\u2029\xad\u0301🎉1",
    "```",
    "<b>",
    "<p>",
    "&amp;",
    "Ida",
    "I",
    "9:05",
]
UNTIDY = st.lists(
    st.sampled_from([*PIECES, "\nIda: I ", "\nBo: ", "\nName\tCity\nIda\tCork"]), max_size=30
).map("".join)


@settings(max_examples=200)
@given(UNTIDY)
def test_words_stay_in_place(text):
    words = read(text)
    assert (words.text, len(words.cleaned)) == (text, len(text))
    assert (words.starts < words.ends).all()
    assert (words.ends[:-1] <= words.starts[1:]).all()
    assert all(words.forms)
    assert all(
        text[start].strip() and text[end - 1].strip()
        for start, end in zip(words.starts, words.ends, strict=True)
    )
    assert sum(span.end - span.start for _, span in words.turns) in (0, len(words))
    for name in (
        name for each in words.tables for column in each.columns for cell in column.names for name in cell
    ):
        assert range(*words.covering(name))


@settings(max_examples=200)
@given(UNTIDY.filter(lambda text: "Ida" in text), st.data())
def test_a_given_mention_keeps_its_offsets_inside_markup(text, data):
    edges = st.sampled_from([at for at, letter in enumerate(text) if letter.isprintable() and letter != " "])
    first, last = sorted([data.draw(edges), data.draw(edges)])
    words, (span,) = locate_mentions(read(text), [(first, last + 1)])
    assert words.characters(span) == (first, last + 1)
    assert sum(span.end - span.start for _, span in words.turns) in (0, len(words))
