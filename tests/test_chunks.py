import json
import re
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from relatum import InputError, OptionError, Quote, Replacement, Span, TextBlock
from relatum._io.results.jsonl import parse_record
from relatum._pipeline.rewrite import bracketed
from relatum._text.agreement import PRONOUNS
from tests.conftest import ROOT
from tests.documents import marked

CAST = {
    0: ("Tom Bell", "person"),
    1: ("Norvik Group", "organization"),
    2: ("Ana Ruiz", "person"),
    3: ("Coron Island", "place"),
    4: ("United Kingdom", "place"),
    5: ("Mrs. Dallow", "person"),
    6: ("Bell Foundation", "organization"),
    7: ("New York City", "place"),
    8: ("John James Conyers Jr.", "person"),
}
ARTICLE = """# Norvik buys Talmer

Norvik Group said that it had bought **Talmer Ltd**.[1] Its chief, Maria Lopez, praised Tom Bell. 🚢

"We are glad to have him," Lopez said. "He's a fine engineer."

## Reaction

- Unions criticised the company.
- Mr. Bell's staff were not told.

| Name | Employer |
|---|---|
| Ana Ruiz | Orbell |
"""


def spans(pattern, text, start=0, end=None):
    return tuple(Span(*each.span()) for each in re.compile(pattern).finditer(text, start, end or len(text)))


def story(source, speakers=()):
    """`marked`, with the names of CAST, a block for each line, and `speakers` for the quotations."""
    document = marked(source)
    text, quoted = document.text, spans('"[^"]*"', document.text)
    entities, replacements = [], []
    for entity in document.entities:
        name, kind = CAST[entity.id]
        mentions = []
        for mention in entity.mentions:
            last = spans(r"\w+(?=('s)?$)", text, mention.start, mention.end)[0]
            proper = spans(r"(?!The |Mrs?\. |Dr\. )\b[A-Z][\w ]*", text, mention.start, last.end)
            form = "pronoun" if mention.text.lower() in PRONOUNS else "name" if proper else "nominal"
            mentions.append(
                replace(mention, form=form, head=last, name=proper[0] if form == "name" else None)
            )
            if mention.text.lower() in ("he", "him", "his", "she", "it"):
                meant = name + "'s" * (mention.text.lower() == "his")
                is_quoted = any(start < mention.start < end for start, end in quoted)
                meant = bracketed(mention.text, meant) if is_quoted else meant
                replacements.append(Replacement(**last._asdict(), text=meant, confidence=0.9, applied=True))
        mentions = tuple(replace(each, confidence=0.9) for each in mentions)
        entities.append(replace(entity, name=name, type=kind, aliases=(name,), mentions=mentions))
    blocks = tuple(
        TextBlock(
            kind="heading" if text[start] == "#" else "paragraph",
            speaker=None,
            sentences=spans(r'\S.*?((?<!Mr)(?<!Dr)\."?(?= )|$)', text, start, end),
            quoted=tuple(each for each in quoted if start <= each.start < end),
        )
        for start, end in spans(".+", text)
    )
    quotes = tuple(
        Quote(**span._asdict(), speaker=speaker, addressee=None, confidence=0.9)
        for span, speaker in zip(quoted, speakers, strict=False)
    )
    return replace(
        document, entities=tuple(entities), blocks=blocks, quotes=quotes, replacements=tuple(replacements)
    )


def texts(document, *arguments, **options):
    return [chunk.text for chunk in document.chunks(*arguments, **options)]


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("{0:He} lost {0:his} keys. {0:He} wept.", "Tom Bell lost his keys. He wept."),
        ("{0:His} keys were lost.", "Tom Bell's keys were lost."),
        ("{0:Bell} left. {0:Bell} wept.", "Tom Bell left. Bell wept."),
        ("{0:Mr. Bell's} staff left.", "Mr. Tom Bell's staff left."),
        ("After {0:he} left, {0:Bell} wept.", "After he left, Tom Bell wept."),
        ("After {0:he} left, {0:Tom Bell} wept.", "After he left, Tom Bell wept."),
        ("{1:The company} grew. {1:It} hired.", "The company [Norvik Group] grew. It hired."),
        ("{1:The company's} sales grew.", "The company's [Norvik Group's] sales grew."),
        ("{1:We}'re growing.", "We're [Norvik Group] growing."),
        ("{1:Our} sales grew.", "Our [Norvik Group's] sales grew."),
        ("{0:I} left.", "I left."),
        ('"{0:You} never know."', '"You never know."'),
        ('"Ask {1:this firm}."', '"Ask this firm."'),
        ("They met at {6:school}.", "They met at school."),
        ("They met {7:NYC} Transit.", "They met NYC Transit."),
        ("They hired {0:an engineer}.", "They hired an engineer."),
        ("{5:Dr. Dallow} left.", "Dr. Dallow [Mrs. Dallow] left."),
        ("{8:John Conyers} left.", "John Conyers left."),
        ("They met {0:developer} Ana Ruiz.", "They met developer Ana Ruiz."),
        ("{3:Coron} is small.", "Coron is small."),
        ("{7:NYC} grew.", "NYC [New York City] grew."),
        ("{4:The states} agreed.", "The states agreed."),
        ("{4:British} sales grew.", "British sales grew."),
        ("They met {6:the {0:Bell} Foundation}.", "They met the Bell Foundation."),
    ],
)
def test_an_entity_is_named_once(source, expected):
    assert texts(story(source)) == [expected]


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ('"{0:He} lied," {2:she} said.', '"He [Tom Bell] lied," Ana Ruiz said.'),
        ('"{0:Bell} lied to {2:me}," {2:Ana Ruiz} said.', '"Bell [Tom Bell] lied to me," Ana Ruiz said.'),
        ('"{2:I} am glad."', '[Ana Ruiz:] "I am glad."'),
        ('{2:Ruiz} smiled. "Good."', 'Ana Ruiz smiled. "Good."'),
        ('{2:Ruiz} smiled.\n"Good."', 'Ana Ruiz smiled.\n[Ana Ruiz:] "Good."'),
    ],
)
def test_a_quotation_keeps_its_words_and_gets_its_speaker(source, expected):
    assert texts(story(source, speakers=[2])) == [expected]


