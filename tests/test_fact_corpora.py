from collections import Counter

import numpy as np

from recipes import relation_corpora
from recipes.descriptions import (
    KEPT_OUT,
    described_pair,
    open_pair,
    overlap,
    relations,
    written_relations,
)
from recipes.distant_corpora import core_example, tekgen_example
from recipes.docred_facts import with_docred_facts
from recipes.fact_labels import with_ace_facts
from recipes.invented_names import NameInventor
from recipes.markup import from_lines
from recipes.propbank import propbank_example
from recipes.qasrl import questions_example
from recipes.tree_frames import with_tree_frames
from recipes.written_relations import filled
from relatum._core.corpus import ROOT, Syntax
from relatum._core.document import Span
from relatum._core.predicates import BUILT_IN
from relatum._network.labels import Role
from relatum._training.examples import Example

BIRTHS = {"M": Counter(Anton=9), "F": Counter(Berta=9)}


def ace(line):
    inventor = NameInventor(BIRTHS, np.random.default_rng(0))
    return with_ace_facts(from_lines([line], inventor))


def plain(text, **labels):
    words = tuple(text.split())
    return Example(words=words, **{"sentences": (Span(0, len(words)),)} | labels)


def claims(example):
    """Each as its subject's first word, its alternatives and its object's first word."""
    found = []
    for pair in example.fact_pairs:
        for claim in pair.claims:
            ends = [example.words[span.start] for span in pair[:2]]
            subject, other = ends[::-1] if min(claim.predicates).reversed else ends
            found.append((subject, "|".join(sorted(name for name, _ in claim.predicates)), other))
    return found


def roles(example, word):
    (frame,) = (each for each in example.frames if example.words[each.word] == word)
    found = {}
    for span, role in frame.arguments:
        found.setdefault(" ".join(example.words[slice(*span)]), set()).add(role)
    return found


def statuses(example, word):
    return next(each.statuses for each in example.frames if example.words[each.word] == word)


def test_an_ace_label_becomes_the_predicates_that_its_types_and_words_allow():
    assert claims(ace("[p1 Ana] chairs [o1 Xyz]. => ORG-AFF.employment.leader p1 o1")) == [
        ("Ana", "leads", "Xyz")
    ]
    assert claims(ace("[o1 Xyz] , in [l1 Oslo]. => GEN-AFF.location o1 l1")) == [
        ("Xyz", "based_in|located_in|operates_in", "Oslo")
    ]
    assert claims(ace("[p2 Bo] is [p1 Ana]'s son. => PER-SOC.family.parent p1 p2")) == [
        ("Ana", "parent_of", "Bo")
    ]


def test_a_label_without_its_cue_is_left_open():
    (pair,) = ace("[p1 Ana] of [o1 Xyz] spoke. => ORG-AFF.employment.leader p1 o1").fact_pairs
    assert not pair.claims
    assert pair.settled.isdisjoint({"leads", "works_for"})
    assert "founded" in pair.settled


def test_silence_settles_an_unlabelled_predicate_only_without_its_cue():
    (quiet,) = ace("[o1 Xyz] thanked [o2 Abc].").fact_pairs
    (cued,) = ace("[o1 Xyz] sued [o2 Abc].").fact_pairs
    assert quiet.settled == set(BUILT_IN)
    assert cued.settled == set(BUILT_IN) - {"sued"}


def test_a_denied_relation_is_not_taught_as_unstated():
    assert not ace("[p1 Ana] does not work for [o1 Xyz].").fact_pairs


def test_labels_that_may_mean_one_predicate_make_one_claim():
    line = "[p1 Ana] heads [o1 Xyz]. => ORG-AFF.employment p1 o1; ORG-AFF.employment.leader p1 o1"
    assert claims(ace(line)) == [("Ana", "leads", "Xyz")]


def test_a_docred_label_is_stated_only_in_its_evidence():
    sentences = (Span(0, 6), Span(6, 11))
    example = plain("Ana was born in Oslo . Ana praised Oslo Bo .", sentences=sentences)
    mentions = [(Span(0, 1), Span(6, 7)), (Span(4, 5), Span(8, 9)), (Span(9, 10),)]
    labels = [{"h": 0, "t": 1, "r": "P19", "evidence": [0]}]
    example = with_docred_facts(example, dict(enumerate(sentences)), mentions, labels)
    by_ends = {(pair.one.start, pair.other.start): pair for pair in example.fact_pairs}
    assert claims(example) == [("Ana", "born_in", "Oslo")]
    assert "born_in" not in by_ends[6, 8].settled
    assert "born_in" in by_ends[6, 9].settled
    assert (0, 8) not in by_ends


def test_core_keeps_the_sentence_of_its_pair_and_reads_inverted_ones():
    row = {"context": "It grew . Xyz bought Abc , a rival . Sales rose .".split(), "relation": "acquired_by"}
    example = core_example(
        row | {"e1_start": 3, "e1_end": 3, "e2_start": 5, "e2_end": 6, "invert_relation": 1}
    )
    assert " ".join(example.words) == "Xyz bought Abc , a rival ."
    assert claims(example) == [("Xyz", "acquired", "Abc")]
    assert example.described_pairs[0][:3] == (Span(2, 3), Span(0, 1), {"core acquired_by"})


def test_tekgen_drops_what_its_sentence_does_not_say():
    triples = [{"r": name, "s_span": [0, 4], "o_span": [21, 24]} for name in ("director", "screenwriter")]
    ids = {"director": "P57", "screenwriter": "P58"}
    example = tekgen_example({"text": "Tide was directed by Ana.", "triples": triples}, ids)
    assert claims(example) == [("Ana", "created", "Tide")]
    assert example.described_pairs[0].relations == {"P57"}
    assert tekgen_example({"text": "Tide was reviewed by Ana.", "triples": triples}, ids) is None


