"""Users' text in a form that every graph format can hold."""

import hashlib
import re

from relatum._names.spelling import folded

# What XML cannot hold even as a reference, what UTF-8 cannot encode, and whatever ends a line.
_UNWRITABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufffe\uffff]")
_LONGEST_SLUG = 40
_DIGEST_BYTES = 8


def escaped(text: str) -> str:
    """With each control character written out as in Python."""
    return _UNWRITABLE.sub(lambda match: ascii(match[0])[1:-1], text)


def one_line(text: str) -> str:
    return escaped(" ".join(text.split()))


def slug(text: str) -> str:
    return re.sub("[^a-z0-9]+", "-", folded(text))[:_LONGEST_SLUG].strip("-")


def digest(*parts: object) -> str:
    return hashlib.blake2b(ascii(parts).encode(), digest_size=_DIGEST_BYTES).hexdigest()
