"""Constituency trees from a dependency parse, with as much structure as Hobbs's algorithm reads."""

from collections import defaultdict

from relatum._analysis.syntax import Parse
from relatum._core.corpus import ROOT, Constituent

_OUTSIDE_THE_VERB_PHRASE = frozenset({"nsubj", "nsubj:pass", "nsubj:outer", "csubj", "expl", "mark", "cc"})
_INSIDE_A_PREDICATE_NOUN = frozenset(
    {
        "det",
        "det:predet",
        "amod",
        "nummod",
        "compound",
        "flat",
        "appos",
        "acl",
        "acl:relcl",
        "nmod",
        "nmod:poss",
    }
)


def project_trees(parse: Parse) -> list[Constituent]:
    """One tree per sentence. A verb, or a word with a subject or copula, heads an S; a noun, an NP."""
    dependents: defaultdict[int, list[int]] = defaultdict(list)
    roots: defaultdict[int, list[int]] = defaultdict(list)
    for word, governor in enumerate(parse.governors.tolist()):
        (roots[parse.sentence_of[word]] if governor == ROOT else dependents[governor]).append(word)
    tags, dependencies = parse.tags.tolist(), parse.dependencies.tolist()

    built: dict[int, Constituent] = {}
    # Dependents before their governors, without recursion, since a parse can be hundreds of words deep.
    for word in sorted(range(len(tags)), key=lambda word: -len(parse.ancestry(word))):
        head, below = Constituent(tags[word], word, word + 1), dependents[word]
        kinds = {dependencies[other] for other in below}
        is_clause = tags[word].startswith("VB") or "cop" in kinds or "nsubj" in kinds
        if parse.nominal[word]:
            inside = [
                other for other in below if not is_clause or dependencies[other] in _INSIDE_A_PREDICATE_NOUN
            ]
            head = _phrase("NP", head, [built[other] for other in inside])
            below = [other for other in below if other not in inside]
        if is_clause:
            subject = max(
                (other for other in below if dependencies[other] in _OUTSIDE_THE_VERB_PHRASE), default=-1
            )
            opening = [other for other in below if other <= min(subject, word)]
            head = _phrase("VP", head, [built[other] for other in below if other not in opening])
            head = _phrase("S", head, [built[other] for other in opening])
        elif below:
            head = _phrase("XP", head, [built[other] for other in below])
        built[word] = head
    return [
        built[first] if not others else _phrase("S", built[first], [built[other] for other in others])
        for first, *others in roots.values()
    ]


def _phrase(label: str, head: Constituent, others: list[Constituent]) -> Constituent:
    return Constituent.over(label, sorted([head, *others], key=lambda child: child.start))
