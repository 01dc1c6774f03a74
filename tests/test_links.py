"""Pruning by the coarse score, against scoring every candidate."""

from dataclasses import replace

import numpy as np
import pytest

from relatum._analysis import links as linking
from relatum._network.features import Overlap

TEXT = (
    "Ilse Maren opened a bakery in Tarnby last spring. She bought flour from a mill on the river, and the "
    "miller, Odo Frayn, sent his nephew with a cart. The boy dropped two sacks in a puddle. He apologised, "
    "but she kept them for the hens. A week later the bakery won a prize at the county fair. Its owner "
    "thanked the judges, and they asked her for the recipe. Frayn says that the flour deserves the credit."
)


@pytest.fixture(scope="module")
def analysis(nlp):
    return nlp._engine.analyse(nlp._engine.split(TEXT))


@pytest.fixture
def with_margin(analysis, monkeypatch):
    def with_margin(margin):
        monkeypatch.setattr(linking, "_MARGIN", margin)
        return replace(analysis).links

    return with_margin


def by_pair(links, values):
    return dict(zip(zip(links.later.tolist(), links.earlier.tolist(), strict=True), values, strict=True))


def margins(links):
    return by_pair(links, links.log_probabilities - links.new_log_probabilities[links.later])


def test_pruning_drops_many_pairs_and_little_probability(analysis, with_margin):
    kept, whole = margins(analysis.links), with_margin(np.inf)
    probabilities = by_pair(whole, np.exp(whole.log_probabilities))
    assert len(kept) < 0.8 * len(probabilities)
    assert sum(map(probabilities.get, kept)) > 0.9 * sum(probabilities.values())


def test_the_pairs_that_stay_keep_their_scores_and_features(analysis, with_margin):
    pruned, whole = analysis.links, with_margin(np.inf)
    assert margins(pruned) == pytest.approx(
        {pair: margin for pair, margin in margins(whole).items() if pair in margins(pruned)}, abs=1e-4
    )
    features = (by_pair(links, links.features.rows().tolist()).items() for links in (pruned, whole))
    assert next(features) <= next(features)
    assert np.diff(pruned.bounds).tolist() == np.bincount(pruned.later).tolist()


def test_near_and_like_mentions_and_names_stay_whatever_the_coarse_score(analysis, with_margin):
    fewest, whole, is_name = margins(with_margin(0)), with_margin(np.inf), analysis.mentions.is_name
    for spared in (
        whole.later - whole.earlier <= 2,
        whole.features.overlap != Overlap.NONE,
        whole.features.same_head == 1,
        is_name[whole.later] & is_name[whole.earlier],
    ):
        pairs = {pair for pair, stays in by_pair(whole, spared).items() if stays}
        assert pairs
        assert pairs <= fewest.keys()


def test_the_size_of_a_block_does_not_matter(analysis, monkeypatch):
    whole = margins(analysis.links)
    monkeypatch.setattr(linking, "_BLOCK", 5)
    assert margins(replace(analysis).links) == pytest.approx(whole, abs=1e-4)
