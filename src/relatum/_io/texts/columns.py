"""Finding the text among the columns of a table, or the keys of JSON records."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache

from relatum._io.texts.source import CHUNK, Source

ID_NAMES = ("id", "doc id", "document id")
CONVERSATION_NAMES = tuple(
    f"{name} id"
    for name in "conversation conv dialogue dialog chat thread call meeting session episode".split()
)
SPEAKER_NAMES = ("speaker", "speaker name", "sender", "sender name")
USUAL_TEXT_NAMES = tuple(
    "fulltext content contents body article passage sentence message review comment".split()
)

_WORD = re.compile(r"(?<!\S)\W{0,3}[^\W\d_]")
_RIVAL_SHARE = 1 / 3
_FEWEST_WORDS_OF_PROSE = 3


def find_column(names: Iterable[str], *wanted: str) -> str | None:
    """The first wanted name that is there, spelt exactly or else in any letter case and spacing."""
    return _find_column(tuple(names), wanted)


@lru_cache(maxsize=256)
def _find_column(names: tuple[str, ...], wanted: tuple[str, ...]) -> str | None:
    for each in wanted:
        if found := [name for name in names if name == each] or [
            name for name in names if _folded(name) == _folded(each)
        ]:
            return found[0]
    return None


def _folded(name: str) -> str:
    return re.sub(r"[\s_-]+", "", name).casefold()


def count_words(value: object) -> int:
    """Numbers are no words, and a long value is counted only in part."""
    return len(_WORD.findall(value, 0, CHUNK)) if isinstance(value, str) else 0


def wordiest(words: Mapping[str, int]) -> list[str]:
    """The name with the most words, and any that come near it."""
    most = max(words.values(), default=0)
    return [name for name, count in words.items() if count and count >= _RIVAL_SHARE * most]


def choose_text_column(source: Source, records: Sequence[Mapping[str, object]]) -> str:
    """The column that holds the prose. Among several that do, a usual name such as "body" decides."""
    words, longest = Counter[str](), Counter[str]()
    for record in records:
        for name, value in record.items():
            count = 0 if find_column([name], *ID_NAMES, *SPEAKER_NAMES) else count_words(value)
            words[name] += count
            longest[name] = max(longest[name], count)
    rivals = wordiest(words)
    usual = [name for name in rivals if find_column([name], *USUAL_TEXT_NAMES)]
    match usual or [name for name in rivals if longest[name] >= _FEWEST_WORDS_OF_PROSE]:
        case [name]:
            source.warn(f'reading the text from "{name}"; --text-column can name another column')
            return name
        case []:
            raise source.error(f"no column holds running text; give --text-column one of: {listed(words)}")
        case names:
            choices = " or ".join(names)
            raise source.error(
                f"the text could be in the column {choices:.200}; choose one with --text-column"
            )


def listed(names: Iterable[str]) -> str:
    return f"{', '.join(names):.200}"
