"""Re-DocRED, KnowledgeNet and FewRel as training examples, with their labels mapped to ACE's."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

from recipes.cues import cues_in
from recipes.descriptions import described_pair
from recipes.detector import complete
from recipes.docred_facts import with_docred_facts
from recipes.fact_labels import fact_pair, fact_pairs, with_ace_facts
from recipes.knowledgenet import PROPERTIES, READINGS, SETTLES, TEST_FOLD, read_passages
from recipes.model_labels import UNDECIDED, key_of, labels_in, with_model_chains
from recipes.relation_labels import anything_but, most_telling
from recipes.source import Source, split_examples
from recipes.wikidata import property_ids, reading_of
from relatum._analysis.analysis import Analyser
from relatum._core.corpus import AnnotatedText, Chain, Triple
from relatum._core.document import Span
from relatum._io.corpora.docred import read_docred
from relatum._network.labels import Directed, directed
from relatum._text.words import Words
from relatum._training.examples import Example, LabelledPair, labelled_pairs

_FEWREL_PER_RELATION = 400
_FEWREL_PER_NON_RELATION = 100
FEWREL_HOLD_OUT_ONE_IN = 20


def _mapping(rows: dict[str, str]) -> dict[str, Directed]:
    """Source labels are separated by commas. A leading "~" means that the source's object is our head."""
    return {
        name.removeprefix("~"): directed(label, reversed=name.startswith("~"))
        for label, names in rows.items()
        for name in names.split(", ")
    }


_FEWREL = _mapping(
    {
        "ORG-AFF.employment": "military branch",
        "ORG-AFF.employment.leader": "~head of government",
        "ORG-AFF.membership": "member of, league",
        "ORG-AFF.membership.party": "member of political party",
        "GEN-AFF.resident": "religion",
        "GEN-AFF.resident.nationality": "country of citizenship",
        "GEN-AFF.resident.residence": "residence",
        "GEN-AFF.location": "location of formation",
        "GEN-AFF.location.headquarters": "headquarters location",
        "PART-WHOLE.geographical": "located in the administrative territorial entity, "
        "located on terrain feature, mountain range, ~contains administrative territorial entity",
        "PART-WHOLE.subsidiary": "~subsidiary",
        "PER-SOC.family.parent": "~father, ~mother, child",
        "PER-SOC.family.sibling": "sibling",
        "PER-SOC.family.spouse": "spouse",
        "PHYS.located": "work location",
        "PHYS.near": "located in or next to body of water, mouth of the watercourse, tributary, crosses, "
        "place served by transport hub",
        "ART.owner": "~manufacturer, ~operator, ~architect, ~occupant",
    }
)
_FEWREL_NON_RELATIONS = frozenset(
    "after a work by, characters, composer, director, distributor, followed by, follows, genre, "
    "main subject, nominated for, notable work, original network, participant, participating team, "
    "performer, platform, publisher, record label, said to be the same as, screenwriter, "
    "successful candidate, winner".split(", ")
)


class _Instance(NamedTuple):
    relation: str
    words: Sequence[str]
    subject: Span
    object: Span


@cache
def scored_sentences(data: Path) -> frozenset[str]:
    """The fingerprints of the sentences that relations are scored on, which training must not see."""
    docred = (
        "".join(text.words[start:end])
        for text in read_docred(data / "relations/re-docred/test_revised.json")
        for start, end in text.sentences
    )
    knowledgenet = (passage.text for passage in read_passages(data) if passage.fold == TEST_FOLD)
    return frozenset(fingerprint([sentence]) for sentence in (*docred, *knowledgenet))


def re_docred(data: Path, detector: Analyser | None = None) -> Source:
    """The dev split. Its labels are close to exhaustive, so an unlabelled pair is a negative."""
    path, named = data / "relations/re-docred/dev_revised.json", []
    for text, record in zip(read_docred(path), json.loads(path.read_bytes()), strict=True):
        mentions = _docred_mentions(text, detector)
        example = _docred_example(text, mentions, scored_sentences(data))
        unscored = [
            (number, sentence)
            for number, sentence in enumerate(text.sentences)
            if fingerprint(text.words[slice(*sentence)]) not in scored_sentences(data)
        ]
        example = with_docred_facts(example, dict(unscored), mentions, record["labels"])
        named.append((text.id, with_model_chains(example)))
    return split_examples(named, one_in=6)


