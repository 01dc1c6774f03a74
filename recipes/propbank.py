"""PropBank's roles on the English Web Treebank, with UDS's labels of whether each event happened."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from recipes.clauses import (
    ASSERTED,
    DENIED,
    FUTURE_OR_MODAL,
    NEGATIONS,
    PLACING,
    POSSIBLE,
    UNKNOWN,
    Argument,
    Statuses,
    any_of,
    complete_roles,
    is_sum,
    or_former,
)
from recipes.relation_corpora import fingerprint
from recipes.source import Source, json_lines, plain_words, split_examples
from relatum._core.document import Span
from relatum._network.labels import Role
from relatum._training.examples import Example, Frame

_AUXILIARIES = frozenset({"be.03", "have.01", "do.01", "get.03", "become.03"})
_LINKING = frozenset({"be", "become", "seem", "remain", "appear", "stay", "sound", "look", "feel"})
_HAVE = frozenset({"have", "has", "had", "having", "'ve", "'d", "ve"})
_SURE = 1.5
"""UDS scores run from -3 to 3, and those nearer to zero are its annotators' doubt."""
_WORDS = range(5, 70)


def propbank(data: Path) -> Source:
    folder = data / "predicates"
    scored = {
        fingerprint([row["text"]])
        for split in ("dev", "test")
        for row in json_lines(folder / f"factuality/uds-ih2-{split}.jsonl.xz")
    }
    uds = {
        fingerprint([row["text"]]): row for row in json_lines(folder / "factuality/uds-ih2-train.jsonl.xz")
    }
    named = []
    for row in json_lines(folder / "propbank-ewt/train.jsonl.xz"):
        key = fingerprint(row["tokens"])
        if len(row["tokens"]) in _WORDS and row["predicates"] and key not in scored:
            named.append((row["doc"], propbank_example(row, _scores(uds.get(key), row["tokens"]))))
    return split_examples(named, one_in=25)


def _scores(row: Mapping[str, Any] | None, tokens: Sequence[str]) -> dict[int, float]:
    """By word. The two corpora split a few sentences differently."""
    if not row or len(row["text"].split(" ")) != len(tokens):
        return {}
    return {target["span1"][0]: target["label"] for target in row["targets"]}


def propbank_example(row: Mapping[str, Any], happened: Mapping[int, float]) -> Example:
    words = plain_words(row["tokens"])
    sentence = _Sentence([word.lower() for word in words], row["xpos"])
    # Nouns and adjectives with roles may be events or not, as "sale" and "price" are.
    frames = {word: Frame(word, is_event=False) for word in range(len(words))}
    for predicate in row["predicates"]:
        word, sense = predicate["index"], predicate["sense"]
        arguments = [(Span(start, end), label) for start, end, label in predicate["args"]]
        if not sentence.tags[word].startswith("VB"):
            frames[word] = Frame(word, None if sentence.tags[word].startswith("NN") else False)
        elif sense.endswith(".LV") or not (sense in _AUXILIARIES or arguments):
            frames[word] = Frame(word, True if arguments else None)
        elif sense not in _AUXILIARIES:
            lemma = sense.partition(".")[0].replace("_", " ")
            roles = tuple(sentence.roles(word, lemma, arguments))
            is_modifier = not any(span.start < word for span, _ in arguments) and sentence.modifies_next(word)
            frames[word] = (
                Frame(word, None) if is_modifier else Frame(word, True, roles, complete_roles(words))
            )
    for word in frames.keys() - {each["index"] for each in row["predicates"]}:
        if sentence.tags[word].startswith("VB"):
            frames[word] = Frame(word, None)
    for word, score in happened.items():
        frames[word] = frames[word]._replace(statuses=or_former(sentence.status(word, score), words))
    return Example(
        words=words,
        sentences=(Span(0, len(words)),),
        sentences_labelled=False,
        frames=tuple(frames.values()),
    )


