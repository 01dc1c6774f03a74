"""The notation of model-labelled facts."""

from pathlib import Path

import pytest

from recipes import fact_passages
from recipes.fact_markup import MarkupError, from_fact_markup
from recipes.fact_passages import from_stand_off, written_facts
from recipes.model_labels import unspaced_key_of
from relatum._core.predicates import BUILT_IN
from relatum._network.labels import Role
from relatum._training.passages import excerpt

SALE = (
    "[o1 Tarn] grew. // In May [o1 it] sold [o2 Brill] to [o3 Oske] for $2m, [p1 Ide] said."
    " // [l1 Oslo] slept."
    ' => o3 acquired o2 @sold time="May" amount="$2m" from=o1 source=p1; o2 subsidiary_of o1 @sold ~former'
)


def phrase(example, span):
    return " ".join(example.words[slice(*span)])


def pairs(example):
    return {(phrase(example, pair.one), phrase(example, pair.other)): pair for pair in example.fact_pairs}


def claims(example):
    return {
        (*(ends[::-1] if backwards else ends), name, *claim.statuses, example.words[claim.trigger])
        for ends, pair in pairs(example).items()
        for claim in pair.claims
        for name, backwards in claim.predicates
    }


def roles(example):
    return {
        (example.words[frame.word], phrase(example, span), role)
        for frame in example.frames
        for span, role in frame.arguments
    }


def test_a_fact_is_claimed_of_the_mentions_nearest_its_trigger():
    assert claims(from_fact_markup(SALE)) == {
        ("Oske", "Brill", "acquired", "asserted", "sold"),
        ("Brill", "it", "subsidiary_of", "former", "sold"),
    }


def test_other_mentions_of_related_entities_are_left_open_and_other_pairs_are_unrelated():
    found = pairs(from_fact_markup(SALE))
    assert found["Tarn", "Brill"][2:4] == ((), set(BUILT_IN) - {"subsidiary_of"})
    assert found["Ide", "Oslo"][2:4] == found["it", "Oske"][2:4] == ((), set(BUILT_IN))
    assert ("Tarn", "Oslo") not in found


def test_a_name_in_apposition_shares_the_fact():
    example = from_fact_markup("[p1 Ide], [p1 the chair] of [o1 Tarn], left. => p1 leads o1 @chair")
    assert {claim[0] for claim in claims(example)} == {"Ide", "the chair"}


def test_an_unsure_pair_teaches_nothing():
    assert not from_fact_markup("[p1 Ide] of [l1 Oslo] left. => p1 ? l1").fact_pairs


def test_a_built_in_fact_gives_roles_to_the_qualifiers_that_the_sentence_has():
    example = from_fact_markup(SALE)
    assert {(role, words[-1:]) for _, words, role in roles(example)} == {
        (Role.TIME, "y"),
        (Role.AMOUNT, "m"),
        (Role.SOURCE, "e"),
    }
    assert [frame.is_event for frame in example.frames] == [None]


def test_an_open_fact_is_an_event_with_its_ends_as_arguments():
    example = from_fact_markup(
        "[o1 Tarn] says [o1 it] may lend [b1 vans] to [o2 Oske]."
        " => o1 lend b1 @lend ~possible to=o2 source=o1"
    )
    assert roles(example) == {
        ("lend", "it", Role.SUBJECT),
        ("lend", "vans", Role.OBJECT),
        ("lend", "Oske", Role.OBLIQUE),
        ("lend", "Tarn", Role.SOURCE),
    }
    assert [(frame.is_event, frame.statuses) for frame in example.frames] == [(True, {"possible"})]
    assert not claims(example)


def test_an_excerpt_keeps_its_facts():
    example = from_fact_markup(SALE)
    part = excerpt(example, example.sentences[1])
    assert (claims(part), roles(part)) == (claims(example), roles(example))


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("[p1 Ide] left.", "must follow"),
        ("[p1 Ide left. =>", "not closed"),
        ("[p1 Ide] left. => p1 leads o1", "marked entities"),
        ("[p1 Ide] left. => p1 leave - @went", "not in the text"),
        ("[p1 Ide] left. => p1#2 leave - @left", "not among its 1"),
        ("[p1 Ide] left. => p1 leave - @left ~maybe", "no trigger, status or qualifier"),
        ("[p1 Ide] runs [o1 Tarn]. => o1 leads p1", "does not lead"),
        ("[p1 Ide] left. // Yes. // [o1 Tarn] fell. => p1 leads o1", "neighbouring"),
    ],
)
def test_a_fault_is_named_with_its_file_and_line(line, cause, tmp_path, monkeypatch):
    (tmp_path / "facts").mkdir()
    (tmp_path / "facts/some.txt").write_text(f"# A comment.\n{line}\n")
    monkeypatch.setattr(fact_passages, "_FOLDER", tmp_path)
    with pytest.raises(MarkupError, match=rf"some\.txt:2: .*{cause}"):
        written_facts(tmp_path)


def test_stand_off_labels_apply_only_to_their_own_text():
    key = unspaced_key_of(["Ide runs Tarn.".replace(" ", "")])
    line = f"news 0\t5-19\t{key}\t0-14\tp1:0-3 x2:9-13\tp1 leads x2 @runs"
    example = from_stand_off(line, lambda _: ["Yes. Ide runs Tarn."])
    assert claims(example) == {("Ide", "Tarn", "leads", "asserted", "runs")}
    assert (list(example.types.values()), example.coreference) == (["person"], ())
    with pytest.raises(MarkupError, match="not the text that was labelled"):
        from_stand_off(line, lambda _: ["Yes. Ide left Tarn."])


def test_every_written_passage_is_read_and_some_are_held_out():
    source = written_facts(Path())
    assert 5 < len(source.examples) / len(source.held_out) < 10