def docred_example(
    text: AnnotatedText, detector: Analyser | None = None, excluded: frozenset[str] = frozenset()
) -> Example:
    """Without the pairs in sentences whose fingerprint is `excluded`."""
    return _docred_example(text, _docred_mentions(text, detector), excluded)


def _docred_mentions(text: AnnotatedText, detector: Analyser | None) -> Sequence[Chain]:
    words = Words.from_sentences(text.words, text.sentences)
    return complete(detector, words, text.chains).chains if detector else text.chains


def _docred_example(text: AnnotatedText, mentions: Sequence[Chain], excluded: frozenset[str]) -> Example:
    words = Words.from_sentences(text.words, text.sentences)
    kinds = [text.types.get(chain[0]) for chain in mentions]
    # Numbers stay, as negatives: the encoder often takes one for the people that it counts.
    chains = [(entity, chain) for entity, chain in enumerate(mentions) if kinds[entity] != "time"]
    pairs = (
        pair
        for sentence in text.sentences
        if fingerprint(text.words[sentence.start : sentence.end]) not in excluded
        for pair in labelled_pairs(sentence, chains, most_telling(text.facts or ()))
    )
    return Example(
        words=words.forms,
        sentences=text.sentences,
        types=text.types,
        names=tuple(
            span for entity, _ in chains if kinds[entity] != "number" for span in text.chains[entity]
        ),
        pairs=tuple(pairs),
    )


def knowledgenet(data: Path, detector: Analyser | None = None) -> Source:
    """Folds 1 to 3. A pair without a fact is known only to lack the properties that were checked."""
    excluded = scored_sentences(data)
    named = []
    for passage in read_passages(data):
        if passage.fold == TEST_FOLD or not passage.checked or fingerprint([passage.text]) in excluded:
            continue
        words = Words.from_text(passage.text)
        types: dict[Span, str | None] = {}
        facts, stated = [], []
        for triple in passage.triples:
            labels, head_type, tail_type, _ = PROPERTIES[triple.property]
            head, tail = words.covering(triple.head), words.covering(triple.tail)
            types |= {head: head_type, tail: tail_type}
            ends = list(types).index(head), list(types).index(tail)
            facts += [Triple(ends[0], label, ends[1]) for label in labels]
            stated.append((ends[0], READINGS[triple.property], ends[1]))
        chains: list[Chain] = [(span,) for span in types]
        if detector:
            marked, others = complete(detector, words, chains)
            chains = marked + others
        checked = frozenset(label for name in passage.checked for label in PROPERTIES[name].labels)
        pairs = tuple(labelled_pairs(Span(0, len(words)), enumerate(chains), facts, anything_but(checked)))
        if pairs:
            known = {span: kind for span, kind in types.items() if kind}
            settled = frozenset(name for each in passage.checked for name in SETTLES.get(each, ()))
            built_in = fact_pairs(words.forms, Span(0, len(words)), enumerate(chains), stated, settled)
            example = replace(_sentence(words.forms, pairs, known), fact_pairs=tuple(built_in))
            named.append((passage.document, example))
    return split_examples(named, one_in=12)


def fewrel(data: Path) -> Source:
    """FewRel's validation split and the samples of its training split, each instance once."""
    excluded = scored_sentences(data)
    by_relation: defaultdict[str, dict[str, Example]] = defaultdict(dict)
    for relation, tokens, subject, obj in _fewrel_instances(data / "relations"):
        mapped = relation in _FEWREL
        limit = (
            _FEWREL_PER_RELATION if mapped else _FEWREL_PER_NON_RELATION * (relation in _FEWREL_NON_RELATIONS)
        )
        key, kept = fingerprint(tokens), by_relation[relation]
        if len(kept) < limit and key not in kept and key not in excluded:
            spans = fewrel_spans(tokens, subject, obj)
            words = _fewrel_words(tokens)
            if all(start < end for start, end in spans):
                labels = frozenset([_FEWREL[relation]] if mapped else [])
                are_kin = any(label.startswith("PER-SOC") for label, _ in labels)
                types = dict.fromkeys(spans, "person") if are_kin else {}
                kept[key] = _sentence(words, (LabelledPair(spans[0], spans[1], labels),), types)
    named = [item for kept in by_relation.values() for item in kept.items()]
    return split_examples(named, FEWREL_HOLD_OUT_ONE_IN)


