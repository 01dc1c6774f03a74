from math import exp, inf

import numpy as np
import pytest

import relatum
from relatum._core.options import FHMM_PARTS
from relatum._coref.discourse import Discourse
from relatum._coref.fhmm.buffer import mention
from relatum._coref.fhmm.factors import old_cells
from relatum._coref.fhmm.mention_model import MentionFhmm, MentionProcess, State
from relatum._coref.fhmm.search import Beam, best_path
from relatum._coref.fhmm.smoothing import good_turing_counts, smooth
from relatum._coref.fhmm.word_model import WordFhmm, WordProcess
from relatum._coref.fhmm.word_tables import GENDERS, NUMBERS, WordTables
from relatum._model.folder import read_model
from relatum._text.words import Words
from relatum._training.word_counts import count_words
from tests.helpers import entity_at

UNLIMITED = Beam(width=10**9)
TEXT = "Ana met the surgeon and a nurse. She thanked her. They left, and he waved."


@pytest.fixture(scope="module")
def model():
    return read_model("en")


@pytest.fixture(scope="module")
def tables(model):
    return WordTables(model.pronouns.word_counts, model.encoder.genders)


@pytest.fixture(scope="module")
def discourse_of(model):
    analyser = model.encoder.analyser(threads=1)

    def discourse_of(text):
        analysis = analyser.analyse(Words.from_text(text), "gum", 0.5)
        return Discourse(
            analysis, model.coreference.label(analysis).labels, model.coreference.mixture(analysis)
        )

    return discourse_of


def every_path(process, state, steps, step=0):
    if step == steps:
        yield 0.0, []
        return
    for gain, move in process.moves(state, step):
        for score, rest in every_path(process, process.advance(state, step, move), steps, step + 1):
            yield gain + score, [move, *rest]


@pytest.mark.parametrize("without", [(), ("encoder",), ("encoder", "agreement")])
def test_mention_search_equals_enumeration_and_paths_sum_to_one(model, discourse_of, without):
    discourse = discourse_of(TEXT)
    process = MentionProcess(MentionFhmm(model.pronouns.fhmm, frozenset(without), buffer_size=3), discourse)
    paths = list(every_path(process, State(), len(discourse.references)))
    assert len(paths) > 3
    assert sum(exp(score) for score, _ in paths) == pytest.approx(1)
    score, moves = best_path(process, State(), len(discourse.references), UNLIMITED)
    best_score, best_moves = max(paths, key=lambda path: path[0])
    assert (score, moves) == (pytest.approx(best_score), best_moves)


def test_word_search_equals_enumeration(tables, discourse_of):
    process = WordProcess(WordFhmm(tables), discourse_of("Ana saw Bo and she left"))
    paths = list(every_path(process, process.start, 6))
    assert len(paths) > 20
    assert best_path(process, process.start, 6, UNLIMITED)[0] == pytest.approx(
        max(score for score, _ in paths)
    )


def test_every_table_sums_to_one(tables):
    unknown = tables.profile("Zorblings")[1:]
    every = (tables.operations, tables.transitions, tables.binding, *tables.positions, *tables.priors)
    for table in (*every, *tables.given_word, *unknown):
        np.testing.assert_allclose(table.sum(axis=-1), 1)
        assert table.min() > 0


def test_the_observation_model_sums_to_one_over_the_vocabulary(model, tables):
    tagged = np.array(model.pronouns.word_counts.tagged)
    words = np.bincount(tagged[:, 0], weights=tagged[:, 2]) / tagged[:, 2].sum()
    cell = (tables.tags.index("NN"), 1, 0, 0)
    joint = words * np.prod(
        [table[:, value] for table, value in zip(tables.given_word, cell, strict=True)], axis=0
    )
    assert (joint / tables.mention_totals[cell]).sum() == pytest.approx(1)


def test_unknown_words_are_guessed_from_suffix_and_lexicon(tables):
    assert tables.tags[tables.profile("frobnicating").tags.argmax()] == "VBG"
    assert NUMBERS[tables.profile("frobnicators").numbers.argmax()] == "plural"
    assert GENDERS[tables.profile("Svetlana").genders.argmax()] == "feminine"


def test_the_word_model_tags_as_it_resolves(tables, discourse_of):
    tags = WordFhmm(tables).tag(discourse_of("The doctor said that she would open the window."))
    assert tags == ["DT", "NN", "VBD", "IN", "PRP", "MD", "VB", "DT", "NN", "."]


def test_smoothing():
    assert smooth(np.array([3.0, 0, 1])).tolist() == [4 / 7, 1 / 7, 2 / 7]
    counts = np.repeat([0.0, 1, 2, 3, 4, 6], [50, 12000, 3000, 1300, 700, 300])
    assert good_turing_counts(counts)[50] == pytest.approx(2 * 3000 / 12000)
    assert smooth(counts)[:50].sum() == pytest.approx(12000 / counts.sum(), rel=0.25)


