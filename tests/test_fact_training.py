from dataclasses import replace
from itertools import product

import numpy as np
import pytest
from scipy.special import expit

torch = pytest.importorskip("torch")

from relatum._network.labels import STATUSES, Directed, Role
from relatum._training.adapt.fact_labels import with_facts
from relatum._training.batch import TrainingBatch
from relatum._training.examples import Claim, FactPair
from relatum._training.fact_losses import FactObjective
from relatum._training.loop import Checkpoint, Schedule, train_network
from relatum._training.network import TrainableHeads
from tests.tiny_facts import ACME, ANA, EXAMPLE, LABELS, OTHER_TEXTS, QUIT, analysed, tiny_network


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    network = tiny_network()
    schedule = Schedule(
        90, encoder_rate=3e-3, head_rate=3e-3, warm_up_steps=5, head_dropout=0, masked_share=0
    )
    checkpoint = Checkpoint(tmp_path_factory.mktemp("facts") / "a.pt", every=1000)
    train_network(network, lambda _: [*OTHER_TEXTS, EXAMPLE], schedule, checkpoint)
    return network


def test_predicates_are_learnt_with_direction_status_and_trigger(trained):
    scores = analysed(trained).fact_scores
    pairs = scores.pairs(np.array([0, 2, 4]), np.array([2, 6, 6]))
    rows, classes = np.nonzero(scores.predicates(pairs) > 0)
    assert rows.tolist() == [0, 2]
    stated = [LABELS.predicate_classes[each] for each in classes]
    assert stated == [Directed("works_for", reversed=False), Directed("spouse_of", reversed=False)]
    statuses = scores.statuses(pairs.select(rows), classes).argmax(axis=1)
    assert [STATUSES[each] for each in statuses] == ["former", "asserted"]
    assert scores.triggers(pairs.select(rows), classes).tolist() == [1, 5]


def test_events_are_learnt_with_status_and_roles(trained):
    scores = analysed(trained).fact_scores
    probabilities, statuses = scores.events()
    events = np.flatnonzero(probabilities > 0.5)
    assert events.tolist() == [1, 5]
    assert [STATUSES[each] for each in statuses[events].argmax(axis=1)] == ["asserted", "possible"]
    for table in scores.roles(events):
        assert table.argmax(axis=1).tolist() == [Role.SUBJECT, Role.NONE, Role.OBJECT, Role.NONE]


def test_a_word_that_is_left_out_has_no_role_and_changes_no_other(trained):
    scores, events = analysed(trained).fact_scores, np.array([1, 5])
    (first, second), (pruned, other) = scores.roles(events), scores.roles(events, np.arange(8) != 2)
    assert pruned[2, Role.NONE] == pruned[2].sum() == 1
    np.testing.assert_allclose([*pruned[[0, 1, 3]], *other], [*first[[0, 1, 3]], *second], atol=1e-5)


def test_a_model_labels_facts_as_it_learnt_them(trained):
    labelled = with_facts(replace(EXAMPLE, fact_pairs=(), frames=()), analysed(trained))
    assert labelled.frames == EXAMPLE.frames
    forwards = QUIT._replace(predicates=frozenset([Directed("works_for", reversed=False)]))
    assert labelled.fact_pairs[0][:3] == (ANA, ACME, (forwards,))


def test_the_loss_of_a_vague_claim_is_that_of_all_the_labellings_that_fit_it(trained):
    either = frozenset([Directed("founded", reversed=False), Directed("works_for", reversed=False)])
    pair = FactPair(ANA, ACME, (Claim(either, frozenset(STATUSES)),), frozenset(["founded", "works_for"]))
    analysis, example = analysed(trained), replace(EXAMPLE, fact_pairs=(pair,))
    random = np.random.default_rng(0)
    batch = TrainingBatch.of([example], trained.splitter, trained.lexemes, trained.windowing, 0, 0, random)
    heads, words = TrainableHeads(trained.head_weights(), 0), trained.encoder(batch.windows).vectors
    loss = dict(FactObjective(heads, LABELS, batch, words, analysis.parse).losses())["predicate"]

    scores = analysis.fact_scores
    stated = expit(scores.predicates(scores.pairs(np.array([0]), np.array([2]))))[0].astype(float)
    total = 0
    for labelling in product([False, True], repeat=len(stated)):
        chosen = {label for label, on in zip(LABELS.predicate_classes, labelling, strict=True) if on}
        settled = {label for label in chosen if label.label in pair.settled}
        if len(settled) == 1 and settled <= either:
            total += np.where(labelling, stated, 1 - stated).prod()
    assert 2 * loss.item() == pytest.approx(-np.log(total), rel=0.02, abs=1e-4)
