"""The scripts in examples/, run as their docstrings say."""

import re
import runpy
import shutil
import sys
from pathlib import Path

import networkx as nx
import pytest

from tests.conftest import ROOT


@pytest.fixture
def example(tmp_path, monkeypatch, capsys):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)

    def example(name):
        usage = re.search("Usage: python (.*)", Path("examples", name).read_text(encoding="utf-8"))
        monkeypatch.setattr(sys, "argv", usage[1].split())
        runpy.run_path(sys.argv[0], run_name="__main__")
        return capsys.readouterr().out

    return example


def test_a_search_by_name_finds_every_chunk(example):
    output = example("chunk_for_retrieval.py")
    assert "As written: 1 of 3 chunks" in output
    assert "With names: 3 of 3 chunks" in output


def test_the_graph_answers_from_two_articles(example):
    assert "Marta Okonedo is with Halden Tidal, part of Corvane Energy" in example("query_graph.py")


def test_the_heroine_is_at_the_centre_of_the_character_network(example):
    assert "Edith Marlowe and Jonas Marlowe" in example("character_network.py")
    network = nx.read_graphml("characters.graphml")
    centre, _ = max(network.degree(weight="weight"), key=lambda pair: pair[1])
    assert network.nodes[centre]["label"] == "Edith Marlowe"
