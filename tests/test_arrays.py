import numpy as np
import pytest
from scipy import special

from relatum._core.arrays import is_among, mask_of
from relatum._network.heads import Heads
from relatum._network.rows import log_softmax


@pytest.mark.parametrize("size", [0, 1, 40])
def test_the_masks_are_those_of_numpy(size):
    numbers = np.random.default_rng(0).integers(6, size=size)
    tags = np.array(["N", "NN", "NNP", "NNPS", "VB", ""], dtype=object)[numbers]
    for values, choices in ((numbers, (1, 4)), (tags, ("NN", "NNPS")), (tags.astype(str), ("NNPSX", "N"))):
        assert is_among(values, choices).tolist() == np.isin(values, choices).tolist()
    for indices in ([], [0, 0, size], numbers):
        assert mask_of(indices, size).tolist() == np.isin(np.arange(size), indices).tolist()


def test_log_softmax_is_that_of_scipy():
    scores = np.array([[1000, 999, -np.inf], [-3, 0.5, 2]])
    np.testing.assert_allclose(log_softmax(scores), special.log_softmax(scores, axis=1))
    assert log_softmax(scores[:0]).shape == (0, 3)


@pytest.mark.parametrize("count", [0, 3, 200])
def test_rows_are_summed_alike_for_few_and_for_many(count):
    random = np.random.default_rng(0)
    table = random.normal(size=(30, 4)).astype(np.float32)
    indices = random.integers(10, size=(count, 3)) + np.array([0, 10, 20])
    heads = Heads(dict.fromkeys(("tag.matrix", "type.matrix", "relation.matrix"), table))
    np.testing.assert_allclose(heads.sum_rows(table, indices), table[indices].sum(axis=1), atol=1e-6)
