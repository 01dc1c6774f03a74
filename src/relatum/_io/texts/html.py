"""Saved web pages: the article, or everything that a browser shows."""

import logging
import warnings
from collections.abc import Iterator

from relatum._io.texts.markup import Element, blocks_of, decode_html, parse_html
from relatum._io.texts.source import Item, Source
from relatum._io.texts.visibility import show_superscripts

logging.getLogger("trafilatura").addHandler(logging.NullHandler())


def read_html(source: Source) -> Iterator[Item]:
    page = parse_html(source, decode_html(source, source.markup()))
    show_superscripts(page)
    whole = source.document(blocks_of(page))  # which refuses too much text before the slower search
    yield whole if source.options.whole_page else source.document(blocks_of(_article(source, page)))


def _article(source: Source, page: Element) -> Element:
    with warnings.catch_warnings(action="ignore"):  # about proxies, for downloads that we never make
        from trafilatura import bare_extraction

    if not page.text_content().strip():
        return page
    try:
        found = bare_extraction(page, include_comments=False)
    except RecursionError:
        found = None
    if found is None or isinstance(found, dict):
        raise source.error("no article was found in it; --whole-page reads all of it")
    return found.body
