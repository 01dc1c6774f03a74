"""What a mention does not refer to, whatever the encoder makes of it."""

import re
from collections.abc import Sequence

import numpy as np

from relatum._analysis.analysis import Analysis
from relatum._analysis.names import mention_kinds
from relatum._core.arrays import Bools, is_among
from relatum._core.corpus import ROOT
from relatum._coref.roles import Grammar
from relatum._coref.speeches import Speech
from relatum._text.agreement import GenderCue, Pronoun

_ARGUMENTS = ("obj", "iobj", "obl", "obl:agent")
_EQUATING = ("as", "for", "into", "like")
"""The prepositions of "served as", "passed for" and "grew into"."""
_NEGATIONS = ("not", "n't")
_THIRD_PERSON = (Pronoun.HE, Pronoun.SHE)
_COMMENTATOR = re.compile(r"(analyst|broker|economist|strategist)s?", re.IGNORECASE)
_UNQUOTED = -1


def barred_links(analysis: Analysis, speeches: Sequence[Speech]) -> Bools:
    """Which of `analysis.links` the mixture must not follow."""
    return _into_other_speeches(analysis, speeches) | _past_a_step(analysis) | _to_commentators(analysis)


def names_in_one_clause(analysis: Analysis) -> list[tuple[int, int]]:
    """Each person's name that is a subject, with each name among its fellow arguments.

    By Principle C of binding theory these have two bearers: "Florence has never been to Florence".
    """
    mentions, forms = analysis.mentions, analysis.words.forms
    grammar, heads = Grammar(analysis.parse, forms), mentions.phrases.heads.tolist()
    is_person = mentions.is_name & (mention_kinds(analysis) == "person")
    people = {heads[each]: each for each in np.flatnonzero(is_person).tolist()}
    pairs = []
    for mention in np.flatnonzero(mentions.is_name).tolist():
        head, start = heads[mention], mentions.phrases.starts.item(mention)
        preposition = grammar.prepositions.get(head)
        if analysis.parse.predicates[head] and (preposition or forms[start - 1] in _NEGATIONS):
            predicate = head
        else:
            predicate = grammar.governors[head] if grammar.dependencies[head] in _ARGUMENTS else ROOT
        subject = None if predicate == ROOT or preposition in _EQUATING else grammar.subject_of(predicate)
        if subject is not None and subject in people and subject < start:
            pairs.append((people[subject], mention))
    return pairs


def _into_other_speeches(analysis: Analysis, speeches: Sequence[Speech]) -> Bools:
    """From a description, "he" or "she" to the "I" or "you" of a speech that it is not in.

    Such a link may well be right, but whom the quoted pronoun means is not known until the speakers are.
    """
    mentions, links = analysis.mentions, analysis.links
    if not speeches:
        return np.zeros(len(links.later), bool)
    speech_of = np.full(len(mentions), _UNQUOTED)
    for number, speech in enumerate(speeches):
        speech_of[list(speech.quoted)] = number
    is_deictic = is_among(mentions.pronouns, (Pronoun.I, Pronoun.YOU)) & (speech_of != _UNQUOTED)
    is_third_person = (mentions.forms == "nominal") | is_among(mentions.pronouns, _THIRD_PERSON)
    is_apart = speech_of[links.later] != speech_of[links.earlier]
    barred: Bools = is_apart & is_third_person[links.later] & is_deictic[links.earlier]
    return barred


def _to_commentators(analysis: Analysis) -> Bools:
    """From "the company" to the Whitlow of "analysts at Whitlow", who comment on another."""
    forms, heads, links = analysis.words.forms, analysis.mentions.phrases.heads, analysis.links
    is_company = np.array([forms[head] == "company" for head in heads.tolist()], bool)
    barred: Bools = is_company[links.later] & analysis.mentions.is_name[links.earlier]
    governors = analysis.parse.governors[heads[links.earlier[barred]]].tolist()
    barred[barred.copy()] = [word != ROOT and bool(_COMMENTATOR.fullmatch(forms[word])) for word in governors]
    return barred


def _past_a_step(analysis: Analysis) -> Bools:
    """In a procedure, each role is another person, and "he" or "she" is the one who took the last step.

    "Clerk scans parcel. He prints label. Courier collects parcel. He signs." A procedure is told in the
    present tense, of people without a name or a gender. In other text the encoder rightly prefers an
    entity that has been a pronoun before.
    """
    mentions, parse, links = analysis.mentions, analysis.parse, analysis.links
    heads, is_person = mentions.phrases.heads, mention_kinds(analysis) == "person"
    is_pronoun, verbs = is_among(mentions.pronouns, _THIRD_PERSON), parse.governors[heads]
    is_individual = mentions.is_name | (~is_pronoun & (mentions.gender_cues != GenderCue.NONE))
    acts = is_person & (parse.dependencies[heads] == "nsubj") & (parse.tags[verbs] == "VBZ")
    if (is_person & is_individual).any() or not acts.any():
        return np.zeros(len(links.later), bool)
    acts &= parse.governors[verbs] == ROOT
    is_role = (
        acts
        & (mentions.pronouns == Pronoun.NONE)
        & np.isin(verbs, parse.governors[parse.dependencies == "obj"])
    )
    sentences = parse.sentence_of[heads]
    # The last step's sentence must not mention anybody else.
    steps = sentences[is_role & (np.bincount(sentences, is_person)[sentences] == 1)]
    follows = acts & is_pronoun & np.isin(sentences - 1, steps)
    skips = follows[links.later] & (sentences[links.later] - sentences[links.earlier] > 1)
    is_other = (is_role | (acts & is_pronoun))[links.earlier] & (links.features.same_head == 0)
    barred: Bools = skips | (is_role[links.later] & is_other)
    return barred
