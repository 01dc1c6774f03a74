"""Statuses, gapping and lists that the wording settles. The heads are scripted to miss them."""

import pytest

from relatum._facts.propositions import Proposition
from relatum._facts.referents import Referents
from relatum._facts.second_opinion import with_second_opinion
from tests.scripted_facts import engine, read, told

LEADS = "Ada leads Castor @chair"
TAKEOVER = "Castor acquired Group @takeover"
RESIGNED = "!resigned: SUBJECT=Ada"

STATUSES = [
    ("former", "Ada Voss resigned as chair of Castor Inc.", LEADS, RESIGNED),
    ("former", "Ada Voss stood down as chair of Castor Inc.", LEADS, "!stood: SUBJECT=Ada"),
    ("former", "Ada Voss was ousted as chair of Castor Inc.", LEADS, "!ousted: OBJECT=Ada"),
    ("former", "Ada Voss, the chair of Castor Inc, resigned.", LEADS, RESIGNED),
    ("former", "Ada Voss left Castor Inc.", "Ada works_for Castor @left", "!left: SUBJECT=Ada OBJECT=Castor"),
    ("former", "Ada Voss is a retired Castor Inc engineer.", "Ada works_for Castor @engineer"),
    ("former", "Ada Voss, then chair of Castor Inc, agreed.", LEADS),
    ("former", "Ada Voss was the chair of Castor Inc until 2018.", LEADS),
    ("former", "Ada Voss worked for Castor Inc from 2001 to 2009.", "Ada works_for Castor @worked"),
    ("former", "Ada Voss was the chair of Castor Inc.", LEADS),
    ("former", "Ada Voss was appointed chair of Castor Inc in 1990 and resigned in 1995.", LEADS, RESIGNED),
    ("former", "Ada Voss served as chair of Castor Inc.", LEADS),
    ("former", "Ada Voss lived in Leeds for over ten years.", "Ada lives_in Leeds @lived"),
    ("asserted", "Ada Voss has been the chair of Castor Inc for ten years.", f"{LEADS} ~former"),
    ("asserted", "Ada Voss was elected chair of Castor Inc.", f"{LEADS} ~former"),
    ("asserted", "Ada Voss was the chair of Castor Inc, and still is.", LEADS),
    ("asserted", "Tom Reed said that Ada Voss was the chair of Castor Inc.", LEADS),
    ("asserted", "Ada Voss signed for Castor Inc for three years.", "Ada works_for Castor @signed"),
    ("asserted", "Castor Inc was based in Oslo for tax reasons last year.", "Castor based_in Oslo @based"),
    ("possible", "Ada Voss was to be the chair of Castor Inc.", LEADS),
    ("possible", "Ada Voss was almost the chair of Castor Inc.", LEADS),
    ("possible", "Ada Voss was reportedly the chair of Castor Inc.", LEADS),
    ("denied", "Ada Voss was never the chair of Castor Inc.", f"{LEADS} ~denied"),
    ("former", "Ada Voss joined the firm from Castor Inc.", "Ada works_for Castor @joined"),
    ("former", "Prior to joining us, Ada Voss was the chair of Castor Inc.", LEADS),
    ("former", "Castor Inc sold its stake in Halden Group.", "Castor has_stake_in Group @stake"),
    (
        "former",
        "Castor Inc sold its unit, Halden Group, to a fund.",
        "Group subsidiary_of Castor @unit",
        "sold: SUBJECT=Castor OBJECT=unit",
    ),
    ("possible", "Castor Inc is buying Halden Group.", "Castor acquired Group @buying"),
    ("former", "Ada Voss previously worked for Castor Inc.", "Ada works_for Castor @worked"),
    (
        "asserted",
        "Ada Voss will resign as chair of Castor Inc.",
        f"{LEADS} ~possible",
        "resign~possible: SUBJECT=Ada",
    ),
    ("asserted", "Ada Voss, the chair of Castor Inc, left on Monday.", LEADS, "!left: SUBJECT=Ada"),
    ("asserted", "Ada Voss, the chair of Castor Inc, sacked Tom Reed.", LEADS, "!sacked: OBJECT=Tom"),
    ("asserted", "Ada Voss replaced Tom Reed as chair of Castor Inc.", LEADS, "!replaced: OBJECT=Tom"),
    ("asserted", "Ada Voss was appointed chair of Castor Inc until 2040.", LEADS),
    ("asserted", "Ada Voss did not join Castor Inc until 2015.", "Ada works_for Castor @join ~denied"),
    ("asserted", "Ada Voss joined Castor Inc.", "Ada works_for Castor @joined ~former"),
    ("asserted", "Tom Reed campaigned for Castor Inc chair Ada Voss.", LEADS),
    ("asserted", "Why did Castor Inc buy Halden Group?", "Castor acquired Group @buy"),
    ("asserted", "Did you meet Ada Voss, the chair of Castor Inc?", LEADS),
    ("asserted", "Castor Inc's takeover of Halden Group was completed.", f"{TAKEOVER} ~possible"),
    ("denied", "Brazil blocked Castor Inc's takeover of Halden Group.", TAKEOVER),
    ("possible", "Castor Inc's takeover of Halden Group will be completed in May.", f"{TAKEOVER} ~possible"),
    ("asserted", "Ada Voss may resign as chair of Castor Inc.", LEADS, "!resign: SUBJECT=Ada"),
    ("denied", "Castor Inc's plan to buy Halden Group collapsed.", "Castor acquired Group @buy"),
    ("possible", "Ada Voss dreams of working for Castor Inc.", "Ada works_for Castor @working"),
    ("possible", "Had Castor Inc bought Halden Group, it would be rich.", "Castor acquired Group @bought"),
    ("possible", "Should Ada Voss join Castor Inc, Tom Reed will leave.", "Ada works_for Castor @join"),
    ("possible", "Ada Voss would have become the chair of Castor Inc.", LEADS),
    ("asserted", "Castor Inc had bought Halden Group by then.", "Castor acquired Group @bought"),
    ("possible", "Ada Voss longs to lead Castor Inc.", "Ada leads Castor @lead"),
    ("possible", "Ada Voss, the fiancée of Tom Reed, spoke.", "Ada spouse_of Tom @fiancée"),
    ("possible", "Ada Voss is the nominee for President of Brazil.", "Ada leads Brazil @President"),
    ("possible", "Ada Voss, a candidate for mayor of Leeds, spoke.", "Ada leads Leeds @mayor"),
    ("possible", "Ada Voss was nominated as chair of Castor Inc.", LEADS),
    ("possible", "Ada Voss is the president-elect of Brazil.", "Ada leads Brazil @president"),
    ("possible", "Ada Voss is the incoming chair of Castor Inc.", LEADS),
    ("possible", "Did Tom Reed marry Ada Voss? Nobody knows.", "Tom spouse_of Ada @marry ~denied"),
    ("possible", "Is Ada Voss the chair of Castor Inc?", LEADS),
    ("possible", "Nobody knows whether Castor Inc bought Halden Group.", "Castor acquired Group @bought"),
]


