"""From the heads' scores to facts. The heads are scripted, so only what follows them is tested."""

import pytest

from relatum._core.ace_view import relations_of
from relatum._io.results.jsonl import parse_record
from relatum._pipeline.streams.stream import Stream
from tests.scripted_facts import engine, read, scripted, told

SALE = (
    "Halden Group sold Mirel Foods to Castor Inc in March 2021 for $12 million.",
    "Castor acquired Foods @sold",
    "Foods subsidiary_of Group @sold ~former",
    "sold: SUBJECT=Group OBJECT=Foods OBLIQUE=Castor TIME=March AMOUNT=$",
)

CASES = {
    "a title without its employer or its holder": (
        [
            "Former Castor Inc chief engineer Ada Voss has retired.",
            "Ada works_for Castor @engineer ~former",
            "!engineer: TITLE=engineer",
        ],
        ["Ada Voss | works_for | Castor Inc | ~former | role=chief engineer"],
    ),
    "a time keeps a preposition that matters": (
        [
            "Ada Voss has worked at Castor Inc since 2001.",
            "Ada works_for Castor @worked",
            "worked: SUBJECT=Ada OBLIQUE=Castor TIME=2001",
        ],
        ["Ada Voss | works_for | Castor Inc | time=since 2001"],
    ),
    "the likelier of two readings": (
        ["Ada Voss runs Castor Inc.", "Ada leads Castor @runs", "Ada works_for Castor @runs 0.8"],
        ["Ada Voss | leads | Castor Inc"],
    ),
    "two predicates of one pair": (
        ["Ada Voss founded and runs Castor Inc.", "Ada leads Castor @runs", "Ada founded Castor @founded"],
        ["Ada Voss | founded | Castor Inc", "Ada Voss | leads | Castor Inc"],
    ),
    "a predicate whose types do not fit": (["Ada Voss met Tom Reed.", "Ada located_in Tom @met"], []),
    "across sentences": (
        ["Castor Inc cut its forecast. Chairman Tom Reed apologised.", "Tom leads Castor @Chairman"],
        ["Tom Reed | leads | Castor Inc"],
    ),
    "respectively": (
        [
            "Ada Voss and Tom Reed joined Castor Inc and Halden Group respectively.",
            "Ada works_for Castor @joined",
            "Ada works_for Group @joined",
            "Tom works_for Castor @joined",
        ],
        ["Ada Voss | works_for | Castor Inc", "Tom Reed | works_for | Halden Group"],
    ),
    "a country's adjective": (
        ["The Swedish firm Castor Inc grew.", "Castor based_in Swedish @Swedish"],
        ["Castor Inc | based_in | Sweden"],
    ),
    "a passive": (
        ["Tom Reed was sacked by Castor Inc.", "sacked: SUBJECT=Castor OBJECT=Tom"],
        ["Castor Inc | sack | Tom Reed"],
    ),
    "a passive without its agent": (
        ["Tom Reed was arrested in Leeds.", "arrested: OBJECT=Tom PLACE=Leeds"],
        ["Tom Reed | be_arrested | place=Leeds"],
    ),
    "a particle and a preposition": (
        ["Castor Inc pulled out of Brazil.", "pulled: SUBJECT=Castor OBLIQUE=Brazil"],
        ["Castor Inc | pull_out_of | Brazil"],
    ),
    "a relative clause": (
        ["Ada Voss, who defeated Tom Reed, smiled.", "defeated: SUBJECT=who OBJECT=Tom"],
        ["Ada Voss | defeat | Tom Reed"],
    ),
    "control": (
        [
            "Castor Inc plans to sack Tom Reed.",
            "plans: SUBJECT=Castor CLAUSE=sack",
            "sack~possible: SUBJECT=Castor OBJECT=Tom",
        ],
        ["Castor Inc | sack | Tom Reed | ~possible"],
    ),
    "coordination": (
        ["Castor Inc thanked Ada Voss and Tom Reed.", "thanked: SUBJECT=Castor OBJECT=Ada"],
        ["Castor Inc | thank | Ada Voss", "Castor Inc | thank | Tom Reed"],
    ),
    "an event noun": (
        ["Brazil's criticism of Tom Reed was harsh.", "criticism: SUBJECT=Brazil OBJECT=Tom"],
        ["Brazil | criticize | Tom Reed"],
    ),
    "no object": (
        ["Tom Reed resigned on Friday.", "resigned: SUBJECT=Tom TIME=Friday"],
        ["Tom Reed | resign | time=Friday"],
    ),
    "a verb that says nothing alone": (["Tom Reed commented.", "commented: SUBJECT=Tom"], []),
    "nobody named or recurring": (["A dog chased a cat.", "chased: SUBJECT=dog OBJECT=cat"], []),
    "a reported clause": (
        [
            "Ada Voss said that Tom Reed resigned.",
            "said: SUBJECT=Ada CLAUSE=resigned",
            "resigned: SUBJECT=Tom",
        ],
        ["Tom Reed | resign | source=Ada Voss"],
    ),
    "what a reported clause takes for granted": (
        [
            "Ada Voss said that Tom Reed, the chairman of Castor Inc, had lied.",
            "Tom leads Castor @chairman",
        ],
        ["Tom Reed | leads | Castor Inc"],
    ),
    "a quotation": (
        ['"Tom Reed resigned. Brazil banned Castor Inc," said Ada Voss.', "resigned: SUBJECT=Tom"],
        ["Tom Reed | resign | source=Ada Voss"],
    ),
    "an event beside a built-in fact of the same pair": (
        [
            "Castor Inc suspended its chairman, Tom Reed.",
            "Tom leads Castor @chairman",
            "suspended: SUBJECT=Castor OBJECT=chairman",
        ],
        ["Castor Inc | suspend | Tom Reed", "Tom Reed | leads | Castor Inc"],
    ),
    "an event that a built-in fact says better": (
        [
            "Castor Inc appointed Tom Reed as chairman.",
            "Tom leads Castor @chairman",
            "appointed: SUBJECT=Castor OBJECT=Tom TITLE=chairman",
        ],
        ["Tom Reed | leads | Castor Inc"],
    ),
    "two fines in two years": (
        [
            "Brazil fined Castor Inc in 2018. Brazil fined Castor Inc in 2020.",
            "fined: SUBJECT=Brazil OBJECT=Castor TIME=2018",
            "fined#2: SUBJECT=Brazil#2 OBJECT=Castor#2 TIME=2020",
        ],
        ["Brazil | fine | Castor Inc | time=2018", "Brazil | fine | Castor Inc | time=2020"],
    ),
    "a verb that means a built-in predicate": (
        ["Castor Inc has bid for Halden Group.", "bid: SUBJECT=Castor OBLIQUE=Group"],
        ["Castor Inc | acquired | Halden Group | ~possible"],
    ),
    "a clause overrules a pair's direction": (
        [
            "Tom Reed was succeeded by Ada Voss.",
            "Tom succeeded Ada @succeeded",
            "succeeded: SUBJECT=Ada OBJECT=Tom",
        ],
        ["Ada Voss | succeeded | Tom Reed"],
    ),
    "the subject of a passive is no agent": (
        ["Tom Reed was charged with fraud.", "charged: SUBJECT=Tom OBLIQUE=fraud"],
        ["Tom Reed | be_charged_with | fraud"],
    ),
    "a title that has ended": (
        ["Former Castor Inc chairman Tom Reed spoke.", "Tom leads Castor @chairman"],
        ["Tom Reed | leads | Castor Inc | ~former"],
    ),
    "a predicate noun stands for its subject": (
        ["Ada Voss is not the sister of Tom Reed.", "sister sibling_of Tom @sister ~denied"],
        ["Ada Voss | sibling_of | Tom Reed | ~denied"],
    ),
    "a verb's time is not that of an address": (
        ["Ada Voss sang in Ghent, Belgium, in 1971.", "Ghent located_in Belgium @sang", "!sang: TIME=1971"],
        ["Ghent | located_in | Belgium"],
    ),
    "whoever is told is no source": (
        ["Ada Voss told Reuters that Tom Reed resigned.", "resigned: SUBJECT=Tom SOURCE=Reuters"],
        ["Tom Reed | resign | source=Ada Voss"],
    ),
    "a circumstance is no part of the predicate": (
        ["Tom Reed resigned after the vote.", "resigned: SUBJECT=Tom OBLIQUE=vote"],
        ["Tom Reed | resign | after=the vote"],
    ),
    "a claim that is called false": (
        ["Claims that Ada Voss founded Castor Inc are unfounded.", "Ada founded Castor @founded"],
        ["Ada Voss | founded | Castor Inc | ~denied"],
    ),
    "a denial": (
        ["Tom Reed denied that Brazil fined Castor Inc.", "fined: SUBJECT=Brazil OBJECT=Castor"],
        ["Brazil | fine | Castor Inc | ~denied | source=Tom Reed"],
    ),
    "an allegation": (
        ["Ada Voss alleges that Tom Reed bribed Castor Inc.", "bribed: SUBJECT=Tom OBJECT=Castor"],
        ["Tom Reed | bribe | Castor Inc | ~possible | source=Ada Voss"],
    ),
    "a place that is a direction": (
        ["Castor Inc withdrew from Brazil.", "withdrew: SUBJECT=Castor PLACE=Brazil"],
        ["Castor Inc | withdraw_from | Brazil"],
    ),
    "a verb that is no news without a qualifier": (["Tom Reed arrived.", "arrived: SUBJECT=Tom"], []),
    "naming without the name": (
        ["Tom Reed described Castor Inc.", "described: SUBJECT=Tom OBJECT=Castor"],
        [],
    ),
    "each post has its own title": (
        [
            "Ada Voss is a professor and the chair of Castor Inc.",
            "Ada leads Castor @chair",
            "!chair: TITLE=chair TITLE=professor",
        ],
        ["Ada Voss | leads | Castor Inc | role=chair"],
    ),
    "what two do to each other": (
        ["Ada Voss and Tom Reed married in 2004.", "married: SUBJECT=Ada TIME=2004"],
        ["Ada Voss | spouse_of | Tom Reed | time=2004"],
    ),
    "a table": (
        ["| Name | Employer |\n|---|---|\n| Ada Voss | Castor Inc |\n| Tom Reed | Halden Group |"],
        ["Ada Voss | works_for | Castor Inc", "Tom Reed | works_for | Halden Group"],
    ),
}


