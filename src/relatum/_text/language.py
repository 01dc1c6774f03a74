"""Telling a text that is clearly not English."""

import re

from relatum._core.errors import LanguageError

_WORD = re.compile(r"[^\W\d_]+")
# Frequent in English, and rare in the other languages that share its alphabet.
_ENGLISH_WORDS = frozenset(
    """the and of with that this these those she his him it its they them their you your our who which what
    when where why how from about after before because but not are were been has have would could should does
    did said says wrote writes there than then into works lives yes yeah can out up if some any
    get got know think like going really one new other people very well""".split()
)
_ENGLISH_SHARE, _ENGLISH_SHARE_OF_A_SENTENCE = 0.04, 0.2
_SENTENCE_BREAK = re.compile(r"[.!?:\n]+")
_QUOTATION_OR_ASIDE = re.compile(r'"[^"]*"|“[^“”]*”|\([^()]*\)')
_NAME_OR_ADDRESS = re.compile(r"(?<![!-~])[!-~]*[/@_\d][!-~]*|(?<=[^.!?\s]) +[A-ZÀ-Þ]\S*")
_SAMPLES, _SAMPLE_LENGTH = 5, 1000
_FEWEST_LETTERS = 12
_LEAST_LOG_ODDS = 20
_NEAR_ENGLISH = ("pcm", "sco", "zxx")  # Nigerian Pidgin, Scots, and no language at all


def require_english(text: str) -> None:
    if language := other_language(text):
        raise LanguageError(
            f'the text is not in English (it looks like "{language}"); '
            "translate it, or read it as English with --any-language (any_language=True)"
        )


def other_language(text: str) -> str | None:
    """The code of the text's language, unless it may be English or is too short to tell."""
    step = max(len(text) // _SAMPLES, _SAMPLE_LENGTH)
    sample = " ".join(text[start : start + _SAMPLE_LENGTH] for start in range(0, len(text), step))
    opening = _SENTENCE_BREAK.split(sample.lstrip(), maxsplit=1)[0]  # which may introduce a long quotation
    # Most texts end here, which spares them the second that the identifier takes to load.
    if _english_share(sample) >= _ENGLISH_SHARE or _english_share(opening) >= _ENGLISH_SHARE_OF_A_SENTENCE:
        return None
    # Names and quotations tell nothing about the language round them.
    plain = " ".join(_NAME_OR_ADDRESS.sub(" ", _QUOTATION_OR_ASIDE.sub(" ", sample)).split())
    if sum(len(word) for word in set(_WORD.findall(plain)) if not word[0].isupper()) < _FEWEST_LETTERS:
        return None
    from py3langid import rank

    scores = dict(rank(plain))
    language = max(scores, key=scores.__getitem__)
    is_clear = scores[language] - scores["en"] > _LEAST_LOG_ODDS
    return str(language) if is_clear and language not in _NEAR_ENGLISH else None


def _english_share(text: str) -> float:
    words = _WORD.findall(text.lower())
    return sum(word in _ENGLISH_WORDS for word in words) / max(len(words), 1)
