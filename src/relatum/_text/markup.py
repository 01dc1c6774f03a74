"""Hiding what a reader passes over: tags, citation marks, emoji and Markdown's syntax.

The cleaned copy is as long as the text, so an offset into one holds for the other. Hidden characters become
a space, or one of the marks below.
"""

import html
import re
from collections.abc import Callable, Collection
from functools import partial

ERASED = "\x00"
"""Its neighbours join up, as in "<b>Ana</b>'s"."""
PADDING = "\x01"
"""Belongs to the character before it, as "amp;" does in "&amp;"."""
BREAK = "\u2029"
"""Ends a block."""
QUOTE = "\x1f"
"""Stands for a ">" at the start of a line."""

_RESERVED = re.compile(f"[{ERASED}{PADDING}{QUOTE}]")
_LINE_START = r"(?<![^\r\n])"

_NOT_PROSE = re.compile(
    rf"""
      \A --- \r?\n (?=[\w-]+:) .{{0,5000}}? \n--- (?=\s|\Z)                     # front matter
    | {_LINE_START} [ ]{{0,3}} \[ [^\[\]\n^]{{1,200}} \]: [ ]* <?(?:https?:|[./\#]|[\w/-]+\.\w) [^\r\n]*
    """,
    re.DOTALL | re.VERBOSE,
)
_FENCE = re.compile(rf"{_LINE_START}[ \t]*+(`{{3,}}+|~{{3,}}+)[^`\r\n]*+(?![^\r\n])")
_UNSHOWN_EDGE = re.compile(r"<!--|-->|</?(?:script|style)\b[^<>]{0,500}>", re.IGNORECASE)
_UNSHOWN_CLOSERS = {"<!-": "-->", "<sc": "</sc", "<st": "</st"}
_QUOTE_MARKS = re.compile(rf"{_LINE_START}(?:[ \t]*+>)++")

_LINK_TARGET = r"\((?:[^()\n]|\([^()\n]{0,100}\)){0,1000}+\)"
_NUMBERS = r"\d{1,3} (?: \s?[,;–-]\s* \d{1,3} ){0,20}"
_CITATION = re.compile(
    rf"""
      <(sup|ref)\b [^<>]{{0,300}} (?<!/)> (?!(?:st|nd|rd|th)<) (?:(?!<\1).){{0,500}}? </\1>
    | (?P<numbered> \[{_NUMBERS}\] (?: [,–-]?[ ]? \[{_NUMBERS}\] )*+ (?![(:\]]) )
    | \[? \\? \[
      (?: {_NUMBERS} | [a-z] (?!\]\w) | [ivx]{{2,4}} | (?:[Nn]ote|nb|[Nn]|fn|ref\.?) \s \d{{1,3}}
        | \^[\w-]{{1,50}} | (?:[a-z]+\s){{1,3}} needed | [a-z][a-z\s]{{2,25}}\? | edit | update | sic )
      \\? \] (?: \]?{_LINK_TARGET} | : \s?\d{{1,4}} (?:[–-]\d{{1,4}})? (?!\w) )?
    | 【 [^【】\n]{{1,40}} 】
    | (?: (?<=[^\W\d]{{3}}) | (?<=[.,;:)"”]) ) [¹²³⁰⁴-⁹†‡]++
    | (?<=[a-z]{{4}}[.,]) \d{{1,2}} (?:[,–]\d{{1,2}}){{0,5}} (?=\s+[A-Z]|\s*\Z)  # a pasted superscript
    """,
    re.DOTALL | re.VERBOSE,
)
_LINK = re.compile(
    rf"!?\[(?!\d+\]\[)(?P<text>[^\[\]]{{0,500}})\](?:{_LINK_TARGET}|\[[^\[\]\n]{{0,100}}\])"
    r"|\[\[(?:[^\[\]|\n]{1,200}\|)?(?P<title>[^\[\]|\n]{1,200})\]\]"
)