@dataclass(frozen=True)
class _Sentence:
    words: Sequence[str]
    tags: Sequence[str]

    def roles(self, verb: int, lemma: str, arguments: Sequence[tuple[Span, str]]) -> Iterator[Argument]:
        """PropBank numbers arguments by meaning. Their place in the clause says which is the subject."""
        is_passive = self._is_passive(verb)
        has_agent = any(label == "ARG0" for _, label in arguments)
        has_object = False
        for span, label in sorted(arguments):
            is_core = label[3:].isdigit()
            if not is_core:
                yield from any_of(self._bare(span), *self._modifier_roles(span, label))
            elif self.words[span.start] == "by" and is_passive:
                yield self._bare(span), Role.SUBJECT
            elif self._opens_clause(span):
                yield from any_of(span, Role.CLAUSE, *[Role.SUBJECT, Role.OBJECT] * (span.start < verb))
            elif self._has_preposition(span):
                yield from any_of(
                    self._bare(span), *self._oblique_roles(span), *[Role.CLAUSE] * self._has_verb(span)
                )
            else:
                if label == "ARG0":
                    roles = [Role.SUBJECT]
                elif span.start < verb and not (is_passive or has_agent):
                    is_finite = self.tags[verb] in ("VBD", "VBZ", "VBP") or lemma == "be"
                    roles = [Role.SUBJECT] if is_finite else [Role.SUBJECT, Role.OBJECT]
                    roles += [Role.ITEM] * (label != "ARG1")
                elif is_sum(self.words[span.start : min(span.end, span.start + 3)]) and span.start > verb:
                    roles = [Role.AMOUNT]
                elif not self._is_nominal(span):
                    roles = [Role.ITEM, Role.NONE]
                elif has_object or (lemma in _LINKING and not has_agent):
                    roles = [Role.ITEM, Role.TITLE, *[Role.SUBJECT] * (label == "ARG1" and lemma == "be")]
                else:
                    roles, has_object = (
                        [Role.OBJECT, *[Role.ITEM] * (label != "ARG1" and not has_agent)],
                        True,
                    )
                may_be_clause = label != "ARG0" and self._has_verb(span)
                yield from any_of(span, *roles, *[Role.CLAUSE] * may_be_clause)

    def status(self, word: int, score: float) -> Statuses:
        """UDS scores what is yet to happen like what did not."""
        if abs(score) < _SURE:
            return UNKNOWN
        start = word
        while start and self.tags[start - 1][:2] in ("RB", "VB", "MD"):
            start -= 1
        group = set(self.words[start:word])
        if score > 0:
            return UNKNOWN if group & (NEGATIONS | FUTURE_OR_MODAL) else ASSERTED
        if not (NEGATIONS | _IMPLIED_NEGATIONS).intersection(self.words):
            return POSSIBLE
        is_hedged = group & (FUTURE_OR_MODAL - {"will", "wo", "'ll"}) or {"if", "?", "would"} & {*self.words}
        if group & NEGATIONS:
            return DENIED | POSSIBLE if is_hedged else DENIED
        return POSSIBLE if group & FUTURE_OR_MODAL and "no" not in self.words else DENIED | POSSIBLE

    def modifies_next(self, verb: int) -> bool:
        """As in "the proposed merger"."""
        before = self.tags[verb - 1] if verb else ""
        return self.tags[verb] in ("VBN", "VBG") and before in ("DT", "JJ", "PRP$", "POS", "HYPH", "CD")

    def _modifier_roles(self, span: Span, label: str) -> tuple[Role, ...]:
        if label.startswith("R-") or label in ("ARGM-MOD", "ARGM-NEG", "ARGM-DIS", "C-V"):
            return ()
        if label.startswith("C-") or self._opens_clause(span) or not self._is_nominal(span):
            role = Role.CLAUSE if label.startswith("C-") else _QUALIFIERS.get(label)
            return (role, Role.NONE) if role else ()
        if self.words[span.start] == "according":
            return (Role.SOURCE,)
        has_verb = self._has_verb(span)
        if label == "ARGM-TMP":
            return (Role.TIME, Role.NONE) if has_verb else (Role.TIME,)
        if label == "ARGM-LOC":
            return (Role.PLACE, Role.OBLIQUE)
        if self._has_preposition(span):
            return (*self._oblique_roles(span), *[Role.NONE] * has_verb)
        return (Role.AMOUNT, Role.NONE) if label == "ARGM-EXT" else ()

    def _oblique_roles(self, span: Span) -> tuple[Role, ...]:
        preposition = self.words[span.start]
        if is_sum(self.words[span.start : min(span.end, span.start + 4)]):
            return (Role.AMOUNT,) if preposition in ("for", "at", "by") else (Role.AMOUNT, Role.OBLIQUE)
        if preposition == "as":
            return (Role.OBLIQUE, Role.TITLE, Role.ITEM)
        return (Role.OBLIQUE, Role.PLACE) if preposition in PLACING else (Role.OBLIQUE,)

    def _is_passive(self, verb: int) -> bool:
        auxiliaries = (word for word in range(verb - 1, max(verb - 5, -1), -1) if self.tags[word][:2] == "VB")
        nearest = next(auxiliaries, None)
        return self.tags[verb] == "VBN" and (nearest is None or self.words[nearest] not in _HAVE)

    def _opens_clause(self, span: Span) -> bool:
        first, *rest = self.tags[slice(*span)]
        if self.words[span.start] in ("that", "if", "whether", "because") and first == "IN":
            return True
        return (first[:2] in ("VB", "MD") and first != "VBN") or (
            first in ("TO", "IN") and rest[:1] in (["VB"], ["VBG"])
        )

    def _has_preposition(self, span: Span) -> bool:
        return self.tags[span.start] in ("IN", "TO") and span.end - span.start > 1

    def _has_verb(self, span: Span) -> bool:
        return any(tag.startswith("VB") for tag in self.tags[slice(*span)])

    def _is_nominal(self, span: Span) -> bool:
        return any(
            tag.startswith(("NN", "PRP", "CD", "DT", "WP", "WDT", "$")) for tag in self.tags[slice(*span)]
        )

    def _bare(self, span: Span) -> Span:
        return Span(span.start + 1, span.end) if self._has_preposition(span) else span


_IMPLIED_NEGATIONS = frozenset(
    "no none nothing nobody without fail fails failed refuse refuses refused deny denies denied unable "
    "instead dont didnt doesnt cant wont prevent prevented avoid stop stopped rather forgot".split()
)
_QUALIFIERS = {"ARGM-TMP": Role.TIME, "ARGM-LOC": Role.PLACE}
