"""Taking out of a page what a browser would not show, or would show apart."""

import re
from typing import Any

from lxml import etree

_UNSEEN_TAGS = "title script style template noscript svg iframe select rp rt".split()
_HIDING = re.compile(r"(?<![\w-])(?:display\s*:\s*none|visibility\s*:\s*hidden)", re.I)
_CSS_TOKEN = re.compile(r"([^{}]*+)([{}]|\Z)")
_CSS_COMMENT = re.compile(r"/\*.*?(?:\*/|\Z)", re.DOTALL)
_CITATION_MARKS = re.compile(r"(?:\[[^\[\]]{1,30}\]\s*)+")
SUPERSCRIPTS = str.maketrans("0123456789+-−", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻")


def remove_unseen(page: Any) -> None:
    hidden = {name for style in page.iter("style") for name in _hidden_selectors(style.text or "")}
    for element in page.xpath("//body//*[@hidden or @style or @class or @id]"):
        selectors = {f"#{element.get('id')}", *(f".{name}" for name in element.get("class", "").split())}
        style = element.get("style", "")
        by_rule = "display" not in style and not hidden.isdisjoint(selectors)
        # "until-found" marks a section that is folded away, which its reader can open.
        if by_rule or _HIDING.search(style) or element.get("hidden") not in (None, "until-found"):
            element.tag = "template"
    etree.strip_elements(page, *_UNSEEN_TAGS, with_tail=False)
    for element in page.xpath("//span[@class][following-sibling::node()[1][self::span[@class]]]"):
        # A style sheet parts these: <span class="by">Ana Ruiz</span><span class="job">Reporter</span>.
        if (element.text or "")[-1:].islower() and (element.getnext().text or "")[:1].isupper():
            etree.SubElement(element, "br")


def show_superscripts(page: Any) -> None:
    """Citation marks go. Other numbers become raised characters, so that 10³ is not read as 103."""
    for element in list(page.iter("sup")):
        text = element.text_content().strip()
        if _CITATION_MARKS.fullmatch(text) or element.xpath("a[starts-with(@href, '#')]"):
            element.clear(keep_tail=True)
        elif not text.strip("0123456789+-−,"):
            element.clear(keep_tail=True)
            element.text = text.translate(SUPERSCRIPTS)


def _hidden_selectors(css: str) -> set[str]:
    """The selectors whose last word on `display` is none, outside rules for print or for some screens."""
    hidden: set[str] = set()
    opened: list[str] = []
    for text, brace in _CSS_TOKEN.findall(_CSS_COMMENT.sub("", css)):
        if brace == "{":
            opened.append(text)
        elif opened:
            selectors = {selector.strip() for selector in opened.pop().split(",")}
            if not _HIDING.search(text):
                hidden -= selectors if "display" in text else set()
            elif not opened:
                hidden |= selectors
    return hidden
