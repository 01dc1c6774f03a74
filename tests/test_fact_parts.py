"""Lemmas, values, merging, and the fitting of what decides on facts."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.sparse import csr_array
from scipy.special import expit, logit, softmax
from sklearn.metrics import log_loss

from relatum._core.document import Entity, Fact, FactEvidence, Mention, Qualifier, Span, about_named
from relatum._core.predicates import is_symmetric_predicate
from relatum._facts.bags import Bags
from relatum._facts.built_in import proposal_vectors
from relatum._facts.calibration import UNCALIBRATED, calibrated
from relatum._facts.lemmas import lemma
from relatum._facts.merging import merged
from relatum._facts.propositions import Proposition
from relatum._facts.storage import from_stored, to_stored
from relatum._facts.values import amount_value, date_value
from relatum._model.folder import read_model
from relatum._training.relations.facts import fit_calibration
from tests.scripted_facts import fact_model, honest_decisions


@pytest.mark.parametrize(
    "case",
    """fined/VBD/fine banned/VBN/ban found/VBD/find founded/VBD/found found/VB/found denies/VBZ/deny
    withdrew/VBD/withdraw overthrown/VBN/overthrow hoping/VBG/hope hopping/VBG/hop dying/VBG/die
    agreed/VBD/agree cut/VBD/cut
    passes/VBZ/pass extradited/VBN/extradite subpoenaed/VBD/subpoena criticised/VBN/criticize
    co-wrote/VBD/co-write impeached/VBN/impeach rebuffed/VBD/rebuff resignation/NN/resign arrests/NNS/arrest
    driver/NN/ table/JJ/""".split(),
)
def test_lemmas(case):
    form, tag, expected = case.split("/")
    assert lemma(form, tag) == (expected or None)


DATES = {
    "2019": "2019",
    "March 2021": "2021-03",
    "3 May 2019": "2019-05-03",
    "Friday, May 3, 2019": "2019-05-03",
    "2019-05-03": "2019-05-03",
    "Sept. 4": "--09-04",
    "the 3rd of May": "--05-03",
    "since 2001": "2001",
    "from 2001 to 2009": "2001/2009",
    "between 2001 and 2009": "2001/2009",
    "2001–2009": "2001/2009",
    "25/12/2019": "2019-12-25",
    **dict.fromkeys(
        [
            "Monday",
            "last year",
            "May",
            "the 1990s",
            "before 2001",
            "10 years",
            "5 pm EST",
            "May 45",
            "3 to 5 May",
            "",
        ]
    ),
}
AMOUNTS = {
    "$4m": "4000000 USD",
    "US$3.5 billion": "3500000000 USD",
    "C$2bn": "2000000000 CAD",
    "£2,000": "2000 GBP",
    "about €1.25bn": "1250000000 EUR",
    "EUR 40 million": "40000000 EUR",
    "40 million euros": "40000000 EUR",
    "two hundred million dollars": "200000000 USD",
    "Rs 5 crore": "50000000 INR",
    "14.9%": "14.9 %",
    "thirty per cent": "30 %",
    "300 tonnes": "300 tonnes",
    "5 miles": "5 miles",
    **dict.fromkeys(["a fifth", "two thirds", "millions", "more than $5m", "$5m to $6m", "400m", "Z$5", ""]),
}


@pytest.mark.parametrize(("text", "value"), DATES.items())
def test_dates(text, value):
    assert date_value(text) == value


@pytest.mark.parametrize(("text", "value"), AMOUNTS.items())
def test_amounts(text, value):
    assert amount_value(text) == value


def stated(predicate, at, subject=0, other=1, time=None, **fields):
    evidence = FactEvidence(subject=Span(at, at + 1), object=Span(at + 2, at + 3), sentence=Span(at, at + 9))
    qualifiers = (Qualifier(role="time", text=time, start=at + 4, end=at + 5, value=time),) if time else ()
    fields = {"confidence": 0.7, "symmetric": is_symmetric_predicate(predicate)} | fields
    return Fact(
        subject=subject,
        predicate=predicate,
        object=other,
        qualifiers=qualifiers,
        evidence=(evidence,),
        **fields,
    )


def test_statements_of_one_fact_merge():
    (fact,) = merged([stated("sued", 0, source=2), stated("sued", 10, time="2019", confidence=0.9)])
    assert (fact.confidence, fact.source, len(fact.qualifiers), len(fact.evidence)) == (0.9, None, 1, 2)


@pytest.mark.parametrize(
    ("one", "other", "count"),
    [("2019", "2020", 2), ("2019", "2019-05", 1), ("2019-05-03", "--05-03", 1), ("2019-06", "--05-03", 2)],
)
def test_only_conflicting_dates_part_facts(one, other, count):
    assert len(merged([stated("sued", 0, time=one), stated("sued", 10, time=other)])) == count


def test_a_symmetric_fact_has_one_direction_and_its_evidence_follows():
    (fact,) = merged([stated("spouse_of", 0, 1, 0), stated("spouse_of", 10, 0, 1)])
    assert (fact.subject, [each.subject.start for each in fact.evidence]) == (0, [2, 10])


def test_a_fact_that_a_more_specific_one_implies_is_left_out():
    facts = [stated("works_for", 0), stated("leads", 10), stated("works_for", 20, status="former")]
    assert [(each.predicate, each.status) for each in merged(facts)] == [
        ("leads", "asserted"),
        ("works_for", "former"),
    ]
    assert [each.predicate for each in merged([stated("relative_of", 0), stated("parent_of", 10, 1, 0)])] == [
        "parent_of"
    ]


def test_a_general_fact_with_its_own_date_stays():
    assert len(merged([stated("works_for", 0, time="1999"), stated("leads", 10)])) == 2


def decide(model, decisions):
    bags = Bags(
        csr_array(np.ones((len(decisions), 1))), proposal_vectors([each.log_odds for each in decisions])
    )
    return softmax(model.predicates.topics.scores(bags), axis=1)[:, 1]


def test_medlda_loses_nothing_of_a_network_that_is_right():
    unseen = honest_decisions(5000, seed=1)
    truth, best = [each.is_stated for each in unseen], expit([each.log_odds for each in unseen])
    assert log_loss(truth, decide(fact_model(), unseen)) < 1.04 * log_loss(truth, best)


def test_calibration_undoes_overconfidence():
    random = np.random.default_rng(0)
    truths = random.uniform(0.05, 0.95, 4000)
    claims = [Proposition(0, "sued", 1, "built-in", expit(2 * logit(truth) + 1)) for truth in truths]
    weights = fit_calibration(zip(claims, random.random(len(truths)) < truths, strict=True))
    assert [calibrated(each, weights).probability for each in claims] == pytest.approx(truths, abs=0.03)
    assert fit_calibration([]) == UNCALIBRATED


def test_overlooked_facts_raise_the_odds():
    verdicts = [(Proposition(0, "sued", 1, "built-in", 0.5), right) for right in [True, False] * 2000]
    assert calibrated(verdicts[0][0], fit_calibration(verdicts, 0.5)).probability == pytest.approx(
        2 / 3, abs=0.01
    )


def test_stored_models_decide_as_before_in_half_the_space():
    relations = read_model("en").relations
    record, arrays = to_stored(relations, fact_model())
    restored, facts = from_stored(record, arrays)
    decisions = honest_decisions(50)
    assert decide(facts, decisions) == pytest.approx(decide(fact_model(), decisions), abs=1e-4)
    assert replace(facts, predicates=None) == replace(fact_model(), predicates=None)
    beta = relations["medlda"].classifier.beta
    np.testing.assert_allclose(restored["medlda"].classifier.beta, beta, rtol=0.01)
    assert arrays["medlda.log_beta"].nbytes == 2 * beta.size


def entity(number, name, kind, form="nominal", mentions=2, text=None):
    mention = Mention(start=0, end=1, head=Span(0, 1), text=text or name, form=form, confidence=1)
    aliases = (name,) if form == "name" else ()
    return Entity(id=number, name=name, type=kind, aliases=aliases, mentions=(mention,) * mentions)


@pytest.mark.parametrize(
    ("other", "is_main"),
    [
        (entity(1, "Ada Voss", "person", "name", 1), True),
        (entity(1, "the porter", "person"), True),
        (entity(1, "Ada", "person", "pronoun", text="I"), True),
        (entity(1, "the porter", "person", mentions=1), False),
        (entity(1, "She", "person", "pronoun"), False),
        (entity(1, "the decision", "abstract"), False),
        (entity(1, "Our assets", "object"), False),
        (entity(1, "Leeds's mayor", "person"), False),
    ],
    ids=lambda each: getattr(each, "name", each),
)
def test_main_facts_are_about_what_a_reader_can_identify(other, is_main):
    entities = [entity(0, "Leeds", "place", "name"), other]
    assert bool(list(about_named([stated("sued", 0)], entities))) == is_main
