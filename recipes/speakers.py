"""Fit the weights that choose the speakers of quotations: `python -m recipes.speakers DATA`.

LitBank has every speaker but no paragraphs. `data/speakers.tsv` has model-labelled speakers for the
openings of stories and news reports, which have paragraphs and which no encoder has trained on.
"""

import json
import lzma
import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import accumulate
from pathlib import Path
from random import Random
from typing import NamedTuple

import numpy as np
import typer
from scipy.optimize import minimize
from scipy.sparse import csr_array

from recipes.coreference_corpora import litbank_files
from relatum._analysis.analysis import Analysis
from relatum._analysis.quotations import Quotation
from relatum._core.arrays import Bools, Floats, Ints
from relatum._core.document import Span
from relatum._core.options import DEFAULT_MODEL, Options
from relatum._coref import attribution
from relatum._coref.linear import Weights
from relatum._coref.speaker_features import CANDIDATES, Dialogue
from relatum._coref.speeches import Speech, find_speeches
from relatum._coref.turn_taking import UNKNOWN_SPEAKER, posteriors
from relatum._io.corpora.conll2012 import read_conll2012
from relatum._model.folder import read_model
from relatum._pipeline.engine import Engine
from relatum._text.agreement import Pronoun
from relatum._text.words import Words
from relatum._training.coreference import Labelled

PENALTY = 3.0
HIDDEN_SHARE = 0.8
_LABELS = Path(__file__).parent / "data/speakers.tsv"
_FURTHER_QUOTATION = re.compile(r'(?<=\w\.) +(?=["“][A-Z\[])')
_LEAST_SHARE = 0.4
"""For an entity to count as the speaker."""


class Passage(NamedTuple):
    dialogue: Dialogue
    answers: dict[int, set[int]]
    """By speech, the labels that count as its speaker."""


def main(data: Path, model: str = DEFAULT_MODEL) -> None:
    engine = Engine(read_model(model), Options(relations="none", threads=1))
    labelled, generator = list(model_labelled(data, engine)), Random(0)
    sparse = [with_hidden_tags(passage, generator) for passage in labelled]
    weights = fit([*labelled, *litbank(data, "train", engine), *sparse])
    rounded = {name: round(weight, 3) for name, weight in weights.items()}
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
        gold, dialogue = Labelled.of(analysis, list(chains.values())).entities, _dialogue(engine, analysis)
        speaker_at = {
            word: list(chains).index(quote["speaker"])
            for quote in quotes[path.stem]
            if quote["speaker"] in chains
            for word in range(*(starts[quote[edge][0]] + quote[edge][1] for edge in ("start", "end")))
        }
        answers = {
            index: _mostly(np.array(dialogue.labels), gold == speaker)
            for index, speech in enumerate(dialogue.speeches)
            if (speaker := speaker_at.get(speech.span.start + 1)) is not None
        }
        yield Passage(dialogue, answers)


def model_labelled(data: Path, engine: Engine) -> Iterator[Passage]:
    """Each report comes again with a new paragraph for each quotation, as many newspapers set them."""
    with lzma.open(data / "text/fiction/stories.jsonl.xz") as lines:
        stories = {f"{each['book']}/{each['part']}": each["text"] for each in map(json.loads, lines)}
    with lzma.open(data / "text/wikinews/2019-2020.jsonl.xz") as lines:
        reports = {each["url"]: each["text"] for each in map(json.loads, lines)}
    for row in _LABELS.read_text(encoding="utf-8").splitlines()[1:]:
        key, length, *cells = row.split("\t")
        paragraphs = (stories.get(key) or reports[key]).split("\n")[: int(length)]
        people = (cell.split(": ") for cell in cells)
        speakers = {int(number): speaker for speaker, numbers in people for number in numbers.split()}
        yield _passage(engine, paragraphs, speakers)
        broken = [_FURTHER_QUOTATION.sub("\n\n", paragraph) for paragraph in paragraphs]
        if key in reports and broken != paragraphs:
            yield _passage(engine, broken, speakers)


def with_hidden_tags(passage: Passage, generator: Random) -> Passage:
    """A novel has far longer stretches without a tag than these passages."""
    old = passage.dialogue

    def hidden(speech: Speech) -> Speech:
        if not speech.tag or speech.tag.position != "after" or generator.random() >= HIDDEN_SHARE:
            return speech
        # Inside the quotation, the tag is no mention in the narration either.
        end = max(speech.span.end, old.analysis.parse.sentence_around(speech.tag.verb).end)
        whole = Quotation(Span(speech.span.start, end), (), continues=False)
        return Speech((whole,), None, speech.quoted)

    speeches = list(map(hidden, old.speeches))
    return Passage(Dialogue(old.analysis, speeches, np.array(old.labels), old.probabilities), passage.answers)


