"""What the matcher learns from: sentences that state relations, and their wordings."""

import json
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cache
from itertools import permutations
from pathlib import Path
from typing import NamedTuple

import numpy as np

from recipes.descriptions import KEPT_OUT, first_clause, in_our_terms, is_verb, relation_named
from recipes.distant_corpora import core, tekgen
from recipes.fact_passages import labelled_facts, written_facts
from recipes.relation_corpora import fewrel_facts
from recipes.source import Source, json_lines
from recipes.written_relations import described_relations
from relatum._analysis.analysis import Analyser
from relatum._analysis.remembering import remembering
from relatum._core.document import Span
from relatum._core.predicates import BUILT_IN
from relatum._facts.matching.contexts import ContextReader, Contexts, phrase_of
from relatum._facts.matching.prototypes import (
    Prototype,
    prototype_of,
    read_description,
    read_name,
    read_sentence,
)
from relatum._facts.referents import Referents
from relatum._text.words import Words
from relatum._training.examples import Example

PAIRS = 8
"""Of a statement: its own, the same reversed, and others of its sentence."""

_CORPORA: Mapping[str, tuple[Callable[[Path], Source], int]] = {
    "fewrel": (fewrel_facts, 50),
    "tekgen": (tekgen, 16),
    "core": (core, 30),
    "written relations": (described_relations, 16),
    "written facts": (written_facts, 16),
    "labelled facts": (labelled_facts, 24),
}
"""With the most sentences to take for a relation."""
_LEAST_SENTENCES = 3
_MOST_FOR_A_VERB = 3
_ROLE = re.compile(r"is (?:the|an?) (\w+(?: \w+)?) of")
"""Its noun names the inverse relation, as "employer" does."""
_LONGEST = 38
_LEAST_MENTION = 0.5


class Stated(NamedTuple):
    relation: str
    words: Sequence[str]
    subject: Span
    object: Span
    related: Sequence[tuple[Span, Span]]
    """The sentence's pairs that have or may have the relation, in either order."""
    holds: bool


class Statement(NamedTuple):
    """Only the first of its pairs has the relation, or the first two if that is symmetric."""

    relation: str
    contexts: Contexts
    holds: bool = True
    """If not, it is a near miss."""


class Wording(NamedTuple):
    """A predicate may take any of the names and any of the descriptions."""

    names: Sequence[Prototype]
    descriptions: Sequence[Prototype]
    is_inverse: bool = False


Statements = Mapping[str, Mapping[str, Sequence[Statement]]]
"""By corpus and relation."""


def statements(analyser: Analyser, data: Path) -> Statements:
    random, found = np.random.default_rng(0), {}
    for corpus, (read, most) in _CORPORA.items():
        source, by_relation = read(data), defaultdict(list)
        # The encoder is surer of the sentences that it was trained on, so the others come first.
        for part in (source.held_out, source.examples):
            for index in random.permutation(len(part)):
                for each in _stated(part[index]):
                    by_relation[each.relation].append(each)
        found[corpus] = {
            name: [
                _statement(analyser, each, random)
                for each in own[: _MOST_FOR_A_VERB if is_verb(name) else most]
            ]
            for name, own in sorted(by_relation.items())
            if len(own) >= _LEAST_SENTENCES
        }
    return found


def wordings(analyser: Analyser, data: Path, relations: Iterable[str]) -> dict[str, list[Wording]]:
    """Ours in both directions, and any published one twice, so that it is drawn as often."""
    published = _published(data)

    @cache
    def named(name: str) -> Prototype:
        return prototype_of(read_name(analyser, name))

    @cache
    def described(description: str) -> Prototype:
        return prototype_of(read_description(analyser, description))

    def of(name: str) -> Iterator[Wording]:
        relation = relation_named(name)
        for is_inverse, (phrases, opposites) in enumerate([relation[:2], relation[1::-1]]):
            if phrases:
                names = [re.sub(r"^(?:is|was) (?:an? |the )?", "", each) for each in phrases]
                names += (role[1] for each in opposites if (role := _ROLE.fullmatch(each)))
                sentences = [f"The subject {each} the object." for each in phrases]
                sentences += (f"The object {each} the subject." for each in opposites[-1:])
                yield Wording(list(map(named, names)), list(map(described, sentences)), bool(is_inverse))
        if name in published:
            label, description = published[name]
            yield from [Wording([named(label)], [described(description)])] * 2

    return {name: list(of(name)) for name in relations}


