"""Transcripts and chats, in which a `Name:` label opens each turn."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from relatum._core.document import Span
from relatum._text.blocks import PlacedBlock
from relatum._text.markup import ERASED, shown

_CLOCK = r"\d{1,2}:\d\d(?::\d\d)?(?:[.,]\d{1,3})?(?:\s?[AaPp]\.?[Mm]\b\.?)?"
_DATE = r"\d{1,4}[-/.]\d{1,2}[-/.]\d{1,4}"
_TIME = rf"(?:{_DATE}[,T]?\s?)?{_CLOCK}(?:Z|,?\s{_DATE})?"
TIMESTAMP = re.compile(rf"\u200e?(?:\[{_TIME}\]|\({_TIME}\)|{_TIME}(?!\w))")
_NAME = rf"[^\W_][\w.'’#{ERASED}-]{{0,30}}+(?:,?[ \xa0][^\W_][\w.'’{ERASED}-]{{0,30}}+){{0,4}}?"
_LABEL = re.compile(
    rf"""[\s\ufeff{ERASED}]*+ (?P<before>{TIMESTAMP.pattern} (?:\s[-–—|])? [\s{ERASED}]*+)?
    (?: <[@+]?(?P<nick>{_NAME})>
      | [@~]?\s?(?P<name>{_NAME} | \+\d[\d ()-]{{6,20}}+)
        (?: \s*+ (?P<after>{TIMESTAMP.pattern}) (?: :|(?=[\r\n]|\Z) )
          | (?:\s?[(\[][^()\[\]\n]{{1,40}}[)\]])? {ERASED}*+ [ ]?: )
    ) {ERASED}*+ (?=\s|\Z)""",
    re.VERBOSE,
)
_PARTICIPANT = re.compile(r"\b(?:I|i|[Mm]y|[Mm]e|[Ww]e|[Oo]ur|[Yy]our?)\b")
_FIRST_PERSON = re.compile(r"\b(?:I|[Mm]y)\b")
_GREETINGS = frozenset({"comrade", "dear", "dearest", "hello", "hi", "my", "your"})
_ADDRESSEES = frozenset({"all", "colleagues", "editor", "gentlemen", "madam", "sir", "sirs", "team"})
_PARTICLES = frozenset("al bin da de del der di du el la le of the van von".split())
_FIELDS = frozenset(
    """abstract action actions address agenda aim aims also attachment attachments attendees author background
    bcc before after bonus born budget category caution cc chapter city comment comments company conclusion
    conclusions cons contact context correction country credit date deadline decision decisions description
    details disclaimer duration edit education email employer encl error example examples experience fact fax
    figure finally findings first from fw fwd fyi goal goals hint id idea important info information input
    instructions introduction issue item items keywords lesson link location method methods mobile name nb
    next note notes objective option outcome output overview part participants phone photo place plan position
    present price priority problem pros ps purpose re reason reference references reminder resources result
    results role rule second section sent solution source sources status step steps subject summary table tags
    task tel third time tip title to todo topic total type update url venue verdict version warning website
    what when where who why monday tuesday wednesday thursday friday saturday sunday""".split()
)
"""Words that label a part of a text, not its speaker."""


class Label(NamedTuple):
    name: str
    span: Span
    """Of the name."""
    end: int
    is_timed: bool


def find_label(cleaned: str, line: Span) -> Label | None:
    """What may be a speaker's label at the start of a line, or a field's such as "Date:"."""
    if not (match := _LABEL.match(cleaned, *line)):
        return None
    group = "name" if match["name"] else "nick"
    name, is_timed = shown(match[group]), bool(match["before"] or match["after"])
    words = name.split()
    is_name = len(words) == 1 or not any(word.islower() and word not in _PARTICLES for word in words)
    if not (is_name or (match["before"] and len(words) <= 2)) or name.isdigit():
        return None
    return Label(name, Span(*match.span(group)), match.end(), is_timed)


def with_turns(cleaned: str, blocks: Sequence[PlacedBlock]) -> Iterator[PlacedBlock]:
    """A turn lasts until the next label or heading."""
    found = {
        index: label
        for index, block in enumerate(blocks)
        if block.kind in ("paragraph", "item") and (label := find_label(cleaned, block.span))
    }
    labels = {index: label for index, label in found.items() if not _is_field(label.name)}
    if not _is_conversation(cleaned, blocks, labels):
        yield from blocks
        return
    last = max(labels)
    # Where the other turns are single paragraphs, the text after the last one is the writer's again.
    runs_on = any(
        _opens_paragraph(cleaned, blocks, index) for index in range(min(labels), last) if index not in found
    )
    spellings: dict[str, str] = {}
    speaker = None
    for index, block in enumerate(blocks):
        if label := labels.get(index):
            speaker = spellings.setdefault(label.name.casefold(), label.name)
            yield PlacedBlock("turn", Span(label.end, block.span.end), speaker, label.span)
            continue
        if block.kind == "heading" or (
            index > last and not runs_on and _opens_paragraph(cleaned, blocks, index)
        ):
            speaker = None
        yield block._replace(speaker=speaker)


def _is_field(name: str) -> bool:
    """The last word decides, as in "Due date" and "Step 2"."""
    words = [word for word in name.lower().replace(".", "").split() if not word.isdigit()]
    return not words or words[0] in _GREETINGS or words[-1] in _FIELDS or words[-1] in _ADDRESSEES


def _is_conversation(cleaned: str, blocks: Sequence[PlacedBlock], labels: Mapping[int, Label]) -> bool:
    """A glossary or a form has labels too, but nobody in it says "I" or "you"."""
    if not labels:
        return False
    said = [cleaned[label.end : _end(blocks, index, label)] for index, label in labels.items()]
    if len(labels) == 1:
        (label,) = labels.values()
        # On a line of its own, the name may be that of a letter's reader.
        is_speaker = label.is_timed or (label.name.count(" ") == 1 and len(blocks) == 1)
        return is_speaker and len(blocks) <= 2 and bool(_FIRST_PERSON.search(said[0]))
    if 2 * sum(label.is_timed for label in labels.values()) > len(labels):
        return True
    personal = sum(bool(_PARTICIPANT.search(each)) for each in said)
    blocks_per_turn = (max(labels) - min(labels)) / len(labels)
    if 1 < len({label.name.casefold() for label in labels.values()}) < len(labels):
        return personal > 0 and blocks_per_turn < 10
    return 4 * personal >= len(labels) and blocks_per_turn < 3


def _end(blocks: Sequence[PlacedBlock], index: int, label: Label) -> int:
    """Of a turn's first words. A label on a line of its own has them in the next block."""
    stands_alone = blocks[index].span.end - label.end < 2 and index + 1 < len(blocks)
    return blocks[index + stands_alone].span.end


def _opens_paragraph(cleaned: str, blocks: Sequence[PlacedBlock], index: int) -> bool:
    gap = cleaned[blocks[index - 1].span.end : blocks[index].span.start]
    return len(f"{gap}.".splitlines()) > 2
