"""Facts as a table, for pandas and spreadsheets."""

import codecs
import csv
import re
from itertools import islice
from typing import BinaryIO

from relatum._graph.fields import MAIN_ROLES, Record, listed, main_qualifiers
from relatum._graph.graph import Graph, GraphFact

_COLUMNS = (
    *("subject", "predicate", "object", "status", "confidence", "sources", *MAIN_ROLES, "other_qualifiers"),
    *("sentence", "document", "start", "end", "weight", "documents", "origin"),
    *("subject_type", "object_type", "subject_key", "object_key", "subject_id", "object_id", "id"),
)
_NUMBERS = {
    "confidence": "float64",
    "start": "int64",
    "end": "int64",
    "weight": "int64",
    "documents": "int64",
}
_ROWS_PER_GROUP = 20_000
# In many countries a spreadsheet also starts a cell after a semicolon.
_BEFORE_FORMULA = re.compile(r'(?:^|(?<=;))(?=[\s"]*[-=+@＝＋－＠])')


def row(fact: GraphFact) -> Record:
    """With its surest sentence."""
    surest = max(fact.evidence, key=lambda each: each.confidence)
    values: Record = {
        **main_qualifiers(fact),
        "other_qualifiers": listed(str(each) for each in fact.qualifiers if each.role not in MAIN_ROLES),
        "sources": listed(fact.sources),
        "documents": len(fact.documents),
    }
    values |= {name: getattr(fact, name) for name in "id predicate status confidence weight origin".split()}
    values |= {name: getattr(surest, name) for name in ("sentence", "document", "start", "end")}
    for end, node in (("subject", fact.subject), ("object", fact.object)):
        values[end] = node and node.name
        values |= {f"{end}_{name}": node and getattr(node, name) for name in ("type", "key", "id")}
    return {column: values[column] for column in _COLUMNS}


def write_csv(graph: Graph, stream: BinaryIO) -> None:
    """Without the byte order mark, Excel would not read it as UTF-8."""
    writer = csv.writer(codecs.getwriter("utf-8-sig")(stream))
    writer.writerow(_COLUMNS)
    for fact in graph.facts:
        writer.writerow(inert(value) if isinstance(value, str) else value for value in row(fact).values())


def write_parquet(graph: Graph, stream: BinaryIO) -> None:
    import pyarrow
    import pyarrow.parquet

    schema = pyarrow.schema({column: _NUMBERS.get(column, "string") for column in _COLUMNS})
    rows = map(row, graph.facts)
    with pyarrow.parquet.ParquetWriter(stream, schema, compression="zstd") as writer:
        while group := list(islice(rows, _ROWS_PER_GROUP)):
            writer.write_table(pyarrow.Table.from_pylist(group, schema))


def inert(text: str) -> str:
    """With an apostrophe before whatever a spreadsheet would run as a formula."""
    return _BEFORE_FORMULA.sub("'", text)
