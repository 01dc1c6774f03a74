"""Scoring a model against a corpus."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from copy import copy
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np

from relatum._analysis.analysis import Analysis
from relatum._analysis.phrases import Phrases
from relatum._core.corpus import AnnotatedText, Constituent, Triple
from relatum._core.document import Document, Entity, Span
from relatum._core.errors import InputError, OptionError
from relatum._coref.hybrid import Resolution
from relatum._evaluation.metrics.annotation import Annotation
from relatum._evaluation.metrics.report import Report
from relatum._io.corpora.finding import Labelled
from relatum._io.corpora.gap import GapItem
from relatum._io.corpora.trees import read_trees
from relatum._pipeline.engine import Engine
from relatum._text.words import Words


@dataclass(frozen=True)
class Evaluation:
    """By default the model runs on the corpus's own words, sentences and speakers, and finds the mentions."""

    engine: Engine
    raw: bool = False
    gold_mentions: bool = False
    trees: Path | None = None
    """A folder with an ID.ptb for each document."""

    def __post_init__(self) -> None:
        if self.raw and (self.gold_mentions or self.trees):
            raise OptionError(
                "--raw cannot go with --gold-mentions or --trees, which need the corpus's words"
            )

    @cached_property
    def _reader(self) -> Engine:
        """A labelled text is scored even if it does not look English."""
        reader = copy(self.engine)
        reader.options = replace(reader.options, any_language=True)
        return reader

    def run(self, corpus: Iterable[Labelled], report: Report) -> Report:
        for item in corpus:
            if isinstance(item, GapItem):
                self._gap(item, report)
            elif isinstance(item, Document):
                if self.gold_mentions:
                    raise InputError(f"document {item.id!r}: --gold-mentions needs a corpus that has words")
                report.compare(
                    Annotation.of_document(item), Annotation.of_document(self._reader.read(item.text))
                )
            else:
                # DocRED and SemEval, which come split into words, do not mark every mention.
                if item.facts is None or item.sentences_guessed:
                    self.score_coreference(replace(item, facts=None), self.analyse(item), report)
                if item.facts is not None:
                    (self._raw_relations if self.raw else self._relations)(item, report)
            report.documents += 1
        return report

    def analyse(self, text: AnnotatedText) -> Analysis:
        words = Words.from_sentences(text.words, text.sentences, text.spaces)
        if self.raw:
            return self.engine.analyse(self._reader.split(words.text))
        if text.speakers:
            words = words.spoken_by((words.starts.item(word), speaker) for word, speaker in text.speakers)
        return self.engine.analyse(words, _mentions(text) if self.gold_mentions else None)

    def score_coreference(self, text: AnnotatedText, analysis: Analysis, report: Report) -> None:
        resolution = self.engine.resolve(analysis, self._trees_of(text))
        document = self.engine.finish(analysis, resolution, spare_names=False)  # which no corpus marks
        report.compare(Annotation.of_corpus(text), Annotation.of_document(document))
        report.add_pronouns(text, chosen_antecedents(text, analysis, resolution))

    def _trees_of(self, text: AnnotatedText) -> Sequence[Constituent] | None:
        if self.trees is None:
            return None
        trees = read_trees(path := self.trees / f"{text.id}.ptb")
        if not trees or trees[-1].end != len(text.words):
            raise InputError(f"{path}: the trees do not have the {len(text.words)} words of the document")
        return trees

    def _relations(self, text: AnnotatedText, report: Report) -> None:
        analysis = self.engine.analyse(Words.from_sentences(text.words, text.sentences), _mentions(text))
        report.add_relations(*relations_given_entities(self.engine, text, analysis))

    def _raw_relations(self, text: AnnotatedText, report: Report) -> None:
        """Against all the facts, since coreference can find one whose names share no sentence."""
        words = Words.from_sentences(text.words, text.sentences, text.spaces)
        document = self._reader.read(words.text)
        chains = [[words.characters(span) for span in chain] for chain in text.chains]
        report.add_relations(text.facts or (), facts_between(document, chains))

    def _gap(self, item: GapItem, report: Report) -> None:
        document = self._reader.read(item.text)
        referent = _entity_at(document, item.pronoun)
        for span, is_antecedent in item.candidates:
            linked = referent is not None and _entity_at(document, span) is referent
            report.add_gap(item.text[slice(*item.pronoun)], expected=is_antecedent, predicted=linked)


