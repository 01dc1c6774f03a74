"""`relatum train` on a frozen encoder."""

import json
import os
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

import relatum
from relatum import Span
from relatum._cli.app import main
from relatum._core.corpus import AnnotatedText, FactMention, Triple
from relatum._core.options import PRONOUN_RESOLVERS
from relatum._model.folder import CARD, read_model
from relatum._network.heads import Heads
from relatum._network.labels import directed
from relatum._training.adapt.corpus import Item, Layers, dealt, read_items
from relatum._training.adapt.detector import SpanSample
from relatum._training.adapt.heads import CrossFittedHeads
from relatum._training.adapt.last_layers import exposing_inputs, last_layer, with_last_layer
from relatum._training.adapt.regression import Contests, cross_fit
from relatum._training.adapt.start import carried_over, corpus_labels
from tests.helpers import entity_at, named_relations, numerical_gradient
from tests.invented_corpora import write_ace, write_i2b2
from tests.tiny_corpus import TINY_MODEL, contents, write_results

TEXT = "Vera Lund works for Harwick Paper. She lives in Porto."


@pytest.fixture(scope="module")
def ace_model(tmp_path_factory):
    folder = tmp_path_factory.mktemp("ace")
    with pytest.raises(SystemExit, match="0"):
        main(["train", str(write_ace(folder / "corpus", 14)), "-o", str(folder / "model")])
    return folder / "model"


@pytest.fixture
def train(run, tmp_path):
    """From the tiny model, which makes a run quick."""

    def train(*arguments):
        return run("train", *arguments, "-o", tmp_path / "model", "--model", TINY_MODEL)

    return train


@pytest.mark.parametrize("relations", ["medlda", "llda", "svm"])
def test_a_model_takes_on_the_corpus_types(ace_model, relations):
    document = relatum.load(ace_model, relations=relations)(TEXT)
    assert [entity.type for entity in document.entities] == ["PER", "ORG", "GPE"]
    assert ("Vera Lund", "ORG-AFF", "Harwick Paper") in named_relations(document)


@pytest.mark.parametrize("pronouns", PRONOUN_RESOLVERS)
def test_every_resolver_knows_which_type_is_a_person(ace_model, pronouns):
    document = relatum.load(ace_model, pronouns=pronouns, relations="none")(TEXT)
    assert entity_at(document, "She").name == "Vera Lund"


def test_the_corpus_decides_what_a_mention_is(ace_model, nlp):
    text = "Vera Lund founded Harwick Paper in 2004."
    assert entity_at(nlp(text), "2004")
    assert not entity_at(relatum.load(ace_model)(text), "2004")


def test_relations_join_only_the_types_that_they_did(ace_model):
    allowed = read_model(ace_model).relations["medlda"].argument_types
    assert allowed["ORG-AFF"] == [["PER", "ORG"]]
    assert allowed["PART-WHOLE"] == [["GPE", "GPE"], ["ORG", "ORG"]]


def test_the_folder_says_what_it_was_trained_from(ace_model):
    about = read_model(ace_model).about
    (record,) = about["adaptations"]
    assert about["licence"] == read_model("en").about["licence"]
    assert (record["model"], record["corpora"]) == ("en", [str(ace_model.with_name("corpus"))])
    assert (record["training"]["documents"], record["held_out"]["documents"]) == (12, 2)
    assert len(record["scores"]) == 5
    assert all(score["after"] >= max(score["before"], 0.8) for score in record["scores"].values())
    assert record["corpora"][0] in (ace_model / CARD).read_text(encoding="utf-8")


def test_the_scores_are_those_of_evaluate(train, run, tmp_path):
    corpus, dev = write_i2b2(tmp_path / "corpus", 4), write_i2b2(tmp_path / "dev", 1)
    status, output, errors = train(corpus, "--dev", dev)
    assert status == 0
    assert "fitting the hybrid model" in errors
    assert "1 held-out documents are also trained on" in errors
    report = json.loads(run("evaluate", dev, "--model", tmp_path / "model", "--json")[1])
    (row,) = (line for line in output.splitlines() if "CoNLL" in line)
    assert float(row.split()[-1]) == pytest.approx(100 * report["coreference"]["conll"]["f1"], abs=0.05)


def test_layers_without_labels_stay_as_they_were(train, tmp_path):
    assert train(write_results(tmp_path / "corpus.jsonl", 6, types={}, relations={}))[0] == 0
    before, after = read_model(TINY_MODEL), read_model(tmp_path / "model")
    assert replace(after.encoder.labels, schemes=("gum",)) == before.encoder.labels
    assert after.encoder.network == before.encoder.network
    changed = {name for name, old in before.encoder.heads.items() if (after.encoder.heads[name] != old).any()}
    assert {name.partition(".")[0] for name in changed} - {"span"} == {"new", "link"}
    np.testing.assert_allclose(
        *(each.relations["medlda"].classifier.eta for each in (before, after)), rtol=1e-6
    )


