"""GUM, OntoGUM, LitBank, TNE and GAP as training examples."""

import gzip
import json
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from recipes.fact_labels import with_ace_facts
from recipes.model_labels import rows, statements, with_model_chains
from recipes.relation_labels import with_details
from recipes.source import Source, listed_documents, split_evenly
from recipes.tree_frames import with_tree_frames
from relatum._core.corpus import AnnotatedText, Triple
from relatum._core.document import Span
from relatum._facts.candidates import ARGUMENT_TYPES
from relatum._io.corpora.conll2012 import read_conll2012
from relatum._io.corpora.conllu import read_conllu
from relatum._io.corpora.gap import GapItem, read_gap
from relatum._network.labels import CHILD, PARENT
from relatum._text.words import Words
from relatum._training.examples import Coreference, Example, LabelledPair, labelled_pairs

_LITBANK_TYPES = {
    "PER": "person",
    "ORG": "organization",
    "VEH": "object",
    **dict.fromkeys(("FAC", "GPE", "LOC"), "place"),
}
_TNE_ARTICLE_IN_GUM_DEV = "iodine"


def gum(data: Path) -> Source:
    """The training documents whose licence allows shipped weights, under both schemes."""
    relations = _gum_relation_labels()
    examples = []
    for name in listed_documents("gum"):
        (text,) = read_conllu(data / f"coref/gum/train/{name}.conllu")
        (onto,) = read_conllu(data / f"coref/ontogum/train/conllu/{name}.conllu")
        if len(onto.words) != len(text.words):
            raise ValueError(f"GUM and OntoGUM differ in the words of {name}")
        examples.append(
            Example(
                words=_plain_words(text),
                sentences=text.sentences,
                syntax=text.syntax,
                coreference=(Coreference("gum", text.chains), Coreference("ontonotes", onto.chains)),
                types=text.types,
                pairs=tuple(_gum_pairs(text, relations[name])),
            )
        )
    with_facts = [with_tree_frames(with_ace_facts(example, detailed=False)) for example in examples]
    return Source(*split_evenly(with_facts, one_in=9))


def litbank_files(data: Path, split: str) -> list[Path]:
    ids = (data / f"coref/litbank/tenfold_splits/0/{split}.ids").read_text(encoding="utf-8").split()
    return [data / f"coref/litbank/all/coref-conll/{Path(name).stem}.conll" for name in sorted(ids)]


class DevSet(NamedTuple):
    name: str
    paths: list[Path]
    scheme: str
    singletons: bool


def dev_sets(data: Path, split: str = "dev") -> list[DevSet]:
    return [
        DevSet("GUM", [data / f"coref/gum/{split}"], "gum", singletons=True),
        DevSet("OntoGUM", [data / f"coref/ontogum/{split}/conllu"], "ontonotes", singletons=False),
        DevSet("LitBank", litbank_files(data, split), "litbank", singletons=True),
    ]


def litbank(data: Path) -> Source:
    examples = []
    for path in litbank_files(data, "train"):
        (text,) = read_conll2012(path)
        types = {}
        for line in (path.parents[1] / f"coref-tsv/{path.stem}.ann").read_text(encoding="utf-8").splitlines():
            if line.startswith("MENTION"):
                _, _, first_sentence, first, last_sentence, last, _, kind, _ = line.split("\t")
                start = text.sentences[int(first_sentence)].start + int(first)
                types[Span(start, text.sentences[int(last_sentence)].start + int(last) + 1)] = _LITBANK_TYPES[
                    kind
                ]
        examples.append(
            Example(
                words=_plain_words(text),
                sentences=text.sentences,
                coreference=(Coreference("litbank", text.chains),),
                types=types,
            )
        )
    return Source(*split_evenly(examples, one_in=13))


def tne(data: Path) -> Source:
    """Both published parts. TNE marks base noun phrases, so only their heads are trusted."""
    examples = []
    for path in sorted((data / "coref/tne").glob("*/*.jsonl.gz")):
        with gzip.open(path, "rt", encoding="utf-8") as lines:
            for record in map(json.loads, lines):
                if _TNE_ARTICLE_IN_GUM_DEV not in record["metadata"]["url"].lower():
                    spans = {
                        phrase["id"]: Span(phrase["first_char"], phrase["last_char"])
                        for phrase in record["nps"]
                    }
                    chains = [[spans[member] for member in chain["members"]] for chain in record["coref"]]
                    examples.append(partly_labelled(record["text"], chains))
    return Source(examples)


def gap(data: Path) -> Source:
    """GAP labels one pronoun a passage. Model-labelled chains, which agree with that label, add the rest."""
    items = read_gap(data / "coref/gap/development/gap-development.tsv")
    return Source([with_model_chains(gap_example(item)) for item in items])


def gap_example(item: GapItem) -> Example:
    """The first chain starts with the pronoun."""
    chains = [[item.pronoun, *(span for span, is_antecedent in item.candidates if is_antecedent)]]
    chains += [[span] for span, is_antecedent in item.candidates if not is_antecedent]
    return partly_labelled(item.text, chains)


def _plain_words(text: AnnotatedText) -> tuple[str, ...]:
    return Words.from_sentences(text.words, text.sentences).forms


def partly_labelled(text: str, chains: list[list[Span]]) -> Example:
    words = Words.from_text(text)
    openings = [
        index
        for index, form in enumerate(words.forms)
        if words.breaks[index] or (words.forms[index - 1] in (".", "!", "?") and form[0].isupper())
    ]
    return Example(
        words=words.forms,
        sentences=tuple(Span(*bounds) for bounds in pairwise([*openings, len(words)])),
        sentences_labelled=False,
        coreference=(
            Coreference(
                "gum", tuple(tuple(map(words.covering, chain)) for chain in chains), exhaustive=False
            ),
        ),
    )


def _gum_relation_labels() -> defaultdict[str, dict[int, list[list[str]]]]:
    """Per document and labelled sentence: [label, head's id, tail's id] for each relation."""
    labels: defaultdict[str, dict[int, list[list[str]]]] = defaultdict(dict)
    for sentence_id, facts in rows("gum-relations"):
        name, _, number = sentence_id.rpartition("-")
        labels[name][int(number) - 1] = statements(facts)
    return labels


def _gum_pairs(text: AnnotatedText, labels: dict[int, list[list[str]]]) -> Iterator[LabelledPair]:
    index = text.chain_ids.index
    chains = [
        (entity, chain) for entity, chain in enumerate(text.chains) if text.types[chain[0]] in ARGUMENT_TYPES
    ]
    for sentence, stated in labels.items():
        facts = [
            Triple(index(head), each, index(tail))
            for label, head, tail in stated
            for each in with_details(label)
        ]
        facts += [fact._replace(label=CHILD) for fact in facts if fact.label == PARENT]
        yield from labelled_pairs(text.sentences[sentence], chains, facts)
