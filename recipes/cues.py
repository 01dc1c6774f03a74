"""Words without which a sentence hardly ever states a predicate, or hedges one.

They never label a pair. They decide where a corpus's label is trusted, and where its silence is.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

_STEMS = {
    "leads": "(?<!vice )(?<!vice - )(?<!vice-)(?<!deputy )(?:president|chair|ceo|chief|head|mayor|governor|"
    "prime minister|premier|chancellor|director)|lead|led |king|queen|emp[er]+[os]|rule|reign|command|coach|"
    "manag|boss|runs? |ran |sultan|tsar|shah|duke|prince|monarch|bishop|captain|principal|secretary|"
    "taoiseach",
    "founded": "(?:co-?)?found|establish|start|set up|creat|form|launch|open|buil|organi[sz]ed|began|"
    "incorporat",
    "studied_at": "stud|graduat|educat|attend|alumn|degree|school|univ|college|academy|pupil|enrol|train|ph",
    "succeeded": "succe|replac|predecess|preced|follow|took over|takes? over|taking over|heir|inherit|oust",
    "spouse_of": "(?:re)?marri|marry|wife|wives|husband|spouse|wed|widow|consort|divorc|couple|bride|and his|"
    "and her|queen|mrs|parents",
    "parent_of": "father|mother|sons? |daughter|child|parent|born to|bore|dad|m[ou]m|heir|baby|kids",
    "sibling_of": "brother|sister|sibling|twin|sons |daughters|children",
    "relative_of": "(?:great-?)?grand|cousin|uncle|aunt|nephew|niece|law |step|relat|descend|ancest|kin|"
    "famil|father|mother|sons? |daughter|brother|sister",
    "friend_of": "(?:be|boy|girl)?friend|lover|ally|allies|confidant|companion|mistress|fianc|dat[ei]|"
    "partner|affair|relationship|engaged",
    "colleague_of": "colleague|with |co-|co |aide|lawyer|agent|assist|partner|advis|alongside|under |"
    "together|collaborat|deputy|manager|team|member|mate",
    "born_in": "born|birth|native|b \\.|b\\. |from |\\d{4} , ",
    "died_in": "die[ds]? |death|dying|killed|murder|assassin|execut|passed away|d \\.|d\\. |[-–] \\d",
    "lives_in": "liv[ei]|resid|home|mov[ei]|settl|grew up|raised|based|relocat|[ei]m+igrat|retir|house|spent",
    "based_in": "based|head|seat|hq|located|offices?",
    "capital_of": "capital|seat|administrative cent",
    "near": "near|border|next to|adja|adjoin|neighbo|coast|banks? |shore|beside|off |close to|outside|"
    "opposite|along|overlook|bounded",
    "owns": "(?:co-)?own|propriet|belong|possess|property|holding",
    "has_stake_in": "stake|share|invest|stock|equity|fund|financ|back|round|capital|%|per ?cent|interest|"
    "raised|venture|own",
    "subsidiary_of": "subsidiar|division|unit|arm |parent|own|part of|affiliat|branch|brand|holding",
    "acquired": "acqui|bought|buy|purchas|t[ao]+ke?[ns]? ?over|taking over|sold|sell|sale|absorb|annex|bid",
    "merged_with": "merg|amalgam|combin|consolidat|unit(?:e|ing) |united with|joined|absorb|fus[ei]",
    "supplies": "suppl|client|customer|provid|deliver|contract|sell|sold|order|vendor|buy|bought|purchas|"
    "licen",
    "partners_with": "partner|collaborat|joint|allian|co-?operat|team(?:ed|ing|s up)|agreement|together|"
    "conjunction|association with",
    "competes_with": "compet|rival|against|oppon|vs|versus|challeng|contend",
    "produces": "produc|manufact|ma[kd][ei]|develop|buil|releas|launch|offer|publish|sell|brand|introduc|"
    "market|creat|design|servic",
    "sued": "sue[ds]? |suing|suit|lawsuit|litigat|court|legal|plaintiff|v \\.|v\\. |complaint",
    "created": "wr[io]t|author|design|direct|compos|invent|buil|creat|paint|sculpt|architect|develop|by |'s |"
    "his |her |their |record|releas|produc|publish|ma[kd]e",
    "won": "won |win|award|prize|medal|champion|elect|victor|receiv|recipient|earn|laureate|title|honou?r",
    "part_of": "part|member|includ|consist|compris|compos|belong|section|component|division|unit|branch|wing|"
    "within|from the|contain|department",
}
_CUES = {name: re.compile(f"(?<![a-z])(?:{stems})") for name, stems in _STEMS.items()}
_HEDGE = re.compile(
    r"\?|n't |\b(?:not|no|nor|never|neither|none|nobody|nothing|cannot|if|unless|whether|will|'ll|would|'d|"
    r"may(?! \d)|might|could|should|plans?|planned|planning|bids?|talks|false|falsely|untrue|wrongly|instead|"
    r"rather|almost|nearly|turned down|going to|due to be|set to) |\b(?:den[iy]|hop[ei]|want|wish|intend|"
    r"propos|offer(?:ed|s) to|agree|reject|refus|declin|fail|rumou?r|alleg|appl[iy]|tr[iy](?:ed|es|ing)? to|"
    r"attempt|expect|consider|dream|mistak|cancel|abandon|unsuccess|candida|pretend|seek|sought|aim)"
)
_ENDED = re.compile(
    r"\b(?:former|ex |ex-|no longer|any ?more|used to|once|until|previous|then |was |were |had |left|quit|"
    r"resign|retire|late |sold|divorc|widow|ousted|fired|sacked|stepped|\w+ed |led |ran |held |spent|grew|"
    r"\d{4})"
)

CUED = frozenset(_CUES)
"""The others, as in "Leeds, England", need no word."""


class Cues(NamedTuple):
    predicates: frozenset[str]
    hedged: bool
    """Something may be denied, planned or only alleged."""
    past: bool
    """Something may have ended."""


def cues_in(words: Sequence[str]) -> Cues:
    text = " ".join(words).lower() + " "
    found = frozenset(name for name, cue in _CUES.items() if cue.search(text))
    return Cues(found, bool(_HEDGE.search(text)), bool(_ENDED.search(text)))
