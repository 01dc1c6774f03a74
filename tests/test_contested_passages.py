import numpy as np
import pytest

from recipes.contested_passages import ContestedPassages
from relatum._text.agreement import GenderLexicon

GENDERS = GenderLexicon(*map(frozenset, ({"tom", "hugo"}, {"ana", "florence"}, {"brother"}, {"sister"})))
FILLER = "The harbour was quiet that morning, and the boats lay still. " * 4


@pytest.mark.parametrize(
    ("text", "is_contested"),
    [
        ("Tom Reed met Hugo Brandt. Later he resigned.", True),
        ("Ana phoned a sister of mine before she left.", True),
        ("Mr. Okoro thanked Tom for his help.", True),
        ("Tom Reed met Ana Ruiz. Later he resigned.", False),
        ("Tom Reed came early. Reed said that he was tired.", False),
        ("Ana lives in Florence, where she paints.", False),
        ("He met Tom and Hugo.", False),
        (f"Tom came early. {FILLER}Hugo said that he was tired.", False),
    ],
)
def test_a_contest_has_two_people_of_the_pronouns_gender_just_before_it(text, is_contested):
    assert ContestedPassages([text], GENDERS).texts == [text] * is_contested


def test_a_passage_is_the_contests_sentences_and_comes_once():
    contest = "It was late. Tom told Hugo that he had lost his key."
    passages = ContestedPassages([f"{FILLER}{contest} {FILLER}"], GENDERS)
    assert passages.texts == [contest]
    drawn = passages.draw(np.random.default_rng(0))
    assert [drawn.words[span.start] for span in drawn.sentences] == ["It", "Tom"]
