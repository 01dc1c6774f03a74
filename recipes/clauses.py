"""What the words around an event say of its arguments' roles and its status, in any corpus of frames."""

import re
from collections.abc import Iterable, Iterator, Sequence

from relatum._core.document import Span
from relatum._network.labels import STATUSES, Role

Argument = tuple[Span, Role]
Statuses = frozenset[str]

UNKNOWN: Statuses = frozenset(STATUSES)
ASSERTED, FORMER, POSSIBLE, DENIED = (frozenset([status]) for status in STATUSES)

NEGATIONS = frozenset({"not", "n't", "nt", "never", "neither", "nor", "cannot"})
FUTURE_OR_MODAL = frozenset({"will", "'ll", "wo", "shall", "may", "might", "should", "must", "ought"})
PLACING = frozenset("in at on near inside outside within across throughout around off along aboard".split())
SPEECH = re.compile(
    r"sa(?:y|ys|id|ying)|t(?:ell|ells|old)|(?:report|claim|insist|confirm|maintain|warn|assert|contend|add)(?:s|ed)?|"
    r"(?:announc|alleg|stat|argu|declar|estimat|acknowledg|not)(?:e|es|ed)(?<!note)(?<!state)|admit(?:s|ted)?|"
    r"(?:den|testif)(?:y|ies|ied)|according"
)
"""Verbs whose subject is the source of their clause."""

_SUM = re.compile(r"[$€£¥%]|us\$|percent|dollars?|euros?|pounds|cents|bucks|[mb]illion|trillion")
_ENDED = re.compile(r"\b(?:no longer|used to|any ?more|formerly|previously|once|until)\b")


def any_of(span: Span, *roles: Role) -> Iterator[Argument]:
    return ((span, role) for role in roles)


def is_sum(words: Iterable[str]) -> bool:
    """Money or a percentage."""
    return any(_SUM.fullmatch(word.lower()) for word in words)


def complete_roles(words: Sequence[str]) -> frozenset[Role]:
    """For a corpus that marks every argument, but no source."""
    may_have_source = any(SPEECH.fullmatch(word.lower()) for word in words)
    return frozenset(Role) - {Role.SOURCE} if may_have_source else frozenset(Role)


def or_former(statuses: Statuses, words: Sequence[str]) -> Statuses:
    """Corpora call "no longer works" denied and "used to work" asserted."""
    return statuses | FORMER if _ENDED.search(" ".join(words).lower()) else statuses
