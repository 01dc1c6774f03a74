"""Names that only a relation makes into mentions.

No scheme counts the adjective in "a Kenyan runner" as a mention, and the detector misses some long names. The
name tagger finds both. They take no part in coreference, and are reported only where they have a relation.
"""

from collections.abc import Sequence

import numpy as np

from relatum._analysis.analysis import Analysis
from relatum._analysis.names import proper_names
from relatum._coref.hybrid import Resolution
from relatum._facts.extractor import Edge, RelationModel, lift
from relatum._names.parsing import Name, parse_name
from relatum._pipeline.naming import country_of_modifier


def relate_with_spare_names(
    analysis: Analysis, resolution: Resolution, model: RelationModel, min_confidence: float
) -> tuple[Analysis, Resolution, list[Edge]]:
    """The edges, after the analysis and the resolution that have their new arguments."""
    analysis, placed = analysis.with_undetected_names(), resolution.entity_of()
    mentions = analysis.mentions
    words = {mention: _identity(analysis, mention, name) for mention, name in proper_names(analysis).items()}
    called = {words[name]: entity for name, entity in placed.items() if name in words}
    spare = {
        name: called.setdefault(words[name], len(resolution.entities) + name)
        for name in words
        if name not in placed
    }
    edges = model.edges(analysis, placed | spare, min_confidence)
    statements = [statement for edge in edges for statement in edge.statements]

    confidences = np.pad(resolution.confidences, (0, len(mentions) - len(resolution.confidences)))
    for statement in sorted(statements, key=lambda statement: statement.confidence):
        for name in spare.keys() & {statement.head, statement.tail}:
            placed[name], confidences[name] = spare[name], statement.confidence
    resolution = resolution._replace(entities=_in_text_order(analysis, placed), confidences=confidences)
    return analysis, resolution, lift(statements, resolution.entity_of())


def _identity(analysis: Analysis, mention: int, name: Name) -> tuple[str, ...]:
    country = country_of_modifier(analysis, mention)
    return (parse_name(country, personal=False) if country else name).words


def _in_text_order(analysis: Analysis, entity_of: dict[int, int]) -> list[list[int]]:
    phrases = analysis.mentions.phrases
    order: Sequence[int] = np.lexsort((-phrases.ends, phrases.starts)).tolist()
    entities: dict[int, list[int]] = {}
    for mention in filter(entity_of.__contains__, order):
        entities.setdefault(entity_of[mention], []).append(mention)
    return list(entities.values())
