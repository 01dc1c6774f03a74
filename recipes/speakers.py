"""Fit the ranker of speakers: `python -m recipes.speakers DATA`.

LitBank has every speaker but no paragraphs. The stories of `text/fiction` have paragraphs but no labels, so
some of their tags are hidden from the features and serve as the answers.
"""

import json
import lzma
import random
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import numpy as np
import typer

from recipes.coreference_corpora import litbank_files
from relatum._analysis.analysis import Analysis
from relatum._core.arrays import Ints
from relatum._core.document import Span
from relatum._core.options import DEFAULT_MODEL, Options
from relatum._coref import attribution
from relatum._coref.attribution import UNKNOWN_SPEAKER, Dialogue, SpeakerCandidate
from relatum._coref.linear import Weights
from relatum._coref.speeches import Speech, find_speeches
from relatum._io.corpora.conll2012 import read_conll2012
from relatum._model.folder import read_model
from relatum._pipeline.engine import Engine
from relatum._text.words import Words
from relatum._training.coreference import Labelled
from relatum._training.mixture import Choices, fit_mixture

STORIES = 70
STORY_CHARACTERS = 14_000
HIDDEN_SHARES = (0.2, 0.35, 0.5)
ROUNDS = 3
"""Each round takes the earlier speakers from the last one's weights, as they will be in use."""
PENALTY = 1.0


class Passage(NamedTuple):
    analysis: Analysis
    labels: Ints
    speeches: list[Speech]
    answers: dict[int, set[int]]
    """By speech, the labels that count as its speaker."""


def main(data: Path, model: str = DEFAULT_MODEL) -> None:
    engine = Engine(read_model(model), Options(relations="none", threads=1))
    passages = [*litbank(data, "train", engine), *fiction(data, engine)]
    weights: Weights = {"tag": 8.0, "recency": 1.0}
    for _ in range(ROUNDS):
        weights = fit([example for passage in passages for example in examples(passage, weights)])
    rounded = {name: round(weight, 3) for name, weight in sorted(weights.items())}
    path = Path(attribution.__file__).with_name(attribution.WEIGHTS_FILE)
    path.write_text(json.dumps(rounded, indent=1) + "\n", encoding="utf-8")
    print(f"LitBank dev: {accuracy(list(litbank(data, 'dev', engine)), weights):.1%}")


def litbank(data: Path, split: str, engine: Engine) -> Iterator[Passage]:
    with lzma.open(data / "coref/litbank-quotations/quotations.jsonl.xz") as lines:
        quotes = {record["doc"]: record["quotes"] for record in map(json.loads, lines)}
    for path in (each for each in litbank_files(data, split) if quotes[each.stem]):
        (text,) = read_conll2012(path)
        starts = [sentence.start for sentence in text.sentences]
        chains = _chains(path.parents[1] / f"coref-tsv/{path.stem}.ann", starts)
        analysis = engine.analyse(Words.from_sentences(text.words, text.sentences))
        gold, labels = Labelled.of(analysis, list(chains.values())).entities, _labels(engine, analysis)
        speaker_at = {
            word: list(chains).index(quote["speaker"])
            for quote in quotes[path.stem]
            if quote["speaker"] in chains
            for word in range(*(starts[quote[edge][0]] + quote[edge][1] for edge in ("start", "end")))
        }
        speeches, answers = find_speeches(analysis), {}
        for index, speech in enumerate(speeches):
            if (speaker := speaker_at.get(speech.span.start + 1)) is not None:
                is_speaker = gold == speaker
                answers[index] = {
                    label
                    for label in set(labels[is_speaker].tolist())
                    if is_speaker[labels == label].mean() > 0.4
                }
                if speech.tag and is_speaker[speech.tag.speaker]:
                    answers[index] = {labels.item(speech.tag.speaker)}
        yield Passage(analysis, labels, speeches, answers)