def tree(*words, types=()):
    """Each word is `form/tag/governor/dependency`, and governors count from 1."""
    forms, tags, governors, labels = zip(
        *(each.split("/") for line in words for each in line.split()), strict=True
    )
    syntax = Syntax(tags, tuple(int(each) - 1 if each != "0" else ROOT for each in governors), labels)
    typed = {Span(forms.index(form), forms.index(form) + 1): kind for form, kind in dict(types).items()}
    return with_tree_frames(plain(" ".join(forms), syntax=syntax, types=typed))


def test_a_passive_has_the_roles_of_the_active_voice():
    example = tree(
        "Xyz/NNP/3/nsubj:pass was/VBD/3/aux:pass fined/VBN/0/root by/IN/5/case Ofgas/NNP/3/obl:agent",
        "in/IN/7/case May/NNP/3/obl",
        types={"May": "time"},
    )
    assert roles(example, "fined") == {"Xyz": {Role.OBJECT}, "Ofgas": {Role.SUBJECT}, "May": {Role.TIME}}
    assert statuses(example, "fined") == {"asserted"}
    assert [frame.is_event for frame in example.frames] == [False, True]


def test_subjects_are_shared_through_relative_clauses_control_and_coordination():
    example = tree(
        "Ana/NNP/5/nsubj who/WP/3/nsubj resigned/VBD/1/acl:relcl ,/,/3/punct hopes/VBZ/0/root to/TO/7/mark",
        "teach/VB/5/xcomp and/CC/9/cc write/VB/7/conj",
    )
    for verb in ("resigned", "teach", "write"):
        assert roles(example, verb) == {"Ana": {Role.SUBJECT}}
    assert [statuses(example, verb) for verb in ("resigned", "teach", "write")] == [
        {"asserted"},
        {"possible"},
        {"possible"},
    ]


def test_a_reported_denial_has_its_source():
    example = tree(
        "Police/NNS/2/nsubj said/VBD/0/root Bo/NNP/6/nsubj did/VBD/6/aux not/RB/6/advmod flee/VB/2/ccomp"
    )
    assert roles(example, "flee") == {"Bo": {Role.SUBJECT}, "Police": {Role.SOURCE}}
    assert statuses(example, "flee") == {"denied"}


def propbank(text, tags, verb, sense, arguments, score):
    predicates = [{"index": verb, "sense": sense, "args": arguments}]
    return propbank_example(
        {"tokens": text.split(), "xpos": tags.split(), "predicates": predicates}, {verb: score}
    )


def test_propbank_roles_follow_the_clause_and_uds_tells_future_from_denied():
    fell = propbank("Prices will fall", "NNS MD VB", 2, "fall.01", [[0, 1, "ARG1"]], -3)
    assert Role.SUBJECT in roles(fell, "fall")["Prices"]
    assert statuses(fell, "fall") == {"possible"}
    arguments = [[0, 1, "ARG1"], [4, 6, "ARG0"], [6, 9, "ARG3"]]
    sold = propbank(
        "It was not sold by Ana for $ 5", "PRP VBD RB VBN IN NNP IN $ CD", 3, "sell.01", arguments, -3
    )
    assert roles(sold, "sold") == {"It": {Role.OBJECT}, "Ana": {Role.SUBJECT}, "$ 5": {Role.AMOUNT}}
    assert statuses(sold, "sold") == {"denied"}


def test_questions_become_roles():
    asked = [
        ("Who sold something?", [0, 1], False),
        ("What was sold?", [4, 5], True),
        ("Who did someone sell something to?", [5, 7], False),
        ("When was something sold?", [7, 9], True),
    ]
    answers = [{"question": text, "spans": [span], "passive": passive} for text, span, passive in asked]
    predicate = {"index": 2, "verb": "sell", "eventive": True, "roles": answers}
    example = questions_example(
        {"tokens": "Ana 's sale of Xyz to Bo in May".split(), "predicates": [predicate]}
    )
    assert roles(example, "sale") == {
        "Ana": {Role.SUBJECT},
        "Xyz": {Role.OBJECT},
        "Bo": {Role.OBLIQUE},
        "May": {Role.TIME},
    }


FILM, ANA = Span(0, 1), Span(2, 3)


def test_a_relation_overlaps_its_synonyms_and_the_verbs_that_word_it():
    assert overlap("founded", "P112")
    assert not overlap("founded", "sued")
    (direct,) = next(open_pair(ANA, "direct", FILM)).relations
    assert overlap(direct, "P57")
    assert not overlap(direct, "P58")


def test_the_relations_that_descriptions_are_scored_on_stay_out():
    assert KEPT_OUT.isdisjoint(relations())
    assert BUILT_IN.keys() - KEPT_OUT <= relations().keys()
    assert described_pair(FILM, ANA, ["P57", "P921"]) is None


def test_written_relations_have_their_ends():
    random = np.random.default_rng(0)
    examples = list(filled(NameInventor(BIRTHS, random), random))
    for example in examples:
        (stated,) = example.described_pairs
        assert len(stated.relations) == 1
        assert stated.subject != stated.object
        assert not {"S", "O", "P", "Q", "L", "G"} & set(example.words)
    assert {
        name for each in examples for name in each.described_pairs[0].relations
    } == written_relations().keys()


def test_fewrels_validation_relations_are_not_described(data):
    examples = relation_corpora.fewrel_facts(data).examples
    described = {name for example in examples for pair in example.described_pairs for name in pair.relations}
    assert len(described) > 50
    assert described.isdisjoint(KEPT_OUT)
