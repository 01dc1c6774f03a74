"""Telling the files that relatum wrote from users' own, by their content."""

import json
import re
from importlib.util import find_spec
from pathlib import Path

_START_BYTES = 1 << 18
_LONGEST_RESOLVED_RECORD = 1 << 27
_RESOLVED_KEYS = ["id", "text", "resolved"]
_PARQUET_COLUMNS = {
    "parquet": {"schema", "id", "text", "entities", "relations", "resolved"},
    "fact table": {"subject", "predicate", "object", "status", "other_qualifiers", "subject_id"},
}

# How each format starts as we write it. Corpora that others made differ: they fill in lemmas or parse trees.
_STARTS = {
    "jsonl": rb'\{"schema": \d+, "id": |\{"id": [^\n]*?, "chunk": 0, "start": \d+, "end": \d+, "text": ',
    "table": rb"(.+\n){1,3}( +\n +Entity +Type +Count +Mentions|No entities\.\nNo |Unnamed .*--format jsonl)",
    "html": rb'<!doctype html>\n(.*\n){3,9}<title>(.* )?relatum</title>\n<link rel="icon" href="data:,">',
    "conllu": rb"# newdoc id = .*\n# global\.Entity = .*\n(#.*\n)*?# sent_id = 1\n(#.*\n)+1\t[^\t]+\t_\t",
    "conll": rb"#begin document \(.*\n(\S+\t\d+\t0\t\S+\t\S+\t\*\t-\t-\t-\t\S+\t\*\t\S+\n|#end document)",
    "graphml": rb'(?s)<\?xml[^>]*>\s*<graphml [^>]*>\s*(<graph [^>]*/>|(?=.*"aliases").*name="mentions")',
    "turtle": rb"@prefix id: <urn:relatum:id:>",
    "neo4j": rb"id:ID,name,type,aliases:|:START_ID,.*,subtype,detail|// Written by relatum",
    "csv": rb"\xef\xbb\xbfsubject,predicate,object,status,confidence,sources,time,",
    "cypher": rb"// Written by relatum",
    "png": rb"(?s)\x89PNG.*tEXtCreator\0relatum",
    "svg": rb"(?s)<\?xml.*<dc:title>relatum</dc:title>",
    "pdf": rb"(?s)%PDF.*/Creator \(relatum\)",
}


def is_own_output(path: Path, format: str) -> bool:
    """Whether the file looks as relatum writes this format. Plain text never does: it could be anybody's."""
    if not path.is_file():
        return False
    try:
        if format in _PARQUET_COLUMNS:
            return _has_columns(path, _PARQUET_COLUMNS[format])
        with path.open("rb") as file:
            start = file.read(_START_BYTES)
        if format in _STARTS and re.match(_STARTS[format], start):
            return True
        return format == "jsonl" and start.startswith(b'{"id": ') and _has_resolved_record(path)
    except (OSError, RecursionError, ValueError):
        return False


def _has_resolved_record(path: Path) -> bool:
    with path.open("rb") as file:
        return list(json.loads(file.readline(_LONGEST_RESOLVED_RECORD))) == _RESOLVED_KEYS


def _has_columns(path: Path, columns: set[str]) -> bool:
    if find_spec("pyarrow") is None:
        return False
    import pyarrow.parquet

    return set(pyarrow.parquet.read_schema(path).names) >= columns
