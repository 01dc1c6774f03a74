"""A recipe, from the corpora to a model folder, on a tiny encoder and a slice of the data."""

import logging
import re
import shutil
import subprocess
from dataclasses import asdict, replace

import pytest

from recipes.written_passages import document_lines

pytest.importorskip("torch", reason="needs the train extra")
pytest.importorskip("transformers", reason="needs the train extra")

import relatum
from recipes.build import about, build
from recipes.earlier_models import named_model
from recipes.mix import Mix
from recipes.settings import DataSettings, Recipe
from relatum._model.finding import SHIPPED
from relatum._training.loop import Schedule
from tests.conftest import ROOT
from tests.helpers import assert_well_formed
from tests.tiny_roberta import save_roberta

RECIPE = """
score_every = 10
heads_from = "fast"
encoder = { name = 'BASE', licence = "MIT" }
windows = { size = 400, context = 60 }
schedule = { steps = 30, encoder_rate = 3e-3, head_rate = 3e-4, warm_up_steps = 5 }

[adapters]
rank = 4
width = 384
vector_layers = [2]
attention_layers = [2]
attention_reach = 8
attention_channels = 2

[data]
most_examples = 6
renamed_share = 0.2
regendered_share = 0.2
examples_per_step = { "gum excerpts" = 1, articles = 1, "short documents" = 2 }

[facts]
schedule = { steps = 10, head_rate = 0, fact_rate = 1e-3, warm_up_steps = 2 }

[facts.data]
most_examples = 6
renamed_share = 0
regendered_share = 0
examples_per_step = { "written facts" = 2 }

[stack]
opening_biases = { pronoun = -1.0 }
min_confidence = 0.45
least_feature_count = 2
thresholds = { gum = { linked = 0.1, alone = 0.2 }, ontonotes = { linked = 0.1 } }
"""
STUDENT = """
score_every = 4
encoder_from = "fast"
heads_from = "fast"
encoder = { name = "unused", licence = "Apache-2.0" }
windows = { size = 320 }
teaching = { teacher = "fast", lessons = 3 }
schedule = { steps = 4, encoder_rate = 1e-5, head_rate = 1e-5, frozen_layers = 5 }
stack = { opening_biases = {}, min_confidence = 0.45, least_feature_count = 2, thresholds = {} }

[data]
most_examples = 2
renamed_share = 0.2
regendered_share = 0.2
examples_per_step = { "short documents" = 1, "written facts" = 1 }
courses = { plain = { "wikinews text" = 1 }, contests = { "fiction contests" = 1 } }
"""


def test_a_run_resumes_refuses_other_settings_and_writes_a_model(data, tmp_path, monkeypatch, caplog):
    def killed_at_step_15(schedule, step):
        if step == 15:
            raise KeyboardInterrupt
        return rate_factor(schedule, step)

    base = save_roberta(tmp_path / "base", map(" ".join, document_lines("news")), spread=0.02)
    recipe, work = tmp_path / "tiny.toml", tmp_path / "work"
    settings, rate_factor = RECIPE.replace("BASE", str(base)), Schedule.rate_factor
    monkeypatch.setattr("recipes.warm_start._WORDS", 2000)
    caplog.set_level(logging.INFO)
    recipe.write_text(settings)
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):  # noqa: PT012
        patch.setattr(Schedule, "rate_factor", killed_at_step_15)
        build(recipe, data, work)

    recipe.write_text(settings.replace('articles = 1, "short', 'articles = 2, "short'))
    with pytest.raises(relatum.OptionError, match="other settings or data"):
        build(recipe, data, work)

    recipe.write_text(settings)
    build(recipe, data, work)
    assert "after step 10" in caplog.text
    assert re.findall(r"dev after step (\d+): GUM \d", caplog.text) == ["10", "20", "30", "10"]
    assert re.search(r"written facts \d", caplog.text)
    text = "Ana Ruiz works for Xyz in Leeds. She likes the city."
    document = relatum.load(work / "tiny", base=base)(text)
    assert_well_formed(document, text)
    # So short a run finds mentions only by chance, but it does learn.
    first, *_, last = map(float, re.findall(r" tag (\d+\.\d+),", caplog.text))
    assert last < 0.8 * first


def test_a_second_student_learns_from_the_lessons_of_the_first(data, tmp_path, monkeypatch, caplog):
    monkeypatch.setattr("recipes.build.finish", lambda *_: None)
    caplog.set_level(logging.INFO)
    for name in ("one", "other"):
        (tmp_path / f"{name}.toml").write_text(STUDENT)
        build(tmp_path / f"{name}.toml", data, tmp_path / "work")
    assert len(list(tmp_path.glob("work/lessons-*/*"))) == 6
    assert caplog.text.count("taught imitation") == 2
    assert "LitBank, fold 0 train" in about(Recipe.read(tmp_path / "one.toml"))["training_data"]


def test_a_model_is_read_from_an_earlier_commit(tmp_path, monkeypatch):
    def git(*arguments):
        settings = ("-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "core.compression=0")
        return subprocess.check_output(["git", "-C", tmp_path, *settings, *arguments], text=True).strip()

    folder = shutil.copytree(SHIPPED / "large", tmp_path / "src/relatum/models/old")
    git("init"), git("add", "."), git("commit", "-m", "A model")
    shutil.rmtree(folder)
    monkeypatch.setattr("recipes.earlier_models._REPOSITORY", tmp_path)
    assert named_model(f"old@{git('rev-parse', '--short', 'HEAD')}").about == named_model("large").about
    with pytest.raises(relatum.ModelError, match="whole history"):
        named_model("old@0000000")


def test_the_fingerprint_follows_the_examples(data):
    mix = Mix.read(data, DataSettings({"articles": 1}, 0, 0, most_examples=2))
    first, second = (source := mix.sources["articles"]).examples
    changes = [(first,), (first, replace(second, pairs=())), (first, replace(second, types={}))]
    prints = {
        replace(mix, sources={"articles": replace(source, examples=each)}).fingerprint for each in changes
    }
    assert len(prints | {mix.fingerprint}) == 4


def test_a_shipped_model_is_not_replaced_unasked(tmp_path):
    with pytest.raises(relatum.OptionError, match="--ship"):
        build(ROOT / "recipes/en.toml", tmp_path, SHIPPED)


@pytest.mark.parametrize("name", ["en", "fast", "large", "seeds/en", "seeds/fast"])
def test_each_shipped_model_has_a_recipe(name):
    recipe = Recipe.read(ROOT / f"recipes/{name}.toml")
    assert asdict(recipe)["stack"]["thresholds"].keys() == {"gum", "ontonotes", "litbank"}


def test_a_misspelt_setting_is_named(tmp_path):
    (tmp_path / "a.toml").write_text(RECIPE.replace("head_rate", "heads_rate"))
    with pytest.raises(relatum.OptionError, match="heads_rate"):
        Recipe.read(tmp_path / "a.toml")
