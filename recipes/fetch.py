"""Lay out the public corpora that `corpora.toml` lists: `python -m recipes.fetch DATA [NAME...]`."""

import json
import lzma
import shutil
import subprocess
import tomllib
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from functools import partial
from itertools import takewhile
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, TypedDict

import typer

from recipes import original_labels, original_texts
from recipes.source import Row
from relatum._core.errors import InputError
from relatum._core.files import replacing_folder

CORPORA = Path(__file__).parent / "corpora.toml"

Conversions = Mapping[str, Callable[[Path], Iterable[Row]]]
CONVERSIONS: Mapping[str, Conversions] = {
    "coref/litbank-quotations": {"quotations.jsonl.xz": original_labels.litbank_quotations},
    "relations/tekgen": {"all.jsonl.xz": original_labels.tekgen},
    "relations/relation-names": {
        "wikidata-properties.jsonl.xz": original_labels.wikidata_properties,
        "pararel-patterns.jsonl": original_labels.pararel_patterns,
    },
    "predicates/propbank-ewt": {"train.jsonl.xz": original_labels.propbank},
    "predicates/qanom": {"train.jsonl.xz": original_labels.qanom},
    "predicates/qasrl-gold": {
        f"{split}.jsonl.xz": partial(original_labels.qasrl, split=split) for split in ("dev", "test")
    },
    "text/wikinews": {
        "2019-2020.jsonl.xz": original_texts.recent_news,
        "tokenised.jsonl.xz": original_texts.tokenised_news,
    },
    "text/wikipedia": {"articles.jsonl.xz": original_texts.wikipedia},
    "text/oanc": {"texts.jsonl.xz": original_texts.non_fiction},
    "text/fiction": {"stories.jsonl.xz": original_texts.fiction},
}
"""These corpora are kept only as JSON Lines. Each file's rows are made from the folder of fetched files."""


class Splits(TypedDict):
    file: str
    take: list[str]
    without: str


@dataclass(frozen=True)
class Upstream:
    """Some files of a git repository. `corpora.toml` explains the fields."""

    repository: str
    commit: str
    files: Mapping[str, str] = field(default_factory=dict)
    fill: Sequence[str] = ("",)
    splits: Splits | None = None
    unzip: str | None = None

    def targets(self) -> dict[str, str]:
        return {
            pattern.replace("{}", value): target.replace("{}", value)
            for pattern, target in self.files.items()
            for value in self.fill
        }


def main(
    data: Annotated[Path, typer.Argument(help="Where to put the corpora.")],
    names: Annotated[list[str] | None, typer.Argument(help="Such as coref/gum. By default all.")] = None,
    copies: Annotated[
        Path | None, typer.Option("--from", help="Copy from this folder, which is laid out alike.")
    ] = None,
) -> None:
    corpora = read_corpora(CORPORA)
    if unknown := sorted(set(names or ()) - corpora.keys()):
        raise typer.BadParameter(f"no corpus is named {unknown[0]}; choose from {', '.join(corpora)}")
    failed = False
    for name in names or corpora:
        if (data / name).exists():
            print(f"{name}: already there")
            continue
        try:
            with replacing_folder(data / name) as draft:  # so that it appears only when it is whole
                if copies:
                    shutil.copytree(copies / name, draft, dirs_exist_ok=True)
                else:
                    fetch(corpora[name], CONVERSIONS.get(name, {}), draft)
            print(f"{name}: done")
        except (InputError, OSError, subprocess.CalledProcessError) as error:
            typer.echo(f"{name}: failed: {error}", err=True)
            failed = True
    raise typer.Exit(int(failed))


def read_corpora(path: Path) -> dict[str, list[Upstream]]:
    tables = tomllib.loads(path.read_text(encoding="utf-8"))
    return {name: [Upstream(**source) for source in sources] for name, sources in tables.items()}


def fetch(sources: Sequence[Upstream], conversions: Conversions, folder: Path) -> None:
    with TemporaryDirectory() as scratch:
        originals = Path(scratch) if conversions else folder
        for source in sources:
            with TemporaryDirectory() as checkout:
                _check_out(source, Path(checkout))
                for path, target in _placed(source, Path(checkout)):
                    _copy(path, originals / target)
        for name, convert in conversions.items():
            try:
                _write(_json_lines(convert(originals)), folder / name)
            except (LookupError, ValueError) as error:
                raise InputError(
                    f"the files that {name} is made from are not as expected: {error!r}"
                ) from error


def _check_out(source: Upstream, folder: Path) -> None:
    """Only the wanted files of the one commit are downloaded, since some repositories hold gigabytes."""

    def git(*arguments: str) -> None:
        subprocess.run(["git", "-C", folder, "-c", "core.autocrlf=false", *arguments], check=True)

    wanted = [source.unzip] if source.unzip else list(source.targets())
    wanted += [source.splits["file"]] if source.splits else []
    git("init", "--quiet")
    git("remote", "add", "origin", source.repository)
    git("sparse-checkout", "set", "--no-cone", *(f"/{pattern}" for pattern in wanted))
    git("fetch", "--quiet", "--depth=1", "--filter=blob:none", "origin", source.commit)
    git("checkout", "--quiet", "--detach", "FETCH_HEAD")
    if source.unzip:
        shutil.unpack_archive(folder / source.unzip, folder)


def _placed(source: Upstream, checkout: Path) -> Iterator[tuple[Path, Path]]:
    """Each file to take, and its path within the corpus."""
    split_of = _split_of_documents(source.splits, checkout) if source.splits else None
    for pattern, target in source.targets().items():
        if not (paths := sorted(checkout.glob(pattern))):
            raise InputError(f"{source.repository} has no {pattern} at commit {source.commit}")
        base = checkout.joinpath(*takewhile(lambda part: "*" not in part, Path(pattern).parent.parts))
        for path in paths:
            if split_of is None or path.stem in split_of:
                place = Path(target.format(split=split_of and split_of[path.stem]))
                yield path, place / path.relative_to(base) if target.endswith("/") else place


def _split_of_documents(splits: Splits, checkout: Path) -> dict[str, str]:
    split_of, heading = {}, ""
    for line in (checkout / splits["file"]).read_text(encoding="utf-8").splitlines():
        match line.split():
            case ["##", name]:
                heading = name
            case ["*", document] if heading in splits["take"]:
                if not fnmatchcase(document, splits["without"]):
                    split_of[document] = heading
    return split_of


def _copy(path: Path, target: Path) -> None:
    content, is_list = path.read_bytes(), path.suffix == ".json" and target.name.endswith(".jsonl.xz")
    _write(_json_lines(json.loads(content)) if is_list else content, target)


def _json_lines(rows: Iterable[Row]) -> bytes:
    return "".join(f"{json.dumps(row)}\n" for row in rows).encode()


def _write(content: bytes, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    target.write_bytes(lzma.compress(content) if target.suffix == ".xz" else content)


if __name__ == "__main__":
    typer.run(main)