def _published(data: Path) -> dict[str, tuple[str, str]]:
    """A name and a description. Wikidata's aliases are left out, since many mean the inverse."""
    properties = json_lines(data / "relations/relation-names/wikidata-properties.jsonl.xz")
    definitions = json.loads((data / "relations/core/relation_description.json").read_bytes())
    return {
        **{name: (name, predicate.description) for name, predicate in BUILT_IN.items()},
        **{row["id"]: (row["label"], first_clause(row["description"] or row["label"])) for row in properties},
        **{f"core {name}": (name, in_our_terms(text, "e1", "e2")) for name, text in definitions.items()},
    }


def _stated(example: Example) -> Iterator[Stated]:
    found = [(name, *pair[:2]) for pair in example.described_pairs for name in sorted(pair.relations)]
    for pair in example.fact_pairs if not any(map(_is_from_a_corpus, found)) else ():
        for claim in pair.claims:
            name, is_reversed = min(claim.predicates)
            if len(claim.predicates) == 1 and name not in KEPT_OUT:
                found.append((name, *((pair.other, pair.one) if is_reversed else (pair.one, pair.other))))
    holds = all(pair.holds for pair in example.described_pairs)
    for name, subject, other in found:
        related = [(one, two) for each, one, two in found if each == name]
        related += (pair[:2] for pair in example.fact_pairs if name in BUILT_IN and name not in pair.settled)
        start, end = next(each for each in example.sentences if subject.start < each.end)
        if start <= other.start < end and end - start <= _LONGEST and subject != other:
            moved = [
                tuple(Span(a - start, b - start) for a, b in pair) for pair in [(subject, other), *related]
            ]
            yield Stated(name, example.words[start:end], *moved[0], moved, holds)


def _is_from_a_corpus(found: tuple[str, Span, Span]) -> bool:
    """Its built-in predicates would then only repeat it."""
    return not is_verb(found[0])


def _statement(analyser: Analyser, stated: Stated, random: np.random.Generator) -> Statement:
    analyser, ends = remembering(analyser), [stated.subject, stated.object]
    words = Words.from_sentences(stated.words, [Span(0, len(stated.words))])
    detected = Referents.apart(analyser.analyse(words, analyser.reader.labels.schemes[0], _LEAST_MENTION))
    others = [
        detected.analysis.mentions.phrases.span(each)
        for each in detected.usable
        if not any(start <= detected.heads[each] < end for start, end in ends)
    ]
    referents = read_sentence(analyser, stated.words, [*ends, *others])
    reader, spans = ContextReader(referents), referents.analysis.mentions.phrases.spans()
    own = spans.index(stated.subject), spans.index(stated.object)
    unrelated = list(_unrelated(referents, own, stated))
    # A pair that shares an end with the statement is the harder to tell from it.
    odds = np.array([1 + 3 * any(np.equal(pair, own)) for pair in unrelated])
    chosen = np.argsort(random.exponential(size=len(odds)) / odds)[: PAIRS - 2]
    pairs = [own, own[::-1], *(unrelated[index] for index in chosen)]
    contexts = reader.read([(reader.end(one), reader.end(two)) for one, two in pairs])
    return Statement(stated.relation, contexts, stated.holds)


def _unrelated(referents: Referents, own: tuple[int, int], stated: Stated) -> Iterator[tuple[int, int]]:
    """Without those that may restate a related pair, through a list, an apposition or a pronoun."""
    heads = referents.heads

    @cache
    def may_be(mention: int, span: Span) -> bool:
        inside = {phrase_of(referents.tree, head) for head in heads if span.start <= head < span.end}
        is_pronoun = referents.forms[mention] == "pronoun" and mention not in own
        is_repeated = stated.words[heads[mention]] in stated.words[slice(*span)]
        return phrase_of(referents.tree, heads[mention]) in inside or is_pronoun or is_repeated

    for one, other in permutations(range(len(heads)), 2):
        ways = (pair for each in stated.related for pair in (each, each[::-1]))
        if heads[one] != heads[other] and not any(may_be(one, a) and may_be(other, b) for a, b in ways):
            yield one, other
