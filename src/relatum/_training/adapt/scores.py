"""A model's scores on the layers that a corpus labels."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import chain

from relatum._analysis.analysis import Analyser
from relatum._core.options import Options
from relatum._evaluation.evaluation import Evaluation, relations_given_entities
from relatum._evaluation.metrics.report import Report
from relatum._pipeline.engine import Engine
from relatum._pipeline.model import Model
from relatum._training.adapt.corpus import Item, Layers, enough_for, words_of
from relatum._training.adapt.progress import reporting

_MENTIONS, _COREFERENCE = "Mentions, F1", "Coreference, CoNLL F1"
_ENOUGH_WORDS = 15_000


def scores(
    model: Model, scheme: str | None, running: Analyser, items: Iterable[Item], layers: Layers
) -> dict[str, float]:
    """As `relatum evaluate` counts. So relations are scored between the corpus's own entities."""
    options = Options(scheme=scheme, relations=Options.relations if layers.relations else "none")
    evaluation = Evaluation(Engine(model, options, model.encoder.on(running)))
    report, typed_rightly = Report(singletons=layers.singletons), list[bool]()
    for text, example in items:
        if layers.relations and text.facts is not None:
            given = evaluation.engine.analyse(words_of(example), chain.from_iterable(text.chains))
            report.add_relations(*relations_given_entities(evaluation.engine, text, given))
        if not (layers.mentions and example.coreference):
            continue
        analysis = evaluation.analyse(text)
        evaluation.score_coreference(replace(text, facts=None), analysis, report)
        found = zip(analysis.mentions.phrases.spans(), analysis.mentions.types.argmax(axis=1), strict=True)
        names = analysis.labels.entity_types
        typed_rightly += (text.types[span] == names[index] for span, index in found if span in text.types)

    sections, result = report.sections(), {}
    if report.coreference:
        result[_MENTIONS] = sections["coreference"]["mentions"].f1
    if layers.links and report.pronouns:
        result[_COREFERENCE] = sections["coreference"]["conll"].f1
        if (pronouns := report.pronouns.tallies()["third person"]).total:
            result["Third-person pronouns, success rate"] = pronouns.rate
    if layers.types and report.coreference:
        result["Types of the mentions found, accuracy"] = sum(typed_rightly) / max(len(typed_rightly), 1)
    if report.relations:
        result["Relations, micro F1"] = sections["relations"]["micro"].f1
    return {name: float(value) for name, value in result.items()}


def nearest_scheme(model: Model, running: Analyser, items: Sequence[Item], layers: Layers) -> str:
    """The one under which the model does best on some of these documents."""
    schemes = model.encoder.labels.schemes
    if not layers.mentions or len(schemes) == 1:
        return schemes[0]
    sample = list(enough_for(_ENOUGH_WORDS, (item for item in items if item.example.coreference)))

    def merit(scheme: str) -> float:
        shown = reporting(f"trying the scheme {scheme}", sample)
        result = scores(model, scheme, running, shown, layers._replace(relations=()))
        return result[_COREFERENCE if layers.links else _MENTIONS]

    return max(schemes, key=merit)
