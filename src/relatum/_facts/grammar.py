"""What the parse settles of a proposition that was found by its pair of mentions."""

from relatum._facts.propositions import Proposition
from relatum._facts.referents import Referents
from relatum._facts.tree import Tree

_APPOSED = ("appos", "nmod:desc")


def grammatical(referents: Referents, proposition: Proposition) -> Proposition:
    tree, (subject, other) = referents.tree, (_bearer(referents, end) for end in proposition.ends)
    if referents.entity_of[subject] != referents.entity_of[other]:
        proposition = proposition._replace(subject=subject, object=other)
    if (trigger := proposition.trigger) is None:
        return proposition
    one, two = (referents.heads[end] for end in proposition.ends)
    if not tree.tags[trigger].startswith(("NN", "JJ")) and (
        _modifies(tree, one, two) or _modifies(tree, two, one)
    ):
        return proposition._replace(trigger=None)  # "born in Ghent, Belgium" says nothing of Ghent's birth
    return proposition


def _bearer(referents: Referents, mention: int) -> int:
    """The name that a description is given to: Ana for "his sister" in "Ana is not his sister"."""
    tree, head = referents.tree, referents.heads[mention]
    if referents.forms[mention] != "nominal":
        return mention
    first = head if tree.children(head, "cop") else tree.first_conjunct(head)
    is_predicate = tree.children(first, "cop") and not tree.preposition(head)
    subjects = tree.children(first, "nsubj") if is_predicate else []
    apposed = [*tree.children(head, "appos"), *[tree.governors[head]] * (tree.dependencies[head] in _APPOSED)]
    for word in (*subjects, *apposed):
        named = referents.mention_at(word)
        if named is None or not referents.is_named(named) or len(tree.conjuncts(word)) > 1:
            continue
        if word in subjects or referents.kind(named) == referents.kind(mention) == "person":
            return named
    return mention


def _modifies(tree: Tree, word: int, noun: int) -> bool:
    is_bare = tree.dependencies[word] in ("amod", "appos", "compound", "nmod:poss", "nmod:unmarked")
    return tree.governors[word] == noun and is_bare
