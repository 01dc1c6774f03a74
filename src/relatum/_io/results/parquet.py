"""Writing results as Parquet, one document a row."""

import json
from collections.abc import Iterable
from typing import Any, BinaryIO

from relatum._core.document import Document
from relatum._core.grouping import grouped

_ROWS_PER_GROUP = 1000
_CHARACTERS_PER_GROUP = 1_000_000


def write_parquet(documents: Iterable[Document], stream: BinaryIO) -> None:
    import pyarrow
    import pyarrow.parquet

    schema = _schema()
    with pyarrow.parquet.ParquetWriter(stream, schema, compression="zstd") as writer:
        for group in grouped(documents, _ROWS_PER_GROUP, _CHARACTERS_PER_GROUP):
            writer.write_table(pyarrow.Table.from_pylist(list(map(_row, group)), schema))


def _row(document: Document) -> dict[str, Any]:
    """A column has one type, so ids become strings, and explanations, which mix types, JSON."""
    row = document.to_dict()
    row["id"] = None if document.id is None else str(document.id).encode(errors="backslashreplace").decode()
    row["explanations"] = json.dumps(row["explanations"]) if "explanations" in row else None
    return row


def _schema() -> Any:
    import pyarrow

    def records(**fields: object) -> object:
        return pyarrow.list_(pyarrow.struct(fields.items()))

    number, string, probability = pyarrow.int64(), pyarrow.string(), pyarrow.float64()
    span = pyarrow.list_(number)
    mentions = records(
        start=number, end=number, head=span, name=span, text=string, form=string, confidence=probability
    )
    return pyarrow.schema(
        {
            "schema": number,
            "id": string,
            "text": string,
            "entities": records(
                id=number,
                name=string,
                type=string,
                aliases=pyarrow.list_(string),
                members=pyarrow.list_(number),
                key=string,
                mentions=mentions,
            ),
            "quotes": records(
                start=number, end=number, speaker=number, addressee=number, confidence=probability
            ),
            "facts": records(
                subject=number,
                predicate=string,
                object=number,
                status=string,
                source=number,
                origin=string,
                symmetric=pyarrow.bool_(),
                confidence=probability,
                qualifiers=records(
                    role=string, text=string, start=number, end=number, entity=number, value=string
                ),
                evidence=records(subject=span, predicate=span, object=span, sentence=span),
            ),
            "relations": records(
                head=number,
                tail=number,
                type=string,
                subtype=string,
                detail=string,
                status=string,
                confidence=probability,
                evidence=records(head=span, tail=span, sentence=span),
            ),
            "resolved": string,
            "replacements": records(
                start=number, end=number, text=string, confidence=probability, applied=pyarrow.bool_()
            ),
            "blocks": records(
                kind=string, speaker=string, sentences=pyarrow.list_(span), quoted=pyarrow.list_(span)
            ),
            "explanations": string,
        }
    )
