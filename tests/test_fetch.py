import lzma
import subprocess
import zipfile

import pytest
import typer
from typer.testing import CliRunner

from recipes import fetch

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
    upstream = tmp_path / "upstream"
    for name, content in FILES.items():
        (upstream / name).parent.mkdir(parents=True, exist_ok=True)
        (upstream / name).write_bytes(content.encode())
    with zipfile.ZipFile(upstream / "all.zip", "w") as archive:
        archive.writestr("all/training/TRAIN.TXT", "zipped")

    def git(*arguments):
        settings = ("-c", "user.name=A", "-c", "user.email=a@example.org", "-c", "core.autocrlf=false")
        return subprocess.check_output(["git", "-C", upstream, *settings, *arguments], text=True).strip()

    git("init", "--quiet")
    git("config", "uploadpack.allowFilter", "true")
    git("add", ".")
    git("commit", "--message", "Add the data")
    source = f'repository = "{upstream.as_uri()}"\ncommit = "{git("rev-parse", "HEAD")}"'
    (upstream / "data/two.tsv").write_text("changed later")
    git("commit", "--all", "--message", "Change the data")

    monkeypatch.setattr(fetch, "CORPORA", tmp_path / "corpora.toml")
    fetch.CORPORA.write_text(CORPORA.replace("SOURCE", source))
    app = typer.Typer()
    app.command()(fetch.main)
    return lambda *arguments: CliRunner().invoke(app, list(map(str, arguments)))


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


def test_a_converted_corpus_comes_only_from_a_copy(run, tmp_path):
    fetch.CORPORA.write_text('[["text/news"]]\nrepository = "r"\ncommit = "c"\nconverted = "A line each."')
    result = run(tmp_path / "data")
    assert result.exit_code == 1
    assert "comes only with --from. A line each." in result.output
    (tmp_path / "copy/text/news").mkdir(parents=True)
    assert run(tmp_path / "data", "--from", tmp_path / "copy").exit_code == 0


def test_an_unknown_name_is_wrong_usage(run, tmp_path):
    assert run(tmp_path / "data", "coref/split", "gum").exit_code == 2
    assert not (tmp_path / "data").exists()


def test_the_real_corpora_are_pinned_and_cover_their_folders(data):
    for name, sources in fetch.read_corpora(fetch.CORPORA).items():
        for source in sources:
            assert len(bytes.fromhex(source.commit)) == 20
            for target in source.targets().values():
                assert (data / name / target.format(split="dev")).exists()
