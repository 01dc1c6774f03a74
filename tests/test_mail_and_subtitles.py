"""The readers of files that have speakers, with no model."""

import pytest

from tests.user_files import (
    STORY,
    blocks,
    mail,
    pairs,
    read,
    srt,
    vtt,
)


@pytest.mark.parametrize(
    "content",
    [
        mail(
            "I’m in.\n\nOn 3 May 2024 at 09:14, Bo Lind <bo@example.org>\nwrote:\n> I sell.\n\nGood.",
            cte="quoted-printable",
        ),
        mail(
            "I’m in.\n\nBo Lind wrote:\n\n> I sell.\nGood.",
            '"Marsh, Ida" <ida@example.org>',
            cte="base64",
            charset="cp1252",
        ),
        mail(
            "<p>I’m in.<div>On Fri, May 3, 2024 at 9:14 AM Bo Lind wrote:</div>"
            "<blockquote>I sell.</blockquote>Good.",
            subtype="html",
        ),
    ],
    ids=["wrapped", "short", "html"],
)
def test_each_part_of_a_mail_has_its_writer(content):
    assert blocks("a.eml", content) == [
        ("heading", "Café plans"),
        ("Ida Marsh", "I’m in."),
        ("Bo Lind", "I sell."),
        ("Ida Marsh", "Good."),
    ]


def test_a_forwarded_mail_has_its_own_writer_and_attachments_are_named(caplog):
    body = "See below.\n-----Original Message-----\n"
    body += "From: Lind, Bo [mailto:bo@example.org]\nSent: Friday\n\nI sell.\n\n> I buy."
    assert blocks("a.eml", mail(body, attachment="deed.pdf"))[1:] == [
        ("Ida Marsh", "See below."),
        ("Bo Lind", "I sell."),
        ("turn", "I buy."),
    ]
    assert "attachments are not read: deed.pdf" in caplog.text


def test_a_mailbox_gives_each_mail_and_a_bad_one_spoils_no_other():
    mails = mail("I came.\n\n>From Wick."), b"Nothing\n", mail("I left.", "bo@example.org")
    first, bad, last = read(
        "a.mbox", b"".join(b"From x Fri May  3 09:14:00 2024\n%b\n" % each for each in mails)
    )
    assert (first.id, first.text.text) == ("a.mbox:1", "Café plans\n\nIda Marsh: I came.\n\nFrom Wick.")
    assert str(bad).startswith("a.mbox:2: not a mail")
    assert last.text.text.endswith("bo@example.org: I left.")


def test_cues_are_joined_into_turns():
    voices = vtt("<v Ida Marsh>I own the</v>", "<v.loud Ida Marsh><i>mill</i> &amp; inn.\n<v Bo>I know.")
    assert blocks("a.vtt", voices) == [("Ida Marsh", "I own the mill & inn."), ("Bo", "I know.")]
    labels = srt("Ida: I own", "Ida: the\nmill", "mill\nat Wick.", "{\\an8}Bo: I know.\n- So do I.")
    assert [text for _, text in blocks("a.srt", labels)] == [
        "Ida: I own the mill at Wick.",
        "Bo: I know.",
        "So do I.",
    ]


@pytest.mark.parametrize("line_end", [b"\r", b"\r\n", b" \n"])
@pytest.mark.parametrize(
    ("name", "content"),
    [
        (
            "a.mbox",
            (b"From x Fri May  3 09:14:00 2024\n" + mail(f"Zoë: {STORY}", cte="quoted-printable") + b"\n")
            * 2,
        ),
        ("a.srt", srt("Ida owns", "the mill.").encode()),
        ("a.vtt", vtt("Ida owns", "the mill.").encode()),
        ("a.jsonl", b'{"text": "Ida left."}\n{"text": "Bo came."}\n'),
    ],
    ids=["mbox", "srt", "vtt", "jsonl"],
)
def test_line_ends_make_no_difference(name, content, line_end):
    resaved = b"".join(line + (line_end if line else line_end.lstrip(b" ")) for line in content.splitlines())
    assert pairs(name, resaved) == pairs(name, content)
