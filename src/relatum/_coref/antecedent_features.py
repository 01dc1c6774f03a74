"""The mixture's features: the encoder's verdict on each link, and the linguistic evidence beside it."""

import numpy as np

from relatum._analysis.analysis import Analysis
from relatum._analysis.mentions import Mentions
from relatum._core.arrays import Bools, Floats, Ints
from relatum._coref.linear import Features
from relatum._coref.mixture import UNSTATED
from relatum._text.agreement import TITLES, Gender, Pronoun

ENCODER = "encoder"
_LEAST_LOG_PROBABILITY = -20.0


def link_features(analysis: Analysis) -> Features:
    """One row for each of `analysis.links`."""
    mentions, links = analysis.mentions, analysis.links
    later, earlier, pairs = links.later, links.earlier, links.features
    is_pronoun = mentions.forms == "pronoun"
    from_pronoun, from_nominal = is_pronoun[later], (mentions.forms == "nominal")[later]
    yield ENCODER, links.log_probabilities.clip(min=_LEAST_LOG_PROBABILITY)
    yield "doubtful antecedent", 1 - mentions.probabilities[earlier]
    yield "type clash", clash(mentions.types, later, earlier)
    yield "gender clash", clash(mentions.genders, later, earlier)
    yield "number clash", clash(mentions.numbers, later, earlier)
    yield "nested", pairs.nested == 1
    yield f"apposition, {analysis.scheme}", in_apposition(analysis, later, earlier)
    yield "description, same text", from_nominal & (pairs.same_text == 1)
    yield "description, same head", from_nominal & (pairs.same_head == 1)
    yield "description to name", from_nominal & mentions.is_name[earlier]
    yield "description distance", from_nominal * (pairs.sentence_distance / 4)
    yield "pronoun to pronoun", from_pronoun & is_pronoun[earlier]
    yield "pronoun to its class", from_pronoun & (mentions.pronouns[later] == mentions.pronouns[earlier])
    yield "pronoun to name", from_pronoun & mentions.is_name[earlier]
    yield "pronoun distance", from_pronoun * (pairs.sentence_distance / 4)
    yield "other form to pronoun", ~from_pronoun & is_pronoun[earlier]


def new_features(analysis: Analysis) -> Features:
    """One row for each mention, for the expert that opens an entity."""
    mentions = analysis.mentions
    yield ENCODER, analysis.links.new_log_probabilities.clip(min=_LEAST_LOG_PROBABILITY)
    yield f"new, doubtful mention, {analysis.scheme}", 1 - mentions.probabilities
    for form in ("name", "nominal", "pronoun"):
        yield f"new {form}, {analysis.scheme}", mentions.forms == form


def in_apposition(analysis: Analysis, later: Ints, earlier: Ints) -> Bools:
    """Whether the parser sees "her brother Hugo" or "Hugo, her brother"."""
    parse, phrases = analysis.parse, analysis.mentions.phrases
    apposed_to = np.where(parse.dependencies[phrases.heads] == "appos", parse.governors[phrases.heads], -1)
    apposed: Bools = apposed_to[later] == phrases.heads[earlier]
    return apposed


def clash(distributions: Floats, one: Ints, other: Ints) -> Floats:
    """The probability that two rows take different values."""
    agreement = np.zeros(len(one))
    for column in distributions.T:
        agreement += column[one] * column[other]
    return 1 - agreement


def stated_genders(mentions: Mentions) -> Ints:
    """The gender that a mention puts beyond doubt, by being "he" or "she" or by a title; else UNSTATED."""
    genders = np.full(len(mentions), UNSTATED)
    genders[mentions.pronouns == Pronoun.HE.value] = Gender.MASCULINE
    genders[mentions.pronouns == Pronoun.SHE.value] = Gender.FEMININE
    for index, wording in enumerate(mentions.wordings):
        if wording.titles and len(stated := {TITLES.get(title) for title in wording.titles} - {None}) == 1:
            genders[index] = stated.pop()
    return genders
