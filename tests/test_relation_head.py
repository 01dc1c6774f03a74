import numpy as np
import pytest

pytest.importorskip("torch", reason="needs the train extra")

from relatum._core.document import Span
from relatum._model.folder import read_model
from relatum._network.heads import Heads
from relatum._network.labels import Directed
from relatum._training.examples import Example, LabelledPair
from relatum._training.relation_head import encoded_sentences, train_relation_head


def test_the_head_learns_a_pair_and_no_other_head_changes():
    analyser, label = read_model("en").encoder.analyser(threads=1), Directed("ART.owner", reversed=False)
    pair = LabelledPair(Span(5, 6), Span(3, 4), frozenset([label]))
    words = ("It", "rained", ".", "Ana", "saw", "Bo", ".")
    (sentence,) = encoded_sentences(
        analyser, [Example(words=words, sentences=(Span(0, 3), Span(3, 7)), pairs=(pair,))]
    )
    before = analyser.reader.heads.weights
    heads = Heads(train_relation_head(before, [sentence], steps=40))
    vectors = heads.relation_vectors(
        sentence.vectors.astype(np.float32), *sentence.heads.T, np.arange(4) == 0
    )
    chosen = analyser.reader.labels.relation_classes[heads.relation_scores(vectors).argmax()]
    assert chosen == label._replace(reversed=True)
    assert all(
        (heads.weights[name] == before[name]).all() for name in before if not name.startswith("relation")
    )
