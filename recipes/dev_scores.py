"""The encoder's own scores during training. The papers' models, which add to them, are fitted afterwards."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Self

import numpy as np

from recipes.coreference_corpora import DevSet, dev_sets, gap_example
from recipes.mix import Mix
from relatum._analysis.analysis import Analyser, Analysis
from relatum._analysis.phrases import Phrases
from relatum._analysis.remembering import remembering
from relatum._core.arrays import Ints
from relatum._core.corpus import AnnotatedText
from relatum._coref.hybrid import group_mentions
from relatum._coref.mixture import Mixture
from relatum._evaluation.metrics.coreference import CoreferenceScorer, distinct_chains
from relatum._evaluation.metrics.counts import Counts
from relatum._facts.subtypes import type_of
from relatum._io.corpora.finding import as_annotated, read_labelled
from relatum._io.corpora.gap import read_gap
from relatum._network.labels import NO_RELATION, directed_predicate
from relatum._text.words import Words
from relatum._training.examples import Example
from relatum._training.relations import defaults
from relatum._training.relations.instances import instances

_LINKED, _ALONE = 0.3, 0.45
_FACT_SOURCES = ("labelled facts", "written facts")


@dataclass(frozen=True)
class DevScorer:
    corpora: Sequence[tuple[DevSet, Sequence[AnnotatedText]]]
    gap: Sequence[Example]
    relations: Sequence[Example]
    """The Re-DocRED documents that are held out of training."""
    facts: Mapping[str, Sequence[Example]]
    """Likewise, by source."""

    @classmethod
    def read(cls, data: Path, mix: Mix) -> Self:
        most, schemes = mix.settings.most_examples, mix.labels().schemes
        return cls(
            [
                (each, list(islice(map(as_annotated, read_labelled(each.paths)), most)))
                for each in dev_sets(data)
                if each.scheme in schemes
            ],
            list(islice(map(gap_example, read_gap(data / "coref/gap/validation/gap-validation.tsv")), most)),
            mix.sources["re-docred"].held_out if "re-docred" in mix.sources else (),
            {name: mix.sources[name].held_out for name in _FACT_SOURCES if name in mix.sources},
        )

    def scores(self, analyser: Analyser) -> dict[str, float]:
        """F1, with each mention linked to its best antecedent."""
        analyser = remembering(analyser)
        scores: dict[str, float] = {}
        for dev_set, texts in self.corpora:
            of_set = _coreference(analyser, dev_set, texts).scores()
            scores |= {dev_set.name: of_set["conll"].f1, f"{dev_set.name} mentions": of_set["mentions"].f1}
        scores["GAP"] = _f1(pair for example in self.gap for pair in _gap_links(analyser, example))
        if self.relations:
            scores["Re-DocRED pairs"] = _relation_f1(analyser, self.relations)
        for name, examples in self.facts.items() if analyser.reader.labels.predicates else ():
            scores[name] = _f1(
                each for example in examples for each in _predicate_decisions(analyser, example)
            )
        return scores


def _linked(analyser: Analyser, text: AnnotatedText | Example, scheme: str) -> tuple[Analysis, Ints]:
    analysis = analyser.analyse(Words.from_sentences(text.words, text.sentences), scheme, _LINKED)
    return analysis, Mixture.of_encoder(analysis).best_antecedents()


def _coreference(analyser: Analyser, dev_set: DevSet, texts: Iterable[AnnotatedText]) -> CoreferenceScorer:
    scorer = CoreferenceScorer()
    for text in texts:
        analysis, labels = _linked(analyser, text, dev_set.scheme)
        mentions, spans = analysis.mentions, analysis.mentions.phrases.spans()
        groups = group_mentions(labels, mentions.probabilities, _ALONE if dev_set.singletons else None)
        key = distinct_chains(text.chains, singletons=dev_set.singletons)
        scorer.add(key, ([spans[mention] for mention in group] for group in groups))
    return scorer


def _gap_links(analyser: Analyser, example: Example) -> list[tuple[bool, bool]]:
    """For each candidate name, whether it is the pronoun's antecedent and whether it is taken for that."""
    analysis, labels = _linked(analyser, example, "gum")
    (pronoun, *right), *others = example.coreference[0].chains
    heads = analysis.mentions.phrases.heads
    coreferent = heads[np.isin(labels, labels[heads == pronoun.start])]
    return [
        (name in right, bool(((name.start <= coreferent) & (coreferent < name.end)).any()))
        for name in (*right, *(name for (name,) in others))
    ]


def _relation_f1(analyser: Analyser, examples: Sequence[Example]) -> float:
    classes, matches, expected, predicted = analyser.reader.labels.relation_classes, 0, 0, 0
    for instance in instances(analyser, examples, defaults.MAX_MENTIONS_BETWEEN):
        chosen = type_of(classes[instance.evidence.argmax()])
        matches += chosen == instance.label != NO_RELATION
        expected += instance.label != NO_RELATION
        predicted += chosen != NO_RELATION
    return Counts.of_matches(matches, expected, predicted).f1


def _predicate_decisions(analyser: Analyser, example: Example) -> Iterator[tuple[bool, bool]]:
    """Whether a predicate is stated of a labelled pair of mentions, and whether it is found."""
    analysis = analyser.analyse(Words.from_sentences(example.words, example.sentences), "gum", 1.0)
    scores, classes = analysis.fact_scores, analysis.labels.predicate_classes
    for pair in example.fact_pairs:
        heads = Phrases.with_heads(pair[:2], analysis.parse, analysis.lexemes).heads
        (logits,) = scores.predicates(scores.pairs(*np.sort(heads)[:, None]))
        found = {classes[column] for column in np.flatnonzero(logits > 0)}
        for claim in pair.claims:
            swapped = heads[0] > heads[1]
            readings = {directed_predicate(name, reversed=way != swapped) for name, way in claim.predicates}
            yield True, bool(found & readings)
            found -= readings
        yield from ((False, True) for name, _ in found if name in pair.settled)


def _f1(decisions: Iterable[tuple[bool, bool]]) -> float:
    expected, predicted = np.array(list(decisions), dtype=bool).reshape(-1, 2).T
    return Counts.of_matches((expected & predicted).sum(), expected.sum(), predicted.sum()).f1
