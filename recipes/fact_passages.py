"""The model-labelled facts of `data/facts` and `data/labelled-facts`.

`python -m recipes.fact_passages FILE...` lists the faults in files of `data/facts`.
"""

import logging
import sys
from collections.abc import Callable, Iterable, Iterator
from functools import cache, partial
from pathlib import Path

from recipes.fact_markup import MarkupError, Passage, from_fact_markup
from recipes.model_labels import unspaced_key_of
from recipes.source import Source, split_by_name
from recipes.unlabelled_texts import TEXTS
from relatum._core.document import Span
from relatum._training.examples import Example

logger = logging.getLogger(__name__)

_FOLDER = Path(__file__).parent / "data"
_HELD_OUT_ONE_IN = 8
_MOST_CHANGED = 0.1
"""The share of passages that a fetched copy of the texts may lay out differently from the labelled one."""


class ChangedTextError(MarkupError):
    pass


def written_facts(data: Path) -> Source:
    labelled = _read(sorted(_FOLDER.glob("facts/*.txt")), from_fact_markup)
    return _split(labelled, name=str)


def labelled_facts(data: Path) -> Source:
    texts = cache(lambda corpus: list(TEXTS[corpus](data)))
    labelled = _read(sorted(_FOLDER.glob("labelled-facts/*.tsv")), partial(from_stand_off, texts=texts))
    return _split(labelled, name=lambda line: line.partition("\t")[0])


def from_stand_off(line: str, texts: Callable[[str], list[str]]) -> Example:
    """Its mentions and sentences are a model's, so they teach no links and no sentence breaks."""
    article, extent, key, sentences, mentions, facts = line.split("\t")
    corpus, number = article.split()
    text = texts(corpus)[int(number)][slice(*_span(extent))]
    if unspaced_key_of(text.split()) != key:
        raise ChangedTextError(f"{article} is not the text that was labelled")
    marked = [(entity, _span(span)) for entity, span in (mention.split(":") for mention in mentions.split())]
    passage = Passage.of_characters(text, [_span(sentence) for sentence in sentences.split()], marked)
    return passage.labelled("" if facts == "-" else facts, teaches_links=False)


def _span(offsets: str) -> Span:
    return Span(*map(int, offsets.split("-")))


def _read(paths: Iterable[Path], parse: Callable[[str], Example]) -> list[tuple[str, Example]]:
    labelled, faults, changed = [], [], []
    for place, line in _lines(paths):
        try:
            labelled.append((line, parse(line)))
        except ChangedTextError as error:
            changed.append(f"{place}: {error}")
        except ValueError as error:
            faults.append(f"{place}: {error}")
    if faults or len(changed) > _MOST_CHANGED * len(labelled):
        raise MarkupError("\n".join(faults + changed))
    if changed:
        logger.warning("leaving out %d passages whose text differs, such as %s", len(changed), changed[0])
    return labelled


def _lines(paths: Iterable[Path]) -> Iterator[tuple[str, str]]:
    for path in paths:
        for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), start=1):
            if line.strip() and not line.startswith("#"):
                yield f"{path}:{number}", line.strip()


def _split(labelled: list[tuple[str, Example]], name: Callable[[str], str]) -> Source:
    parts = split_by_name(labelled, lambda each: name(each[0]), _HELD_OUT_ONE_IN)
    return Source(*([example for _, example in part] for part in parts))


if __name__ == "__main__":
    try:
        print(len(_read(map(Path, sys.argv[1:]), from_fact_markup)), "passages, no faults")
    except MarkupError as faults:
        sys.exit(str(faults))