@pytest.mark.parametrize("case", STATUSES, ids=lambda case: case[1])
def test_statuses(case):
    status, *reading = case
    assert [fact.status for fact in read(*reading).facts if fact.origin == "built-in"] == [status]


CASES = {
    "an arrest is no post": (
        [
            "Ada Voss was arrested by Interpol.",
            "Ada works_for Interpol @arrested",
            "arrested: SUBJECT=Interpol OBJECT=Ada",
        ],
        ["Interpol | arrest | Ada Voss"],
    ),
    "gapping with a comma": (
        [
            "Halden Group bought Mirel Foods, and Castor Bank, Orbell Steel.",
            "bought: SUBJECT=Group OBJECT=Foods",
            "Castor subsidiary_of Orbell @Castor",
        ],
        ["Halden Group | acquired | Mirel Foods", "Castor Bank | acquired | Orbell Steel"],
    ),
    "gapping with a preposition": (
        [
            "Ada Voss was born in Leeds, Tom Reed in Oslo and Bo Lund in Perth.",
            "Ada born_in Leeds @born",
            "Ada born_in Oslo @born",
        ],
        ["Ada Voss | born_in | Leeds", "Tom Reed | born_in | Oslo", "Bo Lund | born_in | Perth"],
    ),
    "a gapped clause does not take the first one's qualifiers": (
        [
            "Ada Voss defeated Tom Reed in 2019, and Bo Lund, Cy Dale.",
            "defeated: SUBJECT=Ada OBJECT=Tom TIME=2019",
        ],
        ["Ada Voss | defeat | Tom Reed | time=2019", "Bo Lund | defeat | Cy Dale"],
    ),
    "a list is no gapping": (
        ["Ada Voss thanked Tom Reed, Bo Lund and Cy Dale.", "thanked: SUBJECT=Ada OBJECT=Tom"],
        [f"Ada Voss | thank | {name}" for name in ("Tom Reed", "Bo Lund", "Cy Dale")],
    ),
    "nor is a clause after a list": (
        ["Ada Voss thanked Tom Reed and Bo Lund, Cy Dale learnt.", "thanked: SUBJECT=Ada OBJECT=Tom"],
        [f"Ada Voss | thank | {name}" for name in ("Tom Reed", "Bo Lund")],
    ),
    "respectively, with names of two words": (
        [
            "Ada Voss and Tom Reed work for Sablewood Press and Kestrel Marine respectively.",
            "Ada works_for Press @work",
            "Ada works_for Kestrel @work",
        ],
        ["Ada Voss | works_for | Sablewood Press", "Tom Reed | works_for | Kestrel Marine"],
    ),
    "respectively pairs off qualifiers": (
        [
            "Ada Voss and Tom Reed resigned in 2001 and 2005 respectively.",
            "resigned: SUBJECT=Ada TIME=2001",
        ],
        ["Ada Voss | resign | time=2001", "Tom Reed | resign | time=2005"],
    ),
    "a verb with a prefix": (
        [
            "Ada Voss co-founded Castor Inc.",
            "co: SUBJECT=Ada OBJECT=Castor",
            "founded: SUBJECT=Ada OBJECT=Castor",
        ],
        ["Ada Voss | founded | Castor Inc"],
    ),
    "refusing is no habit": (
        ["Ada Voss refused to thank Tom Reed.", "thank~denied: SUBJECT=Ada OBJECT=Tom"],
        ["Ada Voss | thank | Tom Reed | ~denied"],
    ),
    "an object inside the subject": (
        ["The chair of Castor Inc, Ada Voss, resigned.", "resigned: SUBJECT=chair OBJECT=Castor"],
        ["Ada Voss | resign"],
    ),
    "a description stands for the name beside it": (
        ["The newspaper Le Monde thanked Ada Voss.", "thanked: SUBJECT=newspaper OBJECT=Ada"],
        ["Le Monde | thank | Ada Voss"],
    ),
    "an event says more than where its people were": (
        ["Ada Voss met Tom Reed in Oslo.", "Ada visited Oslo @met", "met: SUBJECT=Ada OBJECT=Tom"],
        ["Ada Voss | visited | Oslo", "Ada Voss | meet | Tom Reed"],
    ),
    "a verb leaves a pair of other mentions alone": (
        [
            "Ada Voss founded Castor Inc with Tom Reed.",
            "Tom founded Castor @founded",
            "founded: SUBJECT=Ada OBJECT=Castor",
        ],
        ["Ada Voss | founded | Castor Inc", "Tom Reed | founded | Castor Inc"],
    ),
    "two doubtful readings make a sure broader one": (
        [
            "Ada Voss is the rector of Castor College.",
            "Ada leads Castor @rector 0.35",
            "Ada works_for Castor @rector 0.35",
        ],
        ["Ada Voss | works_for | Castor College"],
    ),
    "a deputy does not lead": (
        ["Ada Voss is the deputy chair of Castor Inc.", LEADS],
        ["Ada Voss | works_for | Castor Inc"],
    ),
    "a place within a place": (
        ["Ada Voss was born in Ghent, Belgium.", "Ada born_in Ghent @born", "Ghent located_in Belgium @born"],
        ["Ada Voss | born_in | Ghent", "Ada Voss | born_in | Belgium", "Ghent | located_in | Belgium"],
    ),
    "what a group does among itself": (
        ["Ada Voss and Tom Reed are doctors. They divorced in 2010.", "divorced: SUBJECT=They TIME=2010"],
        ["Ada Voss | spouse_of | Tom Reed | ~former | time=2010"],
    ),
    "a request": (
        ["Brazil urged Castor Inc to close its mine.", "urged: SUBJECT=Brazil OBJECT=Castor CLAUSE=close"],
        ["Brazil | urge | Castor Inc | to=close its mine"],
    ),
    "a share of a firm": (
        ["Ada Voss owns 8% of Castor Inc.", "owns: SUBJECT=Ada AMOUNT=%"],
        ["Ada Voss | has_stake_in | Castor Inc | amount=8%"],
    ),
    "a title does not take its verb's time": (
        [
            "The founder of Castor Inc, Ada Voss, spoke on Monday.",
            "Ada founded Castor @founder",
            "!founder: TIME=Monday",
        ],
        ["Ada Voss | founded | Castor Inc"],
    ),
    "an address goes from the smaller place to the larger": (
        ["A house fell down in Ghent, Belgium.", "Belgium located_in Ghent @in"],
        ["Ghent | located_in | Belgium"],
    ),
    "a planned sale ends nothing": (
        ["Castor Inc will sell Halden Group.", "sell~possible: SUBJECT=Castor OBJECT=Group"],
        ["Castor Inc | sell | Halden Group | ~possible"],
    ),
}


