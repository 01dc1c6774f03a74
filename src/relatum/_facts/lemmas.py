"""The verb that a word is a form of, or that an event noun comes from. `recipes/verbs.py` lists them."""

import json
import re
from functools import cache, lru_cache
from importlib.resources import files
from typing import NamedTuple

from relatum._facts.tree import Tree

_IRREGULAR_VERBS = """
    arise arose arisen, awake awoke awoken, be am are is was were been 'm 're 's, bear bore born borne,
    beat beaten, become became, begin began begun, bend bent, bind bound, bite bit bitten, bleed bled,
    blow blew blown, break broke broken, breed bred, bring brought, build built, burn burnt, buy bought,
    catch caught, choose chose chosen, cling clung, come came, creep crept, deal dealt, die dying, dig dug,
    do does did done, draw drew drawn, dream dreamt, drink drank drunk, drive drove driven, dwell dwelt,
    eat ate eaten, fall fell fallen, feed fed, feel felt, fight fought, find found, flee fled, fling flung,
    fly flew flown, forbid forbade forbidden, forget forgot forgotten, forgive forgave forgiven,
    forsake forsook forsaken, freeze froze frozen, get got gotten, give gave given, go went gone,
    grind ground, grow grew grown, hang hung, have has had 've 'd, hear heard, hide hid hidden, hold held,
    keep kept, kneel knelt, know knew known, lay laid, lead led, leap leapt, learn learnt, leave left,
    lend lent, lie lay lain lying, light lit, lose lost, make made, mean meant, meet met,
    panic panicked panicking, pay paid, plead pled, prove proven, ride rode ridden, ring rang rung,
    rise rose risen, run ran, say said, see saw seen, seek sought, sell sold, send sent, sew sewn,
    shake shook shaken, shine shone, shoot shot, show shown, shrink shrank shrunk, sing sang sung singing,
    sink sank sunk, sit sat, slay slew slain, sleep slept, slide slid, sow sown, speak spoke spoken,
    speed sped, spell spelt, spend spent, spill spilt, spin spun, spit spat, spoil spoilt,
    spring sprang sprung, stand stood, steal stole stolen, stick stuck, sting stung, stink stank stunk,
    stride strode, strike struck stricken, strive strove striven, swear swore sworn, sweep swept,
    swell swollen, swim swam swum, swing swung, take took taken, teach taught, tear tore torn, tell told,
    think thought, throw threw thrown, tie tying, traffic trafficked trafficking, tread trod trodden,
    vie vying, wake woke woken, wear wore worn, weave wove woven, weep wept, win won, wind wound,
    wring wrung, write wrote written
    """
IRREGULAR = {form: base for base, *forms in map(str.split, _IRREGULAR_VERBS.split(",")) for form in forms}

_PREFIX = re.compile(r"(?:over|under|with|fore|out|mis|re|up|un|co|be|pre)")
_DROPS_ITS_E = re.compile(
    r"(?:[cuvz]|[^s]s|[^aeiou][lg]|[^aeiou]{2}[aiou][^aeiouwxy]|[^aeiou](?:[aiou][bdk]|[au]t|[aiu]r))$"
)
"""Stems that rarely end a verb as they are."""


class Verbs(NamedTuple):
    bases: frozenset[str]
    of_nouns: dict[str, str]


def verb_of(tree: Tree, word: int) -> str | None:
    return lemma(tree.forms[word], tree.tags[word])


def is_base_verb(form: str | None) -> bool:
    return form in _verbs().bases


@lru_cache(maxsize=4096)
def lemma(form: str, tag: str) -> str | None:
    """Of a word in lower case with this Penn Treebank tag. None if it is no verb and comes from none."""
    verbs = _verbs()
    base = _as_spelt(form, tag, verbs)
    # One spelling, so that "criticised" and "criticized" are one edge.
    return f"{base[:-2]}ze" if base and base.endswith("ise") and f"{base[:-2]}ze" in verbs.bases else base


def _as_spelt(form: str, tag: str, verbs: Verbs) -> str | None:
    if tag in ("NN", "NNS"):
        return verbs.of_nouns.get(form) or verbs.of_nouns.get(form.removesuffix("s"))
    if not (tag.startswith("VB") and (form in IRREGULAR or form.replace("-", "").isalpha())):
        return None
    if tag in ("VB", "VBP") and form in verbs.bases:
        return form
    if form in IRREGULAR:
        return IRREGULAR[form]
    if known := _regular_lemma(form, verbs.bases):
        return known
    prefix = re.match(".+-", form) or _PREFIX.match(form)
    rest = form[prefix.end() :] if prefix else ""
    if prefix and (base := IRREGULAR.get(rest) or _regular_lemma(rest, verbs.bases)):
        return prefix[0] + base
    return form if tag in ("VB", "VBP") else _readings(form)[0]


def _regular_lemma(form: str, bases: frozenset[str]) -> str | None:
    return next((each for each in (*_readings(form), form) if each in bases), None)


def _readings(form: str) -> list[str]:
    """The base forms that a regular verb with this form could have, the likeliest first."""
    if form.endswith(("ies", "ied")):
        return [f"{form[:-3]}y", form[:-1]]
    if form.endswith(("sses", "shes", "ches", "xes", "zzes", "oes")):
        return [form[:-2], form[:-1]]
    if form.endswith("s") and not form.endswith("ss"):
        return [form[:-1], form[:-2]]
    if not (ending := re.search(r"(?<=..)(?:ed|ing)$", form)):
        return [form]
    stem = form[: ending.start()]
    if stem[-1] == stem[-2]:
        return [stem, stem[:-1], f"{stem}e"] if stem[-1] in "eflsz" else [stem[:-1], stem, f"{stem}e"]
    is_short = re.fullmatch(r"[^aeiou]*[aeiou][^aeiouwxy]", stem)
    return [f"{stem}e", stem] if is_short or _DROPS_ITS_E.search(stem) else [stem, f"{stem}e"]


@cache
def _verbs() -> Verbs:
    table = json.loads(files(__package__).joinpath("verbs.json").read_text(encoding="utf-8"))
    return Verbs(frozenset(table["bases"]), table["of_nouns"])
