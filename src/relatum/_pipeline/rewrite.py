"""The text with its third-person pronouns replaced by names."""

from collections.abc import Iterable, Iterator

from relatum._analysis.analysis import Analysis
from relatum._analysis.quotations import find_quotations
from relatum._core.document import Replacement
from relatum._pipeline.naming import EntityName
from relatum._text.agreement import Pronoun

CONFIDENCE_DIGITS = 3
"""Thresholds apply to the rounded confidence, so that a saved record gives the same text at any of them."""

_THIRD_PERSON = frozenset({Pronoun.HE, Pronoun.SHE, Pronoun.IT, Pronoun.THEY})
_ALWAYS_POSSESSIVE = frozenset({"his", "hers", "its", "their", "theirs"})
_CONTRACTIONS = frozenset({"'s", "'d", "'ll", "'re", "'ve"})
# The tokenizer also splits "hes" and "theyre".
_BARE_CONTRACTIONS = frozenset(contraction[1:] for contraction in _CONTRACTIONS)


def find_replacements(
    analysis: Analysis, named_mentions: Iterable[tuple[int, EntityName, float]], min_confidence: float
) -> Iterator[Replacement]:
    """For the replaceable pronouns among these mentions, each of which comes with a name and a confidence."""
    words, phrases = analysis.words, analysis.mentions.phrases
    pronouns = {
        int(phrases.starts[mention]): (name, round(confidence, CONFIDENCE_DIGITS))
        for mention, name, confidence in named_mentions
        if is_replaceable(analysis, mention, name)
    }
    quoted = {word for each in find_quotations(words, analysis.parse) for word in range(*each.words)}
    for word, (name, confidence) in sorted(pronouns.items()):
        text = (name.mid_sentence or name.text) if word in quoted else _in_position(analysis, word, name)
        last = word
        if _is_possessive(analysis, word):
            text += "'" if name.plural and text.endswith("s") else "'s"
        else:
            # "Ana's left" and "the twins'd" are unclear or unsayable, so contractions are spelt out.
            while _is_contraction(analysis, last + 1):
                last += 1
                text += words.text[words.ends[last - 1] : words.starts[last]].strip()  # as in "**she**'s"
                text += " " + _spelt_out(analysis, last, plural=name.plural or last > word + 1)
        start, end = int(words.starts[word]), int(words.ends[last])
        if word in quoted:
            text = bracketed(words.text[start:end], text)
        applied = confidence >= min_confidence
        yield Replacement(start=start, end=end, text=text, confidence=confidence, applied=applied)


def bracketed(said: str, meant: str) -> str:
    """A quotation's words are never changed, so a name is added as an editor would add it."""
    return f"{said} [{meant}]"


def resolved_text(text: str, replacements: Iterable[Replacement]) -> str:
    parts: list[str] = []
    copied = 0
    for replacement in replacements:
        if replacement.applied:
            parts += text[copied : replacement.start], replacement.text
            copied = replacement.end
    return "".join([*parts, text[copied:]])


def is_replaceable(analysis: Analysis, mention: int, name: EntityName) -> bool:
    mentions, parse = analysis.mentions, analysis.parse
    word, end = mentions.phrases.span(mention)
    if name.kind == "other" or end != word + 1 or mentions.pronouns[mention] not in _THIRD_PERSON:
        return False
    is_reflexive = analysis.words.forms[word].lower().endswith(("self", "selves"))
    # "She is Ana" must not become "Ana is Ana".
    is_being_named = (
        name.source is not None
        and parse.governors[word] == mentions.phrases.heads[name.source]
        and parse.dependencies[word] == "nsubj"
    )
    return not is_reflexive and not is_being_named and not _breaks_agreement(analysis, word, name)


def _breaks_agreement(analysis: Analysis, pronoun: int, name: EntityName) -> bool:
    """Whether a verb has the pronoun's number and not the name's, as in "Alex Voss are"."""
    parse, forms = analysis.parse, analysis.words.forms
    is_they = forms[pronoun].lower() == "they"
    # "The United States" and "Auk Airlines" take either number.
    if is_they == name.plural or (name.plural and name.kind == "name") or _is_possessive(analysis, pronoun):
        return False
    if not is_they and not parse.dependencies[pronoun].startswith("nsubj"):
        return False
    tag, past = ("VBP", "were") if is_they else ("VBZ", "was")
    predicate = parse.governors.item(pronoun)
    return any(
        (parse.tags[word] == tag or forms[word].lower() == past)
        and (predicate in (word, parse.governors[word]) or word == pronoun + 1)
        and not (word == pronoun + 1 and _is_contraction(analysis, word))  # which is spelt out to agree
        for word in range(*parse.sentence_around(pronoun))
    )


def _is_possessive(analysis: Analysis, word: int) -> bool:
    form = analysis.words.forms[word].lower()
    return form in _ALWAYS_POSSESSIVE or (form == "her" and analysis.parse.tags[word] == "PRP$")


def _is_contraction(analysis: Analysis, word: int) -> bool:
    words = analysis.words
    if word == len(words):
        return False
    form = words.forms[word].lower()
    return form in _CONTRACTIONS or (
        form in _BARE_CONTRACTIONS and words.starts[word] == words.ends[word - 1]
    )


def _spelt_out(analysis: Analysis, word: int, *, plural: bool) -> str:
    parse, forms = analysis.parse, analysis.words.forms
    end = parse.sentence_around(word).end
    following = next(
        (later for later in range(word + 1, end) if not parse.tags[later].startswith("RB")), word
    )
    perfect = forms[following].lower() in ("been", "got", "had") or (
        parse.tags[following] in ("VBN", "VBD") and parse.dependencies[word] not in ("aux:pass", "cop")
    )
    had_better = word + 1 < end and forms[word + 1].lower() in ("better", "best")
    return {
        "s": "has" if perfect else "is",
        "d": "had" if perfect or had_better else "would",
        "ll": "will",
        "re": "are" if plural else "is",
        "ve": "have" if plural else "has",
    }[forms[word].lower().lstrip("'")]


def _in_position(analysis: Analysis, pronoun: int, name: EntityName) -> str:
    """A name keeps its spelling. A description's first letter takes the case of the pronoun's."""
    if name.mid_sentence is None:
        return name.text
    is_capital = analysis.words.forms[pronoun][0].isupper()
    return name.text[0].upper() + name.text[1:] if is_capital else name.mid_sentence
