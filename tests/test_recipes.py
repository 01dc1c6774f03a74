import json
import re
from collections import Counter
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest

from benchmarks.relation_scores import knowledgenet_counts
from recipes import coreference_corpora, relation_corpora
from recipes.gender_swaps import GenderSwapper
from recipes.invented_names import NameInventor
from recipes.knowledgenet import Passage, Statement
from recipes.markup import from_lines, from_template
from recipes.model_labels import UNDECIDED, labels_in
from recipes.name_swaps import NameSwapper, proper_words
from recipes.relation_labels import LABELS, most_telling
from recipes.written_passages import document_lines, templates
from relatum import Document, Entity, Mention, Relation, Span
from relatum._core.corpus import ROOT as ROOT_WORD
from relatum._core.corpus import Syntax, Triple
from relatum._evaluation.metrics.counts import Counts
from relatum._network.labels import Directed
from relatum._text.agreement import GenderLexicon
from relatum._text.words import Words
from relatum._training.examples import Example
from relatum._training.passages import excerpt
from tests.conftest import ROOT


@pytest.fixture
def inventor():
    return NameInventor({"M": Counter(Anton=9), "F": Counter(Berta=9)}, np.random.default_rng(0))


def test_a_template_becomes_an_example(inventor):
    example = from_template(
        "[p1 {woman1.first}] sang. // [p2 [p1 Her] son] wept. => PER-SOC.family p2 p1", inventor
    )
    assert example.words == ("Berta", "sang", ".", "Her", "son", "wept", ".")
    assert (example.sentences, example.names) == ((Span(0, 3), Span(3, 7)), (Span(0, 1),))
    assert example.coreference[0].chains == ((Span(0, 1), Span(3, 4)), (Span(3, 5),))
    assert example.pairs == ((Span(3, 4), Span(3, 5), {Directed("PER-SOC.family", reversed=False)}),)


def test_a_document_has_its_relations_sentence_by_sentence(inventor):
    lines = [
        "[p1 Ana] joined [o1 Xyz] on [t Monday]. => ORG-AFF.employment p1 o1",
        "[p1 She] sued [o1 it] on [t Friday].",
    ]
    example = from_lines(lines, inventor)
    assert [len(chain) for chain in example.coreference[0].chains] == [2, 2, 1, 1]
    assert [pair.labels for pair in example.pairs] == [
        {Directed("ORG-AFF.employment", reversed=False)},
        set(),
    ]


def test_all_written_text_is_well_formed_and_none_repeats_an_everyday_case(inventor):
    def runs(words):
        lower = [word.lower() for word in words]
        return set(zip(*(lower[start:] for start in range(6)), strict=False))

    lines = (ROOT / "tests/cases/everyday.jsonl").read_bytes().splitlines()
    cases = set().union(*(runs(Words.from_text(json.loads(line)["text"]).forms) for line in lines))
    examples = [from_template(template, inventor) for template in templates()]
    for example in examples + [from_lines(each, inventor) for each in document_lines()]:
        assert not set("[]{}") & set("".join(example.words)), example.words
        assert all(one.end == other.start for one, other in pairwise(example.sentences)), example.words
        assert {label for pair in example.pairs for label, _ in pair.labels} <= set(LABELS)
        assert not cases & runs(example.words)


def test_only_permitted_gum_documents_are_used(data):
    source = coreference_corpora.gum(data)
    assert sum(len(example.words) for example in (*source.examples, *source.held_out)) == 83_056 + 27_988
    assert not {example.words for example in source.examples} & {example.words for example in source.held_out}


def test_scored_sentences_stay_out_of_training(data):
    scored = relation_corpora.scored_sentences(data)
    for read in (relation_corpora.fewrel, relation_corpora.knowledgenet):
        source = read(data)
        assert not scored & {
            relation_corpora.fingerprint(e.words) for e in (*source.examples, *source.held_out)
        }


