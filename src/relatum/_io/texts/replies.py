"""Who wrote each part of a mail that quotes or forwards others."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby

from relatum._text.blocks import Block

_QUOTE_MARKS = re.compile(r"(?: ?>)*+ ?")
# "On 3 May 2024 at 09:14, Ana Ruiz <ana@example.com> wrote:"
_ATTRIBUTION = re.compile(
    r"(?:On\s.{0,80}\d(?:\s?[AaPp]\.?[Mm]\.?)?,?\s)?(?P<name>.{1,150}?)\s(?:wrote|writes):", re.DOTALL
)
_HEADER = re.compile(r"\*?From:\*? (?P<name>.+)\n(?:.*\n){0,2}?\*?(?:Sent|Date|To|Subject):")
_HEADER_LINE = re.compile(r"\*?(?:From|Sent|Date|To|Cc|Subject|Reply-To|Importance):|\s")
_DIVIDER = re.compile(r"-{2,} ?(?:Original|Forwarded) message ?-{2,}|Begin forwarded message:|_{10,}", re.I)
_ADDRESS = re.compile(r"\s*(?:<[^<>]*>|\[mailto:[^\[\]]*\])")


def display_name(written: str) -> str | None:
    """ "Ruiz, Ana <ana@example.com>" gives "Ana Ruiz", and a bare address gives itself."""
    name = " ".join(_ADDRESS.sub("", written).strip(" \"'").split()) or written.strip(" <>")
    inverted = re.fullmatch(r"(\S+), (?!(?:Inc|Ltd|LLC|Jr|Sr|PhD|MD)\b)([^,]+)", name)
    return f"{inverted[2]} {inverted[1]}" if inverted else name or None


def turns(lines: Iterable[str | Block], sender: str | None) -> Iterator[Block]:
    """One turn a paragraph. The lines that only say who is quoted become that speaker's label."""
    speakers = {0: sender}
    """By depth of quotation."""
    paragraphs = list(_paragraphs(lines))
    for index, (depth, text) in enumerate(paragraphs):
        if isinstance(text, Block):
            yield text
            continue
        if header := _HEADER.match(text):
            speakers[depth] = display_name(header["name"])
            rest = text.split("\n")
            text = "\n".join(line for line in rest if not _HEADER_LINE.match(line))
        elif index + 1 < len(paragraphs) and (found := _attribution(text)):
            below = paragraphs[index + 1][0]
            if below > depth or (found[0].startswith("On") and "@" in found[0]):
                speakers[max(below, depth)] = display_name(found["name"])
                text = text[: found.start()]
        yield Block("turn", text.strip(), speaker=speakers.get(depth))


def _attribution(text: str) -> re.Match[str] | None:
    """It ends its paragraph, and may be wrapped."""
    last = text.rfind("\n") + 1
    wrapped = text.rfind("\n", 0, max(last - 1, 0)) + 1
    is_wrapped = text.startswith("On ", wrapped) and not text.startswith("On ", last)
    return _ATTRIBUTION.fullmatch(text, wrapped if is_wrapped else last)


def _paragraphs(lines: Iterable[str | Block]) -> Iterator[tuple[int, str | Block]]:
    """Each with its depth of quotation."""
    for (depth, _), run in groupby(map(_unquoted, lines), key=lambda line: (line[0], type(line[1]))):
        contents = [content for _, content in run]
        yield from ((depth, content) for content in contents if isinstance(content, Block))
        text = "\n".join(content for content in contents if isinstance(content, str))
        yield from ((depth, each.strip()) for each in re.split(r"\n\n+|\n(?=\*?From:)", text) if each.strip())


def _unquoted(line: str | Block) -> tuple[int, str | Block]:
    if isinstance(line, Block):
        return 0, line
    marks = marked[0] if (marked := _QUOTE_MARKS.match(line)) else ""
    text = line[len(marks) :].rstrip()
    return marks.count(">"), "" if _DIVIDER.fullmatch(text) else text