@pytest.mark.parametrize(("case", "expected"), CASES.values(), ids=CASES)
def test_facts(case, expected):
    assert sorted(told(read(*case))) == sorted(expected)


def test_the_head_for_relations_moves_only_the_likeliest_predicate_up():
    reader = engine()
    analysis = reader.analyse(
        reader.split("Ada Voss works for Castor Inc. Tom Reed has heard of Halden Group.")
    )
    resolution = reader.resolve(analysis)
    referents = Referents(analysis, resolution.entity_of(), resolution.confidences)
    ada, castor, tom, halden = map(
        referents.mention_at,
        (analysis.words.forms.index(word) for word in ("Ada", "Castor", "Tom", "Halden")),
    )
    doubtful = [
        Proposition(ada, "works_for", castor, "built-in", 0.4),
        Proposition(ada, "leads", castor, "built-in", 0.1),
        Proposition(tom, "founded", halden, "built-in", 0.4),
        Proposition(tom, "founded", halden, "built-in", 0.4, "denied"),
    ]
    stated, rival, unstated, denied = (each.probability for each in with_second_opinion(referents, doubtful))
    assert unstated < 0.3 < 0.5 < stated
    assert (rival, denied) == (0.1, 0.4)


@pytest.mark.parametrize(
    ("text", "word", "is_an_end"),
    [
        ("Ada Voss is Minister of Information.", "Information", False),
        ("Ada Voss, the Minister for Foreign Affairs, spoke.", "Affairs", False),
        ("Ada Voss is Secretary of State.", "State", False),
        ("Ada Voss is the secretary of Castor Energy.", "Energy", True),
        ("Ada Voss works at the Ministry of Defence.", "Ministry", True),
    ],
)
def test_a_ministers_portfolio_is_no_end_of_a_fact(text, word, is_an_end):
    reader = engine()
    words = reader.split(text)
    referents = Referents.apart(reader.analyse(words))
    assert (referents.mention_at(words.forms.index(word)) is not None) == is_an_end
