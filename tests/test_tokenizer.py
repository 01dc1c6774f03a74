import pytest

from relatum._io.corpora.conllu import read_conllu
from relatum._text.words import Words


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('"Ana\'s," (he said).', '" Ana \'s , " ( he said ) .'),
        ("I can't, won't and SHOULDN'T'VE", "I ca n't , wo n't and SHOULD N'T 'VE"),
        ("I cannot, im not gonna; thats it", "I can not , i m not gon na ; that s it"),
        ("O'Neil's o'clock, the dogs' 'bone'", "O'Neil 's o'clock , the dogs ' ' bone '"),
        ("Get 'em in the '90s, y'all", "Get 'em in the '90s , y' all"),
        (
            "Dr. J.K.Rao, Ph.D., of the U.S.-led Acme Inc.'s",
            "Dr. J.K. Rao , Ph.D. , of the U.S. - led Acme Inc. 's",
        ),
        (
            "Sgt. T. Pike, e.g., left. So did I. We sat. No.",
            "Sgt. T. Pike , e.g. , left . So did I . We sat . No .",
        ),
        ("It ended.Then came example.com.", "It ended . Then came example.com ."),
        ("[T]he vote shocking[ly] failed[1]", "[T]he vote shocking[ly] failed [ 1 ]"),
        ("a London-based non-profit", "a London - based non-profit"),
        ("her ex-wife, the pro-Lyon co-founder", "her ex - wife , the pro - Lyon co - founder"),
        ("AT&T, 3M, C++, COVID-19 and/or snake_case", "AT&T , 3M , C++ , COVID-19 and / or snake_case"),
        (
            "US$4.5bn, €1,200M, 3km, 10:30pm, 5%, (-2)",
            "US$ 4.5 bn , € 1,200 M , 3 km , 10:30 pm , 5 % , ( -2 )",
        ),
        ("the 21st, 1990–95, 3/4/2019, 2019-03-04.", "the 21st , 1990 – 95 , 3/4/2019 , 2019-03-04 ."),
        ("(see http://a.org/b-c_(d)?e=f).", "( see http://a.org/b-c_(d)?e=f ) ."),
        ("<ana.r+x@mail.a-b.org>, @ana's #tag", "< ana.r+x@mail.a-b.org > , @ana 's #tag"),
        ("Well...no--it's—it's th- _this_ :)", "Well ... no -- it 's — it 's th- _ this _ :)"),
        ("Smith[1][2] and Łukasz Żółć¹", "Smith [ 1 ] [ 2 ] and Łukasz Żółć ¹"),
        ("हिन्दी, 東京。", "हिन्दी , 東京 。"),
        ("Ana👩‍👩‍👧👍🏽🇫🇷", "Ana 👩‍👩‍👧 👍🏽 🇫🇷"),
    ],
)
def test_words(text, words):
    assert Words.from_text(text).forms == tuple(words.split())


@pytest.mark.parametrize("part", ["a.", "A.", "1,", "1-", "a@", "www.(", "http://)", "'s", "_", "a_", "🇫"])
def test_a_run_made_to_backtrack_is_split_whole(part):
    text = part * 20_000
    assert "".join(Words.from_text(text).forms) == text


def test_words_agree_with_gum_at_least_as_well_as_spacys(data):
    spacy = pytest.importorskip("spacy").blank("en")
    gold, ours, theirs = set(), set(), set()
    for path in (data / "coref/gum/dev").glob("*.conllu"):
        (labelled,) = read_conllu(path)
        text, spans = labelled.spaced()
        words = Words.from_text(text)
        gold |= {(path, *span) for span in spans}
        ours |= {(path, start, end) for start, end in zip(words.starts, words.ends, strict=True)}
        theirs |= {(path, word.idx, word.idx + len(word)) for word in spacy(text) if not word.is_space}

    def f1(found):
        return 2 * len(found & gold) / (len(found) + len(gold))

    assert f1(ours) >= f1(theirs) > 0.99
