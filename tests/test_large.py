"""A model with adapters, from its folder to its results, on a tiny random RoBERTa."""

# ruff: noqa: E402 (the imports need the extra that the first lines check for)

import os
import shutil
import socket
import subprocess
import sys
from dataclasses import replace
from random import Random

import pytest

torch = pytest.importorskip("torch", reason="needs the train extra")
pytest.importorskip("transformers", reason="needs the train extra")

import relatum
from relatum._core.options import PRONOUN_RESOLVERS
from relatum._model.folder import read_model, write_model
from relatum._network.adapters import BASE_WEIGHTS
from relatum._network.windows import Windowing
from relatum._text.layout import lay_out
from relatum._text.words import Words
from relatum._training.adapt.corpus import Layers, read_items
from relatum._training.adapt.teacher import Teacher
from relatum._training.loop import Checkpoint, Schedule, train_network
from relatum._training.network import Network
from tests.helpers import assert_well_formed, named_relations
from tests.tiny_corpus import FIXTURES, contents, passage, write_results
from tests.tiny_roberta import adapted, save_roberta

TEXT = "Mira works at Norvane. She lives in Graz."


@pytest.fixture(scope="module")
def base(tmp_path_factory):
    return save_roberta(
        tmp_path_factory.mktemp("base"), [f" {passage(Random(each))}" for each in range(20)], spread=0.02
    )


@pytest.fixture(scope="module")
def model(base, tmp_path_factory):
    """Taught by a tiny ONNX model, whose other parts it keeps."""
    work, start = tmp_path_factory.mktemp("large"), read_model(FIXTURES / "model-format-4")
    items = read_items([write_results(work / "corpus.jsonl", 20)])
    teacher = Teacher(start, "trained", start.encoder.analyser(1), Layers.of(items))
    examples = [teacher.completed(item.example) for item in items]
    torch.manual_seed(0)
    network = Network(*adapted(base), start.encoder.genders, start.encoder.labels, Windowing(200, context=30))
    schedule = Schedule(300, encoder_rate=1e-2, head_rate=3e-3, warm_up_steps=10, masked_share=0)
    train_network(
        network,
        lambda random: [examples[random.integers(20)]],
        schedule,
        Checkpoint(work / "a.pt", every=300),
    )
    write_model(replace(start, encoder=network.stored()), work / "model", "card")
    return work / "model"


def test_it_gives_entities_links_and_relations(model, base):
    document = relatum.load(model, base=base, min_confidence=0.3)(TEXT)
    assert document.resolved_text() == "Mira works at Norvane. Mira lives in Graz."
    assert named_relations(document) == {("Mira", "WorksAt", "Norvane"), ("Mira", "LivesIn", "Graz")}


@pytest.mark.parametrize(
    "text", ["", " \n", "\u200d", "<s> </s> <mask>", "x" * 3000, f"{TEXT} " * 40, "a " * 900]
)
def test_any_text_gives_a_well_formed_record(model, base, text):
    assert_well_formed(relatum.load(model, base=base)(text), text)


def test_every_resolver_runs_on_it(model, base):
    for name in PRONOUN_RESOLVERS:
        assert (
            "Mira lives"
            in relatum.load(model, base=base, pronouns=name, min_confidence=0)(TEXT).resolved_text()
        )


def test_it_stores_no_weight_of_the_base_and_saves_to_the_same_bytes(model, tmp_path):
    loaded = read_model(model)
    stored = {name.rpartition(".")[2] for name in loaded.encoder.network.weights if name.startswith("layers")}
    assert stored == {"up", "down"}
    write_model(loaded, tmp_path / "copy", "card")
    assert contents(tmp_path / "copy") == contents(model)


def test_it_leaves_the_hosts_threads_and_random_numbers_alone(model, base):
    before = torch.get_num_threads(), torch.get_rng_state().tolist()
    relatum.load(model, base=base, threads=before[0] + 1)(TEXT)
    assert (torch.get_num_threads(), torch.get_rng_state().tolist()) == before


@pytest.mark.parametrize("options", [[], ["--fine-tune", "--epochs", 2]])
def test_it_can_be_adapted(run, model, base, tmp_path, options):
    types = {"person": "who", "organization": "what", "place": "where"}
    corpus = write_results(tmp_path / "corpus.jsonl", 10, types, relations={})
    assert run("train", corpus, "-o", tmp_path / "mine", "--model", model, "--base", base, *options)[0] == 0
    document = relatum.load(tmp_path / "mine", base=base)(TEXT)
    assert [entity.type for entity in document.entities] == ["who", "what", "where"]
    same_adapters = (
        contents(tmp_path / "mine")["adapters.safetensors"] == contents(model)["adapters.safetensors"]
    )
    assert same_adapters == (not options)


def test_other_weights_are_refused(model, base, tmp_path):
    with pytest.raises(relatum.ModelError, match=r"cannot read .*huggingface\.co/tests/tiny"):
        relatum.load(model, base=tmp_path)
    shutil.copy(base / BASE_WEIGHTS, tmp_path)
    with (tmp_path / BASE_WEIGHTS).open("ab") as weights:
        weights.write(b" ")
    with pytest.raises(relatum.ModelError, match="checksum is wrong"):
        relatum.load(model, base=tmp_path)


def test_without_a_network_one_line_says_what_to_do(model, tmp_path):
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        hub = {"HF_ENDPOINT": f"http://127.0.0.1:{unheard.getsockname()[1]}", "HF_HOME": str(tmp_path)}
        command = [sys.executable, "-m", "relatum", "extract", "-", "--model", model]
        result = subprocess.run(command, input=TEXT, text=True, capture_output=True, env=os.environ | hub)
    (line,) = result.stderr.splitlines()
    assert result.returncode != 0
    assert "go online once" in line
    assert "--base" in line


def test_without_the_extra_one_line_names_it(model, monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    with pytest.raises(relatum.RelatumError, match=r"needs torch.*\[large\]"):
        relatum.load(model)


@pytest.mark.parametrize("device", ["gpu", "cuda:99", "meta"])
def test_a_device_that_is_not_there_is_refused(model, base, device):
    with pytest.raises(relatum.OptionError, match=f"cannot use the device '{device}'"):
        relatum.load(model, base=base, device=device)


def test_a_whole_model_takes_no_device():
    with pytest.raises(relatum.OptionError, match="--model large"):
        relatum.load("fast", device="cuda")


@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")
def test_a_gpu_agrees_with_the_cpu(model, base):
    on_cpu, on_gpu = (relatum.load(model, base=base, device=each)(TEXT) for each in ("cpu", "cuda"))
    assert named_relations(on_gpu) == named_relations(on_cpu)


def test_a_heading_ends_in_the_full_stop_of_running_text():
    splitter = read_model("large").encoder.splitter()
    headed = Words.from_layout(lay_out("New engineer\n\nVera Lund starts today.")).encoder_forms
    running = Words.from_text("New engineer. Vera Lund starts today.").forms
    assert splitter.split(headed).ids.tolist() == splitter.split(running).ids.tolist()


@pytest.mark.download
def test_the_shipped_model_downloads_its_base_and_reads_a_paragraph():
    text = "Vera Lund works for Harwick Paper. She lives in Leeds with her brother."
    document = relatum.load("large")(text)
    assert_well_formed(document, text)
    assert "Vera Lund lives in Leeds" in document.resolved_text()
    assert {("Vera Lund", "ORG-AFF", "Harwick Paper"), ("Vera Lund", "GEN-AFF", "Leeds")} <= named_relations(
        document
    )
