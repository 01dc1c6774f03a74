"""A letter or a pasted mail, whose speaker is the one who signs it."""

import re
from collections.abc import Sequence

from relatum._text.blocks import PlacedBlock
from relatum._text.markup import shown

_LONGEST_LETTERHEAD = 500
_LONGEST_POSTSCRIPT = 1000
"""In characters. With more before or after it, a letter is only part of the text."""
_SALUTATION = re.compile(
    r"\W*(?:(?:my )?dear(?:est)?|hi|hello|hey|good (?:morning|afternoon|evening)|to (?:the|our|whom))\b"
    r"[^\n,:!]{0,60}(?:[,:!]|$)|(?-i:[A-Z][\w.'’-]* ?){1,3}+,\s*$",
    re.IGNORECASE | re.MULTILINE,
)
_SIGNATURE = re.compile(
    r"""^[^\w\n]*+ (?:\w++[ ]){0,3}
    (?i:sincerely|yours|regards|wishes|best|cheers|thanks|thank[ ]you|love|respectfully|cordially|warmly)\b
    (?: [^\n.?!]{0,25}, | (?:[ ](?i:again|always|faithfully|truly|you))? [^\w\n]*+ \n ) [^\w>]*+
    (?P<name>[^\W\d_][\w.'’-]*+ (?:[ ][^\W\d_][\w.'’-]*+){0,3}) [^\w\n,]*+ (?:,|$)""",
    re.VERBOSE | re.MULTILINE,
)


def with_signer(cleaned: str, blocks: Sequence[PlacedBlock]) -> list[PlacedBlock]:
    """The signer speaks from the salutation to the signature, and in a postscript."""
    openings = (each.start for each in blocks if each.start < _LONGEST_LETTERHEAD)
    start = next((each for each in openings if _SALUTATION.match(cleaned, each)), None)
    if start is None:
        return list(blocks)
    signatures = [each for each in _SIGNATURE.finditer(cleaned, start) if _is_name(each["name"])]
    # With several signatures it is a thread, and nothing says where each mail opens.
    if len(signatures) != 1 or len(cleaned) - signatures[0].end() > _LONGEST_POSTSCRIPT:
        return list(blocks)
    signer, end = shown(signatures[0]["name"]), signatures[0].end()
    if re.match(r"\W*P\.?S\b", cleaned[end:]):
        end = len(cleaned)
    return [each._replace(speaker=signer) if start <= each.start < end else each for each in blocks]


def _is_name(text: str) -> bool:
    words = text.split()
    return words[0][0].isupper() and words[-1][0].isupper() and words[0] not in ("The", "Your", "I")
