"""Labelled corpora, from their repositories' own files to the rows that the recipes read."""

import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path

from recipes.source import Row, csv_rows, repaired

_PROPERTY_TYPES = ("WikibaseItem", "Time", "Quantity", "Monolingualtext")
_BETWEEN_ANSWERS = "~!~"
_TAG, _SENSE, _FIRST_PREDICATE = 4, 7, 8
"""Columns of PropBank's files."""
_LEAST_SAME_TAGS = 0.7
"""UD has corrected some of the treebank's tags, and moved a few of its sentence breaks."""


def wikidata_properties(originals: Path) -> Iterator[Row]:
    for row in csv_rows(originals / "wikidata-properties.csv"):
        if row["Data type"] in _PROPERTY_TYPES:
            yield {"id": row["ID"], "label": row["label"], "description": row["description"]}


def pararel_patterns(originals: Path) -> Iterator[Row]:
    for path in sorted(originals.glob("patterns/*.jsonl")):
        yield from ({"id": path.stem, "pattern": row["pattern"]} for row in _json_lines(path))


def tekgen(originals: Path) -> Iterator[Row]:
    """Only the training split. A name's span is its first match."""
    triples: defaultdict[str, list[Row]] = defaultdict(list)
    for row in (row for path in sorted(originals.iterdir()) for row in _json_lines(path)):
        text, triple = repaired(row["sent"]), {"r": row["rel_label"]}
        for key, label in (("s_span", "sub_label"), ("o_span", "obj_label")):
            match = re.search(re.escape(repaired(row[label])), text)
            triple[key] = match and match.span()
        triples[text].append(triple)
    return ({"text": text, "splits": ["train"], "triples": each} for text, each in triples.items())


def qanom(originals: Path) -> Iterator[Row]:
    rows = list(csv_rows(originals / "train.csv"))
    return _questions(rows, {row["qasrl_id"]: row["sentence"] for row in rows}, "target_idx", "verb_form")


def qasrl(originals: Path, split: str) -> Iterator[Row]:
    rows, sentences = (
        [row for path in sorted(originals.glob(f"*.{split}.{kind}.csv")) for row in csv_rows(path)]
        for kind in ("gold", "full")
    )
    return _questions(rows, {row["qasrl_id"]: row["tokens"] for row in sentences}, "verb_idx", "verb")


def _questions(
    rows: Iterable[Mapping[str, str]], sentences: Mapping[str, str], index_column: str, verb_column: str
) -> Iterator[Row]:
    """From a row for each question, or one without a question for a predicate that has none."""
    predicates: defaultdict[str, dict[int, Row]] = defaultdict(dict)
    for row in rows:
        index, is_event = int(row[index_column]), row.get("is_verbal", "True") == "True"
        predicate = predicates[row["qasrl_id"]].setdefault(
            index, {"index": index, "verb": row[verb_column], "eventive": is_event, "roles": []}
        )
        if row["question"]:
            spans = [list(map(int, each.split(":"))) for each in row["answer_range"].split(_BETWEEN_ANSWERS)]
            role = {"question": row["question"], "spans": spans, "passive": row["is_passive"] == "True"}
            predicate["roles"].append(role)
    for name, by_index in predicates.items():
        yield {"id": name, "tokens": sentences[name].split(" "), "predicates": list(by_index.values())}


def propbank(originals: Path) -> Iterator[Row]:
    """PropBank's files have no words, so they get those of UD's sentence, if the tags agree."""
    treebank: defaultdict[str, list[list[list[str]]]] = defaultdict(list)
    for block in _blocks(originals / "train.conllu"):
        sentence_id = next(line for line in block if line.startswith("# sent_id")).split()[-1]
        lines = (line.split("\t") for line in block)
        treebank[sentence_id.rpartition("-")[0]].append([cells for cells in lines if cells[0].isdigit()])
    for path in sorted(originals.glob("roles/*/*/*.gold_skel")):
        document = f"{path.parents[1].name}-{path.name.removesuffix('.xml.gold_skel')}"
        for words, block in zip(treebank.get(document, ()), _blocks(path), strict=False):
            table, tags = [line.split() for line in block], [word[4] for word in words]
            same = sum(tag == cells[_TAG] for tag, cells in zip(tags, table, strict=False))
            if len(table) == len(words) and same >= _LEAST_SAME_TAGS * len(words):
                tokens = [word[1] for word in words]
                yield {"doc": document, "tokens": tokens, "xpos": tags, "predicates": list(_rolesets(table))}


def _rolesets(table: Sequence[Sequence[str]]) -> Iterator[Row]:
    """Each predicate has a column, in which an argument runs from "(ARG0*" to "*)"."""
    predicates = [word for word, cells in enumerate(table) if cells[_SENSE] != "-"]
    for column, word in enumerate(predicates, _FIRST_PREDICATE):
        marks = [cells[column] for cells in table]
        openings = [(start, mark.strip("(*)")) for start, mark in enumerate(marks) if mark.startswith("(")]
        ends = [last + 1 for last, mark in enumerate(marks) if mark.endswith(")")]
        arguments = [[start, end, role] for (start, role), end in zip(openings, ends, strict=True)]
        yield {
            "index": word,
            "sense": table[word][_SENSE],
            "args": [each for each in arguments if each[2] != "V"],
        }


def litbank_quotations(originals: Path) -> Iterator[Row]:
    for path in sorted(originals.iterdir()):
        rows = [line.split("\t") for line in path.read_text(encoding="utf-8").splitlines()]
        speakers = {row[1]: row[2] for row in rows if row[0] == "ATTRIB"}
        edges = {row[1]: list(map(int, row[2:6])) for row in rows if row[0] == "QUOTE"}
        quotes = [{"start": at[:2], "end": at[2:], "speaker": speakers.get(key)} for key, at in edges.items()]
        yield {"doc": path.stem, "quotes": quotes}


def _json_lines(path: Path) -> Iterator[Row]:
    return map(json.loads, filter(str.strip, path.read_text(encoding="utf-8").split("\n")))


def _blocks(path: Path) -> list[list[str]]:
    return [block.split("\n") for block in re.split(r"\n\s*\n", path.read_text(encoding="utf-8").strip())]
