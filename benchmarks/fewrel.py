"""FewRel's 16 validation relations by description alone: `python -m benchmarks.fewrel DATA`."""

import json
from collections.abc import Mapping, Sequence
from typing import Annotated, Any

import numpy as np
import typer

from benchmarks.corpora import Data, print_heading, print_row
from benchmarks.fact_heads import class_counts, load_analyser, match_pair
from recipes.descriptions import KEPT_OUT, first_clause
from recipes.relation_corpora import FEWREL_HOLD_OUT_ONE_IN, fewrel_spans, fingerprint
from recipes.source import split_by_name
from relatum._analysis.analysis import Analyser
from relatum._core.chosen import ChosenPredicate
from relatum._core.document import Span
from relatum._core.options import DEFAULT_MODEL
from relatum._core.predicates import BUILT_IN
from relatum._evaluation.metrics.counts import Mean, Score
from relatum._facts.matchers import Matcher, Matchers, described

_NEAR_BUILT_IN = frozenset({"P25", "P26", "P40", "P155", "P206", "P361", "P463"})
"""The matcher is not fitted on them, but the encoder learns them or their like as built-in predicates."""


def main(
    data: Data,
    model: str = DEFAULT_MODEL,
    limit: Annotated[int | None, typer.Option(help="Only so many pairs of each relation.")] = None,
) -> None:
    analyser, folder = load_analyser(model), data / "relations/fewrel"
    relations = json.loads((folder / "val_wiki.json").read_bytes())
    wordings = json.loads((folder / "pid2name.json").read_bytes())
    predicates = [ChosenPredicate(wordings[each][0], first_clause(wordings[each][1])) for each in relations]
    matchers = [described(analyser, each) for each in predicates]
    both = Matchers([*matchers, *map(_without_synonyms, matchers)])
    parts = [_held_out(rows)[:limit] for rows in relations.values()]
    found = np.array([_best(analyser, row, both) for part in parts for row in part])
    gold = np.repeat(np.arange(len(parts)), [len(part) for part in parts])
    counts, strict = (class_counts(gold, each, len(parts)) for each in found.T)
    unlike = (each for name, each in zip(relations, counts, strict=True) if name not in _NEAR_BUILT_IN)
    scores: dict[str, Score] = dict(zip((each.name for each in predicates), counts, strict=True))
    scores |= {
        "Macro": Mean(tuple(counts)),
        "Macro, of those unlike any built-in predicate": Mean(tuple(unlike)),
        "Macro, without help from their built-in synonyms": Mean(tuple(strict)),
    }

    print_heading(f"{len(gold)} pairs", "Relation", "Precision", "Recall", "F1")
    for name, score in scores.items():
        print_row(name, score.precision, score.recall, score.f1)


def _without_synonyms(matcher: Matcher) -> Matcher:
    is_allowed = np.array([name not in KEPT_OUT for name in BUILT_IN])
    return matcher._replace(
        prototypes=[each._replace(built_in=each.built_in * is_allowed) for each in matcher.prototypes]
    )


def _held_out(rows: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """The encoder trains on the other sentences, with ACE's labels."""
    return split_by_name(rows, lambda row: fingerprint(row["tokens"]), FEWREL_HOLD_OUT_ONE_IN)[1]


def _best(analyser: Analyser, row: Mapping[str, Any], both: Matchers) -> Sequence[int]:
    """In each half of the matchers."""
    tokens, mentions = row["tokens"], (row[end][2][0] for end in "ht")
    ends = fewrel_spans(tokens, *(Span(words[0], words[-1] + 1) for words in mentions))
    matched = match_pair(analyser, [token for token in tokens if token.strip()], ends, both)
    return list(matched.by_description[0].reshape(2, -1).argmax(axis=1))


if __name__ == "__main__":
    typer.run(main)
