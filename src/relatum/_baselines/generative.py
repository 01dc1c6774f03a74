"""What the naive Bayes and EM resolvers share: their lexical variables, and their decision rule."""

from collections.abc import Mapping

from relatum._core.corpus import ROOT
from relatum._coref.discourse import Discourse, Reference

NEW = "new"
"""Stands in for the antecedent of a pronoun that has none."""


def word_class(mention: Reference) -> str:
    """What an unseen head word backs off to."""
    return mention.pronoun or f"{mention.number} {mention.type} {mention.gender}"


def head_word(discourse: Discourse, mention: Reference) -> str:
    return mention.pronoun or discourse.analysis.words.forms[mention.head].lower()


def governor(discourse: Discourse, pronoun: Reference) -> tuple[str, str]:
    """The pronoun's dependency relation, and the word that governs it."""
    grammar = discourse.grammar
    word = grammar.governors[pronoun.head]
    return grammar.dependencies[pronoun.head], "" if word == ROOT else discourse.analysis.words.forms[
        word
    ].lower()


def quotation(pronoun: Reference, other: Reference) -> str:
    """Whether the two are in the same run of speech or narration, or else on which side each stands."""
    if pronoun.quotes_before == other.quotes_before:
        return "same"
    return f"{other.quotes_before % 2} to {pronoun.quotes_before % 2}"


def likeliest(scores: Mapping[int | None, float]) -> int | None:
    """The best antecedent, unless having none (the key None) is likelier than having any."""
    if 2 * scores.get(None, 0.0) >= sum(scores.values()):
        return None
    return max((each for each in scores if each is not None), key=scores.__getitem__)
