import json
import pickle
import subprocess
import sys
from importlib.metadata import entry_points
from inspect import signature

import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import Doc, DocBin
from spacy.training import Example

import relatum
import relatum._integrations.spacy_factory

TEXT = "Liz is here. She works at Xyz."
RESOLVED = "Liz is here. Liz works at Xyz."
LISTS = ("entities", "quotes", "facts", "relations")
UNTIDY = "Ida: I work at <b>Norvik</b>.[1]\nBo_Lind: I do not.\n\nName | City\nIda Holm | Cork"


@pytest.fixture(scope="module")
def blank():
    pipeline = spacy.blank("en")
    pipeline.add_pipe("relatum", config={"threads": 2})
    return pipeline


def results(doc):
    clusters = {
        key: (group.attrs, [(span.start, span.end, span.label_) for span in group])
        for key, group in doc.spans.items()
    }
    # Through JSON, since DocBin reads lists back as tuples.
    lists = json.loads(json.dumps([doc._.get(f"relatum_{name}") for name in LISTS]))
    return clusters, doc._.relatum_resolved, *lists


def evidence_sentences(doc):
    relations = doc._.relatum_relations
    return {doc.text[slice(*evidence["sentence"])] for each in relations for evidence in each["evidence"]}


def run_python(program):
    command = [sys.executable, "-c", program]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True, timeout=300).stdout


@pytest.mark.parametrize("text", [TEXT, "A headline\n\nLiz works at Xyz Corp.", UNTIDY, "", " \n", "\u200b"])
def test_a_blank_pipeline_gives_what_relatum_itself_does(blank, nlp, text):
    doc, record = blank(text), nlp(text).to_dict()
    assert results(doc)[1:] == (record["resolved"], *(record[name] for name in LISTS))


def test_clusters_are_span_groups(blank):
    doc = blank(TEXT)
    assert results(doc)[:2] == (
        {"coref_clusters_1": ({"entity": 0, "name": "Liz"}, [(0, 1, "person"), (4, 5, "person")])},
        RESOLVED,
    )


@pytest.mark.filterwarnings("ignore:.W101")
def test_joined_documents_keep_their_clusters_apart(blank):
    stored = DocBin(docs=blank.pipe([TEXT, "Tom left. He was ill.", TEXT])).to_bytes()
    docs = DocBin().from_bytes(stored).get_docs(spacy.blank("en").vocab)
    clusters = Doc.from_docs(list(docs))._.relatum_clusters
    assert [list(map(str, cluster)) for cluster in clusters] == [
        ["Liz", "She"],
        ["Tom", "He"],
        ["Liz", "She"],
    ]


def test_it_takes_the_options_of_load_and_saves_them(tmp_path):
    pipeline = spacy.blank("en")
    pipeline.add_pipe("relatum", config={"known": [{"key": "P7", "name": "Liz"}], "device": "cpu"})
    assert set(pipeline.config["components"]["relatum"]) - {"factory"} == {
        *signature(relatum.load).parameters
    } - {"explain"}
    pipeline.to_disk(tmp_path)
    doc = spacy.load(tmp_path)(TEXT)
    assert [span.kb_id_ for span in doc.spans["coref_clusters_1"]] == ["P7", "P7"]


def test_white_space_tokens_stay_and_do_not_shift_the_spans(blank):
    text = "\n  Liz   is \u200b here.\r\n\r\n\tShe works\nat Xyz.  "
    doc = blank(text)
    assert doc.to_json()["tokens"] == blank.make_doc(text).to_json()["tokens"]
    assert [span.text for span in doc.spans["coref_clusters_1"]] == ["Liz", "She"]
    assert doc._.relatum_resolved == text.replace("She", "Liz")


def test_merged_tokens_stay_and_are_understood(blank):
    words = ["John Smith", "lives", "in", "New York", ".", "He", "is", "tired", "."]
    doc = blank(Doc(blank.vocab, words=words))
    assert [token.text for token in doc] == words
    assert [(span.start, span.end) for span in doc.spans["coref_clusters_1"]] == [(0, 1), (5, 6)]
    assert "New York" in [entity["name"] for entity in doc._.relatum_entities]


TOKENS = ["Liz", "She", "left", ".", " ", "\n\n", "\x00", "\xad", " Tom ", "Zoe\u0308", "Ann Lee's", "her"]


@given(st.lists(st.tuples(st.sampled_from(TOKENS), st.booleans(), st.sampled_from([True, False, None]))))
def test_any_tokens_give_spans_that_hold_their_mentions(blank, tokens):
    words, spaces, starts = ([token[field] for token in tokens] for field in range(3))
    doc = blank(Doc(blank.vocab, words=words, spaces=spaces, sent_starts=starts))
    assert [token.text for token in doc] == words
    for group in doc.spans.values():
        for span, mention in zip(
            group, doc._.relatum_entities[group.attrs["entity"]]["mentions"], strict=True
        ):
            assert span.start_char <= mention["start"] < mention["end"] <= span.end_char