def fewrel_sentences(data: Path) -> Source:
    """FewRel labels one pair a sentence. These have model labels for every pair of names and pronouns."""
    labelled, named = dict(labels_in("fewrel-relations")), []
    for instance in _fewrel_instances(data / "relations"):
        words = _fewrel_words(instance.words)
        if labels := labelled.pop(key_of(words), None):
            pairs = labelled_pairs(Span(0, len(words)), enumerate(labels.chains), most_telling(labels.facts))
            decided = tuple(pair for pair in pairs if UNDECIDED not in dict(pair.labels))
            named.append((fingerprint(words), with_ace_facts(_sentence(words, decided, {}))))
    return split_examples(named, FEWREL_HOLD_OUT_ONE_IN)


def fewrel_facts(data: Path) -> Source:
    """FewRel's training relations, as built-in predicates and for descriptions. It has no ACE labels."""
    ids, named = property_ids(data), {}
    validation = json.loads((data / "relations/fewrel/val_wiki.json").read_bytes())
    excluded = scored_sentences(data) | {
        fingerprint(row["tokens"]) for rows in validation.values() for row in rows
    }
    for relation, tokens, *ends in _fewrel_instances(data / "relations"):
        wikidata, key = ids.get(relation.lower(), ""), fingerprint(tokens)
        subject, obj = spans = fewrel_spans(tokens, *ends)
        if (
            wikidata in validation
            or key in excluded
            or key in named
            or any(start == end for start, end in spans)
        ):
            continue
        words = _fewrel_words(tokens)
        pair = fact_pair(subject, obj, [reading_of(wikidata)], cues_in(words), frozenset())
        if described := described_pair(subject, obj, [wikidata]):
            pairs = (pair,) if pair else ()
            named[key] = replace(_sentence(words, (), {}), fact_pairs=pairs, described_pairs=(described,))
    return split_examples(list(named.items()), FEWREL_HOLD_OUT_ONE_IN)


def fewrel_spans(tokens: Sequence[str], *spans: Span) -> list[Span]:
    """In `_fewrel_words`."""
    position = list(accumulate((bool(token.strip()) for token in tokens), initial=0))
    return [Span(position[start], position[end]) for start, end in spans]


def _fewrel_words(tokens: Sequence[str]) -> tuple[str, ...]:
    """Some tokens are white space, which our own tokenizer never gives."""
    return Words.from_sentences([token for token in tokens if token.strip()], ()).forms


def _sentence(words: tuple[str, ...], pairs: tuple[LabelledPair, ...], types: dict[Span, str]) -> Example:
    return Example(
        words=words, sentences=(Span(0, len(words)),), sentences_labelled=False, types=types, pairs=pairs
    )


def fingerprint(words: Iterable[str]) -> str:
    """Equal for copies of a sentence that differ in case, punctuation or word breaks."""
    return "".join(filter(str.isalnum, "".join(words).lower()))


def _fewrel_instances(folder: Path) -> Iterator[_Instance]:
    """The cased sources come first, so that a lower-cased copy is the one that is dropped."""

    def span(indices: Sequence[int | str]) -> Span:
        return Span(int(indices[0]), int(indices[-1]) + 1)

    def lines(pattern: str) -> Iterator[str]:
        for path in sorted(folder.glob(pattern)):
            yield from filter(None, path.read_text(encoding="utf-8").split("\n"))

    names = json.loads((folder / "fewrel/pid2name.json").read_bytes())
    for wikidata, rows in json.loads((folder / "fewrel/val_wiki.json").read_bytes()).items():
        for row in rows:
            yield _Instance(names[wikidata][0], row["tokens"], span(row["h"][2][0]), span(row["t"][2][0]))
    for row in map(json.loads, lines("wiki80/**/*.txt")):
        yield _Instance(row["relation"], row["token"], Span(*row["h"]["pos"]), Span(*row["t"]["pos"]))
    relations = list(lines("fewrel-cfrl/relation_name.txt"))
    for line in lines("fewrel-cfrl/CFRL*/*.txt"):
        number, _, sentence, subject, subject_at, obj, object_at, *_ = line.split("\t")
        words, spans = sentence.split(" "), (span(subject_at.split()), span(object_at.split()))
        # Removing odd white space has shifted the positions in a few rows.
        if [fingerprint(words[start:end]) for start, end in spans] == [
            fingerprint([subject]),
            fingerprint([obj]),
        ]:
            yield _Instance(relations[int(number) - 1].strip(), words, *spans)
