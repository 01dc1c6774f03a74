"""spaCy's English tokenizer, one unspaced run of characters at a time."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from functools import cache, lru_cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from spacy.tokenizer import Tokenizer

_MOST_LEXEMES = 30_000
"""spaCy remembers every word that it has seen, so the tokenizer is replaced once it holds this many."""

_owns_process = False


def spare_spacy_from_torch() -> None:
    """Keep spaCy from importing PyTorch, which takes longer than all the rest of a start.

    spaCy's own PyTorch models then cannot be used, so this is only for a process that is ours.
    """
    global _owns_process
    _owns_process = True


@lru_cache(maxsize=1 << 15)
def word_lengths(run: str) -> tuple[int, ...]:
    tokenizer = _tokenizer()
    if run.isascii() and run.isalpha() and run not in tokenizer.rules:
        return (len(run),)  # only an exception, such as "cannot", splits bare letters
    if len(tokenizer.vocab) > _MOST_LEXEMES:
        _tokenizer.cache_clear()
    return tuple(map(len, tokenizer(run)))


@cache
def _tokenizer() -> "Tokenizer":
    # Slow to import, and not needed for words that come split.
    with _hidden("torch") if _owns_process and "torch" not in sys.modules else nullcontext():
        from spacy.lang.en import English
        from spacy.tokenizer import Tokenizer
        from spacy.util import compile_infix_regex, compile_prefix_regex, compile_suffix_regex
        from spacy.vocab import Vocab

    # A bare vocabulary, unlike that of `English()`, does not work out each new word's attributes.
    rules = English.Defaults
    return Tokenizer(
        Vocab(),
        rules=rules.tokenizer_exceptions,
        prefix_search=compile_prefix_regex(rules.prefixes or ()).search,
        suffix_search=compile_suffix_regex(rules.suffixes or ()).search,
        infix_finditer=compile_infix_regex(rules.infixes or ()).finditer,
        url_match=rules.url_match,
    )


@contextmanager
def _hidden(module: str) -> Iterator[None]:
    sys.modules[module] = None  # type: ignore[assignment]  # makes importing it fail
    try:
        yield
    finally:
        del sys.modules[module]
