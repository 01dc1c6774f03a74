"""Parts of long documents, as examples of their own."""

from collections.abc import Iterator
from dataclasses import replace

from recipes.source import Source
from relatum._core.document import Span
from relatum._training.examples import Example
from relatum._training.passages import excerpt, passages

_SENTENCES = (1, 2, 1, 3)


def halves(source: Source) -> Source:
    """A whole LitBank text would crowd everything else out of its step."""
    return Source(
        [half for example in source.examples for half in passages(example, 11 * len(example.words) // 20)]
    )


def excerpts(source: Source) -> Source:
    """Short runs of sentences.

    Without them every short text with mentions would be a written passage, and the encoder would learn that
    short texts have only the simple phrases of those.
    """
    return Source([excerpt for example in source.examples for excerpt in _of_example(example)])


def _of_example(example: Example) -> Iterator[Example]:
    # Whether OntoNotes marks a phrase depends on the rest of the document.
    gum_only = replace(example, coreference=example.coreference[:1])
    for index, first in enumerate(example.sentences):
        last = example.sentences[index : index + _SENTENCES[index % len(_SENTENCES)]][-1]
        yield excerpt(gum_only, Span(first.start, last.end))
