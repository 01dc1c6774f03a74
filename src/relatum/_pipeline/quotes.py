"""The record's quotations: direct speech, and the turns of a transcript."""

from collections.abc import Iterator, Mapping

from relatum._analysis.analysis import Analysis
from relatum._analysis.speakers import NOBODY, turn_addressees
from relatum._core.document import Quote, Span
from relatum._coref.hybrid import Resolution
from relatum._pipeline.rewrite import CONFIDENCE_DIGITS


def quotes(analysis: Analysis, resolution: Resolution) -> tuple[Quote, ...]:
    """In order of their start. A turn comes before the quotations in it."""
    entity_of = resolution.entity_of()
    found = (*_turns(analysis, entity_of), *speech_quotes(analysis, resolution, entity_of))
    return tuple(sorted(found, key=lambda quote: (quote.start, -quote.end)))


def speech_quotes(
    analysis: Analysis, resolution: Resolution, entity_of: Mapping[int, int]
) -> Iterator[Quote]:
    for speech, mention, addressee, probability in resolution.attributions:
        speaker, confidence = None, 0.0
        if mention is not None and mention in entity_of:
            speaker, confidence = entity_of[mention], probability * resolution.confidences.item(mention)
        for quotation in speech.quotations:
            start, end = analysis.words.characters(quotation.words)
            yield Quote(
                start=start,
                end=end,
                speaker=speaker,
                addressee=None if addressee is None else entity_of.get(addressee),
                confidence=round(confidence, CONFIDENCE_DIGITS),
            )


def _turns(analysis: Analysis, entity_of: Mapping[int, int]) -> Iterator[Quote]:
    words = analysis.words
    if not words.speakers:
        return
    known = analysis.speakers.known.tolist()
    entities = {known[each]: entity for each, entity in entity_of.items() if each < len(known)}
    entities.pop(NOBODY, None)
    numbers = {label: number for number, label in enumerate(words.speakers)}
    speakers = [numbers.get(turn.speaker or "", NOBODY) for turn in words.turns]
    after_label = {block.label.start: block.span.start for block in words.blocks if block.label}
    for turn, speaker, addressee in zip(
        words.turns, speakers, turn_addressees(speakers, len(numbers)), strict=True
    ):
        start, end = words.characters(turn.words)
        said = words.covering(Span(after_label.get(start, start), end))
        if speaker != NOBODY and said.start < said.end:
            yield Quote(
                start=words.characters(said).start,
                end=end,
                speaker=entities.get(speaker),
                addressee=entities.get(addressee),
                confidence=float(speaker in entities),
            )
