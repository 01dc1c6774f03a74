"""Local git repositories for `recipes.fetch` to fetch from."""

import io
import subprocess
import zipfile

import typer
from typer.testing import CliRunner

from recipes import fetch


def git(folder, *arguments):
    settings = ("-c", "user.name=A", "-c", "user.email=a@example.org", "-c", "core.autocrlf=false")
    return subprocess.check_output(["git", "-C", folder, *settings, *arguments], text=True).strip()


def repository(folder, files):
    """Commits the files, and returns the lines of `corpora.toml` that name the commit."""
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    git(folder, "init", "--quiet")
    git(folder, "config", "uploadpack.allowFilter", "true")
    git(folder, "add", ".")
    git(folder, "commit", "--message", "Add the data")
    return f'repository = "{folder.as_uri()}"\ncommit = "{git(folder, "rev-parse", "HEAD")}"'


def zipped(name, content):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        archive.writestr(name, content)
    return buffer.getvalue()


def run_fetch(*arguments):
    app = typer.Typer()
    app.command()(fetch.main)
    return CliRunner().invoke(app, list(map(str, arguments)))
