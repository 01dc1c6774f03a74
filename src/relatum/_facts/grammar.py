"""What the parse settles of a proposition that was found by its pair of mentions."""

from relatum._facts.propositions import Proposition
from relatum._facts.referents import Referents
from relatum._facts.tree import Tree


def grammatical(referents: Referents, proposition: Proposition) -> Proposition:
    tree, (subject, other) = referents.tree, map(referents.bearer, proposition.ends)
    if referents.entity_of[subject] != referents.entity_of[other]:
        proposition = proposition._replace(subject=subject, object=other)
    if proposition.predicate == "located_in" and _is_address(referents, other, subject):
        proposition = proposition._replace(subject=other, object=subject)
    if (trigger := proposition.trigger) is None:
        return proposition
    one, two = (referents.heads[end] for end in proposition.ends)
    if not tree.tags[trigger].startswith(("NN", "JJ")) and (
        _modifies(tree, one, two) or _modifies(tree, two, one)
    ):
        return proposition._replace(trigger=None)  # "born in Ghent, Belgium" says nothing of Ghent's birth
    return proposition


def _is_address(referents: Referents, first: int, second: int) -> bool:
    """As in "Ghent, Belgium", where the larger place always comes second."""
    tree, wordings = referents.tree, referents.analysis.mentions.wordings
    one, two = wordings[first], wordings[second]
    are_places = one.form == two.form == "name" and referents.kind(first) == referents.kind(second) == "place"
    is_attached = tree.governors[referents.heads[second]] in range(*one.core)
    return are_places and is_attached and tree.forms[one.core.end : two.core.start] == [","]


def _modifies(tree: Tree, word: int, noun: int) -> bool:
    is_bare = tree.dependencies[word] in ("amod", "appos", "compound", "nmod:poss", "nmod:unmarked")
    return tree.governors[word] == noun and is_bare
