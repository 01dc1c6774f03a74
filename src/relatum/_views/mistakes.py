"""The page of a model's coreference mistakes. It has no script: its filter is plain CSS."""

from collections import Counter
from collections.abc import Iterator

from relatum._evaluation.metrics.mistakes import DocumentMistakes, LinkMistake, MentionMistake, Mistake
from relatum._evaluation.metrics.report import Report
from relatum._views.html import as_html, framed
from relatum._views.quotes import Quoter

_KINDS = ("missed link", "wrong link", "missed mention", "wrong mention")
_OTHER_SIDE = {"missed": "The model", "wrong": "The key"}


def mistakes_page(report: Report) -> Iterator[str]:
    """The parts of the page, for a report that has kept its mistakes."""
    return framed("Mistakes – relatum", _body(report), styles=["mistakes.css"])


def _body(report: Report) -> Iterator[str]:
    documents = report.mistakes or []
    counts = Counter(_kind(mistake) for document in documents for mistake in document.mistakes)
    yield '<header class="bar"><h1>relatum</h1><div role="radiogroup" aria-label="Kind of mistake">'
    yield _choice("all", "All", counts.total())
    yield from (_choice(kind, f"{kind.capitalize()}s", counts[kind]) for kind in _KINDS)
    yield "</div></header>\n<main>\n"
    yield from _summary(report, len(documents))
    for index, document in enumerate(documents):
        yield from _document(document, expanded=index == 0)
    yield "</main>\n"


def _choice(kind: str, label: str, count: int) -> str:
    button = f'<input type="radio" name="kind" value="{kind}"{" checked" * (kind == "all")}>'
    return f'<label>{button} {label} <span class="muted">{count:,}</span></label>'


def _summary(report: Report, listed: int) -> Iterator[str]:
    yield "<table><tr><td></td><th>Precision</th><th>Recall</th><th>F1</th></tr>"
    scores = report.sections()["coreference"]
    for name, label in (("mentions", "Mentions"), ("muc", "Links (MUC)"), ("conll", "CoNLL")):
        values = (scores[name].precision, scores[name].recall, scores[name].f1)
        yield f"<tr><th>{label}</th>{''.join(f'<td>{100 * value:.1f}</td>' for value in values)}</tr>"
    unlisted = f", and {others} with no chains to compare" if (others := report.documents - listed) else ""
    yield f"""</table>
<p class="muted">Documents: {listed}{unlisted}; {report.match} match,
{"with" if report.singletons else "without"} singletons. What only the key has is missed, and what only the
model has is wrong. A link joins a <mark>mention</mark> to its <mark class="antecedent">antecedent</mark>.</p>
"""


def _document(document: DocumentMistakes, *, expanded: bool) -> Iterator[str]:
    text = Quoter(document.key.text)
    count = f'<span class="muted">Mistakes: {len(document.mistakes):,}</span>'
    yield f"<details{' open' * expanded}><summary>{as_html(document.key.id)} {count}</summary><ol>\n"
    for mistake in document.mistakes:
        kind, marks = _kind(mistake), {mistake.mention: "mention"}
        if isinstance(mistake, LinkMistake):
            marks = {mistake.antecedent: "antecedent", **marks}
        yield (
            f'<li data-kind="{kind}" class="{mistake.fault}"><span class="kind">{kind.capitalize()}</span>'
            f'<p class="context">{text.in_context(marks)}</p>'
            f'<p class="muted">{_other_view(mistake, text)}</p></li>\n'
        )
    yield "</ol></details>\n"


def _kind(mistake: Mistake) -> str:
    return f"{mistake.fault} {'link' if isinstance(mistake, LinkMistake) else 'mention'}"


def _other_view(mistake: Mistake, text: Quoter) -> str:
    side = _OTHER_SIDE[mistake.fault]
    if isinstance(mistake, MentionMistake):
        return f"{side} has {text.quoted(mistake.instead)}." if mistake.instead else ""
    if mistake.instead:
        return f"{side} links {text.quoted(mistake.mention)} to {text.quoted(mistake.instead)}."
    if mistake.absent:
        return f"{side} has no mention {text.quoted(mistake.absent)}."
    return f"{side} starts a new entity at {text.quoted(mistake.mention)}."