@pytest.mark.parametrize("without", [(), ("encoder",)])
def test_gender_stays_with_the_entity(without):
    text = "The surgeon said that she was tired. Later he left."
    document = relatum.load(explain=True, without=without)(text)
    assert entity_at(document, "surgeon") is entity_at(document, "she") is not entity_at(document, "he")
    surgeon = next(
        candidate for candidate in document.explanations[1].candidates if "she" in candidate.attributes
    )
    assert (surgeon.ruled_out_by is not None, surgeon.probability) == (True, 0)


def test_singular_they_can_be_resolved(nlp):
    document = nlp("A student must bring their own pen when they sit the exam.")
    assert entity_at(document, "student") is entity_at(document, "their") is entity_at(document, "they")


def test_they_leaves_a_singular_entity_singular(discourse_of):
    (pilot,), (they,) = (discourse_of(text).references for text in ("The pilot is tired.", "They yawn."))
    (entry,) = mention(mention((), pilot, entity=0, size=2), they, entity=0, size=2)
    assert (entry.number, entry.pronoun) == ("singular", "they")


def test_an_entity_offers_its_recent_mentions_and_its_latest_noun(discourse_of):
    (noun,), (she,), (speaker,) = (
        discourse_of(text).references for text in ("The pilot is tired.", "She yawns.", "I yawn.")
    )
    references = [
        each._replace(mention=index, sentence=index)
        for index, each in enumerate([noun, she, she, she, she, speaker])
    ]
    buffer = ()
    for reference in references:
        buffer = mention(buffer, reference, entity=0, size=2)
    (entry,) = buffer
    assert entry.antecedents(she._replace(sentence=5), references) == [4, 3, 2, 0]
    assert entry.antecedents(she._replace(sentence=20), references) == [4, 0]
    assert entry.antecedents(speaker._replace(sentence=6), references) == [5]


def test_a_path_leads_up_from_both_words_to_where_they_meet(discourse_of):
    grammar = discourse_of("The mayor of Lyon praised her staff.").grammar
    assert grammar.path(3, 5) == (["nmod", "nsubj"], ["nmod:poss", "obj"])
    assert grammar.path(1, 3) == ([], ["nmod"])
    assert grammar.prepositions == {3: "of"}


def test_depth_counts_the_other_mentions_that_hold_a_head(discourse_of):
    discourse = discourse_of("The sister of the mayor of Lyon met Tom.")
    phrases = discourse.analysis.mentions.phrases
    spans = list(zip(phrases.starts, phrases.ends, strict=True))
    assert discourse.depths == [
        sum(start <= head < end for start, end in spans) - 1 for head in phrases.heads
    ]
    assert max(discourse.depths) == 2


def test_an_entity_persists_by_its_nouns_on_either_side_of_the_pronoun(discourse_of):
    discourse = discourse_of("Ana Ruiz arrived. She sat down. Rain fell. Ana Ruiz left.")
    (she,) = discourse.pronouns
    buffer = mention((), discourse.references[0], entity=0, size=2)
    cells = dict(old_cells(discourse, she, buffer, buffer[0], position=0, antecedent=0))
    assert cells["persistence"] == [("nouns", "he or she", 1, 1), ("next noun", "he or she", 2)]


def test_the_counted_vocabulary_gives_away_neither_order_nor_addresses(model, discourse_of):
    counts = count_words([discourse_of("write to ana@example.org soon")], model.encoder.labels)
    assert counts.words == ["@", "soon", "to", "write"]


@pytest.mark.parametrize("resolver", ["fhmm", "fhmm-word"])
def test_explanations_account_for_the_probabilities(resolver):
    plain, explained = (
        relatum.load(pronouns=resolver, buffer_size=4, explain=on)(TEXT) for on in (False, True)
    )
    assert (plain.explanations, plain.entities) == (None, explained.entities)
    assert [TEXT[slice(*each.pronoun)] for each in explained.explanations] == ["She", "her", "They", "he"]
    for explanation in explained.explanations:
        candidates = explanation.candidates
        positions = [each.position for each in candidates if each.position is not None]
        assert positions == list(range(len(positions)))
        assert 0 < len(positions) <= 4
        scores = np.array(
            [-inf if each.ruled_out_by else sum(dict(each.factors).values()) for each in candidates]
        )
        expected = np.exp(scores - np.logaddexp.reduce(scores))
        assert [each.probability for each in candidates] == pytest.approx(expected, abs=0.005)


@pytest.mark.parametrize("part", FHMM_PARTS)
def test_each_part_is_a_switch(part):
    def factors(**options):
        candidates = (
            relatum.load(explain=True, **options)("Ana said that she left.").explanations[0].candidates
        )
        return {name for candidate in candidates for name, _ in candidate.factors}

    factor = "opening" if part == "new" else part
    assert factor in factors() - factors(without=[part])
