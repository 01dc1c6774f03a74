import lzma

import pytest

from recipes import fetch
from tests.repositories import git, repository, run_fetch, zipped

FILES = {
    "splits.md": "# Splits\n\n## dev\n\n  * G_a\n  * G_web_b\n\n## extra\n\n  * G_c\n\n## train\n\n  * G_d\n",
    **{f"dep/G_{name}.conllu": name for name in ("a", "web_b", "c", "d")},
    "data/folds/0/dev.ids": "a\r\n",
    "data/one part.tsv": "one",
    "data/two.tsv": "two",
    "data/items.json": '[{"a": 1},\n {"a": 2}]',
}
CORPORA = """
[["coref/split"]]
SOURCE
splits = { file = "splits.md", take = ["train", "dev"], without = "G_web_*" }
files."dep/*.conllu" = "{split}/"

[["coref/mixed"]]
SOURCE
fill = ["one part", "two"]
files."data/{}.tsv" = "{}/"
files."data/folds/*/*.ids" = "folds/"
files."data/items.json" = "test.jsonl.xz"

[["coref/mixed"]]
SOURCE
unzip = "all.zip"
files."**/TRAIN.TXT" = "TRAIN.TXT"

[["coref/broken"]]
SOURCE
files."data/two.tsv" = "./"
files."data/absent.tsv" = "./"
"""


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Runs the command on the corpora above, which come from a local repository."""
    source = repository(
        tmp_path / "upstream", FILES | {"all.zip": zipped("all/training/TRAIN.TXT", "zipped")}
    )
    (tmp_path / "upstream/data/two.tsv").write_text("changed later")
    git(tmp_path / "upstream", "commit", "--all", "--message", "Change the data")
    monkeypatch.setattr(fetch, "CORPORA", tmp_path / "corpora.toml")
    fetch.CORPORA.write_text(CORPORA.replace("SOURCE", source))
    return run_fetch


def contents(folder):
    return {
        path.relative_to(folder).as_posix(): (lzma.decompress if path.suffix == ".xz" else bytes)(
            path.read_bytes()
        )
        for path in folder.rglob("*")
        if path.is_file()
    }


def test_whole_corpora_are_laid_out_from_their_commit_and_a_broken_one_leaves_nothing(run, tmp_path):
    result = run(tmp_path / "data")
    assert result.exit_code == 1
    assert "coref/broken: failed" in result.output
    assert "has no data/absent.tsv" in result.output
    assert contents(tmp_path / "data/coref") == {
        "split/dev/G_a.conllu": b"a",
        "split/train/G_d.conllu": b"d",
        "mixed/one part/one part.tsv": b"one",
        "mixed/two/two.tsv": b"two",
        "mixed/folds/0/dev.ids": b"a\r\n",
        "mixed/test.jsonl.xz": b'{"a": 1}\n{"a": 2}\n',
        "mixed/TRAIN.TXT": b"zipped",
    }


def test_a_folder_can_stand_in_for_the_repositories_and_what_is_there_is_kept(run, tmp_path):
    for name in ("copy/coref/split/new", "copy/coref/broken/new", "data/coref/split/old"):
        (tmp_path / name).parent.mkdir(parents=True)
        (tmp_path / name).touch()
    assert run(tmp_path / "data", "--from", tmp_path / "copy", "coref/split", "coref/broken").exit_code == 0
    assert contents(tmp_path / "data/coref").keys() == {"split/old", "broken/new"}


def test_an_unknown_name_is_wrong_usage(run, tmp_path):
    assert run(tmp_path / "data", "coref/split", "gum").exit_code == 2
    assert not (tmp_path / "data").exists()


def test_the_real_corpora_are_pinned_and_cover_their_folders(data):
    for name, sources in fetch.read_corpora(fetch.CORPORA).items():
        assert all(len(bytes.fromhex(source.commit)) == 20 for source in sources)
        copied = (target for source in sources for target in source.targets().values())
        for target in fetch.CONVERSIONS.get(name, copied):
            assert (data / name / target.format(split="dev")).exists()
