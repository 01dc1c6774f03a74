"""The wordings that settle a status, whatever the heads say."""

from collections.abc import Mapping
from itertools import islice, pairwise

from relatum._core.corpus import ROOT
from relatum._core.document import Status
from relatum._facts.lemmas import verb_of
from relatum._facts.tree import Tree

EVIDENT = 0.9
"""The least probability of such a status. It is set by rule."""

OFFICES = frozenset({"leads", "works_for"})
POSTS = OFFICES | {"member_of", "plays_for"}
_STATES = POSTS | frozenset(
    """based_in capital_of colleague_of competes_with friend_of has_stake_in lives_in operates_in owns part_of
    partners_with produces spouse_of subsidiary_of supplies""".split()
)
"""The built-in predicates that can end."""

_BEFORE_A_TITLE: dict[str, Status] = {
    **dict.fromkeys(
        "deposed dismissed erstwhile ex fired former one onetime ousted previous retired sacked then".split(),
        "former",
    ),
    **dict.fromkeys(
        "alleged aspiring incoming possible potential proposed prospective suspected would".split(),
        "possible",
    ),
}
_HYPHENATED = {"one": "time", "would": "be"}
_LONGEST_TITLE = 7
_NOT_YET = frozenset("applicant candidate contender designate elect frontrunner hopeful nominee".split())
_SEEKING = _NOT_YET | frozenset(
    "apply bid campaign candidacy favorite favourite nominate propose race run shortlist stand tip".split()
)
_BETROTHED = frozenset({"betrothed", "fiance", "fiancee", "fiancé", "fiancée"})
_BYGONE = frozenset({"formerly", "once", "previously"})
_PERIODS = frozenset({"decade", "month", "season", "term", "year"})
_HEDGES = frozenset("allegedly almost nearly purportedly reportedly supposedly".split())
_CARRYING_ON = frozenset({"remains", "since", "still"})
_REPORTING = frozenset("add announce believe claim confirm know learn report reveal say tell think".split())
_BEGINNING = frozenset("appoint elect extend hire join loan move name renew sign stay".split())
"""They tell of no end, or of one that lies ahead."""

DEALS = frozenset({"acquired", "merged_with"})
_OUTCOMES: dict[str | None, Status] = {
    **dict.fromkeys("close complete conclude finalize".split(), "asserted"),
    **dict.fromkeys(
        "abandon block cancel collapse drop fail rebuff reject scrap spurn terminate veto withdraw".split(),
        "denied",
    ),
}
_DISPOSALS: dict[str | None, Status] = dict.fromkeys(("divest", "offload", "sell"), "former")
_PLANS = frozenset("bid negotiation offer plan proposal talk".split())

_HEARSAY = frozenset("accusation allegation rumor rumour speculation suggestion suspicion".split())
_STATEMENTS = _HEARSAY | {"assertion", "claim", "report"}
_UNTRUE = frozenset("baseless false groundless inaccurate incorrect unfounded untrue wrong".split())
_DENYING = frozenset({"deny", "dismiss", "refute", "reject"})
_ALLEGING = frozenset({"allege", "speculate", "suspect"})
_WISHING = frozenset("aspire contemplate dream hope intend long want wish yearn".split())
_NEGATIONS = frozenset({"not", "n't", "never", "neither", "nor", "no"})


