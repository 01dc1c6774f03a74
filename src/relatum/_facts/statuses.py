"""The wordings that settle a status, whatever the heads say."""

from relatum._core.corpus import ROOT
from relatum._core.document import Status
from relatum._facts.lemmas import verb_of
from relatum._facts.tree import Tree

EVIDENT = 0.9
"""The least probability of such a status. It is set by rule."""

_ENDING = frozenset({"former", "ex", "onetime", "erstwhile", "ousted", "deposed"})
_STATES = frozenset(
    """capital_of colleague_of friend_of leads member_of owns plays_for spouse_of subsidiary_of
    works_for""".split()
)
_LONGEST_TITLE = 6

_HEARSAY = frozenset("accusation allegation rumor rumour speculation suggestion suspicion".split())
_STATEMENTS = _HEARSAY | {"assertion", "claim", "report"}
_UNTRUE = frozenset("baseless false groundless inaccurate incorrect unfounded untrue wrong".split())
_DENYING = frozenset({"deny", "dismiss", "refute", "reject"})
_ALLEGING = frozenset({"allege", "speculate", "suspect"})
_NEGATIONS = frozenset({"not", "n't", "never", "neither", "nor", "no"})


def evident_status(tree: Tree, trigger: int, predicate: str | None = None) -> Status | None:
    """Of the statement that `trigger` makes, which may be of a built-in `predicate`."""
    if predicate in _STATES and _has_ended(tree, trigger):
        return "former"
    clause = trigger
    if tree.dependencies[trigger] in ("obj", "obl") and tree.governors[trigger] != ROOT:
        clause = tree.governors[trigger]
    if (above := tree.governors[clause]) == ROOT or _is_negated(tree, clause):
        return None
    has_that = any(tree.forms[each] == "that" for each in tree.children(clause, "mark"))
    if not (has_that or tree.dependencies[clause] == "ccomp"):
        return None
    noun = tree.forms[above].removesuffix("s") if tree.tags[above].startswith("NN") else None
    if noun in _STATEMENTS:  # "Reports that ... are false"
        return "denied" if _denies(tree, tree.governors[above]) else "possible" if noun in _HEARSAY else None
    if _denies(tree, above):
        return "denied"
    return "possible" if verb_of(tree, above) in _ALLEGING else None


def _denies(tree: Tree, word: int) -> bool:
    """ "Would neither confirm nor deny" and "has not denied" do not."""
    if word == ROOT or _is_negated(tree, word) or tree.dependencies[word] in ("conj", "xcomp"):
        return False
    return tree.forms[word] in _UNTRUE or (tree.is_verb(word) and verb_of(tree, word) in _DENYING)


def _is_negated(tree: Tree, word: int) -> bool:
    return any(tree.forms[each] in _NEGATIONS for each in tree.children(word))


def _has_ended(tree: Tree, title: int) -> bool:
    """ "Former Acme chief executive"."""
    for word in range(title, max(title - _LONGEST_TITLE, -1), -1):
        if tree.sentence_of[word] != tree.sentence_of[title]:
            break
        if tree.forms[word].partition("-")[0] in _ENDING:
            return True
        if not (tree.tags[word].startswith(("NN", "JJ")) or tree.forms[word] == "-"):
            break
    return False
