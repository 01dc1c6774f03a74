"""The shipped parser and coreference, with heads for facts that say what a test tells them to."""

from contextlib import contextmanager
from dataclasses import replace
from functools import cache
from unittest.mock import patch

import numpy as np
from scipy.special import expit, logit

from relatum._analysis.fact_scores import EventScores, WordPairs
from relatum._core.options import Options
from relatum._core.predicates import BUILT_IN
from relatum._facts.calibration import UNCALIBRATED
from relatum._facts.finder import WAYS, FactModel
from relatum._facts.referents import Referents
from relatum._model.folder import read_model
from relatum._network.labels import STATUSES, Role, directed_predicate
from relatum._pipeline.engine import Engine
from relatum._training.relations.facts import Decision, fit_predicates


def honest_decisions(count, seed=0):
    """Of a network whose log odds are right."""
    random = np.random.default_rng(seed)
    return [
        Decision(number, ["ACROSS=False"], log_odds, random.random() < expit(log_odds))
        for number, log_odds in enumerate(random.uniform(-3, 6, count))
    ]


@cache
def fact_model():
    return FactModel(fit_predicates(honest_decisions(1500)), dict.fromkeys(WAYS, UNCALIBRATED), 0.4)


@cache
def _model_and_analyser():
    model = read_model("en")
    encoder = replace(model.encoder, labels=replace(model.encoder.labels, predicates=tuple(BUILT_IN)))
    return replace(model, encoder=encoder, facts=fact_model()), encoder.analyser(1)


def engine(**options):
    model, analyser = _model_and_analyser()
    return Engine(model, Options(**options), analyser)


@contextmanager
def scripted(*script):
    """A line is `subject predicate object @trigger [~status] [probability]` or `word[~status]: ROLE=word`.

    Mentions are given by any word of theirs. A `!` before a frame's word makes it no event.
    """
    scores = property(lambda referents: _Scores(referents, script))
    with patch.object(Referents, "scores", scores), patch("relatum._facts.second_opinion._WEIGHT", 0):
        yield


def read(text, *script, **options):
    with scripted(*script):
        return engine(**options).read(text)


def told(document):
    """Each fact as a line."""

    def line(fact):
        subject, other, source = (
            each is not None and document.entities[each].name
            for each in (fact.subject, fact.object, fact.source)
        )
        status = fact.status != "asserted" and f"~{fact.status}"
        qualifiers = (f"{each.role}={each.text}" for each in fact.qualifiers)
        return " | ".join(
            filter(None, [subject, fact.predicate, other, status, *qualifiers, source and f"source={source}"])
        )

    return list(map(line, document.facts))


class _Scores:
    def __init__(self, referents, script):
        self._referents, self._forms = referents, referents.analysis.words.forms
        self._classes = referents.analysis.labels.predicate_classes
        self._claims, self._frames, self._events = {}, {}, {}
        for line in script:
            (self._add_frame if ":" in line else self._add_claim)(*line.split())

    def _word(self, form):
        form, _, number = form.partition("#")
        return [word for word, each in enumerate(self._forms) if each == form][int(number or 1) - 1]

    def _head(self, form):
        mention = self._referents.mention_at(self._word(form))
        return self._referents.heads[mention]

    def _add_claim(self, subject, predicate, other, trigger, *rest):
        one, two = self._head(subject), self._head(other)
        status = next((each[1:] for each in rest if each[0] == "~"), "asserted")
        probability = next((float(each) for each in rest if each[0] != "~"), 0.99)
        column = self._classes.index(directed_predicate(predicate, reversed=two < one))
        self._claims[min(one, two), max(one, two), column] = (probability, status, self._word(trigger[1:]))

    def _add_frame(self, label, *arguments):
        form, _, status = label.strip("!:").partition("~")
        self._frames[self._word(form)] = {
            self._word(word): Role[role] for role, word in (each.split("=") for each in arguments)
        }
        if label[0] != "!":
            self._events[self._word(form)] = status or "asserted"

    def _claimed(self, pairs, classes):
        return [self._claims[key] for key in zip(pairs.firsts, pairs.seconds, classes, strict=True)]

    def pairs(self, firsts, seconds):
        return WordPairs(firsts, seconds, np.zeros((len(firsts), 1)))

    def predicates(self, pairs):
        scores = np.full((len(pairs.firsts), len(self._classes)), -9.0)
        for (first, second, column), (probability, *_) in self._claims.items():
            scores[(pairs.firsts == first) & (pairs.seconds == second), column] = logit(probability)
        return scores

    def statuses(self, pairs, classes):
        return np.eye(len(STATUSES))[[STATUSES.index(each[1]) for each in self._claimed(pairs, classes)]]

    def triggers(self, pairs, classes):
        return np.array([each[2] for each in self._claimed(pairs, classes)])

    def events(self):
        words = range(len(self._forms))
        statuses = [STATUSES.index(self._events.get(word, "asserted")) for word in words]
        return EventScores(np.isin(words, list(self._events)) * 0.99, np.eye(len(STATUSES))[statuses])

    def roles(self, predicates, _among=None):
        sentences = (range(*self._referents.analysis.parse.sentence_around(word)) for word in predicates)
        return [
            np.eye(len(Role))[[self._frames.get(predicate, {}).get(word, Role.NONE) for word in sentence]]
            for predicate, sentence in zip(predicates, sentences, strict=True)
        ]
