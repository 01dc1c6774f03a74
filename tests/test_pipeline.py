import dataclasses
import itertools
import json
import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st

import relatum
from tests.conftest import ROOT
from tests.helpers import assert_well_formed, entity_at, named_relations

TEXT = "John is married to Liz, who works at Xyz Corp. She lives in New York."
ARTICLE = (ROOT / "examples/article.txt").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("man", "tie", "woman", "job", "firm", "home", "city"),
    [
        ("John", "is married to", "Liz", "works at", "Xyz Corp", "lives in", "New York"),
        ("Omar", "is engaged to", "Priya", "works for", "Helix Labs", "resides in", "Toronto"),
        ("Peter Novak", "married", "Grace Oduya", "is employed by", "Siemens", "grew up in", "Nairobi"),
        ("Tom", "is the brother of", "Hannah", "manages", "Brightwater Ltd", "was born in", "Cardiff"),
        ("Carlos", "divorced", "Maria", "founded", "Quillon Inc", "has settled in", "San Jose"),
    ],
)
def test_relations_follow_clauses_and_pronouns(nlp, man, tie, woman, job, firm, home, city):
    document = nlp(f"{man} {tie} {woman}, who {job} {firm}. She {home} {city}.")
    assert named_relations(document) == {
        (man, "PER-SOC", woman),
        (woman, "ORG-AFF", firm),
        (woman, "GEN-AFF", city),
    }


def test_record_has_the_documented_shape(nlp):
    record = nlp("Liz is here. She works at Xyz.", id="a.txt").to_dict()
    assert json.loads(json.dumps(record)) == record
    for item in (
        *record["facts"],
        *record["relations"],
        *record["replacements"],
        *(mention for entity in record["entities"] for mention in entity["mentions"]),
    ):
        assert 0.5 < item.pop("confidence") <= 1
    liz = {"start": 0, "end": 3, "head": [0, 3], "name": [0, 3], "text": "Liz", "form": "name"}
    she = {"start": 13, "end": 16, "head": [13, 16], "name": None, "text": "She", "form": "pronoun"}
    xyz = {"start": 26, "end": 29, "head": [26, 29], "name": [26, 29], "text": "Xyz", "form": "name"}
    alone = {"members": [], "key": None}
    evidence = {"head": [13, 16], "tail": [26, 29], "sentence": [13, 30]}
    (fact,) = record.pop("facts")
    assert list(fact) == "subject predicate object status source origin symmetric qualifiers evidence".split()
    assert (fact["subject"], fact["predicate"], fact["object"]) == (0, "works_for", 1)
    assert record == {
        "schema": 2,
        "id": "a.txt",
        "text": "Liz is here. She works at Xyz.",
        "entities": [
            {"id": 0, "name": "Liz", "type": "person", "aliases": ["Liz"], **alone, "mentions": [liz, she]},
            {"id": 1, "name": "Xyz", "type": "organization", "aliases": ["Xyz"], **alone, "mentions": [xyz]},
        ],
        "quotes": [],
        "relations": [
            {
                "head": 0,
                "tail": 1,
                "type": "ORG-AFF",
                "subtype": "employment",
                "status": "asserted",
                "evidence": [evidence],
            }
        ],
        "resolved": "Liz is here. Liz works at Xyz.",
        "replacements": [{"start": 13, "end": 16, "text": "Liz", "applied": True}],
        "blocks": [{"kind": "paragraph", "speaker": None, "sentences": [[0, 12], [13, 30]], "quoted": []}],
    }


def test_an_edge_gathers_its_evidence(nlp):
    document = nlp("Nora Quist works at Baltic Steel. She has worked at Baltic Steel since 2004.")
    (relation,) = document.relations
    assert len({evidence.sentence for evidence in relation.evidence}) == 2


def test_a_title_keeps_genders_apart(nlp):
    document = nlp("Mr. Powell spoke first. Powell was brief. Then she left.")
    assert (
        entity_at(document, "Mr. Powell")
        is entity_at(document, "Powell", 1)
        is not entity_at(document, "she")
    )


