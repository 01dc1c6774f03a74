"""Tables 7.4 and 7.5 of Li (2012) on ACE 2005: `python -m benchmarks.ace FOLDER...`.

As in the thesis, mentions are gold, a pair has at most two others between them, and a fifth is tested on.
Unlike there, that fifth is whole documents, the entity types are predicted, and direction counts.
"""

from pathlib import Path
from typing import Annotated

import numpy as np
import typer

from benchmarks.relation_tables import print_tables
from relatum._analysis.remembering import remembering
from relatum._core.options import DEFAULT_MODEL, Options
from relatum._model.folder import read_model
from relatum._training.adapt.corpus import Layers, hold_out, read_items
from relatum._training.adapt.heads import CrossFittedHeads
from relatum._training.adapt.relations import pair_instances
from relatum._training.adapt.start import carried_over, corpus_labels

MAX_MENTIONS_BETWEEN = 2


def main(
    folders: Annotated[list[Path], typer.Argument(help="Those with the .apf.xml and .sgm files.")],
    model: str = DEFAULT_MODEL,
    seeds: int = 5,
) -> None:
    start, random = read_model(model), np.random.default_rng(0)
    training, test = hold_out(read_items(folders), 5, random)
    layers = Layers.of(training)._replace(mentions=False, links=False)
    running = remembering(start.encoder.analyser(Options().thread_count))
    labels = corpus_labels(running, training, layers, own_scheme=False)
    heads = CrossFittedHeads(
        carried_over(start, labels, start.scheme(None)).encoder, running, training, random
    )
    heads.refit(layers)
    analyser = heads.whole.on(running)
    print_tables(
        pair_instances(heads.unseen(), MAX_MENTIONS_BETWEEN, layers.types),
        pair_instances([(item, analyser) for item in test], MAX_MENTIONS_BETWEEN, layers.types),
        seeds,
    )


if __name__ == "__main__":
    typer.run(main)
