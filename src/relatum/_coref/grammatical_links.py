"""Links between descriptions and names that the wording settles, and that the encoder often misses."""

from collections.abc import Iterator, Sequence

from relatum._analysis.analysis import Analysis
from relatum._analysis.names import mention_kinds
from relatum._core.arrays import Ints
from relatum._coref.aliases import Alias
from relatum._coref.mixture import NOT_A_NAME
from relatum._names.parsing import ALL_TITLES

_ORDINALS = {"former": 0, "latter": 1}
_UNITS = frozenset("unit subsidiary division affiliate arm brand".split())
_MODIFIERS = ("compound", "nmod:poss", "amod", "appos")

_Pair = tuple[int, int]
"""Two mentions of one entity."""


def grammatical_links(
    analysis: Analysis, aliases: Sequence[Alias], first_names: Ints
) -> dict[int, int | None]:
    """Antecedents by anaphor. A name is represented by the first mention of its cluster."""
    is_name = analysis.mentions.is_name
    named = ((bearer, name) for bearer, name, explicit in aliases if explicit and not is_name[bearer])
    links: dict[int, int | None] = {}
    for pair in (*named, *_names_inside(analysis), *_former_and_latter(analysis)):
        earlier, later = sorted(
            each if first_names[each] == NOT_A_NAME else first_names.item(each) for each in pair
        )
        links[later] = earlier
    return links


def _names_inside(analysis: Analysis) -> Iterator[_Pair]:
    """As in "botanist Dame Ottilie Farrant" and "its Talmer unit"."""
    mentions, forms, kinds = analysis.mentions, analysis.words.forms, mention_kinds(analysis)
    names = [
        (index, wording.core) for index, wording in enumerate(mentions.wordings) if wording.form == "name"
    ]
    by_start, by_end = ({core[edge]: index for index, core in names} for edge in (0, 1))
    for index, wording in enumerate(mentions.wordings):
        if wording.form != "nominal" or wording.coordinated:
            continue
        (start, end), head = mentions.phrases.span(index), mentions.phrases.heads.item(index)
        if forms[head] in _UNITS and (name := by_end.get(head)) is not None:
            # Without a possessor, "the Talmer unit" may be a unit of Talmer.
            first = mentions.phrases.starts.item(name)
            if (
                first > start
                and kinds[name] == "organization"
                and analysis.parse.tags[first - 1] in ("PRP$", "POS")
            ):
                yield index, name
        elif (
            kinds[index] == "person" and head + 2 < end and forms[head + 1].lower().rstrip(".") in ALL_TITLES
        ):
            name = by_start.get(head + 2)
            if name is not None and mentions.phrases.ends[name] == end:
                yield index, name


def _former_and_latter(analysis: Analysis) -> Iterator[_Pair]:
    phrases, forms = analysis.mentions.phrases, analysis.words.forms
    pair, sentence = None, None
    for mention, (start, head) in enumerate(
        zip(phrases.starts.tolist(), phrases.heads.tolist(), strict=True)
    ):
        if forms[head] in _ORDINALS and head == start + 1 and forms[start].lower() == "the":
            # The second of "the former ... the latter" looks back past the first.
            if sentence is None or analysis.parse.sentence_of[head] > sentence + 1 or forms[head] == "former":
                pair = _last_pair(analysis, mention)
            sentence = analysis.parse.sentence_of.item(head) if forms[head] == "former" else None
            if pair:
                yield pair[_ORDINALS[forms[head]]], mention


def _last_pair(analysis: Analysis, anaphor: int) -> _Pair | None:
    """The last two conjuncts, else mentions of one type, else names, in this sentence or the one before."""
    mentions, parse, kinds = analysis.mentions, analysis.parse, mention_kinds(analysis)
    heads, earliest = mentions.phrases.heads, parse.sentence_of[mentions.phrases.heads[anaphor]] - 1
    recent = []
    for mention in range(anaphor - 1, -1, -1):
        if parse.sentence_of[heads[mention]] < earliest:
            break
        if (
            not mentions.wordings[mention].coordinated
            and parse.dependencies[heads[mention]] not in _MODIFIERS
        ):
            recent.append(mention)
    pairs = [(one, other) for place, other in enumerate(recent) for one in recent[place + 1 :]]
    conjuncts = (
        (one, other)
        for one, other in pairs
        if parse.dependencies[heads[other]] == "conj" and parse.governors[heads[other]] == heads[one]
    )
    alike = ((one, other) for one, other in pairs if kinds[one] == kinds[other] == kinds[anaphor])
    names = (pair for pair in pairs if all(mentions.is_name[each] and kinds[each] != "time" for each in pair))
    return next(conjuncts, None) or next(alike, None) or next(names, None)
