import json
import pickle

import pytest

import relatum
from relatum._analysis.speakers import NOBODY
from relatum._names.parsing import parse_name
from relatum._pipeline.naming import EntityName
from relatum._pipeline.streams.context import CONTEXT_WORDS
from relatum._pipeline.streams.memory import Memory
from relatum._text.words import Words
from tests.helpers import entity_at

FILLER = " ".join(f"Crate {number} held {number + 2} jars of honey." for number in range(CONTEXT_WORDS // 7))


def test_a_turn_is_resolved_from_the_turns_before(nlp):
    stream = nlp.stream()
    first = stream.feed("Nora Quist called this morning.", speaker="Ana")
    second = stream.feed("  She works at Baltic Steel.\n", speaker="Ben")
    assert second.resolved_text() == "  Nora Quist works at Baltic Steel.\n"
    nora, firm = entity_at(second, "She"), entity_at(second, "Baltic Steel")
    assert (nora.id, nora.name) == (entity_at(first, "Nora Quist").id, "Nora Quist")
    (relation,) = second.relations
    assert (relation.head, relation.type, relation.tail) == (nora.id, "ORG-AFF", firm.id)
    (evidence,) = relation.evidence
    assert [second.text[slice(*span)] for span in (evidence.head, evidence.sentence)] == [
        "She",
        second.text.strip(),
    ]
    assert {pickle.loads(pickle.dumps(second))} == {second}
    assert json.loads(json.dumps(second.to_dict()))["speaker"] == "Ben"


def test_names_speakers_and_relations_outlast_the_context(nlp):
    stream = nlp.stream()
    first = stream.feed("Nora Quist works at Baltic Steel. I like her.", speaker="Ana")
    stream.feed(FILLER, speaker="Ben")
    assert "Nora" not in stream._context.text
    assert len(Words.from_text(stream._context.text)) <= CONTEXT_WORDS
    last = stream.feed("Today Quist works at Baltic Steel. I told you that she does.", speaker="Ana")
    for earlier, later in (("Nora Quist", "Quist"), ("Baltic Steel", "Baltic Steel"), ("I", "I")):
        assert entity_at(last, later).id == entity_at(first, earlier).id
    assert (entity_at(last, "I").name, entity_at(last, "you").name) == ("Ana", "Ben")
    assert last.resolved_text().endswith("that Nora Quist does.")
    assert "ORG-AFF" in {each.type for each in first.relations} - {each.type for each in last.relations}


def test_whoever_answers_is_the_you_that_was_asked(nlp):
    stream = nlp.stream()
    asked = stream.feed("I am new here. Where do you work?", speaker="user")
    answered = stream.feed("I work in Oslo.", speaker="agent")
    assert entity_at(asked, "I").id != entity_at(asked, "you").id == entity_at(answered, "I").id
    assert entity_at(answered, "I").name == "agent"


def test_streams_are_independent_and_survive_bad_or_empty_turns(nlp):
    stream, other = nlp.stream(), nlp.stream()
    assert stream.feed("") == relatum.Turn(speaker=None, text="", entities=(), relations=(), _resolved="")
    assert stream.feed("Tomas Berg left.") == other.feed("Tomas Berg left.")
    with pytest.raises(relatum.InputError, match="surrogate at offset 0"):
        stream.feed("\ud83d")
    with pytest.raises(relatum.InputError, match="must be a name"):
        stream.feed("Hello.", speaker=3)
    with pytest.raises(TypeError, match="not list"):
        stream.feed(["Hello."])
    assert stream.feed(" \n").resolved_text() == " \n"
    assert stream.feed("He was tired.") == other.feed("He was tired.")


def name(text, person=True):
    return parse_name(text, personal=person)


@pytest.mark.parametrize(
    ("wanted", "entity"),
    [
        (name("Ana Ruiz"), 0),
        (name("Ana"), 0),
        (name("Ruiz"), 1),
        (name("Mrs. Ruiz"), 0),
        (name("Ana Lopez"), NOBODY),
        (name("Ruiz Metals", person=False), NOBODY),
        (name(""), NOBODY),
    ],
)
def test_a_name_recalls_the_latest_entity_that_it_fits(wanted, entity):
    memory = Memory()
    for index, known in enumerate([name("Ana Ruiz"), name("Mr. Pablo Ruiz")]):
        memory.update(index, EntityName("someone", "name"), [known])
    assert memory.recall(wanted) == entity


def test_offsets_slice_each_turn_whatever_came_before(nlp):
    stream = nlp.stream()
    texts = [
        "\u0301Zoe\u0308 met Tom\xad",
        "\0",
        'He said "you',
        "\r\nShe’s at Xyz Corp.",
        "I",
        "x" * 500,
        "It",
    ]
    for text, speaker in zip(texts, ["Zoë", "?", None, "Mr. Tom", "Mr. Tom", "Zoë", "b"], strict=True):
        turn = stream.feed(text, speaker=speaker)
        mentions = [mention for entity in turn.entities for mention in entity.mentions]
        assert all(
            mention.start >= 0 and text[mention.start : mention.end] == mention.text for mention in mentions
        )
        assert turn.resolved_text() == text or any(mention.form == "pronoun" for mention in mentions)


def test_a_group_has_members_from_earlier_turns(nlp):
    stream = nlp.stream()
    first = stream.feed("Ines Holt phoned Bram Rao in May.", speaker="Ana")
    second = stream.feed("They went fishing.", speaker="Ben")
    assert entity_at(second, "They").members == tuple(
        entity_at(first, name).id for name in ("Ines Holt", "Bram Rao")
    )
    assert second.resolved_text() == "Ines Holt and Bram Rao went fishing."


def test_a_turn_has_its_own_quotations(nlp):
    stream = nlp.stream()
    first = stream.feed('Nora Quist said, "It is late."', speaker="Ana")
    second = stream.feed('Then she said, "I quit."', speaker="Ana")
    (quote,) = second.quotes
    assert second.text[quote.start : quote.end] == '"I quit."'
    assert quote.speaker == entity_at(second, "I").id == entity_at(first, "Nora Quist").id