def test_a_span_takes_in_the_full_stop_that_is_part_of_its_token(blank):
    doc = blank("Acme Corp. is large. Liz works at Acme Corp.")
    assert [span.text for span in doc.spans["coref_clusters_1"]] == ["Acme Corp.", "Acme Corp."]


def test_complete_sentence_boundaries_are_kept(blank):
    doc = blank.make_doc(TEXT.replace(". ", ".\n\n"))
    for token in doc[1:]:
        token.is_sent_start = False
    assert evidence_sentences(blank(doc)) == {doc.text}
    assert len(list(doc.sents)) == 1


def test_partial_sentence_boundaries_are_added_to(blank):
    doc = blank.make_doc("Liz is here. She works at Xyz  these days.")
    assert doc[8].is_space
    doc[8].is_sent_start = True
    assert evidence_sentences(blank(doc)) == {"She works at Xyz"}


def test_a_second_run_replaces_clusters_and_leaves_other_spans(blank):
    doc = blank.make_doc(TEXT)
    doc.spans["coref_clusters_7"] = doc.spans["mine"] = [doc[:1]]
    assert set(blank(doc).spans) == {"mine", "coref_clusters_1"}


def test_results_survive_docbin(blank):
    doc = blank(TEXT)
    stored = DocBin(docs=[doc], store_user_data=True).to_bytes()
    (copy,) = DocBin().from_bytes(stored).get_docs(spacy.blank("en").vocab)
    assert results(copy) == results(doc)


def test_a_trained_pipeline_is_saved_and_loaded_with_its_settings(tmp_path):
    spacy.util.fix_random_seed(0)
    trained = spacy.blank("en")
    trained.add_pipe("senter")
    example = Example.from_dict(trained.make_doc(TEXT), {"sent_starts": [1, -1, -1, -1, 1, -1, -1, -1, -1]})
    optimizer = trained.initialize(lambda: [example])
    for _ in range(20):
        trained.update([example], sgd=optimizer)
    trained.add_pipe("relatum", config={"relations": "none"})
    trained.to_disk(tmp_path)
    doc = spacy.load(tmp_path)(TEXT)
    assert [sentence.text for sentence in doc.sents] == ["Liz is here.", "She works at Xyz."]
    assert (doc._.relatum_resolved, doc._.relatum_relations) == (RESOLVED, [])


def test_a_used_component_can_be_pickled_for_a_spawned_process(blank):
    expected = results(blank(TEXT))
    component = pickle.loads(pickle.dumps(blank.get_pipe("relatum")))
    assert results(component(blank.make_doc(TEXT))) == expected


def test_two_processes_after_the_parent_has_run_the_model():
    # In a process of its own, so that a deadlock fails this test instead of hanging them all.
    program = f"""
import spacy, relatum._integrations.spacy_factory
nlp = spacy.blank("en")
nlp.add_pipe("relatum", config={{"threads": 2}})
texts = [{TEXT!r}, "Tom left. He was tired.", "", "Ana sang. She bowed."]
def results(docs):
    return [(doc.user_data, doc.spans.to_bytes()) for doc in docs]
alone = results(nlp.pipe(texts))
print(results(nlp.pipe(texts, n_process=2, batch_size=1)) == alone == results(nlp.pipe(texts)))
"""
    assert run_python(program) == "True\n"


@pytest.mark.parametrize(
    ("config", "error"),
    [
        ({"scheme": "ace"}, relatum.OptionError),
        ({"threads": 0}, relatum.OptionError),
        ({"model": "missing"}, relatum.ModelError),
    ],
)
def test_bad_settings_fail_when_the_component_is_added(blank, config, error):
    with pytest.raises(error):
        blank.add_pipe("relatum", name="second", config=config)


def test_a_text_over_the_limit_is_refused(blank):
    with pytest.raises(relatum.InputError, match="limit of 5 characters"):
        blank.create_pipe("relatum", config={"max_characters": 5})(blank.make_doc(TEXT))


@pytest.mark.skipif(
    not entry_points(group="spacy_factories", name="relatum"), reason="needs the package to be installed"
)
def test_the_entry_point_alone_finds_the_component_and_loads_it_late():
    program = f"""
import sys, spacy
nlp = spacy.blank("en")
print([name for name in ("relatum._pipeline.engine", "onnxruntime", "tokenizers") if name in sys.modules])
nlp.add_pipe("relatum")
print(nlp({TEXT!r})._.relatum_resolved)
"""
    assert run_python(program) == f"[]\n{RESOLVED}\n"


def test_another_language_is_left_as_it_is(blank):
    doc = blank(text := "Die Ärztin heißt Ida Marsh. Sie wohnt hier.")
    assert (doc._.relatum_resolved, doc._.relatum_entities, dict(doc.spans)) == (text, [], {})