def test_old_relations_join_the_new_types(train, tmp_path):
    assert train(write_results(tmp_path / "corpus.jsonl", 6, relations={}))[0] == 0
    document = relatum.load(tmp_path / "model")("Mira works at Norvane.")
    assert [entity.type for entity in document.entities] == ["human", "firm"]
    assert named_relations(document) == {("Mira", "ORG-AFF", "Norvane")}


def test_a_corpus_of_relations_alone_leaves_coreference_alone(train, tmp_path):
    rows = [("works at", "Norvane", "Employer(e2,e1)"), ("likes", "Norvane", "Other")]
    lines = (
        f'{number}\t"<e1>{name}</e1> {verb} <e2>{other}</e2>."\n{label}\nComment:\n\n'
        for number, name in enumerate(["Mira", "Anton", "Odile", "Bram"] * 5)
        for verb, other, label in rows
    )
    (tmp_path / "semeval.txt").write_text("".join(lines))
    assert train(tmp_path / "semeval.txt")[0] == 0
    assert read_model(tmp_path / "model").coreference == read_model(TINY_MODEL).coreference
    document = relatum.load(tmp_path / "model")("Caleb works at Pellam.")
    assert named_relations(document) == {("Pellam", "Employer", "Caleb")}


def test_a_corpus_without_links_keeps_the_way_of_linking(train, tmp_path):
    (corpus := tmp_path / "brat").mkdir()
    for number, name in enumerate(["Mira", "Bram", "Mira", "Bram"]):
        (corpus / f"{number}.txt").write_text(f"{name} works at Norvane. {name} saw Graz.")
        marks = f"T1\thuman 0 4\t{name}\nT2\tfirm 14 21\tNorvane\nT3\thuman 23 27\t{name}\n"
        (corpus / f"{number}.ann").write_text(marks)
    for suffix in ("txt", "ann"):
        (corpus / f"empty.{suffix}").touch()
    status, output, _ = train(corpus)
    assert status == 0
    assert "CoNLL" not in output
    document = relatum.load(tmp_path / "model")("Mira works at Norvane. Mira saw Graz.")
    assert [(each.type, len(each.mentions)) for each in document.entities] == [("human", 2), ("firm", 1)]


def test_the_same_seed_gives_the_same_model_without_pytorch(train, tmp_path):
    corpus = write_results(tmp_path / "corpus.jsonl", 8)
    assert train(corpus, "--seed", 4)[0] == 0
    (tmp_path / "torch.py").write_text("raise ImportError")
    command = [sys.executable, "-m", "relatum", "train", corpus, "-o", "again", "--model", TINY_MODEL]
    subprocess.run([*command, "--seed=4"], check=True, cwd=tmp_path, env=os.environ | {"PYTHONHASHSEED": "7"})
    assert contents(tmp_path / "again") == contents(tmp_path / "model")


def test_a_trained_model_can_be_trained_again(run, tmp_path):
    corpus = write_results(
        tmp_path / "corpus.jsonl", 3, types={"person": "PER", "place": "GPE"}, relations={}
    )
    start = TINY_MODEL.with_name("model-format-2")
    assert run("train", corpus, "-o", tmp_path / "model", "--model", start)[0] == 0
    model = read_model(tmp_path / "model")
    assert model.encoder.labels.entity_kinds == ("place", "person")
    assert len(model.about["adaptations"]) == 2


@pytest.mark.parametrize(
    ("documents", "arguments", "status", "message"),
    [
        (2, [], 1, "needs 3 documents"),
        (3, [], 1, "needs 10 related"),
        (8, ["--epochs", "2"], 2, "need --fine-tune"),
        (8, ["--threads", "0"], 2, "at least 1"),
        (8, ["--dev", "missing"], 1, "No such file"),
    ],
)
def test_what_cannot_work_is_refused(train, tmp_path, documents, arguments, status, message):
    result = train(write_results(tmp_path / "corpus.jsonl", documents), *arguments)
    assert result[0] == status
    assert message in result[2]
    assert not (tmp_path / "model").exists()


def test_a_corpus_without_labels_is_refused(train, tmp_path):
    (tmp_path / "corpus.jsonl").write_text('{"sentences": [["Hello", "."]], "clusters": []}\n' * 3)
    assert "have no mentions" in train(tmp_path / "corpus.jsonl")[2]


def test_a_folder_of_other_files_is_refused_before_the_work(train, tmp_path):
    (tmp_path / "model").mkdir()
    (tmp_path / "model" / "manifest.json").write_text("{}")
    assert "will not be replaced" in train(tmp_path / "missing")[2]