_TAG = re.compile(
    r"""<(?P<closes>/?) (?P<name>[a-zA-Z][\w:-]{0,30}+)
    (?P<attributes>(?: \s++ [\w:-]++ (?: \s*=\s* (?:"[^"<]*+"|'[^'<]*+'|[^\s"'<>]++) )? )*+)
    \s*+ (?P<empty>/?)>""",
    re.VERBOSE,
)
_CLOSING_TAG = re.compile(r"</([\w:-]{1,31})\s*>")
_INLINE_TAGS = frozenset(
    "a abbr b cite code del em font i ins mark s small span strong sub sup u wbr".split()
)
_BLOCK_TAGS = frozenset(
    """article aside blockquote body br caption dd div dl dt figcaption footer h1 h2 h3 h4 h5 h6 head header
    hr html li nav ol p pre section table tbody td th thead title tr ul""".split()
)
_CHARACTER_REFERENCE = re.compile(r"&(?:[a-zA-Z][a-zA-Z\d]{1,30}|#\d{1,7}|#[xX][\da-fA-F]{1,6});")

_PICTOGRAPH = (
    "[\U0001f000-\U0001faff\U000e0020-\U000e007f\u231a\u231b\u23e9-\u23fa\u2600-\u266c\u2670-\u27bf"
    "\u2b05-\u2b55\ufe0e\ufe0f\u20e3™®]"
)
_EMOJI = re.compile(rf"(?:{_PICTOGRAPH}\u200d?|(?<![\w:]):[a-z][a-z\d_+-]{{1,30}}:(?!\w))++")
_CAPITALISED_BEFORE = re.compile(r"\b[A-Z]\w+\s?\Z")
_CAPITALISED_AFTER = re.compile(r" ?[A-Z]")

_ADDRESS = r"(?P<address>(?:https?://|www\.)[^\s*`<>]++|(?<![\w.+-])[^\W_][\w.+-]{0,63}+@[\w.-]++)"
_EMPHASIS = re.compile(
    rf"""{_ADDRESS} | \\(?=[!#&()*+.\[\]_`-]) | `++ | ~~
    | (?<![^\W_]|[*_\\]) [*_]++ (?=\S) | (?<=[^\s*_\\]) [*_]++ (?![^\W_])""",
    re.VERBOSE,
)
_JOINED_NAME = re.compile(r"(?<![\w/@.=\\-])[^\W_]++(?:_[^\W_]++)++(?![@/]|\.\w)")
_BROKEN_WORD = re.compile(rf"(?<![^\W\d_])([^\W\d_]++)[-\u2010]((?:\r\n?|\n)[ \t{QUOTE}]*+)(?=([^\W\d_]++))")
_WORD = re.compile(r"[^\W\d_]++(?:-[^\W\d_]++)*")
_COMPOUND_OPENINGS = frozenset(
    "all anti cross half high ill long low multi non one self semi short so three two well".split()
)
_COMPOUND_ENDINGS = frozenset(
    "backed based born bound class founder founded free in known language law led level like listed made "
    "of old owned related run scale speaking style term time to up wide winning year".split()
)


def cleaned(text: str) -> str:
    text = _NOT_PROSE.sub(partial(_filled, BREAK), _RESERVED.sub(" ", text))
    text = _without_enclosed(text, _FENCE, lambda fence: fence[1])
    text = _without_enclosed(text, _UNSHOWN_EDGE, lambda edge: _UNSHOWN_CLOSERS.get(edge[0][:3].lower()))
    text = _QUOTE_MARKS.sub(lambda marks: marks[0].replace(">", QUOTE), text)
    text = _LINK.sub(_link_text, _CITATION.sub(_hidden_citation, text))
    text = _TAG.sub(partial(_hidden_tag, {name.lower() for name in _CLOSING_TAG.findall(text)}), text)
    text = _EMPHASIS.sub(lambda mark: mark["address"] or _filled(ERASED, mark), text)
    text = _EMOJI.sub(_hidden_emoji, _CHARACTER_REFERENCE.sub(_decoded, text))
    return _mended(_JOINED_NAME.sub(_spaced_name, text))


def shown(cleaned_text: str) -> str:
    """A piece of a cleaned copy as it reads, on one line."""
    return " ".join(cleaned_text.replace(ERASED, "").replace(PADDING, "").split())