def changed(document, confidence=0.9, **fields):
    """With other fields for its only entity."""
    (entity,) = document.entities
    mentions = tuple(replace(each, confidence=confidence) for each in entity.mentions)
    return replace(document, entities=(replace(entity, mentions=mentions, **fields),))


def test_a_name_that_is_a_bare_noun_is_not_added():
    document = changed(story("{1:The nation} mourned."), name="Republic", aliases=("Republic",))
    assert texts(document) == ["The nation mourned."]


def test_only_a_sure_narrator_is_named():
    assert texts(changed(story("{0:My} aunt left."), 0.99)) == ["My [Tom Bell's] aunt left."]
    assert texts(changed(story('"{0:My} aunt left."'), 0.99)) == ['"My aunt left."']


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("the Wick dockers' union", "The union [Wick dockers' union] met."),
        ("A new union", "The union met."),
        ("A Wick union", "The union [Wick union] met."),
        ("the branch in Wick", "The union met."),
    ],
)
def test_a_description_gets_the_name_that_tells_it_from_others(name, expected):
    assert texts(changed(story("{1:The union} met."), name=name, aliases=())) == [expected]


def test_a_quotation_that_is_cut_has_its_speaker_in_each_chunk():
    document = story('{2:Ana Ruiz} said: "It is late. The road is long."', speakers=[2])
    assert texts(document, 6) == ['Ana Ruiz said: "It is late.', '[Ana Ruiz:] The road is long."']


def test_each_chunk_names_its_entities_anew_and_lists_them():
    document = story("{0:Tom Bell} left. {0:He} joined {1:Norvik Group}. {0:He} liked {1:it}.")
    chunks = document.chunks(5)
    assert [chunk.text for chunk in chunks] == [
        "Tom Bell left.",
        "Tom Bell joined Norvik Group.",
        "Tom Bell liked Norvik Group.",
    ]
    assert chunks[2].to_dict() == {
        "id": "story",
        "chunk": 2,
        "start": 39,
        "end": 51,
        "text": "Tom Bell liked Norvik Group.",
        "entities": [
            {"id": 0, "name": "Tom Bell", "type": "person", "key": None},
            {"id": 1, "name": "Norvik Group", "type": "organization", "key": None},
        ],
    }


def test_a_doubtful_name_is_neither_added_nor_listed():
    (chunk,) = story('{0:He} left {1:the firm}.\n"Good."', speakers=[0]).chunks(min_confidence=0.95)
    assert (chunk.text, chunk.entities) == ('He left the firm.\n"Good."', ())


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("A b.\nC d.\nE f. G h.", ["A b.\nC d.", "E f. G h."]),
        ("A b.\nC d. E f. G h. I j.", ["A b.\nC d. E f.", "G h. I j."]),
        ("A b.\n# C\nD e.", ["A b.", "# C\nD e."]),
        ("# A\nB c. D e. F g.", ["# A\nB c. D e.", "F g."]),
        ("A b c d e f g h. I j.", ["A b c d e f g h.", "I j."]),
        ("A b c.\nPlain title\nD e f.", ["A b c.", "Plain title\nD e f."]),
        ("A b c.\nThey are:\nD e. F g. H i. J k.", ["A b c.", "They are:\nD e. F g.", "H i. J k."]),
        ("", []),
    ],
)
def test_chunks_end_at_blocks_where_they_can_and_else_at_sentences(text, expected):
    assert texts(story(text), 6) == expected


def test_an_endless_sentence_is_cut():
    assert [len(text.split()) for text in texts(story("word " * 130), 40)] == [40, 40, 40, 10]


