"""Split words, speakers, given mentions and typography."""

import re
import textwrap
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from relatum import InputError, Span
from relatum._analysis.speakers import NOBODY
from relatum._text.input import locate_mentions, read_words
from tests.helpers import assert_well_formed, entity_at, named_relations

SENTENCES = [["Nora", "Quist", "works", "at", "Baltic", "Steel", "."], [], ["She", "likes", "it", "."]]


def spans_of(document):
    return sorted((mention.start, mention.end) for entity in document.entities for mention in entity.mentions)


def test_split_text_is_joined_by_spaces_and_newlines(nlp):
    document = nlp(SENTENCES)
    assert_well_formed(document, "Nora Quist works at Baltic Steel .\n\nShe likes it .")
    assert entity_at(document, "She").name == "Nora Quist"
    assert ("Nora Quist", "ORG-AFF", "Baltic Steel") in named_relations(document)
    assert nlp([]).entities == nlp([[]], speakers=["Ana"], mentions=[]).entities == ()


def test_two_speakers_keep_their_own_i_and_you(nlp):
    lines = ["I lost my keys.", "I saw you drop them.", "Thank you, Ben. I owe you a coffee."]
    document = nlp("\n".join(lines) + "\n", speakers=["Ana", "Ben", "Ana"])
    ana, ben = entity_at(document, "I", 0), entity_at(document, "I", 1)
    assert (ana.name, ben.name) == ("Ana", "Ben")
    assert [mention.text for mention in ana.mentions] == ["I", "my", "you", "I"]
    assert [mention.text for mention in ben.mentions] == ["I", "you", "Ben", "you"]


def test_among_three_you_is_whoever_is_answered_and_never_the_speaker(nlp):
    sentences = [line.split() for line in ("I cook .", "I wash .", "I thank you .", "I dry . You rest .")]
    document = nlp(sentences, speakers=["a", "b", "c", "b"])
    assert [entity_at(document, "I", turn).name for turn in range(4)] == ["a", "b", "c", "b"]
    assert entity_at(document, "you").name == "b" != entity_at(document, "You").name


def test_a_quoted_i_is_not_the_speaker(nlp):
    words = read_words('I met Tom. He said, "I am tired." I cut a 3" nail and I left.', ["Ana"], 100)
    spans = [Span(word, word + 1) for word, form in enumerate(words.forms) if form == "I"]
    assert nlp._engine.analyse(words, spans).speakers.known.tolist() == [0, NOBODY, 0, 0]


def test_given_mentions_are_all_returned_and_no_others(nlp):
    text = "The pro-Okafor camp met Ada Okafor at Xyz Corp. She thanked them."
    spans = [match.span() for match in re.finditer(r"Ada Okafor|Oka(?=for camp)|Xyz Corp\.|She", text)]
    document = nlp(text, mentions=[*reversed(spans), list(spans[0])])
    assert_well_formed(document, text)
    assert spans_of(document) == spans
    assert entity_at(document, "She").name == "Ada Okafor"


@given(st.lists(st.lists(st.sampled_from(["Ana", "New York", "I", "’s"]), max_size=3), max_size=3), st.data())
def test_words_are_split_to_fit_any_mention(sentences, data):
    sentences = [["Well"], *sentences]
    words = read_words(sentences, [str(len(sentence)) for sentence in sentences], 1000)
    start = data.draw(st.sampled_from([i for i, letter in enumerate(words.text) if letter.strip()]))
    end = data.draw(st.integers(start + 1, len(words.text)))
    split, (span,) = locate_mentions(words, [(start, end)])
    assert split.text[slice(*split.characters(span))] == words.text[start:end].strip()
    assert split.starts[split.breaks].tolist() == words.starts[words.breaks].tolist()
    assert [split.characters(turn.words) for turn in split.turns] == [
        words.characters(turn.words) for turn in words.turns
    ]


@pytest.mark.parametrize(
    ("text", "arguments", "message"),
    [
        (["Ana", "left"], {}, "sentence 1 must be a list of words"),
        ([["Ana"], ["left", ""]], {}, "sentence 2: a word must be"),
        ([["Ana", 3]], {}, "not 3"),
        ([["\ud83d"]], {}, "surrogate"),
        ("Hi.\nHello.", {"speakers": ["Ana"]}, "for each line: 2, not 1"),
        ([["Hi"]], {"speakers": ["Ana", "Ben"]}, "for each sentence: 1, not 2"),
        ("Hi.", {"speakers": "A"}, "must be a list"),
        ("Hi.", {"speakers": [" "]}, "must be a name"),
        ("Ana left", {"mentions": (0, 3)}, "pair of offsets, not 0"),
        ("Ana left", {"mentions": 3}, "must be a list"),
        ("Ana left", {"mentions": [(0, 1.5)]}, "pair of offsets"),
        ("Ana left", {"mentions": [(4, 9)]}, "not a span"),
        ("Ana left", {"mentions": [(3, 4)]}, "only white space"),
    ],
)
def test_bad_values_are_named(nlp, text, arguments, message):
    with pytest.raises(InputError, match=message):
        nlp(text, **arguments)


CLEAN = "Zoë Müller joined the Montréal Observatory. \"I'm glad,\" she said. Müller's brother René is proud."


@pytest.mark.parametrize(
    "text",
    [
        unicodedata.normalize("NFD", CLEAN),
        CLEAN.replace(" ", "\xa0"),
        CLEAN.replace("ll", "l\xadl").replace("serv", "\xad\nserv"),
        CLEAN.replace('"', "“", 1).replace('"', "”").replace("'", "’"),
        textwrap.fill(CLEAN, 20).replace("\n", "\r\n"),
    ],
    ids=["decomposed", "non-breaking", "soft hyphens", "curly", "wrapped"],
)
def test_typography_does_not_change_the_result(nlp, text):
    def decisions(document):
        entities = [
            (
                unicodedata.normalize("NFC", entity.name).replace("’", "'"),
                [m.confidence for m in entity.mentions],
            )
            for entity in document.entities
        ]
        return entities, [(r.head, r.type, r.tail, r.confidence) for r in document.relations]

    document = nlp(text)
    assert_well_formed(document, text)
    assert decisions(document) == decisions(nlp(CLEAN))