def evident_status(tree: Tree, trigger: int, predicate: str | None = None) -> Status | None:
    """Of the statement that `trigger` makes, which may be of a built-in `predicate`."""
    clause = clause_of(tree, trigger)
    if clause is not None and (status := _status_of_clause(tree, clause)):
        return status
    if predicate in DEALS:
        if clause is not None and is_under_way(tree, clause) and not _is_negated(tree, clause):
            return "possible"
        return _outcome(tree, trigger, _OUTCOMES)
    is_own_stake = predicate == "has_stake_in" and tree.children(trigger, "nmod:poss")
    if is_own_stake and (status := _outcome(tree, trigger, _DISPOSALS)):
        return status
    if predicate not in _STATES:
        return None
    if (predicate in OFFICES and _is_sought(tree, trigger)) or tree.forms[trigger] in _BETROTHED:
        return "possible"
    has_ended = clause is not None and (
        _is_bygone(tree, clause) or (predicate in POSTS and _was_held(tree, clause))
    )
    if has_ended:
        return "former"
    has_lasted = clause is not None and _has_lasted(tree, clause)
    return _status_of_title(tree, trigger) or ("asserted" if has_lasted else None)


def is_beginning(tree: Tree, word: int) -> bool:
    return tree.is_verb(word) and verb_of(tree, word) in _BEGINNING


def is_under_way(tree: Tree, verb: int) -> bool:
    """ "Is buying" and "would sell" only announce it."""
    helpers = [tree.forms[each] for each in tree.children(verb, "aux")]
    return "would" in helpers or (tree.tags[verb] == "VBG" and bool(helpers))


def clause_of(tree: Tree, trigger: int) -> int | None:
    """The head of the clause whose point it is. None if it is taken for granted, as "her brother" is."""
    governor, dependency = tree.governors[trigger], tree.dependencies[trigger]
    if tree.is_verb(trigger) or governor == ROOT or tree.children(trigger, "cop"):
        return trigger
    is_definite = any(
        tree.dependencies[each] in ("nmod:poss", "flat", "appos") or tree.forms[each] == "the"
        for each in tree.children(trigger)
    )
    is_complement = dependency == "xcomp" or (dependency == "obl" and tree.preposition(trigger) == "as")
    return governor if is_complement or (dependency in ("obj", "obl") and not is_definite) else None


def _status_of_clause(tree: Tree, clause: int) -> Status | None:
    marks = {tree.forms[each] for each in tree.children(clause, "mark")}
    if marks & {"if", "unless", "whether"} or _is_asked(tree, clause) or _is_supposed(tree, clause):
        return "possible"
    helpers = {tree.forms[each] for each in tree.children(clause, "aux")}
    if _is_negated(tree, clause):
        is_delayed = "did" in helpers and "until" in tree.forms[slice(*tree.finite_clause(clause))]
        return "asserted" if is_delayed else None
    if helpers & {"may", "might"} or ("have" in helpers and helpers & {"could", "should", "would"}):
        return "possible"
    if _is_hedged_predicate(tree, clause):
        return "possible"
    if (above := tree.governors[clause]) == ROOT:
        return None
    is_aim = tree.dependencies[clause] == "xcomp" or marks & {"about", "of", "to"}
    if is_aim and verb_of(tree, above) in _WISHING and tree.tags[above].startswith("V"):
        return None if _is_negated(tree, above) else "possible"
    if tree.dependencies[clause] == "acl" and marks and tree.forms[above].removesuffix("s") in _PLANS:
        return _outcome(tree, above, _OUTCOMES) or "possible"  # "Talks on merging the two collapsed"
    if not ("that" in marks or tree.dependencies[clause] == "ccomp"):
        return None
    noun = tree.forms[above].removesuffix("s") if tree.tags[above].startswith("NN") else None
    if noun in _STATEMENTS:  # "Reports that ... are false"
        return "denied" if _denies(tree, tree.governors[above]) else "possible" if noun in _HEARSAY else None
    if _denies(tree, above):
        return "denied"
    return "possible" if verb_of(tree, above) in _ALLEGING else None


def _is_hedged_predicate(tree: Tree, clause: int) -> bool:
    """ "Was reportedly the chair", "was almost the chair", "is to be the chair"."""
    copula = next(iter(tree.children(clause, "cop")), None)
    if copula is None:
        return False
    words = tree.forms[max(copula - 2, 0) : copula + 3]
    is_due = any(form in ("is", "are", "was", "were") and after == "to" for form, after in pairwise(words))
    return is_due or tree.forms[min(copula + 1, clause)] in _HEDGES