def test_a_name_is_one_entity_across_many_windows(nlp):
    filler = " ".join(f"Crate {number} held {number + 2} jars of honey." for number in range(400))
    document = nlp(f"Ingrid Halvorsen opened the store. {filler} Ingrid Halvorsen went home.")
    assert entity_at(document, "Ingrid Halvorsen", 0) is entity_at(document, "Ingrid Halvorsen", 1)


@given(
    st.lists(
        st.sampled_from(
            [*TEXT.split(), "Zoe\u0308", "👩‍🔬", "\r\n", "\t", "\xa0", "’s", "[SEP]", "\0", *"     "]
        )
    )
)
def test_offsets_slice_the_text(nlp, parts):
    assert_well_formed(nlp("".join(parts)), "".join(parts))


@pytest.mark.parametrize(
    "text", ["x" * 5000, "!" * 3000, "Ana and " * 700, "\u200d", "."], ids=lambda text: text[:8]
)
def test_odd_text_is_read(nlp, text):
    assert_well_formed(nlp(text), text)


@pytest.mark.parametrize("text", ["", " \r\n\t"])
def test_empty_text_gives_an_empty_result(nlp, text):
    document = nlp(text)
    assert (document.entities, document.relations, document.resolved_text()) == ((), (), text)


def test_documents_are_immutable_hashable_and_picklable(nlp):
    document = nlp(TEXT)
    assert {pickle.loads(pickle.dumps(document))} == {document}
    with pytest.raises(dataclasses.FrozenInstanceError):
        document.entities[0].name = "Jim"


def test_pipe_is_lazy_and_in_order(nlp):
    documents = nlp.pipe(itertools.cycle([TEXT, ""]))
    assert list(itertools.islice(documents, 3)) == [nlp(TEXT), nlp(""), nlp(TEXT)]


def test_threads_do_not_change_the_result(nlp):
    expected = relatum.load(threads=1)(ARTICLE)
    with ThreadPoolExecutor(3) as pool:
        assert set(pool.map(nlp, [ARTICLE] * 3)) == {expected}


@pytest.mark.parametrize(
    "options", [{}, {"scheme": "ontonotes"}, {"scheme": "litbank"}, {"beam": 4}], ids=str
)
def test_options_give_well_formed_documents(options):
    document = relatum.load(**options)(ARTICLE)
    assert_well_formed(document, ARTICLE)
    has_singletons = any(len(entity.mentions) == 1 for entity in document.entities)
    assert has_singletons == (options.get("scheme") != "ontonotes")
    assert document.relations


def test_relations_can_be_skipped_or_filtered(nlp):
    assert relatum.load(relations="none")(TEXT) == dataclasses.replace(nlp(TEXT), facts=(), relations=())
    certain = relatum.load(min_confidence=1)(TEXT)
    assert (certain.entities, certain.relations) == (nlp(TEXT).entities, ())
    assert all(each.applied == (each.confidence == 1) for each in certain.replacements)


@pytest.mark.parametrize(
    "options",
    [{"scheme": "ace"}, {"pronouns": "x"}, {"relations": "x"}, {"min_confidence": 2}, {"threads": 0}],
    ids=str,
)
def test_bad_options_are_named(options):
    with pytest.raises(relatum.OptionError, match=repr(*options.values())):
        relatum.load(**options)


def test_bad_text_is_refused(nlp):
    with pytest.raises(relatum.InputError, match="limit of 10 characters"):
        relatum.load(max_characters=10)(TEXT)
    with pytest.raises(relatum.InputError, match="surrogate at offset 2"):
        nlp("ab\ud83d")
    with pytest.raises(TypeError, match="not bytes"):
        nlp(b"text")
    with pytest.raises(TypeError, match="several texts"):
        nlp.pipe(TEXT)


def test_inference_needs_no_training_library_and_no_network():
    program = f"""
import sys
class NotInstalled:
    def find_spec(name, path, target=None):
        if name in ("torch", "transformers", "onnx", "sklearn", "relatum._training"):
            raise ModuleNotFoundError(name)
sys.meta_path.insert(0, NotInstalled)
def refuse(event, arguments):
    assert event not in ("socket.connect", "socket.getaddrinfo"), event
sys.addaudithook(refuse)
import relatum, relatum._cli.app
print(len(relatum.load()({TEXT!r}).relations))
"""
    assert subprocess.run([sys.executable, "-c", program], capture_output=True, text=True).stdout == "3\n"
