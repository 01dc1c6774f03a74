"""Small invented corpora in the formats of ACE 2005 and i2b2 2011, whose real texts need a licence.

In a template, `[x words]` is a mention of entity x, and `{slot}` is filled in once per document.
"""

import random
import re
from collections import defaultdict
from typing import NamedTuple
from xml.sax.saxutils import escape

PRONOUNS = {"he", "she", "him", "her", "his", "it", "its", "who", "which", "this"}
WOMEN = "Mira Odile Tamsin Ines Greta Noor Lucia Helen".split()
MEN = "Anton Bram Caleb Dario Emil Farid Oscar Peter".split()
SURNAMES = "Holt Varga Quill Okoro Brandt Lindqvist Marsh Tavares Imber Sorrel".split()

ACE_ENTITIES = dict(zip("pqosctv", "PER PER ORG ORG GPE GPE VEH".split(), strict=True))
ACE_OPENING = (
    "[p {given} {surname}] works for [o {firm}].",
    "p ORG-AFF Employment o",
)
ACE_SENTENCES = [
    ("[p {he}] lives in [c {city}].", "p GEN-AFF Citizen-Resident-Religion-Ethnicity c"),
    ("[o The company] is based in [c {city}].", "o GEN-AFF Org-Location c"),
    ("[p {surname}] is married to [q {other}].", "p PER-SOC Family q"),
    ("[q {other}] founded [s {unit}] in 1998.", "q ORG-AFF Founder s"),
    ("[s {unit}] is a subsidiary of [o {firm}], and [s it] is growing.", "s PART-WHOLE Subsidiary o"),
    ("[c {city}] lies in the north of [t {country}].", "c PART-WHOLE Geographical t"),
    ("On Monday [p {he}] arrived in [t {country}].", "p PHYS Located t"),
    ("[q {other}] owns [v a small {vehicle}].", "q ART User-Owner-Inventor-Manufacturer v"),
    ("[o {firm}] hired [q {other}] last\nspring.", "q ORG-AFF Employment o"),
    ("[p {surname}] said that [p {he}] had never heard of [s {unit}].", ""),
    ("[o {firm}] raised [o its] prices, and [q {other}] complained.", ""),
]

I2B2_ENTITIES = dict(zip("pdabmx", "person person problem problem treatment test".split(), strict=True))
I2B2_OPENING = "[p {title} {surname}] was admitted with [a {problem}] ."
I2B2_PASSAGES = [
    "[p {he}] said that [a the {problem}] began on Friday and that [a it] was worse at night .",
    "[d Dr. {doctor}] examined [p the patient] .\n[d Dr. {doctor}] will see [p {him}] again in May .",
    "[x {test}] was ordered , and [x it] was normal .",
    "[p {he}] was started on [m {drug}] .\n[m The {drug}] was stopped because [m it] upset [p {him}] .",
    "[p {his}] history includes [b {history}] , [b which] is stable .",
    "By the third day [a [p {his}] {problem}] had eased .",
    "[p The patient] went home , and [p {he}] will rest for a week .",
]


class Mark(NamedTuple):
    entity: str
    start: int
    end: int


def write_ace(folder, documents=16):
    """`ID.sgm` and `ID.apf.xml`, with four entity types and all six relation types."""
    folder.mkdir(parents=True, exist_ok=True)
    for number in range(documents):
        rng, name = random.Random(number), f"DEMO_{number:02}"
        slots = _person(rng) | {
            "other": f"{rng.choice(WOMEN + MEN)} {rng.choice(['Ashby', 'Duarte', 'Kessel', 'Novak'])}",
            "firm": rng.choice(["Norvane", "Pellam Steel", "Ostrel Bank", "Brask &amp; Tolley"]),
            "unit": rng.choice(["Calder Labs", "Wexby Freight", "Tiverne Media"]),
            "city": rng.choice(["Lisbon", "Leeds", "Graz", "Turin", "Ghent"]),
            "country": rng.choice(["Ardovia", "Meruna", "Talland"]),
            "vehicle": rng.choice(["boat", "truck", "plane"]),
        }
        opening = f"<DOC>\n<DOCID> {name} </DOCID>\n<BODY>\n<TEXT>\n"
        text = header = re.sub("<.*?>", "", opening)
        marks, relations = [], []
        for template, relation in [ACE_OPENING, *rng.sample(ACE_SENTENCES, 7)]:
            sentence, found = _filled(template, slots, len(text))
            text += sentence + rng.choice([" ", "\n", "\n\n"])
            marks += found
            if relation:
                head, kind, subtype, tail = relation.split()
                first = {mark.entity: mark for mark in reversed(found)}
                relations.append((kind, subtype, first[head], first[tail]))
        _write(folder / f"{name}.sgm", f"{opening}{text[len(header) :]}</TEXT>\n</BODY>\n</DOC>\n")
        _write(folder / f"{name}.apf.xml", "\n".join(_apf_lines(name, text, marks, relations)))
    return folder


