"""Names over a whole book."""

import sys
import tempfile
from dataclasses import replace

import numpy as np
import pytest

from relatum import InputError, Span
from relatum._analysis.antecedents import HORIZON
from relatum._coref.hybrid import HybridModel
from relatum._network import spilling
from tests.helpers import entity_at

BY_LINKS = HybridModel({"bias": -1.0, "link margin": 5.0}, {}, {})


def test_a_character_is_known_by_her_surname_chapters_later(nlp):
    filler = " ".join(f"Crate {number} held {number + 2} jars of honey." for number in range(HORIZON // 7))
    opening, close = "Ingrid Halvorsen opened the store. Ingrid was early.", "Halvorsen took her coat."
    document = nlp("\n\n".join([opening, filler, close]))
    assert entity_at(document, "Halvorsen", 1) is entity_at(document, "Ingrid Halvorsen")


def clusters(nlp, names, margin):
    """The names that come together when `margin(later, earlier)` is the encoder's verdict on each link."""
    text = " ".join(f"{name} smiled." for name in names)
    starts = np.cumsum([0, *(len(name) + len(" smiled. ") for name in names)]).tolist()
    words = nlp._engine.split(text)
    spans = [
        words.covering(Span(start, start + len(name))) for start, name in zip(starts, names, strict=False)
    ]
    analysis = nlp._engine.analyse(words, spans)
    links = analysis.links
    margins = np.array([margin(*pair) for pair in zip(links.later, links.earlier, strict=True)], dtype=float)
    forged = replace(analysis)
    vars(forged)["links"] = links._replace(
        log_probabilities=margins - 9, new_log_probabilities=np.full(len(names), -9.0)
    )
    firsts = BY_LINKS.first_names(forged)
    return {frozenset(np.array(names)[firsts == first].tolist()) for first in firsts}


@pytest.mark.parametrize(("mistakes", "entities"), [({11}, 2), (set(range(12)), 1)])
def test_one_bad_link_does_not_merge_two_people(nlp, mistakes, entities):
    assert (
        len(clusters(nlp, ["Betsy", "Elizabeth"] * 6, lambda later, _: 8 if later in mistakes else -4))
        == entities
    )


def test_a_shared_surname_does_not_merge_two_people(nlp):
    found = clusters(nlp, ["Maria Berg", "Hannah Berg", "Berg"], lambda later, _: 8 if later == 2 else -1)
    assert not any({"Maria Berg", "Hannah Berg"} <= cluster for cluster in found)


def test_the_two_halves_of_a_name_do_not_repel(nlp):
    assert len(clusters(nlp, ["Maria Berg", "Maria", "Berg"], lambda _, earlier: -8 if earlier else 5)) == 1


STORY = "Ingrid Halvorsen runs Norvik. She lives in Bergen with her brother, a Danish pilot. " * 70


def test_vectors_in_a_file_give_the_same_result(nlp, monkeypatch):
    in_memory = nlp(STORY)
    monkeypatch.setattr(spilling, "_MOST_IN_MEMORY", 0)
    assert isinstance(spilling.half_rows(1, 1), spilling.SpilledRows)
    assert nlp(STORY) == in_memory


def test_a_book_without_room_for_its_vectors_gets_a_clear_error(nlp, monkeypatch, tmp_path):
    monkeypatch.setattr(spilling, "_MOST_IN_MEMORY", 0)
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "missing"))
    with pytest.raises(InputError, match="set TMPDIR"):
        nlp(STORY)


def listed_values(nlp, text):
    """How many values are copied from arrays into lists. Unlike time, that is the same on every run."""
    sizes = []

    def note(_frame, event, function):
        if event == "c_call" and function.__name__ == "tolist":
            sizes.append(function.__self__.size)

    sys.setprofile(note)
    try:
        nlp(text)
    finally:
        sys.setprofile(None)
    return sum(sizes)


def test_no_sentence_lists_the_arrays_of_the_whole_text(nlp):
    paragraph = 'Ingrid Halvorsen runs Norvik. "I bought Talmer in May," she told her brother.\n\n'
    assert listed_values(nlp, 120 * paragraph) < 3.6 * listed_values(nlp, 40 * paragraph)