@pytest.mark.parametrize(("case", "expected"), CASES.values(), ids=CASES)
def test_facts(case, expected):
    assert told(read(*case)) == expected


def test_an_unnamed_place_passes_a_fact_on_to_the_named_one_around_it():
    document = read(
        "Ada Voss died in a hospital in Ghent.",
        "Ada died_in hospital @died",
        "hospital located_in Ghent @in#2",
    )
    (fact,) = document.main_facts()
    assert (fact.predicate, document.entities[fact.object].name) == ("died_in", "Ghent")


def test_a_sale_is_one_purchase_with_its_seller_date_and_price():
    document = read(*SALE)
    former, purchase = sorted(document.facts, key=lambda fact: fact.status, reverse=True)
    assert (former.predicate, former.status) == ("subsidiary_of", "former")
    assert [(each.role, each.text, each.value) for each in purchase.qualifiers] == [
        ("from", "Halden Group", None),
        ("time", "March 2021", "2021-03"),
        ("amount", "$12 million", "12000000 USD"),
    ]
    assert [each.role for each in former.qualifiers] == ["to", "time"]
    assert document.text[slice(*purchase.evidence[0].predicate)] == "sold"
    assert parse_record(document.to_dict()) == document


def test_relations_are_the_ace_view_of_the_facts():
    document = read(*SALE)
    assert document.relations == relations_of(
        document.facts, {each.id: each.type for each in document.entities}
    )
    assert [
        (document.entities[each.tail].name, each.subtype, each.status) for each in document.relations
    ] == [
        ("Halden Group", "subsidiary", "former"),
        ("Castor Inc", "subsidiary", "asserted"),
    ]
    assert read("Ada Voss is not married to Tom Reed.", "Ada spouse_of Tom @married ~denied").relations == ()


