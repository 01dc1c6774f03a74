import numpy as np
import pytest

from relatum._analysis.syntax import Parse
from relatum._analysis.wording import WordingReader
from relatum._core.corpus import ROOT
from relatum._core.document import Span
from relatum._network.labels import NameTag

TAGS = {"O": NameTag.OUTSIDE, "B": NameTag.BEGINS, "I": NameTag.CONTINUES}


@pytest.mark.parametrize(
    ("noun", "name_tags"), [("University", "OBIII"), ("University", "OBOBI"), ("Friends", "OBIBI")]
)
def test_a_name_goes_on_after_its_preposition_wherever_the_tagger_stops(noun, name_tags):
    parse = Parse(
        np.arange(5) == 0,
        np.array(["DT", "NNP", "IN", "NNP", "NNP"]),
        np.array([1, ROOT, 4, 4, 1]),
        np.array(["det", "root", "case", "compound", "nmod"]),
    )
    forms, tags = ("the", noun, "of", "Port", "Wick"), np.array([TAGS[each] for each in name_tags])
    reader = WordingReader(forms, parse, tags, np.zeros(5, dtype=int))
    assert reader.wording(Span(0, 5), 1, person=False).core == Span(1, 5)