def _is_supposed(tree: Tree, clause: int) -> bool:
    """A condition without "if": "Had Acme bought it", "Should she join"."""
    first = tree.first_word(clause)
    is_inverted = any(first < each < clause for each in tree.children(clause, "nsubj", "nsubj:pass"))
    return is_inverted and tree.forms[first] in ("had", "should", "were") and not _is_negated(tree, clause)


def _is_asked(tree: Tree, clause: int) -> bool:
    """ "Why did she leave?" takes it for granted that she did."""
    mark = tree.question_mark_after(clause)
    if mark is None:
        return False
    while tree.dependencies[clause] in ("conj", "xcomp") and tree.governors[clause] != ROOT:
        clause = tree.governors[clause]
    above = tree.governors[clause]
    is_quoted = above > mark or (above != ROOT and "``" in tree.tags[above:clause])
    has_wh = any(tree.tags[each].startswith("W") for each in range(tree.first_word(clause), clause))
    return (above == ROOT or is_quoted) and not has_wh


def _denies(tree: Tree, word: int) -> bool:
    """ "Would neither confirm nor deny" and "has not denied" do not."""
    if word == ROOT or _is_negated(tree, word) or tree.dependencies[word] in ("conj", "xcomp"):
        return False
    return tree.forms[word] in _UNTRUE or (tree.is_verb(word) and verb_of(tree, word) in _DENYING)


def _is_negated(tree: Tree, word: int) -> bool:
    return any(tree.forms[each] in _NEGATIONS for each in tree.children(word))


def _outcome(tree: Tree, deal: int, outcomes: Mapping[str | None, Status]) -> Status | None:
    """ "The takeover was completed", "Acme rejected the bid", "Acme sold its stake"."""
    verb = tree.governors[deal]
    if tree.is_verb(deal) or verb == ROOT or tree.dependencies[deal] not in ("nsubj", "nsubj:pass", "obj"):
        return None
    helpers = {tree.tags[each] for each in tree.children(verb, "aux", "mark")}
    has_happened = tree.tags[verb] in ("VBD", "VBN", "VBZ") and helpers.isdisjoint({"MD", "TO"})
    is_plain = not (_is_negated(tree, verb) or _status_of_clause(tree, verb))
    is_ahead = tree.dependencies[verb] == "advcl"  # "once the sale is completed"
    return outcomes.get(verb_of(tree, verb)) if has_happened and is_plain and not is_ahead else None


def _is_bygone(tree: Tree, clause: int) -> bool:
    """ "Was once", "worked there until 1996", "from 2012 to 2018", "for six years", "prior to that"."""
    if _is_negated(tree, clause):
        return False
    if any(tree.forms[each] in _BYGONE and each < clause for each in tree.children(clause, "advmod")):
        return True
    # The parser often hangs a time from the nearest noun, so the words are read in order.
    words = tree.finite_clause(clause)
    forms = tree.forms[slice(*words)]
    years = [at for at, form in enumerate(forms) if len(form) == 4 and form.isdigit()]
    is_earlier = forms[0] == "prior" or (forms[0] == "before" and tree.tags[words.start + 1] == "VBG")
    is_bounded = (
        is_earlier
        or "until" in forms
        or ("since" not in forms and any(_is_duration(tree, word) for word in range(*words)))
        or (len(years) == 2 and {"between", "from"} & {*forms[: years[0]][-3:]})
    )
    own = range(clause if is_earlier else words.start, words.end)
    is_past = any(tree.tags[each] == "VBD" for each in (clause, *tree.children(clause, "cop", "aux:pass")))
    return is_past and bool(is_bounded) and not any(is_beginning(tree, word) for word in own)


