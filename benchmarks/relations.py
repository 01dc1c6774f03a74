"""A model's relations on the test sets: `python -m benchmarks.relations DATA`."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

import numpy as np
import typer

from benchmarks.corpora import Data, print_heading, print_row
from benchmarks.measuring import calibration_error
from benchmarks.relation_scores import knowledgenet_counts, read_re3d
from recipes.knowledgenet import TEST_FOLD, Passage, read_passages
from relatum._core.arrays import Floats
from relatum._core.corpus import AnnotatedText, Triple, relation_type
from relatum._core.document import Document
from relatum._core.options import DEFAULT_MODEL, Options
from relatum._evaluation.evaluation import Evaluation, facts_between, relations_given_entities
from relatum._evaluation.metrics.counts import Counts, Score
from relatum._evaluation.metrics.relations import RelationScorer
from relatum._facts.bags import Bags
from relatum._facts.subtypes import type_of
from relatum._io.corpora.docred import read_docred
from relatum._model.folder import read_model
from relatum._pipeline.engine import Engine
from relatum._pipeline.model import Model
from relatum._text.words import Words


@dataclass(frozen=True)
class EncoderHead:
    """The encoder's own probabilities, summed by type, as a classifier."""

    members: Floats
    """(the head's classes, types)"""
    sharpness: float = 1.0
    offsets: Floats | float = 0.0

    def scores(self, bags: Bags) -> Floats:
        # The fourth power undoes `pair_vectors`.
        return np.asarray(self.sharpness * np.log(bags.vectors**4 @ self.members + 1e-12) + self.offsets)

    def rescaled(self, sharpness: float, offsets: Floats) -> Self:
        return replace(self, sharpness=sharpness * self.sharpness, offsets=sharpness * self.offsets + offsets)


def main(data: Data, model: str = DEFAULT_MODEL) -> None:
    systems = engines(read_model(model))
    docred = list(read_docred(data / "relations/re-docred/test_revised.json"))
    passages = [passage for passage in read_passages(data) if passage.fold == TEST_FOLD and passage.checked]

    print_heading("Re-DocRED, gold entities", "System", "Type", "Precision", "Recall", "F1")
    scorers, error = with_gold_entities(systems, docred)
    for name, scorer in scorers.items():
        for kind, score in scorer.scores().items():
            _print_score(name, kind, score=score)
    print_row("medlda", "calibration error of its edges", error)

    print_heading("KnowledgeNet", "System", "Judged by", "Precision", "Recall", "F1")
    for (name, by_type), counts in on_knowledgenet(systems, passages).items():
        _print_score(name, "type" if by_type else "property", score=counts)

    print_heading("From raw text", "Corpus", "Precision", "Recall", "F1", "Right relations")
    for name, scorer in from_raw_text(data, systems["facts"], docred):
        micro = scorer.scores()["micro"]
        assert isinstance(micro, Counts)
        print_row(name, micro.precision, micro.recall, micro.f1, f"{micro.correct:,.0f}")


def engines(model: Model) -> dict[str, Engine]:
    """The default, which is the ACE view of facts, and classifiers of relations that share one threshold."""
    default, analyser = model.relations["medlda"], model.encoder.analyser(Options().thread_count)
    types = [type_of(label) for label in model.encoder.labels.relation_classes]
    head = EncoderHead(np.array([[kind == each for each in default.classes] for kind in types], dtype=float))
    variants = {
        **model.relations,
        "medlda, any types": replace(default, argument_types=None),
        "medlda, at most two mentions between": replace(default, max_between=2),
        "the encoder's head": replace(default, classifier=head),
    }
    models = {name: replace(model, relations={"medlda": each}, facts=None) for name, each in variants.items()}
    options = Options(any_language=True)
    return {name: Engine(each, options, analyser) for name, each in {"facts": model, **models}.items()}


def with_gold_entities(
    systems: Mapping[str, Engine], texts: Sequence[AnnotatedText]
) -> tuple[dict[str, RelationScorer], float]:
    """Each system's scores, and the expected calibration error of the default's edges."""
    scorers = {name: RelationScorer() for name in systems}
    outcomes: list[tuple[float, bool]] = []
    for text in texts:
        analysis = Evaluation(systems["medlda"], gold_mentions=True).analyse(text)
        for name, engine in systems.items():
            key, response = relations_given_entities(engine, text, analysis)
            scorers[name].add(key, response)
            if name == "medlda":
                outcomes += ((confidence, _is_among(fact, key)) for fact, confidence in response.items())
    return scorers, calibration_error(outcomes)


def on_knowledgenet(
    systems: Mapping[str, Engine], passages: Sequence[Passage]
) -> dict[tuple[str, bool], Counts]:
    totals = {(name, by_type): Counts() for name in systems for by_type in (False, True)}
    default = systems["medlda"]
    for passage in passages:
        analysis = default.analyse(default.split(passage.text))
        resolution = default.resolve(analysis)
        for name, engine in systems.items():
            document = engine.finish(analysis, resolution)
            for by_type in (False, True):
                totals[name, by_type] += knowledgenet_counts(passage, document, by_type=by_type)
    return totals


def from_raw_text(
    data: Path, engine: Engine, docred: Sequence[AnnotatedText]
) -> Iterator[tuple[str, RelationScorer]]:
    """Without coreference, an edge needs a sentence in which the corpus marks both arguments: two names."""
    linked, unlinked, re3d = RelationScorer(), RelationScorer(), RelationScorer()
    for text in docred:
        words = Words.from_sentences(text.words, text.sentences, text.spaces)
        chains = [[words.characters(span) for span in chain] for chain in text.chains]
        document = engine.read(words.text)
        linked.add(text.facts or (), facts_between(document, chains))
        unlinked.add(text.facts or (), facts_between(_without_coreference(document), chains))
    for content, mentions, facts in read_re3d(data):
        re3d.add(
            facts, facts_between(_without_coreference(engine.read(content)), [[span] for span in mentions])
        )
    return zip(("Re-DocRED", "Re-DocRED, without coreference", "re3d"), (linked, unlinked, re3d), strict=True)


def _without_coreference(document: Document) -> Document:
    """Every mention as an entity of its own, and every piece of evidence as an edge."""
    alone = [
        replace(entity, mentions=(mention,)) for entity in document.entities for mention in entity.mentions
    ]
    number = {(entity.mentions[0].start, entity.mentions[0].end): index for index, entity in enumerate(alone)}
    return replace(
        document,
        entities=tuple(replace(entity, id=index) for index, entity in enumerate(alone)),
        relations=tuple(
            replace(relation, head=number[evidence.head], tail=number[evidence.tail])
            for relation in document.relations
            for evidence in relation.evidence
        ),
    )


def _is_among(fact: Triple, key: Sequence[Triple]) -> bool:
    scorer = RelationScorer()
    scorer.add(key, [fact])
    return scorer.scores()[relation_type(fact.label)].precision == 1


def _print_score(*names: str, score: Score) -> None:
    print_row(*names, score.precision, score.recall, score.f1)


if __name__ == "__main__":
    typer.run(main)
