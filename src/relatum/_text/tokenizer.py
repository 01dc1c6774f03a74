"""Splitting an unspaced run of English into words, by the conventions of Universal Dependencies.

Each rule below is a regular expression for one kind of word. At each position the first that matches wins.
Runs are split one by one and their length is bounded, so the time is linear in the length of a text.
"""

from functools import lru_cache

from tokenizers import Regex
from tokenizers.pre_tokenizers import Split


def _any_of(words: str) -> str:
    return f"(?:{'|'.join(words.split())})"


_LETTER_OR_DIGIT = r"[\p{L}\p{M}\p{Nd}₀-₉]"
_END = rf"(?!{_LETTER_OR_DIGIT})"

# Those that are also common words or names ("no", "sat", "Miss", "Mass") are left out.
_TITLES = """
    adm amb atty brig capt cmdr col cpl det dr drs esq fr gen gov hon insp jr lt maj messrs mlle mme mr mrs ms
    msgr pres prof pvt rep reps rev sen sens sgt sr st ste supt"""
_COMPANIES = "assn bros co corp cos dept inc ltd mfg pty univ"
_PLACES = """
    ala ariz ave blvd calif colo conn fla ft ga kan ky md mich minn mont mt neb nev okla rd tenn va vt
    wis wyo"""
_DATES = "jan feb mar apr jun jul aug sep sept oct nov dec mon tue tues wed thu thur thurs fri"
_SCHOLARLY = "al approx b c ca cf d eds etc E\\.g figs ibid p pp v viz vol vols vs"

# "co-" and "ex-" are split off, so that the noun of "co-founder" or "ex-wife" is a word of its own.
_PREFIXES = """
    anti bi counter cross de e inter intra macro micro mid mini multi neo non pan post pre pro proto pseudo
    re semi socio sub tri ultra un"""
_UNITS = "am pm a\\.m p\\.m bn cm ft g gb GB ha kg km kph kW lb lbs m mb MB mg ml mm mph MW oz"

_FUSED = """
    can+not gon+na wan+na got+ta lot+ta out+ta ai+nt are+nt ca+nt could+nt did+nt do+nt does+nt had+nt has+nt
    have+nt is+nt should+nt was+nt were+nt wo+nt would+nt he+s she+s that+s there+s what+s i+m i+ve you+re
    you+ve you+ll they+re they+ve they+ll"""
_FUSED_LENGTHS = {
    spelling.replace("+", ""): tuple(map(len, spelling.split("+")))
    for fused in _FUSED.split()
    for spelling in (fused, fused.capitalize())
}

_START_OF_URL = r"(?i:https?|ftp)://|www\.|doi:|\w++\.(?:com|edu|gov|net|org)/"
_URL = rf"(?:{_START_OF_URL})(?:[^\"<>()\[\]—]|\(\w++\))*(?:[\w/=]|\(\w++\))"
_EMAIL_ADDRESS = r"[^\W_][\w.+-]{0,63}@\w[\w-]*+(?:\.\w[\w-]*+)*+"
_HASHTAG_OR_HANDLE = r"(?<!\w)[#@]\w++"
_EMOTICON = r"\A[:;]-?[()DP]\z"

_CLITIC = rf"(?i:n't|'(?:s|d|m|re|ve|ll)){_END}"
_ELISION = rf"(?<!\w)(?:'(?:em|cause|cuz|til|tis|\d\ds?){_END}(?!')|[Yy]'(?=all))"

_DOTTED_LETTERS = rf"(?:(?:\p{{Lu}}\p{{Ll}}?\.){{2,8}}|(?:\p{{Ll}}\.){{2,8}})(?:{_END}|(?=\p{{Lu}}\p{{Ll}}))"
_INITIAL = rf"(?!I)\p{{Lu}}\.(?:{_END}|(?=\p{{Lu}}\p{{Ll}}))"
_ABBREVIATION = (
    rf"(?:(?=\p{{Lu}}\p{{Ll}})(?i:{_any_of(f'{_TITLES} {_COMPANIES} {_PLACES} {_DATES} fig vol')})"
    rf"|{_any_of(f'{_SCHOLARLY} MR MRS DR INC LTD CORP mr mrs dr inc ltd')})\.(?!\p{{Ll}}|\.\.)"
)

_NUMBER = r"(?>\d+(?:[.,:]\d+)*)"
_NUMBER_BEFORE_UNIT = rf"(?:{_NUMBER}(?={_any_of(_UNITS)}{_END})|(?<=\p{{Sc}}){_NUMBER}(?=\p{{L}}))"
_DATE_OR_PHONE_NUMBER = rf"(?:\d{{1,4}}(?:-\d{{2,4}}){{2,4}}|\d{{3}}-\d{{4}}){_END}"
_NAME_WITH_SYMBOL = r"(?:\p{Lu}{1,3}\$|[CF]\#|C\+\+)(?!\p{L})"
_EDITED_WORD = r"\p{L}++\[(?:e?[ds]|ing|ly)\]|\[\p{L}\]\p{Ll}++"  # in a quotation: "[T]he", "walk[ed]"
_BROKEN_OFF = r"\p{L}\p{Ll}{0,3}-\z"

_START_OF_WORD = rf"(?!.\p{{Lu}})(?i:{_any_of(_PREFIXES)})-(?=\p{{Ll}})|(?<![^(\[])[-+.](?=\d)"
_INSIDE_WORD = _any_of(
    r"""
    ' _++ & \u200c \u200d
    (?<=\d)[.,:/](?=\d)
    \.(?=\p{Ll}) (?<=\p{Lu})\.(?=\p{Lu}(?!\p{Ll})) (?<=\p{Lu})-(?=\d)"""
)
_WORD = rf"(?:{_START_OF_WORD})?{_LETTER_OR_DIGIT}(?:(?!{_CLITIC}){_INSIDE_WORD}?{_LETTER_OR_DIGIT})*+"

_REPEATED_MARK = r"\.{2,}|-{2,}|\*{2,}|={2,}|_{2,}|``|''"
_GRAPHEME = r"\X"

_RULES = (
    _URL,
    _EMAIL_ADDRESS,
    _HASHTAG_OR_HANDLE,
    _EMOTICON,
    _CLITIC,
    _ELISION,
    _DOTTED_LETTERS,
    _ABBREVIATION,
    _INITIAL,
    _NUMBER_BEFORE_UNIT,
    _DATE_OR_PHONE_NUMBER,
    _NAME_WITH_SYMBOL,
    _EDITED_WORD,
    _BROKEN_OFF,
    _WORD,
    _REPEATED_MARK,
    _GRAPHEME,
)
_SPLITTER = Split(Regex("|".join(_RULES)), "isolated")


@lru_cache(maxsize=1 << 15)
def word_lengths(run: str) -> tuple[int, ...]:
    """The lengths of the words, which add up to the run's. Its quotes and hyphens must be ASCII."""
    words = [run] if run.isalpha() else [word for word, _ in _SPLITTER.pre_tokenize_str(run)]
    return tuple(length for word in words for length in _FUSED_LENGTHS.get(word, (len(word),)))
