"""Floors under the shipped model's dev scores. docs/results.md has the scores themselves."""

import json

import pytest

from recipes.coreference_corpora import dev_sets


@pytest.mark.parametrize(("name", "floor"), [("GUM", 0.735), ("OntoGUM", 0.65), ("LitBank", 0.715)])
def test_conll_f1(run, data, name, floor):
    _, paths, scheme, singletons = next(dev_set for dev_set in dev_sets(data) if dev_set.name == name)
    counting = "--singletons" if singletons else "--no-singletons"
    _, output, _ = run("evaluate", *paths, "--scheme", scheme, counting, "--relations", "none", "--json")
    assert json.loads(output)["coreference"]["conll"]["f1"] >= floor