def write_i2b2(folder, documents=16):
    """`docs/`, `concepts/` and `chains/`, with all five concept types."""
    for number in range(documents):
        rng, name = random.Random(number), f"clinical-{number:02}.txt"
        slots = _person(rng) | {
            "doctor": rng.choice(["Ashby", "Duarte", "Kessel", "Novak"]),
            "problem": rng.choice(["chest pain", "nausea", "back pain", "dizziness", "fever"]),
            "history": rng.choice(["asthma", "diabetes", "mild anemia"]),
            "drug": rng.choice(["aspirin", "heparin", "ibuprofen", "prednisone"]),
            "test": rng.choice(["a chest x-ray", "an echocardiogram", "a blood count"]),
        }
        text, marks = "", []
        for template in [I2B2_OPENING, *rng.sample(I2B2_PASSAGES, 5)]:
            passage, found = _filled(template, slots, len(text))
            text += passage + "\n"
            marks += found
        concepts, chains = [], []
        for entity, chain in _by_entity(marks).items():
            kind = I2B2_ENTITIES[entity]
            for mark in chain:
                is_pronoun = kind != "person" and text[mark.start : mark.end].lower() in PRONOUNS
                concepts.append(f'{_concept(text, mark)}||t="{"pronoun" if is_pronoun else kind}"\n')
            if len(chain) > 1:
                chains.append("||".join([*(_concept(text, mark) for mark in chain), f't="coref {kind}"\n']))
        _write(folder / "docs" / name, text)
        _write(folder / "concepts" / f"{name}.con", "".join(concepts))
        _write(folder / "chains" / f"{name}.chains", "".join(chains))
    return folder


def _person(rng):
    names, *words = rng.choice([(WOMEN, "Ms.", "she", "her", "her"), (MEN, "Mr.", "he", "him", "his")])
    slots = dict(zip(("title", "he", "him", "his"), words, strict=True))
    return slots | {"given": rng.choice(names), "surname": rng.choice(SURNAMES)}


def _filled(template, slots, offset):
    text, opened, marks = "", [], []
    for piece in re.split(r"(\[\w |\])", template.format(**slots)):
        if piece.startswith("["):
            opened.append((piece[1], offset + len(text)))
        elif piece == "]":
            marks.append(Mark(*opened.pop(), offset + len(text)))
        else:
            text += piece
    return text[0].upper() + text[1:], marks


def _by_entity(marks):
    chains = defaultdict(list)
    for mark in marks:
        chains[mark.entity].append(mark)
    return chains


def _apf_lines(name, text, marks, relations):
    def charseq(start, end):
        return f'<charseq START="{start}" END="{end - 1}">{escape(text[start:end])}</charseq>'

    yield '<?xml version="1.0"?>\n<!DOCTYPE source_file SYSTEM "apf.v5.1.1.dtd">'
    yield f'<source_file URI="{name}.sgm" SOURCE="newswire" TYPE="text">\n<document DOCID="{name}">'
    for entity, chain in _by_entity(marks).items():
        yield f'<entity ID="{entity}" TYPE="{ACE_ENTITIES[entity]}" CLASS="SPC">'
        for _, start, end in chain:
            last = text[start:end].split()[-1]
            form = "PRO" if last.lower() in PRONOUNS else "NAM" if last.istitle() else "NOM"
            yield f'<entity_mention ID="m{start}" TYPE="{form}"><extent>{charseq(start, end)}</extent>'
            yield f"<head>{charseq(start if form == 'NAM' else end - len(last), end)}</head></entity_mention>"
        yield "</entity>"
    for number, (kind, subtype, *arguments) in enumerate(relations):
        roles = list(zip(("Arg-1", "Arg-2"), arguments, strict=True))
        yield f'<relation ID="r{number}" TYPE="{kind}" SUBTYPE="{subtype}">'
        yield from (f'<relation_argument REFID="{mark.entity}" ROLE="{role}"/>' for role, mark in roles)
        extent = charseq(min(mark.start for mark in arguments), max(mark.end for mark in arguments))
        yield f'<relation_mention ID="r{number}-1"><extent>{extent}</extent>'
        yield from (f'<relation_mention_argument REFID="m{m.start}" ROLE="{role}"/>' for role, m in roles)
        yield "</relation_mention></relation>"
    yield "</document>\n</source_file>\n"


def _concept(text, mark):
    def position(offset):
        *earlier, line = text[: offset + 1].split("\n")
        return f"{len(earlier) + 1}:{len(line.split()) - 1}"

    return f'c="{text[mark.start : mark.end].lower()}" {position(mark.start)} {position(mark.end - 1)}'


def _write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode())
