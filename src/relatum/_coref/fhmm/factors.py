"""The factors of the mention-based model (Li 2012, sections 4.2 to 4.5).

A factor is a maximum-entropy table: its log score is the sum of the weights of the cells that apply.
A cell is named by a template and the values of its variables.
"""

from bisect import bisect
from collections.abc import Iterator, Mapping, Sequence
from itertools import repeat
from typing import get_args

from relatum._coref.discourse import THIRD_PERSON, Discourse, Reference
from relatum._coref.fhmm.buffer import ABSENT, Buffer, Entry, would_be_topic
from relatum._coref.roles import Binding

Cell = tuple[str | int, ...]
Cells = Iterator[tuple[str, Sequence[Cell]]]
"""By factor."""

OUTSIDE = -1
"""The position of an entity that has left the buffer."""

_POSITIONS = (0, 1, 2, 3, 4, 4, 5, 5, 5, 6, 6, 6, 6, 6, 7)
_TIGHTNESS = {binding: rank for rank, binding in enumerate(get_args(Binding))}
_SALIENCE = (3.0, 2.4, 1.8, 1.5, 1.2, 0.9)
"""Of a mention, by its obliqueness."""
_FADING = 0.6
"""The share of its salience that a mention keeps from one sentence to the next."""


def factor_scores(weights: Mapping[Cell, float], cells: Cells) -> dict[str, float]:
    weight, zeros = weights.get, repeat(0.0)
    return {factor: sum(map(weight, group, zeros)) for factor, group in cells}


def new_cells(discourse: Discourse, pronoun: Reference) -> Cells:
    """For a pronoun that opens an entity (4.6.2). Only differences from `old` count, so op is implied."""
    analysis, kind = discourse.analysis, pronoun.pronoun
    tags, word = analysis.parse.tags, pronoun.head
    before = discourse.references[pronoun.mention - 1] if pronoun.mention else None
    yield "operation", [("new", kind, pronoun.form), ("new in scheme", kind, analysis.scheme)]
    yield (
        "syntax",
        [
            ("new role", kind, pronoun.role),
            ("new after mention", kind, (before.pronoun or before.form) if before else ""),
            ("new after tag", kind, "" if analysis.parse.opens_sentence[word] else str(tags[word - 1])),
            ("new before tag", kind, str(tags[word + 1]) if word + 1 < len(tags) else ""),
        ],
    )


def old_cells(
    discourse: Discourse, pronoun: Reference, buffer: Buffer, entry: Entry, position: int, antecedent: int
) -> Cells:
    """For a pronoun that refers to `entry` by way of its mention `antecedent`."""
    last, kind, form, role = discourse.references[antecedent], pronoun.pronoun, pronoun.form, pronoun.role
    person = "he or she" if kind in ("he", "she") else kind
    third = int(kind in THIRD_PERSON)
    loc = OUTSIDE if position == OUTSIDE else _POSITIONS[min(position, len(_POSITIONS) - 1)]
    distance = min(pronoun.sentence - last.sentence, 4)
    recent = [discourse.references[each] for each in entry.recent]
    rank = entry.recent.index(antecedent) if antecedent in entry.recent else OUTSIDE
    yield (
        "recency",
        [
            ("loc", person, loc),
            ("loc in scheme", third, loc, discourse.analysis.scheme),
            ("sentences", person, distance),
            ("sentences by form", third, form, distance),
            ("mentions", person, entry.mentions),
            ("latest", third, int(antecedent == entry.mention), last.pronoun and kind, min(distance, 2)),
            ("mentions between", third, int(bool(last.pronoun)), (pronoun.mention - antecedent).bit_length()),
            ("rank", third, rank, int(bool(last.pronoun))),
        ],
    )
    yield (
        "entity",
        [
            ("type", person, entry.type),
            ("form", person, last.form),
            (
                "person",
                third,
                "" if entry.pronoun == "" else "third" if entry.pronoun in THIRD_PERSON else "deictic",
            ),
        ],
    )
    yield (
        "agreement",
        [
            ("gender", kind, entry.gender, entry.number),
            ("number", person, entry.number, entry.type),
            ("pronoun", kind, entry.pronoun, int(bool(last.pronoun))),
            ("own attributes", kind, last.pronoun, last.gender, last.number),
        ],
    )

    quotes = pronoun.quotes_before - last.quotes_before
    keys, governors = discourse.analysis.lexemes.keys, discourse.grammar.governors
    same_predicate = min(governors[last.head], governors[pronoun.head]) >= 0 and (
        keys[governors[last.head]] == keys[governors[pronoun.head]]
    )
    yield (
        "syntax",
        [
            ("role", person, last.role),
            ("roles", third, role, last.role, min(distance, 2)),
            (
                "quotes",
                person,
                entry.pronoun if last.pronoun else "",
                quotes if quotes < 3 else 3 + quotes % 2,
            ),
            ("same predicate", third, int(same_predicate), int(role == last.role), min(distance, 1)),
        ],
    )
    binding = discourse.binding(pronoun, discourse.references[entry.mention])
    bindings = [discourse.binding(pronoun, each) for each in recent]
    yield (
        "binding",
        [
            ("binding", third, form, binding),
            ("binding by role", role, binding),
            ("own binding", third, form, discourse.binding(pronoun, last), int(bool(last.pronoun))),
            ("tightest binding", third, form, min(bindings, key=_TIGHTNESS.__getitem__, default="")),
            ("binding by loc", form, min(loc, 3), last.role, min(distance, 1)),
        ],
    )

    focus = _focus(entry, pronoun.sentence)
    topic, was_topic = (
        int(would_be_topic(buffer, entry, pronoun.sentence)),
        int(entry.seen_from(pronoun.sentence)[1]),
    )
    yield (
        "givenness",
        [
            ("focus", person, focus),
            ("focus by role", third, focus, last.role),
            ("salience", person, _salience(recent, pronoun.sentence)),
            ("prominence", person, *_prominence(entry, pronoun.sentence)),
        ],
    )
    yield (
        "centering",
        [("pro-top", person, topic), ("cohere", topic, min(loc, 4), was_topic), ("align", topic, role)],
    )
    yield (
        "givenness with centering",
        [("topic", third, focus, topic, was_topic, int(pronoun.obliqueness < 2))],
    )
    if third:
        yield "syntax with binding", _path_cells(discourse, pronoun, last)
        yield "syntax with givenness", _embedding_cells(discourse, last, person, min(distance, 1))
        yield "persistence", _persistence_cells(discourse, pronoun, entry, person)


