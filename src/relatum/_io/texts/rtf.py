"""Rich Text Format."""

import re
from collections.abc import Iterator
from itertools import groupby

from striprtf.striprtf import rtf_to_text

from relatum._io.lines import decode
from relatum._io.texts.source import Item, Source
from relatum._text.blocks import Block, table

_CELL_END, _LINE_BREAK = "\ue000", "\ue001"
_HIDING = r"\\(?:v|deleted)1?(?![a-z0-9])"
_UNREAD = {
    "headers": r"\\header[lrf]?\b",
    "footers": r"\\footer[lrf]?\b",
    "notes": r"\\footnote\b",
    "comments": r"\\annotation\b",
    "pictures": r"\\pict\b",
    "text boxes": r"\\shptxt\b",
    "hidden or deleted text": _HIDING,
}
# What striprtf would otherwise get wrong.
_REWRITES = (
    (rf"{_HIDING}(?:(?!{_HIDING})[^{{}}])*?(?=\\(?:v0|deleted0|plain))", ""),
    (_HIDING, r"\\*"),  # skips the rest of the group
    (r"\\fldinst\{", r"\\fldinst {"),  # or a link's address is added to its text
    (r"\\(?:nest)?cell(?![a-z]) ?", _CELL_END),
    (r"\\line(?![a-z]) ?", _LINE_BREAK),
    (r"(?<=\s)(?:[0-9a-fA-F]{64,}+\s*+)++", ""),  # a picture's data, which is slow to pass over
)


def read_rtf(source: Source) -> Iterator[Item]:
    markup = decode(source.markup().rstrip(b"\0"), source.name).strip().replace("\\\\", "\\'5c")
    if not markup.startswith("{\\rtf") or _balance(markup) > 0:
        raise source.error("not an RTF document, or one that is cut off")
    unread = [what for what, pattern in _UNREAD.items() if re.search(pattern, markup)]
    for pattern, replacement in _REWRITES:
        markup = re.sub(pattern, replacement, markup)
    try:
        text = rtf_to_text(markup)  # type: ignore[no-untyped-call]
        text = text.encode("utf-16", "surrogatepass").decode("utf-16")  # joins surrogate pairs
    except (LookupError, TypeError, ValueError) as error:
        raise source.error(f"is damaged ({error}); save it again as .docx or text") from error
    document = source.document(_blocks(text))
    if unread:
        source.warn(f"not read: {', '.join(unread)}")
    yield document


def _balance(markup: str) -> int:
    return markup.count("{") - markup.count("\\{") - markup.count("}") + markup.count("\\}")


def _blocks(text: str) -> Iterator[Block]:
    paragraphs = (each.replace(_LINE_BREAK, "\n") for each in text.split("\n") if each.strip())
    for is_table, run in groupby(paragraphs, key=lambda each: _CELL_END in each):
        if is_table:
            yield from table(row.rstrip().removesuffix(_CELL_END).split(_CELL_END) for row in run)
        else:
            yield from (Block("paragraph", paragraph.strip()) for paragraph in run)
