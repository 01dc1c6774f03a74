"""`relatum.graph`."""

import os
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from relatum._core.document import HOLDING, Document
from relatum._core.errors import InputError
from relatum._core.options import Options
from relatum._graph.graph import Edges, Graph

_Source = Document | dict[str, Any] | str | os.PathLike[str]


def graph(
    documents: _Source | Iterable[_Source],
    *,
    edges: Edges = "facts",
    predicates: str | Iterable[str] | None = None,
    status: str | Iterable[str] | None = None,
    min_confidence: float = 0,
    types: str | Iterable[str] | None = None,
    unnamed: bool = False,
    merge: bool = True,
    known: str | os.PathLike[str] | Iterable[Mapping[str, object]] = (),
) -> Graph:
    """One graph of many documents, in which those that name the same entity share a node.

    Args:
        documents: Results of a pipeline, their records, or the paths of what `relatum extract` saved.
            They are read once and not kept, so a generator saves memory.
        edges: "facts", "speech" for who speaks to whom, or "cooccurrence" for who shares a paragraph.
        predicates: Keep the facts of these predicates, and only the nodes that they touch.
        status: Keep the facts of these statuses, or "all". By default "asserted" and "former".
        min_confidence: Leave out what a document states with a lower probability.
        types: Keep the nodes of these types, and the facts among them.
        unnamed: Also keep the facts about entities that are neither named nor mentioned again.
        merge: Join the entities of different documents.
        known: Your own entities, as for `load`. Those of one key become one node.

    Raises:
        InputError: A saved result or the known entities cannot be read.
        OptionError: An option's value is not allowed.
    """
    # Not at the top: through the entry point, every process that uses spaCy imports this package.
    from relatum._graph.building import build_graph
    from relatum._graph.selection import Selection, name_set
    from relatum._io.known import read_known

    selection = Selection(
        edges=edges,
        predicates=name_set(predicates),
        statuses=name_set(status) or HOLDING,
        types=name_set(types),
        min_confidence=min_confidence,
        unnamed=unnamed,
    )
    return build_graph(_documents(documents), selection, merge=merge, known=read_known(known))


def _documents(sources: _Source | Iterable[_Source]) -> Iterator[Document]:
    from relatum._io.texts.records import TextRecord, saved_result

    many = [sources] if isinstance(sources, str | dict) or not isinstance(sources, Iterable) else sources
    for number, source in enumerate(many, 1):
        if isinstance(source, Document):
            yield source
        elif isinstance(source, dict):
            yield saved_result(TextRecord(f"document {number}", source))
        elif isinstance(source, str | os.PathLike) and os.path.exists(source):  # noqa: PTH110 (a long text)
            yield from _saved(Path(source))
        else:
            raise InputError(f"{source!r:.60} is neither a Document nor the path of saved results")


def _saved(path: Path) -> Iterator[Document]:
    from relatum._batch.inputs import InputFiles
    from relatum._io.texts import ReadOptions

    files = InputFiles([path], ReadOptions(Options.max_characters, saved_results=True))
    for error in files.absent():
        raise error
    for item, *_ in files.jobs():
        if isinstance(item, InputError):
            raise item
        if not isinstance(item, Document):
            raise InputError(f"{item.source} is a text, not a saved result; read it with a pipeline first")
        yield item