def test_a_fact_is_no_surer_than_its_pronoun():
    text = "Castor Inc met Halden Group. It later sued Mirel Foods."
    document = read(text, "It sued Foods @sued", min_confidence=0)
    (fact,) = document.facts
    (pronoun,) = (each for entity in document.entities for each in entity.mentions if each.text == "It")
    assert 0.8 * pronoun.confidence < fact.confidence < pronoun.confidence + 0.02


def test_facts_and_pronouns_have_their_own_thresholds():
    case = ("Ada Voss is here. She works at Castor Inc.", "She works_for Castor @works")
    no_facts, no_pronouns = (
        read(*case, min_fact_confidence=1),
        read(*case, min_confidence=1, min_fact_confidence=0.5),
    )
    assert (no_facts.facts, no_facts.resolved_text()) == ((), case[0].replace("She", "Ada Voss"))
    assert len(no_pronouns.facts) == 1
    assert [each.applied for each in no_pronouns.replacements] == [
        each.confidence == 1 for each in no_pronouns.replacements
    ]
    assert engine(min_confidence=0.2, min_pronoun_confidence=0.9).least_replaced == 0.9


def test_another_relation_model_gives_its_relations_as_facts():
    document = read("Ada Voss works at Castor Inc.", relations="svm")
    assert told(document) == ["Ada Voss | works_for | Castor Inc"]


def test_a_stream_states_events_of_someone_named_in_an_earlier_turn():
    stream = Stream(engine())
    with scripted():
        stream.feed("Ada Voss is a judge.")
    with scripted("resigned: SUBJECT=She"):
        turn = stream.feed("She resigned.")
    assert [(fact.subject, fact.predicate) for fact in turn.facts] == [(0, "resign")]


def test_an_empty_text_has_no_facts():
    assert read("").facts == ()