def _has_lasted(tree: Tree, clause: int) -> bool:
    """ "Has been the mayor for six years" and "has lived there since 2010" reach the present."""
    helpers = [tree.forms[each] for each in tree.children(clause, "aux")]
    words = range(*tree.finite_clause(clause))
    is_timed = any(tree.forms[word] == "since" or _is_duration(tree, word) for word in words)
    return helpers in (["has"], ["have"]) and is_timed and not _is_negated(tree, clause)


def _is_duration(tree: Tree, word: int) -> bool:
    """The noun of "for six years", but not of "for the season" or "for next year"."""
    if tree.forms[word].removesuffix("s") not in _PERIODS or tree.preposition(word) != "for":
        return False
    return tree.forms[word].endswith("s") or tree.forms[word - 1] in ("a", "one")


def _was_held(tree: Tree, clause: int) -> bool:
    """ "Was the mayor" and "served as chair". Reported speech puts what still holds in the past tense too."""
    verb = next(iter(tree.children(clause, "cop")), clause)
    if tree.forms[verb] not in ("was", "were", "served") or tree.tags[verb] != "VBD":
        return False
    sentence = tree.sentence_around(clause)
    is_reported = any(verb_of(tree, word) in _REPORTING for word in range(*sentence) if tree.is_verb(word))
    # The parser can take "was elected chair" and "was to be chair" for a plain copula.
    is_qualified = any(tree.is_verb(word) for word in range(verb + 1, clause))
    carries_on = not _CARRYING_ON.isdisjoint(tree.forms[slice(*sentence)])
    return not (is_reported or is_qualified or carries_on or _is_negated(tree, clause))


def _is_sought(tree: Tree, title: int) -> bool:
    """ "President-elect", "a candidate for mayor", "was nominated as chair", but not "ran for Mayor Reed"."""
    after = [form for form in tree.forms[title + 1 : title + 3] if form != "-"][:1]
    if not _NOT_YET.isdisjoint([tree.forms[title].removesuffix("s"), *after]):
        return True
    if tree.is_verb(title):
        verb, after = verb_of(tree, title), tree.forms[title + 1 : title + 2]
        return verb == "nominate" or (verb in _SEEKING and after == ["for"])
    is_aim = tree.preposition(title) in ("as", "for", "of") or tree.children(title, "mark")
    if not is_aim or tree.children(title, "flat", "appos"):
        return False
    above = islice(tree.ancestors(title), 2 if tree.preposition(title) == "of" else 1)  # "for the POST of"
    return any(
        {verb_of(tree, each), tree.forms[each].removesuffix("s")} & _SEEKING and not steps_down(tree, each)
        for each in above
    )


def steps_down(tree: Tree, verb: int) -> bool:
    return tree.forms[verb + 1 : verb + 2] in (["down"], ["aside"])


def _status_of_title(tree: Tree, title: int) -> Status | None:
    """ "Former Acme chief executive", "the incoming chair"."""
    if tree.is_verb(title):
        return None
    opening = tree.sentence_around(title).start
    for word in range(title, max(title - _LONGEST_TITLE, opening - 1), -1):
        form, is_verb = tree.forms[word], tree.is_verb(word)
        is_whole = form not in _HYPHENATED or tree.forms[word + 1 : word + 3] == ["-", _HYPHENATED[form]]
        # Not the verb of "Acme fired chairman Reed", nor the "then" of "and then chairman Reed spoke".
        is_modifier = not (is_verb and tree.children(word, "nsubj", "nsubj:pass", "obj", "aux")) and not (
            form == "then" and (word == opening or tree.tags[word - 1] == "CC")
        )
        if is_whole and is_modifier and (status := _BEFORE_A_TITLE.get(form.partition("-")[0])):
            return status
        is_joined = "-" in tree.forms[max(word - 1, 0) : word + 1]
        if not (tree.tags[word].startswith(("NN", "JJ")) or is_joined):
            break
    return None
