"""What the confidences are worth on dev: `python -m benchmarks.confidence DATA`.

A mention with a wrong span stands for a gold one with its head.
"""

from collections.abc import Iterable, Iterator
from itertools import accumulate
from typing import NamedTuple

import typer

from benchmarks.corpora import Data, print_heading, print_row
from benchmarks.measuring import calibration_error
from recipes.coreference_corpora import dev_sets
from relatum._core.corpus import AnnotatedText
from relatum._core.options import DEFAULT_MODEL, Options
from relatum._coref.confidence import anchor_of
from relatum._coref.hybrid import Resolution
from relatum._evaluation.evaluation import Evaluation
from relatum._io.corpora.finding import as_annotated, read_labelled
from relatum._model.folder import read_model
from relatum._pipeline.engine import Engine
from relatum._pipeline.naming import entity_name
from relatum._pipeline.rewrite import is_replaceable
from relatum._text.agreement import PRONOUNS, Pronoun
from relatum._training.coreference import Labelled

_THIRD_PERSON = (Pronoun.HE, Pronoun.SHE, Pronoun.IT, Pronoun.THEY)
_THRESHOLDS = (0.0, 0.5, 0.6, 0.7, 0.8, 0.9)


class Outcome(NamedTuple):
    confidence: float
    right: bool


def main(data: Data, model: str = DEFAULT_MODEL) -> None:
    loaded = read_model(model)
    for name, paths, scheme, singletons in dev_sets(data):
        if not singletons:
            continue
        engine = Engine(loaded, Options(scheme=scheme, relations="none"))
        placed: list[Outcome] = []
        replaced: list[Outcome] = []
        pronouns = 0
        for text in map(as_annotated, read_labelled(paths)):
            document = Labelled.of(Evaluation(engine).analyse(text), text.chains)
            resolution = engine.resolve(document.analysis)
            placed += placements(document, resolution)
            replaced += replacements(document, resolution)
            pronouns += _third_person_pronouns(text)

        print_heading(f"{name}: {pronouns} third-person pronouns", "Threshold", "Right", "Replaced")
        for least in sorted({*_THRESHOLDS, engine.least_replaced}):
            kept = [right for confidence, right in replaced if confidence >= least]
            label = f"{least}, the default" if least == engine.least_replaced else str(least)
            print_row(label, sum(kept) / max(len(kept), 1), len(kept) / pronouns)
        print_row("The lowest that is 90% right", 0.9, most_kept(replaced, 0.9) / pronouns)
        print_row("Calibration error of all mentions", calibration_error(placed))
        print_row("Calibration error of replaceable pronouns", calibration_error(replaced))


def most_kept(outcomes: Iterable[Outcome], precision: float) -> int:
    """By any one threshold, with at least this share of them right."""
    rights = accumulate(each.right for each in sorted(outcomes, key=lambda each: -each.confidence))
    return max((kept for kept, right in enumerate(rights, 1) if right >= precision * kept), default=0)


def placements(document: Labelled, resolution: Resolution) -> Iterator[Outcome]:
    """A mention is right if it corefers with its anchor. The anchor must rightly open or join the entity."""
    analysis, gold = document
    for entity in resolution.entities:
        anchor = anchor_of(entity, analysis.mentions.forms.tolist())
        for mention in entity:
            if mention == entity[0] == anchor:
                right = gold[mention] not in gold[:mention]
            else:
                right = gold[mention] == gold[entity[0] if mention == anchor else anchor]
            yield Outcome(resolution.confidences[mention], bool(right and gold[mention] >= 0))


def replacements(document: Labelled, resolution: Resolution) -> Iterator[Outcome]:
    """A replacement is right if the pronoun's gold entity is somewhere called by just those words."""
    analysis, gold = document
    wordings = [
        " ".join(analysis.words.forms[slice(*each.core)]).lower() for each in analysis.mentions.wordings
    ]
    called = set(zip(gold.tolist(), wordings, strict=True))
    for entity in resolution.entities:
        name = entity_name(analysis, entity)
        for mention in entity:
            if is_replaceable(analysis, mention, name):
                right = name.source is not None and (gold[mention], wordings[name.source]) in called
                yield Outcome(resolution.confidences[mention], right)


def _third_person_pronouns(text: AnnotatedText) -> int:
    words = (text.words[start].lower() for chain in text.chains for start, end in chain if end == start + 1)
    return sum(PRONOUNS.get(word) in _THIRD_PERSON and "sel" not in word for word in words)


if __name__ == "__main__":
    typer.run(main)
