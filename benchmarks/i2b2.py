"""Tables 4.6 and 4.7 of Li (2012) on the i2b2 2011 corpus: `python -m benchmarks.i2b2 TRAIN TEST...`.

The model is adapted as by `relatum train`. As in the task, mentions are gold. Every row but the last two has
tables that were fitted on TRAIN alone.
"""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from benchmarks.stages import Bench, Corpus, print_stages
from relatum._core.options import DEFAULT_MODEL, Options
from relatum._model.folder import read_model
from relatum._training.adapt.coreference import gold_discourses
from relatum._training.adapt.corpus import SCHEME, read_items
from relatum._training.adapt.run import train_model
from relatum._training.word_counts import count_words


def main(
    train: Annotated[Path, typer.Argument(help="The folder of all the training records.")],
    tests: Annotated[list[Path], typer.Argument(help="A folder for each column, such as one a hospital.")],
    model: str = DEFAULT_MODEL,
    seed: int = 0,
) -> None:
    training, test_sets = read_items([train]), {path: read_items([path]) for path in tests}
    held_out = [item for items in test_sets.values() for item in items]
    adapted, analyser, *_ = train_model(read_model(model), training, held_out, seed, Options())
    gold = gold_discourses([(item, analyser) for item in training])
    counts = count_words([each.discourse for each in gold], adapted.encoder.labels)
    adapted = replace(adapted, pronouns=replace(adapted.pronouns, word_counts=counts))
    corpora = [
        Corpus.of(path.name, SCHEME, (item.text for item in items), adapted, analyser)
        for path, items in test_sets.items()
    ]
    print_stages(Bench(adapted, analyser, corpora), gold)


if __name__ == "__main__":
    typer.run(main)