def fit(passages: Sequence[Passage], penalty: float = PENALTY) -> Weights:
    """By the likelihood of the answers, summed over the speakers of the speeches that have none."""
    shape = (max(len(each.dialogue.speeches) for each in passages), len(passages), CANDIDATES + 2)
    candidates = np.full((*shape[:2], CANDIDATES), UNKNOWN_SPEAKER)
    possible, wrong = np.zeros(shape, bool), np.zeros(shape, bool)
    possible[..., 0] = True
    entries: list[tuple[int, str, float]] = []
    rows = np.arange(possible.size).reshape(shape)
    for number, (dialogue, answers) in enumerate(passages):
        for index, turn in enumerate(map(dialogue.turn, range(len(dialogue.speeches)))):
            labels = list(turn.candidates)
            candidates[index, number, : len(labels)] = labels
            if answers.get(index):
                right = answers[index].intersection(labels) or {UNKNOWN_SPEAKER}
                wrong[index, number, : len(labels)] = [label not in right for label in labels]
            for column, features in attribution.terms(turn):
                possible[index, number, column] = True
                entries += ((rows.item(index, number, column), *each) for each in features.items())
    cells, named, values = zip(*entries, strict=True)
    names, columns = np.unique(named, return_inverse=True)
    matrix = csr_array((np.array(values, float), (cells, columns)), shape=(possible.size, len(names)))

    def objective(weights: Floats) -> tuple[float, Floats]:
        scores = np.where(possible, (matrix @ weights).reshape(shape), -np.inf)
        log_all, prior = posteriors(candidates, scores)
        log_right, posterior = posteriors(candidates, np.where(wrong, -np.inf, scores))
        loss = (log_all - log_right).sum() + penalty * weights @ weights / 2
        return loss, (prior - posterior).ravel() @ matrix + penalty * weights

    found = minimize(objective, np.zeros(len(names)), jac=True, method="L-BFGS-B", options={"ftol": 1e-5})
    return dict(zip(names.tolist(), found.x.tolist(), strict=True))


def accuracy(passages: Sequence[Passage], weights: Weights) -> float:
    right = [
        found.speaker is not None and dialogue.labels[found.speaker] in answers[index]
        for dialogue, answers in passages
        if answers
        for index, found in enumerate(attribution.attribute(dialogue, weights))
        if answers.get(index)
    ]
    return sum(right) / len(right)


def _passage(engine: Engine, paragraphs: Sequence[str], speakers: dict[int, str]) -> Passage:
    analysis = engine.analyse(engine.split("\n\n".join(paragraphs)))
    dialogue, ends = _dialogue(engine, analysis), list(accumulate(len(each) + 2 for each in paragraphs))
    bearers = {speaker: _called(dialogue, speaker) for speaker in set(speakers.values())}
    answers = {
        index: bearers[speaker]
        for index, speech in enumerate(dialogue.speeches)
        if (speaker := speakers.get(bisect_right(ends, analysis.words.starts[speech.span.start])))
    }
    return Passage(dialogue, answers)


def _called(dialogue: Dialogue, speaker: str) -> set[int]:
    """The entities that are most often called so: by the narrator's "I", a name or a description."""
    mentions, forms = dialogue.analysis.mentions, dialogue.analysis.words.forms
    if speaker == "I":
        found = [each for each in dialogue.narrated(0, len(forms)) if mentions.pronouns[each] == Pronoun.I]
    else:
        wanted = re.compile(rf"\b{speaker}" + (r"\b" if speaker[0].isupper() else "$"), re.IGNORECASE)
        found = [
            mention
            for mention, (form, (start, end), titles, coordinated) in enumerate(mentions.wordings)
            if form == "name" or end == mentions.phrases.heads[mention] + 1
            if not coordinated and wanted.search(" ".join(forms[start - len(titles) : end]))
        ]
    counts = Counter(dialogue.labels[mention] for mention in found)
    return {label for label, count in counts.items() if count > _LEAST_SHARE * max(counts.values())}


def _mostly(labels: Ints, is_speaker: Bools) -> set[int]:
    return {
        label for label in labels[is_speaker].tolist() if is_speaker[labels == label].mean() > _LEAST_SHARE
    }


def _dialogue(engine: Engine, analysis: Analysis) -> Dialogue:
    """With the labels that the mentions have before any speaker moves them."""
    labelling = engine.link(analysis).labelling
    return Dialogue(analysis, find_speeches(analysis).outer, labelling.labels, labelling.probabilities)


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