def test_a_failed_run_leaves_the_old_model(train, tmp_path, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    corpus = write_results(tmp_path / "corpus.jsonl", 3, relations={})
    assert train(corpus)[0] == 0
    before = contents(tmp_path / "model")
    monkeypatch.setattr("relatum._training.adapt.run.with_best_thresholds", interrupt)
    assert train(corpus, "--seed", 1)[0] != 0
    assert contents(tmp_path / "model") == before
    assert sorted(path.name for path in tmp_path.iterdir()) == ["corpus.jsonl", "model"]


def test_what_stacks_on_the_heads_gets_ones_that_did_not_see_the_document(tmp_path):
    def fitted(items):
        layers = Layers.of(items)
        labels = corpus_labels(running, items, layers, own_scheme=True)
        parts = carried_over(start, labels, "gum").encoder
        heads = CrossFittedHeads(parts, running, items, np.random.default_rng(0))
        heads.refit(layers._replace(links=False))
        return {
            item.text.id: analyser.reader.heads.weights["type.matrix"] for item, analyser in heads.unseen()
        }

    start = read_model(TINY_MODEL)
    running = start.encoder.analyser(1)
    first, *others = read_items([write_results(tmp_path / "corpus.jsonl", 3, relations={})])
    fewer = Item.of(replace(first.text, types=dict(list(first.text.types.items())[:2])))
    one, other = fitted([first, *others]), fitted([fewer, *others])
    assert [name for name in one if np.array_equal(one[name], other[name])] == [first.text.id]


def test_a_fact_holds_where_it_is_stated_or_else_wherever_its_entities_meet():
    ana, her, acme = Span(0, 1), Span(2, 3), Span(4, 5)
    fact = Triple(1, "Employs", 0)
    text = AnnotatedText(
        id="a", words=tuple("abcde"), sentences=(Span(0, 5),), chains=((ana, her), (acme,)), facts=(fact,)
    )

    def related(text):
        return {(one, other, *labels) for one, other, labels in Item.of(text).example.pairs if labels}

    label = directed("Employs", reversed=True)
    assert related(text) == {(ana, acme, label), (her, acme, label)}
    assert related(replace(text, fact_mentions=(FactMention(fact, acme, her),))) == {(her, acme, label)}


def test_each_fold_gets_its_share_of_a_mixed_corpus(tmp_path):
    typed = read_items([write_results(tmp_path / "typed.jsonl", 3, relations={})])
    plain = read_items([write_results(tmp_path / "plain.jsonl", 9, types={}, relations={})])
    folds = dealt([*typed, *plain], 3, np.random.default_rng(0))
    assert [sum(bool(item.example.types) for item in fold) for fold in folds] == [1, 1, 1]


def test_the_gradient_of_the_regression():
    random = np.random.default_rng(0)
    inputs = tuple(random.normal(size=shape).astype(np.float32) for shape in ((5, 1, 3), (5, 4, 2)))
    offsets = np.tile([0.3, 0, 0, 0, 0, -np.inf], (5, 1))
    contests = Contests(inputs, offsets, np.eye(5, 6, dtype=bool) | np.eye(1, 6, 2, dtype=bool))
    first, second = random.normal(size=(3, 1)), random.normal(size=(2, 1))
    expected = numerical_gradient(lambda point: contests.loss((first, point))[0], second, step=1e-2)
    np.testing.assert_allclose(contests.loss((first, second))[1][1], expected, atol=1e-3)


def test_the_gradient_of_the_detector():
    random = np.random.default_rng(0)
    heads = {name: weight.astype(np.float64) for name, weight in read_model(TINY_MODEL).encoder.heads.items()}
    spans = np.array([0, 0, 2, 3]), np.array([1, 4, 4, 5])
    sample = SpanSample(random.normal(size=(5, 32)), *spans, np.arange(4) < 2, np.array([1, 0.5, 0.1, 1]))
    gradient = sample.gradient(heads)
    assert set(gradient) == {name for name in heads if name.startswith("span.")}
    for name, slope in gradient.items():
        step = 1e-6 * random.normal(size=slope.shape)
        ahead, behind = (sample.loss(Heads(heads | {name: heads[name] + way * step})) for way in (1, -1))
        assert (ahead - behind) / 2 == pytest.approx((slope * step).sum(), rel=1e-3)


@pytest.mark.parametrize("signal", [True, False])
def test_the_regression_leaves_its_start_only_for_what_generalises(signal):
    random = np.random.default_rng(0)
    inputs = random.normal(size=(3, 100, 1, 20)).astype(np.float32)
    truth = inputs[:, :, 0, 0] > 0 if signal else random.random((3, 100)) < 0.5
    folds = [
        Contests((x,), np.zeros((100, 2)), np.column_stack([~y, y]))
        for x, y in zip(inputs, truth, strict=True)
    ]
    (weights,) = cross_fit(folds, (np.zeros((20, 1)),))[-1]
    assert weights[0, 0] > 3 if signal else abs(weights).max() < 0.1


def test_a_last_layer_gives_its_heads_scores():
    heads, random = read_model(TINY_MODEL).encoder.heads, np.random.default_rng(0)
    words, pair = (
        random.normal(size=(6, 32)).astype(np.float32),
        (np.array([0]), np.array([4]), np.arange(6) == 0),
    )
    layer = random.normal(size=last_layer(heads, "relation").shape)
    parts = replace(read_model(TINY_MODEL).encoder, heads=with_last_layer(heads, "relation", layer))
    changed = parts.analyser(1).reader.heads
    expected = exposing_inputs(heads).relation_vectors(words, *pair) @ layer
    np.testing.assert_allclose(
        changed.relation_scores(changed.relation_vectors(words, *pair)), expected, atol=0.1
    )