def keeps_hyphen(first: str, second: str, vocabulary: Collection[str]) -> bool:
    """Whether a word that a line end breaks is a compound. `vocabulary` is the text's, in lower case."""
    return (first + second).lower() not in vocabulary and (
        f"{first}-{second}".lower() in vocabulary
        or second[0].isupper() != first.isupper()
        or first.lower() in _COMPOUND_OPENINGS
        or second.lower() in _COMPOUND_ENDINGS
    )


def _filled(filler: str, match: re.Match[str]) -> str:
    return filler * len(match[0])


def _without_enclosed(
    text: str, edges: re.Pattern[str], closer_of: Callable[[re.Match[str]], str | None]
) -> str:
    """Hide from each opening edge to its closer. One that is never closed hides nothing."""
    pieces: list[str] = []
    copied, start, closer = 0, 0, None
    for edge in edges.finditer(text):
        if closer is None:
            start, closer = edge.start(), closer_of(edge)
        elif edge[0].lstrip().lower().startswith(closer):
            pieces += text[copied:start], (" " if closer == "-->" else BREAK) * (edge.end() - start)
            copied, closer = edge.end(), None
    return "".join([*pieces, text[copied:]])


def _hidden_citation(mark: re.Match[str]) -> str:
    """A number that stands apart, as in "see [16]", refers to a work. Only after a name is it in the way."""
    stands_apart = mark["numbered"] and mark.string[mark.start() - 1 : mark.start()].isspace()
    return mark[0] if stands_apart and not _follows_capitalised_word(mark) else _filled(" ", mark)


def _follows_capitalised_word(match: re.Match[str]) -> bool:
    return bool(_CAPITALISED_BEFORE.search(match.string, max(match.start() - 30, 0), match.start()))


def _link_text(link: re.Match[str]) -> str:
    part = "title" if link["text"] is None else "text"
    return ERASED * (link.start(part) - link.start()) + link[part] + ERASED * (link.end() - link.end(part))


def _hidden_tag(closed_names: set[str], tag: re.Match[str]) -> str:
    """Angle brackets also hold names and placeholders, so an unknown tag needs a further sign."""
    name = tag["name"].lower()
    is_sure = name in closed_names or tag["empty"] or "=" in tag["attributes"]
    if tag["attributes"] and not is_sure:
        return tag[0]
    if name in _INLINE_TAGS:
        return _filled(ERASED, tag)
    if name in _BLOCK_TAGS:
        return _filled(BREAK, tag)
    return _filled(" ", tag) if is_sure else tag[0]


def _decoded(reference: re.Match[str]) -> str:
    character = html.unescape(reference[0])
    if len(character) != 1:
        return reference[0]
    if not character.isprintable():
        return _filled(ERASED if character == "\xad" else " ", reference)
    return _filled(" ", reference) if character == " " else character.ljust(len(reference[0]), PADDING)


def _hidden_emoji(emoji: re.Match[str]) -> str:
    """Between two capitalised words it does the work of a full stop."""
    separates = (
        emoji[0] not in "™®"
        and _CAPITALISED_AFTER.match(emoji.string, emoji.end())
        and _follows_capitalised_word(emoji)
    )
    return _filled(BREAK if separates else " ", emoji)


def _spaced_name(joined: re.Match[str]) -> str:
    """Only a name such as "Bank_of_England", and not "max_size" or "MAX_SIZE"."""
    parts = joined[0].split("_")
    is_name = parts[0][0].isupper() and not parts[-1][0].islower() and not joined[0].isupper()
    return " ".join(parts) if is_name else joined[0]


def _mended(text: str) -> str:
    """Join the words that a line end breaks."""
    if not _BROKEN_WORD.search(text):
        return text
    vocabulary = set(_WORD.findall(text.lower()))

    def joined(broken: re.Match[str]) -> str:
        first, gap, second = broken.groups()
        if second in ("and", "or") and first.lower() + second not in vocabulary:  # "pre- and post-war"
            return broken[0]
        return first + ("-" if keeps_hyphen(first, second, vocabulary) else ERASED) + ERASED * len(gap)

    return _BROKEN_WORD.sub(joined, text)
