"""QANom and QA-SRL, whose roles are questions such as "Who was something sold to?"."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from recipes.clauses import PLACING, Argument, any_of, complete_roles, is_sum
from recipes.relation_corpora import fingerprint, scored_sentences
from recipes.source import Source, json_lines, plain_words, repaired, split_examples
from relatum._core.document import Span
from relatum._network.labels import Role
from relatum._training.examples import Example, Frame

_SOMEONE = "(?:someone|something)"
_AUXILIARY = "(?:is|was|does|did|has|had|will|would|wo|can|ca|could|might|should)(?:n't|not)?"
_HAS_SUBJECT = re.compile(rf"\w+ {_AUXILIARY} {_SOMEONE} ")
_PREPOSITIONS = PLACING | frozenset(
    "about against as by for from into of over through to toward towards under upon with between during "
    "after before since until among onto".split()
)
_AGENT = re.compile(r"(?!order|offer|transfer|murder|answer|takeover|cover)\w+(?:[eo]r|ist)s?", re.IGNORECASE)
"""QANom calls a "leader" an event of leading."""
_LONGEST = 70


def qanom(data: Path) -> Source:
    """The training split: nouns, of which some are events."""
    return _source(data, json_lines(data / "predicates/qanom/train.jsonl.xz"))


def qasrl(data: Path) -> Source:
    """Verbs. It was published as dev and test alone, and nothing is scored on it."""
    files = sorted((data / "predicates/qasrl-gold").glob("*.jsonl.xz"))
    return _source(data, (row for path in files for row in json_lines(path)))


def _source(data: Path, rows: Iterable[Mapping[str, Any]]) -> Source:
    excluded = scored_sentences(data)
    usable = (
        row for row in rows if len(row["tokens"]) <= _LONGEST and fingerprint(row["tokens"]) not in excluded
    )
    return split_examples(
        [(row["id"].rsplit(":", 2)[0], questions_example(row)) for row in usable], one_in=25
    )


def questions_example(row: Mapping[str, Any]) -> Example:
    words = plain_words([repaired(token) for token in row["tokens"]])
    frames = []
    for predicate in row["predicates"]:
        word = predicate["index"]
        arguments = tuple(each for role in predicate["roles"] for each in _arguments(words, word, role))
        complete = complete_roles(words) if arguments else frozenset()
        is_agent = (
            predicate["eventive"] and predicate["verb"] != words[word] and _AGENT.fullmatch(words[word])
        )
        frames.append(
            Frame(word, None) if is_agent else Frame(word, predicate["eventive"], arguments, complete)
        )
    return Example(
        words=words,
        sentences=(Span(0, len(words)),),
        sentences_labelled=False,
        frames=tuple(frames),
    )


def _arguments(words: Sequence[str], predicate: int, role: Mapping[str, Any]) -> Iterator[Argument]:
    question = role["question"].lower().rstrip("? ")
    nearest_first = sorted(role["spans"], key=lambda span: max(span[0] - predicate, predicate - span[1]))
    for rank, (start, end) in enumerate(nearest_first):
        if start <= predicate < end:
            continue
        has_preposition = words[start].lower() in _PREPOSITIONS and end - start > 1
        span = Span(start + has_preposition, end)
        roles = _roles(question, is_passive=role["passive"])
        if is_sum(words[span.start : min(end, span.start + 3)]) and Role.SUBJECT not in roles:
            roles = (Role.AMOUNT, *roles)
        if end - start > 3 and (Role.OBJECT in roles or Role.OBLIQUE in roles):
            roles = (*roles, Role.CLAUSE)
        # Further answers are other mentions of the first, or inferred. A long time is a clause.
        is_doubtful = rank > 0 or (Role.TIME in roles and end - start > 5)
        yield from any_of(span, *roles, *[Role.NONE] * is_doubtful)


def _roles(question: str, *, is_passive: bool) -> tuple[Role, ...]:
    first, *_, last = question.split()
    if first == "when" or question.startswith("how long"):
        return (Role.TIME, Role.NONE) if first == "how" else (Role.TIME,)
    if question.startswith("how much"):
        return (Role.AMOUNT, Role.NONE)
    if first == "where":
        return (Role.PLACE, Role.OBLIQUE)
    if first in ("how", "why"):
        return (Role.OBLIQUE, Role.NONE)
    if not _HAS_SUBJECT.match(question):
        return (Role.OBJECT,) if is_passive else (Role.SUBJECT,)
    if last in ("do", "doing"):
        return (Role.CLAUSE, Role.OBJECT)
    if last == "by" and is_passive:
        return (Role.SUBJECT,)
    if last in _PREPOSITIONS:
        return (Role.OBLIQUE, *[Role.PLACE] * (last in PLACING), *[Role.TITLE, Role.ITEM] * (last == "as"))
    has_object = is_passive or re.search(f"{_SOMEONE} \\w+ {_SOMEONE}$", question)
    return (Role.ITEM, Role.OBJECT, Role.TITLE) if has_object else (Role.OBJECT,)
