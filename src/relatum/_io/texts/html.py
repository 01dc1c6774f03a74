"""Saved web pages: the article, or everything that a browser shows."""

import logging
import re
import warnings
from collections.abc import Iterator

from lxml import etree

from relatum._io.texts.markup import Element, blocks_of, decode_html, parse_html
from relatum._io.texts.source import Item, Source
from relatum._io.texts.visibility import show_superscripts

logging.getLogger("trafilatura").addHandler(logging.NullHandler())

_SITE_PART = re.compile(
    "nav|menu|head|foot|side|cookie|banner|comment|share|social|related|promo|advert", re.I
)


def read_html(source: Source) -> Iterator[Item]:
    page = parse_html(source, decode_html(source, source.markup()))
    show_superscripts(page)
    whole = source.document(blocks_of(page))  # which refuses too much text before the slower search
    yield whole if source.options.whole_page else source.document(blocks_of(_article(source, page)))


def _article(source: Source, page: Element) -> Element:
    etree.strip_elements(page, "nav", "footer", with_tail=False)
    if not _is_from_a_site(page):
        return page
    with warnings.catch_warnings(action="ignore"):  # about proxies, for downloads that we never make
        from trafilatura import bare_extraction
        from trafilatura.settings import Extractor

    options = Extractor(output_format="python", comments=False, recall=True)
    # An article below this size counts as not found, and then the whole page comes as one paragraph.
    options.min_extracted_size = min(
        options.min_extracted_size, len("".join(page.text_content().split())) // 10 + 1
    )
    try:
        found = bare_extraction(page, options=options)
    except RecursionError:
        found = None
    if found is None or isinstance(found, dict):
        raise source.error("no article was found in it; --whole-page reads all of it")
    return found.body


def _is_from_a_site(page: Element) -> bool:
    """A plain document saved as HTML has nothing to leave out, and would only lose its headings and lists."""
    marks = page.xpath("//a[@href] | //header | //aside | //form | //button")
    return bool(marks or _SITE_PART.search(" ".join(page.xpath("//@class | //@id | //@role"))))