def test_markup_between_sentences_is_not_cut(nlp):
    text = "The pump failed.[1] **The valve** held.<br />The tank burst.\n\n- The pipe froze."
    expected = ["The pump failed.[1]", "**The valve** held.<br />", "The tank burst.", "- The pipe froze."]
    assert texts(nlp(text), 1, min_confidence=1) == expected


@pytest.mark.parametrize(
    "parts", [["<p>The pump failed.</p>", "<p>The valve held.</p>"], ["```\nx = 1\n```"]]
)
def test_markup_stays_with_its_text_or_alone(nlp, parts):
    assert texts(nlp("".join(parts)), 3, min_confidence=1) == parts


def test_a_table_that_is_cut_repeats_its_header(nlp):
    rows = "".join(f"\n{year}\tup\tdown" for year in range(2001, 2006))
    assert texts(nlp(f"The figures are not good.\n\nYear\tSales\tCosts{rows}"), 11) == [
        "The figures are not good.\n\nYear\tSales\tCosts\n2001\tup\tdown",
        "[Year | Sales | Costs]\n2002\tup\tdown\n2003\tup\tdown",
        "[Year | Sales | Costs]\n2004\tup\tdown\n2005\tup\tdown",
    ]


def test_a_turn_that_is_cut_keeps_its_speaker(nlp):
    labelled = nlp("Ana Ruiz: The pump failed. The valve held.\nTom Bell: I see.\nAna Ruiz: Do you?")
    assert texts(labelled, 5)[:2] == ["Ana Ruiz: The pump failed.", "[Ana Ruiz:] The valve held."]
    letter = nlp("Hi Tom,\n\nThe pump failed.\n\nI mended it.\n\nRegards,\nAna Ruiz")
    assert texts(letter, 5, min_confidence=1)[-2] == "[Ana Ruiz:] I mended it."
    given = nlp("The pump failed.\nThe valve held.\nGood.", speakers=["Ana", "Ana", "Tom"])
    assert texts(given) == ["[Ana:] The pump failed.\nThe valve held.\n[Tom:] Good."]


@pytest.fixture(scope="module")
def documents(nlp):
    return [nlp(ARTICLE), nlp((ROOT / "examples/novel.txt").read_text(encoding="utf-8")), nlp([["It", "is"]])]


@given(max_words=st.integers(1, 80), least=st.sampled_from([0, 0.8]))
def test_nothing_is_lost_and_only_one_sentence_can_be_too_long(documents, max_words, least):
    for document in documents:
        chunks = document.chunks(max_words, min_confidence=least)
        assert [word for each in chunks for word in document.text[each.start : each.end].split()] == (
            document.text.split()
        )
        for chunk in chunks:
            starts = (start for block in document.blocks for start, _ in block.sentences)
            sentences = sum(chunk.start <= start < chunk.end for start in starts)
            assert len(chunk.text.split()) <= max_words or sentences == 1
            plain = re.sub(r"\[[^]]*:\] | \[[^]]*\]", "", chunk.text)
            for quote in document.quotes:
                assert document.text[max(quote.start, chunk.start) : min(quote.end, chunk.end)] in plain


def test_a_saved_record_gives_the_same_chunks(documents):
    for document in documents:
        assert parse_record(json.loads(json.dumps(document.to_dict()))).chunks(20) == document.chunks(20)
    with pytest.raises(InputError, match="without its sentences"):
        replace(documents[0], blocks=None).chunks()


@pytest.mark.parametrize("options", [{"max_words": 0}, {"max_words": "9"}, {"min_confidence": 2}])
def test_bad_options_are_refused(options):
    with pytest.raises(OptionError):
        story("A b.").chunks(**options)


def test_the_command_takes_texts_and_saved_results_of_any_age(run, nlp, tmp_path):
    document, output = nlp(ARTICLE, id="a"), tmp_path / "chunks.jsonl"
    records = {"id": "a", "text": ARTICLE}, document.to_dict(), replace(document, blocks=None).to_dict()
    (source := tmp_path / "in.jsonl").write_text("\n".join(map(json.dumps, records)))
    expected = [chunk.to_dict() for chunk in document.chunks(20)] * 3
    for _ in range(2):  # its own output is replaced without --force
        assert run("chunk", source, "--max-words", 20, "-o", output) == (0, "", "")
        assert list(map(json.loads, output.read_text(encoding="utf-8").splitlines())) == expected
    assert run("chunk", source, "-o", tmp_path / "chunks.csv")[0] == 2


def test_shards_are_not_resumed_with_another_size(run, tmp_path):
    (source := tmp_path / "a.txt").write_text("Liz is here.")
    assert run("chunk", source, "-o", f"{tmp_path}/out/")[0] == 0
    status, _, errors = run("chunk", source, "-o", f"{tmp_path}/out/", "--max-words", 9)
    assert (status, "other settings" in errors) == (2, True)
