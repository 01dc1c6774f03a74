"""What Wikidata's properties, which label FewRel, Re-DocRED and TekGen, say of the built-in predicates."""

import json
from functools import cache
from pathlib import Path

from recipes.fact_labels import Reading, readings
from recipes.source import json_lines

_PLACED = "located_in based_in operates_in part_of capital_of"
_READINGS = readings(
    {
        "P108": "works_for leads!; member_of plays_for founded",
        "P241": "works_for member_of part_of; leads citizen_of",
        "P6|P35|P488": "~leads!; works_for citizen_of member_of founded lives_in",
        "P286": "~leads!; works_for plays_for",
        "P112": "~founded!; leads works_for member_of owns created subsidiary_of",
        "P463": "member_of; works_for plays_for part_of founded leads",
        "P102": "member_of leads!; works_for founded",
        "P118": "; member_of plays_for part_of won",
        "P69": "studied_at!; works_for plays_for member_of",
        "P54": "plays_for; member_of leads works_for",
        "P1532": "; plays_for citizen_of",
        "P155|P156|P1365|P1366": "; succeeded merged_with acquired",
        "P26": "spouse_of!",
        "P22|P25": "~parent_of!; relative_of",
        "P40": "parent_of!; relative_of",
        "P3373": "sibling_of!; relative_of",
        "P19": "born_in!; lives_in citizen_of",
        "P20": "died_in!; lives_in visited",
        "P551": "lives_in!; born_in visited citizen_of",
        "P937": "; lives_in visited works_for leads member_of",
        "P27": "; citizen_of born_in lives_in died_in visited works_for leads plays_for",
        "P159": "based_in; located_in operates_in",
        "P740": "; based_in located_in operates_in",
        "P131": "located_in based_in capital_of!; part_of operates_in",
        "P150": "~located_in ~capital_of!; part_of",
        "P706|P4552": "located_in part_of; near",
        "P17|P30|P276|P495|P1001|P194|P205": f"; {_PLACED} citizen_of works_for leads member_of produces",
        "P36": "~capital_of!; located_in part_of",
        "P1376": "capital_of!; located_in part_of",
        "P206|P403|P974|P177|P931|P885|P3137|P4661": "; near located_in part_of",
        "P127": "~owns! subsidiary_of! ~acquired!; has_stake_in part_of produces founded",
        "P137|P466": "; owns produces based_in operates_in part_of subsidiary_of plays_for located_in",
        "P749": "subsidiary_of! ~acquired!; part_of owns has_stake_in founded",
        "P355": "~subsidiary_of! acquired!; part_of owns has_stake_in founded",
        "P361|P527|P179": f"; {_PLACED} member_of subsidiary_of plays_for works_for founded leads",
        "P176": "~produces ~created; owns subsidiary_of",
        "P178|P272": "~produces! ~created!; owns",
        "P1056": "produces!; created",
        "P123|P264|P449|P750": "; produces created works_for member_of owns supplies partners_with",
        "P50|P57|P58|P84|P86|P170|P287|P676": "~created; produces founded",
        "P61|P110|P162|P175|P98|P800|P161": "; created produces founded works_for member_of",
        "P166": "won!",
        "P1346|P991": "~won!; leads",
        "P1411|P1344|P710|P1923|P607|P39": "; won visited member_of leads works_for plays_for located_in",
        "P140|P172": "; member_of citizen_of part_of",
    }
)
_NOTHING = Reading.parse("")


def reading_of(wikidata: str) -> Reading:
    return _READINGS.get(wikidata, _NOTHING)


@cache
def property_ids(data: Path) -> dict[str, str]:
    """By label. Where Wikidata has renamed a property since FewRel, both labels are there."""
    today = json_lines(data / "relations/relation-names/wikidata-properties.jsonl.xz")
    fewrel = json.loads((data / "relations/fewrel/pid2name.json").read_bytes())
    ids = {row["label"].lower(): row["id"] for row in today}
    return ids | {label.lower(): wikidata for wikidata, (label, _) in fewrel.items()}
