"""Tables for a terminal."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping

from rich import box
from rich.console import RenderableType
from rich.table import Column, Table
from rich.text import Text

from relatum._core.document import Document, Entity, Explanation, Fact, Span
from relatum._core.wording import fact_label, fact_notes
from relatum._evaluation.metrics.report import Report

_MENTIONS_SHOWN = 6
_CONTEXT = 30
_STATUS_STYLES = {"possible": "yellow", "denied": "red"}
_DIRECTION_MARKS = frozenset("\u061c\u200e\u200f\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069")


def printable(text: str) -> str:
    """One line, with anything that a terminal would obey written out as an escape."""
    return "".join(
        ascii(character)[1:-1]
        if unicodedata.category(character) in ("Cc", "Cs") or character in _DIRECTION_MARKS
        else character
        for character in " ".join(text.split())
    )


def document_tables(document: Document, *, all_facts: bool = False) -> Iterator[RenderableType]:
    """The entities that are named, mentioned again or in a fact that is shown, and those facts."""
    yield _plain(str(document.id), style="bold")
    facts = document.facts if all_facts else document.main_facts()
    related = {entity for fact in facts for entity in (fact.subject, fact.object)}
    notable = [
        entity
        for entity in document.entities
        if len(entity.mentions) > 1 or entity.mentions[0].form == "name" or entity.id in related
    ]
    if notable:
        entities = _table("Entity", "Type", "Count", "Mentions")
        for entity in sorted(notable, key=lambda entity: -len(entity.mentions)):
            entities.add_row(
                *map(_plain, (entity.name, entity.type, str(len(entity.mentions)), _wordings(entity)))
            )
        yield entities
    if others := len(document.entities) - len(notable):
        yield _plain(f"Unnamed entities with one mention: {others}. --format jsonl lists them.", style="dim")
    elif not notable:
        yield "No entities."

    if facts:
        yield _fact_table(facts, {entity.id: entity for entity in document.entities})
    if others := len(document.facts) - len(facts):
        note = f"Facts that are possible, denied or about unnamed things: {others}. --all-facts shows them."
        yield _plain(note, style="dim")
    elif not facts:
        yield "No facts."
    for explanation in document.explanations or ():
        yield from _explanation_table(document.text, explanation)


def report_tables(report: Report) -> Iterator[RenderableType]:
    settings = f", {report.match} match, {'with' if report.singletons else 'without'} singletons"
    yield f"Documents: {report.documents}{settings if report.coreference else ''}"
    for section, scores in report.sections().items():
        table = _table(section, "Precision", "Recall", "F1")
        for name, score in scores.items():
            table.add_row(
                _plain(name), *(f"{100 * value:.1f}" for value in (score.precision, score.recall, score.f1))
            )
        yield table
    if report.pronouns:
        table = _table("pronouns", "Count", "Success rate")
        for name, tally in report.pronouns.tallies().items():
            table.add_row(_plain(name), str(tally.total), f"{100 * tally.rate:.1f}")
        yield table
    if report.versus:
        name, (difference, low, high, p_value) = report.versus
        interval = f"95% interval {100 * low:+.1f} to {100 * high:+.1f}, p = {p_value:.3f}"
        yield f"Third-person success rate against {name}: {100 * difference:+.1f} ({interval})"
    if report.gap and (bias := report.gap.bias()) is not None:
        yield f"Feminine over masculine F1: {bias:.2f}"


def _fact_table(facts: Iterable[Fact], entities: Mapping[int, Entity]) -> Table:
    table = _table("Subject", "Predicate", "Object", "Details", "Confidence")
    for fact in facts:
        subject, other = ("" if end is None else entities[end].name for end in (fact.subject, fact.object))
        label, notes = fact_label(fact.predicate, fact.status), "; ".join(fact_notes(fact, entities))
        cells = map(_plain, (subject, label, other, notes, f"{fact.confidence:.2f}"))
        table.add_row(*cells, style=_STATUS_STYLES.get(fact.status))
    return table


def _explanation_table(text: str, explanation: Explanation) -> Iterator[RenderableType]:
    def words(span: Span | None) -> str:
        return text[span.start : span.end] if span else "(a new entity)"

    start, end = explanation.pronoun
    context = f"{text[max(0, start - _CONTEXT) : start]}[{text[start:end]}]{text[end : end + _CONTEXT]}"
    yield _plain(f"…{context}… → {words(explanation.antecedent)}", style="bold")
    table = _table("Buffer", "Candidate", "Attributes", "Probability", "Log score of each factor")
    ruled_out: defaultdict[str, list[str]] = defaultdict(list)
    for candidate in explanation.candidates:
        position = "" if candidate.position is None else str(candidate.position)
        if candidate.ruled_out_by:
            ruled_out[candidate.ruled_out_by].append(f"{position} {words(candidate.antecedent)}")
            continue
        factors = ", ".join(f"{name} {score:+.2f}" for name, score in candidate.factors)
        cells = (words(candidate.antecedent), " ".join(candidate.attributes), f"{candidate.probability:.2f}")
        table.add_row(*map(_plain, (position, *cells, factors)))
    table.caption = Text("\n").join(
        _plain(f"Ruled out by {why}: {'; '.join(rest)}") for why, rest in ruled_out.items()
    )
    table.caption_justify = "left"
    yield table
    yield ""


def _wordings(entity: Entity) -> str:
    distinct = list(dict.fromkeys(mention.text for mention in entity.mentions))
    hidden = len(distinct) - _MENTIONS_SHOWN
    return "; ".join(distinct[:_MENTIONS_SHOWN]) + (f"; and {hidden} more" if hidden > 0 else "")


def _table(*headers: str) -> Table:
    numeric = ("Count", "Success rate", "Probability", "Confidence", "Precision", "Recall", "F1")
    columns = (
        Column(header, justify="right" if header in numeric else "left", overflow="fold")
        for header in headers
    )
    return Table(*columns, box=box.SIMPLE_HEAD)


def _plain(text: str, style: str = "") -> Text:
    """Rich reads markup in a str but not in a Text."""
    return Text(printable(text), style=style)
