"""Floors under the dev scores of docs/results.md, with room for other processors."""

import json

import pytest

from recipes.coreference_corpora import dev_sets


@pytest.mark.parametrize(("name", "floor"), [("GUM", 0.73), ("OntoGUM", 0.64), ("LitBank", 0.705)])
def test_conll_f1(run, data, name, floor):
    _, paths, scheme, singletons = next(dev_set for dev_set in dev_sets(data) if dev_set.name == name)
    counting = "--singletons" if singletons else "--no-singletons"
    _, output, _ = run("evaluate", *paths, "--scheme", scheme, counting, "--relations", "none", "--json")
    assert json.loads(output)["coreference"]["conll"]["f1"] >= floor
