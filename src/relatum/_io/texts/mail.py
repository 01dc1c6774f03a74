"""Mail and mailboxes. The sender is the speaker, and whoever is quoted speaks the quotation."""

import re
from collections.abc import Iterable, Iterator
from email import errors, message_from_bytes, policy
from email.message import EmailMessage, MIMEPart

from lxml import etree

from relatum._core.errors import InputError
from relatum._io.lines import decode
from relatum._io.texts.markup import blocks_of, parse_html
from relatum._io.texts.replies import display_name, turns
from relatum._io.texts.source import Item, Source, Text
from relatum._text.blocks import Block

_ENCRYPTED = ("multipart/encrypted", "application/pkcs7-mime", "application/x-pkcs7-mime")
_CUT_OFF = (errors.CloseBoundaryNotFoundDefect, errors.StartBoundaryNotFoundDefect)
_ESCAPED_FROM = re.compile(rb"^>(?=>*From )")
_QUOTE_DEPTH_CHANGES = {"\ue000": 1, "\ue001": -1}


def read_mail(source: Source) -> Iterator[Item]:
    yield _message(source, source.markup())


def read_mailbox(source: Source) -> Iterator[Item]:
    """The standard library's reader needs a path, so it could not take a compressed mailbox."""
    for number, data in enumerate(_messages(source), start=1):
        part = source.part(number)
        try:
            yield (
                _message(part, data)
                if len(data) <= source.options.max_markup_bytes
                else part.too_much_markup()
            )
        except InputError as error:
            yield error


def _messages(source: Source) -> Iterator[bytes]:
    """Of a message that is over the limit, only a little more than that is kept."""
    message, after_blank = bytearray(), False
    for line in source.lines():
        if after_blank and line.startswith(b"From ") and re.search(rb" \d\d?:\d\d", line) and message.strip():
            yield bytes(message)
            message.clear()
        if len(message) <= source.options.max_markup_bytes:
            message += _ESCAPED_FROM.sub(b"", line)
        after_blank = not line.strip()
    if message.strip():
        yield bytes(message)


def _message(source: Source, data: bytes) -> Text:
    # A space after a header's value or a soft line break would silently change how the body is decoded.
    lines = data.removeprefix(b"\xef\xbb\xbf").lstrip().splitlines()
    try:
        message = message_from_bytes(b"\n".join(map(bytes.rstrip, lines)), policy=policy.default)
        if not any(name in message for name in ("from", "to", "subject")):
            raise source.error("not a mail: it has no From, To or Subject line at its top")
        senders = message["from"].addresses if message["from"] else ()
        sender = display_name(senders[0].display_name or senders[0].addr_spec) if senders else None
        blocks = [Block("heading", str(message["subject"] or "").strip()), *_body(source, message, sender)]
    except InputError:
        raise
    except (AttributeError, LookupError, RecursionError, ValueError, errors.MessageError) as error:
        raise source.error(f"is a damaged mail ({error!s:.100})") from error
    return source.document(blocks)


def _body(source: Source, message: EmailMessage, sender: str | None) -> Iterator[Block]:
    if any(isinstance(defect, _CUT_OFF) for part in message.walk() for defect in part.defects):
        raise source.error("is cut off: one of its parts does not end")
    bodies = [part for kind in ("plain", "html") if (part := message.get_body((kind,))) is not None]
    body, text = next(
        ((part, text) for part in bodies if (text := _content(source, part)).strip()), (None, "")
    )
    if message.get_content_type() in _ENCRYPTED or text.lstrip().startswith("-----BEGIN PGP MESSAGE"):
        raise source.error("is encrypted; save a decrypted copy")
    if attached := [
        part.get_filename() or part.get_content_type()
        for part in message.iter_attachments()
        if part not in bodies
    ]:
        source.warn(f"attachments are not read: {', '.join(attached):.200}")
    is_html = body is not None and body.get_content_subtype() == "html"
    if not is_html and len(text) > source.options.max_characters:
        raise source.too_long()
    return turns(_html_lines(source, text) if is_html else text.splitlines(), sender)


def _content(source: Source, part: MIMEPart) -> str:
    data, charset = part.get_payload(decode=True), part.get_content_charset("us-ascii")
    assert isinstance(data, bytes)
    return decode(data, source.name) if charset == "us-ascii" else str(part.get_content())


def _html_lines(source: Source, markup: str) -> Iterable[str | Block]:
    """The mail as its plain text would be, with "> " for each level of quotation. Tables stay rows."""
    page, depth = parse_html(source, markup), 0
    for quotation in list(page.iter("blockquote")):
        opening, closing = (etree.Element("p") for _ in _QUOTE_DEPTH_CHANGES)
        opening.text, closing.text = _QUOTE_DEPTH_CHANGES
        quotation.addprevious(opening)
        quotation.append(closing)
    for block in blocks_of(page):
        if block.text in _QUOTE_DEPTH_CHANGES:
            depth += _QUOTE_DEPTH_CHANGES[block.text]
        elif block.kind == "row":
            yield block
        else:
            yield from ("> " * depth + line for line in [*block.text.splitlines(), ""])
