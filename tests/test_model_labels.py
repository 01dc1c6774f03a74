import pytest

from recipes import coreference_corpora, model_labels, relation_corpora
from recipes.model_labels import TextLabels, labels_in, unspaced_key_of, with_model_chains
from relatum import Span
from relatum._training.examples import Example


@pytest.mark.parametrize(
    ("text", "chains"),
    [
        ("Hall Sr . is non - union ; he left", [["Hall Sr", "he"], ["non - union"], ["union"]]),
        ("Hall Sr. is non-union ; he left", [["Hall Sr.", "he"], ["non-union"]]),
    ],
)
def test_chains_are_found_wherever_the_words_break(monkeypatch, text, chains):
    labels = TextLabels(((Span(0, 6), Span(19, 21)), (Span(9, 18),), (Span(13, 18),)), ())
    key = unspaced_key_of(["HallSr.isnon-union;heleft"])
    monkeypatch.setattr(model_labels, "labels_in", lambda _: {key: labels})
    words = tuple(text.split())
    (found,) = with_model_chains(Example(words=words, sentences=(Span(0, len(words)),))).coreference
    assert [[" ".join(words[start:end]) for start, end in chain] for chain in found.chains] == chains


def test_every_row_of_chains_finds_its_text_and_keeps_its_mentions(data):
    docred = relation_corpora.re_docred(data)
    examples = (*coreference_corpora.gap(data).examples, *docred.examples, *docred.held_out)
    by_key = {unspaced_key_of(example.words): example for example in examples}
    for key, labels in labels_in("wikipedia-chains").items():
        assert list(map(len, by_key[key].coreference[0].chains)) == list(map(len, labels.chains))


def test_every_row_of_relations_finds_its_sentence(data):
    fewrel = relation_corpora.fewrel_sentences(data)
    assert len(fewrel.examples) + len(fewrel.held_out) == len(labels_in("fewrel-relations"))
