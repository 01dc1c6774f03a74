"""What holds for every pronoun resolver, and the readings that the thesis gives for each theory."""

import pytest

import relatum
from relatum._baselines.hobbs import search_order
from relatum._core.options import PRONOUN_RESOLVERS
from relatum._evaluation.metrics.pronouns import Tally, paired_bootstrap
from relatum._io.corpora.trees import read_trees
from tests.conftest import ROOT
from tests.helpers import assert_well_formed, entity_at

STORY = (
    "Terry really goofs sometimes. Yesterday was a beautiful day and he was excited about trying out his new "
    "sailboat. He wanted Tony to join him on a sailing expedition. He called him at 6 AM. He was sick and "
    "furious at being woken up so early."
)


@pytest.fixture(scope="module", params=PRONOUN_RESOLVERS)
def resolver(request):
    return relatum.load(pronouns=request.param, relations="none")


def test_results_are_well_formed_and_repeatable(resolver):
    article = (ROOT / "examples/article.txt").read_text(encoding="utf-8")
    first = resolver(article)
    for text in ("", "He", "It is.", article):
        assert_well_formed(resolver(text), text)
    assert resolver(article) == first


def test_gender_decides_a_plain_case(resolver):
    assert resolver("Mary met John. He was tired.").resolved_text() == "Mary met John. John was tired."


def test_he_and_she_never_share_an_entity(resolver):
    document = resolver("Mr. Powell arrived. Powell sat down. She spoke, and he listened.")
    assert entity_at(document, "She") not in (entity_at(document, "he"), entity_at(document, "Mr. Powell"))


@pytest.mark.parametrize("name", ["centering", "cot"])
def test_many_pronouns_in_a_sentence_do_not_blow_up(name):
    text = "Tom met Bob, Sam, Joe and Max. " + " and ".join(["he told him that his dog bit him"] * 25) + "."
    document = relatum.load(pronouns=name, relations="none")(text)  # 5 ** 100 readings
    assert "him" not in document.resolved_text()


@pytest.mark.parametrize("name", ["centering", "cot", "s-list"])
def test_terry_and_tony(name):
    """Sections 2.2 and 4.5.1, with the doubtful choice of Terry in the last sentence."""
    document = relatum.load(pronouns=name)(STORY)
    pronouns = [("he", 0), ("his", 0), ("He", 0), ("him", 0), ("He", 1), ("him", 1), ("He", 2)]
    assert [entity_at(document, *pronoun).name for pronoun in pronouns] == [*["Terry"] * 5, "Tony", "Terry"]


def test_hobbs_searches_in_the_published_order(tmp_path):
    (tmp_path / "a.ptb").write_text(
        "(ROOT (S (NP-SBJ (NN a)) (VP (V v) (NP (NN b)))))\n"
        "(ROOT (S (NP (NP (NN c)) (PP (IN of) (NP (NN d)))) (VP (V v) (NP (-NONE- *))"
        " (SBAR (S (NP (NP (NN e)) (PP (IN of) (NP (NN f)))) (VP (V v) (NP (PRP it))))))))"
    )
    earlier, tree = read_trees(tmp_path / "a.ptb")
    path = [tree]
    while path[-1].label != "NP":
        path.append(path[-1].children[-1])
    words = "a v b c of d v e of f v it".split()
    proposed = [
        " ".join(words[node.start : node.end]) for node in search_order(path, [earlier]) if node.label == "NP"
    ]
    assert proposed == ["e", "f", "c of d", "c", "d", "a", "b"]


def test_hobbs_reads_the_published_trees(run, data):
    document = data / "coref/gum/dev/GUM_bio_byron.conllu"
    arguments = (
        "evaluate",
        document,
        "--gold-mentions",
        "--pronouns",
        "hobbs",
        "--versus",
        "mixture",
        "--trees",
    )
    status, output, _ = run(*arguments, data / "coref/gum-trees/dev")
    assert status == 0
    assert "third person, bio" in output
    assert "against mixture" in output
    assert "GUM_bio_byron.ptb: No such file" in run(*arguments, data)[2]


def test_paired_bootstrap():
    weaker = [Tally(5 + index % 3, 10) for index in range(30)]
    better = paired_bootstrap([Tally(right + 1, total) for right, total in weaker], weaker)
    assert better[:3] == pytest.approx((0.1, 0.1, 0.1))
    assert better.p_value < 0.001
    even = paired_bootstrap(weaker, weaker[::-1])
    assert even.low < even.difference == 0 < even.high
    assert even.p_value > 0.9


def test_hobbs_also_searches_to_the_right():
    document = relatum.load(pronouns="hobbs")("His dog bit Thomas.")
    assert entity_at(document, "His") is entity_at(document, "Thomas")