def test_an_excerpt_keeps_the_labels_within_it(inventor):
    example = from_template(
        "[p1 {woman1.first}] sang. // [p2 [p1 Her] son] wept. => PER-SOC.family p2 p1", inventor
    )
    syntax = Syntax(("X",) * 7, (1, ROOT_WORD, 1, 4, 5, ROOT_WORD, 5), ("dep",) * 7)
    part = excerpt(replace(example, syntax=syntax), example.sentences[1])
    assert (part.words, part.sentences, part.names) == (("Her", "son", "wept", "."), (Span(0, 4),), ())
    assert part.syntax.governors == (1, 2, ROOT_WORD, 2)
    assert part.coreference[0].chains == ((Span(0, 1),), (Span(0, 2),))
    assert [pair[:2] for pair in part.pairs] == [(Span(0, 1), Span(0, 2))]


def test_swapping_changes_names_throughout_and_nothing_else(inventor):
    words = ("Mrs", "Greta", "Lund", "left", "Oslo", "University", ".", "Lund", "is", "no", "university")
    types = {Span(0, 3): "person", Span(4, 5): "place", Span(4, 6): "organization"}
    example = Example(words=words, sentences=(Span(0, 11),), types=types)
    genders = GenderLexicon(frozenset(), frozenset({"greta"}), frozenset(), frozenset())
    swapped = (
        NameSwapper(genders, inventor, proper_words([example])).swap(example, np.random.default_rng(0)).words
    )
    assert [index for index, word in enumerate(words) if swapped[index] != word] == [1, 2, 7]
    assert (swapped[1], swapped[2]) == ("Berta", swapped[7])


@pytest.mark.parametrize(
    ("text", "swapped"),
    [
        ("Greta gave her son his coat", "Anton gave his daughter her coat"),
        ("He saw her in Leeds", "She saw him in Leeds"),
        ("The book is his , Miss Lund", "The book is hers , Mr. Lund"),
        ("I miss HER", "I miss HIM"),
    ],
)
def test_swapping_genders_keeps_a_sentence_grammatical(inventor, text, swapped):
    words = tuple(text.split())
    genders = GenderLexicon(frozenset(), frozenset({"greta"}), frozenset(), frozenset())
    swapper = GenderSwapper(genders, inventor, frozenset({"Greta", "Lund", "Leeds"}))
    example = Example(words=words, sentences=(Span(0, len(words)),))
    assert " ".join(swapper.swap(example, np.random.default_rng(0)).words) == swapped


def test_a_leader_is_not_also_a_citizen():
    leader, others = Triple(0, "ORG-AFF.employment.leader", 1), Triple(2, "GEN-AFF.resident", 1)
    assert most_telling([Triple(0, "GEN-AFF.resident", 1), leader, others]) == [leader, others]


@pytest.mark.parametrize("folder", ["fewrel-relations", "wikipedia-chains"])
def test_model_labels_are_well_formed(folder):
    assert len(labels_in(folder)) > 2000
    for chains, facts in labels_in(folder).values():
        spans = [span for chain in chains for span in chain]
        assert len(set(spans)) == len(spans)
        assert all(start < end for start, end in spans)
        assert all(head != tail and max(head, tail) < len(chains) for head, _, tail in facts)
        assert {fact.label for fact in facts} <= {*LABELS, UNDECIDED}


def test_knowledgenet_judges_only_the_checked_properties():
    text = "Ana Bo Cy aunt"
    spans = [Span(*match.span()) for match in re.finditer(r"\w+", text)]
    entities = tuple(
        Entity(
            id=index,
            name="",
            type="person",
            mentions=(Mention(start=span.start, end=span.end, head=span, text="", form=form, confidence=1),),
        )
        for index, (span, form) in enumerate(zip(spans, ["name"] * 3 + ["nominal"], strict=True))
    )
    relations = tuple(
        Relation(
            head=head, tail=tail, type="PER-SOC", subtype="family", detail=detail, confidence=1, evidence=()
        )
        for head, detail, tail in [(0, "spouse", 1), (0, "spouse", 2), (1, "sibling", 2), (2, "spouse", 3)]
    )
    document = Document(id=None, text=text, entities=entities, relations=relations, _resolved=text)
    passage = Passage(4, "", text, {"SPOUSE"}, [Statement(spans[1], "SPOUSE", spans[0])])
    assert knowledgenet_counts(passage, document) == Counts(1, 1, 1, 2)
    assert knowledgenet_counts(passage, document, by_type=True) == Counts(1, 1, 1, 3)
