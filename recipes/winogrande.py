"""WinoGrande's choices between two people, with a pronoun in the blank."""

import json
import lzma
import re
from pathlib import Path

from recipes.coreference_corpora import partly_labelled
from recipes.lexicon import gender_lexicon
from recipes.source import Source
from relatum._core.document import Span
from relatum._text.agreement import GenderCue
from relatum._training.examples import Example

_PRONOUNS = {GenderCue.MASCULINE_NAME: ("he", "his"), GenderCue.FEMININE_NAME: ("she", "her")}
# After these the blank is a subject or a possessor. Elsewhere its case is not known.
_BEFORE_A_CLAUSE = re.compile(r"(?:(?P<stop>[.!?])|\b(?:because|so|since|but|although|though|while|when)) $")


def winogrande(data: Path) -> Source:
    """Only the items whose two names have one gender, so that the pronoun does not give the answer away."""
    genders, examples = gender_lexicon(data), []
    with lzma.open(data / "coref/winogrande/train_l.jsonl.xz", "rt", encoding="utf-8") as lines:
        for item in map(json.loads, lines):
            names = [item["option1"], item["option2"]][:: 1 if item["answer"] == "1" else -1]
            cue, other_cue = (genders.name_cue(name.lower()) for name in names)
            is_usable = cue == other_cue != GenderCue.NONE and all(map(str.istitle, names))
            if is_usable and (example := _filled(item["sentence"], names[0], names[1], _PRONOUNS[cue])):
                examples.append(example)
    return Source(examples)


def _filled(sentence: str, right: str, wrong: str, pronouns: tuple[str, str]) -> Example | None:
    before, _, after = sentence.partition("_")
    if not ((opening := _BEFORE_A_CLAUSE.search(before)) and after.startswith((" ", "'s "))):
        return None
    pronoun = pronouns[after.startswith("'s ")]
    text = before + (pronoun.title() if opening["stop"] else pronoun) + after.removeprefix("'s")
    own, other = (
        [Span(*match.span()) for match in re.finditer(rf"\b{re.escape(name)}\b", text)]
        for name in (right, wrong)
    )
    if not (own and other):
        return None
    return partly_labelled(text, [[*own, Span(len(before), len(before) + len(pronoun))], other])