def fiction(data: Path, engine: Engine) -> Iterator[Passage]:
    generator = random.Random(0)
    with lzma.open(data / "text/fiction/stories.jsonl.xz") as lines:
        stories = [each["text"] for each in map(json.loads, lines) if "lardner" not in each["book"].lower()]
    for story in islice(generator.sample(stories, len(stories)), STORIES):
        analysis = engine.analyse(engine.split(story[:STORY_CHARACTERS].replace("\n", "\n\n")))
        labels, speeches = _labels(engine, analysis), find_speeches(analysis)
        tagged = {
            index: each.tag
            for index, each in enumerate(speeches)
            if each.tag and analysis.mentions.is_name[each.tag.speaker]
        }
        for share in HIDDEN_SHARES:
            hidden = {
                index for index in tagged if tagged[index].position == "after" and generator.random() < share
            }
            shown = [
                each._replace(tag=None) if index in hidden else each for index, each in enumerate(speeches)
            ]
            yield Passage(
                analysis, labels, shown, {each: {labels.item(tagged[each].speaker)} for each in hidden}
            )


def examples(passage: Passage, weights: Weights) -> Iterator[tuple[dict[int, SpeakerCandidate], set[int]]]:
    """Each labelled speech's candidates, and the right ones among them."""
    dialogue = _dialogue(passage)
    for index in range(len(passage.speeches)):
        candidates = dialogue.candidates(index)
        dialogue.choose(candidates, weights)
        if index in passage.answers:
            yield candidates, passage.answers[index] & candidates.keys() or {UNKNOWN_SPEAKER}


def fit(found: Sequence[tuple[dict[int, SpeakerCandidate], set[int]]]) -> Weights:
    rows = [
        (number, candidate.features, label in right)
        for number, (candidates, right) in enumerate(found)
        for label, candidate in candidates.items()
    ]
    numbers, features, right = zip(*rows, strict=True)
    names = sorted({name for each in features for name in each})
    matrix = np.array([[each.get(name, 0) for name in names] for each in features], dtype=float)
    weights = fit_mixture(Choices(matrix, np.array(numbers), np.array(right)), PENALTY)
    return dict(zip(names, weights.tolist(), strict=True))


def accuracy(passages: Sequence[Passage], weights: Weights) -> float:
    right = [
        found.speaker is not None and passage.labels[found.speaker] in passage.answers[index]
        for passage in passages
        for index, found in enumerate(_dialogue(passage).attribute(weights))
        if index in passage.answers
    ]
    return sum(right) / len(right)


def _dialogue(passage: Passage) -> Dialogue:
    """The subject of a hidden tag must not show as a mention in the narration either."""
    tags = zip(find_speeches(passage.analysis), passage.speeches, strict=True)
    hidden = {whole.tag.speaker for whole, shown in tags if whole.tag and not shown.tag}
    dialogue = Dialogue(passage.analysis, passage.speeches, passage.labels)
    sentences = passage.analysis.parse.sentence_of
    unseen = {sentences[passage.analysis.mentions.phrases.heads[mention]] for mention in hidden}
    dialogue.narrated = [
        (head, mention) for head, mention in dialogue.narrated if sentences[head] not in unseen
    ]
    return dialogue


def _labels(engine: Engine, analysis: Analysis) -> Ints:
    entity_of = engine.resolve(analysis, keep_all=True).entity_of()
    return np.array([entity_of[mention] for mention in range(len(analysis.mentions))], dtype=int)


def _chains(path: Path, sentence_starts: Sequence[int]) -> dict[str, tuple[Span, ...]]:
    """By the ids that the quotations use, which the CoNLL files lack."""
    rows = [line.split("\t") for line in path.read_text(encoding="utf-8").splitlines()]
    spans = {
        row[1]: Span(
            sentence_starts[int(row[2])] + int(row[3]), sentence_starts[int(row[4])] + int(row[5]) + 1
        )
        for row in rows
        if row[0] == "MENTION"
    }
    chains: dict[str, tuple[Span, ...]] = {}
    for _, mention, entity in (row for row in rows if row[0] == "COREF"):
        chains[entity] = (*chains.get(entity, ()), spans[mention])
    return chains


if __name__ == "__main__":
    typer.run(main)