def chosen_antecedents(text: AnnotatedText, analysis: Analysis, resolution: Resolution) -> dict[Span, Span]:
    """In the corpus's words. A detected mention with a wrong span stands for a gold one with its head."""
    gold = Words.from_sentences(text.words, text.sentences, text.spaces)

    def converted(span: Span, source: Words, target: Words) -> Span:
        return target.covering(source.characters(span)) if not analysis.words.segmented else span

    mentions = sorted(_mentions(text), key=lambda span: span.start - span.end)
    local = [converted(span, gold, analysis.words) for span in mentions]
    by_span = dict(zip(local, mentions, strict=True))
    by_head = dict(
        zip(Phrases.with_heads(local, analysis.parse, analysis.lexemes).heads.tolist(), mentions, strict=True)
    )
    phrases = analysis.mentions.phrases
    matched = [
        by_span.get(span) or by_head.get(head)
        for span, head in zip(phrases.spans(), phrases.heads.tolist(), strict=True)
    ]
    return {
        pronoun: antecedent
        for mention, choice in resolution.pronouns.items()
        if choice.antecedent is not None
        and (pronoun := matched[mention])
        and (antecedent := matched[choice.antecedent])
    }


def relations_given_entities(
    engine: Engine, text: AnnotatedText, analysis: Analysis
) -> tuple[list[Triple], dict[Triple, float]]:
    """The facts between gold entities that share a sentence, and the model's, with their confidences.

    `analysis` must have the gold mentions.
    """
    index = {span: mention for mention, span in enumerate(analysis.mentions.phrases.spans())}
    gold = Resolution([[index[span] for span in chain] for chain in text.chains], np.ones(len(index)), {})
    sentence_of = analysis.words.breaks.cumsum()
    sentences = [{sentence_of[span.start] for span in chain} for chain in text.chains]
    key = [fact for fact in text.facts or () if sentences[fact.head] & sentences[fact.tail]]
    relations = engine.finish(analysis, gold).relations
    return key, {
        Triple(each.head, f"{each.type}.{each.subtype}", each.tail): each.confidence for each in relations
    }


def facts_between(document: Document, chains: Sequence[Sequence[Span]]) -> Iterator[Triple]:
    """The document's relations between the entities that a corpus marks, as chains of characters.

    An entity stands for the chain that holds most of its mentions' heads. The corpus cannot judge a relation
    of an entity that it does not mark, so that is left out.
    """
    chain_at = {at: index for index, chain in enumerate(chains) for span in chain for at in range(*span)}
    aligned = {}
    for entity in document.entities:
        heads = (mention.head.start for mention in entity.mentions)
        if votes := Counter(chain_at[head] for head in heads if head in chain_at):
            aligned[entity.id] = votes.most_common(1)[0][0]
    for relation in document.relations:
        head, tail = aligned.get(relation.head), aligned.get(relation.tail)
        if head is not None and tail is not None and head != tail:
            yield Triple(head, f"{relation.type}.{relation.subtype}", tail)


def _mentions(text: AnnotatedText) -> list[Span]:
    return [span for chain in text.chains for span in chain]


def _entity_at(document: Document, span: Span) -> Entity | None:
    """The entity of the mention that is headed inside `span` and fits it best."""
    fits = {
        (max(span.start, mention.start) - min(span.end, mention.end), mention.end - mention.start): entity
        for entity in document.entities
        for mention in entity.mentions
        if span.start <= mention.head.start < span.end
    }
    return fits[min(fits)] if fits else None