def _path_cells(discourse: Discourse, pronoun: Reference, antecedent: Reference) -> list[Cell]:
    """How the two stand in one sentence's tree, more finely than the binding theory says."""
    if antecedent.sentence != pronoun.sentence:
        return []
    grammar, form, binding = discourse.grammar, pronoun.form, discourse.binding(pronoun, antecedent)
    up, down = grammar.path(antecedent.head, pronoun.head)
    cells: list[Cell] = [
        ("path", *_outline(up, down)),
        ("path lengths", form, min(len(up), 3), min(len(down), 3)),
    ]
    if binding == "contains":
        # "Her friend" is not the friend's, but "a man and his dog" is the man's.
        cells.append(("inside", form, int(antecedent.head > pronoun.head)))
    elif form == "plain" and binding in ("co-argument", "local subject"):
        # "Ana looked behind her" may be Ana, but "Ana looked at her" may not.
        cells.append(("bound after", grammar.prepositions.get(pronoun.head, ""), pronoun.role))
    return cells


def _outline(up: Sequence[str], down: Sequence[str]) -> Cell:
    return (up[-1] if up else "", down[-1] if down else "", min(len(up), 2), min(len(down), 2))


def _embedding_cells(discourse: Discourse, antecedent: Reference, person: str, distance: int) -> list[Cell]:
    """A mention deep inside others is seldom taken up."""
    grammar, head = discourse.grammar, antecedent.head
    length = antecedent.end - discourse.analysis.mentions.phrases.starts.item(antecedent.mention)
    return [
        ("depth", person, min(discourse.depths[antecedent.mention], 3), distance),
        ("length", person, length.bit_length()),
        ("preposition", grammar.prepositions.get(head, "")),
        ("dependency", grammar.dependencies[head], distance),
    ]


def _persistence_cells(discourse: Discourse, pronoun: Reference, entry: Entry, person: str) -> list[Cell]:
    """What a text is about gets named again, before the pronoun and after it."""
    nouns = discourse.nouns.get(entry.entity, [])
    before = bisect(nouns, pronoun.mention)
    cells: list[Cell] = [
        ("nouns", person, min(before.bit_length(), 4), min((len(nouns) - before).bit_length(), 3))
    ]
    if before < len(nouns):
        following = discourse.references[nouns[before]]
        distance = following.sentence - pronoun.sentence
        cells.append(("next noun", person, min(distance.bit_length(), 4)))
        if not distance:
            up, down = discourse.grammar.path(following.head, pronoun.head)
            cells.append(("path to next noun", min(len(up), 2), min(len(down), 2), pronoun.form))
    return cells


def _focus(entry: Entry, sentence: int) -> str:
    """Which condition of section 4.4, if any, puts the entity in focus."""
    before, _ = entry.seen_from(sentence)
    if entry.sentence == sentence:
        return "this sentence" if before == ABSENT else "this sentence and the last"
    if before == 0:
        return "last subject"
    return "both last sentences" if before != ABSENT and entry.obliqueness_before != ABSENT else "no"


def _salience(mentions: Sequence[Reference], sentence: int) -> int:
    """A grade from 0 to 7, to which each mention adds by its role and its age."""
    total = sum([_SALIENCE[each.obliqueness] * _FADING ** (sentence - each.sentence) for each in mentions])
    return min(int(total), 7)


def _prominence(entry: Entry, sentence: int) -> tuple[int, int, int]:
    """The entity's obliqueness in its latest sentence and, coarsely, in the one before; and how long ago."""
    before = entry.obliqueness_before if entry.obliqueness_before in (0, ABSENT) else 1
    return min(entry.obliqueness, 4), before, min(sentence - entry.sentence, 2)
