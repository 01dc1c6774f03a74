"""The chain over speakers, against enumeration."""

from itertools import product

import numpy as np
import pytest

from relatum._coref.turn_taking import RETURN, STAY, UNKNOWN_SPEAKER, posteriors


def random_chain(seed, speeches=5, size=4):
    generator = np.random.default_rng(seed)
    candidates = np.array([[UNKNOWN_SPEAKER, *generator.permutation(4)[: size - 1]] for _ in range(speeches)])
    scores = generator.normal(size=(speeches, size + 2)) * 2
    candidates[2, -1], scores[2, size - 1] = UNKNOWN_SPEAKER, -np.inf
    return candidates, scores


def terms_of(path, candidates):
    used = np.zeros((len(path), candidates.shape[1] + 2), bool)
    last = partner = UNKNOWN_SPEAKER
    for step, column in enumerate(path):
        speaker = candidates[step, column]
        stays = speaker == last != UNKNOWN_SPEAKER
        used[step, [column, STAY, RETURN]] = True, stays, speaker == partner != UNKNOWN_SPEAKER
        partner, last = partner if stays else last, speaker
        partner = partner if partner in candidates[step] else UNKNOWN_SPEAKER
    return used


@pytest.mark.parametrize("seed", range(4))
def test_posteriors_equal_those_from_enumeration(seed):
    candidates, scores = random_chain(seed)
    paths = [terms_of(path, candidates) for path in product(range(4), repeat=len(scores))]
    weights = np.exp([scores[used].sum() for used in paths])
    log_total, probabilities = posteriors(candidates, scores)
    assert log_total == pytest.approx(np.log(weights.sum()))
    assert probabilities == pytest.approx(np.average(paths, axis=0, weights=weights))


def test_chains_side_by_side_are_independent():
    chains = [random_chain(seed) for seed in range(3)]
    log_totals, probabilities = posteriors(*(np.stack(each, axis=1) for each in zip(*chains, strict=True)))
    for number, chain in enumerate(chains):
        log_total, alone = posteriors(*chain)
        assert log_totals[number] == pytest.approx(log_total)
        assert probabilities[:, number] == pytest.approx(alone)
