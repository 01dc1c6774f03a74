"""The frame of a page that holds everything it needs, and may load and run nothing else."""

import re
from base64 import b64encode
from collections.abc import Iterable, Iterator, Sequence
from hashlib import sha256
from html import escape
from importlib.resources import files

from relatum._views.tables import printable


def asset(name: str) -> str:
    return (files("relatum._views") / "assets" / name).read_text(encoding="utf-8")


def as_html(text: str) -> str:
    """Users' text on one line, safe in an element or a quoted attribute. A space at either end stays."""
    return escape(" ".join(map(printable, re.split(r"\s+", text))))


def framed(
    title: str,
    body: Iterable[str],
    *,
    styles: Sequence[str],
    scripts: Sequence[str] = (),
    libraries: Sequence[str] = (),
    served: bool = False,
) -> Iterator[str]:
    """The parts of a page. Its own scripts share one scope, and only a `served` page may call its server."""
    style, script = ("\n".join(map(asset, names)) for names in (("base.css", *styles), scripts))
    sources = [*map(asset, libraries), *([script] if script else [])]
    policy = (
        "default-src 'none'",
        f"style-src {_fingerprint(style)}",
        *([f"script-src {' '.join(map(_fingerprint, sources))}"] if sources else []),
        *(["connect-src 'self'"] if served else []),
        "img-src data:",  # the empty icon, which keeps a browser from asking for one
        "base-uri 'none'",
        "form-action 'none'",
        "require-trusted-types-for 'script'",  # no string can be assigned as markup
    )
    yield f"""<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="{"; ".join(policy)}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{escape(title)}</title>
<link rel="icon" href="data:,">
<style>{style}</style>
</head>
<body>
"""
    yield from body
    yield from (f'<script type="module">{source}</script>\n' for source in sources)
    yield "</body>\n</html>\n"


def _fingerprint(source: str) -> str:
    return f"'sha256-{b64encode(sha256(source.encode()).digest()).decode()}'"
