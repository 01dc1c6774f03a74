"""Markdown keeps its exact text. The model reads a copy in which white space covers the markup."""

import re
from dataclasses import replace
from io import StringIO
from itertools import accumulate

from relatum._core.document import Document

# Both are white space to the model and absent from names, and the second ends a sentence.
_COVER, _BREAK = "\x1f", "\u2029"
_COVERS = re.compile(f"[{_COVER}{_BREAK}]")
_BLOCKS = ("heading_open", "paragraph_open", "list_item_open", "tr_open")
_FRONT_MATTER = re.compile(r"---\r?\n(?=[\w-]+:).{0,5000}?\n---(?=\s)", re.DOTALL)
_MARKUP = re.compile(
    r"""
      ^(?: [ \t]*+ (?: > | \#{1,6}(?=\s) | [-+*](?=[ \t]) | \d{1,3}[.)](?=[ \t]) ) )++
    | ^[ \t]*+ [-=_*|:][-=_*|: \t]{2,}+ (?=[\r\n]|\Z)          # rules and underlines
    | ^[ ]{0,3} \[ [^\[\]\n^]{1,200} \]: [^\r\n]*                    # link definitions
    | !? \[ (?= [^\[\]]{0,500} \] [(\[] )                            # what opens a link
    | \] (?: \( (?: [^()\n] | \([^()\n]{0,100}\) ){0,1000}+ \) | \[ [^\[\]\n]{0,100} \] )
    | \[\^ [\w-]{1,50} \] :?                                         # footnote marks
    | <!-- [^<]{0,2000}? --> | </? [a-zA-Z][\w-]{0,30} (?: \s [^<>]{0,500} )? /?>
    | `++ | ~~ | (?<![^\W_]) [*_]++ (?=\S) | (?<=\S) [*_]++ (?![^\W_])  # code and emphasis
    """,
    re.MULTILINE | re.VERBOSE,
)
# The resolved text spells "she's" out as a whole, which would lose any markup inside it.
_CONTRACTION = re.compile(r"\b(?:s?he|it|they|him|her|them)(?:\W{0,50}['‘’ʼ](?:s|d|ll|re|ve)\b)+", re.I)


def cover_markup(text: str) -> str:
    """A text of the same length, with only the prose left."""
    from markdown_it import MarkdownIt

    if _COVERS.search(text):
        return text
    characters = list(_MARKUP.sub(lambda markup: _COVER * len(markup[0]), text))
    starts = list(accumulate(map(len, StringIO(text, newline="")), initial=0))
    for token in MarkdownIt().enable("table").disable("inline").parse(text):
        start, end = (starts[min(line, len(starts) - 1)] for line in token.map or (0, 0))
        if token.type == "fence":
            characters[start:end] = _BREAK * (end - start)
        elif token.type == "tr_open":
            characters[start:end] = (_BREAK if each == "|" else each for each in characters[start:end])
        if token.type in _BLOCKS:
            for line_end in (start - 1, end - 1):
                if line_end >= 0 and text[line_end] in "\r\n":
                    characters[line_end] = _BREAK
    if front_matter := _FRONT_MATTER.match(text):
        characters[: front_matter.end()] = _COVER * front_matter.end()
    return _CONTRACTION.sub(lambda match: text[match.start() : match.end()], "".join(characters))


def uncover_markup(document: Document, text: str) -> Document:
    """The result for a covered text, as the result for the text itself."""
    if document.text == text:
        return document
    covered = (text[cover.start()] for cover in _COVERS.finditer(document.text))
    entities = (
        replace(
            entity,
            mentions=tuple(replace(each, text=text[each.start : each.end]) for each in entity.mentions),
        )
        for entity in document.entities
    )
    resolved = _COVERS.sub(lambda _: next(covered), document.resolved_text())
    return replace(document, text=text, entities=tuple(entities), _resolved=resolved)
